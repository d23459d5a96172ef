"""Running a command, and taking its time, its memory or its count of instructions."""

import os
import re
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "benches/programs"
CPU_SECONDS_ALLOWED = 600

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


def limit_cpu_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_ALLOWED, CPU_SECONDS_ALLOWED))


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def attempt(command: Command, stdin: str = "", folder: Path | None = None) -> Run:
    """Runs a command to its end, whatever its status."""
    require(command[0])
    before = children_seconds()
    done = subprocess.run(
        command,
        cwd=folder,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        preexec_fn=limit_cpu_time,
        # GNU Prolog's heap cannot grow; this is its size in kilobytes.
        env={**os.environ, "GLOBALSZ": "262144"},
    )
    return Run(children_seconds() - before, done.stdout, done.stderr, done.returncode)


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
