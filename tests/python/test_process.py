"""Threads, signals, os.fork, the end of the interpreter, and the command."""

import shutil
import signal
import subprocess
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import Start

import caprolog
from caprolog import Engine

COMMAND = shutil.which("caprolog", path=sysconfig.get_path("scripts")) or "caprolog"


def test_python_runs_beside_a_query_and_can_end_it(engine: Engine) -> None:
    began = threading.Event()
    engine.predicate(began.set, name="began")
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(engine.once, "began, repeat, fail")
        assert began.wait(30)
        engine.interrupt()
        assert isinstance(endless.exception(), caprolog.InterruptError)


def test_threads_take_turns_on_one_engine(engine: Engine) -> None:
    engine.predicate(lambda n: n * 2, name="double")

    def work(job: int) -> int:
        total = sum(it["D"] for it in engine.query("between(1, 50, _N), double(_N, D)"))
        engine.once("assertz(done(Job))", Job=job)
        return total + engine.fork().once("done(Job), double(Job, D)", Job=job)["D"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(100))) == [2550 + 2 * job for job in range(100)]


def test_a_predicate_that_waits_for_a_thread_does_not_deadlock(engine: Engine) -> None:
    with ThreadPoolExecutor() as pool:
        engine.predicate(lambda: pool.submit(engine.once, "true").result(), name="delegate")
        with pytest.raises(caprolog.BusyError):
            engine.once("delegate")


@pytest.mark.parametrize(
    "call",
    [
        "engine.once('writeln(ready), catch((repeat, fail), _, true)')",
        "engine.once('writeln(ready), sleep(1000)')",
        "next(engine.fork().query('writeln(ready), repeat, fail'))",
        "engine.consult_text('loop :- loop. :- writeln(ready), loop.')",
        "engine.once('catch(inside, _, true)')",
        "engine.assert_all('row', itertools.chain(map(ready, [1]), itertools.repeat(())))",
    ],
)
def test_ctrl_c(start: Start, call: str) -> None:
    process = start(f"""
        import itertools
        engine.predicate(lambda: engine.once("writeln(ready), repeat, fail"), name="inside")
        ready = lambda _: print("ready", flush=True)
        try:
            {call}
        except KeyboardInterrupt:
            engine.once("writeln(stopped)")
    """)
    assert process.stdout.readline() == "ready\n"
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30) == ("stopped\n", "")


def test_a_signal_handler_that_returns_lets_the_query_go_on(start: Start) -> None:
    process = start("""
        seen = []
        signal.signal(signal.SIGALRM, lambda *_: seen.append(1))
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        print(engine.once("sleep(0.3)"), seen)
    """)
    assert process.communicate(timeout=30) == ("{} [1]\n", "")


def test_os_fork(start: Start) -> None:
    process = start("""
        busy, began = engine.fork(), threading.Event()
        busy.predicate(began.set, name="began")
        threading.Thread(target=busy.once, args=["began, sleep(1000)"], daemon=True).start()
        began.wait()
        query = engine.query("member(X, [1, 2])")
        next(query)
        if os.fork() == 0:
            try:
                busy.once("true")
            except caprolog.BusyError:
                print(next(query), engine.once("aggregate_all(count, between(1, 99999, _), N)"))
        else:
            os.wait()
            print(next(query))
    """)
    assert process.communicate(timeout=30)[0] == "{'X': 2} {'N': 99999}\n{'X': 2}\n"
    assert process.returncode == 0


@pytest.mark.parametrize(
    "goal",
    [
        "repeat, fail",
        "repeat, brief(f(1), _), fail",
        "spin",
        "repeat, nap, fail",
        "repeat, write(''), X = f(g(h(1)))",
    ],
)
def test_the_interpreter_ends_with_queries_running(start: Start, goal: str) -> None:
    process = start(f"""
        def spin():
            while True:
                pass

        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.1)

        engine.predicate(spin)
        engine.predicate(lambda it: it, name="brief")
        engine.predicate(lambda: time.sleep(0.001), name="nap")
        for _ in range(2):
            query = engine.fork().query({goal!r})
            threading.Thread(target=lambda q: [0 for _ in q], args=[query], daemon=True).start()
        left_open = engine.query("call_cleanup(repeat, brief(1, _))")
        next(left_open)
        sys.slow = Slow()
        time.sleep(0.1)
    """)
    assert process.communicate(timeout=30) == ("", "")
    assert process.returncode == 0


@pytest.mark.parametrize(
    "work",
    [
        "engine.once('repeat, once(items(_)), fail')",
        "engine.once('repeat, slow(_), garbage_collect_atoms, fail')",
        "engine.once('repeat, slow, fail')",
        "engine.assert_all('row', iter(lambda: row, None))",
    ],
)
def test_the_interpreter_ends_during_a_special_method(start: Start, work: str) -> None:
    process = start(f"""
        class Slow:
            def __bool__(self):
                return time.sleep(0.005) is None

            def __iter__(self):
                return iter([bool(self)])

            def __del__(self, sleep=time.sleep):
                sleep(getattr(self, "seconds", 0.005))

        @engine.predicate
        def items():
            try:
                yield from [1, 2]
            finally:
                time.sleep(0.005)

        engine.predicate(lambda: Slow(), name="slow")
        row, sys.last = Slow(), Slow()
        sys.last.seconds = 0.1
        threading.Thread(target=lambda: {work}, daemon=True).start()
        time.sleep(0.1)
    """)
    assert process.communicate(timeout=30) == ("", "")
    assert process.returncode == 0


def test_the_interpreter_ends_quietly_with_a_cleanup_that_needs_it(start: Start) -> None:
    process = start("""
        engine.predicate(lambda: None, name="release")
        query = engine.query("call_cleanup(repeat, release)")
        next(query)
    """)
    assert process.communicate(timeout=30) == ("", "")


def test_a_finalizer_gets_answers_and_errors_as_the_interpreter_ends(start: Start) -> None:
    process = start("""
        class Last:
            def __del__(self, engine=engine, write=os.write, kind=caprolog.PrologError):
                try:
                    engine.once("true") and engine.once("throw(f(_))")
                except kind as error:
                    write(1, error.term.name.encode())

        last = Last()
    """)
    assert process.communicate(timeout=30) == ("f", "")


def test_a_wide_cycle_is_found_in_little_memory(start: Start) -> None:
    process = start("""
        import resource
        ring = [0] * 300_000
        ring[0] = ring
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        try:
            engine.once("X = _", X=ring)
        except caprolog.BadValueError:
            print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 2 * before)
    """)
    assert process.communicate(timeout=30) == ("True\n", "")


def test_nested_queries_do_not_overflow_a_small_stack(start: Start) -> None:
    process = start("""
        def descend():
            try:
                engine.fork().once("deeper")
            except RecursionError:
                print("refused")

        engine.predicate(lambda: engine.fork().once("deeper"), name="deeper", arity=0)
        threading.stack_size(512 << 10)
        threading.Thread(target=descend).start()
    """)
    assert process.communicate(timeout=30) == ("refused\n", "")


def test_one_greenlet_at_a_time_is_inside_a_query(engine: Engine) -> None:
    greenlet = pytest.importorskip("greenlet")
    main, other = greenlet.getcurrent(), engine.fork()

    @engine.predicate
    def pause() -> int:
        main.switch()
        return engine.once("X = 1")["X"]

    paused = greenlet.greenlet(engine.once)
    paused.switch("pause(X)")
    for each in [other, engine]:
        with pytest.raises(caprolog.BusyError, match="greenlet"):
            each.once("true")
    assert paused.switch() == {"X": 1} and other.once("true")


@pytest.mark.parametrize(
    ("words", "status", "output"),
    [
        (["-g", "write(żółw)"], 0, "żółw"),
        (["-g", "write(a), halt(7)"], 7, "a"),
        (["-g", "fail"], 1, ""),
        (["--version"], 0, f"caprolog {caprolog.__version__}\n"),
        (["--no-such-option"], 2, ""),
        (["hello.pl", "-g", "hello"], 0, "hi"),
    ],
)
def test_the_command(words: list[str], status: int, output: str) -> None:
    Path("hello.pl").write_text("hello :- write(hi).")
    done = subprocess.run([COMMAND, *words], capture_output=True, encoding="utf-8", input="")
    assert (done.returncode, done.stdout) == (status, output)


def test_ctrl_c_ends_the_command_by_its_signal() -> None:
    with subprocess.Popen(
        [COMMAND, "-g", "writeln(ready), flush_output, repeat, fail"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == -signal.SIGINT
