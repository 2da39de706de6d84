"""Time and size of everyday calls. A sample that is text is a size, counted later in characters and in tokens."""

import secrets
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress

from . import turns
from .adapters.base import Field, Form, NotSeen, Unsupported
from .apps import Apps
from .sandbox import xvfb
from .site import Site

PARTS = ["small", "big", "real"]
BIG = "rust/std/vec/struct.Vec.html"
FIELDS = [
    Field("Full name", "#name", "Ada Lovelace"),
    Field("Email", "#email", "ada@example.test"),
    Field("City", "#city", "London"),
    Field("Newsletter", "#news"),
]
FORM_RESULT = "Welcome Ada Lovelace ada@example.test London true"
STARTS = 5


def compare(adapters, rounds, parts):
    """Returns {metric: {product: [samples]}}."""
    samples = defaultdict(dict)
    with (
        Site() as site,
        Apps() if "real" in parts else nullcontext() as apps,
        ThreadPoolExecutor(len(adapters)) as pool,
    ):
        runs = [Run(adapter, site, apps) for adapter in adapters]
        list(pool.map(lambda run: run.measure(rounds, parts), runs))
    for run in runs:
        for metric, values in run.samples.items():
            samples[metric][run.adapter.name] = values
    return samples


class Run:
    """One product, with a browser and a display of its own."""

    def __init__(self, adapter, site, apps):
        self.adapter, self.site, self.apps = adapter, site, apps
        self.form = Form(f"{site.url}/form.html", FIELDS, Field("Continue", "#go"), FORM_RESULT)
        self.samples = defaultdict(list)

    def measure(self, rounds, parts):
        with xvfb() as display:
            for _ in range(STARTS):
                with self.adapter(display) as peer:
                    self.samples["spawn to tools/list ms"].append(peer.startup_ms)
            with self.adapter(display) as self.peer:
                with self.peer.unmeasured():
                    self.peer.start_browser()
                    self.peer.fill_in(self.form)
                for part in parts:
                    try:
                        getattr(self, part)(rounds)
                    except NotSeen as error:
                        self.samples[f"{part} FAILED"].append(str(error))

    def task(self, label, work):
        """`work` says whether it succeeded. One that failed, or asked the person, has no time."""
        self.peer.calls.clear()
        asked = len(self.peer.client.questions)
        if not work() or self.peer.client.questions[asked:] or any(call.failed for call in self.peer.calls):
            self.samples[f"{label} FAILED"].append(self.peer.calls[-1].text)
            return
        self.samples[f"{label} calls"].append(len(self.peer.calls))
        self.samples[f"{label} ms"].append(sum(call.ms for call in self.peer.calls))
        self.samples[label].append("".join(call.text for call in self.peer.calls))

    def memory(self, label):
        self.samples[f"RSS after {label} MB"].append(sum(mb for _, mb in self.peer.box.rss_mb()))

    def small(self, rounds):
        for _ in range(rounds):
            self.task("form task", lambda: self.peer.fill_in(self.form))
        with self.peer.unmeasured():
            button = self.peer.locate("Increment")

        def click(count):
            return f"Count {count}" in self.peer.click(button).text or f"Count {count}" in self.peer.read().text

        for count in range(1, 2 * rounds):
            self.task("click and see the outcome", lambda count=count: click(count))
        self.memory("small")

    def big(self, rounds):
        for _ in range(rounds):
            with self.peer.unmeasured():
                self.peer.navigate(self.form.url)
            self.task(
                "open and view big", lambda: self.peer.navigate(f"{self.site.url}/{BIG}") and self.peer.snapshot()
            )
        with suppress(Unsupported):
            for label in ["find big, first", *["find big, repeated"] * rounds]:
                self.task(label, lambda: self.peer.find("retain_mut").text.count("retain_mut") > 1)
        self.memory("big")
        with self.peer.unmeasured():
            self.peer.navigate(self.form.url)

    def real_task(self, app, form, sql):
        is_seen = self.peer.fill_in(form)
        with turns.alone():
            return is_seen and len(self.apps.query(app, sql)) == 1

    def real(self, rounds):
        with self.peer.unmeasured():
            for form in self.apps.sign_ins():
                if (reply := self.peer.submit(form)).failed:
                    raise NotSeen(reply.text)
                time.sleep(1)  # some products reply before the next page has come
            for _, form, _ in self.apps.tasks(""):
                self.peer.navigate(form.url)
        for _ in range(rounds):
            for task in self.apps.tasks(f"t{secrets.token_hex(4)}"):
                self.task(f"{task[0]} task", lambda task=task: self.real_task(*task))
