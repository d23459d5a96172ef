% Disequality of terms.
%
% Two terms become identical only when every pair of their unifier does. The attribute is a list of
% entries, on each variable that is a side of a pair:
%
%   - whole(Closed, X, Y, Pairs) for a unifier of few pairs, which each binding checks in full.
%   - part(Closed, X, Y, Group) for one pair of many, so that a binding costs only its own pair.
%     Group is group(Shown, OpenCount, Parts). Parts that only contradict each other are found out
%     when few are left.
%
% Closed is bound when an entry is done with. Closed entries are dropped from the front of the list
% at once, so a variable loses its attribute with its last open entry.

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
    (   var(X), \+ compound(Y)
    ->  Entry = whole(_, X, Y, [X = Y]),
        attach(X, Entry),
        attach(Y, Entry)
    ;   unifiable(X, Y, Pairs)
    ->  (   Pairs = [_, _, _, _, _, _, _, _, _|_]
        ->  add_parts(Pairs, group(0, []))
        ;   attach_pairs(Pairs, whole(_, X, Y, Pairs))
        )
    ;   true
    ).

attach_pairs([], _).
attach_pairs([X = Y|Pairs], Entry) :-
    attach(X, Entry),
    attach(Y, Entry),
    attach_pairs(Pairs, Entry).

attach(Term, Entry) :-
    (   nonvar(Term)
    ->  true
    ;   get_attr(Term, dif, Entries)
    ->  put_attr(Term, dif, [Entry|Entries])
    ;   put_attr(Term, dif, [Entry])
    ).

release_pairs([]).
release_pairs([X = Y|Pairs]) :-
    (   var(X) -> release(X) ; true ),
    (   var(Y) -> release(Y) ; true ),
    release_pairs(Pairs).

release(Variable) :-
    (   get_attr(Variable, dif, [Entry|Entries]),
        is_closed(Entry)
    ->  keep_from_first_open(Entries, Variable)
    ;   true
    ).

keep_from_first_open([], Variable) :-
    del_attr(Variable, dif).
keep_from_first_open([Entry|Entries], Variable) :-
    (   is_closed(Entry)
    ->  keep_from_first_open(Entries, Variable)
    ;   put_attr(Variable, dif, [Entry|Entries])
    ).

is_closed(whole(Closed, _, _, _)) :- nonvar(Closed).
is_closed(part(Closed, _, _, _)) :- nonvar(Closed).

attr_unify_hook([], _).
attr_unify_hook([Entry|Entries], Other) :-
    wake(Entry, Other),
    attr_unify_hook(Entries, Other).

% An atomic value brings no new variables, so the entry can stay where it is.
wake(whole(Closed, X, Y, Pairs), Other) :-
    (   nonvar(Closed)
    ->  true
    ;   atomic(X), atomic(Y)
    ->  X \== Y
    ;   atomic(Other), unifiable(X, Y, Left)
    ->  Left \== []
    ;   Closed = true,
        release_pairs(Pairs),
        (   atomic(Other) -> true ; start_again(Pairs) )
    ).
wake(part(Closed, X, Y, Group), _) :-
    Group = group(Count, Parts),
    (   nonvar(Closed)
    ->  true
    ;   Count =< 9
    ->  close_parts(Parts, Open),
        release_pairs(Open),
        start_again(Open)
    ;   unifiable(X, Y, Pairs)
    ->  Closed = true,
        release_pairs([X = Y]),
        Fewer is Count - 1,
        setarg(1, Group, Fewer),
        (   Pairs == [] -> true ; add_parts(Pairs, Group) )
    ;   close_parts(Parts, Open),
        release_pairs(Open)
    ).

start_again(Pairs) :-
    (   Pairs = [X = Y]
    ->  dif(X, Y)
    ;   sides(Pairs, [], Lefts, [], Rights),
        dif(Lefts, Rights)
    ).

add_parts(Pairs, Group) :-
    Group = group(Count, Parts),
    sides(Pairs, [], Lefts, [], Rights),
    add_parts(Lefts, Rights, Count, Parts, Group).

add_parts([], [], Count, Parts, Group) :-
    setarg(1, Group, Count),
    setarg(2, Group, Parts).
add_parts([X|Xs], [Y|Ys], Count, Parts, Group) :-
    Part = part(_, X, Y, Group),
    attach(X, Part),
    attach(Y, Part),
    More is Count + 1,
    add_parts(Xs, Ys, More, [Part|Parts], Group).

% Open has the pairs of the parts that were still open.
close_parts([], []).
close_parts([part(Closed, X, Y, _)|Parts], Open) :-
    (   var(Closed)
    ->  Closed = true,
        Open = [X = Y|More]
    ;   Open = More
    ),
    close_parts(Parts, More).

% unifiable/3 gives the last pair first, and this puts them in order.
sides([], Lefts, Lefts, Rights, Rights).
sides([Left = Right|Pairs], Lefts0, Lefts, Rights0, Rights) :-
    sides(Pairs, [Left|Lefts0], Lefts, [Right|Rights0], Rights).

attribute_goals(Variable) -->
    { get_attr(Variable, dif, Entries) },
    entries_goals(Entries).

entries_goals([]) --> [].
entries_goals([Entry|Entries]) -->
    entries_goals(Entries),
    (   { is_closed(Entry) }
    ->  []
    ;   { close_for_showing(Entry, X, Y) },
        (   { unifiable(X, Y, Pairs) }
        ->  { residual(Pairs, X, Y, Goal) },
            [Goal]
        ;   []
        )
    ).

close_for_showing(whole(true, X, Y, _), X, Y).
close_for_showing(part(_, _, _, group(_, Parts)), Lefts, Rights) :-
    close_parts(Parts, Open),
    sides(Open, [], Lefts, [], Rights).

residual(Pairs, X, Y, dif(Left, Right)) :-
    (   var(X), var(Y)
    ->  Left = X,
        Right = Y
    ;   Pairs = [Left = Right]
    ->  true
    ;   sides(Pairs, [], Lefts, [], Rights),
        Left =.. [f|Lefts],
        Right =.. [f|Rights]
    ).
