:- begin_tests(ugraphs).

graph([1-[3, 5], 2-[4], 3-[], 4-[5], 5-[]]).

test(from_edges, G == Expected) :- graph(Expected), vertices_edges_to_ugraph([], [1-3, 2-4, 4-5, 1-5], G).
test(parts, Vs-Es-Ns == [1, 2, 3, 4, 5]-[1-3, 1-5, 2-4, 4-5]-[5]) :-
    graph(G), vertices(G, Vs), edges(G, Es), neighbours(4, G, Ns).
test(adding, G == [0-[], 1-[2, 3], 2-[], 3-[]]) :- add_vertices([1-[2], 2-[]], [0, 1], G0), add_edges(G0, [1-3], G).
test(deleting, G == [1-[], 2-[4], 3-[], 4-[]]) :- graph(G0), del_vertices(G0, [5], G1), del_edges(G1, [1-3, 9-1], G).
test(transpose, T == [1-[], 2-[], 3-[1], 4-[2], 5-[1, 4]]) :- graph(G), transpose_ugraph(G, T).
test(complement, C == [a-[c], b-[a, c], c-[a, b]]) :- complement([a-[b], b-[], c-[]], C).
test(compose, G == [1-[4], 2-[1, 2, 4], 3-[]]) :- compose([1-[2], 2-[3]], [2-[4], 3-[1, 2, 4]], G).
test(closure_of_cycle, C == [a-[a, b], b-[a, b]]) :- transitive_closure([a-[b], b-[a]], C).
test(reachable, Vs == [2, 4, 5]) :- graph(G), reachable(2, G, Vs).
test(layers, L-S == [[1, 2], [3, 4], [5]]-[1, 2, 3, 4, 5]) :- graph(G), ugraph_layers(G, L), top_sort(G, S).
test(cycle, fail) :- top_sort([a-[b], b-[c], c-[b]], _).
test(connect, G == [0-[a, b], a-[], b-[]]) :- connect_ugraph([a-[], b-[]], _, G).

:- end_tests(ugraphs).
