"""A scratch HOME, a display and a loopback-only Chromium for one peer."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

NODE_MODULES = Path(__file__).resolve().parent.parent / "node_modules"
CHROMIUM_FLAGS = [
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--window-size=1280,860",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
]


def package(name):
    return NODE_MODULES / name


@contextmanager
def xvfb():
    """Run a private X server and yield its DISPLAY."""
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    try:
        yield f":{server.stdout.readline().strip()}"
    finally:
        server.terminate()
        server.wait()


class Sandbox:
    def __init__(self, display):
        self.home = Path(tempfile.mkdtemp(prefix="pb-"))
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
        }
        self.log = open(self.home / "stderr.log", "wb")
        self.chromium = self.home / "chromium"
        browser = shutil.which(os.environ.get("TABWRIGHT_BROWSER", "chromium"))
        self.chromium.write_text(f'#!/bin/sh\nexec {shlex.join([browser, *CHROMIUM_FLAGS])} "$@"\n')
        self.chromium.chmod(0o755)
        self._children = []

    def spawn(self, argv):
        self._children.append(
            subprocess.Popen(
                argv, env=self.env, cwd=self.home, stdin=subprocess.DEVNULL, stdout=self.log, stderr=self.log
            )
        )

    def pids(self):
        """The processes started from this sandbox. Daemons leave the process tree, so a process
        is recognised by its working directory, which is this sandbox's unique directory."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (entry / "cwd").readlink() == self.home:
                    found.append(int(entry.name))
        parents = set(found)
        for entry in Path("/proc").glob("[0-9]*"):  # native hosts run in their own directory
            with suppress(OSError):
                if int(_status(entry.name)["PPid"]) in parents and int(entry.name) not in parents:
                    found.append(int(entry.name))
        return found

    def rss_mb(self):
        """(executable, resident MB) of each process that is not part of the browser."""
        sizes = []
        for pid in self.pids():
            with suppress(OSError, KeyError):
                name = Path(f"/proc/{pid}/exe").readlink().name
                if not name.startswith("chrom"):
                    sizes.append((name, int(_status(pid)["VmRSS"].split()[0]) / 1024))
        return sizes

    def close(self):
        for sig in (signal.SIGTERM, signal.SIGKILL):
            for pid in self.pids():
                with suppress(ProcessLookupError):
                    os.kill(pid, sig)
            deadline = time.monotonic() + 2
            while self.pids() and time.monotonic() < deadline:
                time.sleep(0.05)
        for child in self._children:
            child.wait()
        self.log.close()
        shutil.rmtree(self.home, ignore_errors=True)


def _status(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return dict(line.split(":", 1) for line in lines)
