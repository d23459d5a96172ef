"""Times library(rules) beside CLIPS (Debian's package clips), and takes their peak memory.

A time is the CPU time of the whole process, the least of --rounds. Both must print the same. The
last line says how much longer `orders` takes at ten times its size.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import geometric_mean

from .measure import PROGRAMS, Command, Failure, least, seconds_and_megabytes, succeed
from .options import add_binary, add_only, chosen, positive
from .table import Table

FOLDER = PROGRAMS / "rules"
SIZES = {"seating": 128, "closure": 500, "orders": 100_000}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_binary(parser)
    parser.add_argument("--clips", default="clips", help="CLIPS's executable")
    parser.add_argument("--rounds", type=positive, default=3, help="default: 3")
    add_only(parser)


def ours(options: argparse.Namespace, name: str, size: int) -> Command:
    return [options.binary, str(FOLDER / f"{name}.pl"), "-g", f"run({size})"]


def compare(options: argparse.Namespace, name: str, batch: Path, table: Table) -> float:
    batch.write_text(f'(load* "{FOLDER / name}.clp")\n(reset)\n(go {SIZES[name]})\n(exit)\n')
    commands = {
        "caprolog": ours(options, name, SIZES[name]),
        "clips": [options.clips, "-f2", str(batch)],
    }
    outputs = {succeed(command).output.strip() for command in commands.values()}
    if len(outputs) > 1:
        raise Failure(f"the results of {name} differ: {sorted(outputs)}")
    figures = least(options.rounds, commands, seconds_and_megabytes)
    (our_time, our_size), (their_time, their_size) = figures["caprolog"], figures["clips"]
    # GNU time counts in hundredths of a second.
    ratio = their_time / max(our_time, 0.01)
    table.row(name, f"{ratio:.1f}", f"{our_size:.0f}", f"{their_size:.0f}")
    return ratio


def run(options: argparse.Namespace) -> None:
    names = chosen(options, SIZES)
    table = Table("program", "times as fast", "caprolog MB", "CLIPS MB")
    with tempfile.TemporaryDirectory() as folder:
        ratios = [compare(options, name, Path(folder, "run.bat"), table) for name in names]
    table.row("geometric mean", f"{geometric_mean(ratios):.1f}", "", "")
    if "orders" in names:
        sizes = {"usual": SIZES["orders"], "large": 10 * SIZES["orders"]}
        commands = {it: ours(options, "orders", size) for it, size in sizes.items()}
        figures = least(options.rounds, commands, seconds_and_megabytes)
        growth = figures["large"][0] / figures["usual"][0]
        print(f"\nTen times the orders take {growth:.0f} times as long.")
