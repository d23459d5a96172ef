"""The classic and the everyday programs, as texts that every system can load.

In each, bench_main/0 reads a number, runs the program that many times, and prints the last result.
"""

import argparse
import re
from pathlib import Path

from .measure import PROGRAMS, Failure

CLASSIC = (
    "boyer browse cal chat_parser crypt ham meta_qsort nand nrev poly_10 qsort queens queensn "
    "query sendmore tak zebra"
).split()
EVERYDAY = sorted(path.stem for path in (PROGRAMS / "everyday").glob("*.pl"))
REALISTIC = sorted(path.stem for path in (PROGRAMS / "realistic").glob("*.pl"))

DRIVER = """
bench_times(N) :- between(2, N, _), once(benchmark(false)), fail.
bench_times(_) :- benchmark(true), {witness}.
bench_main :- read(N), bench_times(N).
"""
EVERYDAY_ENTRY = "benchmark(Show) :- run(Result), ( Show == true -> write(Result), nl ; true ).\n"

# These programs print nothing, so one more goal gives a result R to compare.
WITNESS = {
    "browse": "init(9, 10, 4, [[a,b],[b,[a]]], S), randomize(S, T, 21), "
    "findall(X-Y, match([a,b,a], [star(X),a,star(Y)]), M), R = T-M",
    "chat_parser": "findall(T, (question(Q), determinate_say(Q, T)), R)",
    "nrev": "nrev([1,2,3,4,5], R)",
    "poly_10": "test_poly(P), poly_exp(10, P, R)",
}


def add_classic_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--classic-folder",
        type=Path,
        default="/usr/share/doc/gprolog-doc/examples/ExamplesPl",
        metavar="FOLDER",
        help="GNU Prolog's ExamplesPl; by default where Debian's gprolog-doc puts it",
    )


def classic(folder: Path, name: str) -> str:
    try:
        text = (folder / f"{name}.pl").read_text("latin-1").replace(":- include(common).", "")
    except OSError as error:
        hint = "install gprolog-doc, or give --classic-folder"
        raise Failure(f"{error.filename}: {error.strerror}; {hint}") from error
    if name == "nrev":  # Time the program's own append, and print no timings.
        text = text.replace("\tappend(", "\tmy_append(")
        text = text.replace("bench(2500, ShowResult)", "bench(2500, false)")
    if name == "chat_parser":  # string/1 is a type test in SWI-Prolog.
        text = re.sub(r"\bstring\(", "question(", text)
    if name == "query":  # Its silent clause answers to `fail`, where the others take `false`.
        text = text.replace("query(fail)", "query(false)")
    witness = f"{WITNESS[name]}, !, write(R), nl" if name in WITNESS else "!"
    flag = ":- set_prolog_flag(double_quotes, codes).\n"
    return flag + text + "get_cpu_time(0).\n" + DRIVER.format(witness=witness)


def everyday(name: str, folder: str = "everyday") -> str:
    text = (PROGRAMS / folder / f"{name}.pl").read_text()
    return text + EVERYDAY_ENTRY + DRIVER.format(witness="!")


def iterations(count: int) -> str:
    """The standard input that asks for that many runs."""
    return f"{count}.\n"


def answer(output: str) -> str:
    """The output without the numbers of variables, which differ between systems."""
    return re.sub(r"\b_[A-Z]?\d+", "_", output)
