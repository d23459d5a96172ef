"""Running a command, and taking its time, its memory or its count of instructions."""

import os
import re
import resource
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "benches/programs"
# By the clock: under a limit on CPU time, Linux counts a process's CPU time only in whole ticks.
SECONDS_ALLOWED = 600

Command = list[str]
Figure = TypeVar("Figure", float, tuple[float, float])


class Failure(Exception):
    """Why a benchmark has no figure, or one below what was asked for."""


@dataclass(frozen=True)
class Run:
    seconds: float
    """The CPU time of the whole process."""
    output: str
    messages: str
    status: int


def require(program: str) -> None:
    if not shutil.which(program):
        raise Failure(f"cannot find the program {program}")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def attempt(command: Command, stdin: str = "", folder: Path | None = None) -> Run:
    """Runs a command to its end, whatever its status."""
    require(command[0])
    before = children_seconds()
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        # So that a program under `time` ends with it.
        process_group=0,
        # GNU Prolog's heap cannot grow; this is its size in kilobytes.
        env={**os.environ, "GLOBALSZ": "262144"},
    ) as process:
        try:
            output, messages = process.communicate(stdin, SECONDS_ALLOWED)
        except subprocess.TimeoutExpired as error:
            raise Failure(f"{command[0]} took more than {SECONDS_ALLOWED} s") from error
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    return Run(children_seconds() - before, output, messages, process.returncode)


def succeed(command: Command, stdin: str = "") -> Run:
    """Runs a command that must end with status 0."""
    run = attempt(command, stdin)
    if run.status != 0:
        raise Failure(f"{command[0]} ended with status {run.status}\n{run.messages}".rstrip())
    return run


def show(command: Command) -> None:
    """Runs a command that prints its own figures."""
    require(command[0])
    if status := subprocess.run(command, stdin=subprocess.DEVNULL).returncode:
        raise Failure(f"{command[0]} ended with status {status}")


def seconds_and_megabytes(command: Command) -> tuple[float, float]:
    """CPU time and peak memory. GNU time forks, so that Python's own size is not counted."""
    require(command[0])
    run = succeed(["time", "-f", "%U %S %M", *command])
    user, system, kilobytes = map(float, run.messages.split()[-3:])
    return user + system, kilobytes / 1024


def count_instructions(command: Command, stdin: str = "") -> tuple[int, str]:
    """How many instructions the whole process runs under callgrind, and its output."""
    require(command[0])
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder, "profile")
        valgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile}"]
        run = succeed([*valgrind, *command], stdin)
        total = re.search(rb"^(?:summary|totals): (\d+)", profile.read_bytes(), re.MULTILINE)
    if not total:
        raise Failure(f"callgrind gave no count for {command[0]}")
    return int(total[1]), run.output


def least(
    rounds: int, commands: Mapping[str, Command], measure: Callable[[Command], Figure]
) -> dict[str, Figure]:
    """Each command's least figure. They take turns, so that a busy spell falls on all alike."""
    taken = [{name: measure(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(figures[name] for figures in taken) for name in commands}
