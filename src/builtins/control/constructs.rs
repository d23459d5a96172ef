//! Control: conjunction and its kin, calling, exceptions, cleanup and continuations.

use crate::compile::Primitive;
use crate::machine::{Attempt, Builtin, Claim, Flow, Generator, Machine};
use crate::term::{Cell, Result, Stop, Terms, Throw, known};

const CALL_ARGS: [&str; 16] = [
    ":Goal", "?A1", "?A2", "?A3", "?A4", "?A5", "?A6", "?A7", "?A8", "?A9", "?A10", "?A11", "?A12",
    "?A13", "?A14", "?A15",
];

const fn call(arity: usize) -> Builtin {
    let doc = "Calls Goal with any further arguments added to it. A cut in it stays inside.";
    Builtin::inline("call", CALL_ARGS.split_at(arity).0, doc, Primitive::Call)
}

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::inline(",", &[":A", ":B"], "A and then B.", Primitive::And).iso(),
    Builtin::inline(";", &[":A", ":B"], "A or else B. With If -> Then as A, it is if-then-else.", Primitive::Or).iso(),
    Builtin::inline("->", &[":If", ":Then"], "Runs Then after the first solution of If.", Primitive::IfThen).iso(),
    Builtin::inline("*->", &[":If", ":Then"], "Runs Then after each solution of If; an else branch runs only if there is none.", Primitive::SoftIfThen).iso(),
    Builtin::inline("!", &[], "Commits to this clause and to the solutions of the goals before the cut.", Primitive::Cut).iso(),
    Builtin::inline("$", &[], "A cut, after which the clause raises a determinism_error if it fails or leaves a choice point.", Primitive::DetCut),
    Builtin::control("$", &[":Goal"], "Calls Goal, and raises a determinism_error if it fails or leaves a choice point.",
        |m, a| claim(m, a[0], a[0])),
    Builtin::control("$claim", &["+Culprit", ":Goal"], "As $/1, blaming Culprit.", |m, a| claim(m, a[0], a[1])),
    Builtin::control("$det_rest", &["+Predicate"], "The rest of the calling clause must be deterministic.", |m, a| Ok(m.expect_det_rest(a[0]))),
    Builtin::det("$continue", &[], "Does nothing, but is not compiled away.", |_, _| Ok(true)),
    Builtin::control("$as_declared", &[":Head", ":Goal"], "Calls Goal in place of Head, with the check of det/1 if Head has it.", as_declared),
    Builtin::inline("true", &[], "Succeeds.", Primitive::True).iso(),
    Builtin::inline("otherwise", &[], "Succeeds.", Primitive::True),
    Builtin::inline("fail", &[], "Fails.", Primitive::Fail).iso(),
    Builtin::inline("false", &[], "Fails.", Primitive::Fail).iso(),
    Builtin::inline("\\+", &[":Goal"], "Goal has no solution.", Primitive::Not).iso(),
    Builtin::inline("not", &[":Goal"], "Goal has no solution.", Primitive::Not),
    Builtin::inline("once", &[":Goal"], "The first solution of Goal.", Primitive::Once).iso(),
    Builtin::inline("ignore", &[":Goal"], "The first solution of Goal; succeeds even if there is none.", Primitive::Ignore),
    Builtin::inline("forall", &[":Condition", ":Action"], "Action succeeds for every solution of Condition.", Primitive::Forall),
    Builtin::inline("throw", &["+Ball"], "Passes a copy of Ball to the nearest catch/3 that matches it.", Primitive::Throw).iso(),
    Builtin::inline("$cut_level", &["-Level"], "What '$cut'/1 needs to cut back to here.", Primitive::CutLevel),
    Builtin::inline("$cut", &["+Level"], "Removes the choice points made since Level was taken.", Primitive::CutTo),
    Builtin::inline("$holds_level", &["+Level"], "Tells the compiler that Level is for '$cut'/1, so that a continuation renews it.", Primitive::HoldsLevel),
    call(1).iso(), call(2).iso(), call(3).iso(), call(4).iso(), call(5).iso(), call(6).iso(), call(7).iso(), call(8).iso(),
    call(9), call(10), call(11), call(12), call(13), call(14), call(15), call(16),
    Builtin::control("|", &[":A", ":B"], "A or else B.", |m, a| Ok(Flow::Call(m.structure(known::SEMICOLON, a)))),
    Builtin::control("apply", &[":Goal", "+Arguments"], "Calls Goal with the Arguments added to it.", apply),
    Builtin::control("repeat", &[], "Succeeds again on every backtrack.", |_, _| Ok(Flow::Generate(Box::new(Forever)))).iso(),
    Builtin::control("catch", &[":Goal", "?Catcher", ":Recovery"],
        "Runs Goal, or else Recovery if Goal throws a ball that unifies with Catcher.", catch).iso(),
    Builtin::det("$throw", &["+Ball"], "What throw/1 compiles to.", throw),
    Builtin::control("$rethrow", &["+Ball"], "Throws Ball on, keeping the place where it arose.", |m, a| Ok(m.rethrow(a[0]))),
    Builtin::control("$with_cleanup", &[":Goal", "?Catcher", ":Cleanup", "+Shield"],
        "Lowers the Shield of a setup, and runs Goal, and Cleanup when Goal is over.", |m, a| {
        m.disarm(a[3]);
        Ok(m.enter_cleanup(a[0], a[1], a[2]))
    }),
    Builtin::control("undo", &[":Goal"],
        "Runs a copy of Goal when execution backtracks over this call, even after a cut, or when the query ends. Until then the program is slower.", |m, a| {
        let (goal, module) = m.strip_module(a[0], m.module());
        m.expect_callable(goal)?;
        let goal = m.qualify(goal, module);
        m.note_undo(goal).map(|()| Flow::True)
    }),
    Builtin::det("halt", &[], "Ends the program, with status 1 if an error was printed and 0 otherwise.",
        |_, _| Err(Throw::Stop(Stop::Halt(None)))).iso(),
    Builtin::det("halt", &["+Status"], "Ends the program with this exit status.", halt).iso(),
    Builtin::det("abort", &[], "Ends the query.", |_, _| Err(Throw::Stop(Stop::Abort))),
    Builtin::control("reset", &[":Goal", "?Ball", "-Continuation"],
        "Runs Goal. If it calls shift(Ball), Continuation is the rest of it, as a goal; otherwise 0.",
        |m, a| Ok(m.enter_reset(a[0], a[1], a[2]))),
    Builtin::control("shift", &["+Ball"], "Returns from the nearest reset/3 whose Ball matches.", |m, a| m.shift(a[0])),
    Builtin::control("shift_for_copy", &["+Ball"], "The same as shift/1, whose continuations can all be copied.", |m, a| m.shift(a[0])),
    Builtin::control("call_continuation", &["+Frames"], "Runs a continuation that reset/3 gave.", |m, a| m.call_continuation(a[0])),
    Builtin::control("$unshiftable", &[":Goal"], "Calls Goal, which shift/1 may not leave.", |m, a| Ok(m.enter_unshiftable(a[0]))),
    Builtin::control("$in_context", &[":Goal", "+Module"], "As @/2, for a goal that is no control construct.", |m, a| {
        let context = m.expect_atom(a[1])?;
        m.call_in_context(a[0], context)
    }),
    Builtin::control("$call_clauses", &[":Goal"], "Runs the clauses of Goal, even if it is tabled.", |m, a| m.call_clauses(a[0])),
    Builtin::det("strip_module", &[":Term", "-Module", "-Plain"], "Splits Module:Plain; without one, Module is the caller's.", strip_module),
    Builtin::det("context_module", &[":Module"], "Module is the caller's module.", |m, a| {
        let module = m.module().cell();
        Ok(m.unify(a[0], module))
    }),
];

struct Forever;

impl Generator for Forever {
    fn next(&mut self, _: &mut Machine, _: &[Cell]) -> Result<Attempt> {
        Ok(Attempt::More(true))
    }
}

fn apply(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (goal, module) = m.strip_module(a[0], m.module());
    let name = m.expect_callable(goal)?.name();
    let extra = m.expect_list(a[1])?;
    let args = [m.args(goal), &extra].concat();
    let goal = m.callable(name, &args);
    Ok(Flow::Call(m.qualify(goal, module)))
}

fn claim(m: &mut Machine, culprit: Cell, goal: Cell) -> Result<Flow> {
    let (culprit, _) = m.strip_module(culprit, known::USER);
    m.expect_callable(culprit)?;
    m.expect_det(culprit, Claim::Goal);
    Ok(Flow::Call(goal))
}

fn as_declared(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (head, module) = m.strip_module(a[0], m.module());
    let functor = m.expect_callable(head)?;
    if let Some(id) =
        m.world.database.visible(module, functor).filter(|&id| m.world.database[id].det)
    {
        m.expect_det(Cell::small(id.0.into()), Claim::Declaration);
    }
    Ok(Flow::Call(a[1]))
}

/// ISO 7.8.9.
fn catch(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    Ok(m.enter_catch(a[0], a[1], a[2]))
}

/// ISO 7.8.10.
fn throw(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Err(Throw::Ball(m.expect_nonvar(a[0])?))
}

/// ISO 8.17.4.
fn halt(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Err(Throw::Stop(Stop::Halt(Some(m.expect_int(a[0])? as i32))))
}

fn strip_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (plain, module) = m.strip_module(a[0], m.module());
    Ok(m.unify(a[1], module.cell()) && m.unify(a[2], plain))
}
