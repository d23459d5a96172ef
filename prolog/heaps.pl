% Priority queues, as pairing heaps. The least priority in the standard order comes out first.
%
% A heap is heap(Tree, Size). A tree is nil or t(Key, Priority, Subtrees).

:- module(heaps,
          [ empty_heap/1, singleton_heap/3, is_heap/1, heap_size/2, add_to_heap/4, get_from_heap/4,
            delete_from_heap/4, min_of_heap/3, min_of_heap/5, merge_heaps/3, list_to_heap/2,
            heap_to_list/2
          ]).

%!  empty_heap(?Heap) is semidet.
%
%   Heap has no entries.

empty_heap(heap(nil, 0)).

%!  singleton_heap(?Heap, ?Priority, ?Key) is semidet.
%
%   Heap has one entry, Key with Priority.

singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%!  is_heap(@Term) is semidet.
%
%   Term is a well-formed heap.

is_heap(Term) :-
    acyclic_term(Term),
    subsumes_term(heap(_, _), Term),
    Term = heap(Tree, Size),
    (   Tree == nil
    ->  Size == 0
    ;   subsumes_term(t(_, _, _), Tree),
        arg(2, Tree, Least),
        count_ordered(Least, Tree, 0, Count),
        Size == Count
    ).

count_ordered(Least, Tree, Count0, Count) :-
    nonvar(Tree),
    Tree = t(_, Priority, Subtrees),
    Least @=< Priority,
    is_list(Subtrees),
    Count1 is Count0 + 1,
    foldl(count_ordered(Priority), Subtrees, Count1, Count).

%!  heap_size(+Heap, -Size) is det.
%
%   Heap has Size entries. Takes constant time.

heap_size(heap(_, Size), Size).

%!  add_to_heap(+Heap0, +Priority, ?Key, -Heap) is det.
%
%   Heap is Heap0 with one more entry. Takes constant time.

add_to_heap(heap(Tree0, Size0), Priority, Key, heap(Tree, Size)) :-
    meld(Tree0, t(Key, Priority, []), Tree),
    Size is Size0 + 1.

%!  merge_heaps(+Heap1, +Heap2, -Heap) is det.
%
%   Heap has the entries of both. Takes constant time.

merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    meld(Tree1, Tree2, Tree),
    Size is Size1 + Size2.

meld(Tree1, Tree2, Tree) :-
    (   Tree1 == nil
    ->  Tree = Tree2
    ;   Tree2 == nil
    ->  Tree = Tree1
    ;   Tree1 = t(Key1, Priority1, Below1),
        Tree2 = t(Key2, Priority2, Below2),
        (   Priority1 @< Priority2
        ->  Tree = t(Key1, Priority1, [Tree2|Below1])
        ;   Tree = t(Key2, Priority2, [Tree1|Below2])
        )
    ).

%!  get_from_heap(+Heap0, ?Priority, ?Key, -Heap) is semidet.
%
%   Key has the least Priority in Heap0, and Heap has the other entries. Takes amortised
%   logarithmic time.
%
%       ?- list_to_heap([2-b, 1-a], _Heap), get_from_heap(_Heap, Priority, Key, _).
%       Priority = 1,
%       Key = a.

get_from_heap(heap(t(Key, Priority, Subtrees), Size0), Priority, Key, heap(Tree, Size)) :-
    meld_in_pairs(Subtrees, Tree),
    Size is Size0 - 1.

meld_in_pairs([], nil).
meld_in_pairs([First|Trees], Tree) :-
    meld_in_pairs(Trees, First, Tree).

meld_in_pairs([], Tree, Tree).
meld_in_pairs([Second|Trees], First, Tree) :-
    meld(First, Second, Pair),
    meld_in_pairs(Trees, Rest),
    meld(Pair, Rest, Tree).

%!  delete_from_heap(+Heap0, ?Priority, +Key, -Heap) is semidet.
%
%   Heap is Heap0 without the first entry for Key, which has Priority. Takes up to N log N time.

delete_from_heap(Heap0, Priority, Key, Heap) :-
    get_from_heap(Heap0, LeastPriority, LeastKey, Heap1),
    (   LeastPriority-LeastKey = Priority-Key
    ->  Heap = Heap1
    ;   delete_from_heap(Heap1, Priority, Key, Heap2),
        add_to_heap(Heap2, LeastPriority, LeastKey, Heap)
    ).

%!  min_of_heap(+Heap, ?Priority, ?Key) is semidet.
%
%   Key has the least Priority in Heap. Takes constant time.

min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

%!  min_of_heap(+Heap, ?Priority1, ?Key1, ?Priority2, ?Key2) is semidet.
%
%   These are the first two entries that get_from_heap/4 would give.

min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%!  list_to_heap(+Pairs, -Heap) is det.
%
%   Heap has an entry for each Priority-Key of Pairs.

list_to_heap(Pairs, Heap) :-
    must_be(list, Pairs),
    add_pairs(Pairs, heap(nil, 0), Heap).

add_pairs([], Heap, Heap).
add_pairs([Priority-Key|Pairs], Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap1),
    add_pairs(Pairs, Heap1, Heap).

%!  heap_to_list(+Heap, -Pairs) is det.
%
%   Pairs has a Priority-Key for each entry, by ascending priority.

heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|Pairs1],
        heap_to_list(Rest, Pairs1)
    ;   empty_heap(Heap),
        Pairs = []
    ).
