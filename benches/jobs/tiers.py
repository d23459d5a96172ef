"""Shows what native code costs a run that is too short to gain from it.

Each program runs for several lengths of time, with and without --no-native. A figure is the CPU
time of the whole default run over that of the interpreter alone, each the least of --rounds.
"""

import argparse
import tempfile
from pathlib import Path

from . import suites
from .measure import Command, Failure, least, succeed
from .options import add_binary, add_only, chosen, positive, with_goal

MILLISECONDS = (10, 25, 50, 100, 250)


def add_options(parser: argparse.ArgumentParser) -> None:
    add_binary(parser)
    add_only(parser)
    suites.add_classic_folder(parser)
    parser.add_argument("--rounds", type=positive, default=5, help="default: 5")
    parser.add_argument("--most", type=float, default=0, help="the greatest figure for status 0")


def ratios(options: argparse.Namespace, program: Path) -> list[float]:
    tiers = {
        "default": with_goal([options.binary], "bench_main", program),
        "interpreter": with_goal([options.binary, "--no-native"], "bench_main", program),
    }

    def seconds(count: int, rounds: int) -> dict[str, float]:
        def measure(command: Command) -> float:
            return succeed(command, suites.iterations(count)).seconds

        return least(rounds, tiers, measure)

    count, start = 2, seconds(1, 2)["interpreter"]
    while (spent := seconds(count, 1)["interpreter"] - start) < 0.03:
        count *= 4
    counts = [max(1, round((count - 1) * length / 1000 / spent)) for length in MILLISECONDS]
    times = [seconds(count, options.rounds) for count in counts]
    return [time["default"] / time["interpreter"] for time in times]


def run(options: argparse.Namespace) -> None:
    names = chosen(options, [*suites.CLASSIC, *suites.EVERYDAY, *suites.REALISTIC])
    print(f"{'':14}", *(f"{length:4} ms" for length in MILLISECONDS))
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            program = Path(folder, f"{name}.pl")
            if name in suites.CLASSIC:
                program.write_text(suites.classic(options.classic_folder, name))
            else:
                kind = "everyday" if name in suites.EVERYDAY else "realistic"
                program.write_text(suites.everyday(name, kind))
            row = ratios(options, program)
            print(f"{name:14}", *(f"{ratio:7.2f}" for ratio in row), flush=True)
            worst = max(worst, *row)
    print(f"the greatest is {worst:.2f}")
    if worst > options.most > 0:
        raise Failure(f"a figure is above {options.most}")
