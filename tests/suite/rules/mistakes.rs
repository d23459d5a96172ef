//! What is refused, and how that is said.

use caprolog::Engine;

use super::{IMPORT, engine_with_rules};
use crate::support::{assert_none, check_on, outcome};

#[test]
fn a_mistake_is_reported_with_its_line_and_the_rule_is_left_out() {
    let rows = [
        ("r :: order{totl:T} ==> print(T).", "the slots of order are id, total"),
        ("r :: order{} as O ==> modify(O, [totl=1]).", "the slots of order are id, total"),
        ("r :: p{x:1} ==> true.", "without names"),
        ("r :: ordr{id:1} ==> true.", "fact ordr does not exist"),
        ("r :: order(_) ==> true.", "declared as order/2"),
        ("r :: p(_), \\+ order(_) ==> true.", "declared as order/2"),
        ("r :: order(_) as O ==> retract(O).", "declared as order/2"),
        ("r :: p(X) ==> assertz(order(X)).", "declared as order/2"),
        ("r :: p(X) ==> infer(q(X)).", "fact q/1 does not exist"),
        ("r :: late(_) ==> true. :- fact late/1.", "declare it before the rule"),
        ("r :: p(X), \\+ order(X, Y) ==> assertz(p(Y)).", "rule r needs Y"),
        ("r :: (p(X) ; order(_, _)) ==> Y is X + 1, print(Y).", "rule r needs X"),
        ("r :: p(X) ==> assertz(order{id:X}).", "needs a slot"),
        ("r(salience(1)) :: p(_) ==> true.", "priority(N)"),
        ("r :: p(_), ! ==> true.", "exists/1"),
        ("p(_) ==> true.", "needs a name"),
        ("r :: p(2) ==> true. r :: p(_) ==> true.", "redefine rule r"),
        ("order{id:1}.", "slot total of order needs a value"),
        ("p(_).", "must be ground"),
        ("p(2) :- fail.", "has no body"),
        (":- fact q(x, x).", "repeat slot x"),
    ];
    assert_none(rows.into_iter().filter_map(|(text, words)| {
        let mut engine = Engine::new();
        let program =
            format!("{IMPORT}:- fact order(id, total), p/1. p(1). order(1, 2).\n\n{text}");
        let said =
            format!("{:?}", engine.consult_str("test.pl", &program).map_err(|it| it.to_string()));
        let agenda = outcome(&mut engine, "agenda(A)");
        let is_right = said.contains(words) && said.contains("test.pl:3") && agenda == "A = []";
        (!is_right).then(|| format!("{text}\n{said}\n{agenda}"))
    }));
}

#[test]
fn a_condition_may_neither_read_facts_on_the_quiet_nor_change_them() {
    for (goal, action) in [
        ("findall(X, q(X), _)", "access"),
        ("catch(call(q, _), _, true)", "access"),
        ("clause(q(_), true)", "access"),
        ("tabled(_)", "access"),
        ("assertz(q(2))", "modify"),
        ("ref(R), erase(R)", "modify"),
        ("retract(q(1))", "access"),
    ] {
        let mut engine = engine_with_rules(&format!(
            ":- fact p/1, q/1. :- table tabled/1. tabled(X) :- q(X). p(1).
             :- assertz(q(1), R), assertz(ref(R)), tabled(_).
             r :: p(_), {goal} ==> true."
        ));
        let error = format!("throws permission_error({action},fact,q/1)");
        check_on(&mut engine, &[("run_rules", &error), ("q(X)", "X = 1")]);
    }
}

#[test]
fn an_error_in_a_condition_loses_no_match() {
    let mut engine = engine_with_rules(
        ":- fact p/1, go/0. p(1). p(x). p(2). go. r :: go, p(X), X > 0 ==> true.",
    );
    check_on(
        &mut engine,
        &[
            ("run_rules", "throws type_error(evaluable,x/0)"),
            ("retract(p(x)), run_rules([fired(N)])", "N = 2"),
        ],
    );
}

#[test]
fn predicates_refuse_what_they_cannot_do() {
    let mut engine = engine_with_rules(
        ":- fact t(a, b), p/1. t(1, 2).
         inner :: p(run) ==> run_rules.
         thrower :: p(ball) ==> assertz(p(kept)), throw(ball).",
    );
    check_on(
        &mut engine,
        &[
            ("modify(t(9, 9), [a=1])", "throws existence_error(fact,t(9,9))"),
            ("modify(t(1, 2), [c=1])", "throws existence_error(slot,c)"),
            ("modify(t(1, 2), [a=_])", "throws instantiation_error"),
            ("modify(u(1), [a=1])", "throws existence_error(fact,u/1)"),
            ("modify(t(1, _), [b=3]), t(A, B)", "A = 1, B = 3"),
            ("infer(p(1))", "throws permission_error(infer,fact,p(1))"),
            ("why(p(1), _)", "false"),
            ("run_rules([quick])", "throws domain_error(run_rules_option,quick)"),
            ("snapshot(fact(z/1))", "throws permission_error(modify,fact,z/1)"),
            ("assertz(p(run)), run_rules", "throws permission_error(run,rules_of,user)"),
            ("assertz(p(ball)), run_rules", "throws ball"),
            ("p(kept), run_rules([fired(N)])", "N = 0"),
        ],
    );
}

#[cfg(feature = "cli")]
#[test]
fn an_uncaught_error_names_its_rule() {
    let program = format!("{IMPORT}:- fact p/1. p(0).\nhalve :: p(X) ==> Y is 1 / X, print(Y).");
    let run =
        crate::support::Folder::with(&[("a.pl", &program)]).run(&["a.pl", "-g", "run_rules"], "");
    assert!(run.stderr.contains("in rule halve at a.pl:2"), "{}", run.stderr);
}
