"""Samples into medians, and medians into ratios to the best peer."""

import json
import statistics
import subprocess

from .sandbox import NODE_MODULES

# These click with a script and do not settle; they list 25 elements, not the page.
SHORTCUTS = {"opencode", "opencode-tuned"}
# A measure, the peers that do not count for it, and the most that tabwright may take of the best other's.
TARGETS = [
    ("spawn to tools/list ms", set(), 1.0),
    ("click and see the outcome ms", SHORTCUTS, 0.8),
    ("click and see the outcome ms", set(), None),
    ("form task ms", set(), 0.9),
    ("form task chars", set(), 0.7),
    ("form task tokens", set(), None),
    ("open and view big ms", SHORTCUTS, 0.45),
    ("find big, repeated ms", set(), 0.02),
    ("RSS after small MB", set(), 1.0),
    ("RSS after big MB", set(), 0.2),
]
COUNT_TOKENS = """
import { json } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
console.log(JSON.stringify((await json(process.stdin)).map((text) => countTokens(text))));
"""


def count_tokens(texts):
    command = ["node", "--input-type=module", "--eval", COUNT_TOKENS]
    return json.loads(subprocess.check_output(command, input=json.dumps(texts), text=True, cwd=NODE_MODULES.parent))


def medians(samples):
    """{metric: {product: median}}. A failure is counted, as a median would hide it."""
    figures = {}
    for metric, row in samples.items():
        for name, values in row.items():
            if metric.endswith("FAILED"):
                figures.setdefault(metric, {})[name] = len(values)
            elif isinstance(values[0], str):
                typical = sorted(values, key=len)[len(values) // 2]
                figures.setdefault(f"{metric} chars", {})[name] = len(typical)
                figures.setdefault(f"{metric} tokens", {})[name] = count_tokens([typical])[0]
            else:
                figures.setdefault(metric, {})[name] = statistics.median(values)
    return figures


def markdown(head, rows):
    return "\n".join("| " + " | ".join(cells) + " |" for cells in [head, ["---"] * len(head), *rows])


def table(figures, names):
    rows = [
        [metric, *(f"{row[name]:,.0f}" if name in row else "-" for name in names)] for metric, row in figures.items()
    ]
    return markdown(["", *names], rows)


def targets(figures):
    rows = []
    for metric, left_out, most in TARGETS:
        row = figures.get(metric, {})
        peers = {name: value for name, value in row.items() if name != "tabwright" and name not in left_out}
        if peers and "tabwright" in row:
            best = min(peers, key=peers.get)
            ratio = row["tabwright"] / peers[best]
            verdict = "" if most is None else f"{most}×, {'met' if ratio <= most else 'MISSED'}"
            rows.append([metric, f"{row['tabwright']:,.1f}", f"{peers[best]:,.1f} ({best})", f"{ratio:.3f}×", verdict])
    return markdown(["Measure", "tabwright", "Best peer", "Ratio", "Target"], rows)
