#!/usr/bin/env python3
"""Times the consulting of large files on caprolog and on swipl, and takes their peak memory.

Each figure covers the whole process, and is the least of several rounds, in each of which the two
systems take turns. Both put off some work until a predicate is called, so a second row for each
file also calls every predicate once.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

BINARY = Path(__file__).resolve().parent.parent / "target/release/caprolog"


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
    run = f"forall(between(0, {count // 4 - 1}, N), (atom_concat(step, N, P), \\+ call(P, a, [0], _)))"
    return "".join(clauses) + f"run :- {run}.\n"


def cost(command: list[str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes. GNU time forks, so that Python's own size is not counted."""
    timed = ["time", "-f", "%U %S %M", *command]
    done = subprocess.run(timed, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return user + system, kilobytes / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=str(BINARY))
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "program.pl")
        for name, text in [("200,000 facts", facts(200_000)), ("20,000 rules", rules(20_000))]:
            file.write_text(text)
            for label, goal in [(name, "true"), ("  and calls", "run")]:
                commands = [[it, "-g", goal, "-t", "halt", str(file)] for it in (args.binary, "swipl")]
                rounds = [[cost(command) for command in commands] for _ in range(args.rounds)]
                (ours, our_size), (theirs, their_size) = (min(costs) for costs in zip(*rounds))
                print(
                    f"{label:14} caprolog {ours:.2f} s {our_size:.0f} MB   "
                    f"swipl {theirs:.2f} s {their_size:.0f} MB   {theirs / ours:.1f} times as fast"
                )


if __name__ == "__main__":
    main()
