"""Times the Python package beside janus-swi: a small query, a call of Python, and loading rows.

Both are built from source and installed in a fresh virtual environment, Janus for --swipl. A time
is CPU time, and the least of --rounds.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from .measure import ROOT, Failure, require, succeed
from .options import add_swipl, positive
from .table import Table

# What 100,000 of each are, and how their seconds are shown.
ROWS = (
    ("a query with a parameter", 10, "µs"),
    ("a call of Python", 10, "µs"),
    ("100,000 rows", 1000, "ms"),
)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_swipl(parser)
    add("--python", metavar="PATH", help="an interpreter that has both packages already")
    add("--rounds", type=positive, default=7, help="default: 7")
    add("--need", type=float, default=0, metavar="RATIO", help="fail below this ratio")


def install(swipl: str, folder: str) -> str:
    require(swipl)
    python = str(Path(folder, "bin/python"))
    succeed([sys.executable, "-m", "venv", folder])
    # Janus is built for the first swipl on the path.
    path = f"PATH={Path(shutil.which(swipl) or swipl).absolute().parent}:{os.environ['PATH']}"
    pip = [python, "-m", "pip", "install", "--no-cache-dir"]
    succeed(["env", path, *pip, "--no-binary", "janus-swi", "janus-swi", str(ROOT)])
    return python


def run(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        python = options.python or install(options.swipl, folder)
        home = succeed([options.swipl, "--home"]).output.strip()
        script = ["env", f"SWI_HOME_DIR={home}", python, str(ROOT / "benches/python/costs.py")]
        rounds = [
            [json.loads(succeed([*script, package]).output) for package in ("caprolog", "janus")]
            for _ in range(options.rounds)
        ]
    table, ratios = Table("job", "caprolog", "janus-swi", "times as fast"), []
    for at, (label, scale, unit) in enumerate(ROWS):
        ours, theirs = (min(it[package][at] for it in rounds) for package in (0, 1))
        ratios.append(theirs / ours)
        table.row(
            label, *(f"{it * scale:.3g} {unit}" for it in (ours, theirs)), f"{ratios[-1]:.1f}"
        )
    if min(ratios) < options.need:
        raise Failure(f"a ratio is below {options.need}")
