import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { afterEach, test } from "node:test";
import { RUST_DOCS, until, useRig } from "../support/index.mjs";
import { artifactBytes, observed, serve } from "./support.mjs";

const rig = useRig({ flags: ["--approvals=off", "--toolset=debug,shell", "--allow-write"] });
afterEach(() => rig.agent.finalize());

const VITALS = readFileSync(new URL("../node_modules/web-vitals/dist/web-vitals.iife.js", import.meta.url));
const diagnose = (diagnostic) =>
  observed(rig.agent, "diagnostic", { diagnostic: { type: "performance", ...diagnostic } });

function faultyPage() {
  const { site } = rig;
  serve(site, "/slow.css", "text/css", "h1 { font-size: 70px }", {
    delay: 200,
    headers: { "x-api-key": "hush" },
  });
  serve(site, "/vitals.js", "text/javascript", VITALS);
  const advert = serve(site, "/ad.js", "text/javascript", `//${"x".repeat(600_000)}`, {
    host: "ads.localhost",
  });
  return site.page(`<link rel=stylesheet href="/slow.css?token=hush"><script src=/vitals.js></script>
    <script async src="${advert}"></script>
    <body style="display:flow-root"><div id=top></div><main id=story style="height:600px;background:#eee">Story
    <button onclick="spin(300); this.textContent = 'Done'">Slow</button></main><script>
    const vitals = {};
    for (const name of ["FCP", "LCP", "CLS", "INP"])
      webVitals["on" + name](({ value }) => (vitals[name] = value), { reportAllChanges: true });
    function spin(ms) { for (const end = performance.now() + ms; performance.now() < end; ); }
    webVitals.onFCP(() => setTimeout(() => {
      spin(350);
      document.getElementById("top").innerHTML = "<h1 id=hero class=big style='height:300px'>A late headline</h1>";
      fetch("/vitals.js");
    }, 50));</script>`);
}

async function assertAgrees(t, tabId, summary, names) {
  assert.equal((await rig.browser.tabs()).find(({ id }) => id === tabId).active, false);
  const vitals = await until(async () => {
    const reported = await rig.browser.evaluate(tabId, "vitals");
    return names.every((name) => name in reported) && reported;
  }, "web-vitals to report");
  for (const name of names) {
    t.diagnostic(`${name}: ${summary[name]}, and by web-vitals ${vitals[name]}`);
    const margin = Math.max(vitals[name] * 0.05, name === "CLS" ? 0.001 : 17);
    assert.ok(
      Math.abs(summary[name] - vitals[name]) <= margin,
      `${name}: ${summary[name]} and ${vitals[name]}`,
    );
  }
}

/** What the Performance panel's own engine, as this Chromium bundles it, finds in a trace. */
async function readInDevTools(traceEvents) {
  const { devtools } = rig.browser;
  const url = "devtools://devtools/bundled/design_system_tokens.css";
  const { targetId } = await devtools.send("Target.createTarget", { url });
  const parse = async (events) => {
    const { TraceModel } = await import("./models/trace/trace.js");
    const model = TraceModel.Model.createWithAllHandlers();
    await model.parse(events);
    const { Meta, LayoutShifts } = model.parsedTrace().data;
    return {
      url: Meta.mainFrameNavigations.at(-1).args.data.documentLoaderURL,
      CLS: LayoutShifts.sessionMaxScore,
    };
  };
  await until(() =>
    devtools.evaluate(targetId, "location.protocol === 'devtools:' && document.readyState === 'complete'"),
  );
  return devtools
    .evaluate(targetId, parse, traceEvents)
    .finally(() => devtools.send("Target.closeTarget", { targetId }));
}

test("a load's figures agree with web-vitals, and its faults are named", async (t) => {
  const { traceArtifact, summary, insights } = await diagnose({ action: "record", url: faultyPage() });
  const { activeTabId } = await rig.agent.session("open");
  await assertAgrees(t, activeTabId, summary, ["FCP", "LCP", "CLS"]);
  assert.equal(summary.lcpElement, "h1#hero.big");
  assert.ok(summary.shiftedElements.includes("main#story"), summary.shiftedElements);
  assert.ok(
    summary.TBT >= 300 && summary.jsMs >= 350 && summary.documentDurationMs > 0,
    JSON.stringify(summary),
  );
  const warnings = insights.filter(({ severity }) => severity === "warning").map(({ id }) => id);
  for (const id of ["render-blocking-resources", "long-tasks", "layout-shifts", "third-party-cost"]) {
    assert.ok(warnings.includes(id), `${id} in ${JSON.stringify(insights)}`);
  }

  const trace = String(await artifactBytes(rig.agent, traceArtifact));
  const inDevTools = await readInDevTools(JSON.parse(trace).traceEvents);
  assert.deepEqual([inDevTools.url, inDevTools.CLS.toFixed(3)], [summary.url, summary.CLS.toFixed(3)]);
  assert.ok(!trace.includes("hush"));
  const { result } = await rig.agent.call("browser_trace_analyze", {
    trace: traceArtifact.uri,
    insight: "lcp",
  });
  assert.deepEqual([result.summary, result.insights.length], [summary, 1]);
  const other = await rig.agent.observe("diagnostic", {
    diagnostic: { artifact: traceArtifact.uri },
    sessionId: "other",
  });
  assert.equal(other.status, "artifact_not_found");
});

test("each figure is given, and each insight warns and names its cause", async () => {
  const { site } = rig;
  const headers = { "cache-control": "max-age=600" };
  const picture = readFileSync(`${RUST_DOCS}/book/img/trpl14-01.png`);
  const hero = serve(site, "/hero.png", "image/png", picture, { headers });
  const icons = Array.from({ length: 20 }, (_, index) => `<img width=9 src="/hero.png?${index}">`);
  const spin = "for (const end = performance.now() + 600; performance.now() < end; );";
  const script = serve(site, "/heavy.js", "text/javascript", spin, { headers });
  const html = `<script src="${script}"></script><img width=600 src="${hero}">${icons.join("")}`;
  const url = serve(site, "/late", "text/html", html, { delay: 2100 });
  const { summary, insights } = await diagnose({ url });
  const figures = `FCP LCP CLS TBT longTaskCount worstLongTaskMs navigationStartMs documentDurationMs mainThreadMs jsMs
    resources transferBytes imageCount imageLoadMs renderBlockingCount layoutShiftCount`;
  for (const name of figures.split(/\s+/)) assert.equal(typeof summary[name], "number", name);
  assert.ok(
    summary.imageCount >= 21 && summary.transferBytes > 21 * picture.length && summary.worstLongTaskMs >= 600,
  );
  const causes = {
    lcp: hero,
    "large-javascript": script,
    "image-loading": hero,
    "slow-document-request": "last byte",
  };
  for (const [id, cause] of Object.entries(causes)) {
    const { severity, detail } = insights.find((insight) => insight.id === id);
    assert.ok(severity === "warning" && detail.includes(cause), `${severity}: ${detail}`);
  }
});

test("a trace says when the cache or the lack of a load flatters it", async () => {
  const headers = { "cache-control": "max-age=600" };
  serve(rig.site, "/kept.js", "text/javascript", "", { headers });
  await rig.agent.open(rig.site.page("<script src=/kept.js></script><p>Text"));
  const fetches = () => rig.site.requests.filter(({ path }) => path === "/kept.js").length;
  const ask = (diagnostic) => rig.agent.observe("diagnostic", { diagnostic });
  const cold = await ask({ bypassCache: true });
  assert.deepEqual([fetches(), cold.result.summary.cachedResources], [2, undefined]);
  const warm = await ask({});
  assert.equal(fetches(), 2);
  assert.match(warm.notices.join(), /1 of \d resources came from the cache/);
  const watched = await ask({ durationMs: 0, insight: "render-blocking-resources" });
  assert.match(watched.notices.join(), /no page load.*nothing to measure render-blocking/);
  assert.equal((await ask({ action: "start", reload: true })).status, "invalid_request");
});

test("steps between start and stop give INP", async (t) => {
  const { tabId } = await rig.agent.open(faultyPage());
  await rig.agent.must({ action: "assert", target: { selector: "#hero" } });
  await diagnose({ action: "start" });
  await rig.agent.must({ action: "click", target: { name: "Slow" } });
  const { summary } = await diagnose({ action: "stop" });
  assert.ok(summary.INP >= 300, JSON.stringify(summary));
  await assertAgrees(t, tabId, summary, ["INP"]);
});

test("a trace holds nothing of the person's other tabs", async () => {
  await rig.agent.open(rig.site.page("<p>The agent's</p>"));
  await diagnose({ action: "start" });
  for (const host of ["127.0.0.1", "b.localhost"]) {
    const html = `<title>private</title><img src=/private.png><script>performance.mark("private")</script>`;
    await rig.browser.openTab(rig.site.page(html, { path: "/private", host }));
  }
  const trace = String(await artifactBytes(rig.agent, (await diagnose({ action: "stop" })).traceArtifact));
  assert.deepEqual(trace.match(/.*private.*/g), null);
});

test("a failed recording leaves the next one free, whichever way it is asked for", async () => {
  await rig.agent.open(rig.site.page("<p>Fine</p>"));
  const url = rig.site.route("/never", () => {});
  const failed = await rig.agent.observe("diagnostic", { diagnostic: { url, timeoutMs: 1500 } });
  assert.equal(failed.status, "trace_timeout", failed.text);
  assert.ok((await rig.agent.call("browser_trace_record", { durationMs: 100 })).result.traceEventCount > 0);
  assert.match((await rig.agent.shell("perf")).text, /^FCP \d+ ms {2}LCP \d+ ms {2}CLS 0/);
  assert.equal(
    (await (await rig.connect(["--read-only"])).observe("diagnostic")).status,
    "permission_denied",
  );
});

test("a trace that is slow to read is not blamed on the page", {
  skip: process.platform !== "linux",
}, async () => {
  await rig.agent.open(rig.site.page("<p>Fine</p>"));
  const { uri } = (await diagnose({ durationMs: 100 })).traceArtifact;
  const { path } = await observed(rig.agent, "artifact", { uri });
  // A pipe with no writer holds its reader, however fast the machine is.
  rmSync(path);
  execFileSync("mkfifo", [path]);
  const hurried = await rig.agent.observe("diagnostic", { diagnostic: { artifact: uri, timeoutMs: 250 } });
  writeFileSync(path, "", { flag: "r+" });
  assert.match(hurried.error.message, /the trace was still being read/, "the page is not blamed");
});
