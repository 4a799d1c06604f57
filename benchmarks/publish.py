"""Run the benchmarks on each stack named, and write their table and plot into the manual."""

import json
import re
import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

ROOT = Path(__file__).parent.parent
PAGE, PLOT = ROOT / "docs/benchmarks.md", ROOT / "docs/benchmarks.png"


def measure(stack):
    for name in "device", "matching", "reading", "turns", "asking", "scale", "growth":
        command = [ROOT / ".venv" / stack / "bin/python", "-m", f"benchmarks.{name}"]
        print(f"{stack}: {name}", file=sys.stderr)
        lines = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
        for row in (json.loads(line) for line in lines if line.startswith("{")):
            yield row | {"stack": stack, "ratio": row["value"] / row["baseline"]}


def table(rows):
    yield "| Work | Against | Stack | Measured | Ratio | Goal |\n|---|---|---|---|---|---|"
    for row in rows:
        verdict = "" if row["ratio"] <= row["at_most"] else " **missed**"
        yield (
            "| {work} | {against} | {stack} | {value:.3g} / {baseline:.3g} {unit} "
            "| {ratio:.3g} | ≤ {at_most}{verdict} |"
        ).format(**row, verdict=verdict)


def plot(rows):
    figure = Figure(figsize=(10, 0.26 * len(rows) + 0.8), layout="constrained")
    axes, places = figure.subplots(), range(len(rows))
    colours = ["tab:blue" if row["ratio"] <= row["at_most"] else "tab:red" for row in rows]
    axes.scatter([row["ratio"] for row in rows], places, c=colours, zorder=3)
    axes.scatter([row["at_most"] for row in rows], places, c="black", marker="|", s=120)
    axes.set_yticks(places, ["{work} / {against} ({stack})".format(**row) for row in rows], size=8)
    axes.set(xscale="log", xlabel="ratio; lower is better, and | is the goal", ylim=(len(rows), -1))
    axes.grid(axis="y", alpha=0.3)
    figure.savefig(PLOT, dpi=90)


def main(stacks):
    rows = [row for stack in stacks for row in measure(stack)]
    order = [(row["work"], row["against"]) for row in rows]
    rows.sort(key=lambda row: order.index((row["work"], row["against"])))
    text = "\n".join(table(rows))
    print(text)
    PAGE.write_text(re.sub(r"\| Work \|.*\n(\|.*\n)*", lambda _: f"{text}\n", PAGE.read_text()))
    plot(rows)


if __name__ == "__main__":
    main(sys.argv[1:])
