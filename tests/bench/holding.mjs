// The form task by default, which holds requests, and with --approvals off, which holds none.

import { median, rested, rounded } from "./measure.mjs";

const ROUNDS = 9;
const FORM = `<form onsubmit="fetch('/join', { method: 'POST', body: new URLSearchParams(new FormData(this)) }).then(() => (result.innerText = 'Welcome')); return false">
  <label>Name <input name=a></label><label>Email <input name=b></label><label>City <input name=c></label>
  <label><input type=checkbox name=d>Terms</label><button>Join</button></form><p id=result role=status>`;

export async function holding({ agent, connect, site }) {
  site.route("/join", (_, response) => response.end());
  const url = site.page(FORM);
  const steps = [
    ...Object.entries({ Name: "Ada Lovelace", Email: "ada@example.test", City: "London" }).map(
      ([name, value]) => ({ action: "fill", target: { name }, value }),
    ),
    ...["Terms", "Join"].map((name) => ({ action: "click", target: { name } })),
  ];
  const task = (agent) => async () => {
    await agent.open(url);
    const { text } = await agent.must(steps);
    if (!text.includes("Welcome")) throw new Error(`The result is not shown: ${text}`);
  };
  const [tasks, times] = [
    [task(agent), task(await connect(["--approvals=off"]))],
    [[], []],
  ];
  for (let round = 0; round < ROUNDS; round++) {
    for (const which of round % 2 ? [0, 1] : [1, 0]) times[which].push(await rested(tasks[which]));
  }
  const [held, free] = times.map(median);
  return {
    form: { "holding, ms": rounded(held), "not holding, ms": rounded(free), ratio: rounded(held / free) },
  };
}
