// The same navigations and clicks as bare CDP calls, in a tab in front, beside tabwright's in a hidden one.
// Each page has had its first paint during the rest before its click.

import { once } from "node:events";
import { clicker, generatedPage, median, rested, rounded } from "./measure.mjs";

const ROUNDS = 7;

export async function floor({ agent, browser, site }) {
  const url = site.page(generatedPage(50));
  const { devtools } = browser;
  const { targetId } = await devtools.send("Target.createTarget", { url });
  const times = { navigate: [[], []], click: [[], []] };
  await devtools.within(targetId, async (send) => {
    await send("Page.enable");
    const evaluate = async (expression) =>
      (await send("Runtime.evaluate", { expression, returnByValue: true })).result.value;
    const navigate = () =>
      Promise.all([once(devtools, "Page.domContentEventFired"), send("Page.navigate", { url })]);
    const click = async () => {
      const { x, y } = await evaluate("count.getBoundingClientRect().toJSON()");
      const at = { x: x + 5, y: y + 5, button: "left", clickCount: 1 };
      const types = ["mouseMoved", "mousePressed", "mouseReleased"];
      await Promise.all(types.map((type) => send("Input.dispatchMouseEvent", { type, ...at })));
      if ((await evaluate("total.textContent")) !== "Count 1") throw new Error("The bare click was lost");
    };
    for (let round = 0; round < ROUNDS; round++) {
      times.navigate[1].push(await rested(() => agent.open(url)));
      times.click[1].push(await rested(await clicker(agent)));
      times.navigate[0].push(await rested(navigate));

      times.click[0].push(await rested(click));
    }
  });
  const row = ([name, both]) => {
    const [bare, ours] = both.map(median);
    return [
      name,
      { "bare CDP, ms": rounded(bare), "tabwright, ms": rounded(ours), ratio: rounded(ours / bare) },
    ];
  };
  return Object.fromEntries(Object.entries(times).map(row));
}
