"""Times the consulting of large files beside swipl, and takes the peak memory.

Each figure covers the whole process, and is the least of --rounds. Both systems put off some work
until a predicate is called, so a second row for each file also calls every predicate once.
"""

import argparse
import tempfile
from pathlib import Path

from .measure import least, seconds_and_megabytes
from .options import add_comparison, with_goal
from .table import Table


def facts(count: int) -> str:
    rows = (f"road(town{n}, town{n * 7 % count}, {n % 97}, 'A {n % 50}').\n" for n in range(count))
    return "".join(rows) + "run :- road(town7, _, _, _).\n"


def rules(count: int) -> str:
    """Predicates of four clauses, each of which calls the next."""
    clauses = (
        f"step{n}({key}, [X|Xs], f(Y, Z)) :- X > {n}, Y is X * 2, "
        f"( Xs == [] -> Z = {key} ; step{n + 1}({key}, Xs, f(_, Z)) ).\n"
        for n in range(count // 4)
        for key in "abcd"
    )
    call = "atom_concat(step, N, P), \\+ call(P, a, [0], _)"
    return "".join(clauses) + f"run :- forall(between(0, {count // 4 - 1}, N), ({call})).\n"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_comparison(parser, rounds=5)


def run(options: argparse.Namespace) -> None:
    systems = {"caprolog": options.binary, "swipl": options.swipl}
    table = Table("file", "caprolog s", "times as fast", "caprolog MB", "swipl MB")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "program.pl")
        for name, text in [("200,000 facts", facts(200_000)), ("20,000 rules", rules(20_000))]:
            file.write_text(text)
            for label, goal in [(name, "true"), ("and calls", "run")]:
                commands = {system: with_goal([it], goal, file) for system, it in systems.items()}
                costs = least(options.rounds, commands, seconds_and_megabytes)
                (ours, our_size), (theirs, their_size) = costs["caprolog"], costs["swipl"]
                ratio = f"{theirs / ours:.1f}"
                table.row(label, f"{ours:.2f}", ratio, f"{our_size:.0f}", f"{their_size:.0f}")
