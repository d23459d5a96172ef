% Changes to the trees of library(rbtrees) that backtracking does not undo.
%
% Balancing replaces nodes, so what stands for a node here is the tree and the key.

:- module(nb_rbtrees,
          [nb_rb_insert/3, nb_rb_get_node/3, nb_rb_node_value/2, nb_rb_set_node_value/2]).

%!  nb_rb_insert(+Tree, +Key, +Value) is det.
%
%   Changes Tree so that a copy of Key has a copy of Value. Takes logarithmic time.
%
%       ?- rb_new(_T), forall(member(K, [b, a]), nb_rb_insert(_T, K, 0)), rb_keys(_T, Keys).
%       Keys = [a, b].

nb_rb_insert(Tree, Key, Value) :-
    root(Tree, _),
    insert(Tree, 2, Key, Value),
    (   arg(2, Tree, red(Left, K, V, Right))
    ->  put(Tree, 2, black(Left, K, V, Right))
    ;   true
    ).

root(Tree, Root) :-
    must_be(nonvar, Tree),
    (   Tree = t(_, Root)
    ->  true
    ;   type_error(rbtree, Tree)
    ).

insert(Parent, Position, Key, Value) :-
    arg(Position, Parent, Node),
    (   arg(1, Node, '')
    ->  nb_setarg(Position, Parent, red(Node, Key, Value, Node))
    ;   side(Node, Key, Side)
    ->  insert(Node, Side, Key, Value),
        balance(Parent, Position, Node)
    ;   nb_setarg(3, Node, Value)
    ).

% Fails at the node of Key.
side(Node, Key, Side) :-
    arg(2, Node, Here),
    (   Key @< Here -> Side = 1 ; Key @> Here, Side = 4 ).

balance(Parent, Position, Node) :-
    (   two_reds(Node, Left, Key, Value, Right)
    ->  put(Parent, Position, red(0, Key, Value, 0)),
        arg(Position, Parent, Top),
        put(Top, 1, Left),
        put(Top, 4, Right)
    ;   true
    ).

two_reds(black(red(red(A, K, V, B), L, W, C), M, X, D), black(A, K, V, B), L, W, black(C, M, X, D)).
two_reds(black(red(A, K, V, red(B, L, W, C)), M, X, D), black(A, K, V, B), L, W, black(C, M, X, D)).
two_reds(black(A, K, V, red(red(B, L, W, C), M, X, D)), black(A, K, V, B), L, W, black(C, M, X, D)).
two_reds(black(A, K, V, red(B, L, W, red(C, M, X, D))), black(A, K, V, B), L, W, black(C, M, X, D)).

% Stores a node like Model, whose parts already outlive backtracking and so need no copy.
put(Parent, Position, Model) :-
    Model =.. [Colour|Parts],
    Blank =.. [Colour, 0, 0, 0, 0],
    nb_setarg(Position, Parent, Blank),
    arg(Position, Parent, Node),
    maplist(link(Node), [1, 2, 3, 4], Parts).

link(Node, Position, Part) :-
    nb_linkarg(Position, Node, Part).

%!  nb_rb_get_node(+Tree, +Key, -Node) is semidet.
%
%   Tree has Key, and Node stands for its entry.

nb_rb_get_node(Tree, Key, entry(Tree, Key)) :-
    rb_lookup(Key, _, Tree).

%!  nb_rb_node_value(+Node, -Value) is det.
%
%   The entry Node has Value.

nb_rb_node_value(entry(Tree, Key), Value) :-
    rb_lookup(Key, Value, Tree).

%!  nb_rb_set_node_value(+Node, +Value) is det.
%
%   Gives the entry Node a copy of Value.

nb_rb_set_node_value(entry(Tree, Key), Value) :-
    nb_rb_insert(Tree, Key, Value).
