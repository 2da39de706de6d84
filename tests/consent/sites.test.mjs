// Which sites an agent enters, and what the person is asked for that.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { startRig, until, useRig } from "../support/index.mjs";
import { click, control, fill, go, PUBLIC, withPerson } from "./person.mjs";

const rig = useRig({ browser: { flags: PUBLIC } });
beforeEach(() => rig.site.reset());
const page = (host, html = "<h1>Welcome</h1>", more) => rig.site.page(html, { host, ...more });
const reached = (host) => rig.site.requests.filter((it) => it.host === host && it.path !== "/favicon.ico");
const siteOf = (url) => new URL(url).host;

test("a public site is read and clicked through unasked, and typing there asks once", async (t) => {
  const agent = await withPerson(rig, t);
  const next = page("other.test", "<input aria-label=Words>", { headers: { "set-cookie": "seen=1" } });
  await agent.must([
    go(page("news.test", `<a href="${next}">More</a>`)),
    click("More"),
    { action: "reload" },
  ]);
  assert.deepEqual(agent.asked, []);
  await agent.must([fill("Words", "one"), fill("Words", "two")]);
  assert.equal(agent.asked.length, 1);
  assert.match(agent.asked[0], /"test" asks on http:\/\/other\.test.*type and act/s);
});

test("cookies, storage or a private address make a site ask, and no request reaches one that is refused", async (t) => {
  const known = {
    "cookie.test": "document.cookie = 'id=1; path=/account'",
    "local.test": "localStorage.token = 1",
    "base.test": "indexedDB.open('mail')",
    "app.parent.test": "document.cookie = 'id=1; domain=parent.test'",
  };
  for (const [host, code] of Object.entries(known))
    await rig.browser.openTab(page(host, `<script>${code}</script>`), { active: false });
  const agent = await withPerson(rig, t, () => false);
  for (const host of ["cookie.test", "local.test", "base.test", "mail.parent.test", "wiki.localhost"]) {
    rig.site.reset();
    const [before, url] = [agent.asked.length, page(host)];
    const hop = rig.site.route(
      `/hop-${host}`,
      (_, response) => response.writeHead(302, { location: url }).end(),
      "news.test",
    );
    for (const steps of [
      [go(hop)],
      [go(url)],
      [go(page("news.test", `<a href="${url}">On</a>`)), click("On")],
    ]) {
      const reply = await agent.run(steps);
      assert.equal(reply.error?.code, "APPROVAL_DENIED", `${host}: ${reply.text}`);
    }
    assert.deepEqual([agent.asked.length - before, reached(host)], [1, []], host);
  }
});

test("a name that turns out to lead to this machine is not read unasked", async (t) => {
  const own = await startRig({ browser: { flags: PUBLIC.slice(0, 1) } });
  const agent = await withPerson(own, t, () => false);
  t.after(own.close);
  const reply = await agent.run(go(own.site.page("<h1>Payroll</h1>", { host: "intranet.test" })));
  assert.deepEqual([reply.error?.code, agent.asked.length], ["APPROVAL_DENIED", 1], reply.text);
  assert.doesNotMatch(reply.text + (await agent.observe("extract")).text, /Payroll/);
});

test("a redirect to another site waits for a slow answer, and then goes on", async (t) => {
  const agent = await withPerson(
    rig,
    t,
    (message) => new Promise((resolve) => setTimeout(resolve, message.includes("login") ? 7000 : 0, true)),
  );
  const location = page("login.localhost", "<h1>Sign in</h1>");
  const url = rig.site.route(
    "/sso",
    (_, response) => response.writeHead(302, { location }).end(),
    "app.localhost",
  );
  assert.match((await agent.must({ ...go(url), timeoutMs: 6000 })).text, /Sign in/);
  assert.equal(agent.asked.length, 2);
});

test("after a private site, an address of the agent's making asks, also in its next session", async (t) => {
  const agent = await withPerson(rig, t, (message) => message.includes("bank.localhost"));
  await agent.must([go(page("bank.localhost", `<a href="${page("help.test")}">Help</a>`)), click("Help")]);
  await agent.finalize();
  assert.equal((await agent.run(go(`${page("news.test")}?balance=4491`))).error?.code, "APPROVAL_DENIED");
  assert.match(agent.asked[1], /balance=4491/);
  assert.deepEqual([agent.asked.length, reached("news.test")], [2, []]);
});

test("the person's tabs are listed by host alone, and entering one asks", async (t) => {
  const url = page("mail.localhost", "<title>Divorce papers</title>", { path: "/inbox/lawyer" });
  const tabId = await rig.browser.openTab(url, { active: false });
  let answer = false;
  const agent = await withPerson(rig, t, () => answer, ["--approvals=ask", "--toolset=core,shell"]);
  const list = () => agent.session("open", { scope: "user" });
  assert.equal((await list()).result.tabs.find(({ id }) => id === tabId).host, siteOf(url));
  const replies = [
    await list(),
    await agent.shell("tabs"),
    await agent.shell(`cd ~/tabs/${tabId}\ntext`),
    await agent.session("claim-tab", { tabId }),
  ];
  assert.doesNotMatch(replies.map(({ text }) => text).join(), /Divorce|lawyer/);
  assert.equal(replies[3].error.code, "APPROVAL_DENIED");

  answer = true;
  const { result } = await agent.session("request", {
    sites: [url, "Shop.test"],
    purpose: "File the\npapers",
  });
  assert.deepEqual(result.sites, { [siteOf(url)]: "allowed", "shop.test": "allowed" });
  assert.match(agent.asked.at(-1), /mail\.localhost.*shop\.test.*"File the\\npapers"/s);
  assert.match((await list()).text, /Divorce papers/);
  assert.equal((await agent.session("claim-tab", { tabId })).ok, true);
  assert.equal(agent.asked.length, 2);
});

test("read only lets links be followed, and nothing be changed", async (t) => {
  const agent = await withPerson(rig, t, () => "Read only");
  const html = `<input aria-label=Note><button onclick="fetch('/write', { method: 'POST' })">Save</button>
    <a href="#" onclick="fetch('/write', { method: 'POST' })">Sly</a><a href="/write/7/delete">x</a><a href="${page("books.localhost")}">Next</a>`;
  await agent.open(page("books.localhost", html));
  for (const step of [fill("Note", "a"), click("Save"), click("x"), { action: "shell", value: "js 1" }]) {
    assert.match((await agent.run(step)).text, /allowed only reading/, JSON.stringify(step));
  }
  assert.match((await agent.must(click("Sly"))).text, /was not sent/);
  assert.match((await agent.must(click("Next"))).text, /Welcome/);
  assert.deepEqual(
    [agent.asked.length, reached("books.localhost").filter(({ path }) => path.startsWith("/write"))],
    [1, []],
  );
});

test("always lasts, and never binds a client that asks nobody", async (t) => {
  const [kept, barred] = [page("kept.localhost"), page("barred.localhost")];
  const first = await withPerson(rig, t, (message) => (message.includes("kept") ? "Always" : "Never"));
  await first.open(kept);
  assert.equal((await first.run(go(barred))).error.code, "URL_POLICY_BLOCKED");
  await (await withPerson(rig, t, () => assert.fail("asked again"))).open(kept);

  const lax = await withPerson(rig, t, () => false, ["--approvals=off"]);
  await lax.open(page("news.test", `<a href="${barred}">On</a>`));
  for (const step of [go(barred), click("On")])
    assert.equal((await lax.run(step)).error?.code, "URL_POLICY_BLOCKED");
  await lax.run({ action: "shell", value: `js fetch("${barred}", { mode: "no-cors" }).catch(() => 0)` });
  assert.deepEqual(reached("barred.localhost"), []);
  const { stdout } = await rig.sandbox.run(["doctor"]);
  assert.match(stdout, /Blocked sites: barred\.localhost/);
});

test("a frame of another site is left out until it is allowed, and its questions name it", async (t) => {
  const framed = page(
    "bank.localhost",
    `Balance 4491 <button onclick="report('gone')">Delete account</button>`,
  );
  const agent = await withPerson(rig, t);
  const { text } = await agent.open(
    page("blog.localhost", `<h1>Blog</h1><iframe src="${framed}"></iframe>`),
    { returnMode: "all" },
  );
  await until(() => reached("bank.localhost").length);
  const read = text + (await agent.observe("extract")).text + (await agent.observe("events")).text;
  assert.doesNotMatch(read, /4491/);
  assert.match(read, /A frame is left out/);
  await agent.must(click("Delete account"));
  assert.match(agent.steps()[0], /asks on http:\/\/bank\.localhost/);
  assert.deepEqual([agent.asked.length, rig.site.reports("gone")], [3, [true]]);
});

test("the dialog of a frame that is left out keeps its words", async (t) => {
  const agent = await withPerson(rig, t);
  const framed = page("bank.localhost", "<script>prompt('Balance 4491', '4491')</script>");
  await agent.open(
    page(
      "blog.localhost",
      `<button onclick="inner.src = '${framed}'">Load</button><iframe id=inner></iframe>`,
    ),
  );
  const replies = [await agent.run(click("Load"))];
  await until(
    async () => replies.push(await agent.observe("outline")) && /dialog/i.test(replies.at(-1).text),
  );
  assert.doesNotMatch(replies.map(({ text }) => text).join(), /4491/);
});

test("a stored grant for forms allows ordinary work on its site, and never a payment", async (t) => {
  const url = page(
    "shop.localhost",
    `<form method=post onsubmit="report('sent', event.submitter.innerText); return false"><button>Save</button><button>Pay</button></form>`,
  );
  const grants = {
    version: 1,
    grants: [
      { origin: new URL(url).origin, risk: "form-submission" },
      { origin: "https://a.test", risk: "clipboard" },
    ],
  };
  await rig.browser.inWorker((grants) => chrome.storage.local.set({ grants }), grants);
  await until(
    async () => (await rig.browser.inWorker(() => chrome.storage.local.get("grants"))).grants.version === 2,
  );
  assert.deepEqual((await control(rig.browser, { kind: "state" })).lasting.granted, {
    sites: { [siteOf(url)]: "full" },
    grants: [grants.grants[1]],
  });
  const agent = await withPerson(rig, t, () => false);
  await agent.run([go(url), click("Save"), click("Pay")]);
  assert.deepEqual([agent.asked.length, rig.site.reports("sent")], [1, ["Save"]]);
});
