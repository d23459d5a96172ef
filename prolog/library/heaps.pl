% Priority queues that give up their lowest priority first, by the standard order of terms.
%
% Adding and merging take constant time, and taking an entry out takes amortised logarithmic time.
% A heap is a value: every earlier version stays usable.

:- module(heaps,
          [ empty_heap/1, singleton_heap/3, list_to_heap/2, add_to_heap/4, merge_heaps/3,
            get_from_heap/4, delete_from_heap/4,
            is_heap/1, heap_size/2, min_of_heap/3, min_of_heap/5, heap_to_list/2
          ]).

% A heap is a knock-out tournament (a pairing heap), held as queue(Size, Priority, Key, Beaten).
% Priority and Key are the winner's, and Beaten is the chain of the entries that lost to it, the
% latest first. A chain is [] or lost(Priority, Key, Beaten, Chain), so each loser keeps its own
% losers. An empty heap has [] in all three places.
%
% A draw goes to the second of the two players. That fixes the order of equal priorities, which
% programs can see.

%!  empty_heap(?Heap) is semidet.
%
%   Heap holds nothing.

empty_heap(queue(0, [], [], [])).

%!  singleton_heap(?Heap, ?Priority, ?Key) is semidet.
%
%   Heap holds one entry, Key at Priority.

singleton_heap(queue(1, Priority, Key, []), Priority, Key).

%!  list_to_heap(+Pairs, -Heap) is det.
%
%   Heap holds an entry for each Priority-Key in the list Pairs.

list_to_heap(Pairs, Heap) :-
    must_be(list, Pairs),
    (   Pairs = [Priority-Key|Others]
    ->  enter_all(Others, 1, Priority, Key, [], Heap)
    ;   Pairs == [],
        empty_heap(Heap)
    ).

enter_all([], Size, P, K, Beaten, queue(Size, P, K, Beaten)).
enter_all([NewP-NewK|Pairs], Size0, P, K, Beaten, Heap) :-
    Size is Size0 + 1,
    (   P @< NewP
    ->  enter_all(Pairs, Size, P, K, lost(NewP, NewK, [], Beaten), Heap)
    ;   enter_all(Pairs, Size, NewP, NewK, lost(P, K, Beaten, []), Heap)
    ).

%!  add_to_heap(+Heap0, +Priority, ?Key, -Heap) is det.
%
%   Heap holds the entries of Heap0 and one more, Key at Priority. Keys and priorities may repeat.

add_to_heap(queue(Size0, P, K, Beaten), Priority, Key, Heap) :-
    Size is Size0 + 1,
    (   Size0 == 0
    ->  Heap = queue(1, Priority, Key, [])
    ;   P @< Priority
    ->  Heap = queue(Size, P, K, lost(Priority, Key, [], Beaten))
    ;   Heap = queue(Size, Priority, Key, lost(P, K, Beaten, []))
    ).

%!  merge_heaps(+Heap1, +Heap2, -Heap) is det.
%
%   Heap holds the entries of both.

merge_heaps(queue(Size1, P1, K1, Beaten1), queue(Size2, P2, K2, Beaten2), Heap) :-
    Size is Size1 + Size2,
    (   Size1 == 0
    ->  Heap = queue(Size, P2, K2, Beaten2)
    ;   Size2 == 0
    ->  Heap = queue(Size, P1, K1, Beaten1)
    ;   P1 @< P2
    ->  Heap = queue(Size, P1, K1, lost(P2, K2, Beaten2, Beaten1))
    ;   Heap = queue(Size, P2, K2, lost(P1, K1, Beaten1, Beaten2))
    ).

%!  get_from_heap(+Heap0, ?Priority, ?Key, -Heap) is semidet.
%
%   Key at Priority is the next entry of Heap0, one that no other undercuts, and Heap holds the
%   rest. Fails if there is none, or if it does not unify.
%
%       ?- list_to_heap([2-wolf, 1-goat], _Heap), get_from_heap(_Heap, Priority, Key, _).
%       Priority = 1,
%       Key = goat.

get_from_heap(queue(Size0, Priority, Key, Beaten), Priority, Key, Heap) :-
    Size0 > 0,
    Size is Size0 - 1,
    first_round(Beaten, [], Size, Heap).

% The chain plays in twos. The winners gather in a second chain, which so runs the other way.
first_round([], Winners, Size, Heap) :-
    (   Winners = lost(P, K, Beaten, Challengers)
    ->  challenges(Challengers, P, K, Beaten, Size, Heap)
    ;   empty_heap(Heap)
    ).
first_round(lost(P1, K1, Beaten1, Next), Winners, Size, Heap) :-
    (   Next = lost(P2, K2, Beaten2, Chain)
    ->  (   P1 @< P2
        ->  first_round(Chain, lost(P1, K1, lost(P2, K2, Beaten2, Beaten1), Winners), Size, Heap)
        ;   first_round(Chain, lost(P2, K2, lost(P1, K1, Beaten1, Beaten2), Winners), Size, Heap)
        )
    ;   challenges(Winners, P1, K1, Beaten1, Size, Heap)
    ).

% Each entry of the chain in turn plays the best so far.
challenges([], P, K, Beaten, Size, queue(Size, P, K, Beaten)).
challenges(lost(P1, K1, Beaten1, Chain), P, K, Beaten, Size, Heap) :-
    (   P1 @< P
    ->  challenges(Chain, P1, K1, lost(P, K, Beaten, Beaten1), Size, Heap)
    ;   challenges(Chain, P, K, lost(P1, K1, Beaten1, Beaten), Size, Heap)
    ).

%!  delete_from_heap(+Heap0, ?Priority, +Key, -Heap) is semidet.
%
%   Heap is Heap0 without the first entry, in the order of get_from_heap/4, that unifies with
%   Priority and Key. It costs as much as taking out every entry up to that one.

delete_from_heap(Heap0, Priority, Key, Heap) :-
    set_aside_until(Heap0, Priority, Key, [], Heap).

set_aside_until(Heap0, Priority, Key, Aside, Heap) :-
    get_from_heap(Heap0, P, K, Rest),
    (   P = Priority,
        K = Key
    ->  put_back(Aside, Rest, Heap)
    ;   set_aside_until(Rest, Priority, Key, [P-K|Aside], Heap)
    ).

put_back([], Heap, Heap).
put_back([Priority-Key|Aside], Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap1),
    put_back(Aside, Heap1, Heap).

%!  is_heap(@Term) is semidet.
%
%   Term is a well-formed heap. Every entry is looked at.

is_heap(Term) :-
    nonvar(Term),
    Term = queue(Size, Priority, _, Beaten),
    integer(Size),
    (   Size =:= 0
    ->  Term == queue(0, [], [], [])
    ;   fairly_beaten(Beaten, Priority, Size, 1)
    ).

% No entry of Chain undercuts Winner. Counting down from the size also stops at a cyclic chain.
fairly_beaten(Chain, Winner, Count0, Count) :-
    (   Chain == []
    ->  Count = Count0
    ;   nonvar(Chain),
        Chain = lost(Priority, _, Beaten, Rest),
        Count0 > 1,
        Winner @=< Priority,
        Count1 is Count0 - 1,
        fairly_beaten(Beaten, Priority, Count1, Count2),
        fairly_beaten(Rest, Winner, Count2, Count)
    ).

%!  heap_size(+Heap, -Size) is det.
%
%   Heap holds Size entries. It takes constant time.

heap_size(queue(Size, _, _, _), Size).

%!  min_of_heap(+Heap, ?Priority, ?Key) is semidet.
%!  min_of_heap(+Heap, ?Priority1, ?Key1, ?Priority2, ?Key2) is semidet.
%
%   Shows the entry, or the two entries, that get_from_heap/4 would give next. Fails if Heap has
%   too few.

min_of_heap(queue(Size, Priority, Key, _), Priority, Key) :-
    Size \== 0.

min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%!  heap_to_list(+Heap, -Pairs) is det.
%
%   Pairs lists every entry as Priority-Key, in the order of get_from_heap/4.

heap_to_list(queue(Size, Priority, Key, Beaten), Pairs) :-
    (   Size > 0
    ->  Pairs = [Priority-Key|Later],
        Left is Size - 1,
        first_round(Beaten, [], Left, Rest),
        heap_to_list(Rest, Later)
    ;   Pairs = []
    ).
