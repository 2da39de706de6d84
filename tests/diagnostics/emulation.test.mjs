import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { useRig } from "../support/index.mjs";

const rig = useRig({ flags: ["--approvals=off", "--toolset=debug"] });
afterEach(async () => {
  await rig.agent.finalize();
  rig.site.reset();
});

const PHONE = {
  viewport: { width: 390, height: 700, deviceScaleFactor: 2, mobile: true, touch: true },
  colorScheme: "dark",
  geolocation: { latitude: 48.5, longitude: 2.25 },
  userAgent: "Phone/1",
  headers: { "X-Preview": "hush" },
  initScripts: ["window.seeded = true"],
};
const AS_PHONE = {
  phone: true,
  touch: true,
  dark: true,
  agent: true,
  latitude: 48.5,
  seeded: true,
  header: "hush",
};
const AS_USUAL = {
  phone: false,
  touch: false,
  dark: false,
  agent: false,
  latitude: null,
  seeded: false,
  header: "",
};

function page() {
  rig.site.route("/echo", ({ headers }, response) => response.end(headers["x-preview"] ?? ""));
  return rig.site.page(`<meta name=viewport content="width=device-width"><script>
    const facts = async () => ({
      phone: innerWidth === 390 && devicePixelRatio === 2,
      touch: navigator.maxTouchPoints > 0,
      dark: matchMedia("(prefers-color-scheme: dark)").matches,
      agent: navigator.userAgent === "Phone/1",
      latitude: (await navigator.permissions.query({ name: "geolocation" })).state !== "granted" ? null
        : await new Promise((found) => navigator.geolocation.getCurrentPosition((it) => found(it.coords.latitude))),
      seeded: window.seeded === true,
      header: await (await fetch("/echo", { cache: "no-store" })).text(),
    });
    facts().then((all) => report(location.hostname, all));</script>`);
}
const facts = (tabId) => rig.browser.evaluate(tabId, "facts()");

async function configure(environment, agent = rig.agent) {
  const reply = await agent.session("configure", { environment });
  assert.equal(reply.status, "ready", reply.text);
  return reply;
}

test("an environment holds across navigations, frames, new tabs and a worker restart, until reset", async () => {
  const url = page();
  const persons = await rig.browser.openTab(url);
  const { tabId } = await rig.agent.open(url);
  assert.doesNotMatch((await configure(PHONE)).text, /hush/);
  assert.deepEqual(await facts(tabId), { ...AS_PHONE, seeded: false });
  await rig.agent.must({ action: "reload" });
  assert.deepEqual((await rig.agent.call("browser_turn_end")).result.detached, []);
  assert.deepEqual(await facts(tabId), AS_PHONE);
  assert.deepEqual(await facts(persons), AS_USUAL);

  const framing = rig.site.page(`<iframe src="${url.replace("127.0.0.1", "b.localhost")}"></iframe>`);
  await rig.agent.open(framing, { tab: { mode: "new" } });
  const [{ dark, agent, seeded, header }] = await rig.site.reported("b.localhost");
  assert.deepEqual([dark, agent, seeded, header], [true, true, true, ""]);

  await rig.browser.stopWorker();
  await rig.agent.open(url, { tab: { tabId } });
  assert.deepEqual(await facts(tabId), AS_PHONE);
  assert.equal((await configure({ reset: true })).environment, undefined);
  assert.deepEqual(await facts(tabId), { ...AS_USUAL, seeded: true });
  await rig.agent.must({ action: "reload" });
  assert.deepEqual(await facts(tabId), AS_USUAL);
});

test("finalize undoes it, unless keepEnvironment is set", async () => {
  for (const keepEnvironment of [false, true]) {
    await configure(PHONE);
    const { tabId } = await rig.agent.open(page());
    assert.equal((await rig.agent.finalize({ keep: [tabId], keepEnvironment })).status, "finalized");
    assert.deepEqual(await facts(tabId), { ...(keepEnvironment ? AS_PHONE : AS_USUAL), seeded: true });
    await rig.agent.must({ action: "reload" }, { tab: { mode: "claim", tabId } });
    assert.deepEqual(await facts(tabId), AS_USUAL);
  }
});

test("a claimed tab takes the environment, and loses it on release", async () => {
  await configure(PHONE);
  const tabId = await rig.browser.openTab(page());
  await rig.agent.session("claim-tab", { tabId });
  assert.deepEqual(await facts(tabId), { ...AS_PHONE, seeded: false });
  await rig.agent.session("release-tab", { tabId });
  assert.deepEqual(await facts(tabId), AS_USUAL);
});

test("the network and the CPU are throttled", async () => {
  const { tabId } = await rig.agent.open(page());
  const fetching = () =>
    rig.browser.evaluate(tabId, async () => {
      const began = performance.now();
      const took = () => performance.now() - began;
      return fetch("/echo", { cache: "no-store" }).then(took, () => "offline");
    });
  await configure({ network: "offline" });
  assert.equal(await fetching(), "offline");
  await configure({ network: "Fast 3G" });
  assert.ok((await fetching()) >= 500);
  await configure({ network: { offline: true } });
  assert.equal(await fetching(), "offline");
  await configure({ network: "online" });
  assert.notEqual(await fetching(), "offline");

  // The best of several, as other work on the machine only ever slows a round.
  const rounds = () =>
    rig.browser.evaluate(tabId, () => {
      const round = () => {
        let count = 0;
        for (const end = performance.now() + 100; performance.now() < end; ) count++;
        return count;
      };
      return Math.max(round(), round(), round());
    });
  await configure({ cpuThrottling: 50 });
  const slowed = await rounds();
  await configure({ cpuThrottling: 1 });
  assert.ok((await rounds()) > slowed * 2);
});

test("a watcher follows the position, and a worker goes offline with its page", async () => {
  await configure({ geolocation: { latitude: 1, longitude: 2 } });
  const { tabId } = await rig.agent.open(
    rig.site.page(`<script>navigator.geolocation.watchPosition((it) =>
      report("at", it instanceof GeolocationPosition && JSON.parse(JSON.stringify(it)).coords.latitude));
      const code = "onmessage = ({ data }) => fetch(data).then(() => 'online', () => 'offline').then(postMessage)";
      const worker = new Worker(URL.createObjectURL(new Blob([code])));
      const ask = () => new Promise((told) => { worker.onmessage = ({ data }) => told(data); worker.postMessage(location.href) });
    </script>`),
  );
  await rig.site.reported("at");
  await configure({ geolocation: { latitude: 3, longitude: 4 } });
  assert.deepEqual(await rig.site.reported("at", 2), [1, 3]);
  for (const network of ["online", "offline", "online"]) {
    await configure({ network });
    assert.equal(await rig.browser.evaluate(tabId, "ask()"), network);
  }
});

test("steps reach their targets on a phone, whether the page fits it or is shrunk", async () => {
  await configure({ viewport: PHONE.viewport });
  for (const head of ["", `<meta name=viewport content="width=device-width">`]) {
    rig.site.reset();
    await rig.agent.open(
      rig.site.page(`${head}<div style="text-align:right;margin-top:2500px"><input aria-label=Note>
        <button onclick="report('note', this.previousElementSibling.value)">Keep</button></div>`),
    );
    await rig.agent.must([
      { action: "fill", target: { name: "Note" }, value: "small" },
      { action: "click", target: { name: "Keep" } },
    ]);
    assert.deepEqual(rig.site.reports("note"), ["small"]);
    const { result } = await rig.agent.observe("screenshot");
    assert.deepEqual([result.width, result.height], [780, 1400]);
  }
});

test("a bad setting is named and changes nothing, and scripts pass the guards", async () => {
  const { tabId } = await rig.agent.open(page());
  const refusals = [
    [{ network: "5g" }, /slow-4g/],
    [{ network: { latency: 1e300 } }, /0 to 600000/],
    [{ headers: { a: "b\r\nc: d" } }, /one line/],
    [{ headers: { Host: "b.localhost" } }, /the browser's to set/],
    [{ viewport: { width: 100 } }, /height is required/],
  ];
  for (const [bad, cause] of refusals) {
    const { error } = await rig.agent.session("configure", { environment: { colorScheme: "dark", ...bad } });
    assert.match(error.message, cause);
  }
  assert.deepEqual(await facts(tabId), AS_USUAL);

  const environment = { initScripts: PHONE.initScripts };
  for (const flag of ["--no-script", "--read-only"]) {
    const { status } = await (await rig.connect([flag])).session("configure", { environment });
    assert.equal(status, "permission_denied");
  }
  const asking = await rig.connect();
  const { approvalToken } = await asking.session("configure", { environment });
  assert.equal((await asking.call("browser_run", { approvalToken })).environment.initScripts, 1);
  assert.equal((await facts((await asking.open(page())).tabId)).seeded, true);
});
