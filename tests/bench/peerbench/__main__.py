"""Runs tabwright beside its peers on the same pages, interleaved. See docs/performance.md."""

import argparse

from . import latency, report
from .adapters import ADAPTERS


def main():
    parser = argparse.ArgumentParser(prog="peerbench")
    parser.add_argument("--peers", nargs="+", choices=ADAPTERS, default=list(ADAPTERS))
    parser.add_argument("--rounds", type=int, default=5, help="fresh launches of each product")
    parser.add_argument("--no-big", dest="big", action="store_false", help="skip the rustdoc page")
    args = parser.parse_args()

    samples = latency.compare([ADAPTERS[name] for name in args.peers], args.rounds, args.big)
    figures = report.medians(samples)
    print(report.table(figures, args.peers), report.targets(figures), sep="\n\n")


main()
