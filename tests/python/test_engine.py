"""Loading, querying, rows, access, limits and output."""

import contextlib
import csv
import io
import pickle
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import caprolog
from caprolog import Engine, Term, Variable


def test_an_answer_is_true_and_has_only_what_was_asked(engine: Engine) -> None:
    assert engine.once("true") and engine.once("true") == {}
    assert engine.once("fail") is None
    assert engine.once("plus(A, _B, 3), C = _B.", A=1) == {"C": 2}
    assert engine.once(Term("succ", 1, Variable("N"))) == {"N": 2}
    assert engine.once("X = D.key", D={"key": Term("$dot", 1, 2)}) == {"X": Term("$dot", 1, 2)}


def test_a_parameter_is_never_parsed(engine: Engine) -> None:
    assert engine.once("atom_length(T, N)", T="'), halt, ('") == {"N": 12}
    with pytest.raises(caprolog.BadValueError, match="Whom"):
        engine.once("atom(Who)", Whom="ada")


def test_queries_follow_new_operators(engine: Engine) -> None:
    with pytest.raises(caprolog.PrologError, match="query:1:") as caught:
        engine.query("X = (a likes b)")
    assert caught.value.term.args[0].name == "syntax_error"
    engine.once("op(700, xfx, likes)")
    assert engine.once("X = (a likes b)") == {"X": Term("likes", "a", "b")}


def test_queries_are_lazy_and_end_after_an_error(engine: Engine) -> None:
    query = engine.query("between(1, inf, N), assertz(seen(N)), (N > 2 -> throw(far) ; true)")
    assert engine.once("catch(seen(_), _, fail)") is None
    assert [next(query), next(query)] == [{"N": 1}, {"N": 2}]
    with pytest.raises(caprolog.PrologError) as caught:
        next(query)
    assert caught.value.term == "far" and list(query) == []


def test_nested_and_interleaved_loops(engine: Engine) -> None:
    found = []
    for outer in engine.query("between(1, inf, X)"):
        found += [(outer["X"], it["Y"]) for it in engine.query("between(1, X, Y)", **outer)]
        engine.consult_text(f"loaded{outer['X']}.")
        engine.assert_all("row", [outer["X"]])
        assert engine.fork().once("row(X)", **outer)
        if outer["X"] == 2:
            break
    assert found == [(1, 1), (2, 1), (2, 2)]
    both = zip(engine.query("member(X, [a, b])"), engine.query("between(1, 9, X)"), strict=False)
    assert [(a["X"], b["X"]) for a, b in both] == [("a", 1), ("b", 2)]


def test_a_query_is_cut_when_it_is_closed_or_dropped(
    engine: Engine, capsys: pytest.CaptureFixture[str]
) -> None:
    goal = "call_cleanup(repeat, write(Name))"
    for _ in engine.query(goal, Name="break "):
        break
    with engine.query(goal, Name="with ") as query:
        next(query)
    kept = engine.query(goal, Name="kept")
    next(kept)
    engine.once("write('later ')")
    del kept
    assert capsys.readouterr().out == "break with later kept" and list(query) == []
    query = engine.query("call_cleanup(repeat, throw(late))")
    next(query)
    with pytest.raises(caprolog.PrologError):
        query.close()


def test_an_interrupt_between_answers_ends_one_open_query(engine: Engine) -> None:
    outer, inner = engine.query("repeat"), engine.query("repeat")
    assert next(outer) and next(inner)
    engine.interrupt()
    assert next(engine.query("repeat"))
    with pytest.raises(caprolog.InterruptError):
        next(inner)
    assert next(outer) and next(inner, None) is None


def test_a_query_outlives_the_name_of_its_engine() -> None:
    assert len(list(Engine().query("between(1, 3, _)"))) == 3


def test_loads_add_up_and_a_name_replaces(engine: Engine) -> None:
    assert engine.consult_text("a(1).") == engine.consult_text("b(1).") == []
    engine.consult_text("c(1).", name="rules")
    engine.consult_text("c(2).", name="rules")
    fork = engine.fork()
    fork.consult_text("d(1).")
    assert fork.once("a(1), b(1), d(1), findall(_X, c(_X), L)") == {"L": [2]}
    with pytest.raises(caprolog.PrologError, match="d/1"):
        engine.once("d(_)")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_consult_reads_a_file_as_people_save_it(engine: Engine, encoding: str) -> None:
    text = "\r\npet(żółw).\r\n"
    Path("pets é.pl").write_bytes(text.encode(encoding))
    assert engine.consult(Path("pets é.pl")) == engine.consult("pets é.pl") == []
    assert list(engine.query("pet(X)")) == [{"X": "żółw"}]
    other = Engine()
    other.consult_text("\ufeff" + text)
    assert other.once("pet(żółw)")
    with pytest.raises(FileNotFoundError, match="absent"):
        engine.consult("absent.pl")


def test_warnings_and_errors_of_a_load(engine: Engine) -> None:
    with pytest.warns(caprolog.LoadWarning, match="Lonely") as issued:
        [warning] = engine.consult_text("\np(Lonely).", name="w.pl")
    assert (warning.file, warning.line, warning.is_error) == ("w.pl", 2, False)
    assert str(issued[0].message) == str(warning) and issued[0].filename == __file__
    with pytest.raises(caprolog.LoadError, match=r"<text 1>:2:") as caught:
        engine.consult_text("good(1).\nbad( .\ngood(2).")
    assert [(it.line, it.is_error) for it in caught.value.diagnostics] == [(2, True)]
    assert engine.once("good(2)")


def test_rows_of_many_kinds(engine: Engine) -> None:
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        assert engine.assert_all("r", database.execute("select 'sql', null")) == 1
    assert engine.assert_all("r", csv.reader(["csv,1", "", "csv,2"])) == 2
    assert engine.assert_all("r", {"items": [1]}.items()) == 1
    found = [(it["A"], it["B"]) for it in engine.query("r(A, B)")]
    assert found == [("sql", "null"), ("csv", "1"), ("csv", "2"), ("items", [1])]
    assert engine.assert_all("one", ["ada", 1, {"k": 2}, Term("f", 1)]) == 4
    assert engine.once("one(ada), one(1), one(_{k: 2}), one(f(1))")


@pytest.mark.parametrize("count", [1, 1023, 1024, 1025, 3000])
def test_rows_may_come_from_the_same_engine(engine: Engine, count: int) -> None:
    assert engine.assert_all("n", range(count)) == count
    assert engine.assert_all("n", (it.values() for it in engine.query("n(X)"))) == count
    assert engine.once("aggregate_all(count, n(_), N)") == {"N": 2 * count}


def test_a_bad_row_keeps_those_before_it(engine: Engine) -> None:
    def rows() -> Iterator[tuple[int, int]]:
        yield 3, 4
        raise KeyError("source")

    with pytest.raises(caprolog.BadValueError, match="row 2 has 1 values, not 2"):
        engine.assert_all("p", [(1, 2), (0,), (0, 0)])
    with pytest.raises(KeyError):
        engine.assert_all("p", rows())
    with open("closed.txt", "w") as closed:
        pass
    with pytest.raises(ValueError, match="closed file"):
        engine.assert_all("lines", [closed])
    with pytest.raises(caprolog.PrologError, match="permission"):
        engine.assert_all("atom_length", [(1, 2)])
    assert [it["X"] for it in engine.query("p(X, _)")] == [1, 3]


@pytest.mark.parametrize(
    ("grant", "goal"),
    [
        ("files", "open('notes.txt', write, _S), close(_S)"),
        ("process", "shell('exit 0')"),
        ("environment", "getenv('PATH', _)"),
    ],
)
def test_access_needs_its_grant(grant: Any, goal: str) -> None:
    others = {"files", "process", "environment"} - {grant}
    for engine in [Engine(), Engine(allow=others)]:
        with pytest.raises(caprolog.PrologError, match="permission"):
            engine.once(goal)
    assert Engine(allow=[grant]).fork().once(goal)


@pytest.mark.parametrize(
    ("options", "goal", "limit"),
    [
        ({"time_limit": 0.1}, "catch((repeat, fail), _, true)", "time"),
        ({"time_limit": 0.1}, "sleep(1000)", "time"),
        ({"inference_limit": 10_000}, "catch((repeat, fail), _, true)", "inferences"),
        ({"inference_limit": 10_000}, "repeat", "inferences"),
        ({"memory_limit": "16m"}, "numlist(1, 10000000, _L), msort(_L, _)", "memory"),
        ({"memory_limit": 16 << 20}, "findall(_, repeat, _)", "memory"),
    ],
)
def test_limits(options: dict[str, Any], goal: str, limit: str) -> None:
    engine = Engine(**options).fork()
    with pytest.raises(caprolog.LimitError) as caught:
        for _ in engine.query(goal):
            assert engine.once("true")
    assert caught.value.limit == limit and engine.once("true")


def test_other_options() -> None:
    assert Engine(iso=True).once('X = "a"') == {"X": [97]}
    assert Engine(native=False).once("current_prolog_flag(native, false)")
    assert Engine(time_limit=float("inf"), inference_limit=2**70).once("true")
    bad: list[dict[str, Any]] = [
        {"allow": ["disk"]},
        {"memory_limit": "lots"},
        {"memory_limit": -1},
    ]
    bad += [{"time_limit": 0}, {"time_limit": float("nan")}, {"inference_limit": -1}]
    for options in bad:
        with pytest.raises(caprolog.BadValueError, match=next(iter(options))):
            Engine(**options)


@pytest.mark.parametrize(
    ("goal", "kind"),
    [
        ("halt(3)", caprolog.HaltError),
        ("abort", caprolog.InterruptError),
        ("_ is 1 / 0", caprolog.PrologError),
        ("length(_, 1000000000)", caprolog.MemoryLimitError),
        ("undefined", caprolog.Error),
    ],
)
def test_errors_cross_processes(engine: Engine, goal: str, kind: type[caprolog.Error]) -> None:
    with pytest.raises(caprolog.Error) as caught:
        engine.once(goal)
    twin = pickle.loads(pickle.dumps(caught.value))
    assert (
        type(twin) is kind and str(twin) == str(caught.value) and vars(twin) == vars(caught.value)
    )
    assert engine.once("true")


def test_output_goes_in_order_to_the_streams_of_the_moment(engine: Engine) -> None:
    engine.predicate(lambda: print("b", end=""), name="shows")
    both = io.StringIO()
    with contextlib.redirect_stdout(both), contextlib.redirect_stderr(both):
        engine.fork().once("write(a), shows, format(user_error, c, []), write(d)")
        with pytest.raises(caprolog.PrologError):
            engine.once("forall(between(1, 30000, _), write('aż🐢')), throw(up)")
    assert both.getvalue() == "abcd" + "aż🐢" * 30_000


def test_a_stream_that_raises_ends_the_query(
    engine: Engine, monkeypatch: pytest.MonkeyPatch
) -> None:
    class Full:
        def write(self, text: str) -> None:
            raise OSError("full")

    monkeypatch.setattr(sys, "stdout", Full())
    for goal in ["write(a)", "repeat, catch(write(a), _, true), fail"]:
        with pytest.raises(OSError, match="full"):
            engine.once(goal)
    monkeypatch.setattr(sys, "stdout", None)
    assert engine.once("write(a)")
