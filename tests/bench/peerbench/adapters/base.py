"""What the benchmark asks of a product. To add one, subclass Adapter and list it in __init__.py."""

import re
import time

from ..mcp import Client
from ..sandbox import Sandbox

FIELDS = {"Full name": "Ada Lovelace", "Email": "ada@example.test", "City": "London"}
FORM_RESULT = "Welcome Ada Lovelace ada@example.test London true"
CONTROL = re.compile(r'\b(button|textbox|checkbox|combobox|option|menuitem|tab|link) "')


class Unsupported(Exception):
    """The product has no tool for this."""


class NotSeen(Exception):
    """The product's view of the page does not show the element."""


class Adapter:
    """Each action returns the Reply of its last tool call; `calls` keeps them all.

    Subclasses provide command(), navigate(url), snapshot(), screenshot(), click(ref),
    fill(ref, text) and form_task(url). A ref is whatever the product uses to name an element.
    """

    name = None
    package = None
    ref_pattern = None  # a regex whose group 1 is the ref on a line of the snapshot

    def __init__(self, display):
        self.box = Sandbox(display)
        self.calls = []
        self.client = None

    def __enter__(self):
        try:
            argv = self.command()
            started = time.perf_counter()
            self.client = Client(argv, self.box.env, self.box.home, self.box.log)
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
        self.calls.append(self.client.call(tool, args))
        return self.calls[-1]

    def find(self, text):
        raise Unsupported

    def read(self):
        """The cheapest reply that includes the page's text."""
        return self.snapshot()

    def refs(self, snapshot, name):
        """Refs of the elements called `name`; labels and static text come after controls."""
        named = re.compile(rf'"{re.escape(name)}\s*"|: {re.escape(name)}$')
        lines = [line for line in snapshot.splitlines() if named.search(line)]
        lines.sort(key=lambda line: not CONTROL.search(line))
        return [m.group(1) for line in lines if (m := re.search(self.ref_pattern, line))]

    def locate(self, name):
        """Look at the page as an agent would, and return a ref."""
        for ref in self.refs(self.snapshot().text, name):
            return ref
        raise NotSeen(name)
