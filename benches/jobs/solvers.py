"""Times CHR, clpb and clpq beside `swipl -O`, as the job `tabling` does its programs."""

import argparse

from .tabling import compare


def run(options: argparse.Namespace) -> None:
    compare(options, "solvers")
