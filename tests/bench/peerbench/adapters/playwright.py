from ..sandbox import package
from .base import FIELDS, Adapter


class Playwright(Adapter):
    name = "playwright"
    package = "@playwright/mcp"
    ref_pattern = r"\[ref=(\w+)\]"

    def command(self):
        return [
            "node",
            package(self.package) / "cli.js",
            "--browser=chromium",
            "--no-sandbox",
            f"--executable-path={self.box.chromium}",
            f"--user-data-dir={self.box.home / 'profile'}",
        ]

    def navigate(self, url):
        return self.call("browser_navigate", url=url)

    def snapshot(self):
        return self.call("browser_snapshot")

    def find(self, text):
        return self.call("browser_find", text=text)

    def screenshot(self):
        return self.call("browser_take_screenshot", scale="css")

    def click(self, ref):
        return self.call("browser_click", target=ref)

    def fill(self, ref, text):
        return self.call("browser_type", target=ref, text=text)

    def form_task(self, url):
        self.navigate(url)
        page = self.snapshot().text
        fields = [(name, "textbox", value) for name, value in FIELDS.items()] + [("Newsletter", "checkbox", "true")]
        self.call(
            "browser_fill_form",
            fields=[
                {"name": name, "type": kind, "target": self.refs(page, name)[0], "value": value}
                for name, kind, value in fields
            ],
        )
        self.click(self.refs(page, "Continue")[0])
        return self.snapshot()
