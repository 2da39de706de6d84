// In a browser with a window and default settings: how a question is seen, and how the person steps in.

import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { openPage } from "../panel/pages.mjs";
import { useDesk } from "../person/desk.mjs";
import { until } from "../support/index.mjs";
import { click, control, fill, go, withPerson } from "./person.mjs";

const desk = useDesk({ flags: [] });
const { rig } = desk;
const state = () => control(rig.browser, { kind: "state" });
const waiting = () => until(async () => (await state()).questions[0], "a question");
const answer = async (answer) =>
  control(rig.browser, { kind: "answer", question: (await waiting()).id, answer });
const notifications = () =>
  rig.browser.inWorker(async () => Object.keys(await chrome.notifications.getAll()).length);
const needsPerson = async () => (await rig.browser.groups()).some(({ title }) => title.includes("Needs you"));

async function allowed(steps) {
  const running = rig.agent.must(steps);
  await answer("task");
  return running;
}

/** With TABWRIGHT_PICTURES, each screen is saved there in light and dark. */
async function picture(page, name) {
  const folder = process.env.TABWRIGHT_PICTURES;
  for (const theme of folder ? ["light", "dark"] : []) {
    await mkdir(folder, { recursive: true });
    await page.useTheme(theme);
    await writeFile(
      join(folder, `${name}-${theme}.png`),
      (await page.send("Page.captureScreenshot")).data,
      "base64",
    );
  }
}

test("every way in asks by default", async (t) => {
  const shell = await rig.connect(["--toolset=shell", "--allow-write"]);
  t.after(() => shell.close());
  const url = rig.site.page("Private");
  const ways = [
    async () => (await rig.agent.run(go(url))).text,
    async () => (await shell.shell(`open ${url}`)).text,
    async () => (await rig.sandbox.run(["sh", "--launch=never", "-c", `open ${url}`])).stdout,
    async () =>
      (await rig.sandbox.run(["call", "run", "--launch=never", JSON.stringify({ steps: [go(url)] })])).stdout,
  ];
  for (const way of ways) {
    const said = way();
    await answer("no");
    assert.match(await said, /refused/);
  }
  assert.deepEqual(rig.site.requests, []);
});

test("a question shows as a notification and on a group, takes no focus, and is answered with the mouse", async (t) => {
  const [moves, window] = [await desk.watchFront(), await rig.display.focusedWindow()];
  const url = rig.site.page(
    `<h1>Checkout</h1><p>To Acme Ltd. Total $12.00</p><input aria-label=Reference><button onclick="report('paid')">Pay</button>`,
  );
  await rig.agent.session("name", { name: "Invoices" });
  const running = rig.agent.must([go(url), fill("Reference", "INV-7"), click("Pay")]);
  await until(async () => (await notifications()) === 1 && needsPerson(), "the site's question to show");
  await answer("task");
  await until(async () => (await state()).questions[0]?.asking.topic === "step");
  await until(
    async () =>
      (await notifications()) === 1 &&
      (await rig.browser.groups()).some(({ title }) => title === "❓ Needs you: Invoices"),
  );
  assert.deepEqual([await moves(), await rig.display.focusedWindow()], [[], window]);

  const page = await openPage(rig.browser, "activity", t);
  await page.shows("To Acme Ltd. Total $12.00");
  await until(() =>
    page.evaluate(
      () => document.querySelector("figure img").naturalWidth > 0 && !document.querySelector(":disabled"),
    ),
  );
  await picture(page, "question");
  await desk.click(await desk.front(), ".question .primary");
  await running;
  assert.deepEqual(rig.site.reports("paid"), [true]);
  await until(async () => (await notifications()) === 0 && !(await needsPerson()), "the signs to go");
  await until(async () => /click button "Pay"\s+http/.test(await page.text()));
  assert.match(
    await page.text(),
    /test Invoices.*click button "Pay".*ok.*approval pay.*allowed once.*fill textbox/s,
  );
  await picture(page, "activity");
});

test("a form that was answered in the browser is taken down", async (t) => {
  const agent = await rig.connect([], { elicit: () => new Promise(() => {}) });
  t.after(() => agent.close());
  const seen = [];
  const receive = agent.client.transport.onmessage;
  agent.client.transport.onmessage = (message) => seen.push(message.method) && receive(message);
  const running = agent.open(rig.site.page("Private"));
  await answer("task");
  await running;
  await until(() => seen.includes("notifications/cancelled"));
});

test("the log and its report have the steps, requests and answers, as text", async (t) => {
  const agent = await withPerson(rig, t, () => true, []);
  await agent.session("name", { name: "<b>Tidy</b>" });
  await agent.must([
    go(
      rig.site.page(
        `<input aria-label=Note><button onclick="fetch('/notes?q=private-words', { method: 'POST' })">Delete &lt;img src=x></button>`,
      ),
    ),
    fill("Note", "private-words"),
    { action: "click", target: { selector: "button" } },
  ]);
  const { stdout } = await rig.sandbox.run(["log", "--session=<b>tidy</b>"]);
  assert.match(
    stdout,
    /^test: <b>Tidy<\/b>.*allowed for the task.*fill.*approval {2}delete.*allowed once.*POST \/notes .* 404.*click/s,
  );
  const file = join(rig.sandbox.home, "report.html");
  assert.equal((await rig.sandbox.run(["log", "--html", file])).status, 0);
  const html = await readFile(file, "utf8");
  const tabId = await rig.browser.openTab(rig.site.page(html));
  assert.deepEqual(
    await desk.read(tabId, "[document.querySelector('h1').innerText, document.images.length]"),
    ["test: <b>Tidy</b>", 0],
  );
  assert.doesNotMatch(stdout + html, /private-words/);
});

test("a paused session waits, and one that is taken over reads nothing until it is handed back", async (t) => {
  const { tabId, sessionId } = await allowed(
    go(rig.site.page(`<input id=note aria-label=Note><button onclick="report('done')">Next</button>`)),
  );
  await until(async () => (await state()).sessions.length === 1, "the sessions of earlier tests to end");
  const page = await openPage(rig.browser, "activity", t);
  await page.click("Pause");
  await page.shows("Paused");
  const running = rig.agent.must(click("Next"));
  await until(async () => (await state()).sessions.find(({ id }) => id === sessionId).doing);
  assert.deepEqual(rig.site.reports("done"), []);
  await page.click("Go on");
  await running;

  await page.click("Take over");
  await until(async () => (await desk.front()) === tabId);
  let isRead = false;
  const reading = rig.agent.observe("outline").finally(() => (isRead = true));
  await desk.write(tabId, "note", "mine");
  assert.equal(isRead, false);
  await control(rig.browser, { kind: "hold", session: sessionId, hold: null });
  assert.match((await reading).text, /mine/);
  await rig.agent.must(click("Next"));
});

test("ask has the person sign in when they choose, and the agent goes on with the new page", async (t) => {
  const home = rig.site.page("<h1>Your orders</h1><button>Next</button>");
  const { tabId } = await allowed(
    go(rig.site.page(`<form method=post action="${home}"><input id=secret name=p type=password></form>`)),
  );
  const running = rig.agent.must([{ action: "ask", value: "Please sign in" }, click("Next")]);
  await waiting();
  assert.notEqual(await desk.front(), tabId);
  const page = await openPage(rig.browser, "activity", t);
  await page.shows("Please sign in");
  await picture(page, "errand");
  await page.click("Go to the tab");
  await until(async () => (await desk.front()) === tabId);
  await desk.write(tabId, "secret", "hunter22");
  await desk.key("Return");
  await until(async () => (await desk.tab(tabId)).url === home);
  await answer("done");
  assert.match((await running).text, /Your orders/);
  assert.doesNotMatch((await rig.agent.observe("events")).text, /POST|hunter22/);

  const refused = rig.agent.run({ action: "ask", value: "Please pay" });
  await answer("no");
  assert.equal((await refused).error.code, "APPROVAL_DENIED");
});

test("a tab that is given needs no question", async () => {
  const tab = await rig.browser.openTab(rig.site.page("<h1>My basket</h1>"));
  const { sessionId } = await rig.agent.session("open");
  await control(rig.browser, { kind: "give", tab, session: sessionId });
  assert.match((await rig.agent.observe("outline")).text, /My basket/);
});

test("the settings bind a client that would ask nobody, and only the browser answers for them", async (t) => {
  const url = rig.site.page(`<button onclick="report('done')">Next</button>`);
  const agent = await withPerson(rig, t, () => true, ["--approvals=off"]);
  const welcome = await openPage(rig.browser, "welcome", t);
  await welcome.shows("Alt+Shift+S");
  await picture(welcome, "welcome");
  const settings = await openPage(rig.browser, "settings", t);
  await settings.evaluate(() => document.querySelector("#watch input").focus());
  await settings.type(` ${url.toUpperCase()} `);
  await settings.press("Enter");
  await settings.shows("With its subdomains");
  await agent.open(url);
  const clicking = agent.run(click("Next"));
  await answer("no");
  assert.equal((await clicking).error.code, "APPROVAL_DENIED");

  await settings.click("Ask me whatever");
  await until(async () => (await state()).lasting.settings.alwaysAsk);
  await picture(settings, "settings");
  const entering = agent.run(go(rig.site.page("Mail", { host: "mail.localhost" })));
  await answer("no");
  assert.equal((await entering).error.code, "APPROVAL_DENIED");
  assert.deepEqual([agent.asked, rig.site.reports("done")], [[], []]);
  await settings.click("Ask me whatever");
  await settings.click("Remove");
});

test("the shortcut stops every agent", async () => {
  await desk.key("alt+shift+s");
  await until(async () => (await rig.agent.session("open")).error?.code === "STOPPED_BY_USER");
  await control(rig.browser, { kind: "resume" });
});
