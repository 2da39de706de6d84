import assert from "node:assert/strict";
import { test } from "node:test";
import { useShell } from "./shell.mjs";

const { rig, run, fail, open } = useShell();
const FORM = `<script>var appState = 1</script><input aria-label=Note><a href=# onclick="report('note', document.querySelector('input').value)">Next page</a>
  <ul><li>Ada <button onclick="report('note', 'Ada')">Open</button><li>Bo <button onclick="report('note', 'Bo')">Open</button></ul>`;

test("a semicolon separates commands, and stays in text, quotes and code", async () => {
  await open(FORM);
  await run(
    `fill Note red; green; click "Next page";fill Note "a; pwd" ; click "Next page"; click Open --within Bo`,
  );
  assert.deepEqual(rig.site.reports("note"), ["red; green", "a; pwd", "Bo"]);
  assert.match(await run("eval const ls = 2; ls + 1 ; pwd"), /^3$[\s\S]*~\/tabs/m);
  assert.match(await fail(`click Nothing; click "Next page"`), /skipped/);
  assert.equal(rig.site.reports("note").length, 3);
});

test("help fits one reply", async () => {
  assert.match(await run("help"), /lists its options\.$/);
});

test("eval says why it cannot see a page's global", async () => {
  await open(FORM);
  const reader = await rig.connect(["--approvals=token"]);
  await reader.open(rig.site.page(FORM));
  for (const code of ["appState", "window.appState"])
    assert.match(
      (await reader.run({ action: "shell", value: `eval ${code}` })).text,
      /none of their globals/,
    );
});
