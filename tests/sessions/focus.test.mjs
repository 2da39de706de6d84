// On a real screen, the person's active tab and focused window stay as they are.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until, useRig } from "../support/index.mjs";

const rig = useRig({ headed: true, flags: ["--approvals=off"] });
const click = (name, more) => ({ action: "click", target: { name }, ...more });
const answer = (value) => ({ action: "handleDialog", value });

function busyPage() {
  const other = rig.site.page("<h1>Other</h1>");
  const url = rig.site.page(`<button onclick="report('clicked')">Plain</button>
    <a href="${other}" target="_blank">Blank</a> <a href="${other}">Away</a>
    <button onclick="window.open('${other}')">Open</button>
    <button onclick="window.open('${other}', 'named')">Named</button>
    <button onclick="window.open('${other}', '_blank', 'width=400,height=300')">Pop-up</button>
    <button onclick="window.open('${other}?oauth', 'id', 'width=400,height=300')">Identify</button>
    <button onclick="confirm('Sure?')">Confirm</button> <button onclick="window.focus()">Beg</button>
    <button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>
    <label>File <input type="file"></label> <label>Day <input type="date" onclick="this.showPicker()"></label>
    <label>Size <select><option>S<option>L</select></label> <label>Note <input></label>
    <div style="height: 4000px"></div>`);
  return { url, other };
}

/** Records each change of the active tab or the focused window, however brief. */
async function watchFront() {
  await rig.browser.inWorker(() => {
    globalThis.front = [];
    chrome.tabs.onActivated.addListener((event) => globalThis.front.push(event));
    chrome.windows.onFocusChanged.addListener((windowId) => globalThis.front.push({ windowId }));
  });
  return () => rig.browser.inWorker(() => globalThis.front.splice(0));
}

test("the person types on while the agent clicks, opens tabs, meets dialogs and takes pictures", async () => {
  const theirs = await rig.browser.openTab(rig.site.page("<textarea id='text' autofocus></textarea>"));
  const window = await until(() => rig.display.focusedWindow().catch(() => false));
  await rig.display.xdotool("mousemove", "--window", window, "600", "600", "click", "1");
  await rig.browser.evaluate(theirs, "text.focus()");
  const changes = await watchFront();
  const { url, other } = busyPage();
  const tasks = [
    [
      { action: "navigate", url },
      click("Plain"),
      { action: "fill", target: { name: "Note" }, value: "mine" },
    ],
    [click("Blank"), click("Open"), click("Away", { button: "middle" })],
    [click("Named"), click("Pop-up")],
    [click("Confirm"), answer("accept")],
    [click("Beg")],
    [click("File"), click("Size")],
    [click("Plain", { button: "right" })],
    [{ action: "scroll", scrollY: 500 }, { action: "screenshot" }, { action: "screenshot", fullPage: true }],
    [click("Edit"), click("Away"), answer("dismiss")],
    [{ action: "navigate", url: other, onError: "continue" }, answer("accept")],
    [{ action: "navigate", url }, click("Edit")],
  ];
  for (const steps of tasks) {
    const reply = await rig.agent.run(steps);
    assert.ok(reply.ok || steps[0].onError, reply.text);
    await rig.display.xdotool("type", "x");
    assert.deepEqual(await changes(), [], JSON.stringify(steps));
  }
  await rig.agent.finalize();
  assert.deepEqual(await changes(), []);
  assert.equal(await rig.display.focusedWindow(), window);
  await until(async () => (await rig.browser.evaluate(theirs, "text.value")) === "x".repeat(tasks.length));
});

test("a real pop-up gives the focus back, and show brings a tab forward", async () => {
  const window = await rig.display.focusedWindow();
  const { tabId } = await rig.agent.open(busyPage().url);
  assert.equal((await rig.agent.must(click("Identify"))).newTabs.length, 1);
  await until(async () => (await rig.display.focusedWindow().catch(() => "")) === window);
  await rig.agent.must({ action: "show" });
  assert.equal((await rig.browser.tabs()).find(({ id }) => id === tabId).active, true);
  await rig.agent.finalize();
});

test("a minimised window stays so, and its tab still takes input and gives pictures", async () => {
  rig.site.reset();
  const state = () => rig.browser.inWorker(async () => (await chrome.windows.getLastFocused()).state);
  await rig.display.xdotool("windowminimize", await rig.display.focusedWindow());
  await until(async () => (await state()) === "minimized");
  const { images } = await rig.agent.must([
    { action: "navigate", url: busyPage().url },
    click("Plain"),
    { action: "screenshot" },
  ]);
  assert.deepEqual([rig.site.reports("clicked"), images.length, await state()], [[true], 1, "minimized"]);
});
