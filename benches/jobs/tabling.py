"""Times the tabling programs beside `swipl -O`, and takes their peak memory.

A time is the CPU time of run/0 after setup/0, the least of --rounds. Memory is that of the whole
process.
"""

import argparse

from .measure import PROGRAMS, Command, least, succeed
from .options import add_comparison, add_only, chosen, optimised_swipl, with_goal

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

    print(f"{'':12}{'caprolog s':>12}{'MB':>6}{'swipl -O s':>12}{'MB':>6}{'ratio':>8}")
    for name in names:
        commands = {it: with_goal(start, TIME_RUN, programs[name]) for it, start in systems.items()}
        figures = least(options.rounds, commands, measure)
        columns = "".join(f"{seconds:12.3f}{size:6.0f}" for seconds, size in figures.values())
        ratio = figures["swipl"][0] / figures["caprolog"][0]
        print(f"{name:12}{columns}{ratio:8.1f}", flush=True)
