"""Times one package at the three jobs, and prints the seconds of each as JSON."""

import json
import sys
import time
from collections.abc import Callable

COUNT = 100_000
ROWS = [(number, f"name{number}", number / 2) for number in range(COUNT)]
PROGRAM = "age(ada, 36). age(bo, 9). age(cleo, 7)."
LOOP = "calls(0) :- !. calls(N) :- {call}, calls(M)."
Jobs = tuple[Callable[[], int], Callable[[], object], Callable[[], object], Callable[[], int]]


def add(a: int, b: int) -> int:
    return a + b


def caprolog_jobs() -> Jobs:
    import caprolog

    engine = caprolog.Engine()
    engine.predicate(add)
    engine.consult_text(PROGRAM + " " + LOOP.format(call="add(N, -1, M)"))
    return (
        lambda: sum(engine.once("age(Who, Age)", Who="bo")["Age"] for _ in range(COUNT)),
        lambda: engine.once("calls(N)", N=COUNT),
        lambda: engine.assert_all("row", ROWS),
        lambda: engine.once("aggregate_all(count, row(_, _, _), N)")["N"],
    )


def janus_jobs() -> Jobs:
    import janus_swi as janus

    janus.consult("costs", PROGRAM + " " + LOOP.format(call="py_call('__main__':add(N, -1), M)"))
    load = "forall(member(-(_A, _B, _C), Rows), assertz(row(_A, _B, _C)))"
    return (
        lambda: sum(janus.query_once("age(Who, Age)", {"Who": "bo"})["Age"] for _ in range(COUNT)),
        lambda: janus.query_once("calls(N)", {"N": COUNT})["truth"],
        lambda: janus.query_once(load, {"Rows": ROWS}),
        lambda: janus.query_once("aggregate_all(count, row(_, _, _), N)")["N"],
    )


def main() -> None:
    *jobs, count_rows = {"caprolog": caprolog_jobs, "janus": janus_jobs}[sys.argv[1]]()
    seconds, results = [], []
    for job in jobs:
        began = time.process_time()
        results.append(job())
        seconds.append(time.process_time() - began)
    if results[0] != 9 * COUNT or not results[1] or count_rows() != COUNT:
        sys.exit(f"wrong results: {results}")
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
