"""The differences from SWI-Prolog that docs/differences.md explains, under the same names."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from generated_calls import Call


@dataclass(frozen=True)
class Comparison:
    call: Call
    ours: str
    theirs: str

    def agrees_after(self, pattern: str, replacement: str) -> bool:
        return re.sub(pattern, replacement, self.ours) == re.sub(pattern, replacement, self.theirs)


def nil_is_an_atom(case: Comparison) -> bool:
    return (
        re.fullmatch(r"throws type_error\((atom|atomic|string|text),\[\]\)", case.theirs) is not None
        or case.call.goal.startswith("atom_length([]")
        or case.agrees_after(r"'\[\]'", "[]")
    )


def other_error(case: Comparison) -> bool:
    both_refuse = all(it.startswith("throws ") for it in (case.ours, case.theirs))
    return case.call.has_wrong_argument and both_refuse


def error_or_failure(case: Comparison) -> bool:
    outcomes = sorted(it.split()[0] for it in (case.ours, case.theirs))
    return case.call.has_wrong_argument and outcomes == ["false", "throws"]


def infinite_operand(case: Comparison) -> bool:
    return re.search(r"\b(inf|nan)\b", case.call.goal) is not None and (
        case.theirs.startswith("throws evaluation_error") or case.agrees_after(r"-?0\.0", "0")
    )


def huge_count(case: Comparison) -> bool:
    return case.theirs.startswith("throws representation_error") and bool(
        re.search(r"\d{19}", case.call.goal)
    )


def character_classes(case: Comparison) -> bool:
    return case.call.name in ("char_type", "code_type") and (
        case.theirs.count("csymf") == 2 or bool(re.search(r"quote|period", case.call.goal))
    )


KNOWN: dict[str, Callable[[Comparison], bool]] = {
    "[] is an atom": nil_is_an_atom,
    "the dot is no operator": lambda case: case.agrees_after(r"\('\.'\)", "'.'"),
    "names of variables": lambda case: case.agrees_after(r"_G?\d+", "_"),
    "causes of syntax errors": lambda case: case.agrees_after(r"syntax_error\(.*", "syntax_error"),
    "counts beyond 64 bits": huge_count,
    "infinite operands": infinite_operand,
    "character classes": character_classes,
    "another error for a wrong argument": other_error,
    "error or failure for a wrong argument": error_or_failure,
}
