"""A fast Prolog to embed: any number of engines, no access by default, and limits.

>>> import caprolog
>>> engine = caprolog.Engine(time_limit=2.0)
>>> engine.once("append(Front, [c], Whole)", Whole=["a", "b", "c"])
{'Front': ['a', 'b']}
"""

import os as _os

from . import _native
from ._errors import (
    BadValueError,
    BusyError,
    Diagnostic,
    Error,
    HaltError,
    InterruptError,
    LimitError,
    LoadError,
    LoadWarning,
    MemoryLimitError,
    PrologError,
)
from ._native import Engine
from ._query import Query
from ._terms import Term, Variable

__version__: str = _native.__version__
__all__ = [
    "BadValueError",
    "BusyError",
    "Diagnostic",
    "Engine",
    "Error",
    "HaltError",
    "InterruptError",
    "LimitError",
    "LoadError",
    "LoadWarning",
    "MemoryLimitError",
    "PrologError",
    "Query",
    "Term",
    "Variable",
]

# Tracebacks and pickles name each class as users do.
for _name in __all__:
    globals()[_name].__module__ = __name__

_native.find_classes()
if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.note_fork)
