% Control, the database, all solutions and flags: the examples and error tables of
% ISO/IEC 13211-1 with its corrigenda.

:- include('../support/checks.pl').

:- dynamic(pet/1).
pet(cat).
pet(dog).

:- dynamic(limbs/2).
limbs(X, 4) :- pet(X).
limbs(X, 0) :- X, call(X).

fixed(1).
fixed(2).

edge(1, a). edge(2, b). edge(1, b). edge(1, a).

:- begin_tests(iso_control).

test(call) :- all_hold([
    call(_) raises instantiation_error,
    call(2) raises type_error(callable, 2),
    call((fail, 2)) raises type_error(callable, (fail, 2)),
    call((true -> 2)) raises type_error(callable, (true -> 2)),
    call((true ; 2)) raises type_error(callable, (true ; 2)),
    call((fail, _)) gives x-[],
    call((fail, \+ 2)) gives x-[],
    call((fail, call(2))) gives x-[],
    call((fail, once(2))) gives x-[],
    call((fail, findall(_, 2, _))) gives x-[],
    call((write(a), \+ (fail, 2))) raises type_error(callable, (fail, 2)),
    call((G = !, fixed(X), G)) gives X-[1, 2],
    (G = !, call((fixed(X), G))) gives X-[1],
    (fixed(X), call(!)) gives X-[1, 2],
    (fixed(X), \+ (!, fail)) gives X-[1, 2],
    (fixed(X), (! -> true ; true)) gives X-[1, 2],
    (fixed(X), (fail -> true ; !)) gives X-[1],
    ((!, fail) -> X = 1 ; X = 2) gives X-[2],
    (fixed(X) -> fixed(Y)) gives (X-Y)-[1-1, 1-2],
    call(_, a) raises instantiation_error,
    call(1.5, a, b) raises type_error(callable, 1.5),
    call(;, X = 1, X = 2) gives X-[1, 2],
    call(;, (true -> fail), X = 1) gives X-[],
    call(',', fail, 2) raises type_error(callable, (fail, 2)),
    call(','(C = !), (fixed(X), C)) gives X-[1, 2],
    call(sub_atom(abc), 1, 1, _, X) gives X-[b],
    call(call, call, call, call, call, fixed, X) gives X-[1, 2],
    call(absent, 1, 2, 3, 4, 5, 6, 7) raises existence_error(procedure, absent/7),
    once(_) raises instantiation_error,
    once((fail, 2)) raises type_error(callable, (fail, 2)),
    (\+ (fail ; 2)) raises type_error(callable, (fail ; 2)),
    false gives x-[],
    halt(_) raises instantiation_error,
    halt(a) raises type_error(integer, a),
    halt(1.0) raises type_error(integer, 1.0)
]).

test(catch_and_throw) :- all_hold([
    throw(_) raises instantiation_error,
    catch(_, error(E, _), true) gives E-[instantiation_error],
    catch(2, error(E, _), true) gives E-[type_error(callable, 2)],
    catch(throw(a), a, _) raises instantiation_error,
    catch((X = 1, throw(b(X))), b(Y), true) gives (X-Y)-[_-1],
    catch(throw(f(X, X, Y)), B, true) gives (X-Y-B)-[_-_-f(Z, Z, _)],
    catch(catch(throw(a), b, X = inner), a, X = outer) gives X-[outer],
    catch(catch(throw(a), a, throw(b)), B, true) gives B-[b],
    catch((catch(fixed(_), _, X = inner), throw(a)), a, X = outer) gives X-[outer],
    catch(throw(a), a, fixed(X)) gives X-[1, 2],
    (fixed(X), catch(throw(a), a, !)) gives X-[1, 2],
    catch(fail, _, true) gives x-[]
]).

test(clause) :- all_hold([
    clause(pet(X), B) gives (X-B)-[cat-true, dog-true],
    clause(limbs(X, 0), B) gives (X-B)-[Y-(call(Y), call(Y))],
    clause(absent, _) gives x-[],
    clause(fixed(_), _) raises permission_error(access, private_procedure, fixed/1),
    clause((_, _), _) raises permission_error(access, private_procedure, (',')/2),
    clause(true, _) raises permission_error(access, private_procedure, true/0),
    clause(bagof(_, _, _), _) raises permission_error(access, private_procedure, bagof/3),
    clause(1.5, _) raises type_error(callable, 1.5),
    clause(pet(_), 1.5) raises type_error(callable, 1.5),
    clause(_, true) raises instantiation_error
]).

test(current_predicate) :- all_hold([
    current_predicate(fixed/N) gives N-[1],
    current_predicate(limbs/2),
    (current_predicate(P), P == pet/1),
    current_predicate(atom_length/_) gives x-[],
    current_predicate(bagof/_) gives x-[],
    current_predicate(absent/_) gives x-[],
    current_predicate(pet) raises type_error(predicate_indicator, pet),
    current_predicate(pet/a) raises type_error(predicate_indicator, pet/a),
    current_predicate(1/_) raises type_error(predicate_indicator, 1/_),
    current_predicate(pet/(-1)) raises type_error(predicate_indicator, pet/(-1)),
    current_predicate(pet-1) raises type_error(predicate_indicator, pet-1)
]).

test(assert) :- all_hold([
    assertz((_ :- true)) raises instantiation_error,
    assertz((2 :- true)) raises type_error(callable, 2),
    assertz((new :- true, 2)) raises type_error(callable, (true, 2)),
    asserta((new :- (true -> 2 ; true))) raises type_error(callable, (true -> 2 ; true)),
    current_predicate(new/0) gives x-[],
    assertz(fixed(3)) raises permission_error(modify, static_procedure, fixed/1),
    asserta(!) raises permission_error(modify, static_procedure, !/0),
    asserta((_ ; _)) raises permission_error(modify, static_procedure, (;)/2),
    asserta(call(_, _)) raises permission_error(modify, static_procedure, call/2),
    asserta(setof(_, _, _)) raises permission_error(modify, static_procedure, setof/3),
    asserta(write(_)) raises permission_error(modify, static_procedure, write/1),
    asserta(false) raises permission_error(modify, static_procedure, false/0),
    asserta(subsumes_term(_, _)) raises permission_error(modify, static_procedure, subsumes_term/2),
    (assertz((run(X) :- X)), clause(run(Y), B)) gives (Y-B)-[Z-call(Z)],
    (assertz((pick(X) :- (X -> X ; X))), clause(pick(a), B)) gives B-[(call(a) -> call(a) ; call(a))],
    (assertz((nest :- (a, b), c)), clause(nest, B)) gives B-[((a, b), c)],
    (assertz((late :- \+ 2)), late) raises type_error(callable, 2),
    (assertz(seen(1)), seen(X), Y is X + 1, assertz(seen(Y))) gives X-[1]
]).

test(retract_and_abolish) :- all_hold([
    retract(_) raises instantiation_error,
    retract((_ :- true)) raises instantiation_error,
    retract(2) raises type_error(callable, 2),
    retract(fixed(_)) raises permission_error(modify, static_procedure, fixed/1),
    retract(absent) gives x-[],
    (assertz(r(1)), assertz((r(2) :- a)), retract(r(X))) gives X-[1],
    retract((r(X) :- B)) gives (X-B)-[2-a],
    r(_) gives x-[],
    (assertz(s(1)), assertz(s(2)), s(X), retractall(s(_))) gives X-[1, 2],
    (assertz(s(1)), retract(s(X)), assertz(s(2))) gives X-[1],
    retractall(_) raises instantiation_error,
    retractall(fixed(_)) raises permission_error(modify, static_procedure, fixed/1),
    retractall(retractall(_)) raises permission_error(modify, static_procedure, retractall/1),
    (retractall(made(_)), \+ made(_)),
    abolish(_) raises instantiation_error,
    abolish(a/_) raises instantiation_error,
    abolish(_/1) raises instantiation_error,
    abolish(a) raises type_error(predicate_indicator, a),
    abolish(f(a)/1) raises type_error(atom, f(a)),
    abolish(a/1.0) raises type_error(integer, 1.0),
    abolish(fixed/1) raises permission_error(modify, static_procedure, fixed/1),
    abolish((',')/2) raises permission_error(modify, static_procedure, (',')/2),
    abolish(bagof/3) raises permission_error(modify, static_procedure, bagof/3),
    abolish(absent/3),
    (assertz(t(1)), abolish(t/1), t(_)) raises existence_error(procedure, t/1),
    current_predicate(t/_) gives x-[],
    (assertz(u(1)), assertz(u(2)), u(X), abolish(u/1)) gives X-[1, 2]
]).

test(all_solutions) :- all_hold([
    findall(_, true, [a|b]) raises type_error(list, [a|b]),
    findall(_, fail, a) raises type_error(list, a),
    findall(_, (fail, 2), _) raises type_error(callable, (fail, 2)),
    findall(X, fixed(X), [Y|T]) gives (Y-T)-[1-[2]],
    findall(X, (X = 1 ; X = 2), [X, Y]) gives (X-Y)-[1-2],
    findall(X+_, (fixed(X), !), L) gives L-[[1+_]],
    bagof(_, _, _) raises instantiation_error,
    bagof(_, _^2, _) raises type_error(callable, 2),
    bagof(_, true, [a|b]) raises type_error(list, [a|b]),
    bagof(_, fail, _) gives x-[],
    bagof(Y, edge(X, Y), L) gives (X-L)-[1-[a, b, a], 2-[b]],
    bagof(Y, X^edge(X, Y), L) gives L-[[a, b, b, a]],
    bagof(X, (X = Y ; X = Z), L) gives (Y-Z-L)-[A-B-[A, B]],
    bagof(f(X, Y), (X = a ; Y = b), L) gives L-[[f(a, _), f(_, b)]],
    bagof(X, Y^((X = 1 ; Y = 1) ; X = 2, Y = 2), L) gives L-[[1, _, 2]],
    bagof(X, (fixed(X), Y = f(_)), L) gives (Y-L)-[f(_)-[1, 2]],
    setof(_, _^_, _) raises instantiation_error,
    setof(_, true, [a|b]) raises type_error(list, [a|b]),
    setof(Y, edge(X, Y), L) gives (X-L)-[1-[a, b], 2-[b]],
    setof(X-L, setof(Y, edge(X, Y), L), M) gives M-[[1-[a, b], 2-[b]]],
    setof(X, (X = 2 ; X = 2.0 ; X = 1), L) gives L-[[2.0, 1, 2]],
    setof(X, fixed(X), [2, 1]) gives x-[],
    (G = Y^edge(X, Y), setof(X, G, L)) gives L-[[1, 2]]
]).

test(flags) :- all_hold([
    current_prolog_flag(double_quotes, V) gives V-[codes],
    current_prolog_flag(unknown, V) gives V-[error],
    current_prolog_flag(debug, V) gives V-[off],
    current_prolog_flag(char_conversion, V) gives V-[off],
    current_prolog_flag(bounded, V) gives V-[false],
    current_prolog_flag(integer_rounding_function, V) gives V-[toward_zero],
    (current_prolog_flag(F, V), F == unknown) gives V-[error],
    current_prolog_flag(f(x), _) raises type_error(atom, f(x)),
    set_prolog_flag(unknown, _) raises instantiation_error,
    set_prolog_flag(f(x), a) raises type_error(atom, f(x)),
    set_prolog_flag(double_quotes, 1) raises domain_error(flag_value, double_quotes+1),
    set_prolog_flag(char_conversion, yes) raises domain_error(flag_value, char_conversion+yes),
    set_prolog_flag(bounded, true) raises permission_error(modify, flag, bounded),
    set_prolog_flag(max_integer, 1) raises permission_error(modify, flag, max_integer),
    set_prolog_flag(integer_rounding_function, down)
        raises permission_error(modify, flag, integer_rounding_function),
    (set_prolog_flag(debug, on), current_prolog_flag(debug, V), set_prolog_flag(debug, off)) gives V-[on],
    (set_prolog_flag(unknown, fail), \+ absent, set_prolog_flag(unknown, error))
]).

:- end_tests(iso_control).
