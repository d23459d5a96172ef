"""Scores `caprolog --iso` on files of conformity cases.

A file is TOML. Each [[case]] has a `name`, and takes the keys that it lacks from [defaults]. It
loads `program` and runs `goal`, with `stdin` as its input, in a new folder that holds the texts of
the table `files`. It passes if the status is 0 and the output, last newlines aside, equals `stdout`
or matches the pattern `stdout_re`.
"""

import argparse
import os
import re
import tempfile
from pathlib import Path
from typing import Any

import tomllib

from .measure import Failure, attempt
from .options import add_binary

Case = dict[str, Any]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    add_binary(parser)


def read_cases(file: Path) -> list[Case]:
    try:
        document = tomllib.loads(file.read_text("utf-8"))
    except (OSError, ValueError) as error:
        raise Failure(f"cannot read {file}: {error}") from error
    cases = [document.get("defaults", {}) | case for case in document.get("case", [])]
    if not cases:
        raise Failure(f"{file} has no cases")
    for number, case in enumerate(cases, 1):
        if {"name", "program", "goal"} - case.keys() or not {"stdout", "stdout_re"} & case.keys():
            raise Failure(f"case {number} of {file} lacks a name, a program, a goal or an output")
    return cases


def passes(binary: str, case: Case) -> bool:
    command = [binary, "--iso", "--time-limit", "10", "case.pl", "-g", case["goal"]]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {**case.get("files", {}), "case.pl": case["program"]}.items():
            Path(folder, Path(name).name).write_bytes(text.encode())
        done = attempt(command, case.get("stdin", ""), Path(folder))
    output = done.output.rstrip("\n")
    equal = output == case.get("stdout", output).rstrip("\n")
    if done.status == 0 and equal and re.fullmatch(case.get("stdout_re", ".*"), output, re.DOTALL):
        return True
    print(f"{case['name']} failed, with status {done.status} and output {output[:200]!r}")
    return False


def run(options: argparse.Namespace) -> None:
    # The cases run in another folder, where a relative path would not hold.
    binary = os.path.abspath(options.binary) if os.sep in options.binary else options.binary
    failed = 0
    for file in options.files:
        results = [passes(binary, case) for case in read_cases(file)]
        print(f"{file.name}: {sum(results)} of {len(results)}", flush=True)
        failed += results.count(False)
    if failed:
        raise Failure(f"{failed} of the cases failed")
