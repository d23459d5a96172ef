% Changing which solutions of a goal come out, and in what order.

:- module(solution_sequences,
          [ limit/2, offset/2, call_nth/2, distinct/1, distinct/2, reduced/1, reduced/3,
            order_by/2, group_by/4
          ]).

:- meta_predicate
    limit(+, 0), offset(+, 0), call_nth(0, ?), distinct(0), distinct(?, 0), reduced(0),
    reduced(?, 0, +), order_by(+, 0), group_by(?, ?, 0, -).

%!  limit(+Count, :Goal) is nondet.
%
%   The first Count solutions of Goal. Count may be infinite.
%
%       ?- findall(X, limit(3, between(1, inf, X)), Xs).
%       Xs = [1, 2, 3].

limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        numbered(Goal, Nth),
        (   Nth =:= Count
        ->  !
        ;   true
        )
    ).

numbered(Goal, Nth) :-
    State = count(0),
    call(Goal),
    '$count_one'(State, Nth).

%!  offset(+Count, :Goal) is nondet.
%
%   The solutions of Goal after the first Count.

offset(Count, Goal) :-
    (   Count < 0
    ->  domain_error(not_less_than_zero, Count)
    ;   numbered(Goal, Nth),
        Nth > Count
    ).

%!  call_nth(:Goal, ?Nth) is nondet.
%
%   This is the Nth solution of Goal, counting from 1. Semidet if Nth is known.

call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  numbered(Goal, Count),
        Nth = Count
    ;   must_be(integer, Nth),
        Nth > 0
    ->  numbered(Goal, Count),
        Count =:= Nth,
        !
    ;   domain_error(not_less_than_one, Nth)
    ).

%!  distinct(:Goal) is nondet.
%!  distinct(?Witness, :Goal) is nondet.
%
%   The solutions of Goal in which Witness, or else Goal, is no variant of an earlier one.

distinct(Goal) :-
    distinct(Goal, Goal).

distinct(Witness, Goal) :-
    term_variables(Witness, Key),
    empty_nb_set(Seen),
    call(Goal),
    add_nb_set(Key, Seen, true).

%!  reduced(:Goal) is nondet.
%!  reduced(?Witness, :Goal, +Options) is nondet.
%
%   As distinct/2, but forgets what it has seen after size_limit(Count) solutions, 10,000 by
%   default.

reduced(Goal) :-
    reduced(Goal, Goal, []).

reduced(Witness, Goal, Options) :-
    option(size_limit(Limit), Options, 10000),
    term_variables(Witness, Key),
    empty_nb_set(First),
    State = seen(First),
    call(Goal),
    arg(1, State, Seen),
    add_nb_set(Key, Seen, true),
    (   size_nb_set(Seen, Size),
        Size > Limit
    ->  empty_nb_set(Fresh),
        nb_setarg(1, State, Fresh)
    ;   true
    ).

%!  order_by(+Orders, :Goal) is nondet.
%
%   The solutions of Goal, sorted by a list of asc(Term) and desc(Term). Ties keep their order.

order_by(Orders, Goal) :-
    must_be(list, Orders),
    (   Orders == []
    ->  domain_error(non_empty_list, Orders)
    ;   maplist(order, Orders, Keys, Directions)
    ),
    term_variables(Goal, Variables),
    Row =.. [row, Variables|Keys],
    findall(Row, Goal, Rows),
    sort_from(Directions, 2, Rows, Sorted),
    member(Found, Sorted),
    arg(1, Found, Variables).

order(Order, Key, Direction) :-
    must_be(nonvar, Order),
    (   Order = asc(Key)
    ->  Direction = (@=<)
    ;   Order = desc(Key)
    ->  Direction = (@>=)
    ;   domain_error(order_specifier, Order)
    ).

% The sort is stable, so the most significant column goes last.
sort_from([], _, Rows, Rows).
sort_from([Direction|Directions], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_from(Directions, Next, Rows, ByLater),
    sort(Column, Direction, ByLater, Sorted).

%!  group_by(?By, ?Template, :Goal, -Bag) is nondet.
%
%   For each value of By, Bag has Template for each solution of Goal with that value.

group_by(By, Template, Goal, Bag) :-
    term_variables(By-Template, Named),
    term_variables(Named-Goal, All),
    append(Named, Hidden, All),
    bagof(Template, Hidden^Goal, Bag).
