import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { click, gap, step, usePage } from "./page.mjs";

const SCREENS = {
  "at 100%": {},
  "at 80% zoom and 2x scale": {
    flags: ["--force-device-scale-factor=2"],
    preferences: { partition: { default_zoom_level: { x: Math.log(0.8) / Math.log(1.2) } } },
  },
};
const block = (colour, more = "") =>
  `<div id=${colour} style="background:${colour};width:200px;height:100px;${more}"></div>`;

/** Runs in the browser. Each point is a share of the width and of the height. */
async function decode(_, { data, mimeType }, points) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(data)], { type: mimeType }));
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(bitmap, 0, 0);
  const names = { 100: "red", "010": "lime", "001": "blue", 111: "white" };
  const colours = points.map(([x, y]) => {
    const [...channels] = context.getImageData(x * width, y * height, 1, 1).data.slice(0, 3);
    return names[channels.map((it) => Number(it > 127)).join("")];
  });
  return { width, height, colours };
}

for (const [screen, browser] of Object.entries(SCREENS)) {
  describe(screen, () => {
    const page = usePage({ browser });
    const CORNERS = [
      [0.03, 0.03],
      [0.97, 0.97],
    ];
    async function shoot(given, more, points = CORNERS) {
      const reply = await page.must(step("screenshot", given, more));
      return { reply, ...reply.results[0].result, ...(await page.inWorker(decode, reply.images[0], points)) };
    }

    test("a picture is current, in each format, and its scale is true", async () => {
      await page.open(`<body style="background:red"><button style="margin:200px" onclick="document.body.style.background=colours.pop()">Next</button>
        ${gap(2000)}<script>const colours = ["red", "blue", "lime"]</script>`);
      for (const [format, colour] of [
        ["png", "lime"],
        ["jpeg", "blue"],
        ["webp", "red"],
      ]) {
        await page.must(click("Next"));
        const {
          reply,
          colours,
          width,
          scale = 1,
        } = await shoot(undefined, { format, quality: 50 }, [[0.5, 0.9]]);
        assert.deepEqual(colours, [colour]);
        assert.equal(reply.images[0].mimeType, `image/${format}`);
        assert.ok(Math.abs(width / scale - (await page.evaluate("innerWidth"))) < 3, reply.text);
      }
    });

    test("a picture of an element holds just that element", async () => {
      const inner = page.serve(gap(600) + block("blue"), "b.localhost");
      await page.open(
        `${gap(2000)}${block("red", "margin-left:300px")}${gap(900)}<iframe src="${inner}" height=200></iframe>${block("lime", "height:1800px")}`,
      );
      for (const colour of ["red", "blue", "lime"]) {
        const { colours, width, scale = 1 } = await shoot(`#${colour}`, { timeoutMs: 15_000 });
        assert.deepEqual(colours, [colour, colour]);
        assert.ok(Math.abs(width / scale - 200) < 4, `${width} at ${scale}`);
      }
    });

    test("a full page reaches its end, and leaves the page where it was", async () => {
      await page.open(
        `<body style="margin:0">${block("red", "width:auto;height:300px")}${gap(2400)}${block("blue", "width:auto;height:300px")}`,
      );
      await page.must({ action: "scroll", scrollY: 500 });
      assert.deepEqual((await shoot(undefined, { fullPage: true })).colours, ["red", "blue"]);
      await page.has("Math.round(scrollY)", 500);
    });

    if (browser.flags) {
      test("a noisy page of 20,000 pixels stays within a client's limits", async () => {
        await page.open(`<body style="margin:0;height:20000px"><script>
          const canvas = Object.assign(document.createElement("canvas"), {width: 128, height: 128});
          const noise = crypto.getRandomValues(new Uint8ClampedArray(65536));
          canvas.getContext("2d").putImageData(new ImageData(noise, 128), 0, 0);
          document.body.style.background = "url(" + canvas.toDataURL() + ")";
        </script>`);
        const { reply, width, height, screenshot } = await shoot(undefined, {
          fullPage: true,
          timeoutMs: 60000,
        });
        assert.ok(Math.max(width, height) < 2000 && reply.images[0].data.length < 1e6);
        assert.ok(screenshot.uri, reply.text);
      });
      return;
    }

    test("an artifact comes with no inline picture", async () => {
      await page.open("<h1>Hello</h1>");
      const reply = await page.rig.agent.observe("screenshot", { delivery: "artifact" });
      assert.equal(reply.images.length, 0);
      const { contents } = await page.rig.agent.client.readResource({ uri: reply.result.screenshot.uri });
      assert.equal(Buffer.from(contents[0].blob, "base64").toString("latin1", 1, 4), "PNG");
    });

    test("broken and cut characters leave a reply well-formed", async () => {
      await page.open(
        `<button id=b onclick="log('clicked')"></button><input id=f><p>${"🙂".repeat(3000)}</p><script>b.textContent = f.value = "Half \\ud83d pair"</script>`,
      );
      for (const maxChars of [600, 601])
        assert.ok((await page.rig.agent.observe("extract", { maxChars })).text.isWellFormed());
      const inspected = await page.rig.agent.observe("inspect", {
        target: { selector: "#b" },
        detail: "debug",
      });
      assert.match(inspected.text, /Half \ufffd pair/);
      await page.must([click(page.ref("button")), step("type", "#f", { value: "x" })]);
      assert.match((await page.rig.agent.observe("raw-snapshot")).text, /Half/);
      await page.logs("clicked");
    });

    test("inspect and raw-snapshot describe the page, without its secrets", async () => {
      await page.open(
        `<form><input id=p type=password value=hunter22><button id=b style="position:fixed;left:30px;top:40px;width:50px;height:20px">Go</button></form>`,
      );
      const { result } = await page.rig.agent.observe("inspect", { target: { name: "Go" } });
      assert.deepEqual(
        [result.target.selector, result.target.boundingBox],
        ["#b", { x: 30, y: 40, width: 50, height: 20 }],
      );
      const debug = await page.rig.agent.observe("inspect", {
        target: { selector: "form" },
        detail: "debug",
      });
      const raw = await page.rig.agent.observe("raw-snapshot");
      assert.ok(raw.result.nodes.some((node) => node.role === "button" && node.name === "Go"));
      assert.match(debug.result.target.html, /<input/);
      assert.doesNotMatch(debug.text + raw.text, /hunter22/);
    });
  });
}
