term_expansion(twice(Fact), [Fact, Fact]).
term_expansion(draft(_), []).
term_expansion(names_of(_), names(Names)) :-
    prolog_load_context(variable_names, Bindings),
    findall(Name, member(Name=_, Bindings), Names).
term_expansion(line_here, line(Line)) :- source_location(_, Line).
term_expansion(declare(Name), [(:- dynamic(Name/1)), (Name --> [x])]).

goal_expansion(square(X, Y), Y is X * X).
goal_expansion(fourth(X, Z), (square(X, Y), square(Y, Z))).
goal_expansion(guarded(X), (nonvar(X), guarded(X))).

twice(copy(a)).
draft(x).
names_of(f(Up, Down, Up, Down)).
line_here.
declare(made).
powers(L) :- findall(Y, ( member(X, [1, 2]), fourth(X, Y) ), L).
squared(Y) --> [X], { square(X, Y) }.

:- if(fail).
branch(first).
this is not ( read.
:- elif(true).
:- if(fail).
branch(inner).
:- else.
branch(second).
:- endif.
:- elif(true).
branch(third).
:- else.
branch(last).
:- endif.

:- begin_tests(expansion).

test(list, all(X == [a, a])) :- copy(X).
test(dropped, fail) :- current_predicate(draft/1).
test(variable_names, Names == ['Up', 'Down']) :- names(Names).
test(location, Line == 16) :- line(Line).
test(directive) :- predicate_property(made(_), dynamic).
test(grammar_rule) :- phrase(made, [x]).
test(inside_meta_call, L == [1, 16]) :- powers(L).
test(inside_grammar, Y == 9) :- phrase(squared(Y), [3]).
test(no_endless_rewriting, G == (nonvar(a), guarded(a))) :-
    Goal =.. [guarded, a], expand_goal(Goal, G).
test(under_caret, G == bagof(X, Y^(X is Y * Y), L)) :-
    expand_goal(bagof(X, Y^square(Y, X), L), G).
test(expand_term, T == [a, a]) :- expand_term(twice(a), T).
test(variable, T == V) :- expand_term(V, T).
test(conditional, all(B == [second])) :- branch(B).

:- end_tests(expansion).
