// Parameters, and runs over rows. The server judges what was submitted.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { isSiteQuestion, withPerson } from "../consent/person.mjs";
import { until, useRig } from "../support/index.mjs";
import { click, FORM, fill, go, people, run, startDesk, statuses, write } from "./desk.mjs";

const rig = useRig({ flags: ["--approvals=off"] });
const HOSTILE = `a"b' {{email}} $HOME \\ ] | && /../?#%`;

test("a value stays text in a field, a URL, a selector, a shell line and code", async () => {
  const url = rig.site.page(
    `<form onsubmit="return false"><label>A <input id=a></label><label>B <input id=b></label><label>C <input id=c></label></form>
    <button data-x="" onclick="report('wrong')">Go</button><button id=it onclick="report('got', [a.value, b.value, c.value, new URLSearchParams(location.search).get('q'), window.told])">Go</button>
    <script>it.dataset.x = ${JSON.stringify(HOSTILE)}</script>`,
  );
  const shell = (value) => ({ action: "shell", value });
  await rig.agent.must(
    [
      go(`${url}?q={{ V }}`),
      fill("A", "{{v}}"),
      shell("fill form/b_input {{v}}\nfill form/c_input 'x {{v}}'\njs window.told = ['{{v}}', {{v}}]"),
      { action: "click", target: { selector: '[data-x="{{v}}"]' } },
    ],
    { inputs: { v: HOSTILE, email: "no" } },
  );
  assert.deepEqual(rig.site.reports("got"), [
    [HOSTILE, HOSTILE, `x ${HOSTILE}`, HOSTILE, [HOSTILE, HOSTILE]],
  ]);
  assert.deepEqual(rig.site.reports("wrong"), []);
});

test("without inputs braces mean nothing, and with them an unknown or empty one is refused", async () => {
  const desk = startDesk(rig);
  await rig.agent.must(desk.steps);
  const lacking = await rig.agent.run(desk.steps, { inputs: { name: "Ada" } });
  assert.match(lacking.error.message, /lacks "email"/);
  const empty = await rig.agent.run([go(desk.url), click("Save", { within: "{{who}}" })], {
    inputs: { who: " " },
  });
  assert.match(empty.error.message, /is empty/);
  assert.deepEqual(desk.saved, [{ name: "{{name}}", email: "{{email}}" }]);
});

const WANTED = [
  { name: "Zoë; B, C", email: "007" },
  { name: "=1+1", email: "" },
];
const FILES = {
  "semicolons.csv": '\ufeffStaff list\r\n\r\nE_mail;Note;NAME\r\n007;x;"Zoë; B, C"\r\n;;\r\n;;\'=1+1\r\n',
  "latin.csv": Buffer.from('name, email\n"Zoë; B, C", 007\n=1+1\n', "latin1"),
  "wide.tsv": Buffer.from("\ufeffname\temail\r\nZoë; B, C\t007\r\n=1+1\t\r\n", "utf16le"),
  "lines.jsonl": '\ufeff{"Name":"Zoë; B, C","email":"007"}\r\n\r\n{"name":"=1+1","email":null}\r\n',
};
for (const [name, content] of Object.entries(FILES)) {
  test(`each reads ${name}`, async () => {
    const desk = startDesk(rig);
    await write(rig, name, content);
    const reply = await rig.agent.must(desk.steps, { each: name });
    assert.deepEqual(desk.saved, WANTED);
    assert.deepEqual(await statuses(reply), ["done", "done"]);
    assert.match(await readFile(reply.results, "utf8"), /,'=1\+1/);
  });
}

test("each reads the workbook that collect wrote", async () => {
  const desk = startDesk(rig);
  const rows = people(3).map(({ name, email }) => `<tr><td>${name}<td>${email}`);
  await rig.agent.must([
    go(rig.site.page(`<table><tr><th>Name<th>Email${rows.join("")}</table>`)),
    { action: "collect", saveAs: "people.xlsx" },
  ]);
  await rig.agent.must(desk.steps, { each: "people.xlsx" });
  assert.deepEqual(desk.saved, people(3));
});

test("a missing column, a ragged row or an open quote is refused before any row runs", async () => {
  const desk = startDesk(rig);
  for (const [each, cause] of [
    [await write(rig, "a.csv", "name,mail\nA,a\n"), /no column "email", only "name, mail"/],
    [await write(rig, "b.csv", "name,email\nA,a\nB,b\nSmith, Jo,c\n"), /row 3 has more cells/],
    [await write(rig, "c.csv", 'name,email\nA,a\n"B,b\n'), /never closed/],
    [[...people(1), { name: "B" }], /row 2 has no column "email"/],
    [await write(rig, "d.csv", "name,email\nA,1\nB,2\nTotal,3\n"), /row 3 looks like a total/],
    ["none.csv", /Cannot read/],
  ])
    assert.match((await rig.agent.run(desk.steps, { each })).error.message, cause);
  assert.deepEqual(desk.saved, []);
});

function troubled(desk) {
  desk.answer = ({ name }, response) => {
    if (name === "P2") return response.writeHead(500).end("Oops");
    if (name === "P4") return desk.html(response, `<p class=errornote>That name is taken.</p>${FORM}`);
    if (name === "P5") return response.writeHead(504).end("Late");
  };
}

test("it stops at the first failure, and resume goes on after it", async () => {
  const desk = startDesk(rig);
  troubled(desk);
  const first = await rig.agent.run(desk.steps, { each: people(6) });
  assert.deepEqual([first.ok, first.error.row, desk.names()], [false, 2, ["P1"]], first.text);
  assert.match(first.error.message, /POST \S+ 500/);
  const rest = await run(rig.agent, { resume: first.resume, onError: "continue" });
  assert.deepEqual(rest.rows, { total: 6, done: 3, failed: 2, uncertain: 1, pending: 0 }, rest.text);
  assert.deepEqual(await statuses(rest), ["done", "failed", "done", "failed", "uncertain", "done"]);
  assert.match(rest.failures[1], /^row 4 failed.*That name is taken/);
  assert.deepEqual(desk.names(), ["P1", "P3", "P6"]);
  assert.ok(first.text.length <= 1500 && rest.text.length <= 1500);
});

test("a mended or longer list runs only its new rows, and equal rows each run", async () => {
  const desk = startDesk(rig);
  troubled(desk);
  const [ada, bad, cy] = people(3);
  await rig.agent.run(desk.steps, { each: [ada, ada, bad, cy] });
  const reworded = await rig.agent.run(
    [...desk.steps.slice(0, 2), { action: "click", target: { selector: "button" } }],
    {
      each: [ada, ada, bad, cy],
    },
  );
  assert.match(reworded.error.message, /has done 2 of these rows/);
  const each = [ada, ada, { ...bad, name: "Bo" }, cy];
  await rig.agent.must(desk.steps, { each });
  assert.match(String((await rig.agent.must(desk.steps, { each })).notices), /4 rows had run/);
  assert.deepEqual(desk.names(), ["P1", "P1", "Bo", "P3"]);
  await rig.agent.must(desk.steps, { each: [cy], again: true });
  assert.equal(desk.saved.length, 5);
});

test("a row whose save fails after its last step is not done", async () => {
  const path = rig.site.route("/late", ({ body }, response) =>
    setTimeout(() => response.writeHead(String(body) === "P2" ? 422 : 200).end(), 300),
  );
  const url = rig.site.page(`<label>Name <input oninput="clearTimeout(window.t); t = setTimeout(() =>
    fetch('${path}', { method: 'POST', body: this.value }), 1200)"></label>`);
  const reply = await rig.agent.run([go(url), fill("Name", "{{name}}")], {
    each: people(3),
    onError: "continue",
  });
  assert.deepEqual(await statuses(reply), ["done", "failed", "done"], reply.text);
});

for (const [victim, kill] of Object.entries({
  server: (agent) => process.kill(agent.pid, "SIGKILL"),
  worker: () => rig.browser.stopWorker(),
})) {
  test(`after a kill of the ${victim}, the row under way is uncertain and is not repeated`, async () => {
    const desk = startDesk(rig);
    const doomed = await rig.connect(["--approvals=off"]);
    desk.answer = async ({ name }) => void (name === "P2" && (await kill(doomed)));
    await doomed.run(desk.steps, { each: people(4) }).catch(() => {});
    await until(() => desk.saved.length === 2, "the second row");
    const next = await rig.connect(["--approvals=off"]);
    await until(async () => (await next.session("open")).ok, "the extension");
    const reply = await next.run(desk.steps, { each: people(4) });
    assert.deepEqual(await statuses(reply), ["done", "uncertain", "done", "done"], reply.text);
    assert.deepEqual([reply.ok, desk.names()], [false, ["P1", "P2", "P3", "P4"]]);
  });
}

test("two calls at once do not share out a row twice, and a call sends progress", async () => {
  const [desk, told] = [startDesk(rig), []];
  const onprogress = ({ message }) => told.push(message);
  const agents = [rig.agent, await rig.connect(["--approvals=off"])];
  await Promise.all(agents.map((it) => run(it, { steps: desk.steps, each: people(3) }, { onprogress })));
  assert.deepEqual(desk.names(), ["P1", "P2", "P3"]);
  assert.deepEqual(told, ["row 1 of 3", "row 2 of 3", "row 3 of 3"]);
});

async function asked(t, steps, each, approves = true) {
  const agent = await withPerson(rig, t, (message) => approves || isSiteQuestion(message));
  await agent.session("request", { sites: [rig.site.url()] });
  return { reply: await agent.run(steps, { each }), questions: agent.steps() };
}

test("the person is asked once for a batch, and sees its size and a sample", async (t) => {
  for (const button of ["Save", "Send invitation", "Delete"]) {
    const desk = startDesk(rig);
    desk.form = FORM.replace("Save", button);
    const { reply, questions } = await asked(t, [...desk.steps.slice(0, 2), click(button)], people(4));
    assert.equal(questions.length, 1, questions.join("\n\n"));
    assert.match(questions[0], /4 rows.*P1.*P3/s);
    assert.deepEqual(desk.names(), ["P1", "P2", "P3", "P4"], reply.text);
  }
});

test("a refused batch submits nothing, and a yes does not cover a sum that no row has", async (t) => {
  const desk = startDesk(rig);
  const { reply } = await asked(t, desk.steps, people(4), false);
  assert.deepEqual([reply.status, reply.rows.pending, desk.saved], ["approval_denied", 4, []], reply.text);

  const till = (fee) => `<form method=post><label>Amount <input name=name oninput="sum.textContent =
    'Total €' + (+this.value + ${fee}).toFixed(2)"></label><p id=sum></p><button>Pay now</button></form>`;
  desk.form = till(0);
  desk.answer = ({ name }) => {
    if (name === "7") desk.form = till(400);
  };
  const amounts = ["12.5", "7", "30"].map((amount) => ({ amount }));
  const { questions } = await asked(
    t,
    [go(desk.url), fill("Amount", "{{amount}}"), click("Pay now")],
    amounts,
  );
  assert.deepEqual(
    questions.map((it) => it.match(/€[\d.]+/)[0]),
    ["€12.50", "€430.00"],
  );
});

/** An app that saves by script. `after` runs with `ok`, which is false for the row P2. */
function scripted(desk, { before = "", after }) {
  desk.answer = (person, response) =>
    response.end(String(person.name !== "P2" && desk.saved.push(person) > 0));
  desk.form = `${FORM.replace("method=post", 'onsubmit="save(this); return false"')}<p id=note role=status></p>
    <dialog id=twin>A similar one exists <button>Add anyway</button></dialog><script>async function save(form) {
      const isBad = form.name.value === "P2"; ${before};
      const ok = await (await fetch("", { method: "POST", body: new URLSearchParams(new FormData(form)) })).json(); ${after} }</script>`;
}

const SAVED = "note.textContent = 'Person saved'";
for (const [way, app] of Object.entries({
  "an error after a hopeful message": {
    before: `${SAVED}; await new Promise((done) => setTimeout(done, 300))`,
    after: "if (!ok) note.textContent = 'Error: not stored'",
  },
  "a count of none": { after: "note.textContent = +ok + ' people saved'" },
  silence: { after: `if (ok) ${SAVED}` },
  "a question": { before: "if (isBad) return twin.showModal()", after: SAVED },
  "a field marked invalid": { before: "if (isBad) return form.email.ariaInvalid = true", after: SAVED },
  "an alert": { before: "if (isBad) return alert('Nope')", after: SAVED },
})) {
  test(`a row that is refused with ${way} is not done, by steps or by their flow`, async () => {
    const desk = startDesk(rig);
    scripted(desk, app);
    const [each, onError] = [people(3), "continue"];
    const bySteps = await rig.agent.run(desk.steps, { each, onError, saveFlow: "refusing" });
    await run(rig.agent, { flow: "refusing", each, onError });
    assert.deepEqual(desk.names(), ["P1", "P3"]);
    for (const reply of [bySteps, await run(rig.agent, { flow: "refusing", each, onError, again: true })])
      assert.deepEqual(
        (await statuses(reply)).map((it) => it === "done"),
        [true, false, true],
        reply.text,
      );
  });
}

test("a first row that ends at a sign-in page is not done, and its password is in no result", async () => {
  const desk = startDesk(rig);
  const location = rig.site.page("<input type=password>", { path: "/sign-in" });
  desk.form = FORM.replace("name=email", "name=email type=password");
  desk.answer = (_, response) => response.writeHead(303, { location }).end();
  const reply = await rig.agent.run(desk.steps, { each: people(2) });
  assert.deepEqual(await statuses(reply), ["uncertain", "pending"], reply.text);
  assert.doesNotMatch(await readFile(reply.results, "utf8"), /a\.test/);
});

test("a first row that lacked what a later one shows is not left as done", async () => {
  const desk = startDesk(rig);
  scripted(desk, { before: "if (isBad) return", after: SAVED });
  const reply = await rig.agent.run(desk.steps, { each: people(3).slice(1) });
  assert.deepEqual([reply.ok, await statuses(reply)], [false, ["uncertain", "done"]], reply.text);
});
