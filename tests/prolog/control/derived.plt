% Lambdas, goal arguments, goals that are built at run time, and depth-limited and transparent
% predicates run as rewritten clauses.

:- use_module(library(plunit)).

term(Variables, Term) :-
    random_member(Term, [0, 1, 2, f(_)|Variables]),
    ( nonvar(Term), Term = f(Inner) -> random_member(Inner, Variables) ; true ).

goal(Depth, Variables, Goal) :-
    maplist(term(Variables), [A, B, C]),
    (   Depth =:= 0
    ->  random_member(Goal, [A = B, A \== B, member(A, [B, C]), nonvar(A), true, !])
    ;   Below is Depth - 1,
        random_between(0, Below, Other),
        goal(Below, Variables, G),
        goal(Other, Variables, H),
        random_member(X, Variables),
        random_member(Y, Variables),
        random_member(Goal,
                      [ (G, H), (G, H), (G ; H), (G -> H ; true), \+ G, forall(G, H),
                        catch((G, H), _, true), findall(A, G, B), bagof(A, X^(G, H), Y),
                        aggregate_all(count, (G ; H), X), maplist([X]>>G, [A, B]),
                        maplist({Y}/[X]>>G, [A, B]), call([X, Y]>>(G, H), A, B),
                        include([X]>>G, [A, B], C), foldl([X, _, Y]>>G, [A], B, C)
                      ])
    ).

answers(Head, Answers) :-
    catch(findall(Head, limit(20, Head), Answers), error(Formal, _), functor(Formal, Answers, _)).

% A dynamic clause is run as it was written.
lifts_faithfully(Seed) :-
    set_random(seed(Seed)),
    Variables = [A, B, _, _, _],
    goal(3, Variables, First),
    goal(1, Variables, Second),
    gensym(random, Name),
    Head =.. [Name, A, B],
    assertz((Head :- First, Second)),
    answers(Head, Expected),
    compile_predicates([Name/2]),
    answers(Head, Found),
    Found =@= Expected.

program(Clauses) :-
    findall(Head :- Body,
            ( member(Name, [p, p, q, q]),
              Variables = [X, Y, _],
              term(Variables, A),
              Head =.. [Name, A],
              length(Goals, 2),
              Choices = [p(X), q(Y), q(f(X)), !, X = 1, nonvar(X), call(q, X), (p(Y) -> true ; q(X)),
                         \+ q(X), member(X, [0, 1]), true],
              maplist({Choices}/[Goal]>>random_member(Goal, Choices), Goals),
              comma_list(Body, Goals)
            ),
            Clauses).

depths(M, Answers) :-
    findall(X-Depth, limit(20, call_with_depth_limit(M:p(X), 4, Depth)), Answers).

% Dynamic clauses are interpreted.
counts_faithfully(Seed) :-
    set_random(seed(Seed)),
    program(Clauses),
    gensym(program, M),
    forall(member(Clause, Clauses), assertz(M:Clause)),
    depths(M, Expected),
    compile_predicates([M:p/1, M:q/1]),
    depths(M, Found),
    Found =@= Expected.

warm(Goal) :- forall(between(1, 33, _), answers(Goal, _)).

% The first call of a shape is interpreted.
shapes_faithfully(Seed) :-
    set_random(seed(Seed)),
    Variables = [_, _, _],
    maplist(goal(1, Variables), [A, B, C]),
    random_member(Goal, [(A, B, C), (A, B ; C), (A -> B ; C), (A *-> B ; C), ((A ; B), \+ C), (A -> B)]),
    answers(Goal, Expected),
    warm(Goal),
    answers(Goal, Found),
    Found =@= Expected.

inferences(Goal, Count) :-
    statistics(inferences, Before),
    call(Goal),
    statistics(inferences, After),
    Count is After - Before.

cut_in_lambda(Woken) :- freeze(V, member(Woken, [1, 2])), maplist([1]>>(!, true), [V]).

load(Name, Text) :-
    setup_call_cleanup(open_string(Text, In), load_files(Name, [stream(In)]), close(In)).

:- begin_tests(derived).

test(a_frequent_shape_is_compiled, true(Later < First)) :-
    Goal = (atom(a), integer(1), atomic(b), nonvar(c)),
    inferences(Goal, _),
    inferences(Goal, First),
    warm(Goal),
    inferences(Goal, Later).

test(a_shape_follows_its_module, Found == [one, two, new]) :-
    assertz(shape_one:who(one)),
    assertz(shape_two:who(two)),
    warm(shape_one:(who(_), true)),
    call(shape_one:(who(A), true)),
    call(shape_two:(who(B), true)),
    abolish(shape_one:who/1),
    assertz(shape_one:who(new)),
    call(shape_one:(who(C), true)),
    Found = [A, B, C].

test(a_shape_heeds_the_occurs_check, cleanup(set_prolog_flag(occurs_check, false))) :-
    Goal = (set_prolog_flag(occurs_check, Check), X = f(X)),
    \+ \+ ( Check = false, warm(Goal) ),
    Check = true,
    \+ Goal.

test(shapes, forall(between(1, 60, Seed))) :- shapes_faithfully(Seed).
test(a_cut_in_a_lambda_spares_woken_goals, all(Woken == [1, 2])) :- cut_in_lambda(Woken).
test(lifting, forall(between(1, 400, Seed))) :- lifts_faithfully(Seed).
test(counting, forall(between(1, 100, Seed))) :- counts_faithfully(Seed).

test(own_caller_sees_the_lambda, A-B == [2]-(>>)) :-
    load(lifter, ":- module(lifter, []). go(L) :- convlist([X, Y]>>succ(X, Y), [1], L)."),
    lifter:go(A),
    assertz(lifter:(convlist(Lambda, _, Name) :- functor(Lambda, Name, _))),
    lifter:go(B).

test(depth_follows_a_new_definition, A-B == 2-3) :-
    load(deep, ":- module(deep, []). a :- b. b."),
    call_with_depth_limit(deep:a, 9, A),
    load(deep, ":- module(deep, []). a :- b. b :- c. c."),
    call_with_depth_limit(deep:a, 9, B).

test(transparent_follows_a_new_definition, Found == [one, two, new(one)]) :-
    load(clear, ":- module(clear, []). :- module_transparent w/1. w(M) :- context_module(M)."),
    @(clear:w(A), one),
    @(clear:w(B), two),
    load(clear, ":- module(clear, []). :- module_transparent w/1. w(new(M)) :- context_module(M)."),
    @(clear:w(C), one),
    Found = [A, B, C].

:- end_tests(derived).
