"""Queries and their answers."""

import sys
from collections.abc import Callable
from typing import Any

from ._native import Cursor


class EmptyAnswer(dict[str, Any]):
    """An answer with no variables. It equals `{}`, but is true, as all other answers are."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return True


class Query(Cursor):
    """An iterator of answers, each found when it is asked for.

    `close()`, the end of a `with` block or dropping it cuts the query.
    """

    __slots__ = ()

    def __enter__(self) -> "Query":  # noqa: PYI034 (3.10 has no Self)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Python runs finalizers before it clears a cycle, so cleanup handlers find predicates whole.
    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        try:
            self._abandon()
        except Exception:
            # At the interpreter's end, a cleanup handler can no longer call Python.
            if not is_finalizing():
                raise
