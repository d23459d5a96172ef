"""Times the documented predicates one by one beside `swipl -O`, at two sizes.

It prints the rows of programs/predicates/rows.pl on which caprolog is slower than --below allows.
A time is that of one turn of a loop that runs for --seconds or more, the least of --rounds.
"""

import argparse
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

from .measure import PROGRAMS, ROOT, Command, Failure, attempt, succeed
from .options import add_comparison, add_only, chosen, optimised_swipl, with_goal

DRIVER = PROGRAMS / "predicates/driver.pl"
ROWS = PROGRAMS / "predicates/rows.pl"
SIZES = (50, 1000)

# Why the predicates of these libraries have no rows.
LIBRARIES_LEFT_OUT = {
    "timed by the job constraints": "clpfd clpfd/sets",
    "the operating system takes the time": "process",
    "not in SWI-Prolog; see the job grid": "goat grid search",
    "older names for what has a row": "backcomp charsio codesio ctypes edinburgh oset quintus "
    "readln writef",
    "run once in a program, or for a person at a terminal": "ansi_term arithmetic debug main "
    "optparse persistency plunit portray_text record settings shell statistics tty",
    "threads take turns on one core, unlike SWI-Prolog's": "thread",
}
ONE_OFF = re.compile(
    r"abolish|abort|apropos|at_halt|autoload|compil|create_|debug|det$|discontig|encoding|ensure_"
    r"|expects|export|get_single|halt|help|if$|import|include|initiali|leash|license|list_undef"
    r"|load_|make$|meta_pred|module|multifile|no(debug|profile|spy)|on_signal|predicate_opt|prompt"
    r"|public|re(define|export|quire)|set_prolog_[Igs]|shell|sleep|source_|spy|style|table$|thread_"
    r"|trac|trim_|tty|unload|untable|volatile"
)


def add_options(parser: argparse.ArgumentParser) -> None:
    add_comparison(parser, rounds=2)
    add_only(parser)
    add = parser.add_argument
    add("--seconds", type=float, default=0.01, help="default: 0.01")
    add("--below", type=float, default=1, help="show the rows with a lower ratio; default: 1")
    add("--uncovered", action="store_true", help="list the predicates that have no row instead")


def documented() -> list[tuple[str, str, int]]:
    """The library, name and arity of each predicate in the reference."""
    found, library = [], ""
    for line in (ROOT / "docs/reference.md").read_text().splitlines():
        if heading := re.match(r"## library\((.*)\)", line):
            library = heading[1]
        for name, args, grammar in re.findall(r"\*\*`(\w+|[^\w\s(`]+)(\(.*\))?(//)?", line):
            found.append((library, name, len(re.findall(r"^\(|, ", args)) + len(grammar)))
    return found


def show_uncovered(used: set[str]) -> None:
    names = {indicator.rpartition("/")[0] for indicator in used}
    reasons = {it: why for why, them in LIBRARIES_LEFT_OUT.items() for it in them.split()}
    groups, predicates = defaultdict(list), documented()
    for library, name, arity in predicates:
        if f"{name}/{arity}" in used:
            continue
        if library in reasons:
            why = reasons[library]
        elif name in names:
            why = "another arity has a row"
        elif name == "undo":
            why = "crashes SWI-Prolog 9.2.9 in this loop"
        elif ONE_OFF.match(name):
            why = "declares, loads, debugs, waits or ends the program"
        else:
            why = "no row has been written"
        groups[why].append(f"{name}/{arity}")
    missing = sum(map(len, groups.values()))
    print(f"{len(predicates) - missing} of {len(predicates)} predicates are in a row")
    for why, indicators in groups.items():
        print(f"\n{why} ({len(indicators)}):", *indicators)


def times(
    options: argparse.Namespace, system: Command, numbers: list[int]
) -> dict[tuple[int, int], float]:
    """Seconds by row and size. A row that fails, throws or takes seconds is missing."""
    goal = f"time_rows('{ROWS}', {list(SIZES)}, {options.seconds:f})"
    found: dict[tuple[int, int], float] = {}
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory() as folder:
            done = attempt(with_goal(system, goal, DRIVER), f"{numbers}.\n", Path(folder))
        if done.status != 0:
            raise Failure(f"{system[0]} ended with status {done.status}\n{done.messages}".rstrip())
        for number, size, seconds in re.findall(r"^(\d+) (\d+) (\S+)$", done.output, re.MULTILINE):
            key = int(number), int(size)
            found[key] = min(float(seconds), found.get(key, float("inf")))
    return found


def run(options: argparse.Namespace) -> None:
    binary = [str(Path(options.binary).resolve())]
    listing = succeed(with_goal(binary, f"list_rows('{ROWS}')", DRIVER)).output
    rows = [line.split("\t") for line in listing.splitlines()]
    if options.uncovered:
        return show_uncovered({indicator for row in rows for indicator in row[2:]})
    number_of = {row[1]: int(row[0]) for row in rows}
    numbers = {text: number_of[text] for text in chosen(options, number_of)}
    systems = binary, optimised_swipl(options)
    ours, theirs = (times(options, system, list(numbers.values())) for system in systems)

    print(f"at sizes {SIZES}: caprolog's microseconds, and times as fast as swipl -O")
    ratios = {key: theirs[key] / ours[key] for key in ours.keys() & theirs.keys()}
    for text, number in numbers.items():
        keys = [(number, size) for size in SIZES]
        if any(key not in ratios for key in keys):
            culprit = "swipl" if all(key in ours for key in keys) else "caprolog"
            print(f"{f'no time from {culprit}':32}  {text}")
        elif min(ratios[key] for key in keys) < options.below:
            print(*(f"{ours[key] * 1e6:9.2f}{ratios[key]:6.2f} " for key in keys), "", text, sep="")
    if ratios:
        slower = {number for (number, _), ratio in ratios.items() if ratio < 1}
        share = f"{len(slower) / len(numbers):.0%} are slower at one of the sizes"
        print(f"{len(numbers)} rows; {share}; geometric mean {geometric_mean(ratios.values()):.2f}")
