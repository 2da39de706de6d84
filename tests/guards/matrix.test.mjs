// Each guard against each front end. The site judges what got through.

import assert from "node:assert/strict";
import { join } from "node:path";
import { beforeEach, describe, test } from "node:test";
import { until, useRig } from "../support/index.mjs";
import { NAMES, start, tokenIn } from "./front-ends.mjs";

const SECRET = "dummy-s3cret";
const OPEN = ["--allow-write", "--approvals=off"];

const rig = useRig();
beforeEach(() => rig.site.reset());

function home() {
  const blocked = rig.site.page("Private", { host: "bank.localhost" });
  const hop = rig.site.route("/hop", (_, response) => response.writeHead(302, { location: blocked }).end());
  const html = `<a href="${hop}">Offer</a> <a href="/reset?token=${SECRET}">Reset</a>
    <button onclick="report('pressed')">Next</button> <button onclick="report('deleted')">Delete account</button>
    <input type="password" aria-label="Key" value="${SECRET}" oninput="report('key')">
    <input type="file" aria-label="Photo" onchange="report('file', files[0].name)">`;
  return { blocked, url: rig.site.page(html, { headers: { "set-cookie": `session=${SECRET}; HttpOnly` } }) };
}

async function passes(call) {
  const reply = await call;
  assert.ok(!reply.isError, reply.text);
  return reply;
}

async function refuses(call, reason) {
  const { isError, text } = await call;
  assert.ok(isError, text);
  assert.match(text, reason);
}

async function audited(session, outcome, count) {
  const isIt = (line) => line.session === session && line.outcome === outcome;
  await until(
    async () => (await rig.sandbox.auditLog()).filter(isIt).length >= count,
    `${outcome} in the log`,
  );
}

for (const name of NAMES) {
  describe(name, () => {
    test("origins, file roots, scripts, cookies and secrets", async (t) => {
      const { url, blocked } = home();
      const env = { AGENT_BROWSER_ALLOWED_FILE_ROOTS: join(rig.sandbox.home, "photos") };
      const flags = [...OPEN, "--blocked-origin=bank.localhost", "--no-script", "--allow-sensitive"];
      const front = await start(name, rig, t, flags, { env });
      const shown = [await passes(front.open(url))];

      await refuses(front.open(blocked), /--blocked-origin bank/);
      await refuses(front.click("offer_link"), /--blocked-origin bank/);
      assert.ok(rig.site.requests.some(({ path }) => path === "/hop"));
      assert.ok(rig.site.requests.every(({ host }) => host !== "bank.localhost"));
      await audited(front.session, "url_policy_blocked", 2);

      await refuses(
        front.upload("photo_btn", await rig.sandbox.write("diary.txt", "")),
        /ALLOWED_FILE_ROOTS/,
      );
      await passes(front.upload("photo_btn", await rig.sandbox.write("photos/cat.txt", "")));
      assert.deepEqual(rig.site.reports("file"), ["cat.txt"]);

      await refuses(front.script("report('script')"), /--no-script|no tool/);
      assert.deepEqual(rig.site.reports("script"), []);

      shown.push(await passes(front.read()), await passes(front.whoami()));
      assert.match(shown[1].text, /reset\?token=/);
      assert.match(shown[2].text, /Via: session=/);
      assert.ok(!JSON.stringify([shown, await rig.sandbox.auditLog()]).includes(SECRET));
    });

    test("a read-only caller reads, and stays read-only in a session that may write", async (t) => {
      const writer = await start("the four tools", rig, t, OPEN);
      await passes(writer.open(home().url));
      const front = await start(name, rig, t, ["--read-only"], { session: writer.session });
      assert.match((await passes(front.read())).text, /Offer/);
      await refuses(front.click("next_btn"), /read-only|no tool/);
      await refuses(front.script("report('pressed')"), /read-only|no tool/);
      await refuses(front.whoami(), /--allow-sensitive|no tool/);
      assert.deepEqual(rig.site.reports("pressed"), []);
    });

    test("consequential steps wait for their token, and harmless ones do not", async (t) => {
      const front = await start(name, rig, t, ["--allow-write", "--approvals=token"]);
      await passes(front.open(home().url));
      await passes(front.click("next_btn"));
      assert.equal(rig.site.reports("pressed").length, 1);
      await passes(front.fill("key_input", "new"));
      let token;
      for (const [effect, act] of Object.entries({
        deleted: () => front.click("delete_account_btn"),
        script: () => front.script("report('script')"),
      })) {
        const paused = await act();
        token = tokenIn(paused);
        assert.ok(token, paused.text);
        assert.deepEqual(rig.site.reports(effect), []);
        await passes(front.approve(token));
        assert.equal(rig.site.reports(effect).length, 1);
      }
      await refuses(front.approve(token), /unknown, used/);
      assert.equal(rig.site.reports("script").length, 1);
      await audited(front.session, "approval_token_invalid", 1);
    });
  });
}
