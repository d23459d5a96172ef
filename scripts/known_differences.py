"""The differences from SWI-Prolog that docs/differences.md explains, under the same names."""

from collections.abc import Callable
from dataclasses import dataclass

from generated_calls import Call


@dataclass(frozen=True)
class Comparison:
    call: Call
    ours: str
    theirs: str


KNOWN: dict[str, Callable[[Comparison], bool]] = {}
