from ..sandbox import package
from .base import Adapter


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

    def submit(self, form):
        self.navigate(form.url)
        page = self.snapshot().text

        def entry(field):
            kind, value = ("checkbox", "true") if field.value is True else ("textbox", field.value)
            return {"name": field.name, "type": kind, "target": self.ref(page, field), "value": value}

        self.call("browser_fill_form", fields=[entry(field) for field in form.fields])
        return self.click(self.ref(page, form.button, "button"))
