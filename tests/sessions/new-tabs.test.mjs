// Tabs that a page opens join the session and are announced.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { until, useRig } from "../support/index.mjs";

const rig = useRig({ flags: ["--approvals=off"] });
const click = (name) => ({ action: "click", target: { name } });

afterEach(() => rig.agent.finalize());

test("a link, a form and window.open each give a background tab that the session can use", async () => {
  const url = rig.site.page("<button onclick='report(`there`, location.search)'>There</button>");
  await rig.agent.open(
    rig.site.page(`<a href="${url}?link" target="_blank">Link</a>
      <form action="${url}" target="_blank"><button name="form">Form</button></form>
      <button onclick="window.open('${url}?script')">Script</button>`),
  );
  const { newTabs } = await rig.agent.must([click("Link"), click("Form"), click("Script")]);
  for (const { tabId } of newTabs) await rig.agent.must(click("There"), { tab: { tabId } });
  assert.deepEqual(rig.site.reports("there"), ["?link", "?form=", "?script"]);
  await rig.agent.finalize();
  assert.equal((await rig.browser.tabs()).length, 1);
});

test("a link that the person follows in a shared tab opens as usual, and stays theirs", async () => {
  const other = rig.site.page("<p>Theirs</p>");
  const tabId = await rig.browser.openTab(rig.site.page("<p>First</p>"));
  const url = rig.site.page(`<a href="${other}" target="_blank">Link</a>`);
  await rig.agent.must([{ action: "navigate", url }, { action: "show" }], { tab: { mode: "claim", tabId } });
  const { devtools } = rig.browser;
  const attached = { targetId: await rig.browser.target(url), flatten: true };
  const { sessionId } = await devtools.send("Target.attachToTarget", attached);
  await devtools.send(
    "Runtime.evaluate",
    { expression: "document.links[0].click()", userGesture: true },
    sessionId,
  );
  const opened = await until(async () => (await rig.browser.tabs()).find(({ url }) => url === other));
  await rig.agent.finalize();
  assert.equal((await rig.browser.tabs()).find(({ id }) => id === opened.id).active, true);
  await rig.browser.inWorker((ids) => chrome.tabs.remove(ids), [tabId, opened.id]);
});

test("a link from another site does not carry strict cookies", async () => {
  const headers = { "set-cookie": "strict=1; SameSite=Strict" };
  await rig.agent.open(rig.site.page("<p>Bank</p>", { host: "bank.localhost", headers }));
  const transfer = rig.site.page("<p>Transfer</p>", { host: "bank.localhost", path: "/transfer" });
  await rig.agent.open(rig.site.page(`<a href="${transfer}" target="_blank">Prize</a>`));
  await rig.agent.must(click("Prize"));
  const request = await until(() => rig.site.requests.find(({ path }) => path === "/transfer"));
  assert.equal(request.headers.cookie, undefined);
});

// An address that looks like a sign-in gets a real pop-up, and any other a background tab.
for (const path of ["/helper", "/oauth/authorize"]) {
  test(`a pop-up reports to its opener and closes (${path})`, async () => {
    const popup = rig.site.page(
      "<button onclick='opener.postMessage(`granted`, `*`); window.close()'>Grant</button>",
      { host: "id.localhost", path },
    );
    const { tabId } = await rig.agent.open(
      rig.site.page(`<p id="out"></p><button onclick="child = open('${popup}', '_blank', 'width=400')">Start</button>
        <script>onmessage = ({ data, origin, source }) => out.textContent = [data, origin, source === child]</script>`),
    );
    const [opened] = (await rig.agent.must(click("Start"))).newTabs;
    const [first, second] = (await rig.browser.tabs()).filter(({ id }) => [tabId, opened.tabId].includes(id));
    assert.equal(first.windowId === second.windowId, path === "/helper");
    await rig.agent.must(click("Grant"), { tab: { tabId: opened.tabId } });
    await until(() => rig.browser.evaluate(tabId, "child.closed"));
    assert.equal(
      await rig.browser.evaluate(tabId, "out.textContent"),
      `granted,${new URL(popup).origin},true`,
    );
    assert.equal((await rig.agent.observe("outline")).tabId, tabId);
  });
}
