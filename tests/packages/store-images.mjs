// Takes the store's pictures from a real window: node tests/packages/store-images.mjs. It needs ImageMagick.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { allowSites } from "../consent/person.mjs";
import { openPanel, openPopup } from "../panel/pages.mjs";
import { REPOSITORY, startRig } from "../support/index.mjs";
import { exec, PKG } from "./support.mjs";

const OUT = join(PKG, "store/images");

const SHOP = `<title>Basket · Leaf and Kettle</title><style>
  body { font: 17px/1.5 sans-serif; margin: 0; color: #2b2620; background: #fbf8f2 }
  header { background: #3d5a45; color: white; padding: 16px 48px; font-size: 22px }
  main { padding: 12px 48px; max-width: 600px } table { width: 100%; border-collapse: collapse }
  th, td { text-align: left; padding: 10px 0; border-bottom: 1px solid #ddd5c5 }
  input, button { font: inherit; padding: 6px 14px }
</style><header>Leaf and Kettle</header><main><h1>Your basket</h1>
  <table><tr><th>Tea<th>Weight<th>Price<tr><td>Assam<td>250 g<td>9.00<tr><td>Sencha<td>100 g<td>6.50
  <tr><td>Oolong<td>100 g<td>8.50</table>
  <p><label>Coupon <input></label> <button onclick="total.textContent = 'Total: 21.60'">Apply</button>
  <p id="total" role="status">Total: 24.00<p><button>Pay now</button></main>`;

const NOTES = `<title>Weekend walk</title>
  <body style="font: 19px/1.7 serif; margin: 0; padding: 30px 60px; background: #d9e4ec; color: #1f2c36">
  <main contenteditable spellcheck="false" style="max-width: 620px"><h1>Weekend walk</h1>
  <p>Leave the station by the north side and follow the canal to the second lock. The path climbs through beech
  woods from there, and comes out on the ridge after about an hour.
  <h2>To bring</h2><ul><li>The map<li>Boots, as the lower field floods<li>A flask of tea</ul>`;

const TILE = `<body style="margin: 0; height: 280px; display: grid; place-content: center; justify-items: center;
  background: #14181f; color: white; font: 20px sans-serif">
  <div style="width: 110px">${await readFile(join(REPOSITORY, "extension/icon.svg"), "utf8")}</div>
  <style>svg { width: 100%; height: auto }</style>
  <b style="font-size: 40px">tabwright</b>Your agent, in background tabs`;

// --test-type hides the warning about --no-sandbox, which only root gets.
const flags = ["--window-size=1280,800", "--window-position=0,0", "--test-type"];
const rig = await startRig({ headed: true, flags: ["--approvals=ask"], browser: { flags } });
try {
  const { agent, browser, site, display } = rig;
  const picture = async (name) => {
    // Nothing tells when the browser's own animations have ended.
    await sleep(2000);
    const crop = ["-window", "root", "-crop", "1280x800+0+0", "+repage", "-strip"];
    await exec("import", ["-display", display.name, ...crop, `PNG24:${join(OUT, name)}`]);
  };
  await mkdir(OUT, { recursive: true });
  const shop = site.page(SHOP, { path: "/basket", host: "shop.localhost" });
  const [{ id: own }] = await browser.tabs();
  const show = (url) => browser.inWorker((id, url) => chrome.tabs.update(id, { url }), own, url);
  await show(site.page(NOTES, { path: "/walk", host: "notes.localhost" }));

  await allowSites(rig, "shop.localhost");
  await agent.session("name", { name: "Order tea" });
  await agent.open(shop);
  let popup = await openPopup(browser);
  await popup.shows("Leaf and Kettle");
  await picture("1-background.png");
  await popup.close();

  const paying = agent.run({ action: "click", target: { name: "Pay now" } });
  popup = await openPopup(browser);
  await popup.shows("Waiting for you");
  await picture("2-approval.png");
  await popup.click("Deny");
  await paying;
  await popup.close();
  await agent.finalize();

  await show(shop);
  const panel = await openPanel(browser);
  for (const line of ["here", "extract_table table", "fill coupon_input TEA10", "click apply_btn"])
    await panel.run(line);
  await picture("3-shell.png");

  await browser.openTab(site.page(TILE, { path: "/tile" }));
  const { data } = await browser.devtools.within(await browser.target(site.url("/tile")), async (send) => {
    await send("Emulation.setDeviceMetricsOverride", {
      width: 440,
      height: 280,
      deviceScaleFactor: 1,
      mobile: false,
    });
    return send("Page.captureScreenshot");
  });
  await writeFile(join(OUT, "tile.png"), data, "base64");
} finally {
  await rig.close();
}
