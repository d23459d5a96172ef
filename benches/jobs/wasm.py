"""Times the classic programs on the WebAssembly module beside swipl-wasm, under Node.

Run scripts/build-wasm and `npm ci --prefix benches/wasm` first. Both systems run in one process,
the peer with -O. A time is the least of --rounds, and a program counts only if both print the same.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import geometric_mean

from . import suites
from .measure import ROOT, Failure, show, succeed
from .options import add_only, chosen, positive
from .table import Table

PLAYGROUND_HELP = (
    "Times the goat's answer from the opening of the page. Build the playground first."
)


def add_options(parser: argparse.ArgumentParser) -> None:
    add_only(parser)
    suites.add_classic_folder(parser)
    parser.add_argument("--rounds", type=positive, default=3, help="default: 3")
    parser.add_argument("--seconds", type=float, default=0.5, help="how long the peer runs each")


def run(options: argparse.Namespace) -> None:
    timer = ["node", str(ROOT / "benches/wasm/time.mjs"), str(options.seconds), str(options.rounds)]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{name}.pl") for name in chosen(options, suites.CLASSIC)]
        for file in files:
            file.write_text(suites.classic(options.classic_folder, file.stem))
        rows = map(json.loads, succeed([*timer, *map(str, files)]).output.splitlines())
    table = Table("program", "times as fast as swipl-wasm")
    ratios = []
    for row in rows:
        name, (ours, theirs) = Path(row["file"]).stem, row["seconds"]
        # In the peer [] is an operator, and so is written in brackets.
        if len({suites.answer(it).replace("([])", "[]") for it in row["outputs"]}) > 1:
            raise Failure(f"the answers of {name} differ: {row['outputs']}")
        ratios.append(theirs / ours)
        table.row(name, f"{ratios[-1]:.1f}")
    table.row("geometric mean", f"{geometric_mean(ratios):.1f}")


def run_playground(_: argparse.Namespace) -> None:
    show(["npm", "--prefix", str(ROOT / "playground"), "run", "bench"])
