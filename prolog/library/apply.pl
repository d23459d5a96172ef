% Calling a goal on each element of one or more lists.

:- module(apply,
          [ include/3, exclude/3, partition/4, partition/5, convlist/3,
            maplist/2, maplist/3, maplist/4, maplist/5, maplist/6, maplist/7,
            foldl/4, foldl/5, foldl/6, foldl/7, scanl/4, scanl/5, scanl/6, scanl/7
          ]).

:- meta_predicate
    include(1, +, -), exclude(1, +, -), partition(1, +, -, -), partition(2, +, -, -, -),
    convlist(2, +, -),
    maplist(1, ?), maplist(2, ?, ?), maplist(3, ?, ?, ?), maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?), maplist(6, ?, ?, ?, ?, ?, ?),
    foldl(3, +, +, -), foldl(4, +, +, +, -), foldl(5, +, +, +, +, -), foldl(6, +, +, +, +, +, -),
    scanl(3, +, +, -), scanl(4, +, +, +, -), scanl(5, +, +, +, +, -), scanl(6, +, +, +, +, +, -).

%!  include(:Test, +List, -Passed) is det.
%
%   Passed has the elements X of List for which call(Test, X) succeeds.
%
%       ?- include(integer, [1, a, 2], Passed).
%       Passed = [1, 2].

include(Test, List, Passed) :-
    passing(List, Test, Passed).

passing([], _, []).
passing([X|Xs], Test, Passed) :-
    (   call(Test, X)
    ->  Passed = [X|Passed1],
        passing(Xs, Test, Passed1)
    ;   passing(Xs, Test, Passed)
    ).

%!  exclude(:Test, +List, -Failed) is det.
%
%   Failed has the elements X of List for which call(Test, X) fails.

exclude(Test, List, Failed) :-
    failing(List, Test, Failed).

failing([], _, []).
failing([X|Xs], Test, Failed) :-
    (   call(Test, X)
    ->  failing(Xs, Test, Failed)
    ;   Failed = [X|Failed1],
        failing(Xs, Test, Failed1)
    ).

%!  partition(:Test, +List, -Passed, -Failed) is det.
%
%   Does include/3 and exclude/3 in one pass.

partition(Test, List, Passed, Failed) :-
    split(List, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|Passed1],
        split(Xs, Test, Passed1, Failed)
    ;   Failed = [X|Failed1],
        split(Xs, Test, Passed, Failed1)
    ).

%!  partition(:Classify, +List, -Less, -Equal, -Greater) is semidet.
%
%   Sends each X of List to one of three lists, as call(Classify, X, Order) gives <, = or >.

partition(Classify, List, Less, Equal, Greater) :-
    split(List, Classify, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Classify, Less, Equal, Greater) :-
    call(Classify, X, Order),
    (   Order == (<)
    ->  Less = [X|Less1],
        split(Xs, Classify, Less1, Equal, Greater)
    ;   Order == (=)
    ->  Equal = [X|Equal1],
        split(Xs, Classify, Less, Equal1, Greater)
    ;   must_be(oneof([<, =, >]), Order),
        Greater = [X|Greater1],
        split(Xs, Classify, Less, Equal, Greater1)
    ).

%!  convlist(:Goal, +Xs, -Ys) is det.
%
%   Ys has the first Y of call(Goal, X, Y) for each X of Xs. Leaves out those for which it fails.

convlist(Goal, Xs, Ys) :-
    converted(Xs, Goal, Ys).

converted([], _, []).
converted([X|Xs], Goal, Ys) :-
    (   call(Goal, X, Y)
    ->  Ys = [Y|Ys1],
        converted(Xs, Goal, Ys1)
    ;   converted(Xs, Goal, Ys)
    ).

%!  maplist(:Goal, ?Xs) is nondet.
%
%   call(Goal, X) holds for each X of Xs. Leaves a choice point only if Goal does, or if Xs is
%   a partial list.

maplist(Goal, Xs) :-
    map(Xs, Goal).

map([], _).
map([X|Xs], Goal) :-
    call(Goal, X),
    map(Xs, Goal).

%!  maplist(:Goal, ?Xs, ?Ys) is nondet.
%
%   call(Goal, X, Y) holds for the elements at each position of two equally long lists.
%
%       ?- maplist(succ, [1, 2], Ys).
%       Ys = [2, 3].

maplist(Goal, Xs, Ys) :-
    map(Xs, Ys, Goal).

map([], [], _).
map([X|Xs], [Y|Ys], Goal) :-
    call(Goal, X, Y),
    map(Xs, Ys, Goal).

%!  maplist(:Goal, ?Xs, ?Ys, ?Zs) is nondet.
%
%   As maplist/3, for three lists.

maplist(Goal, Xs, Ys, Zs) :-
    map(Xs, Ys, Zs, Goal).

map([], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], Goal) :-
    call(Goal, X, Y, Z),
    map(Xs, Ys, Zs, Goal).

%!  maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Us) is nondet.
%
%   As maplist/3, for four lists.

maplist(Goal, Xs, Ys, Zs, Us) :-
    map(Xs, Ys, Zs, Us, Goal).

map([], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Goal) :-
    call(Goal, X, Y, Z, U),
    map(Xs, Ys, Zs, Us, Goal).

%!  maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Us, ?Vs) is nondet.
%
%   As maplist/3, for five lists.

maplist(Goal, Xs, Ys, Zs, Us, Vs) :-
    map(Xs, Ys, Zs, Us, Vs, Goal).

map([], [], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [U|Us], [V|Vs], Goal) :-
    call(Goal, X, Y, Z, U, V),
    map(Xs, Ys, Zs, Us, Vs, Goal).

%!  maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Us, ?Vs, ?Ws) is nondet.
%
%   As maplist/3, for six lists.

maplist(Goal, Xs, Ys, Zs, Us, Vs, Ws) :-
    map(Xs, Ys, Zs, Us, Vs, Ws, Goal).

map([], [], [], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [U|Us], [V|Vs], [W|Ws], Goal) :-
    call(Goal, X, Y, Z, U, V, W),
    map(Xs, Ys, Zs, Us, Vs, Ws, Goal).

%!  foldl(:Goal, ?Xs, +State0, -State) is nondet.
%
%   Threads a state through Xs from the left, with call(Goal, X, Before, After) for each X.
%
%       ?- foldl(plus, [1, 2, 3], 0, Sum).
%       Sum = 6.

foldl(Goal, Xs, State0, State) :-
    fold(Xs, Goal, State0, State).

fold([], _, State, State).
fold([X|Xs], Goal, State0, State) :-
    call(Goal, X, State0, State1),
    fold(Xs, Goal, State1, State).

%!  foldl(:Goal, ?Xs, ?Ys, +State0, -State) is nondet.
%
%   As foldl/4, with an element from each of two lists.

foldl(Goal, Xs, Ys, State0, State) :-
    fold(Xs, Ys, Goal, State0, State).

fold([], [], _, State, State).
fold([X|Xs], [Y|Ys], Goal, State0, State) :-
    call(Goal, X, Y, State0, State1),
    fold(Xs, Ys, Goal, State1, State).

%!  foldl(:Goal, ?Xs, ?Ys, ?Zs, +State0, -State) is nondet.
%
%   As foldl/4, with an element from each of three lists.

foldl(Goal, Xs, Ys, Zs, State0, State) :-
    fold(Xs, Ys, Zs, Goal, State0, State).

fold([], [], [], _, State, State).
fold([X|Xs], [Y|Ys], [Z|Zs], Goal, State0, State) :-
    call(Goal, X, Y, Z, State0, State1),
    fold(Xs, Ys, Zs, Goal, State1, State).

%!  foldl(:Goal, ?Xs, ?Ys, ?Zs, ?Us, +State0, -State) is nondet.
%
%   As foldl/4, with an element from each of four lists.

foldl(Goal, Xs, Ys, Zs, Us, State0, State) :-
    fold(Xs, Ys, Zs, Us, Goal, State0, State).

fold([], [], [], [], _, State, State).
fold([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Goal, State0, State) :-
    call(Goal, X, Y, Z, U, State0, State1),
    fold(Xs, Ys, Zs, Us, Goal, State1, State).

%!  scanl(:Goal, ?Xs, +State0, -States) is nondet.
%
%   As foldl/4, but States lists every state, the first included.
%
%       ?- scanl(plus, [1, 2, 3], 0, Sums).
%       Sums = [0, 1, 3, 6].

scanl(Goal, Xs, State0, [State0|States]) :-
    scan(Xs, Goal, State0, States).

scan([], _, _, []).
scan([X|Xs], Goal, State0, [State|States]) :-
    call(Goal, X, State0, State),
    scan(Xs, Goal, State, States).

%!  scanl(:Goal, ?Xs, ?Ys, +State0, -States) is nondet.
%
%   As scanl/4, with an element from each of two lists.

scanl(Goal, Xs, Ys, State0, [State0|States]) :-
    scan(Xs, Ys, Goal, State0, States).

scan([], [], _, _, []).
scan([X|Xs], [Y|Ys], Goal, State0, [State|States]) :-
    call(Goal, X, Y, State0, State),
    scan(Xs, Ys, Goal, State, States).

%!  scanl(:Goal, ?Xs, ?Ys, ?Zs, +State0, -States) is nondet.
%
%   As scanl/4, with an element from each of three lists.

scanl(Goal, Xs, Ys, Zs, State0, [State0|States]) :-
    scan(Xs, Ys, Zs, Goal, State0, States).

scan([], [], [], _, _, []).
scan([X|Xs], [Y|Ys], [Z|Zs], Goal, State0, [State|States]) :-
    call(Goal, X, Y, Z, State0, State),
    scan(Xs, Ys, Zs, Goal, State, States).

%!  scanl(:Goal, ?Xs, ?Ys, ?Zs, ?Us, +State0, -States) is nondet.
%
%   As scanl/4, with an element from each of four lists.

scanl(Goal, Xs, Ys, Zs, Us, State0, [State0|States]) :-
    scan(Xs, Ys, Zs, Us, Goal, State0, States).

scan([], [], [], [], _, _, []).
scan([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Goal, State0, [State|States]) :-
    call(Goal, X, Y, Z, U, State0, State),
    scan(Xs, Ys, Zs, Us, Goal, State, States).
