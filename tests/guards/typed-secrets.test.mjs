// Secrets that are known by their labels or their values, looked for in everything that leaves tabwright.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, test } from "node:test";
import { until, useRig } from "../support/index.mjs";

const rig = useRig({ flags: ["--approvals=off", "--toolset=core,shell"] });
afterEach(() => rig.agent.finalize());

const fill = (name, value, action = "fill") => ({ action, target: { name }, value });
const click = (name) => ({ action: "click", target: { name } });
const capability = (name, input) => ({ action: "capability", capability: name, input });
const exists = (selector) => ({ action: "assert", target: { selector }, timeoutMs: 250 });

async function stored() {
  const found = await readdir(join(rig.sandbox.folder, "artifacts"), {
    recursive: true,
    withFileTypes: true,
  });
  const files = found.filter((entry) => entry.isFile() && !entry.name.startsWith("."));
  return Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), "utf8")));
}

function assertLacks(texts, parts) {
  for (const part of parts) {
    const found = texts.find((text) => text.includes(part));
    assert.equal(found?.slice(Math.max(found.indexOf(part) - 150, 0), found.indexOf(part) + 60), undefined);
  }
}

const ECHO = `<label>Password <input id=p type=password></label><input id=mirror aria-label=Mirror><div id=out></div>
  <button onclick="location.search = new URLSearchParams({ q: p.value })">Next</button>
  <script>p.oninput = () => {
    const { value } = p;
    const forms = [value, encodeURIComponent(value), JSON.stringify(value), btoa(value), btoa("ada:" + value)];
    mirror.value = document.title = value;
    out.replaceChildren(...Array.from({ length: 40 }, (_, at) =>
      Object.assign(document.createElement("button"), { textContent: "x".repeat(at * 4 + 1) + " " + forms[at % 5] })));
    console.log("typed", value, { long: "y".repeat(42) + value + "y".repeat(99) });
    performance.mark("typed " + value);
    fetch("/check?" + new URLSearchParams({ q: value }), { method: "POST", headers: { "x-echo": forms[4] }, body: JSON.stringify({ q: value }) });
  }</script>`;

for (const action of ["fill", "type"]) {
  test(`what ${action} put in a secret field is in no reply, page, artifact, log or result`, async () => {
    const { agent, site } = rig;
    const secret = `Zq7x&"k 9/${action}<Wv3j`;
    site.route("/check", ({ body }, response) => response.end(body));
    await agent.open(site.page(ECHO));
    await agent.observe("diagnostic", { diagnostic: { action: "start" } });
    const replies = [await agent.must(fill("Password", secret, action))];
    await until(() => site.requests.some(({ search }) => new URLSearchParams(search).get("q") === secret));
    replies.push(await agent.observe("diagnostic", { diagnostic: { action: "stop" } }));
    for (const mode of ["outline", "extract", "visual", "raw-snapshot", "events"]) {
      let reply = await agent.observe(mode, { maxChars: 1500 });
      for (replies.push(reply); reply.cursor; replies.push(reply)) {
        reply = await agent.observe(mode, { cursor: reply.cursor });
      }
    }
    const everything = { includeHeaders: true, includeBody: "both" };
    for (const step of [
      capability("network.inspect", { ...everything, bodyMaxChars: 11 }),
      capability("network.har", everything),
      capability("diagnostics.cdp", { method: "Runtime.evaluate", params: { expression: "mirror.value" } }),
    ]) {
      replies.push(await agent.must(step));
    }
    replies.push(await agent.observe("inspect", { target: { selector: "#out" }, detail: "debug" }));
    for (const line of [
      "js out.innerHTML",
      "js throw p.value",
      "js ({ a: p.value })",
      "text",
      "ls -r",
      "tabs",
      "console",
    ]) {
      replies.push(await agent.shell(line));
      assert.match(replies.at(-1).text, /redacted/i, line);
    }
    replies.push(await agent.must(click("Next")));
    assert.match(replies.at(-1).url, /\?q=\[REDACTED\]$/);

    const texts = [...replies.map(({ text }) => text), ...(await stored()), agent.stderr];
    texts.push(JSON.stringify(await rig.sandbox.auditLog()));
    assertLacks(texts, [
      "Zq7x",
      "zq7x",
      "Wv3j",
      btoa(secret).slice(0, 8),
      btoa(`ada:${secret}`).slice(6, 14),
    ]);
  });
}

test("a short secret is hidden where it stands alone, and spoils nothing else", async () => {
  const field = (label) => `<label>${label} <input oninput="out.textContent = 'Got ' + value + '.'"></label>`;
  const url = rig.site.page(`${field("CVV")}${field("PIN")}<p id=out></p><p>Order 1270, 1 item</p>`);
  await rig.agent.open(url);
  assert.match((await rig.agent.must(fill("CVV", "127"))).text, /Got \[REDACTED\]\./);
  assert.equal((await rig.agent.must(fill("PIN", "1"))).summary, "1/1 actions completed");
  const { text } = await rig.agent.observe("outline");
  assert.ok(text.includes("Order 1270, 1 item") && text.includes(url), text);
});

test("a code in boxes is hidden whole, also after the worker restarts", async () => {
  const box = `<input maxlength=1 autocomplete=one-time-code oninput="nextElementSibling?.focus(); tell()">`;
  await rig.agent.open(
    rig.site.page(`<div id=code>${box.repeat(6)}</div><p id=out></p><script>
      const tell = () => out.textContent = "Sent " + [...code.children].map((it) => it.value).join("")</script>`),
  );
  const { text } = await rig.agent.must({ action: "fill", target: { selector: "#code" }, value: "481516" });
  assert.match(text, /Sent \[REDACTED\]/);
  await rig.browser.stopWorker();
  const read = await until(async () => (await rig.agent.observe("extract")).text.match(/Sent [^"]*/));
  assert.match(read[0], /REDACTED/);
});

test("a field is secret by its label, in many languages, and after another field takes its place", async () => {
  const secret =
    `Card number|Security code|API key|SSN|CVV (3 digits on the back)|Kartennummer|Neues Passwort|Mot de passe|
    Contraseña|Número do cartão|Codice di sicurezza|Wachtwoord|Hasło|Пароль|Номер картки|ŞİFRE|Kata sandi|Mật khẩu|
    كلمة المرور|पासवर्ड|カード番号|验证码|비밀번호|รหัสผ่าน`.split(/\|\s*/);
  const plain = [
    "Password hint",
    "API key name",
    "Name on card",
    "Shipping",
    "Phone (we send a verification code)",
  ];
  const ways = [
    (label, value) => `<label>${label} <input value=${value}></label>`,
    (label, value) => `<input id=${value} value=${value}><label for=${value}>${label}</label>`,
    (label, value) => `<input aria-labelledby=l${value} value=${value}><b id=l${value}>${label}</b>`,
    (label, value) => `<table><tr><td>${label}<td><input value=${value}></table>`,
    (label, value) => `<label>${label} <textarea>${value}</textarea></label>`,
  ];
  const fields = (labels, prefix) =>
    labels.map((label, at) => `<p>${ways[at % 5](label, `${prefix}${at}x`)}</p>`);
  await rig.agent.open(
    rig.site.page(`<button onclick="p.replaceWith(Object.assign(document.createElement('input'), { value: p.value }))">Show</button>
      <input id=p type=password value=hushed>${[...fields(secret, "hush"), ...fields(plain, "open")].join("")}`),
  );
  await rig.agent.must(click("Show"));
  const more = { maxChars: 20_000 };
  const texts = [
    (await rig.agent.observe("outline", more)).text,
    (await rig.agent.observe("extract", more)).text,
  ];
  assertLacks(texts, ["hush"]);
  assert.equal(texts[0].match(/open\dx/g).length, plain.length);
});

test("a password that the person put in is hidden where the page prints it", async () => {
  await rig.agent.open(
    rig.site.page(`<input id=p type=password value=their-own><p id=out></p>
      <button onclick="out.textContent = 'It is ' + p.value">Show</button>`),
  );
  assert.match((await rig.agent.must(click("Show"))).text, /It is \[REDACTED\]/);
});

test("a picture is the same whatever the secret, and the page is left as it was", async () => {
  const url = rig.site.page(`<style>* { font: 20px monospace; caret-color: transparent; outline: 0 }</style>
    <input aria-label="Card number" oninput="out.textContent = value"><p id=out></p><input aria-label=Note>`);
  const picture = async (...steps) => {
    await rig.agent.open(url);
    const { images, tabId } = await rig.agent.must([...steps, { action: "screenshot", format: "png" }]);
    await until(() => rig.browser.evaluate(tabId, () => document.getAnimations().length === 0));
    return images[0].data;
  };
  const [one, other] = [fill("Card number", "4242424242424242"), fill("Card number", "5555555555554444")];
  const first = await picture(one, fill("Note", "a"));
  assert.ok(first === (await picture(other, fill("Note", "a"))));
  assert.ok(first !== (await picture(one, fill("Note", "b"))));
});

test("a selector cannot spell out a secret, and still finds what is none", async () => {
  await rig.agent.open(
    rig.site.page(`<form><input type=password value=hunter2 data-initial-value=hunter2><input type=hidden value=t0ken>
      <select autocomplete=cc-exp-month><option>01<option value=02 selected>02</select>
      <input value=plain><input type=checkbox checked></form><a href="/reset?token=abc&page=2">Reset</a>`),
  );
  const finds = async (selector) => (await rig.agent.run(exists(selector))).ok;
  for (const selector of [
    'input[type=password][value^="h"]',
    'input[type=password][VALUE="HUNTER2" i]',
    'input[type=password][\\76 alue*=/**/"unt',
    'form:has([*|value$="r2"])',
    '[data-initial-value^="hu"]',
    'form:has([type=hidden][value^="t0"])',
    'select:has([value="02"]:checked)',
    'select:has([value="02"][selected])',
    'a[href*="token=a"]',
  ]) {
    assert.equal(await finds(selector), false, selector);
  }
  for (const selector of [
    '[type=password]:not([value^="h"])',
    'input[value^="pl"]',
    "input:checked",
    'a[href^="/reset?token="][href$="page=2"]',
    'form:has([type=hidden][value="t0ken"])',
  ]) {
    assert.equal(await finds(selector), true, selector);
  }
});

test("read-tier eval is refused where an attribute mirrors a secret, and shows no token of an address", async (t) => {
  const agent = await rig.connect(["--toolset=core,shell"]);
  t.after(() => agent.finalize());
  const { tabId } = await agent.open(
    rig.site.page(
      `<input id=p type=password><a href="/a?token=hush">A</a><input type=hidden name=_csrf value=0123abcd>`,
    ),
  );
  assert.match((await agent.shell("eval document.links[0].href")).text, /token=\[REDACTED\]/);
  assert.match((await agent.shell("eval document.body.innerHTML")).text, /_csrf" value="\[REDACTED\]"/);
  await rig.browser.evaluate(tabId, () => {
    document.querySelector("input").value = document.body.dataset.kept = "hunter2";
  });
  assert.match((await agent.shell(`eval document.body.matches('[data-kept^="h"]')`)).text, /markup/);
});

test("scripts show no cookie on a server that refuses whoami, and still send them", async (t) => {
  const { agent, site } = rig;
  const headers = { "set-cookie": ["sid=s3cret%3Avalue", "n=1", "only=h1dden-one; HttpOnly"] };
  site.route("/me", ({ headers }, response) => response.end(headers.cookie));
  const url = site.page("<script>function mine() { return document.cookie }</script>", {
    host: "jar.localhost",
    headers,
  });
  await agent.open(url);
  const texts = [];
  for (const line of [
    "js document.cookie",
    "eval decodeURIComponent(document.cookie)",
    "js btoa(document.cookie)",
    "js await cookieStore.getAll()",
    "js throw new Error(document.cookie)",
    "js await (await fetch('/me')).text()",
    "js document.cookie = 'late=s3cret-too'; document.cookie",
    "call mine",
  ]) {
    texts.push((await agent.shell(line)).text);
    assert.match(texts.at(-1), /REDACTED/, line);
  }
  const params = { expression: "document.cookie" };
  texts.push((await agent.must(capability("diagnostics.cdp", { method: "Runtime.evaluate", params }))).text);
  assertLacks(texts, ["s3cret", "h1dden", "n=1"]);
  assert.match(site.requests.findLast(({ path }) => path === "/me").headers.cookie, /h1dden-one/);
  assert.match((await agent.shell("js 2 - 1")).text, /^1$/m);

  const trusted = await rig.connect(["--toolset=core,shell", "--approvals=off", "--allow-sensitive"]);
  t.after(() => trusted.finalize());
  await trusted.open(url);
  assert.match((await trusted.shell("js document.cookie")).text, /s3cret/);
});

test("each box of a code is secret, if the first or their group says so", async () => {
  const box = (more = "") => `<input maxlength=1 ${more} oninput="nextElementSibling?.focus()">`;
  for (const [legend, first] of [
    ["Verification code", ""],
    ["Digits", "autocomplete=one-time-code"],
  ]) {
    await rig.agent.open(
      rig.site.page(
        `<fieldset><legend>${legend}</legend>${box(`aria-label=First ${first}`)}${box().repeat(5)}</fieldset>`,
      ),
    );
    const { changes } = await rig.agent.must(fill("First", "493817"));
    assert.deepEqual(
      changes.map((line) => line.includes("[REDACTED]")),
      Array(6).fill(true),
      changes.join(),
    );
  }
});

test("a secret is hidden in JSON within a URL or base64, and in named entities", async () => {
  await rig.agent.open(
    rig.site.page(`<meta charset=utf-8><label>Password <input id=p type=password onchange="tell()"></label><p id=out></p><script>function tell() {
      const json = JSON.stringify({ user: "ada", pw: p.value });
      out.textContent = [encodeURIComponent(json), btoa(json), p.value.replace("é", "&eacute;")].join(" ") }</script>`),
  );
  const { text } = await rig.agent.must(fill("Password", 'Pa"ss\\w0rdé!x9'));
  assert.equal(text.match(/REDACTED/g).length, 4, text);
  assertLacks([text], ["w0rd", "x9"]);
});

test("the console shows no cookie", async () => {
  await rig.agent.open(rig.site.page("Hello", { headers: { "set-cookie": "sid=AbCdEf1234567890QwErTy" } }));
  assert.match((await rig.agent.shell("js console.log(document.cookie)\nconsole")).text, /sid=\[REDACTED\]/);
});
