"""All products run at once, so that their rests overlap, but only one is ever at work."""

import threading
import time
from contextlib import contextmanager
from pathlib import Path

REST_S = 3
LOOK_S = 0.15
BUSY_TICKS = 3
LONGEST_WAIT_S = 5

_machine = threading.Lock()


def busy_ticks():
    user, nice, system = Path("/proc/stat").read_text().split()[1:4]
    return int(user) + int(nice) + int(system)


@contextmanager
def alone():
    """Hold the machine, once it has finished whatever the last product left running."""
    with _machine:
        deadline = time.monotonic() + LONGEST_WAIT_S
        while time.monotonic() < deadline:
            before = busy_ticks()
            time.sleep(LOOK_S)
            if busy_ticks() - before <= BUSY_TICKS:
                break
        yield


def rest_since(moment):
    """As a model does between calls."""
    time.sleep(max(0, moment + REST_S - time.monotonic()))
