"""Times engine_next/2 and a message's round trip beside SWI-Prolog, and work on two cores.

A time is by the wall clock, inside the program, the least of --rounds. The machine must be quiet.
"""

import argparse

from .measure import PROGRAMS, succeed
from .options import add_comparison
from .table import Table

PROGRAM = str(PROGRAMS / "tasks" / "tasks.pl")
COUNTS = {"answers": 1_000_000, "round_trips": 100_000}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_comparison(parser, rounds=3)


def seconds(options: argparse.Namespace, binary: str, goal: str) -> float:
    command = [binary, "-g", goal, "-g", "halt", PROGRAM]
    return min(float(succeed(command).output) for _ in range(options.rounds))


def run(options: argparse.Namespace) -> None:
    table = Table("job", "caprolog µs", "times as fast")
    for name, count in COUNTS.items():
        goal = f"{name}({count})"
        ours, theirs = (
            seconds(options, it, goal) * 1e6 / count for it in (options.binary, options.swipl)
        )
        table.row(name, f"{ours:.2f}", f"{theirs / ours:.1f}")
    one, two = (seconds(options, options.binary, f"mapped({cores})") for cores in (1, 2))
    print(
        f"\nconcurrent_maplist/3: {one:.2f} s on one core, {two:.2f} s on two,"
        f" ratio {one / two:.2f}"
    )
