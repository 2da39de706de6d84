"""Samples into medians, and medians into ratios to the best peer."""

import json
import statistics
import subprocess

from .sandbox import NODE_MODULES

# These click with a script and do not settle; they list 25 elements, not the page.
SHORTCUTS = {"opencode-tuned"}
# A measure, and the peers that do not count for it.
COMPARED = [
    ("spawn to tools/list ms", set()),
    ("click and see the outcome ms", SHORTCUTS),
    ("click and see the outcome ms", set()),
    ("form task ms", set()),
    ("form task chars", set()),
    ("form task tokens", set()),
    ("open and view big ms", SHORTCUTS),
    ("find big, repeated ms", set()),
    ("real tasks ms", set()),
    ("real tasks calls", set()),
    ("real tasks chars", set()),
    ("RSS after small MB", set()),
    ("RSS after big MB", set()),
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
    for unit in ("ms", "calls", "chars"):
        redmine, wordpress = (figures.get(f"{app} task {unit}", {}) for app in ("Redmine", "WordPress"))
        figures[f"real tasks {unit}"] = {name: redmine[name] + wordpress[name] for name in redmine if name in wordpress}
    return figures


def failures(samples):
    rows = [(metric, row) for metric, row in samples.items() if metric.endswith("FAILED")]
    return [f"{metric}, {name}: {replies[0][:400]}" for metric, row in rows for name, replies in row.items()]


def markdown(head, rows):
    return "\n".join("| " + " | ".join(cells) + " |" for cells in [head, ["---"] * len(head), *rows])


def table(figures, names):
    rows = [
        [metric, *(f"{row[name]:,.0f}" if name in row else "-" for name in names)] for metric, row in figures.items()
    ]
    return markdown(["", *names], rows)


def ratios(figures):
    rows = []
    for metric, left_out in COMPARED:
        row = figures.get(metric, {})
        peers = {name: value for name, value in row.items() if name != "tabwright" and name not in left_out}
        if peers and "tabwright" in row:
            best = min(peers, key=peers.get)
            ratio = row["tabwright"] / peers[best]
            rows.append([metric, f"{row['tabwright']:,.1f}", f"{peers[best]:,.1f} ({best})", f"{ratio:.3f}×"])
    return markdown(["Measure", "tabwright", "Best peer", "Ratio"], rows)
