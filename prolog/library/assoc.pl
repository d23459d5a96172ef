% Maps from keys to values, as AVL trees in the standard order of terms.
%
% A tree is t, or t(Key, Value, Balance, Left, Right). Balance is < if Left is one level deeper,
% > if Right is, and - if neither.

:- module(assoc,
          [ empty_assoc/1, is_assoc/1, get_assoc/3, get_assoc/5, gen_assoc/3, put_assoc/4,
            del_assoc/4, del_min_assoc/4, del_max_assoc/4, min_assoc/3, max_assoc/3,
            list_to_assoc/2, ord_list_to_assoc/2, assoc_to_list/2, assoc_to_keys/2,
            assoc_to_values/2, map_assoc/2, map_assoc/3
          ]).

:- meta_predicate map_assoc(1, ?), map_assoc(2, ?, ?).

%!  empty_assoc(?Assoc) is semidet.
%
%   Assoc has no keys.

empty_assoc(t).

%!  is_assoc(@Term) is semidet.
%
%   Term is a balanced tree with its keys in order.

is_assoc(Term) :-
    acyclic_term(Term),
    checked_depth(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

checked_depth(Tree, Depth) :-
    nonvar(Tree),
    (   Tree == t
    ->  Depth = 0
    ;   Tree = t(_, _, Balance, Left, Right),
        checked_depth(Left, LeftDepth),
        checked_depth(Right, RightDepth),
        balanced(LeftDepth, RightDepth, Expected, Depth),
        Balance == Expected
    ).

balanced(LeftDepth, RightDepth, Balance, Depth) :-
    Lean is RightDepth - LeftDepth,
    lean(Lean, Balance),
    Depth is max(LeftDepth, RightDepth) + 1.

lean(-1, <).
lean(0, -).
lean(1, >).

must_be_tree(Assoc) :-
    (   var(Assoc)
    ->  instantiation_error(Assoc)
    ;   is_node(Assoc)
    ->  true
    ;   type_error(btree, Assoc)
    ).

is_node(t).
is_node(t(_, _, _, _, _)).

%!  get_assoc(+Key, +Assoc, -Value) is semidet.
%
%   Key has Value in Assoc. Takes logarithmic time.
%
%       ?- list_to_assoc([goat-4, hen-2], _Legs), get_assoc(hen, _Legs, N).
%       N = 2.

get_assoc(Key, Assoc, Value) :-
    must_be_tree(Assoc),
    lookup(Assoc, Key, Value).

lookup(t(K, V, _, Left, Right), Key, Value) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  lookup(Left, Key, Value)
    ;   Order == (>)
    ->  lookup(Right, Key, Value)
    ;   Value = V
    ).

%!  get_assoc(+Key, +Assoc0, ?Old, -Assoc, ?New) is semidet.
%
%   Key has the value Old in Assoc0. Assoc is the same, except that Key has the value New.

get_assoc(Key, Assoc0, Old, Assoc, New) :-
    must_be_tree(Assoc0),
    replace(Assoc0, Key, Old, Assoc, New).

replace(t(K, V0, Balance, Left0, Right0), Key, Old, t(K, V, Balance, Left, Right), New) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  V = V0, Right = Right0,
        replace(Left0, Key, Old, Left, New)
    ;   Order == (>)
    ->  V = V0, Left = Left0,
        replace(Right0, Key, Old, Right, New)
    ;   Old = V0, V = New, Left = Left0, Right = Right0
    ).

%!  gen_assoc(?Key, +Assoc, ?Value) is nondet.
%
%   Key has Value in Assoc. Gives the keys in ascending order.

gen_assoc(Key, Assoc, Value) :-
    must_be_tree(Assoc),
    (   ground(Key)
    ->  lookup(Assoc, Key, Value)
    ;   entry(Assoc, Key, Value)
    ).

entry(t(K, V, _, Left, Right), Key, Value) :-
    (   entry(Left, Key, Value)
    ;   Key = K,
        Value = V
    ;   entry(Right, Key, Value)
    ).

%!  put_assoc(+Key, +Assoc0, +Value, -Assoc) is det.
%
%   Assoc is Assoc0 with Key set to Value. Takes logarithmic time.

put_assoc(Key, Assoc0, Value, Assoc) :-
    must_be_tree(Assoc0),
    insert(Assoc0, Key, Value, Assoc, _).

% The last argument is deeper or same.
insert(t, Key, Value, t(Key, Value, -, t, t), deeper).
insert(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  insert(Left, Key, Value, Left1, Below),
        (   Below == same
        ->  Tree = t(K, V, Balance, Left1, Right),
            Change = same
        ;   tilt_left(Balance, K, V, Left1, Right, Tree),
            change_on_growth(Balance, Change)
        )
    ;   Order == (>)
    ->  insert(Right, Key, Value, Right1, Below),
        (   Below == same
        ->  Tree = t(K, V, Balance, Left, Right1),
            Change = same
        ;   tilt_right(Balance, K, V, Left, Right1, Tree),
            change_on_growth(Balance, Change)
        )
    ;   Tree = t(K, Value, Balance, Left, Right),
        Change = same
    ).

change_on_growth(-, deeper).
change_on_growth(<, same).
change_on_growth(>, same).

% Builds a node that had Balance before its left side gained a level on its right side.
tilt_left(>, K, V, Left, Right, t(K, V, -, Left, Right)).
tilt_left(-, K, V, Left, Right, t(K, V, <, Left, Right)).
tilt_left(<, K, V, t(LK, LV, Balance, A, B), Right, Tree) :-
    rotate_right(Balance, LK, LV, A, B, K, V, Right, Tree).

tilt_right(<, K, V, Left, Right, t(K, V, -, Left, Right)).
tilt_right(-, K, V, Left, Right, t(K, V, >, Left, Right)).
tilt_right(>, K, V, Left, t(RK, RV, Balance, B, C), Tree) :-
    rotate_left(Balance, RK, RV, B, C, K, V, Left, Tree).

rotate_right(<, LK, LV, A, B, K, V, C, t(LK, LV, -, A, t(K, V, -, B, C))).
rotate_right(-, LK, LV, A, B, K, V, C, t(LK, LV, >, A, t(K, V, <, B, C))).
rotate_right(>, LK, LV, A, t(MK, MV, Middle, B, C), K, V, D,
             t(MK, MV, -, t(LK, LV, LeftBalance, A, B), t(K, V, RightBalance, C, D))) :-
    around_middle(Middle, LeftBalance, RightBalance).

rotate_left(>, RK, RV, B, C, K, V, A, t(RK, RV, -, t(K, V, -, A, B), C)).
rotate_left(-, RK, RV, B, C, K, V, A, t(RK, RV, <, t(K, V, >, A, B), C)).
rotate_left(<, RK, RV, t(MK, MV, Middle, B, C), D, K, V, A,
            t(MK, MV, -, t(K, V, LeftBalance, A, B), t(RK, RV, RightBalance, C, D))) :-
    around_middle(Middle, LeftBalance, RightBalance).

around_middle(<, -, >).
around_middle(-, -, -).
around_middle(>, <, -).

%!  del_assoc(+Key, +Assoc0, ?Value, -Assoc) is semidet.
%
%   Key has Value in Assoc0, and Assoc is Assoc0 without Key.

del_assoc(Key, Assoc0, Value, Assoc) :-
    must_be_tree(Assoc0),
    remove(Assoc0, Key, Value, Assoc, _).

% The last argument is shallower or same.
remove(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(Left, Key, Value, Left1, Below),
        after_left_removal(Below, K, V, Balance, Left1, Right, Tree, Change)
    ;   Order == (>)
    ->  remove(Right, Key, Value, Right1, Below),
        after_right_removal(Below, K, V, Balance, Left, Right1, Tree, Change)
    ;   Value = V,
        join(Balance, Left, Right, Tree, Change)
    ).

join(Balance, Left, Right, Tree, Change) :-
    (   Left == t
    ->  Tree = Right,
        Change = shallower
    ;   Balance == (>)
    ->  remove_min(Right, K, V, Right1, Below),
        after_right_removal(Below, K, V, Balance, Left, Right1, Tree, Change)
    ;   remove_max(Left, K, V, Left1, Below),
        after_left_removal(Below, K, V, Balance, Left1, Right, Tree, Change)
    ).

after_left_removal(same, K, V, Balance, Left, Right, t(K, V, Balance, Left, Right), same).
after_left_removal(shallower, K, V, Balance, Left, Right, Tree, Change) :-
    tilt_right(Balance, K, V, Left, Right, Tree),
    change_on_removal(Tree, Change).

after_right_removal(same, K, V, Balance, Left, Right, t(K, V, Balance, Left, Right), same).
after_right_removal(shallower, K, V, Balance, Left, Right, Tree, Change) :-
    tilt_left(Balance, K, V, Left, Right, Tree),
    change_on_removal(Tree, Change).

change_on_removal(t(_, _, Balance, _, _), Change) :-
    (   Balance == (-)
    ->  Change = shallower
    ;   Change = same
    ).

%!  del_min_assoc(+Assoc0, ?Key, ?Value, -Assoc) is semidet.
%
%   Key is the smallest key of Assoc0 and has Value. Assoc is Assoc0 without it.

del_min_assoc(Assoc0, Key, Value, Assoc) :-
    must_be_tree(Assoc0),
    remove_min(Assoc0, Key, Value, Assoc, _).

remove_min(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    (   Left == t
    ->  Key = K, Value = V, Tree = Right, Change = shallower
    ;   remove_min(Left, Key, Value, Left1, Below),
        after_left_removal(Below, K, V, Balance, Left1, Right, Tree, Change)
    ).

%!  del_max_assoc(+Assoc0, ?Key, ?Value, -Assoc) is semidet.
%
%   Key is the largest key of Assoc0 and has Value. Assoc is Assoc0 without it.

del_max_assoc(Assoc0, Key, Value, Assoc) :-
    must_be_tree(Assoc0),
    remove_max(Assoc0, Key, Value, Assoc, _).

remove_max(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    (   Right == t
    ->  Key = K, Value = V, Tree = Left, Change = shallower
    ;   remove_max(Right, Key, Value, Right1, Below),
        after_right_removal(Below, K, V, Balance, Left, Right1, Tree, Change)
    ).

%!  min_assoc(+Assoc, -Key, -Value) is semidet.
%
%   Key is the smallest key of Assoc, and has Value.

min_assoc(Assoc, Key, Value) :-
    must_be_tree(Assoc),
    Assoc = t(K, V, _, Left, _),
    (   Left == t
    ->  Key = K, Value = V
    ;   min_assoc(Left, Key, Value)
    ).

%!  max_assoc(+Assoc, -Key, -Value) is semidet.
%
%   Key is the largest key of Assoc, and has Value.

max_assoc(Assoc, Key, Value) :-
    must_be_tree(Assoc),
    Assoc = t(K, V, _, _, Right),
    (   Right == t
    ->  Key = K, Value = V
    ;   max_assoc(Right, Key, Value)
    ).

%!  list_to_assoc(+Pairs, -Assoc) is det.
%
%   Assoc holds the Key-Value pairs.
%
%   @error domain_error(unique_key_pairs, Pairs) if a key occurs twice.

list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    (   keys_ascend(Sorted)
    ->  build(Sorted, Assoc)
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%!  ord_list_to_assoc(+Pairs, -Assoc) is det.
%
%   As list_to_assoc/2, in linear time, for pairs whose keys are in ascending order.

ord_list_to_assoc(Pairs, Assoc) :-
    must_be(list, Pairs),
    (   keys_ascend(Pairs)
    ->  build(Pairs, Assoc)
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

keys_ascend([]).
keys_ascend([Key-_|Pairs]) :-
    keys_ascend(Pairs, Key).

keys_ascend([], _).
keys_ascend([Key-_|Pairs], Previous) :-
    Previous @< Key,
    keys_ascend(Pairs, Key).

build(Pairs, Tree) :-
    length(Pairs, Size),
    build(Size, Pairs, [], Tree, _).

build(Size, Pairs, Rest, Tree, Depth) :-
    (   Size =:= 0
    ->  Rest = Pairs, Tree = t, Depth = 0
    ;   LeftSize is Size // 2,
        RightSize is Size - 1 - LeftSize,
        build(LeftSize, Pairs, [K-V|Later], Left, LeftDepth),
        build(RightSize, Later, Rest, Right, RightDepth),
        balanced(LeftDepth, RightDepth, Balance, Depth),
        Tree = t(K, V, Balance, Left, Right)
    ).

%!  assoc_to_list(+Assoc, -Pairs) is det.
%
%   Pairs has each Key-Value of Assoc, by ascending key.

assoc_to_list(Assoc, Pairs) :-
    must_be(nonvar, Assoc),
    pairs(Assoc, Pairs, []).

pairs(t, Tail, Tail).
pairs(t(K, V, _, Left, Right), Pairs, Tail) :-
    pairs(Left, Pairs, [K-V|Later]),
    pairs(Right, Later, Tail).

%!  assoc_to_keys(+Assoc, -Keys) is det.
%
%   Keys has the keys of Assoc in ascending order.

assoc_to_keys(Assoc, Keys) :-
    must_be(nonvar, Assoc),
    keys(Assoc, Keys, []).

keys(t, Tail, Tail).
keys(t(K, _, _, Left, Right), Keys, Tail) :-
    keys(Left, Keys, [K|Later]),
    keys(Right, Later, Tail).

%!  assoc_to_values(+Assoc, -Values) is det.
%
%   Values has the values of Assoc, by ascending key.

assoc_to_values(Assoc, Values) :-
    must_be(nonvar, Assoc),
    values(Assoc, Values, []).

values(t, Tail, Tail).
values(t(_, V, _, Left, Right), Values, Tail) :-
    values(Left, Values, [V|Later]),
    values(Right, Later, Tail).

%!  map_assoc(:Goal, +Assoc) is nondet.
%
%   call(Goal, Value) holds for each value, by ascending key.

map_assoc(Goal, Assoc) :-
    assoc_to_values(Assoc, Values),
    maplist(Goal, Values).

%!  map_assoc(:Goal, +Assoc0, -Assoc) is nondet.
%
%   Assoc has the keys of Assoc0, and call(Goal, Value0, Value) relates their values.

map_assoc(Goal, Assoc0, Assoc) :-
    map_values(Assoc0, Assoc, Goal).

map_values(t, t, _).
map_values(t(K, V0, Balance, Left0, Right0), t(K, V, Balance, Left, Right), Goal) :-
    map_values(Left0, Left, Goal),
    call(Goal, V0, V),
    map_values(Right0, Right, Goal).
