% Dicts: their syntax, their predicates, functional notation and library(dicts).

:- include('../support/checks.pl').

Box.area() := Area :- Area is Box.w * Box.h.
Box.wider(More) := Box.put(w, W) :- W is Box.w + More.
Box.side() := Box.w.
Box.sign(0) := Box.w => true.

name_of(Dict, Dict.name).

tagged(Dict) --> [Dict.open], Dict.inside, { Dict.open \== none }.

size(Dict, Size), Dict.n > 9 => Size = big(Dict.n).
size(_, Size) => Size = small.

:- table grown/2.
grown(Dict, Dict).
grown(Dict, Grown) :- grown(Dict, Less), Less.n < 3, N is Less.n + 1, Grown = Less.put(n, N).

:- dynamic kept/1.

% Runs a goal whose dots are expanded only now, so that each row of a table has its own.
run(Text, Value) :-
    term_string(Goal, Text, [variable_names(Names)]),
    expand_goal(Goal, Expanded),
    ignore(memberchk('X' = Value, Names)),
    call(Expanded).

% A random change, to a dict and to a plain ordered list of pairs.
step(Range, Dict0-Pairs0, Dict-Pairs) :-
    random_key(Range, Key),
    random_between(0, 99, Value),
    ( selectchk(Key-Old, Pairs0, Others) -> get_dict(Key, Dict0, Old) ; Others = Pairs0, \+ get_dict(Key, Dict0, _) ),
    random_member(Change, [put, put, delete, merge]),
    (   Change == put
    ->  put_dict(Key, Dict0, Value, Dict),
        keysort([Key-Value|Others], Pairs)
    ;   Change == delete
    ->  ( del_dict(Key, Dict0, _, Dict) -> true ; Dict = Dict0 ),
        Pairs = Others
    ;   findall(New-Value, ( between(1, 3, _), random_key(Range, New) ), Some),
        sort(Some, Distinct),
        put_dict(Distinct, Dict0, Dict),
        append(Distinct, Pairs0, All),
        sort(1, @<, All, Pairs)
    ),
    dict_pairs(Dict, t, Found),
    Found == Pairs.

random_key(Range, Key) :-
    random_between(-3, Range, N),
    ( N mod 3 =:= 0 -> Key = N ; atom_concat(k, N, Key) ).

:- begin_tests(dicts).

test(agree_with_a_list_of_pairs, forall(member(Range, [4, 30, 120]))) :-
    set_random(seed(Range)),
    length(Steps, 150),
    foldl([_, Before, After]>>step(Range, Before, After), Steps, t{}-[], _).

test(syntax) :- all_hold([
    writeq(t{b: "s", 'a b': (x :- y), -1: [1], 2: - , c: a:b}) writes 't{-1:[1],2: -,\'a b\':(x:-y),b:"s",c:a:b}',
    writeq(['+'{}, #{a: 1}, table{table: 1}, - a{}, '[]'{}]) writes '[\'+\'{},#{a:1},table{table:1},-a{},\'[]\'{}]',
    print('$dict'(t, 1, b, 2, a)) writes '\'$dict\'(t,1,b,2,a)',
    portray_clause(f(_{a: T{b: T}})) writes 'f(_{a:A{b:A}}).\n',
    print_term(t{ab: [1, 2], c: 3}, [right_margin(14)]) writes 't{ ab: [1,2],\n   c: 3\n }',
    term_string(X, "\\+{a:b}") gives X-[\+ {a:b}],
    term_string(X, "dynamic{a}") gives X-[dynamic({a})],
    ( term_string(X, "- D.a.put(b, 1).mod + 1", [variable_names(Names)]),
      write_term(X, [variable_names(Names)]) ) writes '-D.a.put(b,1).mod+1',
    term_string(_, "_{a:f(1)}", [subterm_positions(P)]) gives
        P-[dict_position(0, 9, 0, 1, [key_value_position(2, 8, 3, 4, a, 2-3, term_position(4, 8, 4, 5, [6-7]))])],
    term_string(_, "_{a: 1, a: 2}") raises syntax_error(duplicate_key),
    term_string(_, "_{\"a\": 1}") raises syntax_error(key_expected),
    term_string(_, "_{f(a): 1}") raises syntax_error(colon_expected),
    term_string(_, "_{a}") raises syntax_error(colon_expected),
    term_string(_, "p(a).p(b)") raises syntax_error(operator_expected)
    ]).

test(predicates) :- all_hold([
    get_dict(K, t{b: 2, a: 1}, V) gives (K-V)-[a-1, b-2],
    get_dict(_, t{}, _) gives x-[],
    get_dict(a, t{a: 1}, V, 2, D) gives (V-D)-[1-t{a: 2}],
    get_dict("a", t{}, _) raises type_error('dict-key', "a"),
    get_dict(a, [a-1], _) raises type_error(dict, [a-1]),
    put_dict(u{a: 2, c: 3}, t{a: 1, b: 1}, D) gives D-[t{a: 2, b: 1, c: 3}],
    del_dict(K, t{a: 1, b: 2}, _, D) gives (K-D)-[a-t{b: 2}, b-t{a: 1}],
    dict_create(D, t, [a-1, b=2, c:3, d(4)]) gives D-[t{a: 1, b: 2, c: 3, d: 4}],
    dict_pairs(_, t, [a-1, a-1]) raises duplicate_key(a),
    T{a: V} :< t{a: 1, b: 2} gives (T-V)-[t-1],
    \+ _{c: _} :< t{a: 1},
    _{a: V, c: 1} >:< t{a: 1, b: 2} gives V-[1],
    select_dict(_{a: V}, t{a: 1, b: 2}, D) gives (V-D)-[1-_{b: 2}],
    ( dict_pairs(D, t, [a-1]), ( b_set_dict(a, D, 2) ; true ) ) gives D-[t{a: 2}, t{a: 1}],
    ( dict_pairs(D, t, [a-1]), \+ \+ nb_set_dict(a, D, f(2)) ) gives D-[t{a: f(2)}],
    b_set_dict(b, t{a: 1}, 2) raises existence_error(key, b, t{a: 1}),
    sort([a, 1], @>=, [t{a: f(1)}, t{a: f(2)}], L) gives L-[[t{a: f(2)}, t{a: f(1)}]],
    sort(b, @<, [t{a: 1}], _) raises existence_error(key, b, _),
    msort([b{a: 0}, a{a: 1}, a{a: 0}, a{}], L) gives L-[[a{}, a{a: 0}, a{a: 1}, b{a: 0}]],
    \+ t{a: 1} = t{a: 1, b: 2},
    must_be(dict, a) raises type_error(dict, a),
    select_option(a(V), t{a: 1, b: 2}, D) gives (V-D)-[1-t{b: 2}],
    merge_options([a(2)], t{a: 1, b: 1}, D) gives D-[t{a: 2, b: 1}],
    dict_options(D, [a(1), a = 2]) gives D-[_{a: 1}],
    write_term('A', _{quoted: true}) writes '\'A\''
    ]).

test(functions) :- all_hold([
    run("X = t{a: t{b: 1}}.a.b", X) gives X-[1],
    run("X = K-t{a: 1, b: 2}.K", X) gives X-[a-1, b-2],
    run("X = t{}.a", _) raises existence_error(key, a, t{}),
    run("X = foo.a", _) raises type_error(dict, foo),
    run("X = _.a", _) raises instantiation_error,
    run("X = t{}.get(a)", X) gives X-[],
    run("X = t{a: t{}}.get(a/b, none)", X) gives X-[none],
    run("X = t{a: t{c: 1}, b: t{c: 2}}.get(_/c)", X) gives X-[1, 2],
    run("X = t{a: 1}.put(a/b, 2).put([c = 3])", X) gives X-[t{a: _{b: 2}, c: 3}],
    run("X = user{w: 2, h: 5}.wider(1).area()", X) gives X-[15],
    run("X = user{w: 2}.side()+user{w: 3}.sign(0)", X) gives X-[2+3],
    run("X = _{}.area()", _) raises existence_error(dict_function, area/0, _)
    ]).

test(dots_in_meta_calls) :- all_hold([
    run("forall(member(D, [t{a: 1}]), D.a > 0)", _),
    run("\\+ t{}.get(a) = _", _),
    run("( t{}.get(a) = _ -> X = yes ; X = no )", X) gives X-[no],
    run("catch(t{}.a = _, error(existence_error(X, _, _), _), true)", X) gives X-[key],
    run("setof(Y, D^(member(D, [t{a: 2}, t{a: 1}]), Y = D.a), X)", X) gives X-[[1, 2]],
    run("maplist([D, Y]>>(Y = D.a), [t{a: 1}, t{a: 2}], X)", X) gives X-[[1, 2]],
    run("maplist(plus(t{a: 1}.a), [1], X)", X) gives X-[[2]],
    run("D = t{goal: (X = 1)}, user:D.goal", X) gives X-[1]
    ]).

test(dots_in_clauses) :- all_hold([
    name_of(t{name: n}, N) gives N-[n],
    phrase(tagged(t{open: o, inside: [i]}), L) gives L-[[o, i]],
    ( member(D, [t{n: 10}, t{n: 1}]), size(D, S) ) gives S-[big(10), small],
    setof(G, grown(t{n: 1}, G), L) gives L-[[t{n: 1}, t{n: 2}, t{n: 3}]],
    ( term_string(T, "X.a :- true"), expand_term(T, _) ) raises permission_error(define, _, _)
    ]).

test(keys_outlive_a_collection, Pairs == [fresh1-1]) :-
    forall(( atom_concat(fresh, 1, Key), dict_pairs(Dict, t, [Key-1]) ), assertz(kept(Dict))),
    garbage_collect_atoms,
    retract(kept(Kept)),
    dict_pairs(Kept, _, Pairs).

test(mapping_subterms_spares_keys, Mapped == f(a{a: z, b: [z]})) :-
    mapsubterms([a, z]>>true, f(a{a: a, b: [a]}), Mapped).

test(library) :- all_hold([
    dict_size(t{a: 1, b: 2}, N) gives N-[2],
    dict_same_keys(D, t{a: 1}) gives D-[_{a: _}],
    dicts_same_tag([a{}, _{}], T) gives T-[a],
    dicts_same_keys([t{a: 1}, u{a: 2}], K) gives K-[[a]],
    dicts_join(k, [t{k: 2}, t{k: 1, a: 1}], [t{k: 1, b: 2}], L) gives L-[[t{k: 1, a: 1, b: 2}, t{k: 2}]],
    \+ dicts_join(k, [t{k: 1, a: 1}, t{k: 1, a: 2}], _),
    dicts_slice([a, z], [t{a: 1, b: 2}], L) gives L-[[t{a: 1}]],
    dicts_to_compounds([_{a: 1}], [b, a], dict_fill(null), L) gives L-[[row(null, 1)]],
    dicts_to_same_keys([t{a: 1}, t{b: 2}], dict_no_fill, _) raises existence_error(key, b, _)
    ]).

:- end_tests(dicts).
