// The tools that a page offers by WebMCP.

import assert from "node:assert/strict";
import { test } from "node:test";
import { usePage } from "./page.mjs";

const page = usePage({
  flags: ["--approvals=token"],
  browser: { flags: ["--enable-features=WebMCPTesting,WebMCP"] },
});
const TOOLS = `<h1>Tasks</h1><ul></ul><script>
  const offer = (name, description, execute) => document.modelContext.registerTool({ name, description, execute,
    inputSchema: { type: "object", properties: { text: { type: "string" }, done: { type: "boolean" } }, required: ["text"] } });
  offer("addTask", "Adds a task", ({ text }) => {
    log(text);
    $("ul").append(Object.assign(document.createElement("li"), { textContent: text }));
    return { content: [{ type: "text", text: "Added" }] };
  });
  offer("deleteTask", "Removes a task", ({ text }) => { log("deleted " + text); return "Gone"; });
  offer("refuse", "Never works", () => ({ isError: true, content: [{ type: "text", text: "No room" }] }));
  offer("crash", "Never works", () => { throw new Error("broken"); });
</script>`;
const use = (value, input) => ({ action: "pageTool", value, input });

test("a page's tools are listed, and one is called with its input as it stands", async () => {
  assert.ok(
    (await page.open(TOOLS)).page.includes(
      'pageTool "addTask" "Adds a task" input="text: string, done?: boolean"',
    ),
  );
  const reply = await page.must(use("addTask", { text: '"); log(1); ("' }));
  assert.equal(reply.results[0].result.answer, "Added");
  assert.match(String(reply.changes), /log\(1\)/);
  await page.fails(use("addTask", {}), "INVALID_REQUEST", /lacks "text"/);
  await page.fails(use("addTasks", {}), "TARGET_NOT_FOUND");
  await page.fails(use("refuse", { text: "a" }), "SCRIPT_FAILED", /No room/);
  await page.fails(use("crash", { text: "a" }), "SCRIPT_FAILED");
  await page.logs('"); log(1); ("');
});

test("a consequential tool waits for approval, and a read-only client calls none", async () => {
  await page.open(TOOLS);
  const { approvalToken, reasons } = await page.rig.agent.run(use("deleteTask", { text: "Tea" }));
  assert.match(reasons[0], /deleteTask.*Tea/);
  await page.logs();
  await page.rig.agent.call("browser_run", { approvalToken });
  await page.logs("deleted Tea");
  const reader = await page.rig.connect(["--read-only"]);
  assert.equal((await reader.run(use("addTask", { text: "a" }))).error.code, "PERMISSION_DENIED");
});
