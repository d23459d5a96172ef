"""Times engine_next/2 and a message's round trip beside SWI-Prolog, and concurrent_maplist/3 on two cores.

A time is by the wall clock, inside the program, the least of --rounds. The machine must be quiet.
"""

import argparse

from .measure import PROGRAMS, succeed
from .options import add_binary, positive

PROGRAM = str(PROGRAMS / "tasks" / "tasks.pl")
COUNTS = {"answers": 1_000_000, "round_trips": 100_000}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_binary(parser)
    parser.add_argument("--swipl", default="swipl", help="SWI-Prolog's executable")
    parser.add_argument("--rounds", type=positive, default=3, help="default: 3")


def seconds(options: argparse.Namespace, binary: str, goal: str) -> float:
    command = [binary, "-g", goal, "-g", "halt", PROGRAM]
    return min(float(succeed(command).output) for _ in range(options.rounds))


def run(options: argparse.Namespace) -> None:
    print(f"{'':12}{'caprolog µs':>14}{'SWI-Prolog µs':>16}{'ratio':>8}")
    for name, count in COUNTS.items():
        goal = f"{name}({count})"
        ours, theirs = (seconds(options, it, goal) * 1e6 / count for it in (options.binary, options.swipl))
        print(f"{name:12}{ours:14.2f}{theirs:16.2f}{theirs / ours:8.1f}", flush=True)
    one, two = (seconds(options, options.binary, f"mapped({cores})") for cores in (1, 2))
    print(f"concurrent_maplist/3: {one:.2f} s on one core, {two:.2f} s on two, ratio {one / two:.2f}")
