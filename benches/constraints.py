#!/usr/bin/env python3
"""Times run/0 of each program in benches/programs on caprolog and on `swipl -O`.

Each figure is the CPU time of one call, without start-up and loading: the least of several
rounds, in each of which the two systems take turns. The last row is the time to load clpfd.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

BENCHES = Path(__file__).resolve().parent

# Both goals print seconds. The first calls run/0 until half a second has gone by.
TIME_RUN = """
    statistics(cputime, Start), between(1, inf, Calls),
    ( \\+ run -> throw(run_failed) ; true ),
    statistics(cputime, Now), Now - Start >= 0.5, !,
    Each is (Now - Start) / Calls, format('~9f~n', [Each])"""
TIME_LOAD = """
    statistics(cputime, Start), use_module(library(clpfd)), statistics(cputime, Now),
    Taken is Now - Start, format('~9f~n', [Taken])"""


def seconds(command: list[str]) -> float:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"{command[0]} ended with status {done.returncode}:\n{done.stderr}")
    return float(done.stdout.split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=str(BENCHES.parent / "target/release/caprolog"))
    parser.add_argument("--swipl", default="swipl")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", type=re.compile, default="", help="a pattern for row names")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    systems: list[list[str]] = [[options.binary], [options.swipl, "-O", "-f", "none"]]
    programs = sorted((BENCHES / "programs").glob("*.pl"))
    rows = {program.stem: (TIME_RUN, [str(program)]) for program in programs}
    rows["load clpfd"] = (TIME_LOAD, [])

    print(f"{'':14}{'caprolog ms':>14}{'swipl -O ms':>14}{'ratio':>9}")
    for name, (goal, files) in rows.items():
        if not options.only.search(name):
            continue
        commands = [[*system, "-g", goal, "-t", "halt", *files] for system in systems]
        rounds = [[seconds(command) for command in commands] for _ in range(options.rounds)]
        ours, theirs = (min(times) for times in zip(*rounds))
        print(f"{name:14}{ours * 1000:14.3f}{theirs * 1000:14.3f}{theirs / ours:9.1f}", flush=True)


if __name__ == "__main__":
    main()
