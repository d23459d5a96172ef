//! What belongs to a module: its operators, its flags, its context and what it inherits.

use crate::load::project;
use crate::support::{check_on, engine_with};

#[test]
fn operators_belong_to_their_module() {
    let (mut engine, _folder) = project(&[
        ("main.pl", ":- op(700, xfx, shared). :- use_module(paths)."),
        (
            "paths.pl",
            ":- module(paths, [op(200, xfy, out)]). :- op(200, xfy, -). :- op(700, xfx, own).
             :- op(0, xfx, shared). :- op(9, fy, user:given). :- use_module(change).
             right(N) :- N is 10 - 3 - 2.
             :- initialization(op(7, fy, late)).",
        ),
        ("change.pl", ":- module(change, []). left(N) :- N is 10 - 3 - 2. pair(a shared b)."),
    ]);
    check_on(
        &mut engine,
        &[
            ("change:left(L), paths:right(R), U is 10 - 3 - 2", "L = 5, R = 9, U = 5"),
            ("current_op(P, _, own)", "false"),
            ("current_op(P, _, paths:own)", "P = 700"),
            ("current_op(P, _, paths:shared)", "false"),
            ("current_op(P, _, change:shared), current_op(Q, _, out)", "P = 700, Q = 200"),
            ("current_op(P, _, given), current_op(Q, _, late)", "P = 9, Q = 7"),
            (
                "with_output_to(string(S), (current_output(_O), portray_clause(_O, own(a, b), [module(paths)])))",
                r#"S = "a own b.\n""#,
            ),
            ("current_op(P, _, lists:shared)", "false"),
            (r#"term_string(T, "a own b", [module(paths)])"#, "T = own(a,b)"),
            ("term_string(own(a, b), S, [module(paths)])", r#"S = "a own b""#),
            (
                "catch(op(1, fy, system:x), error(permission_error(A, _, _), _), true)",
                "A = redefine",
            ),
        ],
    );
}

#[test]
fn flags_belong_to_their_module() {
    let (mut engine, _folder) = project(&[
        (
            "main.pl",
            r#":- set_prolog_flag(double_quotes, atom). :- use_module(lenient).
               :- begin_tests(unit).
               before("a"). :- set_prolog_flag(double_quotes, codes). :- op(700, xfx, in_unit).
               inside("a").
               :- end_tests(unit).
               after("a")."#,
        ),
        (
            "lenient.pl",
            r#":- module(lenient, [asks/0]). fresh("a"). :- set_prolog_flag(unknown, fail).
               :- set_prolog_flag(double_quotes, chars). asks :- plugin(_)."#,
        ),
    ]);
    check_on(
        &mut engine,
        &[
            ("plunit_unit:(before(A), inside(B)), after(C)", r#"A = "a", B = [97], C = a"#),
            ("current_op(_, _, in_unit)", "false"),
            ("lenient:fresh(X)", r#"X = "a""#),
            ("current_prolog_flag(lenient:double_quotes, X)", "X = chars"),
            ("asks", "false"),
            ("catch(plugin(_), error(existence_error(K, _), _), true)", "K = procedure"),
        ],
    );
}

#[test]
fn a_transparent_predicate_has_its_callers_context() {
    let (mut engine, _folder) = project(&[
        ("main.pl", ":- use_module(tools). owner(user). helper(user)."),
        (
            "tools.pl",
            ":- module(tools, [run/1, asker/1, nested/1, own/1, store/1, first/1]).
             :- module_transparent run/1, asker/1, nested/1, own/1, store/1, first/1.
             run(Goal) :- findall(x, Goal, _), Goal.
             asker(M) :- context_module(M).
             nested(M) :- ( true -> asker(M) ; M = none ).
             own(X) :- helper(X).
             store(X) :- assertz(X).
             first(X) :- maplist(owner, [X]), !.
             first(none).
             helper(tools). owner(tools).",
        ),
    ]);
    check_on(
        &mut engine,
        &[
            ("run(owner(X))", "X = user"),
            ("tools:run(owner(X))", "X = tools"),
            ("asker(A), nested(B)", "A = user, B = user"),
            ("own(X)", "X = tools"),
            ("first(X)", "X = user"),
            ("store(kept(1)), user:kept(X)", "X = 1"),
            ("@(nested(M), garden)", "M = garden"),
            ("@((assertz(plant(1)), owner(X)), garden), garden:plant(Y)", "X = user, Y = 1"),
        ],
    );
}

#[test]
fn a_tabled_transparent_predicate_has_a_table_for_each_caller() {
    let (mut engine, _folder) = project(&[
        (
            "main.pl",
            ":- use_module(graphs). :- dynamic edge/2. edge(1, 2). edge(2, 1). other:edge(1, 9).",
        ),
        (
            "graphs.pl",
            ":- module(graphs, [reach/2, least/1]). :- module_transparent reach/2, least/1.
             :- table reach/2, least(min).
             reach(X, Y) :- call(edge, X, Y) ; reach(X, Z), call(edge, Z, Y).
             least(Y) :- call(edge, _, Y).
             edge(1, 5).",
        ),
    ]);
    check_on(
        &mut engine,
        &[
            ("setof(_Y, reach(1, _Y), L)", "L = [1,2]"),
            ("@(reach(1, Y), other)", "Y = 9"),
            ("graphs:reach(1, Y)", "Y = 5"),
            ("least(A), @(least(B), other), graphs:least(C)", "A = 1, B = 9, C = 5"),
            ("assertz(edge(2, 3)), setof(_Y, reach(1, _Y), L)", "L = [1,2,3]"),
        ],
    );
}

#[test]
fn modules_inherit_from_their_import_modules() {
    check_on(
        &mut engine_with("bird:moves(flies). bird:cover(feathers). penguin:moves(swims).
         cover(skin). penguin:(look(X) :- cover(X)). penguin:(next(X) :- succ(1, X)). fish:cover(scales)."),
        &[
            ("penguin:look(X)", "X = skin"),
            ("add_import_module(penguin, bird, start), penguin:look(X)", "X = feathers"),
            ("penguin:moves(X)", "X = swims"),
            ("findall(_M, default_module(penguin, _M), L)", "L = [penguin,bird,user,system]"),
            ("penguin:next(2), assertz(bird:succ(_, own)), penguin:next(X)", "X = own"),
            (
                "catch(add_import_module(bird, penguin, end), error(permission_error(A, _, _), _), true)",
                "A = add_import",
            ),
            ("delete_import_module(penguin, bird), penguin:look(X)", "X = skin"),
            ("set_module(fish:class(test)), module_property(fish, class(C))", "C = test"),
            ("set_module(penguin:base(fish)), penguin:look(X)", "X = scales"),
        ],
    );
}

#[test]
fn a_temporary_module_leaves_nothing() {
    check_on(
        &mut engine_with(""),
        &[
            ("in_temporary_module(_M, assertz(p(1)), _M:p(X)), \\+ current_module(_M)", "X = 1"),
            (
                "in_temporary_module(_M, add_import_module(heir, _M, start), true), import_module(heir, X)",
                "X = user",
            ),
            ("in_temporary_module(_M, true, current_predicate(_M:p/1))", "false"),
            (
                "in_temporary_module(_, op(700, xfx, to), term_to_atom(T, 'a to b')), \\+ current_op(_, _, to)",
                "T = to(a,b)",
            ),
        ],
    );
}

#[test]
fn hooks_repair_what_is_undefined() {
    check_on(
        &mut engine_with(
            "exception(undefined_predicate, made/1, retry) :- assertz(made(now)).
         exception(undefined_predicate, quiet/0, fail).
         exception(undefined_predicate, never/0, retry).
         exception(undefined_predicate, odd/0, nonsense).
         exception(undefined_predicate, circle/0, retry) :- circle.
         exception(undefined_global_variable, ticket, retry) :- nb_setval(ticket, 100).
         next(M) :- nb_getval(ticket, N), M is N + 1.",
        ),
        &[
            ("made(X)", "X = now"),
            ("quiet", "false"),
            ("catch(odd, error(E, _), true)", "E = existence_error(procedure,odd/0)"),
            ("catch(circle, error(E, _), true)", "E = existence_error(procedure,circle/0)"),
            ("catch(never, error(E, _), true)", "E = existence_error(procedure,never/0)"),
            ("next(X)", "X = 101"),
            (
                "catch(nb_getval(other, _), error(E, _), true)",
                "E = existence_error(variable,other)",
            ),
        ],
    );
}

#[test]
fn expansion_and_its_context() {
    let (mut engine, _folder) = project(&[
        ("main.pl", "# no Prolog\n:- [hooks]. :- [text]."),
        (
            "hooks.pl",
            "term_expansion(begin_of_file, began).
             term_expansion(pair(A, B), _, [link(A, B), link(B, A)], _).
             term_expansion(span, Layout, span(Layout), _).
             term_expansion(here, here(Line, Script)) :-
                 prolog_load_context(term_position, P), stream_position_data(line_count, P, Line),
                 prolog_load_context(script, Script).
             goal_expansion(surely(G), _, (G -> true), _).
             goal_expansion(scaled(F, X, Y), Y is F * X).",
        ),
        (
            "text.pl",
            "pair(a, b). span.\n\nhere.\nside(S) :- ( surely(S = heads) ; S = tails ).
             all(F, L) :- maplist(scaled(F), [1, 2], L).",
        ),
    ]);
    check_on(
        &mut engine,
        &[
            ("began", "true"),
            ("span(L)", "L = 12-16"),
            ("link(X, _)", "X = a ; X = b"),
            ("here(L, S)", "L = 3, S = false"),
            ("side(S)", "S = heads ; S = tails"),
            ("all(3, L)", "L = [3,6]"),
        ],
    );
}

#[test]
fn loading_follows_the_working_directory() {
    let (mut engine, folder) = project(&[("main.pl", ""), ("sub/here.pl", "here(yes).")]);
    let sub = folder.path().join("sub").to_string_lossy().replace('\\', "/");
    check_on(
        &mut engine,
        &[(&format!("working_directory(_, '{sub}'), [here], here(X)"), "X = yes")],
    );
}

#[test]
fn declarations_act_or_are_refused() {
    check_on(
        &mut engine_with(
            ":- discontiguous later/0. :- dynamic (a/1, b/1) as (multifile, volatile).",
        ),
        &[
            ("current_predicate(later/0), current_predicate(atom_length/2)", "true"),
            ("current_predicate(sum_list/2)", "false"),
            (
                "catch(set_prolog_flag(answer_write_options, [spacing(standard)]), error(E, _), true)",
                "E = domain_error(answer_write_options,spacing(standard))",
            ),
            ("predicate_property(b(_), multifile), predicate_property(a(_), dynamic)", "true"),
            (
                "catch(dynamic(c/1 as odd), error(E, _), true)",
                "E = domain_error(dynamic_option,odd)",
            ),
            ("catch(expects_dialect(xsb), error(E, _), true)", "E = existence_error(dialect,xsb)"),
            (
                "catch(load_files(x, [sandboxed(true)]), error(E, _), true)",
                "E = domain_error(load_option,sandboxed(true))",
            ),
        ],
    );
}
