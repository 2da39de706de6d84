// Choosing among profiles. The stand-ins say which of them was called.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, Sandbox, startBrowser, startSite } from "../support/index.mjs";
import { StandIn } from "./stand-in.mjs";

async function start(t, labels) {
  const sandbox = await Sandbox.create(t);
  const add = async ([profileId, profileLabel]) =>
    (await StandIn.start(sandbox, { profileId, profileLabel })).serve(() => ({ reached: profileId }));
  const profiles = await Promise.all(Object.entries(labels).map(add));
  // Were a browser launched in a profile's place, the error would be another.
  return {
    sandbox,
    add,
    profiles,
    client: (...flags) => connect(sandbox, ["--browser-path=false", ...flags]),
  };
}

test("several profiles need a choice, by id or by label in any case", async (t) => {
  const { client } = await start(t, { a: "Büro", b: "Home", c: "home" });
  const agent = await client();
  const refusal = async (profile) => {
    const { error } = await agent.session("open", { profile });
    return [error.code, error.profiles.map(({ profileId }) => profileId).join("")];
  };
  assert.deepEqual(await refusal(), ["PROFILE_SELECTION_REQUIRED", "abc"]);
  assert.deepEqual(await refusal("HOME"), ["PROFILE_LABEL_AMBIGUOUS", "bc"]);
  assert.deepEqual(await refusal("school"), ["PROFILE_DISCONNECTED", "abc"]);
  assert.equal((await agent.session("open", { profile: " BÜRO ", sessionId: "one" })).reached, "a");
  assert.equal((await agent.session("open", { profile: "c", sessionId: "two" })).reached, "c");
});

test("--profile pins a server", async (t) => {
  const { client } = await start(t, { a: "Work", b: "Home" });
  const agent = await client("--profile=work");
  assert.match((await agent.session("open", { profile: "home" })).error.message, /pinned/);
  assert.equal((await agent.session("open")).reached, "a");
});

test("a session stays in its profile, across processes and when that profile goes", async (t) => {
  const { client, add, profiles } = await start(t, { a: "Work" });
  const job = { sessionId: "job" };
  assert.equal((await (await client()).session("open", job)).reached, "a");
  await add(["b", "Home"]);
  const later = await client();
  assert.equal((await later.session("open", job)).reached, "a");
  assert.match((await later.session("open", { ...job, profile: "b" })).error.message, /lives in profile a/);
  profiles[0].relay.kill();
  await profiles[0].relay.ended;
  assert.equal((await later.session("open", job)).error.code, "PROFILE_DISCONNECTED");
  await add(["a", "Work"]);
  await later.finalize(job);
  assert.equal((await later.session("open", { ...job, profile: "b" })).reached, "b");
});

test("two real browsers are told apart, and an id survives a restart", async (t) => {
  const sandbox = await Sandbox.create(t);
  const url = (await startSite(sandbox)).page("<title>Here</title>");
  const browsers = [
    await startBrowser(sandbox, { name: "one" }),
    await startBrowser(sandbox, { name: "two" }),
  ];
  const agent = await connect(sandbox, ["--launch=never"]);
  const ids = async () => (await agent.session("open")).error.profiles.map(({ profileId }) => profileId);
  const before = await ids();
  await browsers[0].quit();
  browsers[0] = await startBrowser(sandbox, { name: "one" });
  assert.deepEqual(await ids(), before);
  for (const profile of before) await agent.open(url, { profile, sessionId: profile });
  for (const browser of browsers)
    assert.equal((await browser.tabs()).filter((tab) => tab.url === url).length, 1);
});
