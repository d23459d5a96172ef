"""Times the constraint programs beside `swipl -O`.

Each figure is the CPU time of one call of run/0, without start-up and loading, the least of
--rounds. The last row is the time to load clpfd.
"""

import argparse

from .measure import PROGRAMS, least, succeed
from .options import add_comparison, add_only, chosen, optimised_swipl, with_goal
from .table import Table

# Both goals print seconds. The first calls run/0 until half a second has gone by.
TIME_RUN = """
    statistics(cputime, Start), between(1, inf, Calls),
    ( \\+ run -> throw(run_failed) ; true ),
    statistics(cputime, Now), Now - Start >= 0.5, !,
    Each is (Now - Start) / Calls, format('~9f~n', [Each])"""
TIME_LOAD = """
    statistics(cputime, Start), use_module(library(clpfd)), statistics(cputime, Now),
    Taken is Now - Start, format('~9f~n', [Taken])"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add_comparison(parser, rounds=3)
    add_only(parser)


def run(options: argparse.Namespace) -> None:
    systems = {"caprolog": [options.binary], "swipl": optimised_swipl(options)}
    programs = sorted((PROGRAMS / "constraints").glob("*.pl"))
    rows = {program.stem: (TIME_RUN, [program]) for program in programs}
    rows["load clpfd"] = (TIME_LOAD, [])
    names = chosen(options, rows)

    table = Table("program", "caprolog ms", "times as fast")
    for name in names:
        goal, files = rows[name]
        commands = {system: with_goal(start, goal, *files) for system, start in systems.items()}
        times = least(options.rounds, commands, lambda it: float(succeed(it).output.split()[-1]))
        ours, theirs = times["caprolog"], times["swipl"]
        table.row(name, f"{ours * 1000:.3f}", f"{theirs / ours:.1f}")
