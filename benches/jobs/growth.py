"""Shows how much longer each job of programs/growth.pl takes at ten times its size."""

import argparse

from .measure import PROGRAMS, show
from .options import add_binary, with_goal


def add_options(parser: argparse.ArgumentParser) -> None:
    add_binary(parser)


def run(options: argparse.Namespace) -> None:
    show(with_goal([options.binary], "main", PROGRAMS / "growth.pl"))
