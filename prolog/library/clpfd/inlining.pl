% Compiles each comparison of library(clpfd) in a user's clause to plain arithmetic, behind tests
% that its variables are integers and its value is defined. Otherwise the constraint is posted.

:- module(clpfd_inlining, []).
:- autoload_only([]).

system:goal_expansion(#=(X, Y), Goal) :- clpfd_inlining:inlined(#=(X, Y), X =:= Y, Goal).
system:goal_expansion(#\=(X, Y), Goal) :- clpfd_inlining:inlined(#\=(X, Y), X =\= Y, Goal).
system:goal_expansion(#<(X, Y), Goal) :- clpfd_inlining:inlined(#<(X, Y), X < Y, Goal).
system:goal_expansion(#=<(X, Y), Goal) :- clpfd_inlining:inlined(#=<(X, Y), X =< Y, Goal).
system:goal_expansion(#>(X, Y), Goal) :- clpfd_inlining:inlined(#>(X, Y), X > Y, Goal).
system:goal_expansion(#>=(X, Y), Goal) :- clpfd_inlining:inlined(#>=(X, Y), X >= Y, Goal).

inlined(Constraint, Test, Goal) :-
    '$current_source_module'(Module),
    predicate_property(Module:Constraint, imported_from(clpfd)),
    Test =.. [_, X, Y],
    guarded(X + Y, [], Test, '$fd_post'(Constraint), Compared),
    (   Test \= (_ =:= _)
    ->  Goal = Compared
    ;   var(X)
    ->  guarded(Y, [var(X)], X is Y, Compared, Goal)
    ;   var(Y)
    ->  guarded(X, [var(Y)], Y is X, Compared, Goal)
    ;   Goal = Compared
    ).

guarded(Expression, FirstTests, Then, Else, (Guard -> Then ; Else)) :-
    term_variables(Expression, Variables),
    phrase((integers(Variables), defined(Expression)), Tests),
    append(FirstTests, Tests, All),
    conjunction(All, Guard).

integers([]) --> [].
integers([X|Xs]) --> [integer(X)], integers(Xs).

% The tests under which is/2 gives the constraint's value. Fails for anything else.
defined(X) --> { var(X) ; integer(X) }, !.
defined(-X) --> defined(X).
defined(abs(X)) --> defined(X).
defined(Expression) -->
    { compound(Expression), compound_name_arguments(Expression, Name, [X, Y]) },
    defined(X),
    defined(Y),
    (   { memberchk(Name, [+, -, *, min, max, /\, \/, xor, <<, >>]) }
    ->  []
    ;   { memberchk(Name, [//, div, mod, rem]) }
    ->  unless_known(Y =\= 0)
    ;   { Name == (^) },
        unless_known(Y >= 0)
    ).

unless_known(Test) -->
    (   { arg(1, Test, Operand), integer(Operand) }
    ->  { call(Test) }
    ;   [Test]
    ).

conjunction([], true).
conjunction([Test|Tests], Guard) :-
    (   Tests == []
    ->  Guard = Test
    ;   Guard = (Test, More),
        conjunction(Tests, More)
    ).
