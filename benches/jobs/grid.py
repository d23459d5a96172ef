"""Checks grid_path/5 against a Moving AI map's published optimal costs, and times it.

The baseline is programs/textbook_astar.pl on `swipl -O`, over the same scenarios in the same run.
Times are CPU times of the whole process, loading included, the least of --rounds.
"""

import argparse
import tempfile
from pathlib import Path

from .measure import PROGRAMS, Command, Failure, least, succeed
from .options import add_comparison, optimised_swipl, positive, with_goal

DRIVER = """
optimal(Map) :-
    scenario(From, To, Best),
    once(grid_path(From, To, _, Cost, [map(Map)])),
    abs(Cost - Best) < 0.01.
main(File) :-
    grid_load(File, Map),
    aggregate_all(count, optimal(Map), Right),
    aggregate_all(count, scenario(_, _, _), All),
    format("~d of ~d optimal~n", [Right, All]).
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("map", type=Path, help="NAME.map, with NAME.map.scen beside it")
    add_comparison(parser, rounds=2)
    add("--step", type=positive, default=10, help="take every Nth scenario; default: 10")
    add("--check-only", action="store_true", help="check the costs, and time nothing")
    add("--need", type=float, default=0, help="the least speed-up for status 0")


def scenarios(map_file: Path, step: int) -> list[str]:
    file = Path(f"{map_file}.scen")
    try:
        lines = file.read_text(errors="replace").splitlines()[1:]
    except OSError as error:
        raise Failure(f"{file}: {error.strerror}") from error
    rows = [line.split("\t") for line in lines if line.strip()]
    if not rows or any(len(row) != 9 for row in rows):
        raise Failure(f"{file} is not a Moving AI scenario file")
    return ["scenario({}-{}, {}-{}, {}).\n".format(*row[4:]) for row in rows[::step]]


def quoted(path: Path) -> str:
    return "'" + str(path).replace("\\", "\\\\").replace("'", "\\'") + "'"


def run(options: argparse.Namespace) -> None:
    facts = scenarios(options.map, options.step)
    expected = f"{len(facts)} of {len(facts)} optimal"

    def seconds(command: Command) -> float:
        done = succeed(command)
        if done.output.strip() != expected:
            raise Failure(f"{command[0]} printed {done.output.strip()!r}")
        return done.seconds

    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "scenarios.pl")
        program.write_text("".join(facts) + DRIVER)
        ours = with_goal([options.binary], f"main({quoted(options.map)})", program)
        if options.check_only:
            seconds(ours)
            print(f"{options.map.name}: {expected}")
            return
        goal = f"textbook({quoted(options.map)}, {options.step})"
        theirs = with_goal(optimised_swipl(options), goal, PROGRAMS / "textbook_astar.pl")
        times = least(options.rounds, {"caprolog": ours, "textbook": theirs}, seconds)
    ratio = times["textbook"] / times["caprolog"]
    print(f"{options.map.name}: {expected}, {ratio:.1f} times as fast as textbook A* on swipl -O")
    if ratio < options.need:
        raise Failure(f"the speed-up is below {options.need}")
