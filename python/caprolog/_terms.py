"""Compound terms and variables. Nothing here recurses, or walks a shared part twice."""

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from ._errors import BadValueError
from ._native import written

# Only shared parts make a repr longer than this, and then it may be astronomically so.
_LONGEST_REPR = 1 << 24
_numbers = itertools.count(1)


class Variable:
    """An unbound variable. Those with the same name are the same, except that each `_` is new.

    Without a name it differs from all others.
    """

    __slots__ = ("_name",)
    __match_args__ = ("name",)

    def __init__(self, name: str | None = None) -> None:
        if not isinstance(name, str | None):
            raise TypeError(f"the name of a variable is a str, not {type(name).__name__}")
        self._name = f"_V{next(_numbers)}" if name is None else name

    @property
    def name(self) -> str:
        """Its name in the query, or else one such as `_V1`."""
        return self._name

    def __eq__(self, other: object) -> bool:
        return self._name == other._name if isinstance(other, Variable) else NotImplemented

    def __hash__(self) -> int:
        return hash((Variable, self._name))

    def __repr__(self) -> str:
        return f"Variable({self._name!r})"

    def __str__(self) -> str:
        return self._name

    def __reduce__(self) -> tuple[Any, ...]:
        return Variable, (self._name,)


class Term:
    """A compound term: `Term("point", 1, 2)` is `point(1, 2)`.

    It matches `case Term("point", (x, y))`, and `str` writes it as `writeq/1` does.
    """

    __slots__ = ("_args", "_name")
    __match_args__ = ("name", "args")

    def __init__(self, name: str, /, *args: Any) -> None:
        if not isinstance(name, str):
            raise TypeError(f"the name of a term is a str, not {type(name).__name__}")
        self._name = name
        self._args = args

    @property
    def name(self) -> str:
        """The name of its functor."""
        return self._name

    @property
    def args(self) -> tuple[Any, ...]:
        """Its arguments."""
        return self._args

    def __eq__(self, other: object) -> bool:
        return _are_equal(self, other) if isinstance(other, Term) else NotImplemented

    def __hash__(self) -> int:
        return _fold(self, _hash_of_leaf, _hash_of_parts)

    def __repr__(self) -> str:
        pieces, length = [], 0
        for piece in _pieces(self):
            pieces.append(piece)
            if (length := length + len(piece)) > _LONGEST_REPR:
                pieces.append("...")
                break
        return "".join(pieces)

    def __str__(self) -> str:
        return written(self)

    def __reduce__(self) -> tuple[Any, ...]:
        rows: list[_Row] = []

        def add(row: _Row) -> int:
            rows.append(row)
            return len(rows) - 1

        _fold(self, lambda it: add((None, it, [])), lambda *row: add(row))
        return _rebuild, (rows,)


# A value's kind and label, and the rows of its parts. A leaf has no kind, and is its own label.
_Row = tuple[type | None, Any, list[int]]


def _split(value: Any) -> tuple[type, Any, Sequence[Any]] | None:
    """The kind, the label and the parts of a value that has parts."""
    if isinstance(value, Term):
        return Term, value._name, value._args
    if isinstance(value, (list, tuple)):
        return list if isinstance(value, list) else tuple, None, value
    return (dict, list(value), list(value.values())) if isinstance(value, dict) else None


def _fold(
    root: Term, of_leaf: Callable[[Any], int], of_parts: Callable[[type, Any, list[int]], int]
) -> int:
    """Gives each value a number from those of its parts."""
    numbers: dict[int, int | None] = {id(root): None}
    stack: list[tuple[Any, type, Any, Iterator[Any], list[int]]]
    stack = [(root, Term, root._name, iter(root._args), [])]
    while True:
        value, kind, label, parts, done = stack[-1]
        for part in parts:
            if id(part) in numbers:
                if (number := numbers[id(part)]) is None:
                    raise BadValueError("the term contains itself")
                done.append(number)
            elif split := _split(part):
                numbers[id(part)] = None
                stack.append((part, split[0], split[1], iter(split[2]), []))
                break
            else:
                done.append(of_leaf(part))
        else:
            stack.pop()
            number = numbers[id(value)] = of_parts(kind, label, done)
            if not stack:
                return number
            stack[-1][4].append(number)


def _hash_of_leaf(value: Any) -> int:
    return hash(value) if isinstance(value, Hashable) else 0


def _hash_of_parts(kind: type, label: Any, parts: list[int]) -> int:
    if kind is dict:
        return hash(frozenset(zip(label, parts, strict=True)))
    return hash((kind, label, *parts))


def _are_equal(first: Any, second: Any) -> bool:
    pending, seen = [(first, second)], set()
    while pending:
        a, b = pending.pop()
        if a is b or (id(a), id(b)) in seen:
            continue
        if not (one := _split(a)) or not (other := _split(b)):
            if a != b:
                return False
            continue
        seen.add((id(a), id(b)))
        if one[0] is not other[0] or len(one[2]) != len(other[2]):
            return False
        if one[0] is dict and a.keys() == b.keys():
            pending.extend((a[key], b[key]) for key in a)
        elif one[1] == other[1]:
            pending.extend(zip(one[2], other[2], strict=True))
        else:
            return False
    return True


def _pieces(root: Term) -> Iterator[str]:
    """The text of a repr."""
    open_ids: set[int] = set()
    stack: list[tuple[int, str, Iterator[tuple[str, Any]]]] = [(0, "", iter([("", root)]))]
    while stack:
        for before, value in stack[-1][2]:
            if not (split := _split(value)):
                is_huge = isinstance(value, int) and value.bit_length() > 2000
                yield before + (hex(value) if is_huge else repr(value))
            elif id(value) in open_ids:
                yield before + "..."
            else:
                opening, separators, closing = _punctuation(*split)
                yield before + opening
                open_ids.add(id(value))
                stack.append((id(value), closing, zip(separators, split[2], strict=False)))
                break
        else:
            number, closing, _ = stack.pop()
            open_ids.discard(number)
            yield closing


def _punctuation(kind: type, label: Any, parts: Sequence[Any]) -> tuple[str, Iterator[str], str]:
    if kind is Term:
        return f"Term({label!r}", itertools.repeat(", "), ")"
    commas = itertools.chain([""], itertools.repeat(", "))
    if kind is dict:
        return "{", (f"{comma}{key!r}: " for comma, key in zip(commas, label, strict=False)), "}"
    return ("[", commas, "]") if kind is list else ("(", commas, ",)" if len(parts) == 1 else ")")


def _rebuild(rows: list[_Row]) -> Any:
    values: list[Any] = []
    for kind, label, numbers in rows:
        parts = [values[number] for number in numbers]
        if kind is None:
            values.append(label)
        elif kind is Term:
            values.append(Term(label, *parts))
        else:
            values.append(kind(zip(label, parts, strict=True) if kind is dict else parts))
    return values[-1]
