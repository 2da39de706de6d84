import assert from "node:assert/strict";
import { test } from "node:test";
import { shellOf, useShell } from "./shell.mjs";

const { rig, run, fail } = useShell(["--toolset=shell"]);

/** The person opens a page, and the shell enters it. */
async function enter(html, options, shell = run) {
  const url = rig.site.page(html, options);
  await rig.browser.openTab(url);
  const { id } = (await rig.browser.tabs()).find((tab) => tab.url === url);
  await shell(`cd ~/tabs/${id}`);
  return id;
}

test("a read-only server refuses a write in every wrapper, and says so even if a later line works", async () => {
  await enter(
    `<button onclick="report('click')">Go</button><input aria-label=Name oninput="report('click')">`,
  );
  await run("script save go click go_btn");
  const tabs = (await rig.browser.tabs()).length;
  for (const line of [
    "click go_btn",
    "!3",
    "for find --type button : click {}",
    "for click go_btn : pwd",
    "each click go_btn",
    "watch click go_btn --times 1",
    "script run go",
    "submit name x",
    "js report('click')",
    "call report click",
    `open ${rig.site.url("/new")}`,
    `group new --url ${rig.site.url("/new")}`,
    "close",
  ])
    assert.match(await fail([line, "pwd"]), /--allow-write/, line);
  assert.deepEqual(rig.site.reports("click"), []);
  assert.equal((await rig.browser.tabs()).length, tabs);
});

test("read-tier eval reads the page and changes nothing", async () => {
  const tab = await enter(`<title>Calm</title><a href=/a>A</a><a href=/b>B</a><input value=plain>
    <button onclick="report('click')">Go</button><script>window.own = 1</script>`);
  assert.equal(await run("eval [...document.querySelectorAll('a')].map((a) => a.textContent)"), '["A","B"]');
  assert.equal(await run("eval document.querySelector('input').value + typeof own"), "plainundefined");
  assert.match(await fail("eval missing.x"), /ReferenceError/);
  const click = "document.querySelector('button').click()";
  for (const code of [
    click,
    "document.title = 'x'",
    "fetch('/sent')",
    "location.href = '/sent'",
    `({ get x() { ${click} } })`,
    `({ toJSON() { ${click} } })`,
    `throw { toString() { ${click} } }`,
    `Promise.resolve().then(() => ${click})`,
    `(async () => { await 0; ${click} })()`,
    `setTimeout(() => ${click})`,
  ])
    await rig.agent.shell(`eval ${code}`);
  assert.match(await fail(`eval ${click}`), /side effect/);
  assert.equal(await rig.browser.evaluate(tab, () => document.title), "Calm");
  assert.deepEqual(rig.site.reports("click"), []);
  assert.ok(!rig.site.requests.some(({ path }) => path === "/sent"));
});

test("read-tier eval reads no cookie and no secret field", async () => {
  const tab = await enter(
    `<form><input name=p type=password><input name=card autocomplete=cc-number></form><iframe></iframe>
     <script>document.forms[0].p.value = document.forms[0].card.value = localStorage.t = atob("czNjcmV0")</script>`,
    { headers: { "set-cookie": "session=s3cret" } },
  );
  const getter = (type, key) => `Object.getOwnPropertyDescriptor(window[0].${type}.prototype, "${key}").get`;
  for (const code of [
    "document.cookie",
    "window[0].document.cookie",
    `${getter("Document", "cookie")}.call(document)`,
    "localStorage.t",
    "[...document.querySelectorAll('input')].map((field) => field.value)",
    `${getter("HTMLInputElement", "value")}.call(document.forms[0].card)`,
    "[...new FormData(document.forms[0])]",
    "chrome.runtime.id",
  ])
    assert.doesNotMatch((await rig.agent.shell(`eval ${code}`)).text, /s3cret|^[a-p]{32}$/m, code);
  assert.equal(await run("eval document.forms[0].p.value"), "[REDACTED]");
  await rig.browser.evaluate(tab, () => document.forms[0].p.setAttribute("value", "s3cret"));
  assert.match(await fail("eval document.body.innerHTML"), /markup/);
});

test("whoami needs its own flag, and masks the cookie unless told otherwise", async () => {
  const options = { host: "who.localhost", headers: { "set-cookie": "session_id=s3cret; HttpOnly" } };
  const as = async (...flags) => {
    const agent = await rig.connect(["--toolset=shell", ...flags]);
    const shell = shellOf(() => agent);
    await enter("<h1>Account</h1>", options, shell.run);
    return shell;
  };
  assert.match(await (await as("--allow-write")).fail("whoami"), /--allow-sensitive/);
  const sensitive = await as("--allow-sensitive");
  assert.match(
    await sensitive.run("whoami"),
    /Status: Authenticated\nVia: session_id=\[REDACTED\]\n.*\nCookies: 1/,
  );
  await enter("<h1>Shop</h1>", { host: "guest.localhost" }, sensitive.run);
  assert.match(await sensitive.run("whoami"), /Status: Guest\nCookies: 0/);
  assert.match(await (await as("--allow-all", "--expose-cookies")).run("whoami"), /session_id="s3cret"/);
});

test("--no-script removes eval too, and a blocked origin cannot be entered", async () => {
  const agent = await rig.connect(["--toolset=shell", "--no-script", "--blocked-origin=bank.localhost"]);
  const shell = shellOf(() => agent);
  await enter("<h1>Open</h1>", {}, shell.run);
  assert.match(await shell.fail("eval 1"), /--no-script/);
  await enter("<title>Balance</title>", { host: "bank.localhost" }, shell.fail);
  assert.doesNotMatch(await shell.run("tabs && windows && ls ~/tabs --json"), /Balance/);
});
