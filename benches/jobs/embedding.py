"""Builds and runs embedding.rs: the cost of an engine, a query, a host call and a fork."""

import argparse

from .measure import ROOT, show


def add_options(parser: argparse.ArgumentParser) -> None:
    """There are none, because cargo builds what it measures."""


def run(options: argparse.Namespace) -> None:
    show(["cargo", "bench", "--manifest-path", str(ROOT / "Cargo.toml"), "--bench", "embedding"])
