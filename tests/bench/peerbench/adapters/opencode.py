import hashlib
import json
import time

from ..sandbox import package
from .base import Adapter, NotSeen


class OpenCode(Adapter):
    name = "opencode"
    package = "opencode-chromium"

    def command(self):
        semantic = self.box.home / "semantic"
        semantic.mkdir()
        (semantic / "settings.json").write_text(json.dumps({"strategyPreference": "lexical"}))
        self.box.env.update(
            AGENT_BROWSER_SEMANTIC_DIR=str(semantic),
            AGENT_BROWSER_DISABLE_SEMANTIC_MODEL="1",
            OPENCODE_BROWSER_MEMORY_EMBED="0",
        )
        return [
            "node",
            package(self.package) / "dist/adapters/mcp/server.js",
        ]

    def start_browser(self):
        """Register the native host in a fresh profile (its installer writes into node_modules)."""
        root, profile = package(self.package), self.box.home / "profile"
        digest = hashlib.sha256(str(root / "extension").encode()).hexdigest()
        extension_id = "".join(chr(ord("a") + int(digit, 16)) for digit in digest[:32])
        host = self.box.home / "host"
        host.write_text(f'#!/bin/sh\nexec node "{root}/native-host/src/host.js"\n')
        host.chmod(0o755)
        (profile / "NativeMessagingHosts").mkdir(parents=True)
        (profile / "NativeMessagingHosts/com.opencode.browser.plugin.json").write_text(
            json.dumps(
                {
                    "name": "com.opencode.browser.plugin",
                    "description": "peerbench",
                    "type": "stdio",
                    "path": str(host),
                    "allowed_origins": [f"chrome-extension://{extension_id}/"],
                }
            )
        )
        self.box.spawn(
            [self.box.chromium, f"--user-data-dir={profile}", f"--load-extension={root / 'extension'}", "about:blank"]
        )
        deadline = time.monotonic() + 60
        while not any(self.box.home.glob("agent-browser-profiles/*.json")):
            if time.monotonic() > deadline:
                raise TimeoutError("the extension did not connect to its native host")
            time.sleep(0.05)

    def run(self, *steps, **options):
        reply = self.call("browser_run", steps=list(steps), **options)
        if token := reply.data.get("approvalToken"):
            return self.call("browser_run", approvalToken=token)
        return reply

    def observe(self, mode, **options):
        return self.call("browser_observe", mode=mode, **options)

    def navigate(self, url):
        return self.run({"action": "navigate", "url": url})

    def snapshot(self):
        """It has no page outline with usable refs; this lists the first 25 controls."""
        return self.observe("visual")

    def read(self):
        return self.observe("extract", target={"selector": "body"})

    def find(self, text):
        return self.observe("search", query=text, searchStrategy="lexical")

    def screenshot(self):
        return self.observe("screenshot")

    def locate(self, name):
        results = self.find(name).data.get("result", {}).get("results", [])
        return self._pick(results, name)

    @staticmethod
    def _pick(results, name):
        """Prefer a control to the label or the container that carries the same words."""
        named = [r for r in results if (r.get("label") or r.get("text") or "").startswith(name)]
        named.sort(key=lambda r: (not r.get("interactive", True), r["kind"] in ("element", "label")))
        if not named:
            raise NotSeen(name)
        return named[0]["node_id"]

    def click(self, ref):
        return self.run({"action": "click", "target": {"nodeId": ref}})

    def fill(self, ref, text):
        return self.run({"action": "fill", "target": {"nodeId": ref}, "value": text})

    def user_tabs(self):
        return self.call("browser_session", action="open", scope="user").data["result"]["tabs"]

    def submit(self, form):
        """By selectors, as it lists too few controls of a real page."""
        self.run({"action": "navigate", "url": form.url}, postObserve={"mode": "visual"})
        steps = self.steps(form, lambda field, _: {"selector": field.selector})
        return self.run(*steps, postObserve={"mode": "extract", "target": {"selector": "body"}})

    @staticmethod
    def steps(form, target):
        for field in form.fields:
            if field.value is True:
                yield {"action": "click", "target": target(field, "checkbox")}
            else:
                yield {"action": "fill", "target": target(field, "textbox"), "value": field.value}
        yield {"action": "click", "target": target(form.button, "button")}


class OpenCodeTuned(OpenCode):
    """Its best case: a foreground tab, and an explicit settle in place of the default one."""

    name = "opencode-tuned"

    def start_browser(self):
        super().start_browser()
        self.call("browser_session", action="claim-tab", tabId=self.user_tabs()[0]["id"])

    def run(self, *steps, **options):
        settle = {"settle": {"condition": "exists", "target": {"selector": "body"}}}
        steps = [step | settle if step["action"] in ("navigate", "click") else step for step in steps]
        return super().run(*steps, **options)
