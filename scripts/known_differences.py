"""The differences from SWI-Prolog that docs/differences.md explains, under the same names."""

import math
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
        re.fullmatch(r"throws type_error\((atom|atomic|string|text),\[\]\)", case.theirs)
        is not None
        or case.theirs == "throws format_argument_type(a,[])"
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
    is_count = case.theirs.startswith("throws representation_error") or case.call.name in (
        ">>",
        "sort",
    )
    return is_count and bool(re.search(r"\d{19}", case.call.goal))


def exact_digits(case: Comparison) -> bool:
    has_long_integer = re.search(r"~\S*f.*\d{16}", case.call.goal) is not None
    return has_long_integer and case.agrees_after(r"\d", "0")


def last_digits(case: Comparison) -> bool:
    found = [re.fullmatch(r"\['X'= ?(-?\d+\.[\de+-]+)\]\.", it) for it in (case.ours, case.theirs)]
    values = [float(it[1]) for it in found if it]
    return len(values) == 2 and math.isclose(*values, rel_tol=1e-8)


def outside_the_domain(case: Comparison) -> bool:
    is_refused = any(it.startswith("throws ") for it in (case.ours, case.theirs))
    return is_refused and case.call.name in ("getbit", "powm", "lgamma", "succ")


def is_no_set(case: Comparison) -> bool:
    return case.call.name.startswith("ord_") and case.call.has_wrong_argument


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
    "exact digits": exact_digits,
    "tabs": lambda case: r"\t" in case.ours and case.agrees_after(" +", " "),
    "last digits": last_digits,
    "spaces in a number": lambda case: (
        bool(re.search(r"\d \d", case.ours)) and case.agrees_after(r"[' ]", "")
    ),
    "outside the domain": outside_the_domain,
    "sets that are no sets": is_no_set,
    "infinite operands": infinite_operand,
    "character classes": character_classes,
    "another error for a wrong argument": other_error,
    "error or failure for a wrong argument": error_or_failure,
}
