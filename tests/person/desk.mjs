// A browser on a real screen, and a person at its keyboard and mouse.

import { afterEach } from "node:test";
import { until, useRig } from "../support/index.mjs";

export const NEW = { tab: { mode: "new" } };
export const claim = (tabId) => ({ tab: { mode: "claim", tabId } });
export const click = (name, more) => ({ action: "click", target: { name }, ...more });
export const fill = (name, value) => ({ action: "fill", target: { name }, value });
export const answer = (value) => ({ action: "handleDialog", value });
export const said = (...replies) => replies.flatMap(({ notices }) => notices ?? []).join("\n");

/** After each test, only the first tab is left. */
export function useDesk(options) {
  const rig = useRig({ headed: true, flags: ["--approvals=off"], ...options });
  const desk = {
    rig,
    tab: async (id) => (await rig.browser.tabs()).find((tab) => tab.id === id),
    front: async () => (await rig.browser.tabs()).find((tab) => tab.active).id,
    read: (tabId, code) => rig.browser.evaluate(tabId, code),
    turnTo: (tabId) => rig.browser.inWorker((id) => chrome.tabs.update(id, { active: true }), tabId),
    turnAway: async () => desk.turnTo((await rig.browser.tabs())[0].id),
    key: (...keys) => rig.display.xdotool("key", ...keys),
    type: (text, delay = 12) => rig.display.xdotool("type", "--delay", String(delay), text),

    /** Clicks an element of the tab that is in front. A page drops input until it has been drawn. */
    async click(tabId, selector) {
      const aim = async (selector) => {
        await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
        const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
        globalThis.pointed = undefined;
        addEventListener("mousemove", (event) => (globalThis.pointed = event), { once: true });
        return [x + width / 2, y + height / 2];
      };
      // The debugging banner slides in and out, so the page says where it lies on the screen.
      const offset =
        "globalThis.pointed && [pointed.screenX - pointed.clientX, pointed.screenY - pointed.clientY]";
      let [moves, before] = [0];
      const point = await until(async () => {
        const [x, y] = await rig.browser.evaluate(tabId, aim, selector);
        await rig.display.xdotool("mousemove", String(900 + (moves++ % 2)), "700");
        const now = await desk.read(tabId, offset);
        const isStill = now && String(now) === String(before);
        before = now ?? before;
        return isStill && [x + now[0], y + now[1]].map((it) => String(Math.round(it)));
      }, "the page to lie still");
      await rig.display.xdotool("mousemove", ...point, "click", "1");
    },

    /** Clicks a field of the tab that is in front, and types there. */
    async write(tabId, id, text) {
      await until(async () => {
        await desk.click(tabId, `#${id}`);
        return desk.read(tabId, `document.activeElement.id === "${id}"`);
      });
      await desk.type(text);
      await until(async () => (await desk.read(tabId, `${id}.value ?? ${id}.textContent`)).endsWith(text));
    },

    /** Returns a function that gives each change of the active tab or the focused window since. */
    async watchFront() {
      await rig.browser.inWorker(() => {
        if (!globalThis.front) {
          chrome.tabs.onActivated.addListener((event) => globalThis.front.push(event));
          chrome.windows.onFocusChanged.addListener((windowId) => globalThis.front.push({ windowId }));
        }
        globalThis.front = [];
      });
      return () => rig.browser.inWorker(() => globalThis.front.splice(0));
    },

    async restartWorker() {
      const before = await rig.sandbox.sockets();
      await rig.browser.stopWorker();
      await until(async () => (await rig.sandbox.sockets()).some((socket) => !before.includes(socket)));
      await until(async () => (await rig.agent.session("open")).ok);
    },

    /** Reads the tab until a reply has a notice that matches, and returns all that the replies said. */
    async hear(first, pattern) {
      const replies = [first];
      await until(async () => {
        if (pattern.test(said(...replies))) return true;
        replies.push(await rig.agent.observe("outline"));
      }, `a notice like ${pattern}`);
      return said(...replies, await rig.agent.observe("outline"));
    },
  };

  afterEach(async () => {
    await rig.agent.finalize();
    const [first] = await rig.browser.tabs();
    const others = await rig.browser.inWorker(
      async (id) => (await chrome.debugger.getTargets()).filter(({ tabId }) => tabId && tabId !== id),
      first.id,
    );
    // Unlike `tabs.remove`, this asks no page.
    for (const { id } of others)
      await rig.browser.devtools.send("Target.closeTarget", { targetId: id }).catch(() => {});
    await until(async () => (await rig.browser.tabs()).length === 1);
    rig.site.reset();
  });
  return desk;
}
