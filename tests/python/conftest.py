"""The tests of the Python package. `.ci/python` runs them against an installed wheel."""

import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

import caprolog

Process = subprocess.Popen[str]
Start = Callable[[str], Process]


@pytest.fixture
def engine() -> caprolog.Engine:
    return caprolog.Engine(time_limit=60)


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def start() -> Iterator[Start]:
    """Starts a script that has an `engine` in an interpreter of its own."""
    processes = []

    def start(script: str) -> Process:
        prelude = (
            "import caprolog, os, signal, sys, threading, time\n"
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            "engine = caprolog.Engine()\n"
        )
        command = [sys.executable, "-X", "dev", "-c", prelude + textwrap.dedent(script)]
        pipe = subprocess.PIPE
        processes.append(subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()
