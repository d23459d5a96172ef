% Disequality of terms.
%
% Two terms become identical only when every pair of their unifier does, so it is enough to watch
% one pair at a time. The attribute is a list of watch(Fired, Pairs, Constraint), and of
% mention(Constraint) on the other variables, so that they show it too. A constraint is
% dif(Closed, X, Y), where Closed is bound once it is known to hold, or has been shown.

:- module(dif, [dif/2]).

%!  dif(?X, ?Y) is semidet.
%
%   X and Y are different terms. If that cannot be told yet, any later unification that would
%   make them identical fails.
%
%       ?- dif(X, a), member(X, [a, b]).
%       X = b.

dif(X, Y) :-
    X \== Y,
    (   unifiable(X, Y, [Pair|Pairs])
    ->  Constraint = dif(_, X, Y),
        watch(Pair, Pairs, Constraint),
        mention(Pairs, mention(Constraint))
    ;   true
    ).

watch(Variable = Value, Pairs, Constraint) :-
    Watch = watch(_, [Variable = Value|Pairs], Constraint),
    attach(Variable, Watch),
    attach(Value, Watch).

mention([], _).
mention([Variable = Value|Pairs], Mention) :-
    attach(Variable, Mention),
    attach(Value, Mention),
    mention(Pairs, Mention).

attach(Term, Entry) :-
    (   nonvar(Term)
    ->  true
    ;   get_attr(Term, dif, Entries)
    ->  put_attr(Term, dif, [Entry|Entries])
    ;   put_attr(Term, dif, [Entry])
    ).

attr_unify_hook([], _).
attr_unify_hook([Entry|Entries], Other) :-
    wake(Entry, Other),
    attr_unify_hook(Entries, Other).

wake(mention(Constraint), Other) :-
    attach(Other, mention(Constraint)).
wake(watch(Fired, Pairs, Constraint), _) :-
    (   var(Fired)
    ->  Fired = true,
        keep_apart(Pairs, Constraint)
    ;   true
    ).

% Fails when no pair is left that could differ.
keep_apart([X = Y|Pairs], Constraint) :-
    (   X == Y
    ->  keep_apart(Pairs, Constraint)
    ;   unifiable(X, Y, [Pair|Parts])
    ->  prepend(Parts, Pairs, Rest),
        watch(Pair, Rest, Constraint)
    ;   arg(1, Constraint, true)
    ).

prepend([], Pairs, Pairs).
prepend([Part|Parts], Pairs, All) :-
    prepend(Parts, [Part|Pairs], All).

attribute_goals(Variable) -->
    { get_attr(Variable, dif, Entries) },
    entries_goals(Entries).

entries_goals([]) --> [].
entries_goals([Entry|Entries]) -->
    entries_goals(Entries),
    (   { constraint(Entry, dif(Closed, X, Y)), var(Closed), unifiable(X, Y, Pairs) }
    ->  { Closed = true, residual(Pairs, X, Y, Goal) },
        [Goal]
    ;   []
    ).

constraint(mention(Constraint), Constraint).
constraint(watch(_, _, Constraint), Constraint).

residual(Pairs, X, Y, dif(Left, Right)) :-
    (   var(X), var(Y)
    ->  Left = X,
        Right = Y
    ;   Pairs = [Left = Right]
    ->  true
    ;   prepend(Pairs, [], InOrder),
        sides(InOrder, Lefts, Rights),
        Left =.. [f|Lefts],
        Right =.. [f|Rights]
    ).

sides([], [], []).
sides([Left = Right|Pairs], [Left|Lefts], [Right|Rights]) :-
    sides(Pairs, Lefts, Rights).
