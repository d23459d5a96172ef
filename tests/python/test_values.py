"""Python values in and out, and the classes Term and Variable."""

import collections
import copy
import enum
import math
import pickle
import random
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import pytest

import caprolog
from caprolog import Engine, Term, Variable


class Level(enum.IntEnum):
    HIGH = 3


class Colour(str, enum.Enum):
    RED = "red"


class Point(NamedTuple):
    x: int
    y: int


def echo(engine: Engine, value: Any) -> Any:
    return engine.once("Out = In", In=value)["Out"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-7, "-7"),
        (2**63, "9223372036854775808"),
        (-(2**63), "-9223372036854775808"),
        (-(2**71), "-2361183241434822606848"),
        (0.5, "0.5"),
        (math.inf, "1.0Inf"),
        (Fraction(-1, 3), "-1r3"),
        (Fraction(2**70, 3), "1180591620717411303424r3"),
        ("", "''"),
        ("X", "'X'"),
        ("żółw 🐢", "'żółw 🐢'"),
        ("a\0b", r"'a\0\b'"),
        ([], "[]"),
        ([1, ["a"]], "[1, [a]]"),
        (("a", (1, 2)), "a-(1-2)"),
        ({"b": 1, "a": [], 7: {}, "[]": 2}, "_{a: [], b: 1, 7: _{}, []: 2}"),
        (Term("f", 1, Term("g", "x")), "f(1, g(x))"),
        (Term("f"), "f()"),
        (Term("-", 1), "-(1)"),
        (Term(".", 1, "tail"), "[1|tail]"),
    ],
    ids=repr,
)
def test_a_value_is_its_term_both_ways(engine: Engine, value: Any, text: str) -> None:
    assert engine.once(f"X =@= ({text})", X=value) == {}
    found = engine.once(f"X = ({text})")["X"]
    assert found == value and type(found) is type(value)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (True, "true"),
        (False, "false"),
        (None, "null"),
        (Level.HIGH, 3),
        (Colour.RED, "red"),
        (Fraction(4, 2), 2),
        (Point(1, 2), (1, 2)),
        (collections.OrderedDict(a=1), {"a": 1}),
        ({True: None}, {"true": "null"}),
        (Term("-", 1, 2), (1, 2)),
    ],
)
def test_some_values_come_back_plainer(engine: Engine, value: Any, expected: Any) -> None:
    found = echo(engine, value)
    assert found == expected and type(found) is type(expected)


def test_strings_tagged_dicts_and_odd_floats(engine: Engine) -> None:
    assert engine.once('S = "text", D = point{x: 1}') == {"S": "text", "D": {"x": 1}}
    assert math.isnan(echo(engine, math.nan))
    assert math.copysign(1, echo(engine, -0.0)) == -1


def test_integers_past_pythons_limit_on_digits(engine: Engine) -> None:
    huge = -(7**20_000)
    assert engine.once("X =:= -(7 ** 20000), Y is X * X", X=huge) == {"Y": huge * huge}
    assert echo(engine, Fraction(1, huge)) == Fraction(1, huge)
    assert repr(Term("f", huge)).startswith("Term('f', -0x")


@pytest.mark.parametrize("value", [object(), b"bytes", (), (1,), (1, 2, 3), {1}, len, 1j], ids=type)
def test_anything_else_comes_back_as_itself(engine: Engine, value: Any) -> None:
    assert echo(engine, [value])[0] is value
    engine.once("blob(X, object), assertz(kept(X))", X=value)
    assert engine.fork().once("kept(X), kept(Y)", X=value)["Y"] is value
    assert engine.once("kept(X)", X=object()) is None


def test_variables(engine: Engine) -> None:
    answer = engine.once("T = f(A, A, _)")
    assert answer and isinstance(nameless := answer["T"].args[2], Variable)
    assert answer == {"T": Term("f", Variable("A"), Variable("A"), nameless), "A": Variable("A")}
    same = Variable()
    assert engine.once("T = f(1, X)", T=Term("f", same, same)) == {"T": Term("f", 1, 1), "X": 1}
    assert engine.once("T = f(1, 2)", T=Term("f", Variable(), Variable()))
    assert engine.once("X = 1, var(Y)", Y=Variable("X"))


@pytest.mark.parametrize("count", [3, 1000])
def test_each_underscore_is_new_in_a_value_of_any_size(engine: Engine, count: int) -> None:
    grid = [[Term("cell", Variable("_"), Variable("X"))] * count] * 3
    found = engine.once("term_variables(_Grid, _All), length(_All, N)", _Grid=grid)
    assert found == {"N": 3 * count + 1}


def test_underscores_do_not_multiply_for_ever(engine: Engine) -> None:
    value: Any = Variable("_")
    for _ in range(20):
        value = [*[0] * 1000, value, value]
    with pytest.raises(caprolog.BadValueError, match="too often"):
        echo(engine, value)


def test_nameless_variables_of_two_answers_differ(engine: Engine) -> None:
    first, second = (it["L"] for it in engine.query("between(1, 2, _), L = [_A, _, _A]"))
    assert first[0] == first[2] != first[1]
    assert engine.once("A = [1, 2, 1], B = [3, 4, 3]", A=first, B=second)

    @engine.predicate
    def blank(_: Variable) -> Any:
        return next(engine.query("length(L, 1)"))["L"]

    assert engine.once("blank(X, [Y]), X \\== Y")


def test_what_has_no_term_is_refused(engine: Engine) -> None:
    ring: list[Any] = []
    ring.append(Term("f", {"key": (1, ring)}))
    for value in [ring, "\ud800", {(1, 2): 0}, {0.5: 0}, {2**62: 0}, Term("\udc80", 1)]:
        with pytest.raises(caprolog.BadValueError):
            echo(engine, value)
    for goal in ["X = f(X)", "X = '\ud800'", "X = '$dict'(_, 1, [a])"]:
        with pytest.raises(caprolog.BadValueError):
            engine.once(goal)
    assert repr(ring[0]) == "Term('f', {'key': (1, [...])})"
    with pytest.raises(caprolog.BadValueError):
        hash(ring[0])


def test_a_list_nested_a_million_deep(engine: Engine) -> None:
    value: Any = []
    for _ in range(1_000_000):
        value = [value]
    value, depth = echo(engine, value), 0
    while value:
        value, depth = value[0], depth + 1
    assert depth == 1_000_000


@pytest.mark.parametrize(
    "wrap", [lambda it: Term("s", it), lambda it: Term("s", [(0, {"k": it})])], ids=["s", "mixed"]
)
def test_deep_terms_do_not_recurse(engine: Engine, wrap: Callable[[Any], Term]) -> None:
    term, other = wrap(0), wrap(1)
    for _ in range(10_000):
        term, other = wrap(term), wrap(other)
    twin = echo(engine, term)
    assert twin == term and twin != other and hash(twin) == hash(term) != hash(other)
    assert pickle.loads(pickle.dumps(term)) == term == copy.deepcopy(term)
    assert repr(term).count("Term('s', ") == str(term).count("s(") == 10_001


def test_shared_parts_do_not_blow_up(engine: Engine) -> None:
    term = Term("leaf", "x" * 100_000)
    for _ in range(200):
        term = Term("f", [term, term], term)
    twin = echo(engine, term)
    assert twin == term and hash(twin) == hash(term)
    assert pickle.loads(pickle.dumps(twin)) == term
    assert repr(twin).endswith("...") and len(str(twin)) < 1000
    texts = engine.once("length(L, 100000), maplist(=(T), L)", T="x" * 1_000_000)["L"]
    assert texts[-1] is texts[-2]


def test_a_long_text_comes_out_once_in_any_role(engine: Engine) -> None:
    goal = """findall([A, _T, _D], (between(1, 3, _N), _T =.. [A, _N],
        dict_pairs(_D, t, [A-_N])), Rows)"""
    rows = engine.once(goal, A="x" * 1000)["Rows"]
    assert len({id(it) for atom, term, (key,) in rows for it in (atom, term.name, key)}) == 1


def test_shared_tails_do_not_multiply_short_texts() -> None:
    engine = Engine(memory_limit="16m")
    engine.consult_text("tails([], []). tails(L, [L|Ls]) :- L = [_|T], tails(T, Ls).")
    tails = engine.once("tails(L, Tails)", L=[f"{it:60}" for it in range(1500)])["Tails"]
    assert len({id(it) for tail in tails for it in tail}) < 200_000


def test_shared_tails_are_charged_to_the_memory_limit() -> None:
    engine = Engine(memory_limit="16m")
    engine.consult_text("tails([], []). tails(L, [L|Ls]) :- L = [_|T], tails(T, Ls).")
    with pytest.raises(caprolog.LimitError):
        engine.once("numlist(1, 30000, _L), tails(_L, Tails)")


def random_value(chance: random.Random, earlier: list[tuple[Any, str]]) -> tuple[Any, str]:
    """A value and its Prolog text. Its parts are often those of other values."""
    values, texts = zip(*chance.choices(earlier[-12:], k=chance.randint(2, 3)), strict=True)
    number = chance.randrange(-(2 ** chance.randrange(130)), 2**64)
    choices = [
        (number, f"({number})"),
        ("a" * (number % 90 + 1),) * 2,
        (list(values), f"[{','.join(texts)}]"),
        (values[:2], f"-({texts[0]},{texts[1]})"),
        (Term("f", *values), f"f({','.join(texts)})"),
    ]
    return chance.choice([it for it in choices if len(it[1]) < 20_000])


@pytest.mark.parametrize("seed", range(10))
def test_random_values_agree_with_the_reader(engine: Engine, seed: int) -> None:
    chance, made = random.Random(seed), [(0, "0")]
    for _ in range(150):
        made.append(random_value(chance, made))
    values, text = [it[0] for it in made], f"[{','.join(it[1] for it in made)}]"
    assert engine.once(f"In == {text}, Out = In", In=values) == {"Out": values}
    assert eval(repr(Term("all", values))).args == (values,)


def test_terms_match_compare_and_print() -> None:
    match Term("point", 1, Term("z", Variable("V"))):
        case Term("point", (x, Term(name="z", args=[Variable(name)]))):
            assert (x, name) == (1, "V")
        case _:
            pytest.fail("no match")
    term = Term("f", "A b", [1], (2,), {"k": 1, "j": 2})
    assert repr(term) == "Term('f', 'A b', [1], (2,), {'k': 1, 'j': 2})"
    assert len({term, Term("f", "A b", [1], (2,), {"j": 2, "k": 1})}) == 1
    assert Term("f", 1) not in [Term("g", 1), Term("f", 1, 1), Term("f", [1]), ("f", 1)]
    assert Term("f", {"a": 1}) != Term("f", {"b": 1})
    assert str(Term("+", 1, Term("f", "A", Variable("X")))) == "1+f('A',X)"
    assert pickle.loads(pickle.dumps(Variable("X"))) == Variable("X") != "X"
    with pytest.raises(AttributeError):
        term.name = "g"
    with pytest.raises(TypeError):
        Term(1, 2)


def test_the_variables_of_two_errors_differ(engine: Engine) -> None:
    def thrown() -> Any:
        with pytest.raises(caprolog.PrologError) as caught:
            engine.once("throw(f(_X, _X, _))")
        return caught.value.term.args

    first, second = thrown(), thrown()
    assert first[0] == first[1] != first[2]
    assert engine.once("A == B", A=first[0], B=second[0]) is None
