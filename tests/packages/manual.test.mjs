// Runs the examples of the README and the guide, in their order, on a small CRM that judges them.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { control } from "../consent/person.mjs";
import { BINARY, REPOSITORY, startRig } from "../support/index.mjs";

const PASSWORD = "tulip-harbour-91";
const LEADS = ["Bruno", "Chen", "Dara", "Elif"].map((name) => ({
  name,
  email: `${name.toLowerCase()}@example.com`,
}));

function startCrm(site) {
  const crm = { people: [] };
  const page = (path, html, accept) =>
    site.route(path, ({ method, headers, body, search }, response) => {
      const go = (location) => response.writeHead(303, { location }).end();
      if (path !== "/login" && headers.cookie !== "signed=in") return go("/login");
      if (method === "POST")
        return go(accept(Object.fromEntries(new URLSearchParams(String(body))), response));
      response.setHeader("content-type", "text/html").end(`<!doctype html><main>${html(search)}</main>`);
    });
  const field = (name, type = "text") =>
    `<label>${name} <input name=${name.toLowerCase()} type=${type}></label>`;
  page(
    "/login",
    () =>
      `<form method=post>${field("Email")}${field("Password", "password")}<button>Sign in</button></form>`,
    ({ password }, response) => {
      if (password === PASSWORD) response.setHeader("set-cookie", "signed=in");
      return "/leads";
    },
  );
  page("/leads", (search) => {
    const rows = LEADS.slice(...(search ? [2] : [0, 2])).map(
      ({ name, email }) =>
        `<tr><td>${name}<td>${email}<td><button onclick="fetch('/api/star/${name}', { method: 'POST' })">Star</button>`,
    );
    return `<h1>Leads</h1><table><tr><th>Name<th>Email<th>Action${rows.join("")}</table>${search ? "" : '<a href="?page=2">Next</a>'}`;
  });
  page(
    "/people/new",
    () =>
      `<h1>New person</h1><form method=post>${field("Name")}${field("Email")}<button>Save</button></form>`,
    (person) => {
      crm.people.push(person);
      return "/people";
    },
  );
  page("/people", () => "<h1>People</h1><p role=status>The person was added.</p>");
  page(
    "/terms",
    () => `<h1>Terms</h1><h2>Refunds</h2><p>Within 30 days.</p><h2>Fees</h2>
    <div contenteditable role=textbox aria-label=Offer oninput="fetch('/report', { method: 'POST', body: JSON.stringify({ name: 'offer', value: this.innerHTML }) })">Entry is <b>only</b> 40 EUR</div>
    <script>console.error("No price list")</script>`,
  );
  site.route("/api/star/Chen", (_, response) => response.end());
  return crm;
}

async function agreeToAll(browser, signal) {
  while (!signal.aborted) {
    for (const { id, asking } of (await control(browser, { kind: "state" })).questions)
      await control(browser, { kind: "answer", question: id, answer: asking.choices[0].answer });
    await sleep(500);
  }
}

/** `$` is a command, `→` a call, and `←` what the reply holds between its ellipses. Returns all that was printed. */
async function follow(t, file) {
  const { sandbox, site, browser, agent, close } = await startRig({ headed: true });
  const done = new AbortController();
  const person = agreeToAll(browser, done.signal);
  t.after(() => {
    done.abort();
    return person.finally(close);
  });
  const [crm, manual] = [startCrm(site), await readFile(join(REPOSITORY, file), "utf8")];
  const blocks = [...manual.matchAll(/^```console\n(.*?)^```/gms)].map(([, block]) => block);
  const printed = [];
  for (const entry of blocks.flatMap((block) => block.split(/^(?=[$→←] )/m))) {
    const line = entry.slice(2).trim().replaceAll("https://crm.example", site.url(""));
    if (entry.startsWith("←")) {
      for (const part of line.split("…"))
        assert.ok(printed.at(-1).includes(part), `${part} in ${printed.at(-1)}`);
    } else if (entry.startsWith("→")) {
      const [, tool, given] = line.match(/^(\S+) (.*)/s);
      const reply = await agent.call(tool, JSON.parse(given));
      assert.ok(reply.ok, `${line}\n${reply.text}`);
      printed.push(reply.text);
    } else {
      const child = sandbox.spawn("sh", ["-c", line], {
        cwd: sandbox.project,
        env: { PATH: `${dirname(BINARY)}:${process.env.PATH}` },
      });
      child.stdin.end(PASSWORD);
      printed.push((await Promise.all([text(child.stdout), text(child.stderr)])).join(""));
      assert.deepEqual(await child.ended, [0, null], `${line}\n${printed.at(-1)}`);
    }
  }
  assert.ok(!printed.join().includes(PASSWORD));
  assert.deepEqual(crm.people, [{ name: "Ada", email: "ada@example.com" }, ...LEADS]);
  return site;
}

test("the README's job adds each lead once", (t) => follow(t, "README.md"));

test("the guide's examples do what it says of them", async (t) => {
  const site = await follow(t, "docs/guide.md");
  assert.deepEqual(
    site.requests.filter(({ path }) => path.includes("star")).map(({ path }) => path),
    ["/api/star/Chen"],
  );
  assert.equal(
    (await site.reported("offer")).at(-1).replaceAll("&nbsp;", " "),
    "Entry is <b>only</b> 55 EUR",
  );
});
