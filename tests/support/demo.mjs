// `make run`: a small real task through the real MCP server, in the managed browser.

import assert from "node:assert/strict";
import { connect, Sandbox, startSite } from "./index.mjs";

const FORM = `<title>Join the reading group</title>
<main>
  <h1>Join the reading group</h1>
  <form onsubmit="event.preventDefault(); join(this)">
    <label>Name <input name="person" required></label>
    <label>Email <input name="email" type="email" required></label>
    <label><input name="reminders" type="checkbox"> Reminders</label>
    <button>Continue</button>
  </form>
  <p role="status"></p>
</main>
<script>
  function join(form) {
    report("joined", Object.fromEntries(new FormData(form)));
    document.querySelector("[role=status]").textContent = "Welcome, " + form.person.value + ".";
  }
</script>`;

const sandbox = await Sandbox.create();
try {
  const site = await startSite(sandbox);
  const chosen = process.env.TABWRIGHT_BROWSER;
  const agent = await connect(sandbox, ["--headless", ...(chosen ? [`--browser-path=${chosen}`] : [])]);
  const exchange = async (tool, args) => {
    console.log(`\n→ ${tool} ${JSON.stringify(args)}`);
    const reply = await agent.call(tool, args);
    console.log(`← ${reply.text}`);
    assert.ok(reply.ok, "The call failed.");
  };

  await exchange("browser_run", { steps: [{ action: "navigate", url: site.page(FORM, { path: "/join" }) }] });
  await exchange("browser_run", {
    steps: [
      { action: "fill", target: { name: "Name" }, value: "Ada" },
      { action: "fill", target: { name: "Email" }, value: "ada@example.test" },
      { action: "click", target: { name: "Reminders" } },
      { action: "click", target: { name: "Continue" } },
    ],
  });
  await exchange("browser_finalize", {});
  console.log(`\nThe site received ${JSON.stringify((await site.reported("joined"))[0])}`);
} finally {
  await sandbox.close();
}

console.log(
  "\nTo set up your own browser and your MCP clients:\n\n  make build && target/release/tabwright init",
);
