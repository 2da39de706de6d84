import json
import os
import subprocess
import time
from pathlib import Path

from .opencode import OpenCode


class Tabwright(OpenCode):
    """Speaks the same four tools. Runs as users run it: in a background tab of a browser that it did not start."""

    name = "tabwright"
    asks = True

    @property
    def binary(self):
        return Path(os.environ.get("TABWRIGHT_BIN", "target/release/tabwright")).resolve()

    def command(self):
        self.box.env["AGENT_BROWSER_DISABLE_SEMANTIC_MODEL"] = "1"
        return [self.binary, "mcp", "--launch=never"]

    def start_browser(self):
        profile = self.box.home / "profile"
        installed = json.loads(
            subprocess.check_output(
                [self.binary, "install", "--browser=chromium", f"--user-data-dir={profile}", "--json"], env=self.box.env
            )
        )
        self.box.spawn(
            [
                self.box.chromium,
                f"--user-data-dir={profile}",
                f"--load-extension={installed['extensionDir']}",
                "about:blank",
            ]
        )
        deadline = time.monotonic() + 30
        while not self.connected():
            if time.monotonic() > deadline:
                raise TimeoutError("the extension did not connect to its native host")
            time.sleep(0.05)

    def connected(self):
        return not self.call("browser_session", action="open").failed

    def snapshot(self):
        return self.observe("outline")

    def submit(self, form):
        self.navigate(form.url)
        return self.run(*self.steps(form, lambda field, role: {"name": field.name, "role": role}))
