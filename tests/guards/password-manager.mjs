// A second extension that, like a password manager, puts its frame in the page when a field gets the focus.

import { Sandbox } from "../support/index.mjs";

function offer() {
  addEventListener("focusin", () => {
    const src = chrome.runtime.getURL("menu.html");
    document.body.append(Object.assign(document.createElement("iframe"), { src }));
  });
}

/** Returns a sandbox whose home is the unpacked extension. It works on `signin.localhost` only. */
export async function passwordManager() {
  const folder = await Sandbox.create();
  const matches = ["http://signin.localhost/*"];
  const manifest = {
    manifest_version: 3,
    name: "Password manager",
    version: "1",
    content_scripts: [{ matches, js: ["offer.js"] }],
    web_accessible_resources: [{ resources: ["menu.html"], matches }],
  };
  await folder.write("manifest.json", JSON.stringify(manifest));
  await folder.write("offer.js", `(${offer})()`);
  await folder.write("menu.html", "Saved sign-ins");
  return folder;
}
