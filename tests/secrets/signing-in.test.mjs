// Twelve shapes of sign-in, and what must not get the secret. The server is the judge.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { click, fill, press, usePage } from "../actions/page.mjs";
import { control, PUBLIC, withPerson } from "../consent/person.mjs";
import { until } from "../support/index.mjs";
import { codeAt, KEY, PASSWORD, secret, store } from "./keeper.mjs";

const FIELD = "<input type=password name=pw aria-label=Password>";
const form = (inner = FIELD, action = "/in") =>
  `<form method=post action="${action}">${inner}<button>Go</button></form>`;
const SIGN_IN = [secret("shop", "Password"), click("Go")];

describe("secrets", () => {
  const page = usePage({ headed: true, browser: { flags: PUBLIC } });
  const { rig } = page;
  const replies = [];
  const posted = (name = "pw") =>
    rig.site.requests
      .filter(({ path }) => path === "/in")
      .map(({ body }) => new URLSearchParams(`${body}`).get(name));
  const arrives = async (value = PASSWORD, name = "pw") =>
    assert.deepEqual(await until(() => posted(name).length > 0 && posted(name), "the form"), [value]);

  before(async () => {
    const call = rig.agent.call.bind(rig.agent);
    rig.agent.call = async (...given) => {
      replies.push(await call(...given));
      return replies.at(-1);
    };
    // A careless site, which prints what it was sent.
    rig.site.route("/in", ({ body }, response) =>
      response
        .writeHead(200, { "content-type": "text/plain; charset=utf-8" })
        .end(`Got ${body} ${new URLSearchParams(`${body}`).get("pw")}`),
    );
    await store(rig.sandbox, "shop", `${PASSWORD}\r\n`, rig.site.url("/login?next=1"));
    await store(rig.sandbox, "code", `otpauth://totp/Shop:ada?secret=${KEY}&period=4`, rig.site.url(), [
      "--totp",
    ]);
    await store(rig.sandbox, "piped", "", rig.site.url(), ["--command", "printf 'from-a-command\\nnotes'"]);
  });

  const SHAPES = {
    "one page": [
      () => form(`<input aria-label=User>${FIELD}`),
      [{ action: "fillForm", fields: { Password: { secret: "shop" }, User: "ada" } }, click("Go")],
    ],
    "two pages": [
      () => `<form action="${page.serve(form())}"><input aria-label=User><button>On</button></form>`,
      [fill("User", "ada"), click("On"), ...SIGN_IN],
    ],
    "a frame": [() => `<iframe src="${page.serve(form())}"></iframe>`, SIGN_IN],
    "a closed shadow root": [
      () => `<div></div><script>$("div").attachShadow({ mode: "closed" }).innerHTML = '${form()}'</script>`,
      SIGN_IN,
    ],
    "a field that is read-only until it has the focus": [
      () => form(FIELD.replace(">", ' readonly onfocus="this.readOnly = false">')),
      [SIGN_IN[0], press("Enter")],
    ],
    "a script that sends what it heard, once a key enables it": [
      () => `${FIELD}<button disabled onclick="fetch('/in', { method: 'POST', body: new URLSearchParams({ pw }) })">Go</button>
        <script>var pw; oninput = (it) => { pw = it.isTrusted && it.target.value }; onkeyup = () => { $("button").disabled = false }</script>`,
      SIGN_IN,
    ],
    "the shell": [() => form(), { action: "shell", value: "fill password_input --secret shop; click Go" }],
  };
  for (const [shape, [html, steps]] of Object.entries(SHAPES)) {
    test(shape, async () => {
      await page.open(html());
      await page.must(steps);
      await arrives();
    });
  }

  test("a pop-up, whose page names its secrets", async () => {
    await page.open(
      `<button onclick="window.open('${page.serve(form())}?login', 'in', 'width=400,height=400')">Sign in</button>`,
    );
    const [{ tabId }] = (await page.must(click("Sign in"))).newTabs;
    assert.match(
      String((await rig.agent.observe("outline", { tabId })).notices),
      /code \(one-time code\), piped, shop/,
    );
    await page.must([secret("piped", "Password"), click("Go")]);
    await arrives("from-a-command");
  });

  test("a code in one field, and another across six boxes", async () => {
    const boxes = `<div role=group aria-label=Digits>${'<input maxlength=1 inputmode=numeric oninput="this.nextSibling?.focus(); digits.value += this.value">'.repeat(6)}</div><input type=hidden id=digits name=otp>`;
    const codes = [];
    for (const [html, target] of [
      ["<input name=otp aria-label=Code>", "Code"],
      [boxes, { selector: "input[maxlength]", index: 0 }],
    ]) {
      await page.open(form(html));
      const began = Date.now();
      await page.must([secret("code", target), click("Go")]);
      codes.push(...posted("otp"));
      const since = Array.from({ length: (Date.now() - began) / 500 + 2 }, (_, n) =>
        codeAt(began + 500 * n, 4),
      );
      assert.ok(since.includes(codes.at(-1)), `${codes} in ${since}`);
    }
    assert.equal(new Set(codes).size, 2);
  });

  test("basic auth, by a fill and by itself", async () => {
    const expected = `Basic ${Buffer.from(`ada:${PASSWORD}`).toString("base64")}`;
    const guarded = (host) =>
      rig.site.route(
        "/basic",
        ({ headers }, response) =>
          headers.authorization === expected
            ? response.end("Inside")
            : response.writeHead(401, { "www-authenticate": 'Basic realm="r", charset="UTF-8"' }).end("No"),
        host,
      );
    await rig.agent.open(guarded("other.localhost"));
    await page.fails({ ...secret("shop"), value: "ada" }, "SECRET_REFUSED");
    await rig.agent.open(guarded());
    await page.fails({ ...secret("shop"), value: "bob" }, "VALUE_MISMATCH");
    assert.match((await page.must({ ...secret("shop"), value: "ada" })).text, /Inside/);
    await store(rig.sandbox, "gate", PASSWORD, rig.site.url("", "gate.localhost"), ["--user", "ada"]);
    assert.match((await rig.agent.open(guarded("gate.localhost"))).text, /Inside/);
  });

  test("the person types one into the extension's own field, for one use", async () => {
    await page.open(form());
    const asking = page.must({ action: "ask", value: "Your password", secret: "once" });
    const { id } = await until(
      async () => (await control(rig.browser, { kind: "state" })).questions[0],
      "the question",
    );
    await control(rig.browser, { kind: "enter", question: id, value: "typed-by-hand" });
    await asking;
    await page.must([secret("once", "Password"), click("Go")]);
    await arrives("typed-by-hand");
    await page.open(form());
    await page.fails(secret("once", "Password"), "SECRET_UNAVAILABLE");
    assert.ok(!replies.some(({ text }) => text.includes("typed-by-hand")));
  });

  test("nothing else gets it, and the error says why", async () => {
    const heard = `<script>oninput = (it) => report("frame", it.target.value)</script>`;
    const elsewhere = rig.site.url("/in", "localhost");
    const refused = [
      [`<iframe src="${page.serve(form() + heard, "localhost")}"></iframe>`, /frame of http:..localhost/],
      [`<iframe src="${page.serve(form() + heard, "shop.test")}"></iframe>`, /neither https/],
      [form(FIELD, elsewhere), /can be sent to/],
      [form(`${FIELD}<button formaction="${elsewhere}">Other</button>`), /can be sent to/],
      [form("<textarea aria-label=Password></textarea>"), /no password field/],
      [form("<input aria-label=Password>"), /no password field/],
      [form(FIELD.replace(">", ` onfocus="this.type = 'text'">`)), /changed/],
    ];
    for (const [html, cause] of refused) {
      await page.open(html + heard);
      // A frame of another site has a process to start.
      await page.fails({ ...secret("shop", "Password"), timeoutMs: 20_000 }, "SECRET_REFUSED", cause);
      await page.logs();
    }
    await page.open(form(`${FIELD}<input aria-label=Comment>`) + heard);
    await page.fails(secret("code", "Comment"), "SECRET_REFUSED");
    await page.fails(secret("shpo", "Password"), "SECRET_UNAVAILABLE");
    await page.must({ action: "shell", value: "js oninput = null" });
    await page.fails(secret("shop", "Password"), "SECRET_REFUSED", /script of yours/);
    await page.has("[...document.querySelectorAll('input')].map((it) => it.value).join('')", "");
  });

  test("it cannot be got out of its page", async () => {
    await page.open(
      form(
        `${FIELD}<button type=button onclick="this.previousSibling.type = 'text'">Show</button><textarea aria-label=Note></textarea>`,
      ),
    );
    await page.must([secret("shop", "Password"), click("Show")]);
    const ways = [
      press("Control+A", "Password"),
      press("Control+C", "Password"),
      press("Backspace", "Password"),
      { action: "shell", value: "js [...document.forms[0].pw.value]" },
      { action: "shell", value: "eval 1" },
      { action: "assert", condition: "exists", target: { selector: "[value^=Z]" } },
    ];
    for (const way of ways) await page.fails(way, "PERMISSION_DENIED");
    await page.must({ action: "doubleClick", target: { name: "Password" } });
    await page.has("$('input').selectionEnd - $('input').selectionStart", 0);
    assert.match(String((await rig.agent.observe("screenshot")).notices), /grey/);
    await page.must([click("Go"), { action: "shell", value: "eval 1" }]);
    await arrives();
  });

  test("a client's first use is one question, which can be granted for good", async (context) => {
    const asked = async (answer) => {
      const agent = await withPerson(rig, context, (message) =>
        message.includes("your secret") ? answer : true,
      );
      const steps = [{ action: "navigate", url: page.serve(form()) }, SIGN_IN[0]];
      const { ok } = await agent.run([...steps, ...steps]);
      return [ok, agent.asked.filter((it) => it.includes("your secret")).length];
    };
    assert.deepEqual(
      [await asked(false), await asked(true), await asked("Always"), await asked(false)],
      [
        [false, 1],
        [true, 1],
        [true, 1],
        [true, 0],
      ],
    );
  });

  test("nothing that tabwright wrote has it, in any of six encodings", async () => {
    await rig.agent.observe("diagnostic", { diagnostic: { action: "start" } });
    await page.open(
      `${form()}<script>oninput = (it) => { console.log(it.target.value); fetch("/x?p=" + encodeURIComponent(it.target.value)) }</script>`,
    );
    await page.must(SIGN_IN);
    await rig.agent.observe("diagnostic", { diagnostic: { action: "stop" } });
    for (const mode of ["events", "extract", "raw-snapshot"]) await rig.agent.observe(mode);
    await page.must([
      { action: "capability", capability: "network.har" },
      { action: "shell", value: "history" },
    ]);
    const bytes = Buffer.from(PASSWORD);
    const forms = [
      PASSWORD,
      encodeURIComponent(PASSWORD),
      `${new URLSearchParams({ p: PASSWORD })}`.slice(2),
      JSON.stringify(PASSWORD).slice(1, -1),
      bytes.toString("base64"),
      bytes.toString("hex"),
    ];
    const files = await readdir(rig.sandbox.folder, { recursive: true, withFileTypes: true });
    const written = files.filter(
      (it) =>
        it.isFile() &&
        it.name !== "secrets.json" &&
        !/\b(bin|extension)\b/.test(it.parentPath) &&
        !it.name.endsWith(".png"),
    );
    const texts = await Promise.all(
      written.map((it) =>
        readFile(join(it.parentPath, it.name)).then(
          (bytes) => `${it.name.endsWith(".gz") ? gunzipSync(bytes) : bytes}`,
        ),
      ),
    );
    const stored = await rig.browser.inWorker(async () =>
      JSON.stringify([await chrome.storage.session.get(), await chrome.storage.local.get()]),
    );
    const others = [
      stored,
      rig.agent.stderr,
      (await rig.sandbox.run(["log"])).stdout,
      (await rig.sandbox.run(["secret", "list", "--json"])).stdout,
    ];
    assert.ok(texts.length > 3);
    for (const text of [...texts, ...others, ...replies.map((it) => it.text)])
      for (const form of forms)
        assert.ok(
          !text.includes(form),
          text.slice(Math.max(0, text.indexOf(form) - 200), text.indexOf(form) + 50),
        );
  });
});
