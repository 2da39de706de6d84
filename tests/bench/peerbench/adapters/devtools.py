from ..sandbox import package
from .base import Adapter


class DevTools(Adapter):
    name = "devtools"
    package = "chrome-devtools-mcp"
    ref_pattern = r"uid=(\S+)"
    page_id = 1

    def command(self):
        self.box.env.update(
            CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS="1",
            CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS="1",
            CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY="1",
        )
        return [
            "node",
            package(self.package) / "out/Default/gen/src/bin/chrome-devtools-mcp.js",
            "--no-usage-statistics",
            "--no-performance-crux",
            f"--executablePath={self.box.chromium}",
            f"--userDataDir={self.box.home / 'profile'}",
        ]

    def on_page(self, tool, **args):
        return self.call(tool, pageId=self.page_id, **args)

    def navigate(self, url):
        return self.on_page("navigate_page", url=url)

    def snapshot(self):
        return self.on_page("take_snapshot")

    def screenshot(self):
        return self.on_page("take_screenshot")

    def click(self, ref):
        return self.on_page("click", uid=ref)

    def fill(self, ref, text):
        return self.on_page("fill", uid=ref, value=text)

    def submit(self, form):
        self.navigate(form.url)
        page = self.snapshot().text
        elements = [
            {"uid": self.ref(page, it), "value": "true" if it.value is True else it.value} for it in form.fields
        ]
        self.on_page("fill_form", elements=elements)
        return self.on_page("click", uid=self.ref(page, form.button, "button"), includeSnapshot=True)
