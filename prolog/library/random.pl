% Random numbers, choices and orders. set_random(seed(N)) makes them repeatable.

:- module(random,
          [ random/1, random/3, random_between/3, maybe/0, maybe/1, maybe/2,
            random_member/2, random_select/3, random_subseq/3, random_permutation/2,
            random_perm2/4, random_numlist/4, randseq/3, randset/3, getrand/1, setrand/1
          ]).

%!  random(-Float) is det.
%
%   Float is random, and strictly between 0 and 1.

random(Float) :-
    Float is random_float.

%!  random(+Low, +High, -Number) is det.
%
%   Number is at least Low and less than High. It is an integer if both of those are, and a
%   float otherwise.

random(Low, High, Number) :-
    (   integer(Low),
        integer(High)
    ->  Number is Low + random(High - Low)
    ;   must_be(number, Low),
        must_be(number, High),
        Number is Low + (High - Low) * random_float
    ).

%!  random_between(+Low, +High, -Integer) is semidet.
%
%   Integer is from Low to High, both included. Fails if High is less than Low.

random_between(Low, High, Integer) :-
    (   integer(Low),
        integer(High)
    ->  Low =< High,
        Integer is Low + random(High - Low + 1)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

%!  maybe is semidet.
%
%   Succeeds half of the time.

maybe :-
    random(2) =:= 0.

%!  maybe(+Probability) is semidet.
%
%   Succeeds with this Probability, which is from 0 to 1.

maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random_float < Probability.

%!  maybe(+K, +N) is semidet.
%
%   Succeeds K times out of N.

maybe(K, N) :-
    must_be(nonneg, K),
    must_be(nonneg, N),
    (   K =< N
    ->  random(N) < K
    ;   domain_error(not_less_than_zero, N-K)
    ).

%!  random_member(-Element, +List) is semidet.
%
%   Element is picked from List. Fails if List is empty.

random_member(Element, List) :-
    random_index(List, Index),
    nth0(Index, List, Element).

random_index(List, Index) :-
    (   is_list(List)
    ->  length(List, Length),
        Length > 0,
        Index is random(Length)
    ;   must_be(list, List)
    ).

%!  random_select(?Element, ?List, ?Rest) is semidet.
%
%   Takes a random Element out of List, leaving Rest. If only Rest is a list, puts Element into
%   it at a random place.

random_select(Element, List, Rest) :-
    (   \+ is_list(List),
        is_list(Rest)
    ->  random_index([_|Rest], Index)
    ;   random_index(List, Index)
    ),
    nth0(Index, List, Element, Rest).

%!  random_subseq(?List, ?Chosen, ?Others) is semidet.
%
%   Each element of List goes to Chosen or to Others with equal chance. Given only those two,
%   interleaves them, and fails if the tosses ask too much of either.

random_subseq(List, Chosen, Others) :-
    (   \+ is_list(List),
        is_list(Chosen),
        is_list(Others)
    ->  append(Chosen, Others, All),
        same_length(All, List)
    ;   must_be(list, List)
    ),
    toss_each(List, Chosen, Others).

toss_each([], [], []).
toss_each([Element|List], Chosen, Others) :-
    (   maybe
    ->  Chosen = [Element|MoreChosen],
        toss_each(List, MoreChosen, Others)
    ;   Others = [Element|MoreOthers],
        toss_each(List, Chosen, MoreOthers)
    ).

%!  random_permutation(?List, ?Shuffled) is det.
%
%   Shuffled is List in a random order. Either may be the input.

random_permutation(List, Shuffled) :-
    (   is_list(List)
    ->  shuffle(List, Shuffled)
    ;   is_list(Shuffled)
    ->  shuffle(Shuffled, List)
    ;   must_be(list_or_partial_list, List),
        must_be(list, Shuffled)
    ).

shuffle(List, Shuffled) :-
    random_keys(List, Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Shuffled).

random_keys([], []).
random_keys([Element|List], [Key-Element|Keyed]) :-
    Key is random(max_tagged_integer),
    random_keys(List, Keyed).

%!  random_perm2(?A, ?B, ?X, ?Y) is semidet.
%
%   X and Y are A and B, in either order with equal chance.

random_perm2(A, B, X, Y) :-
    (   maybe
    ->  X-Y = A-B
    ;   X-Y = B-A
    ).

%!  random_numlist(+Probability, +Low, +High, -List) is det.
%
%   List has each integer from Low to High with this Probability, in ascending order.

random_numlist(Probability, Low, High, List) :-
    must_be(between(0.0, 1.0), Probability),
    findall(N, (between(Low, High, N), random_float < Probability), List).

%!  randset(+K, +N, -Set) is semidet.
%
%   Set is K different integers from 1 to N, in ascending order. Fails if K exceeds N.
%
%       ?- randset(3, 3, Set).
%       Set = [1, 2, 3].

randset(K, N, Set) :-
    must_be(nonneg, K),
    must_be(integer, N),
    K =< N,
    (   K * 8 < N
    ->  draw_until(K, N, [], Set)
    ;   sweep_down(K, N, [], Set)
    ).

% For a few out of many, where a draw is seldom a repeat.
draw_until(K, N, Drawn, Set) :-
    length(Drawn, Count),
    (   Count =:= K
    ->  Set = Drawn
    ;   findall(X, (between(Count, K, I), I < K, X is 1 + random(N)), All, Drawn),
        sort(All, More),
        draw_until(K, N, More, Set)
    ).

sweep_down(K, N, Taken, Set) :-
    Below is N - 1,
    (   K =:= 0
    ->  Set = Taken
    ;   random(N) < K
    ->  Fewer is K - 1,
        sweep_down(Fewer, Below, [N|Taken], Set)
    ;   sweep_down(K, Below, Taken, Set)
    ).

%!  randseq(+K, +N, -List) is semidet.
%
%   Like randset/3, in a random order.

randseq(K, N, List) :-
    randset(K, N, Set),
    shuffle(Set, List).

%!  getrand(-State) is det.
%
%   State is the state of the random generator, for setrand/1.

getrand(State) :-
    random_property(state(State)).

%!  setrand(+State) is det.
%
%   Puts the random generator back in a State from getrand/1. The term rand(A, B, C), with three
%   integers, is taken as a seed.

setrand(State) :-
    (   nonvar(State),
        State = rand(A, B, C)
    ->  Seed is (A * 32768 + B) * 32768 + C,
        set_random(seed(Seed))
    ;   set_random(state(State))
    ).
