:- begin_tests(flags).

test(fixed, B-R == false-toward_zero) :-
    current_prolog_flag(bounded, B), current_prolog_flag(integer_rounding_function, R).
test(unknown_flag, fail) :- current_prolog_flag(no_such_flag, _).
test(flag_type, error(type_error(atom, 5))) :- current_prolog_flag(5, _).
test(every_flag_has_one_value) :-
    findall(F, current_prolog_flag(F, _), Flags),
    memberchk(version_data, Flags), memberchk(float_max, Flags), is_set(Flags).
test(read_only, error(permission_error(modify, flag, bounded))) :- set_prolog_flag(bounded, true).
test(unbound, error(instantiation_error)) :- set_prolog_flag(gc, _).
test(boolean, error(type_error(bool, x))) :- set_prolog_flag(gc, x).
test(value, error(domain_error(double_quotes, x))) :- set_prolog_flag(double_quotes, x).
test(quotes, [cleanup(set_prolog_flag(double_quotes, string)), true(T == [a, b])]) :-
    set_prolog_flag(double_quotes, chars), term_to_atom(T, '"ab"').
test(infinity, [cleanup(set_prolog_flag(float_zero_div, error)), true(X =:= inf)]) :-
    set_prolog_flag(float_zero_div, infinity), X is 1 / 0.0.
test(created, V == f(1)) :-
    create_prolog_flag(mine, f(1), []),
    create_prolog_flag(mine, f(2), [keep(true)]),
    current_prolog_flag(mine, V).
test(created_boolean, error(type_error(bool, 1))) :-
    create_prolog_flag(switch, true, []), set_prolog_flag(switch, 1).
test(created_read_only, error(permission_error(modify, flag, frozen))) :-
    create_prolog_flag(frozen, 1, [access(read_only)]), set_prolog_flag(frozen, 2).
test(created_type, error(type_error(integer, a))) :-
    set_prolog_flag(counted, 1), set_prolog_flag(counted, a).
test(created_oneof, error(domain_error(oneof([a, b]), c))) :-
    create_prolog_flag(listed, a, [type(oneof([a, b]))]),
    set_prolog_flag(listed, b), set_prolog_flag(listed, c).
test(kept_gets_its_type, V == 2) :-
    set_prolog_flag(early, a),
    create_prolog_flag(early, 2, [type(integer), keep(true)]),
    current_prolog_flag(early, V).
test(no_such_type, error(domain_error(prolog_flag_type, t))) :- create_prolog_flag(f, a, [type(t)]).
test(no_such_access, error(domain_error(prolog_flag_access, t))) :-
    create_prolog_flag(f, a, [access(t)]).
test(not_ground, error(instantiation_error)) :- create_prolog_flag(f, f(_), []).
test(floats, R-U == to_nearest-ignore) :-
    current_prolog_flag(float_rounding, R), current_prolog_flag(float_underflow, U).
test(rounding_refused, error(domain_error(float_rounding, to_zero))) :-
    set_prolog_flag(float_rounding, to_zero).
test(autoload_refused, error(domain_error(autoload, user))) :- set_prolog_flag(autoload, user).
test(no_limit) :- set_prolog_flag(max_rational_size, infinite).
test(table_space, [cleanup(set_prolog_flag(stack_limit, Old)), true(New =:= Old)]) :-
    current_prolog_flag(stack_limit, Old),
    Less is Old // 2,
    set_prolog_flag(stack_limit, Less),
    set_prolog_flag(table_space, Old),
    current_prolog_flag(stack_limit, New).
test(table_space_raised, [cleanup(set_prolog_flag(stack_limit, Old)), true(New =:= 2 * Old)]) :-
    current_prolog_flag(stack_limit, Old),
    More is 2 * Old,
    set_prolog_flag(table_space, More),
    current_prolog_flag(stack_limit, New).
test(table_limit, error(domain_error(table_space, 1000))) :- set_prolog_flag(table_space, 1000).
test(stack_hint) :- set_prolog_stack(global, min_free(4 * 1024)).
test(no_such_stack, error(existence_error(stack, s))) :- set_prolog_stack(s, min_free(1)).
test(stack_setting, error(domain_error(stack_parameter, p))) :- set_prolog_stack(global, p(1)).
test(help) :-
    with_output_to(string(Text), help(flag(gc))), once(sub_string(Text, _, _, _, "changes nothing")).

:- end_tests(flags).

:- begin_tests(occurs_check).

same(X, X).
wrapped(X, f(X)).
tied(X) :- X = [a|X].
:- dynamic stored/2.
stored(X, g(X)).

checking(Mode, Goal) :-
    setup_call_cleanup(set_prolog_flag(occurs_check, Mode), Goal,
                       set_prolog_flag(occurs_check, false)).

cyclic_goal(same(X, f(X))).
cyclic_goal(wrapped(X, X)).
cyclic_goal(tied(_)).
cyclic_goal(stored(X, X)).
cyclic_goal(member(X, [f(X)])).
cyclic_goal(f(X, Y) = f(Y, g(X))).

test(off, [forall(cyclic_goal(Goal)), nondet]) :- Goal.
test(on, [forall(cyclic_goal(Goal)), fail]) :- checking(true, Goal).
test(error, [forall(cyclic_goal(Goal)), error(occurs_check(_, _))]) :- checking(error, Goal).
test(finite, Y-Z == f(a)-g(b)) :- checking(error, (wrapped(a, Y), stored(b, Z))).

:- end_tests(occurs_check).
