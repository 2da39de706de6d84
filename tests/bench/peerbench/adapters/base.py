"""What the benchmark asks of a product. To add one, subclass Adapter and list it in __init__.py."""

import re
import time
from contextlib import contextmanager
from dataclasses import dataclass

from .. import turns
from ..mcp import Client
from ..sandbox import Sandbox

CONTROL = re.compile(r'\b(button|textbox|checkbox|combobox|option|menuitem|tab|link) "')


@dataclass
class Field:
    name: str
    selector: str
    value: str | bool = True  # True ticks a box


@dataclass
class Form:
    url: str
    fields: list[Field]
    button: Field
    outcome: str  # what the page says afterwards


class Unsupported(Exception):
    """The product has no tool for this."""


class NotSeen(Exception):
    """The product's view of the page does not show the element."""


class Adapter:
    """Each action returns the Reply of its last tool call; `calls` keeps them all.

    Subclasses provide command(), navigate(url), snapshot(), screenshot(), click(ref),
    fill(ref, text) and submit(form). A ref is whatever the product uses to name an element.
    """

    name = None
    package = None
    asks = False  # it puts questions to the person, who allows each site in the warm-up
    ref_pattern = None  # a regex whose group 1 is the ref on a line of the snapshot

    def __init__(self, display):
        self.box = Sandbox(display)
        self.calls = []
        self.client = None
        self.rests = True
        self.replied_at = 0

    def __enter__(self):
        try:
            argv = self.command()
            with turns.alone():
                started = time.perf_counter()
                self.client = Client(argv, self.box.env, self.box.home, self.box.log, self.asks)
                self.tools = self.client.list_tools()
                self.startup_ms = (time.perf_counter() - started) * 1000
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.client:
            self.client.close()
        self.box.close()

    def start_browser(self):
        """Only for products that do not launch the browser on their first call."""

    def call(self, tool, **args):
        if self.rests:
            turns.rest_since(self.replied_at)
            with turns.alone():
                self.calls.append(self.client.call(tool, args))
        else:
            self.calls.append(self.client.call(tool, args))
        self.replied_at = time.monotonic()
        return self.calls[-1]

    @contextmanager
    def unmeasured(self):
        with turns.alone():
            self.rests = False
            try:
                yield
            finally:
                self.rests = True

    def fill_in(self, form):
        """Open, fill and send a form. Returns whether its outcome was seen, in that reply or in one more read."""
        return form.outcome in self.submit(form).text or form.outcome in self.read().text

    def find(self, text):
        raise Unsupported

    def read(self):
        """The cheapest reply that includes the page's text."""
        return self.snapshot()

    def refs(self, snapshot, name):
        """Refs of the elements called `name`; labels and static text come after controls."""
        words = r"\s*".join(map(re.escape, name.split()))
        named = re.compile(rf'"{words}\s*"|: {words}$')
        lines = [line for line in snapshot.splitlines() if named.search(line)]
        lines.sort(key=lambda line: not CONTROL.search(line))
        return [m.group(1) for line in lines if (m := re.search(self.ref_pattern, line))]

    def ref(self, snapshot, field, roles="textbox|checkbox"):
        lines = [line for line in snapshot.splitlines() if re.search(rf'\b({roles}) "', line)]
        for ref in self.refs("\n".join(lines), field.name):
            return ref
        for line in lines:  # a label may hold more, such as a link
            if f'"{field.name.split()[0]} ' in line:
                return re.search(self.ref_pattern, line).group(1)
        raise NotSeen(f"{self.name}: {field.name} in {snapshot}")

    def locate(self, name):
        """Look at the page as an agent would, and return a ref."""
        for ref in self.refs(self.snapshot().text, name):
            return ref
        raise NotSeen(name)
