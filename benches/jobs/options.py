"""The options that several jobs take, and the command lines that follow from them."""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path

from .measure import ROOT, Command, Failure


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def add_binary(parser: argparse.ArgumentParser) -> None:
    default = str(ROOT / "target/release/caprolog")
    parser.add_argument("--binary", default=default, help="default: target/release/caprolog")


def add_swipl(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--swipl", default="swipl", help="SWI-Prolog's executable")


def add_comparison(parser: argparse.ArgumentParser, rounds: int) -> None:
    """The options of a job that times caprolog beside SWI-Prolog."""
    add_binary(parser)
    add_swipl(parser)
    parser.add_argument("--rounds", type=positive, default=rounds, help=f"default: {rounds}")


def add_only(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", type=pattern, default="", metavar="REGEX", help="the rows whose name matches"
    )


def chosen(options: argparse.Namespace, names: Iterable[str]) -> list[str]:
    """The names that --only lets through."""
    matches = [name for name in names if options.only.search(name)]
    if not matches:
        raise Failure(f"no name matches {options.only.pattern}")
    return matches


def optimised_swipl(options: argparse.Namespace) -> Command:
    return [options.swipl, "-O", "-q", "-f", "none"]


def with_goal(system: Command, goal: str, *files: Path) -> Command:
    """Loads the files, runs the goal and exits. caprolog and swipl take the same words."""
    return [*system, "-g", goal, "-t", "halt", *map(str, files)]
