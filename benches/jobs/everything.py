"""Runs every job behind a figure of the manual, one after another, and goes on past a failure.

It needs a quiet machine. docs/performance.md says what to build first.
"""

import argparse
import shlex
import subprocess
import sys
import time
from pathlib import Path

from . import suites
from .measure import ROOT, Command, Failure
from .options import add_binary, add_only, add_swipl, chosen
from .table import Table

MAPS = ("arena", "den312d", "den520d", "lak303d")
TIMED_MAP = "den520d"
ISO_FILES = ("inria.toml", "syntax.toml", "builtins.toml")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--maps", type=Path, metavar="FOLDER", help=f"has {', '.join(MAPS)}, as .map and .map.scen")
    add("--iso-cases", type=Path, metavar="FOLDER", help=f"has {', '.join(ISO_FILES)}")
    add_binary(parser)
    add_swipl(parser)
    suites.add_classic_folder(parser)
    add_only(parser)


def plan(options: argparse.Namespace) -> dict[str, Command | str]:
    """Each job's words, or the option that it lacks, in the order of docs/performance.md."""
    alone = ["--binary", options.binary]
    beside = [*alone, "--swipl", options.swipl]
    classic = ["--classic-folder", str(options.classic_folder)]

    def grid(name: str, *words: str) -> Command | str:
        return ["grid", str(options.maps / f"{name}.map"), *words] if options.maps else "--maps"

    def iso() -> Command | str:
        if not options.iso_cases:
            return "--iso-cases"
        return ["iso", *(str(options.iso_cases / name) for name in ISO_FILES), *alone]

    return {
        "classic": ["classic", "--seconds", "3", "--rounds", "2", *beside, *classic],
        "everyday": ["everyday", "--seconds", "3", "--rounds", "2", *beside],
        "realistic": ["realistic", "--rounds", "2", *beside],
        "tiers": ["tiers", "--rounds", "3", *alone, *classic],
        "predicates": ["predicates", *beside],
        "startup": ["startup", *beside],
        "consult": ["consult", "--rounds", "3", *beside],
        "grid": grid(TIMED_MAP, "--step", "2", "--rounds", "1", *beside),
        **{f"grid {name}": grid(name, "--step", "1", "--check-only", *alone) for name in MAPS},
        "constraints": ["constraints", *beside],
        "solvers": ["solvers", *beside],
        "tabling": ["tabling", "--rounds", "2", *beside],
        "dicts": ["dicts", "--rounds", "2", *beside],
        "regex": ["regex", "--rounds", "2", *beside],
        "rules": ["rules", "--rounds", "2", *alone],
        "tasks": ["tasks", *beside],
        "embedding": ["embedding"],
        "python": ["python", "--swipl", options.swipl],
        "wasm": ["wasm", *classic],
        "playground": ["playground"],
        "growth": ["growth", *alone],
        "iso": iso(),
    }


def run(options: argparse.Namespace) -> None:
    jobs = plan(options)
    results: dict[str, tuple[float, str]] = {}
    for name in chosen(options, jobs):
        words = jobs[name]
        if isinstance(words, str):
            results[name] = 0, f"needs {words}"
            continue
        print(f"$ benches/run {shlex.join(words)}\n", flush=True)
        start = time.monotonic()
        status = subprocess.run([sys.executable, ROOT / "benches/run", *words]).returncode
        results[name] = time.monotonic() - start, "failed" if status else "done"
        print(f"\n{name}: {results[name][1]} in {results[name][0]:.0f} s\n", flush=True)

    table = Table("job", "seconds", "result")
    for name, (seconds, result) in results.items():
        table.row(name, f"{seconds:.0f}", result)
    table.row("in all", f"{sum(seconds for seconds, _ in results.values()):.0f}", "")
    if missing := [name for name, (_, result) in results.items() if result != "done"]:
        raise Failure(f"no figures from {', '.join(missing)}")
