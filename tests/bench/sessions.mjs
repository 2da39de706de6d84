// Clicks from one session, and from eight at once, each with a server and a tab of its own.

import { clicker, generatedPage, median, percentile, rounded, timed } from "./measure.mjs";

const CLICKS = 60;

export async function sessions({ connect, site }) {
  const url = site.page(generatedPage(50));
  const table = {};
  for (const count of [1, 8]) {
    const agents = await Promise.all(Array.from({ length: count }, () => connect()));
    const clickers = await Promise.all(agents.map((agent) => agent.open(url).then(() => clicker(agent))));
    const times = [];
    const work = async (click) => {
      for (let round = 0; round < CLICKS; round++) times.push(await timed(click));
    };
    const wholeMs = await timed(() => Promise.all(clickers.map(work)));
    table[`${count} at once`] = {
      "clicks a second": rounded((times.length / wholeMs) * 1000),
      "median, ms": rounded(median(times)),
      "95th percentile, ms": rounded(percentile(times, 0.95)),
    };
    for (const agent of agents) await agent.finalize().then(() => agent.close());
  }
  return table;
}
