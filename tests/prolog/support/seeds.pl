% For tests that try random problems.

:- meta_predicate failing_seeds(+, 0, -), several(+, +, 1, -).

% A collection at every call is slow, so that run takes fewer seeds.
failing_seeds(Count, Test, Seeds) :-
    ( current_prolog_flag('$gc_stress', true) -> Last is max(1, Count // 100) ; Last = Count ),
    findall(Seed, ( between(1, Last, Seed), set_random(seed(Seed)), \+ call(Test) ), Seeds).

% A list of between Least and Most results of Maker, which may share variables.
several(Least, Most, Maker, Items) :-
    random_between(Least, Most, Length),
    length(Items, Length),
    maplist(Maker, Items).
