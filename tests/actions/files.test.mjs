import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { test } from "node:test";
import { step, usePage } from "./page.mjs";

const page = usePage();
const SEND = `<script>async function send(files) {
  for (const file of [...files]) {
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
    report("file", [file.name, file.type, hash.toHex()]);
  }
}</script>`;
const upload = (given, ...files) => step("upload", given, { files });

async function file(name, size, type) {
  const bytes = randomBytes(size);
  return {
    path: await page.rig.sandbox.write(`project/${name}`, bytes),
    seen: [name, type, createHash("sha256").update(bytes).digest("hex")],
  };
}

const INPUT = `<input id=i type=file hidden onchange="send(files); value=''">`;
const TAKERS = {
  "a hidden input": [INPUT, "#i", 5e6],
  "a drop zone": [
    `<div ondragover="return false" ondrop="send(event.dataTransfer.files);return false">Attach</div>`,
    "Attach",
    5e6,
  ],
  "a label": [`${INPUT}<label for=i>Attach</label>`, "Attach"],
  "a button that opens the chooser": [`${INPUT}<button onclick="i.click()">Attach</button>`, "Attach"],
  "a button that opens it late": [
    `${INPUT}<button onclick="setTimeout(() => i.click(), 800)">Attach</button>`,
    "Attach",
  ],
  "an input that is never in the page": [
    `<button onclick="Object.assign(document.createElement('input'), {type:'file', onchange() { send(this.files) }}).click()">Attach</button>`,
    "Attach",
  ],
  "a zone that only listens for the drop on its inner part": [
    `<section id=z><div style="height:99px" ondragover="return false" ondrop="send(event.dataTransfer.files);return false"></div></section>`,
    "#z",
  ],
};
for (const [name, [html, target, size = 99]] of Object.entries(TAKERS)) {
  test(`uploads to ${name}`, async () => {
    const { path, seen } = await file("résumé 語.pdf", size, "application/pdf");
    await page.open(SEND + html);
    await page.must(upload(target, path));
    assert.deepEqual(await page.rig.site.reported("file"), [seen]);
  });
}

test("uploads several files, one of them empty, through a chooser in another site's frame", async () => {
  const files = [await file("a.png", 99, "image/png"), await file("b.txt", 0, "text/plain")];
  const inner = page.serve(
    `${SEND}${INPUT.replace("hidden", "hidden multiple")}<button onclick="i.click()">Attach</button>`,
    "b.localhost",
  );
  await page.open(`<iframe src="${inner}"></iframe>`);
  await page.must({ ...upload("Attach", ...files.map((it) => it.path)), timeoutMs: 15_000 });
  assert.deepEqual(
    await page.rig.site.reported("file", 2),
    files.map((it) => it.seen),
  );
});

test("an upload that cannot work says why", async () => {
  const { path } = await file("a.txt", 9, "text/plain");
  await page.open(
    `<body onchange="log('changed')" ondragover="return false" ondrop="return false"><input id=one type=file><input id=off type=file disabled><p id=text>Text</p>`,
  );
  await page.fails(upload("#one", path, path), "TARGET_UNSUITABLE", /one file/);
  await page.fails(upload("#off", path), "TARGET_DISABLED");
  await page.fails(upload("#one", `${path}.missing`), "FILE_UNREADABLE");
  await page.fails(upload("#text", path), "NO_EFFECT");
  await page.logs();
});
