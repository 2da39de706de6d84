// The documents are made by other people's libraries.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { click, usePage } from "../actions/page.mjs";

const library = createRequire(new URL("../libraries/", import.meta.url));
const [Pdf, XLSX, docx] = ["pdfkit", "xlsx", "docx"].map(library);
const page = usePage({ headed: true });
const observe = (mode, more) => page.rig.agent.observe(mode, more);
const ROWS = [
  ["Item", "Qty", "Price"],
  ["Grüner Tee", 3, 4.5],
  ["Jam", -1, 12],
  ["Rye bread", 20, 7],
];
const TABLE =
  "| Item | Qty | Price |\n| --- | --- | --- |\n| Grüner Tee | 3 | 4.5 |\n| Jam | -1 | 12 |\n| Rye bread | 20 | 7 |";

function pdf(draw, options) {
  const document = new Pdf(options);
  draw(document);
  document.end();
  return buffer(document);
}
const invoice = (options) =>
  pdf(
    (it) =>
      it
        .text("Invoice 1041")
        .moveDown()
        .table({ data: ROWS.map((row) => row.map(String)) })
        .addPage()
        .text("Payable within thirty days.")
        .addPage()
        .text("Thank you."),
    options,
  );

/** Only a signed-in person gets it, and only once. */
function serveOnce(path, bytes, headers = { "content-type": "application/pdf" }) {
  let isSpent = false;
  return page.rig.site.route(path, (request, response) => {
    const isDue = !isSpent && request.headers.cookie?.includes("user=ada");
    isSpent = true;
    response
      .writeHead(isDue ? 200 : 403, isDue ? { ...headers, "cache-control": "no-store" } : {})
      .end(isDue ? bytes : "No");
  });
}
const SIGNED_IN = `<script>document.cookie = "user=ada"</script><h1>Bills</h1>`;
const byBlob = (use) =>
  `<button onclick="fetch('/a.pdf').then((it) => it.blob()).then((blob) => { const url = window.URL.createObjectURL(blob); ${use} })">Show</button>`;
const WAYS = {
  link: "<a href=/a.pdf>Show</a>",
  "form sent by POST": "<form method=post action=/a.pdf><button>Show</button></form>",
  frame: `<button onclick="this.outerHTML = '<iframe src=/a.pdf></iframe>'">Show</button>`,
  embed: `<button onclick="this.outerHTML = '<embed src=/a.pdf>'">Show</button>`,
  blob: byBlob("location = url"),
  "blob in a frame, revoked at once": byBlob(
    "document.body.append(Object.assign(document.createElement('iframe'), { src: url })); window.URL.revokeObjectURL(url)",
  ),
  "link to a new tab": "<a href=/a.pdf target=_blank>Show</a>",
  "blob in a new tab": byBlob("window.open(url)"),
};

for (const [way, html] of Object.entries(WAYS)) {
  test(`a PDF by a ${way} opens, says what it is, and is read without a second request`, async () => {
    serveOnce("/a.pdf", await invoice());
    await page.open(SIGNED_IN + html);
    const tabId = (await page.must(click("Show"))).newTabs?.[0].tabId;
    const whole = await observe("extract", { tabId });
    assert.match(
      whole.result?.text ?? "",
      /Invoice 1041[\s\S]*\| ?Jam ?\| ?-1 ?\| ?12 ?\|[\s\S]*Thank you/,
      whole.text,
    );
    assert.match((await observe("outline")).text, /PDF/);
    assert.equal(
      (await observe("extract", { pages: "2-3" })).result.text.replace(/\s+/g, " ").replace(/#+ /g, ""),
      "[page 2] Payable within thirty days. [page 3] Thank you.",
    );
    const { result } = await observe("search", { query: "thirty days" });
    assert.equal((result.inPdf ?? result.results)[0].page, 2);
    assert.equal(page.rig.site.requests.filter(({ path }) => path === "/a.pdf").length, 1);
  });
}

async function extractDownload(name, bytes, more) {
  const url = serveOnce("/file", bytes, { "content-disposition": `attachment; filename=${name}` });
  await page.open(`${SIGNED_IN}<a href=${url}>Get</a>`);
  const { downloads } = await page.must(click("Get"));
  return observe("extract", { uri: downloads[0].uri, ...more });
}

test("a download is read by its uri, whatever way its table was saved", async () => {
  const workbook = (bookType) =>
    XLSX.write(
      { SheetNames: ["S"], Sheets: { S: XLSX.utils.aoa_to_sheet(ROWS) } },
      { bookType, type: "buffer" },
    );
  const lines = (separator, end) => ROWS.map((row) => row.join(separator) + end).join("");
  const cell = (text) => new docx.TableCell({ children: [new docx.Paragraph(`${text}`)] });
  const word = new docx.Document({
    sections: [
      {
        children: [
          new docx.Table({ rows: ROWS.map((row) => new docx.TableRow({ children: row.map(cell) })) }),
        ],
      },
    ],
  });
  const files = {
    "a.xlsx": workbook("xlsx"),
    "a.xls": workbook("xls"),
    "a.ods": workbook("ods"),
    "a.docx": await docx.Packer.toBuffer(word),
    "a.csv": lines(",", "\n"),
    "b.CSV": `\ufeffsep=;\r\n${lines(";", ";;\r\n\r\n")}`,
    "c.csv": Buffer.from(`\ufeff${lines("\t", "\r\n")}`, "utf16le"),
    "d.csv": Buffer.from(lines(";", "\r"), "latin1"),
    "a.txt": TABLE,
  };
  for (const [name, bytes] of Object.entries(files))
    assert.equal((await extractDownload(name, bytes)).result?.text, TABLE, name);
  assert.equal(
    (await extractDownload("t.csv", `Stock, May\n\n${lines(";", "\n")}`)).result.text,
    `Stock, May\n\n${TABLE}`,
  );
  assert.match((await extractDownload("a.pdf", await invoice(), { pages: "3" })).result.text, /Thank you/);
});

test("a scan, a locked file and a broken one say so, and another session's download is not read", async () => {
  const { images } = await observe("screenshot");
  const faults = [
    [
      "scan.pdf",
      await pdf((it) => it.image(Buffer.from(images[0].data, "base64"), 0, 0, { width: 600, height: 780 })),
      /scan/,
    ],
    ["locked.pdf", await invoice({ userPassword: "secret" }), /locked/],
    ["cut.pdf", (await invoice()).subarray(0, 300), /broken/],
    ["page.xlsx", "<html>Sign in</html>", /broken.*Sign in/],
    ["open.csv", 'a,b\n1,"2\n3,4\n', /line 2 is never closed/],
  ];
  for (const [name, bytes, message] of faults)
    assert.match((await extractDownload(name, bytes)).error?.message ?? "", message, name);
  const [{ uri }] = (await observe("downloads", { limit: 1 })).result.events;
  assert.equal(
    (await (await page.rig.connect()).observe("extract", { uri })).error.code,
    "ARTIFACT_NOT_FOUND",
  );
});

test("main gives the article alone", async () => {
  const text =
    "The council met on Monday, and agreed, after some debate, to repaint the old bridge before the summer fair.";
  await page.open(`<title>Bridge</title><div class=menu>${"<a href=/x>Section</a> ".repeat(30)}</div>
    <div class=story>${`<p>${text} <a href=/more>More</a></p>`.repeat(6)}</div><div class=comments><p>First!</p></div>`);
  assert.deepEqual((await observe("extract", { main: true })).result, {
    title: "Bridge",
    text: Array(6).fill(`${text} More`).join("\n\n"),
  });
});
