"""Time and size of everyday calls. A sample that is text is a size, counted later in characters and in tokens."""

import time
from contextlib import suppress

from .adapters.base import FORM_RESULT, Unsupported
from .mcp import compact
from .sandbox import xvfb
from .site import Site

BIG = "rust/std/vec/struct.Vec.html"


def compare(adapters, rounds, big):
    """Interleave the products. Returns {metric: {product: [samples]}}."""
    samples = {}
    with xvfb() as display, Site() as site:
        for _ in range(rounds):
            for adapter in adapters:
                for metric, values in run(adapter, display, site, big).items():
                    samples.setdefault(metric, {}).setdefault(adapter.name, []).extend(values)
    return samples


def run(adapter, display, site, big):
    """One round on a fresh product and browser. Returns {metric: [samples]}."""
    samples = {}

    def add(metric, value):
        samples.setdefault(metric, []).append(value)

    def record(label, reply, correct=True):
        add(f"{label} ms", reply.ms)
        add(label, reply.text)
        if reply.failed or not correct:
            add(f"{label} FAILED", 1)

    form = f"{site.url}/form.html"
    with adapter(display) as peer:
        add("spawn to tools/list ms", peer.startup_ms)
        add("tools", len(peer.tools))
        add("tools/list", compact(peer.tools))
        started = time.perf_counter()
        peer.start_browser()
        peer.navigate(form)
        add("browser launch and first page ms", (time.perf_counter() - started) * 1000)

        for _ in range(3):
            record("navigate small", peer.navigate(form))
            record("snapshot small", peer.snapshot())
            record("fill", peer.fill(peer.locate("Full name"), "Ada"))
            click = peer.click(peer.locate("Increment"))
            seen = click if "Count 1" in click.text else peer.read()
            record("click", click, "Count 1" in seen.text)
            add("click and see the outcome ms", click.ms + (0 if seen is click else seen.ms))
        shot = peer.screenshot()
        record("screenshot", shot, bool(shot.images))

        peer.calls.clear()
        if FORM_RESULT not in peer.form_task(form).text:
            add("form task FAILED", 1)
        add("form task calls", len(peer.calls))
        add("form task ms", sum(c.ms for c in peer.calls))
        add("form task", "".join(c.text for c in peer.calls))
        add("form task request", "".join(compact(c.args) for c in peer.calls))
        add("RSS after small MB", sum(mb for _, mb in peer.box.rss_mb()))

        if big:
            opened = peer.navigate(f"{site.url}/{BIG}")
            time.sleep(2)  # products return at different stages of loading
            view = peer.snapshot()
            record("navigate big", opened)
            record("snapshot big", view)
            add("open and view big ms", opened.ms + view.ms)
            with suppress(Unsupported):
                for label in ("find big, first", "find big, repeated", "find big, repeated"):
                    reply = peer.find("retain_mut")
                    record(label, reply, reply.text.count("retain_mut") > 1)
            add("RSS after big MB", sum(mb for _, mb in peer.box.rss_mb()))
    return samples
