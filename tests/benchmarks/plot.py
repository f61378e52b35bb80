"""Draws size against time. It runs in an environment of its own, which has matplotlib.

Usage: plot.py RACE.jsonl CASE OUT.svg
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.ticker import StrMethodFormatter

FIRST_SECOND = 0.1
COLORS = {
    "paredown": "#d55e00",
    "pysource-minimize": "#0072b2",
    "C-Vise": "#009e73",
    "Picire": "#cc79a7",
    "Shrink Ray": "#666666",
}


def plot(rows: list[dict], case: str, out: str) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 11})
    figure, axes = plt.subplots(figsize=(8, 4), layout="constrained")
    by_reducer = {row["reducer"]: row for row in rows if row["case"] == case}
    for reducer, color in COLORS.items():
        row = by_reducer[reducer]
        seconds = [max(step[1], FIRST_SECOND) for step in row["steps"]] + [row["seconds"]]
        sizes = [step[2] for step in row["steps"]] + [row["visible_bytes"]]
        label = reducer if row["finished"] else f"{reducer} (stopped)"
        axes.step(seconds, sizes, where="post", color=color, linewidth=2, label=label)
        axes.plot(seconds[-1], sizes[-1], "o" if row["finished"] else "x", color=color)
    axes.set(xscale="log", yscale="log", xlabel="seconds", ylabel="visible bytes left")
    axes.set_xlim(left=FIRST_SECOND)
    axes.set_title(f"Reducing the {case} case", loc="left")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(out, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    data, case, out = sys.argv[1:]
    plot([json.loads(line) for line in Path(data).read_text().splitlines()], case, out)
