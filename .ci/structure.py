"""Fails on what Cargo cannot see within a crate: files that import each other, and a type spread over many."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

MAX_FILES_OF_A_TYPE = 3
ROOT = Path(__file__).parent.parent
NOT_CODE = re.compile(r"""//[^\n]*|r(#+)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)
USE = re.compile(r"(pub\S* )?\buse ([^;]+);")

Module = tuple[str, ...]


def expand(tree: str) -> Iterator[Module]:
    """The paths of `a::{b, c::{d, e}}`."""
    while inner := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = (inner[1] + item.strip() for item in inner[2].split(",") if item.strip())
        tree = tree.replace(inner[0], ",".join(paths), 1)
    for path in tree.split(","):
        yield tuple(part for part in path.split(" as ")[0].strip().split("::") if part != "self")


class Crate:
    def __init__(self, source: Path) -> None:
        self.code: dict[Module, str] = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            if "tests" not in parts:
                module = parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts
                code = NOT_CODE.sub("", file.read_text(encoding="utf-8"))
                # In a module that is written out within a file, `super` is that file.
                self.code[module] = code.split("#[cfg(test)]\nmod tests {")[0].replace(" use super::*;", "")

    def home(self, module: Module, path: Module) -> Module | None:
        """The file that defines what `path` means in `module`, unless another crate does."""
        if path[0] == "crate":
            module, path = (), path[1:]
        elif path[0] != "super" and (*module, path[0]) not in self.code:
            return None
        for part in path:
            if part == "super":
                module = module[:-1]
            elif (*module, part) in self.code:
                module = (*module, part)
            else:
                origin = next((it for it in self.imports(module) if it[-1] == part), None)
                return self.home(module, origin) if origin else module
        return module

    def imports(self, module: Module, with_exports: bool = True) -> Iterator[Module]:
        for is_export, tree in USE.findall(self.code[module]):
            if with_exports or not is_export:
                yield from expand(tree)

    def needs(self, module: Module) -> set[Module]:
        written_out = re.findall(r"(?<![\w:])\w+(?:::\w+)+", USE.sub("", self.code[module]))
        paths = [*self.imports(module, with_exports=False), *(tuple(it.split("::")) for it in written_out)]
        return {home for path in paths if (home := self.home(module, path)) not in (None, module)}

    def faults(self) -> Iterator[str]:
        try:
            TopologicalSorter({module: self.needs(module) for module in self.code}).prepare()
        except CycleError as circle:
            yield "import circle: " + " -> ".join("::".join(it) or "crate" for it in circle.args[1][::-1])
        files = defaultdict(set)
        for module, code in self.code.items():
            for name in re.findall(r"^impl(?:<[^>]*>)? (\w+)(?:<[^>]*>)? \{", code, re.MULTILINE):
                files[self.home(module, ("crate", *module, name)), name].add(module)
        for (_, name), modules in files.items():
            if len(modules) > MAX_FILES_OF_A_TYPE:
                yield f"{name} has methods in {len(modules)} files"


def main() -> None:
    sources = [ROOT / "host/src", ROOT / "ext-core/src", *ROOT.glob("ext-core/crates/*/src")]
    faults = [f"{source.relative_to(ROOT)}: {it}" for source in sources for it in Crate(source).faults()]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
