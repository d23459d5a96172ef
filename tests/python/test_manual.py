"""The examples of the manual and of the docstrings."""

import doctest
import re
from pathlib import Path

import pytest

import caprolog

ROOT = Path(__file__).parents[2]
MANUAL = "".join((ROOT / page).read_text("utf-8") for page in ("README.md", "docs/python.md"))
EXAMPLES = re.findall(r"^```python\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs_by_itself(example: str) -> None:
    assert "assert " in example
    exec(example, {})


def test_docstrings() -> None:
    assert len(EXAMPLES) > 3
    assert doctest.testmod(caprolog) == (0, 3)
    public = [getattr(caprolog, name) for name in caprolog.__all__]
    public += [it for name, it in vars(caprolog.Engine).items() if not name.startswith("_")]
    assert [it for it in public if not it.__doc__] == []
