:- begin_tests(pairs).

test(unzip, K-V == [a, b]-[1, 2]) :- pairs_keys_values([a-1, b-2], K, V).
test(zip, all(P == [[a-1]])) :- pairs_keys_values(P, [a], [1]).
test(sides, K-V == [a]-[1]) :- pairs_keys([a-1], K), pairs_values([a-1], V).
test(runs, G == [a-[2, 1], b-[4], a-[3]]) :- group_pairs_by_key([a-2, a-1, b-4, a-3], G).
test(transpose, T == [1-b, 2-c, 2-a]) :- transpose_pairs([c-2, b-1, a-2], T).
test(keyed, P == [1-[a], 0-[]]) :- map_list_to_pairs(length, [[a], []], P).

:- end_tests(pairs).
