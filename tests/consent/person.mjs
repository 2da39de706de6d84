// An agent whose client shows forms, and the person who fills them in.

import { until } from "../support/index.mjs";

export const click = (name, more) => ({ action: "click", target: { name, ...more } });
export const fill = (name, value) => ({ action: "fill", target: { name }, value });
export const go = (url) => ({ action: "navigate", url });
export const isSiteQuestion = (message) => /\n- to /.test(message);

/** Names under .test lead to the test's server, which Chromium then takes to be on the internet. */
export const PUBLIC = [
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
  "--ip-address-space-overrides=127.0.0.1:0=public",
];

/** `decide(message)` gives a boolean, or the label of another answer. `agent.asked` has each question. */
export async function withPerson(rig, test, decide = () => true, flags = ["--approvals=ask"]) {
  const asked = [];
  const elicit = async ({ message }) => {
    asked.push(message);
    const answer = await decide(message);
    return {
      action: "accept",
      content: typeof answer === "string" ? { approve: true, instead: answer } : { approve: answer },
    };
  };
  const agent = await rig.connect(flags, { elicit });
  test.after(() => agent.finalize().then(() => agent.close()));
  return Object.assign(agent, { asked, steps: () => asked.filter((it) => !isSiteQuestion(it)) });
}

/** As on the settings page. */
export async function allowSites(rig, ...hosts) {
  for (const host of hosts)
    await control(rig.browser, { kind: "site", site: rig.site.url("", host), access: "full" });
}

/** Does what a button in the extension's pages does. */
export async function control(browser, request) {
  const { targetId } = await browser.devtools.send("Target.createTarget", {
    url: `${browser.extensionOrigin}/welcome.html`,
    background: true,
  });
  const send = (control) => globalThis.chrome?.runtime?.sendMessage({ control });
  const { state } = await until(() => browser.devtools.evaluate(targetId, send, request).catch(() => {}));
  await browser.devtools.send("Target.closeTarget", { targetId });
  return state;
}
