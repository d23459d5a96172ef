"""Python functions as predicates."""

import functools
import gc
import itertools
import sys
import time
import traceback
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pytest

import caprolog
from caprolog import Engine, Term, Variable


def values(engine: Engine, goal: str) -> list[Any]:
    return [answer["X"] for answer in engine.query(goal)]


def test_the_signature_gives_the_arity(engine: Engine) -> None:
    notes = []

    @engine.predicate
    def even(n: int) -> bool:
        return n % 2 == 0

    @engine.predicate
    def note(text: str) -> None:
        notes.append(text)

    @engine.predicate
    def greet(name: str, greeting: str = "hi") -> str:
        return f"{greeting} {name}"

    @engine.predicate
    def divide(a: int, b: int) -> "tuple[int, int] | None":
        return divmod(a, b) if b else None

    @engine.predicate
    def thrice(a: int) -> tuple[int, int, int]:
        return (a, a, a) if a else (a, a)

    assert greet("bo") == "hi bo"
    assert values(engine, "between(1, 4, X), even(X), note(X)") == notes == [2, 4]
    assert values(engine, "greet(bo, X) ; greet(bo, yo, X)") == ["hi bo", "yo bo"]
    assert values(engine, "divide(7, 2, 3, X) ; divide(7, 2, X) ; divide(7, 0, X)") == [1, (3, 1)]
    assert values(engine, "thrice(1, _, _, X) ; thrice(1, 2, X, _)") == [1]
    with pytest.raises(TypeError, match="3 values"):
        engine.once("thrice(0, _, _, _)")
    with pytest.raises(caprolog.PrologError, match="even/2"):
        engine.once("even(2, _)")


def test_functions_without_annotations(engine: Engine) -> None:
    engine.predicate(lambda n: n > 0, name="positive")
    engine.predicate({"a": 0}.get, name="lookup", arity=2)
    engine.predicate(name="split", arity=4)(divmod)
    engine.predicate(name="largest", arity=4)(lambda *all: max(all))
    engine.predicate(functools.partial(lambda a, b: a - b, 10), name="ten_minus")
    assert values(engine, "member(X, [0, 1]), positive(X) ; positive(0, X)") == [1, "false"]
    assert values(engine, "lookup(a, X) ; lookup(b, X)") == [0]
    assert values(engine, "split(7, 2, 3, X) ; largest(1, 5, 2, X) ; ten_minus(3, X)") == [1, 5, 7]


def test_a_guessed_arity_leaves_the_programs_clauses_alone(engine: Engine) -> None:
    engine.consult_text("price(X) :- price(bolt, X).")
    for cost in [3, 4]:
        engine.predicate({"bolt": cost}.get, name="lookup", arity=2)
        engine.predicate(lambda item: engine.once("lookup(I, X)", I=item)["X"], name="price")
        assert values(engine, "price(X)") == [cost]


def test_what_cannot_be_a_predicate(engine: Engine) -> None:
    async def later() -> None: ...
    def open_ended(*all: int) -> None: ...
    def keyword(*, needed: int) -> None: ...
    def atom_length(text: str) -> int: ...

    for function in [later, open_ended, keyword, lambda: 1, "name"]:
        with pytest.raises(TypeError):
            engine.predicate(function)
    with pytest.raises(caprolog.BadValueError, match="built in"):
        engine.predicate(atom_length)
    with pytest.raises(caprolog.BadValueError, match="does not fit"):
        engine.predicate(atom_length, name="size", arity=5)


def test_the_first_reading_of_a_signature_is_defined_or_refused(engine: Engine) -> None:
    with pytest.raises(caprolog.BadValueError, match="succ/2"):
        engine.predicate(lambda n: n + 2, name="succ")
    assert not engine.once("current_predicate(succ/1)")
    engine.predicate(lambda a, b: a + b, name="succ")
    assert engine.once("succ(1, 2, X), succ(X, Y)") == {"X": 3, "Y": 4}


def test_quoted_annotations_and_a_huge_arity(engine: Engine) -> None:
    def yes() -> bool:
        return True

    yes.__annotations__["return"] = "'bool'"
    engine.predicate(yes)
    assert engine.once("yes")
    with pytest.raises(caprolog.BadValueError, match="at most"):
        engine.predicate(lambda *all: 1, name="wide", arity=10**12)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_a_deferred_annotation_may_name_what_is_not_defined(engine: Engine) -> None:
    @engine.predicate
    def known(key: Later) -> bool:  # noqa: F821
        return key == "a"

    assert engine.once("known(a)") and not engine.once("known(b)")


def test_none_is_false_where_a_bool_is_expected(engine: Engine) -> None:
    @engine.predicate
    def known(key: str) -> bool | None:
        return {"a": True}.get(key)

    assert engine.once("known(a)") and not engine.once("known(b)")


def test_stop_iteration_is_not_the_end_of_the_answers(engine: Engine) -> None:
    engine.predicate(lambda items: next(iter(items)), name="first")
    with pytest.raises(RuntimeError) as raised:
        list(engine.query("member(L, [[1], [], [2]]), first(L, X)"))
    assert isinstance(raised.value.__cause__, StopIteration)


def test_generators_are_lazy_and_closed_by_a_cut(engine: Engine) -> None:
    events = []

    @engine.predicate
    def count(start: int) -> Iterator[tuple[int, str]]:
        try:
            for number in itertools.count(start):
                events.append(number)
                yield number, str(number)
        finally:
            events.append("closed")

    @engine.predicate
    def letters(text: str) -> Iterable[str]:
        return list(text)

    engine.predicate(events.append, name="note", arity=1)
    engine.predicate(lambda n: (it for it in range(n)), name="below")
    assert engine.once("count(5, N, S), N > 5, !, note(after)") == {"N": 6, "S": "6"}
    assert engine.once("count(1, Pair)") == {"Pair": (1, "1")}
    assert events == [5, 6, "closed", "after", 1, "closed"]
    assert values(engine, "letters(ab, X) ; below(2, X) ; below(0, X)") == ["a", "b", 0, 1]


def test_unbound_arguments_keep_their_identity(engine: Engine) -> None:
    engine.predicate(lambda it: Term("box", it, Variable()), name="boxed")
    assert engine.once("boxed(_A, box(_B, _C)), _A == _B, _A \\== _C")


def test_an_exception_reaches_the_caller_as_itself(engine: Engine) -> None:
    error = KeyError("mine")

    @engine.predicate
    def boom() -> None:
        raise error

    @engine.predicate
    def late() -> Iterator[int]:
        yield 1
        raise error

    for run in [
        lambda: engine.once("boom"),
        lambda: engine.fork().once("findall(_X, late(_X), _)"),
        lambda: engine.once("catch(boom, _E, (garbage_collect, throw(_E)))"),
        lambda: engine.consult_text(":- boom."),
        lambda: engine.consult_text(":- initialization(boom)."),
    ]:
        with pytest.raises(KeyError) as caught:
            run()
        assert caught.value is error
    assert "boom" in [it.name for it in traceback.extract_tb(error.__traceback__)]
    caught_goal = "catch(boom, error(python_error(Class, E), _), true)"
    assert engine.once(caught_goal) == {"Class": "KeyError", "E": error}
    with pytest.raises(caprolog.LoadError):
        engine.consult_text(":- catch(boom, _, true). bad( .")
    engine.predicate(lambda: 1 / 0, name="other")
    with pytest.raises(caprolog.LoadError, match="mine"):
        engine.consult_text(":- boom. :- catch(other, _, true).")


@pytest.mark.parametrize("error", [KeyboardInterrupt(), SystemExit(2)], ids=repr)
def test_no_program_catches_an_exit(engine: Engine, error: BaseException) -> None:
    @engine.predicate
    def leave() -> None:
        raise error

    engine.predicate(lambda: engine.once("catch(leave, _, true)"), name="inside")
    for goal in ["leave", "inside"]:
        with pytest.raises(type(error)) as caught:
            engine.once(f"catch({goal}, _, assertz(caught))")
        assert caught.value is error
    assert engine.once("current_predicate(caught/0)") is None


def test_a_prolog_error_throws_its_term(engine: Engine) -> None:
    error = caprolog.PrologError(Term("oops", 1))

    @engine.predicate
    def oops() -> None:
        raise error

    assert engine.once("catch(oops, oops(X), true)") == {"X": 1}
    with pytest.raises(caprolog.PrologError) as caught:
        engine.once("oops")
    assert caught.value is error


def test_a_predicate_queries_its_own_engine(engine: Engine) -> None:
    @engine.predicate
    def factorial(n: int) -> int:
        return n * engine.once("factorial(N, F)", N=n - 1)["F"] if n else 1

    @engine.predicate
    def squares() -> Iterator[int]:
        for answer in engine.query("between(1, inf, N)"):
            yield engine.once("S is N * N", **answer)["S"]

    outside = engine.query("member(X, [a, b, c])")
    engine.predicate(lambda: next(outside)["X"], name="pull")
    assert engine.once("factorial(5, F)") == {"F": 120}
    assert values(engine, "limit(3, squares(X))") == [1, 4, 9]
    assert [next(outside), engine.once("pull(X)"), *outside] == [{"X": it} for it in "abc"]
    with pytest.raises(caprolog.PrologError, match="nested"):
        engine.once("factorial(100, _)")


def test_an_open_query_has_the_limits_of_its_present_caller(engine: Engine) -> None:
    kept = []

    @engine.predicate
    def numbers() -> Iterator[int]:
        kept.append(engine.query("between(1, 9, N)"))
        for answer in kept[-1]:
            yield answer["N"]

    goal = "call_with_inference_limit(numbers(X), 500, _), forall(between(1, 999, _), atom(a))"
    assert values(engine, f"limit(3, ({goal}))") == [1, 2, 3]
    assert next(kept[0]) == {"N": 4}


def test_a_scan_of_local_clauses_stays_in_its_prolog_thread(engine: Engine) -> None:
    engine.consult_text(":- thread_local own/1. fill :- forall(between(1, 4, N), assertz(own(N))).")
    kept = []
    engine.predicate(lambda: kept.append(engine.query("own(X)")), name="begin", arity=0)
    engine.predicate(lambda: next(kept[-1])["X"], name="pull", arity=1)
    engine.once("fill, begin, pull(1)")
    refused = "catch(pull(_), error(permission_error(resume, _, _), _), assertz(refused))"
    assert engine.once(f"thread_create((assertz(own(9)), {refused}), _T), thread_join(_T), refused")
    assert engine.once("thread_create((fill, begin, pull(1), pull(2)), _T), thread_join(_T)")
    with pytest.raises(caprolog.PrologError, match="thread_local"):
        next(kept[-1])
    assert values(engine, "own(X)") == [1, 2, 3, 4]


def test_what_a_predicate_cannot_do_to_its_engine_raises(engine: Engine) -> None:
    actions: list[Callable[[], object]] = [engine.fork, lambda: engine.consult_text("a.")]
    actions += [lambda: engine.assert_all("a", [1]), lambda: next(running)]
    for action in actions:
        engine.predicate(lambda action=action: action(), name="act", arity=0)
        running = engine.query("act")
        with pytest.raises(caprolog.BusyError):
            next(running)


def test_endless_recursion_through_engines_raises(engine: Engine) -> None:
    base = engine.fork()
    base.predicate(lambda: base.fork().once("deeper"), name="deeper", arity=0)
    with pytest.raises(RecursionError):
        base.fork().once("deeper")


def test_the_time_limit_counts_slow_predicates() -> None:
    engine, calls = Engine(time_limit=0.1), []
    engine.predicate(lambda: calls.append(time.sleep(0.05)), name="nap")
    with pytest.raises(caprolog.LimitError):
        engine.once("repeat, nap, fail")
    assert len(calls) <= 2


class Thing:
    pass


def test_objects_are_released_when_the_engine_is_done_with_them(engine: Engine) -> None:
    thing = Thing()
    reference = weakref.ref(thing)
    engine.once("assertz(kept(X)), Y = X", X=thing)
    fork = engine.fork()
    del thing
    engine.once("retractall(kept(_))")
    assert reference() is not None
    del fork
    assert reference() is None


@pytest.mark.parametrize("is_fork", [False, True])
def test_cycles_through_an_engine_are_collected(engine: Engine, is_fork: bool) -> None:
    events = []

    def make() -> weakref.ref[Engine]:
        own, holder = engine.fork() if is_fork else Engine(), Thing()

        @own.predicate
        def endless() -> Iterator[Any]:
            yield from itertools.repeat((own, holder))

        own.predicate(lambda: events.append(type(own)), name="cleanup")
        own.once("assertz(me(E))", E=own)
        holder.query = own.query("call_cleanup(endless(_), cleanup)")
        next(holder.query)
        return weakref.ref(own)

    def engines() -> int:
        return sum(type(it) is Engine for it in gc.get_objects())

    engine.predicate(len, name="size", arity=2)
    gc.collect()
    before, reference = engines(), make()
    gc.collect()
    assert reference() is None and events == [Engine] and engines() == before
