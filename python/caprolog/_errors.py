"""Errors and warnings."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Diagnostic(NamedTuple):
    """An error or a warning of a load. Lines and columns count from 1."""

    message: str
    file: str | None
    line: int | None
    column: int | None
    is_error: bool

    def __str__(self) -> str:
        place = ":".join(str(it) for it in (self.file, self.line, self.column) if it is not None)
        return f"{place}: {self.message}" if place else self.message


class LoadWarning(UserWarning):
    """A program has loaded, but something in it looks wrong."""


class Error(Exception):
    """The base of this package's errors. The engine can be used again after each."""


class LoadError(Error):
    """A load had errors. `diagnostics` has them all, and the warnings."""

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


class PrologError(Error):
    """`term` was thrown and not caught. A predicate that raises this throws `term`."""

    def __init__(self, message: Any, term: Any = None) -> None:
        super().__init__(message)
        self.term = message if term is None else term


class LimitError(Error):
    """A limit was reached. `limit` is "time", "inferences" or "memory"."""

    def __init__(self, message: str, limit: str = "time") -> None:
        super().__init__(message)
        self.limit = limit


class MemoryLimitError(LimitError, PrologError):
    """The memory limit was reached, and the program did not catch the `resource_error`."""

    def __init__(self, message: str, term: Any = None) -> None:
        super().__init__(message, "memory")
        self.term = term


class HaltError(Error):
    """The program called `halt/0,1`, which never exits Python."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class InterruptError(Error):
    """`Engine.interrupt` or `abort/0` ended the query."""


class BadValueError(Error, ValueError):
    """A value has no term, a term has no value, or an argument makes no sense."""


class BusyError(Error, RuntimeError):
    """The engine or the query is in use, and waiting for it might never end."""
