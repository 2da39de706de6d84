import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { click, drag, fill, gap, press, select, step, type, usePage } from "./page.mjs";

const FORM = `${gap(700)}<input aria-label=Name id=f><select aria-label=Size id=s><option>S<option>L</select>
  <button style="font-size:6px" onclick="log(f.value + s.value)">Go</button>`;
const frame = (url, style = "") =>
  `<iframe src="${url}" width=500 height=300 style="border:9px solid;padding:7px;${style}"></iframe>`;

const SCREENS = {
  "at 100%": {},
  "at 80% zoom and 2x scale": {
    flags: ["--force-device-scale-factor=2"],
    preferences: { partition: { default_zoom_level: { x: Math.log(0.8) / Math.log(1.2) } } },
  },
};
for (const [screen, browser] of Object.entries(SCREENS)) {
  describe(screen, () => {
    const page = usePage({ browser });
    const loaded = (name) => page.must(step("assert", name, { timeoutMs: 10_000 }));
    const nested = (html) =>
      frame(
        page.serve(
          gap(500) + frame(page.serve(html, "c.localhost"), "width:400px;height:200px"),
          "b.localhost",
        ),
      );
    const PLACES = {
      "the page": () => FORM,
      "a frame of the same origin": () => frame(page.serve(FORM)),
      "a scaled frame of another site": () => frame(page.serve(FORM, "b.localhost"), "scale:.6"),
      "nested frames of other sites": () => nested(FORM),
      "a frame in a closed shadow root": () =>
        `<div><template shadowrootmode=closed>${frame(page.serve(FORM, "b.localhost"))}</template></div>`,
    };
    for (const [place, html] of Object.entries(PLACES)) {
      test(`a form works three screens down in ${place}`, async () => {
        await page.open(gap(2700) + html() + gap(500));
        await loaded("Go");
        await page.has("Math.round(devicePixelRatio * 10)", browser.flags ? 16 : 10);
        await page.must([
          click("Go"),
          fill("Name", "東"),
          type("Name", "a🙂"),
          select("Size", "L"),
          click("Go"),
          press("Enter", "Go"),
        ]);
        await page.logs("S", "東a🙂L", "東a🙂L");
      });
    }

    test("a sheet over a frame is named, and gets no click", async () => {
      await page.open(
        `${nested(FORM)}<div id=sheet style="position:fixed;inset:0" onclick="log('sheet')"></div>`,
      );
      await loaded("Go");
      await page.fails(click("Go"), "TARGET_COVERED", /sheet/);
      await page.logs();
    });

    test("the box that visual gives can be clicked", async () => {
      await page.open(
        gap(99) +
          frame(
            page.serve(`${gap(50)}<button onclick="log('go')">Go</button>`, "b.localhost"),
            "margin-left:200px",
          ),
      );
      await loaded("Go");
      const [{ box, label }] = (await page.rig.agent.observe("visual")).result.elements;
      assert.equal(label, "Go");
      await page.must(click({ x: box.x + box.width / 2, y: box.y + box.height / 2 }));
      await page.logs("go");
    });

    test("a drag and a scroll work in a frame", async () => {
      const board = `<p draggable=true>Card</p>${gap(99)}<p ondragover="return false" ondrop="log('dropped')">Bin</p>${gap(2000)}
        <script>onscroll = () => scrollY > 299 && scrollY < 399 && log('scrolled')</script>`;
      await page.open(gap(200) + frame(page.serve(board, "b.localhost")).replace("<iframe", "<iframe id=f"));
      await loaded("Bin");
      await page.must([drag("Card", "Bin"), step("scroll", "#f", { scrollY: 300 })]);
      await page.logs("dropped", "scrolled");
    });

    if (browser.flags) return;

    test("an editor that is a whole frame is filled", async () => {
      await page.open(
        `<iframe id=f title=Body></iframe><script>f.contentDocument.write("<p>old"); f.contentDocument.close(); f.contentDocument.designMode = "on"</script>`,
      );
      await page.must([fill("#f", "new"), type("#f", "er")]);
      await page.has("f.contentDocument.body.innerText.trim()", "newer");
    });

    test("a frame of the same origin that loads late is read, and its controls keep their kind", async () => {
      const late = page.rig.site.route("/late", (_, response) => {
        const html = `<input type=checkbox id=c onclick="parent.report('frame', checked)"><input id=f onclick="" oninput="parent.report('frame', value)">`;
        setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end(html), 300);
      });
      await page.open(
        `<button onclick="document.body.append(Object.assign(document.createElement('iframe'), {src: '${late}'}))">Load</button>`,
      );
      await page.must([click("Load"), click("#c", { timeoutMs: 5000 }), fill("#f", "x")]);
      await page.logs(true, "x");
    });

    test("a srcdoc frame is reached", async () => {
      await page.open(
        `<iframe srcdoc="<button onclick='parent.report(&quot;frame&quot;)'>One</button>"></iframe>`,
      );
      await page.must(click("One", { timeoutMs: 5000 }));
      await page.logs(true);
    });

    test("a form works in open and closed shadow roots", async () => {
      for (const mode of ["open", "closed"]) {
        await page.open(`<div><template shadowrootmode=open><div><template shadowrootmode=${mode}>
          <input id=f oninput="log(value)"><div id=e contenteditable oninput="log(textContent)">x</div><label><input type=checkbox onchange="log(checked)">Tick</label>
          </template></div></template></div>`);
        await page.must([fill("#f", "a"), type("#f", "b"), type("#e", "y"), fill("#e", "z"), click("Tick")]);
        await page.logs("a", "ab", "xy", "z", true);
      }
    });
  });
}
