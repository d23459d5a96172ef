% Directed graphs without weights. A graph is a list of Vertex-Neighbours, sorted by vertex, in
% which Neighbours is an ordered set.

:- module(ugraphs,
          [ vertices_edges_to_ugraph/3, vertices/2, edges/2, neighbours/3, neighbors/3,
            add_vertices/3, del_vertices/3, add_edges/3, del_edges/3, ugraph_union/3,
            transpose_ugraph/2, complement/2, compose/3, transitive_closure/2, reachable/3,
            top_sort/2, ugraph_layers/2, connect_ugraph/3
          ]).

%!  vertices_edges_to_ugraph(+Vertices, +Edges, -Graph) is det.
%
%   Graph has the From-To pairs of Edges, their ends, and Vertices.
%
%       ?- vertices_edges_to_ugraph([c], [a-b], Graph).
%       Graph = [a-[b], b-[], c-[]].

vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    pairs_keys_values(Sorted, Sources, Targets),
    ord_union([Vertices, Sources, Targets], All),
    maplist(isolated, All, Bare),
    group_pairs_by_key(Sorted, Linked),
    ugraph_union(Bare, Linked, Graph).

isolated(Vertex, Vertex-[]).

%!  vertices(+Graph, -Vertices) is det.
%
%   Vertices is the ordered set of the vertices of Graph.

vertices(Graph, Vertices) :-
    pairs_keys(Graph, Vertices).

%!  edges(+Graph, -Edges) is det.
%
%   Edges is the ordered set of the From-To pairs of Graph.

edges([], []).
edges([From-Targets|Graph], Edges) :-
    edges_from(Targets, From, Edges, Rest),
    edges(Graph, Rest).

edges_from([], _, Tail, Tail).
edges_from([To|Targets], From, [From-To|Edges], Tail) :-
    edges_from(Targets, From, Edges, Tail).

%!  neighbours(+Vertex, +Graph, -Neighbours) is semidet.
%!  neighbors(+Vertex, +Graph, -Neighbours) is semidet.
%
%   Vertex is in Graph, and its edges lead to Neighbours.

neighbours(Vertex, Graph, Neighbours) :-
    must_be(nonvar, Graph),
    Graph = [First-Targets|Rest],
    (   First == Vertex
    ->  Neighbours = Targets
    ;   neighbours(Vertex, Rest, Neighbours)
    ).

neighbors(Vertex, Graph, Neighbours) :-
    neighbours(Vertex, Graph, Neighbours).

%!  add_vertices(+Graph0, +Vertices, -Graph) is det.
%
%   Graph is Graph0 with Vertices.

add_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph0, Added, Graph).

%!  del_vertices(+Graph0, +Vertices, -Graph) is det.
%
%   Graph is Graph0 without Vertices and the edges that touch them.

del_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Unwanted0),
    ord_list_to_assoc(Unwanted0, Unwanted),
    convlist(row_without(Unwanted), Graph0, Graph).

row_without(Unwanted, Vertex-Targets0, Vertex-Targets) :-
    \+ is_key_of(Unwanted, Vertex),
    exclude(is_key_of(Unwanted), Targets0, Targets).

is_key_of(Assoc, Key) :-
    get_assoc(Key, Assoc, _).

%!  add_edges(+Graph0, +Edges, -Graph) is det.
%
%   Graph is Graph0 with the From-To pairs of Edges and their ends.

add_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph0, Added, Graph).

%!  del_edges(+Graph0, +Edges, -Graph) is det.
%
%   Graph is Graph0 without the From-To pairs of Edges. It keeps every vertex.

del_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Unwanted0),
    ord_list_to_assoc(Unwanted0, Unwanted),
    maplist(row_minus(Unwanted), Graph0, Graph).

row_minus(Unwanted, Vertex-Targets0, Vertex-Targets) :-
    targets(Unwanted, Vertex, Dropped),
    ord_subtract(Targets0, Dropped, Targets).

targets(Index, Vertex, Targets) :-
    (   get_assoc(Vertex, Index, Found)
    ->  Targets = Found
    ;   Targets = []
    ).

%!  ugraph_union(+Graph1, +Graph2, -Graph) is det.
%
%   Graph has the vertices and edges of both.

ugraph_union([], Graph, Graph).
ugraph_union([Row|Rows], Graph2, Graph) :-
    merge_rows(Graph2, Row, Rows, Graph).

merge_rows([], Row, Rows, [Row|Rows]).
merge_rows([W-Ws|Rows2], V-Vs, Rows1, [Row|Graph]) :-
    compare(Order, V, W),
    (   Order == (<)
    ->  Row = V-Vs,
        merge_rows(Rows1, W-Ws, Rows2, Graph)
    ;   Order == (>)
    ->  Row = W-Ws,
        merge_rows(Rows2, V-Vs, Rows1, Graph)
    ;   ord_union(Vs, Ws, Targets),
        Row = V-Targets,
        ugraph_union(Rows1, Rows2, Graph)
    ).

%!  transpose_ugraph(+Graph, -Reversed) is det.
%
%   Reversed is Graph with each edge turned around.

transpose_ugraph(Graph, Reversed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Backward),
    vertices_edges_to_ugraph(Vertices, Backward, Reversed).

%!  complement(+Graph, -Complement) is det.
%
%   Complement has an edge between two different vertices just if Graph has none.

complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(row_complement(Vertices), Graph, Complement).

row_complement(Vertices, Vertex-Targets, Vertex-Others) :-
    sort([Vertex|Targets], Excluded),
    ord_subtract(Vertices, Excluded, Others).

%!  compose(+Graph1, +Graph2, -Graph) is det.
%
%   Graph has an edge for each path that takes an edge of Graph1 and then one of Graph2.

compose(Graph1, Graph2, Graph) :-
    vertices(Graph2, Vertices2),
    add_vertices(Graph1, Vertices2, Rows),
    list_to_assoc(Graph2, Index),
    maplist(row_continued(Index), Rows, Graph).

row_continued(Index, Vertex-Middles, Vertex-Targets) :-
    maplist(targets(Index), Middles, Sets),
    ord_union(Sets, Targets).

%!  transitive_closure(+Graph, -Closure) is det.
%
%   Closure has an edge for each path of one or more edges in Graph.

transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Index),
    maplist(row_closure(Index), Graph, Closure).

row_closure(Index, Vertex-Targets, Vertex-Reached) :-
    reached_from(Targets, Index, Reached).

reached_from(Starts, Index, Reached) :-
    empty_assoc(None),
    visit(Starts, Index, None, Seen),
    assoc_to_keys(Seen, Reached).

visit([], _, Seen, Seen).
visit([Vertex|Stack0], Index, Seen0, Seen) :-
    (   is_key_of(Seen0, Vertex)
    ->  visit(Stack0, Index, Seen0, Seen)
    ;   put_assoc(Vertex, Seen0, seen, Seen1),
        targets(Index, Vertex, Targets),
        append(Targets, Stack0, Stack),
        visit(Stack, Index, Seen1, Seen)
    ).

%!  reachable(+Vertex, +Graph, -Vertices) is semidet.
%
%   Vertices is the ordered set of Vertex and all that paths from it lead to. Fails if Vertex is
%   not in Graph.

reachable(Vertex, Graph, Vertices) :-
    list_to_assoc(Graph, Index),
    is_key_of(Index, Vertex),
    reached_from([Vertex], Index, Vertices).

%!  top_sort(+Graph, -Sorted) is semidet.
%
%   Sorted has the vertices in an order in which all edges lead forward. Fails if there is a cycle.

top_sort(Graph, Sorted) :-
    ugraph_layers(Graph, Layers),
    append(Layers, Sorted).

%!  ugraph_layers(+Graph, -Layers) is semidet.
%
%   Layers puts each vertex in the first layer that comes after all vertices with an edge to it.
%   Fails if there is a cycle.

ugraph_layers(Graph, Layers) :-
    list_to_assoc(Graph, Index),
    transpose_ugraph(Graph, Reversed),
    maplist(in_degree, Reversed, Degrees),
    list_to_assoc(Degrees, Waiting0),
    convlist(source, Reversed, Sources),
    layers(Sources, Index, Waiting0, Waiting, Layers),
    map_assoc(==(0), Waiting).

in_degree(Vertex-Sources, Vertex-Degree) :-
    length(Sources, Degree).

source(Vertex-[], Vertex).

layers([], _, Waiting, Waiting, []).
layers([Vertex|Vertices], Index, Waiting0, Waiting, [[Vertex|Vertices]|Layers]) :-
    maplist(targets(Index), [Vertex|Vertices], Sets),
    append(Sets, Targets),
    foldl(cross_edge, Targets, Waiting0-[], Waiting1-Freed),
    sort(Freed, Next),
    layers(Next, Index, Waiting1, Waiting, Layers).

cross_edge(Vertex, Waiting0-Freed0, Waiting-Freed) :-
    get_assoc(Vertex, Waiting0, Degree0, Waiting, Degree),
    Degree is Degree0 - 1,
    (   Degree =:= 0
    ->  Freed = [Vertex|Freed0]
    ;   Freed = Freed0
    ).

%!  connect_ugraph(+Graph0, -Start, -Graph) is det.
%
%   Graph is Graph0 with a new first vertex, Start, that has an edge to every other.

connect_ugraph([], 0, []).
connect_ugraph([First-Targets|Rows], Start, [Start-[First|Vertices], First-Targets|Rows]) :-
    must_be(nonvar, First),
    vertices(Rows, Vertices),
    (   number(First)
    ->  Start is First - 1
    ;   Start = 0
    ).
