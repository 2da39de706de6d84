// Works the extension's own pages as a person does: with real keys and clicks.
// biome-ignore-all lint/performance/useDomNodeTextContent: what counts is the text that a person sees

import { until } from "../support/index.mjs";

const KEY_CODES = { Enter: 13, Tab: 9, ArrowUp: 38, ArrowDown: 40 };
const CONTROL = 2;

/** Opens the real popup from the toolbar. It closes with the test. */
export async function openPopup(browser, test) {
  const url = `${browser.extensionOrigin}/popup.html`;
  await until(() => browser.inWorker(() => chrome.action.openPopup().then(() => true)).catch(() => false));
  const popup = await Page.at(browser, url);
  test?.after(() => popup.close());
  await popup.shows("Sessions");
  return popup;
}

/** Opens one of the extension's pages in a tab. It closes with the test. */
export async function openPage(browser, name, test) {
  const url = `${browser.extensionOrigin}/${name}.html`;
  const tabId = await browser.openTab(url);
  test?.after(() => browser.inWorker((id) => chrome.tabs.remove(id).catch(() => {}), tabId));
  const page = await Page.at(browser, url);
  // The models come last.
  await until(
    () => page.evaluate(() => !document.querySelector("[aria-busy]:not([aria-busy=false])")),
    "the models",
  );
  return page;
}

/** Opens the real side panel, through the popup's button. */
export async function openPanel(browser) {
  await (await openPopup(browser)).click("Terminal");
  const panel = await Panel.at(browser, `${browser.extensionOrigin}/panel.html`);
  await until(() => panel.evaluate(() => document.activeElement?.id === "line"), "the prompt");
  return panel;
}

class Page {
  static async at(browser, url) {
    const page = new this();
    page.browser = browser;
    page.targetId = await browser.target(url);
    const attachment = { targetId: page.targetId, flatten: true };
    page.sessionId = (await browser.devtools.send("Target.attachToTarget", attachment)).sessionId;
    return page;
  }

  send(method, params) {
    return this.browser.devtools.send(method, params, this.sessionId);
  }

  evaluate(code, ...args) {
    return this.browser.devtools.evaluate(this.targetId, code, ...args);
  }

  text() {
    return this.evaluate(() => document.body?.innerText ?? "");
  }

  async shows(part) {
    await until(async () => (await this.text()).includes(part), part).catch(async (error) => {
      throw new Error(`${error.message} in:\n${await this.text()}`);
    });
  }

  async click(label, clickCount = 1) {
    const centreOf = (label) => {
      const controls = [...document.querySelectorAll("button, label")].filter(
        (it) => it.checkVisibility() && !it.disabled,
      );
      const control = controls.find((it) => it.innerText.trim().startsWith(label));
      control?.scrollIntoView({ block: "center" });
      const box = control?.getBoundingClientRect();
      return box && box.bottom <= innerHeight && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    const point = await until(() => this.evaluate(centreOf, label), `a control named ${label}`);
    const mouse = (type) =>
      this.send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount });
    await mouse("mousePressed");
    // A click that closes the page is never acknowledged.

    let released = false;
    mouse("mouseReleased")
      .catch(() => {})
      .then(() => {
        released = true;
      });
    await until(async () => released || !(await this.isOpen()));
  }

  type(text) {
    return this.send("Input.insertText", { text });
  }

  /** `Enter`, or `^c` for Ctrl+C. */
  async press(name) {
    const [key, modifiers] = name.startsWith("^") ? [name[1], CONTROL] : [name, 0];
    const windowsVirtualKeyCode = KEY_CODES[key] ?? key.toUpperCase().charCodeAt(0);
    const event = { key, modifiers, windowsVirtualKeyCode };
    await this.send("Input.dispatchKeyEvent", {
      ...event,
      type: "keyDown",
      text: key === "Enter" ? "\r" : "",
    });
    await this.send("Input.dispatchKeyEvent", { ...event, type: "keyUp" });
  }

  useTheme(value) {
    return this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] });
  }

  async isOpen() {
    return (await this.browser.targets()).some((target) => target.targetId === this.targetId);
  }

  async close() {
    if (await this.isOpen()) this.evaluate("close()").catch(() => {});
    await until(async () => !(await this.isOpen()), "the page to close");
  }
}

class Panel extends Page {
  line() {
    return this.evaluate(() => document.getElementById("line").value);
  }

  idle() {
    return until(
      () => this.evaluate(() => document.getElementById("log").ariaBusy === "false"),
      "the prompt",
    );
  }

  /** Enters the text, and returns all that it added to the screen. */
  async run(text) {
    const before = await this.evaluate(() => document.getElementById("log").childElementCount);
    await this.type(text);
    await this.press("Enter");
    await this.idle();
    const added = (from) =>
      [...document.getElementById("log").children].slice(from).map((it) => it.innerText);
    return (await this.evaluate(added, before)).join("\n");
  }
}
