:- dynamic stock/2, empty/0.
:- meta_predicate run(0, ?).

stock(tea, 1).
stock(Item, Count) :- hidden(Item, Count, _Rest, _).
run(_, _).
sign(N, Sign), N < 0 => Sign = minus.
sign(s(X), X) => true.

nat(0).
nat(s(N)) :- nat(N).
top :- middle, middle.
middle :- nat(0), !.

listed(Spec, Text) :- with_output_to(string(Text), listing(Spec)).
portrayed(Clause, Lines) :-
    with_output_to(string(Text), portray_clause(Clause)),
    string_lines(Text, Lines).

:- begin_tests(predicate_properties).

test(dynamic) :- predicate_property(stock(_, _), dynamic).
test(static, fail) :- predicate_property(nat(_), dynamic).
test(counts, C-R == 2-1) :-
    predicate_property(nat(_), number_of_clauses(C)),
    predicate_property(nat(_), number_of_rules(R)).
test(empty, C == 0) :- predicate_property(empty, number_of_clauses(C)).
test(built_in, forall(member(G, [atom(_), (_, _), bagof(_, _, _), consult(_)]))) :-
    predicate_property(G, built_in).
test(library_is_not_built_in, fail) :- predicate_property(sum_list(_, _), built_in).
test(imported, M == lists) :- predicate_property(sum_list(_, _), imported_from(M)).
test(undefined, fail) :- predicate_property(no_such_thing(_), _).
test(meta, Spec == run(0, ?)) :- predicate_property(run(_, _), meta_predicate(Spec)).
test(line, L == 10) :- predicate_property(nat(_), line_count(L)).
test(file, Base == 'inspection.plt') :- source_file(nat(_), File), file_base_name(File, Base).
test(enumerates, nondet) :- predicate_property(user:Head, dynamic), Head == empty.
test(declare_built_in, error(permission_error(modify, static_procedure, atom/1))) :- dynamic(atom/1).
test(declare_atom, error(type_error(predicate_indicator, a))) :- dynamic(a).
test(bad_specifier, error(domain_error(meta_argument_specifier, x))) :- meta_predicate(f(x)).

:- end_tests(predicate_properties).

:- begin_tests(listing).

test(source_names,
     T == ":- dynamic stock/2.\n\nstock(tea, 1).\nstock(Item, Count) :-\n    hidden(Item, Count, _Rest, _).\n\n") :-
    listed(stock, T).
test(empty, T == ":- dynamic empty/0.\n\n\n") :- listed(empty/0, T).
test(rules, T == "sign(N, Sign), N<0 =>\n    Sign=minus.\nsign(s(X), X) =>\n    true.\n\n") :-
    listed(sign/2, T).
test(unknown, error(existence_error(procedure, nope/2))) :- listed(nope/2, _).
test(letters, L == ["f(A, _, A, 'a b', \"s\", [1, 2])."]) :-
    portrayed(f(X, _, X, 'a b', "s", [1, 2]), L).
test(numbered, L == ["f(A, B, B)."]) :- portrayed(f('$VAR'(0), X, X), L).
test(symbol_at_end, L == ["a= # ."]) :- portrayed(a = #, L).
test(control, L == [ "a :-", "    (   b", "    ->  c,", "        d", "    ;   e", "    ),",
                     "    \\+ ( f,", "         g", "       )." ]) :-
    portrayed((a :- ( b -> c, d ; e ), \+ ( f, g )), L).
test(meta_call, L == [ "a :-", "    forall(( b,", "             c", "           ),", "           d)." ]) :-
    portrayed((a :- forall((b, c), d)), L).
test(long_goal, L == ["a :-", First, "      b)."]) :-
    format(atom(Long), "~`xt~70|", []),
    format(string(First), "    f(~w,", [Long]),
    portrayed((a :- f(Long, b)), L).
test(deep_clause_reads_back, Back == Clause) :-
    length(Levels, 2000),
    foldl([_, G, (\+ (a, G))]>>true, Levels, b, Body),
    Clause = (h :- Body),
    with_output_to(string(Text), portray_clause(Clause)),
    term_string(Back, Text).

:- end_tests(listing).

:- begin_tests(depth_limit).

test(fact, R == 1) :- call_with_depth_limit(true, 10, R).
test(levels, R == 3) :- call_with_depth_limit(top, 3, R).
test(exceeded, R == depth_limit_exceeded) :- call_with_depth_limit(top, 2, R).
test(plain_failure, fail) :- call_with_depth_limit(nat(a), 10, _).
test(answers, all(R == [1, 2, 3, depth_limit_exceeded])) :- call_with_depth_limit(nat(_), 3, R).
test(through_meta_call, N == 3) :-
    call_with_depth_limit(findall(X, nat(X), Xs), 4, _), length(Xs, N).
test(library_recursion, R == depth_limit_exceeded) :-
    call_with_depth_limit((append(_, _, _), fail), 20, R).
test(exception, throws(out)) :- call_with_depth_limit(throw(out), 10, _).

:- end_tests(depth_limit).

:- begin_tests(meta_arguments).

test(only_goals_are_declared_as_goals, Specs == [write_term(+, :), abolish(:, +), help(:), catch(0, ?, 0)]) :-
    findall(Spec,
            ( member(Head, [write_term(_, _), abolish(_, _), help(_), catch(_, _, _)]),
              predicate_property(Head, meta_predicate(Spec))
            ),
            Specs).

:- end_tests(meta_arguments).
