import os

from ..sandbox import package
from .base import Adapter


class AgentBrowser(Adapter):
    """Needs a release that has `agent-browser mcp` (0.27.0, which npm picks on Node 20, does not)."""

    name = "agent-browser"
    package = "agent-browser"
    ref_pattern = r"ref=(e\d+)"

    def command(self):
        binary = package(self.package) / "bin/agent-browser-linux-x64"
        if not os.access(binary, os.X_OK):  # its postinstall script would have set this bit
            binary.chmod(0o755)
        self.box.env.update(AGENT_BROWSER_EXECUTABLE_PATH=str(self.box.chromium), AGENT_BROWSER_HEADED="1")
        return [binary, "mcp"]

    def call(self, tool, **args):
        return super().call(f"agent_browser_{tool}", **args)

    def navigate(self, url):
        return self.call("open", url=url)

    def snapshot(self):
        return self.call("snapshot")

    def read(self):
        return self.call("get_text", selector="body")

    def screenshot(self):
        return self.call("screenshot")

    def click(self, ref):
        return self.call("click", selector=f"@{ref}")

    def fill(self, ref, text):
        return self.call("fill", selector=f"@{ref}", text=text)

    def submit(self, form):
        self.navigate(form.url)
        page = self.snapshot().text
        for field in form.fields:
            if field.value is True:
                self.call("check", selector=f"@{self.ref(page, field)}")
            else:
                self.fill(self.ref(page, field), field.value)
        return self.click(self.ref(page, form.button, "button"))
