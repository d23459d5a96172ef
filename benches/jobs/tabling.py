"""Times the tabling programs beside `swipl -O`, and takes their peak memory.

A time is the CPU time of run/0 after setup/0, the least of --rounds. Memory is that of the whole
process.
"""

import argparse

from .measure import PROGRAMS, Command, least, succeed
from .options import add_comparison, add_only, chosen, optimised_swipl, with_goal
from .table import Table

TIME_RUN = """
    setup, statistics(cputime, Start), run, statistics(cputime, Now),
    Taken is Now - Start, format('~9f~n', [Taken])"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add_comparison(parser, rounds=3)
    add_only(parser)


def measure(command: Command) -> tuple[float, float]:
    done = succeed(["time", "-f", "%M", *command])
    return float(done.output.split()[-1]), float(done.messages.split()[-1]) / 1024


def run(options: argparse.Namespace) -> None:
    compare(options, "tabling")


def compare(options: argparse.Namespace, folder: str) -> None:
    systems = {"caprolog": [options.binary], "swipl": optimised_swipl(options)}
    programs = {program.stem: program for program in sorted((PROGRAMS / folder).glob("*.pl"))}
    names = chosen(options, programs)

    table = Table("program", "caprolog s", "times as fast", "caprolog MB", "swipl MB")
    for name in names:
        commands = {it: with_goal(start, TIME_RUN, programs[name]) for it, start in systems.items()}
        figures = least(options.rounds, commands, measure)
        (ours, our_size), (theirs, their_size) = figures["caprolog"], figures["swipl"]
        ratio = f"{theirs / ours:.1f}"
        table.row(name, f"{ours:.3f}", ratio, f"{our_size:.0f}", f"{their_size:.0f}")
