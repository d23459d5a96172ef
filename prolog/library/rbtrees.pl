% Maps from keys to values, as red-black trees in the standard order of terms.
%
% A tree is t(Nil, Node). A node is red(Left, Key, Value, Right) or black(Left, Key, Value, Right),
% and Nil, the leaf, is the black node whose sides are ''.

:- module(rbtrees,
          [ rb_new/1, rb_empty/1, is_rbtree/1, rb_size/2, rb_lookup/3, rb_in/3, rb_min/3, rb_max/3,
            rb_next/4, rb_previous/4, rb_insert/4, rb_insert_new/4, rb_update/4, rb_update/5,
            rb_apply/4, rb_delete/3, rb_delete/4, rb_del_min/4, rb_del_max/4, rb_visit/2, rb_keys/2,
            rb_map/2, rb_map/3, rb_partial_map/4, rb_fold/4, rb_clone/3, list_to_rbtree/2,
            ord_list_to_rbtree/2
          ]).

:- meta_predicate
    rb_apply(+, +, 2, -), rb_map(+, 1), rb_map(+, 2, -), rb_partial_map(+, +, 2, -),
    rb_fold(3, +, +, -).

% Fails on the leaf.
parts(red(Left, K, V, Right), Left, K, V, Right).
parts(black(Left, K, V, Right), Left, K, V, Right) :-
    Left \== ''.

% Builds a node with the colour of another.
like(red(_, _, _, _), Left, K, V, Right, red(Left, K, V, Right)).
like(black(_, _, _, _), Left, K, V, Right, black(Left, K, V, Right)).

is_leaf(black('', _, _, _)).

root(Tree, Nil, Root) :-
    (   nonvar(Tree),
        Tree = t(Nil, Root)
    ->  true
    ;   must_be(nonvar, Tree),
        type_error(rbtree, Tree)
    ).

%!  rb_new(-Tree) is det.
%
%   Tree is empty.

rb_new(t(Nil, Nil)) :-
    Nil = black('', _, _, '').

%!  rb_empty(?Tree) is semidet.
%
%   Tree is empty.

rb_empty(Tree) :-
    rb_new(Tree).

%!  is_rbtree(@Term) is semidet.
%
%   Term is a tree with its keys in order and its colours balanced.

is_rbtree(Term) :-
    acyclic_term(Term),
    nonvar(Term),
    Term = t(_, Root),
    black_height(Root, _),
    rb_keys(Term, Keys),
    is_ordset(Keys).

black_height(Node, Height) :-
    nonvar(Node),
    (   parts(Node, Left, _, _, Right)
    ->  black_height(Left, Below),
        black_height(Right, Below),
        (   Node = red(_, _, _, _)
        ->  Left-Right = black(_, _, _, _)-black(_, _, _, _),
            Height = Below
        ;   Height is Below + 1
        )
    ;   is_leaf(Node),
        Height = 0
    ).

%!  rb_size(+Tree, -Size) is det.
%
%   Tree has Size keys. Takes linear time.

rb_size(Tree, Size) :-
    rb_visit(Tree, Pairs),
    length(Pairs, Size).

%!  rb_lookup(+Key, -Value, +Tree) is semidet.
%
%   Key has Value in Tree. Takes logarithmic time.
%
%       ?- list_to_rbtree([goat-4, hen-2], _Legs), rb_lookup(hen, N, _Legs).
%       N = 2.

rb_lookup(Key, Value, Tree) :-
    root(Tree, _, Root),
    lookup(Root, Key, Value).

lookup(red(Left, K, V, Right), Key, Value) :-
    lookup(Left, K, V, Right, Key, Value).
lookup(black(Left, K, V, Right), Key, Value) :-
    Left \== '',
    lookup(Left, K, V, Right, Key, Value).

lookup(Left, K, V, Right, Key, Value) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  lookup(Left, Key, Value)
    ;   Order == (>)
    ->  lookup(Right, Key, Value)
    ;   Value = V
    ).

%!  rb_in(?Key, ?Value, +Tree) is nondet.
%
%   Key has Value in Tree. Gives the keys in ascending order.

rb_in(Key, Value, Tree) :-
    root(Tree, _, Root),
    entry(Root, Key, Value).

entry(Node, Key, Value) :-
    parts(Node, Left, K, V, Right),
    (   entry(Left, Key, Value)
    ;   Key = K,
        Value = V
    ;   entry(Right, Key, Value)
    ).

%!  rb_min(+Tree, -Key, -Value) is semidet.
%
%   Key is the smallest key of Tree, and has Value.

rb_min(Tree, Key, Value) :-
    root(Tree, _, Root),
    outermost(Root, <, none, Key-Value).

%!  rb_max(+Tree, -Key, -Value) is semidet.
%
%   Key is the largest key of Tree, and has Value.

rb_max(Tree, Key, Value) :-
    root(Tree, _, Root),
    outermost(Root, >, none, Key-Value).

sides(<, Left, Right, Left, Right).
sides(>, Left, Right, Right, Left).

outermost(Node, Side, Default, Pair) :-
    (   parts(Node, Left, K, V, Right)
    ->  sides(Side, Left, Right, Outer, _),
        outermost(Outer, Side, K-V, Pair)
    ;   Pair = Default
    ).

%!  rb_next(+Tree, +Key, -Next, -Value) is semidet.
%
%   Key is in Tree, and the key after it is Next, which has Value.

rb_next(Tree, Key, Next, Value) :-
    root(Tree, _, Root),
    adjacent(Root, Key, <, none, Next-Value).

%!  rb_previous(+Tree, +Key, -Previous, -Value) is semidet.
%
%   Key is in Tree, and the key before it is Previous, which has Value.

rb_previous(Tree, Key, Previous, Value) :-
    root(Tree, _, Root),
    adjacent(Root, Key, >, none, Previous-Value).

% Pair has the nearest key K for which compare(Side, Key, K) holds.
adjacent(Node, Key, Side, Nearest, Pair) :-
    parts(Node, Left, K, V, Right),
    sides(Side, Left, Right, Toward, Away),
    compare(Order, Key, K),
    (   Order == Side
    ->  adjacent(Toward, Key, Side, K-V, Pair)
    ;   Order == (=)
    ->  outermost(Away, Side, Nearest, Pair)
    ;   adjacent(Away, Key, Side, Nearest, Pair)
    ).

%!  rb_insert(+Tree0, +Key, ?Value, -Tree) is det.
%
%   Tree is Tree0 with Key set to Value. Takes logarithmic time.

rb_insert(Tree0, Key, Value, Tree) :-
    insert_at_root(Tree0, Key, Value, _, Tree).

%!  rb_insert_new(+Tree0, +Key, ?Value, -Tree) is semidet.
%
%   As rb_insert/4, but fails if Key is in Tree0.

rb_insert_new(Tree0, Key, Value, Tree) :-
    insert_at_root(Tree0, Key, Value, added, Tree).

insert_at_root(Tree0, Key, Value, Effect, t(Nil, Root)) :-
    root(Tree0, Nil, Root0),
    insert(Root0, Key, Value, Effect, Root1),
    blackened(Root1, Root).

blackened(Node, Black) :-
    (   Node = red(Left, K, V, Right)
    ->  Black = black(Left, K, V, Right)
    ;   Black = Node
    ).

insert(red(Left, K, V, Right), Key, Value, Effect, Node) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  Node = red(Left1, K, V, Right),
        insert(Left, Key, Value, Effect, Left1)
    ;   Order == (>)
    ->  Node = red(Left, K, V, Right1),
        insert(Right, Key, Value, Effect, Right1)
    ;   Effect = replaced,
        Node = red(Left, K, Value, Right)
    ).
insert(black(Left, K, V, Right), Key, Value, Effect, Node) :-
    (   Left == ''
    ->  Nil = black(Left, K, V, Right),
        Node = red(Nil, Key, Value, Nil)
    ;   compare(Order, Key, K),
        (   Order == (<)
        ->  insert(Left, Key, Value, Effect, Left1),
            mend_left(Left1, K, V, Right, Node)
        ;   Order == (>)
        ->  insert(Right, Key, Value, Effect, Right1),
            mend_right(Right1, Left, K, V, Node)
        ;   Effect = replaced,
            Node = black(Left, K, Value, Right)
        )
    ).

% Builds a black node, unless the new side has two reds in a row: then it rotates.
mend_left(Left, K, V, D, Node) :-
    (   Left = red(red(A, K1, V1, B), K2, V2, C)
    ->  Node = red(black(A, K1, V1, B), K2, V2, black(C, K, V, D))
    ;   Left = red(A, K1, V1, red(B, K2, V2, C))
    ->  Node = red(black(A, K1, V1, B), K2, V2, black(C, K, V, D))
    ;   Node = black(Left, K, V, D)
    ).

mend_right(Right, A, K, V, Node) :-
    (   Right = red(B, K1, V1, red(C, K2, V2, D))
    ->  Node = red(black(A, K, V, B), K1, V1, black(C, K2, V2, D))
    ;   Right = red(red(B, K1, V1, C), K2, V2, D)
    ->  Node = red(black(A, K, V, B), K1, V1, black(C, K2, V2, D))
    ;   Node = black(A, K, V, Right)
    ).

%!  rb_update(+Tree0, +Key, ?New, -Tree) is semidet.
%!  rb_update(+Tree0, +Key, ?Old, ?New, -Tree) is semidet.
%
%   Key is in Tree0, with the value Old. Tree is the same, except that Key has the value New.

rb_update(Tree0, Key, New, Tree) :-
    rb_update(Tree0, Key, _, New, Tree).

rb_update(Tree0, Key, Old, New, t(Nil, Root)) :-
    root(Tree0, Nil, Root0),
    replace(Root0, Key, Old, New, Root).

replace(Node0, Key, Old, New, Node) :-
    parts(Node0, Left, K, V, Right),
    compare(Order, Key, K),
    (   Order == (<)
    ->  like(Node0, Left1, K, V, Right, Node),
        replace(Left, Key, Old, New, Left1)
    ;   Order == (>)
    ->  like(Node0, Left, K, V, Right1, Node),
        replace(Right, Key, Old, New, Right1)
    ;   Old = V,
        like(Node0, Left, K, New, Right, Node)
    ).

%!  rb_apply(+Tree0, +Key, :Goal, -Tree) is nondet.
%
%   As rb_update/5, where call(Goal, Old, New) gives the new value.

rb_apply(Tree0, Key, Goal, Tree) :-
    rb_update(Tree0, Key, Old, New, Tree),
    call(Goal, Old, New).

%!  rb_partial_map(+Tree0, +Keys, :Goal, -Tree) is nondet.
%
%   Does rb_apply/4 for each of Keys.

rb_partial_map(Tree0, Keys, Goal, Tree) :-
    foldl(apply_at(Goal), Keys, Tree0, Tree).

apply_at(Goal, Key, Tree0, Tree) :-
    rb_apply(Tree0, Key, Goal, Tree).

%!  rb_delete(+Tree0, +Key, -Tree) is semidet.
%!  rb_delete(+Tree0, +Key, ?Value, -Tree) is semidet.
%
%   Key has Value in Tree0, and Tree is Tree0 without Key.

rb_delete(Tree0, Key, Tree) :-
    rb_delete(Tree0, Key, _, Tree).

rb_delete(Tree0, Key, Value, t(Nil, Root)) :-
    root(Tree0, Nil, Root0),
    remove(Root0, Key, Value, Root1, _),
    blackened(Root1, Root).

% The last argument is shorter if each path has lost a black node, and same otherwise.
remove(Node0, Key, Value, Node, Change) :-
    parts(Node0, Left, K, V, Right),
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(Left, Key, Value, Left1, Below),
        after_left_removal(Below, Node0, Left1, K, V, Right, Node, Change)
    ;   Order == (>)
    ->  remove(Right, Key, Value, Right1, Below),
        after_right_removal(Below, Node0, Left, K, V, Right1, Node, Change)
    ;   Value = V,
        (   is_leaf(Right)
        ->  unlink(Node0, Left, Node, Change)
        ;   remove_min(Right, K1-V1, Right1, Below),
            after_right_removal(Below, Node0, Left, K1, V1, Right1, Node, Change)
        )
    ).

remove_min(Node0, Pair, Node, Change) :-
    parts(Node0, Left, K, V, Right),
    (   is_leaf(Left)
    ->  Pair = K-V,
        unlink(Node0, Right, Node, Change)
    ;   remove_min(Left, Pair, Left1, Below),
        after_left_removal(Below, Node0, Left1, K, V, Right, Node, Change)
    ).

% Replaces a node by its only side that may hold a key.
unlink(red(_, _, _, _), Child, Child, same).
unlink(black(_, _, _, _), Child, Node, Change) :-
    absorb_loss(Child, Node, Change).

absorb_loss(red(Left, K, V, Right), black(Left, K, V, Right), same).
absorb_loss(black(Left, K, V, Right), black(Left, K, V, Right), shorter).

% A black sibling of the shorter side turns red, which shortens the whole node, and the node's
% old colour decides whether that can be made up for. A red sibling is rotated away first.
after_left_removal(same, Old, Left, K, V, Right, Node, same) :-
    like(Old, Left, K, V, Right, Node).
after_left_removal(shorter, Old, Left, K, V, Right, Node, Change) :-
    (   Right = black(A, RK, RV, B)
    ->  mend_right(red(A, RK, RV, B), Left, K, V, Mended),
        settle(Old, Mended, Node, Change)
    ;   Right = red(A, RK, RV, B),
        after_left_removal(shorter, Right, Left, K, V, A, Lowered, _),
        Node = black(Lowered, RK, RV, B),
        Change = same
    ).

after_right_removal(same, Old, Left, K, V, Right, Node, same) :-
    like(Old, Left, K, V, Right, Node).
after_right_removal(shorter, Old, Left, K, V, Right, Node, Change) :-
    (   Left = black(A, LK, LV, B)
    ->  mend_left(red(A, LK, LV, B), K, V, Right, Mended),
        settle(Old, Mended, Node, Change)
    ;   Left = red(A, LK, LV, B),
        after_right_removal(shorter, Left, B, K, V, Right, Lowered, _),
        Node = black(A, LK, LV, Lowered),
        Change = same
    ).

settle(red(_, _, _, _), Node, Node, same).
settle(black(_, _, _, _), Mended, Node, Change) :-
    absorb_loss(Mended, Node, Change).

%!  rb_del_min(+Tree0, -Key, -Value, -Tree) is semidet.
%
%   Key is the smallest key of Tree0 and has Value. Tree is Tree0 without it.

rb_del_min(Tree0, Key, Value, t(Nil, Root)) :-
    root(Tree0, Nil, Root0),
    remove_min(Root0, Key-Value, Root1, _),
    blackened(Root1, Root).

%!  rb_del_max(+Tree0, -Key, -Value, -Tree) is semidet.
%
%   Key is the largest key of Tree0 and has Value. Tree is Tree0 without it.

rb_del_max(Tree0, Key, Value, Tree) :-
    rb_max(Tree0, Key, Value),
    rb_delete(Tree0, Key, Tree).

%!  rb_visit(+Tree, -Pairs) is det.
%
%   Pairs has each Key-Value of Tree, by ascending key.

rb_visit(Tree, Pairs) :-
    root(Tree, _, Root),
    pairs(Root, Pairs, []).

pairs(Node, Pairs, Tail) :-
    (   parts(Node, Left, K, V, Right)
    ->  pairs(Left, Pairs, [K-V|Later]),
        pairs(Right, Later, Tail)
    ;   Pairs = Tail
    ).

%!  rb_keys(+Tree, -Keys) is det.
%
%   Keys has the keys of Tree in ascending order.

rb_keys(Tree, Keys) :-
    rb_visit(Tree, Pairs),
    pairs_keys(Pairs, Keys).

%!  rb_map(+Tree, :Goal) is semidet.
%
%   call(Goal, Value) holds for each value, by ascending key.

rb_map(Tree, Goal) :-
    rb_visit(Tree, Pairs),
    pairs_values(Pairs, Values),
    once(maplist(Goal, Values)).

%!  rb_map(+Tree0, :Goal, -Tree) is nondet.
%
%   Tree has the keys of Tree0, and call(Goal, Value0, Value) relates their values.

rb_map(Tree0, Goal, t(Nil, Root)) :-
    root(Tree0, Nil, Root0),
    map_values(Root0, Goal, Root).

map_values(Node0, Goal, Node) :-
    (   parts(Node0, Left0, K, V0, Right0)
    ->  like(Node0, Left, K, V, Right, Node),
        map_values(Left0, Goal, Left),
        call(Goal, V0, V),
        map_values(Right0, Goal, Right)
    ;   Node = Node0
    ).

%!  rb_fold(:Goal, +Tree, +State0, -State) is nondet.
%
%   Does foldl/4 over each Key-Value of Tree, by ascending key.

rb_fold(Goal, Tree, State0, State) :-
    rb_visit(Tree, Pairs),
    foldl(Goal, Pairs, State0, State).

%!  rb_clone(+Tree0, -Tree, -Pairs) is det.
%
%   Tree has the keys of Tree0, each with a fresh variable, and Pairs lists them.

rb_clone(Tree0, Tree, Pairs) :-
    rb_map(Tree0, unrelated, Tree),
    rb_visit(Tree, Pairs).

unrelated(_, _).

%!  list_to_rbtree(+Pairs, -Tree) is det.
%
%   Tree holds the Key-Value pairs, whose keys must differ.

list_to_rbtree(Pairs, Tree) :-
    sort(Pairs, Sorted),
    ord_list_to_rbtree(Sorted, Tree).

%!  ord_list_to_rbtree(+Pairs, -Tree) is det.
%
%   As list_to_rbtree/2, in linear time, for pairs whose keys are in ascending order.

ord_list_to_rbtree(Pairs, t(Nil, Root)) :-
    must_be(list, Pairs),
    rb_new(t(Nil, _)),
    length(Pairs, Size),
    BlackLevels is msb(Size + 1),
    build(Size, BlackLevels, Nil, Pairs, [], Root).

% The full levels are black, and the incomplete one below them is red.
build(Size, BlackLevels, Nil, Pairs, Rest, Node) :-
    (   Size =:= 0
    ->  Rest = Pairs,
        Node = Nil
    ;   LeftSize is (Size - 1) // 2,
        RightSize is Size // 2,
        Below is BlackLevels - 1,
        build(LeftSize, Below, Nil, Pairs, [K-V|Later], Left),
        build(RightSize, Below, Nil, Later, Rest, Right),
        (   BlackLevels > 0
        ->  Node = black(Left, K, V, Right)
        ;   Node = red(Left, K, V, Right)
        )
    ).
