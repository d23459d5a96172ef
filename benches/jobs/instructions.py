"""Compares two caprolog binaries by the instructions that callgrind counts.

Counts barely move between runs, so they show a change that is too small to time. Each classic and
everyday program runs a fixed number of iterations, less a one-iteration run; start-up is counted
whole. A ratio below 1 means that --binary runs fewer instructions than --against.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from . import suites
from .measure import Failure, count_instructions
from .options import add_binary, add_only, chosen

STARTUP_GOALS = ["save_the_goat", "true"]

# The iterations that are counted, where one would be lost in the noise of start-up.
ITERATIONS = {"crypt": 10, "meta_qsort": 5, "nand": 2, "qsort": 50, "query": 20}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_binary(parser)
    parser.add_argument("--against", required=True, metavar="BINARY", help="the other caprolog")
    add_only(parser)
    suites.add_classic_folder(parser)


def count_program(binary: str, program: Path) -> tuple[int, str]:
    # What is compiled to native code depends on the clock.
    command = [binary, str(program), "-g", "set_prolog_flag(native, false), bench_main"]
    once, _ = count_instructions(command, suites.iterations(1))
    count = 1 + ITERATIONS.get(program.stem, 1)
    many, output = count_instructions(command, suites.iterations(count))
    if many <= once:
        raise Failure(f"further iterations of {program.stem} cost nothing on {binary}")
    return many - once, suites.answer(output)


def count_startup(binary: str, goal: str) -> tuple[int, str]:
    return count_instructions([binary, "-g", goal])


def count_row(options: argparse.Namespace, name: str, folder: Path) -> list[tuple[int, str]]:
    """The count and the output of each binary. They run at once, which does not change a count."""
    binaries = [options.binary, options.against]
    with ProcessPoolExecutor(2) as pool:
        if name in STARTUP_GOALS:
            return list(pool.map(count_startup, binaries, [name, name]))
        program = folder / f"{name}.pl"
        if name in suites.CLASSIC:
            program.write_text(suites.classic(options.classic_folder, name))
        else:
            program.write_text(suites.everyday(name))
        return list(pool.map(count_program, binaries, [program, program]))


def run(options: argparse.Namespace) -> None:
    groups = {"classic": suites.CLASSIC, "everyday": suites.EVERYDAY, "start-up": STARTUP_GOALS}
    wanted = chosen(options, (name for names in groups.values() for name in names))
    print(f"{'':24}{'binary':>16}{'against':>16}{'ratio':>8}")
    differing = []
    with tempfile.TemporaryDirectory() as folder:
        for group, names in groups.items():
            ratios = []
            for name in (name for name in names if name in wanted):
                (ours, our_output), (theirs, their_output) = count_row(options, name, Path(folder))
                if our_output != their_output:
                    differing.append(name)
                ratios.append(ours / theirs)
                print(f"{name:24}{ours:16,}{theirs:16,}{ratios[-1]:8.3f}", flush=True)
            if ratios:
                print(f"{group + ', geometric mean':56}{geometric_mean(ratios):8.3f}\n")
    if differing:
        raise Failure(f"the two binaries print different answers for {', '.join(differing)}")
