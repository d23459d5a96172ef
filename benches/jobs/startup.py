"""Times starting and saving the goat, beside the time that swipl takes to start and stop.

The times are hyperfine's, by the clock. The peak memory is the least of --rounds.
"""

import argparse
import shlex

from .measure import least, seconds_and_megabytes, show
from .options import add_comparison, with_goal


def add_options(parser: argparse.ArgumentParser) -> None:
    add_comparison(parser, rounds=3)


def run(options: argparse.Namespace) -> None:
    commands = {
        "caprolog": [options.binary, "-g", "save_the_goat"],
        "swipl": with_goal([options.swipl], "true"),
    }
    peaks = least(options.rounds, commands, lambda command: seconds_and_megabytes(command)[1])
    show(["hyperfine", "-N", *map(shlex.join, commands.values())])
    print("\npeak memory:", ", ".join(f"{name} {size:.1f} MB" for name, size in peaks.items()))
