"""Times the classic or the everyday programs beside `swipl -O`, as ratios from one run."""

import argparse
import tempfile
from collections.abc import Mapping
from pathlib import Path
from statistics import geometric_mean

from . import suites
from .measure import Command, Failure, attempt, least, succeed
from .options import add_comparison, add_only, chosen, optimised_swipl, with_goal
from .table import Table

METHOD = """
A time is the CPU time of the process less that of a one-iteration run, the least of --rounds.
A program counts only if it prints what SWI-Prolog prints.
"""
CLASSIC_HELP = "Times GNU Prolog's benchmark programs beside `swipl -O` and gplc.\n" + METHOD
EVERYDAY_HELP = "Times programs that lean on built-ins and libraries beside `swipl -O`.\n" + METHOD
REALISTIC_HELP = "Times whole programs, as users write them, beside `swipl -O`.\n" + METHOD
BASELINE = "swipl -O"
# Its ratio comes from an index that SWI-Prolog lacks, and would swamp a mean.
OUTLIER = "maze"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_comparison(parser, rounds=3)
    add_only(parser)
    add = parser.add_argument
    add("--against", metavar="BINARY", help="a second caprolog, to time in the same run")
    add("--seconds", type=float, default=1.0, help="how long SWI-Prolog runs each program")
    add("--need", type=float, default=0, help="the least geometric mean for status 0")
    add("--need-each", type=float, default=0, help="the least ratio of any program for status 0")


def add_classic_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser)
    suites.add_classic_folder(parser)


def run_classic(options: argparse.Namespace) -> None:
    names = chosen(options, suites.CLASSIC)
    texts = {name: suites.classic(options.classic_folder, name) for name in names}
    compare(options, texts, with_gplc=True)


def run_everyday(options: argparse.Namespace) -> None:
    texts = {name: suites.everyday(name) for name in chosen(options, suites.EVERYDAY)}
    compare(options, texts, with_gplc=False)


def run_realistic(options: argparse.Namespace) -> None:
    names = chosen(options, suites.REALISTIC)
    compare(options, {name: suites.everyday(name, "realistic") for name in names}, with_gplc=False)


def compile_native(program: Path) -> Command:
    source = program.with_name(f"{program.stem}_native.pl")
    source.write_text(program.read_text() + ":- initialization((bench_main, halt)).\n")
    executable = str(source.with_suffix(""))
    succeed(["gplc", "--no-top-level", "--fast-math", "-o", executable, str(source)])
    return [executable]


def commands(options: argparse.Namespace, program: Path, with_gplc: bool) -> dict[str, Command]:
    # halt(0) ends with status 0 even after the warnings that the classic programs draw.
    swipl_goal = "prompt(_, ''), bench_main, halt(0)"
    found = {
        BASELINE: with_goal(optimised_swipl(options), swipl_goal, program),
        "caprolog": with_goal([options.binary], "bench_main", program),
        "interpreted": with_goal([options.binary, "--no-native"], "bench_main", program),
    }
    if options.against:
        found["against"] = with_goal([options.against], "bench_main", program)
    if with_gplc:
        found["gplc"] = compile_native(program)
    return found


def calibrate(command: Command, overhead: float, seconds: float) -> int:
    """How many iterations take about that long."""
    count = 2
    while (spent := succeed(command, suites.iterations(count)).seconds - overhead) < seconds / 4:
        count *= 3
    return max(2, round(count * seconds / spent))


def speedups(options: argparse.Namespace, systems: dict[str, Command]) -> dict[str, float | None]:
    """Each system's speed as a multiple of SWI-Prolog's, or None for a wrong answer."""
    expected = suites.answer(succeed(systems[BASELINE], suites.iterations(1)).output)
    wrong: list[Command] = []

    def seconds(command: Command, count: int) -> float:
        run = attempt(command, suites.iterations(count))
        if run.status != 0 or suites.answer(run.output) != expected:
            wrong.append(command)
        return run.seconds

    once = least(3, systems, lambda command: seconds(command, 1))
    count = calibrate(systems[BASELINE], once[BASELINE], options.seconds)
    many = least(options.rounds, systems, lambda command: seconds(command, count))
    net = {name: max(many[name] - once[name], 1e-3) for name in systems}
    return {
        name: None if command in wrong else net[BASELINE] / net[name]
        for name, command in systems.items()
        if name != BASELINE
    }


def cells(ratios: Mapping[str, float | None]) -> list[str]:
    found = [f"{ratio:.1f}" if ratio else "WRONG ANSWER" for ratio in ratios.values()]
    if "against" in ratios:
        ours, theirs = ratios["caprolog"], ratios["against"]
        found.append(f"{ours / theirs:.2f}" if ours and theirs else "")
    return found


def means(rows: list[dict[str, float]]) -> dict[str, float]:
    return {system: geometric_mean(row[system] for row in rows) for system in rows[0]}


def compare(options: argparse.Namespace, texts: dict[str, str], with_gplc: bool) -> None:
    if not options.seconds > 0:
        raise Failure("--seconds must be above 0")
    print(f"times as fast as {BASELINE}\n")
    table: Table | None = None
    rows: dict[str, dict[str, float]] = {}
    wrong = []
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            program = Path(folder, f"{name}.pl")
            program.write_text(text)
            row = speedups(options, commands(options, program, with_gplc))
            quotient = ["caprolog/against"] if options.against else []
            table = table or Table("program", *row, *quotient)
            table.row(name, *cells(row))
            rows[name] = {system: ratio for system, ratio in row.items() if ratio}
            wrong += [f"{name} on {system}" for system, ratio in row.items() if not ratio]
    if wrong or not table:
        raise Failure(f"wrong answers: {', '.join(wrong)}")
    mean = means(list(rows.values()))
    table.row("geometric mean", *cells(mean))
    if OUTLIER in rows and (others := [row for name, row in rows.items() if name != OUTLIER]):
        table.row(f"without {OUTLIER}", *cells(means(others)))
    if mean["caprolog"] < options.need:
        raise Failure(f"the geometric mean is below {options.need}")
    if min(row["caprolog"] for row in rows.values()) < options.need_each:
        raise Failure(f"a ratio is below {options.need_each}")
