"""The predicates that a function's signature stands for."""

import builtins
import functools
import inspect
import sys
import types
import typing
from collections import abc
from collections.abc import Callable
from typing import Any

from ._errors import BadValueError, LimitError
from ._native import Engine

_UNKNOWN = inspect.Signature.empty
_ITERATORS = (abc.Generator, abc.Iterable, abc.Iterator)


def decorate(
    engine: Engine, name: str | None, arity: int | None, function: Callable[..., Any] | None
) -> Callable[..., Any]:
    if function is None:
        return functools.partial(decorate, engine, name, arity)
    if not callable(function):
        raise TypeError(f"a predicate is a function, not {function!r}; a name goes in name=")
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError("a predicate cannot be async")
    if name is None:
        name = str(getattr(function, "__name__", ""))
        if not name.isidentifier():
            raise TypeError(f"{function!r} has no name; give it one with name=")

    least, most, annotation = _signature(function)
    is_many, counts = _results(annotation, inspect.isgeneratorfunction(function))
    if most is None and arity is None:
        raise TypeError(f"{name} takes any number of arguments; say how many with arity=")
    if most is None:
        takes = range(max(least, (arity or 0) - counts[0]), (arity or 0) + 1)
    else:
        takes = range(least, most + 1)
    # The parameters for each arity. Where two readings meet, the first count of results wins.
    shapes = {given + count: given for count in reversed(counts) for given in takes}
    if arity is not None:
        if arity not in shapes and (most is None or arity < most or annotation is not _UNKNOWN):
            raise BadValueError(f"the signature of {name} does not fit {name}/{arity}")
        shapes = {arity: shapes.get(arity, most or 0)}
    elif len(counts) > 1:
        # A reading that may not be meant must not replace the program's own predicate.
        shapes = {k: v for k, v in shapes.items() if not _has_clauses(engine, name, k)} or shapes

    is_test = _without_none(annotation) is bool
    for number, (total, given) in enumerate(sorted(shapes.items(), reverse=True)):
        try:
            engine._define(name, function, given, total - given, is_many, is_test)
        except BadValueError:
            # Only a second reading gives way to a built-in predicate.
            if number == 0 or total - given == counts[0]:
                raise
    return function


def _has_clauses(engine: Engine, name: str, arity: int) -> bool:
    goal = """current_predicate(Name/Arity), functor(_Head, Name, Arity),
        predicate_property(_Head, number_of_clauses(_Count)), _Count > 0,
        \\+ predicate_property(_Head, imported_from(_))"""
    try:
        return engine.once(goal, Name=name, Arity=arity) is not None
    except LimitError:
        return False


def _signature(function: Callable[..., Any]) -> tuple[int, int | None, Any]:
    """The fewest and the most arguments that it takes, and what it says it returns."""
    try:
        signature = _inspected(function)
    except ValueError:
        return 0, None, _UNKNOWN
    parameters = signature.parameters.values()
    for it in parameters:
        if it.kind is it.KEYWORD_ONLY and it.default is it.empty:
            raise TypeError(f"a predicate cannot give a value to the keyword {it.name}")
    positional = [it for it in parameters if it.kind <= it.POSITIONAL_OR_KEYWORD]
    is_open = any(it.kind is it.VAR_POSITIONAL for it in parameters)
    least = sum(it.default is it.empty for it in positional)
    annotation = object if isinstance(function, type) else signature.return_annotation
    return least, None if is_open else len(positional), _evaluated(annotation, function)


def _inspected(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except NameError:
        # Since 3.14 an annotation is evaluated only now, and may name what is not defined.
        if sys.version_info >= (3, 14):
            from annotationlib import Format

            return inspect.signature(function, annotation_format=Format.STRING)
        raise


class _Names(dict[str, Any]):
    """Takes a name that is local, or imported only for a type checker, for some class."""

    def __missing__(self, name: str) -> Any:
        return getattr(typing, name, object)


def _evaluated(annotation: Any, function: Any) -> Any:
    if not isinstance(annotation, str):
        return annotation
    scope = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    try:
        names = _Names(vars(builtins) | scope)
        value = eval(annotation, {}, names)
        # It was in quotes although annotations are postponed.
        return eval(value, {}, names) if isinstance(value, str) else value
    except (AttributeError, SyntaxError, TypeError):
        return _UNKNOWN


def _results(annotation: Any, is_generator: bool) -> tuple[bool, list[int]]:
    """Whether it gives many answers, and how many arguments its result may stand for."""
    annotation = _without_none(annotation)
    is_many = is_generator or (typing.get_origin(annotation) or annotation) in _ITERATORS
    if is_many:
        annotation = _without_none(next(iter(typing.get_args(annotation)), _UNKNOWN))
    if annotation is _UNKNOWN:
        return is_many, [1] if is_many else [1, 0]
    if annotation in (None, types.NoneType) or (annotation is bool and not is_many):
        return is_many, [0]
    items = typing.get_args(annotation) if typing.get_origin(annotation) is tuple else ()
    count = 0 if ... in items else len(getattr(annotation, "_fields", items))
    return is_many, [2, 1] if count == 2 else [max(count, 1)]


def _without_none(annotation: Any) -> Any:
    if typing.get_origin(annotation) is typing.Annotated:
        annotation = typing.get_args(annotation)[0]
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        others = [it for it in typing.get_args(annotation) if it is not types.NoneType]
        return others[0] if len(others) == 1 else annotation
    return annotation
