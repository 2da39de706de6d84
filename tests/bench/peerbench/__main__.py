"""Runs tabwright beside its peers on the same pages, interleaved. See docs/performance.md."""

import argparse

from . import latency, report
from .adapters import ADAPTERS


def main():
    parser = argparse.ArgumentParser(prog="peerbench")
    parser.add_argument("--peers", nargs="+", choices=ADAPTERS, default=list(ADAPTERS))
    parser.add_argument("--rounds", type=int, default=3, help="how often each task is done")
    parser.add_argument("--parts", nargs="+", choices=latency.PARTS, default=latency.PARTS)
    args = parser.parse_args()

    samples = latency.compare([ADAPTERS[name] for name in args.peers], args.rounds, args.parts)
    figures = report.medians(samples)
    print(report.table(figures, args.peers), report.ratios(figures), *report.failures(samples), sep="\n\n")


main()
