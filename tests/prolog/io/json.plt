% Reading and writing JSON.

:- include('../support/checks.pl').
:- use_module(library(http/json)).
:- use_module(library(http/json_convert)).

:- json_object
    point(x:integer, y:integer=0) + [type=point],
    path(points:list(point/2), closed:boolean).

dict(Text, Value) :- atom_json_dict(Text, Value, [default_tag(t)]).

shown(Value, Options) :- json_write_dict(current_output, Value, Options).

random_value(Depth, Value) :-
    random_between(0, 4, Count),
    length(Parts, Count),
    Deeper is Depth - 1,
    ( Depth =:= 0 -> random_member(Kind, [simple, text]) ; random_member(Kind, [simple, list, dict]) ),
    (   Kind == simple
    ->  random_member(Value, [null, true, false, 0, -12, 0.1, -2.5e-7, 1.0e100, 123456789012345678901234567890])
    ;   Kind == text
    ->  maplist([Code]>>random_member(Code, `ab </"\\\n\t\1\é€😀`), Parts),
        string_codes(Value, Parts)
    ;   maplist(random_value(Deeper), Parts),
        (   Kind == list
        ->  Value = Parts
        ;   findall(Key-Part, ( nth1(N, Parts, Part), atom_concat(k, N, Key) ), Pairs),
            dict_pairs(Value, t, Pairs)
        )
    ).

% The layout, by measuring each value before it is written.
plain(Width, Indent, Value) :-
    (   members(Value, Open, Members, Close)
    ->  line_position(current_output, Column),
        ( Column =:= Indent -> true ; write(' ') ),
        write(Open),
        (   measure(Value, Length), Indent + Length =< Width
        ->  forall(nth1(N, Members, Key-Part),
                   ( ( N =:= 1 -> true ; Open == '[' -> write(', ') ; write(',') ),
                     write(Key), plain(inf, Indent, Part) )),
            ( Value = [_|_] -> write(' ') ; true )
        ;   Inner is Indent + 2,
            forall(nth1(N, Members, Key-Part),
                   ( ( N =:= 1 -> true ; write(',') ), nl, tab(Inner), write(Key), plain(Width, Inner, Part) )),
            nl, tab(Indent)
        ),
        write(Close)
    ;   shown(Value, [])
    ).

members(List, '[', Members, ']') :- is_list(List), findall(''-Part, member(Part, List), Members).
members(Dict, '{', Members, '}') :-
    is_dict(Dict),
    findall(Label-Part, ( get_dict(Key, Dict, Part), format(atom(Label), '"~w":', [Key]) ), Members).

measure(Value, Length) :-
    (   members(Value, _, Members, _)
    ->  aggregate_all(sum(Size),
                      ( member(Key-Part, Members), atom_length(Key, Own), measure(Part, Inner),
                        Size is 2 + Own + sign(Own) + Inner ),
                      Sum),
        Length is max(2, Sum)
    ;   atom_length(Value, Own),
        ( string(Value) -> Length is Own + 2 ; Length = Own )
    ).

:- begin_tests(json).

test(random_values_have_the_plain_layout_and_read_back, forall(between(1, 40, Seed))) :-
    set_random(seed(Seed)),
    random_value(3, Value),
    random_between(1, 80, Width),
    atom_json_dict(Text, Value, [width(Width), tab(100), as(string)]),
    with_output_to(string(Text), plain(Width, 0, Value)),
    dict(Text, Back),
    Back == Value.

test(reading) :- all_hold([
    dict('{"b": [1, -0.5e1, "s",], "a": {}, "1": null}', D) gives D-[t{'1': null, a: t{}, b: [1, -5.0, "s"]}],
    dict('-123456789012345678901234567890', N) gives N-[-123456789012345678901234567890],
    dict('\uFEFF "\\u00e9\\ud83d\\ude00\\/\\b"\r\n', S) gives S-["é😀/\b"],
    atom_json_term('{"a": "s", "a": [true, null]}', T, []) gives T-[json([a=s, a=[@(true), @(null)]])],
    atom_json_term('["s", false]', T, [string(codes), false(no)]) gives T-[[`s`, no]],
    atom_json_dict('{"is": "p", "x": "s"}', D, [tag(is), value_string_as(atom)]) gives D-[p{x: s}],
    atom_json_dict(' ', D, _{end_of_file: none}) gives D-[none],
    ( open_string("1 {} x", In), json_read(In, A), json_read(In, B), read_string(In, _, Rest) )
        gives [A, B, Rest]-[[1, json([]), " x"]]
    ]).

test(errors_have_a_place, forall(member(Text-Formal-Place,
        [ '[1,\n  2 3]'-syntax_error(json(illegal_array))-(2:5),
          '{"é": 1 "b"}'-syntax_error(json(illegal_object))-(1:9),
          '{a: 1}'-syntax_error(json(illegal_json))-(1:2),
          '[nul]'-syntax_error(json(json_expected(null)))-(1:2),
          '["a'-syntax_error(json(eof_in_string))-(1:4),
          '"\\é"'-syntax_error(json(illegal_string_escape))-(1:3),
          '"\\u12é"'-syntax_error(json(hexdigit_expected))-(1:6),
          '"\\ud83dx"'-syntax_error(json(illegal_surrogate_pair))-(1:8),
          ''-syntax_error(json(unexpected_end_of_file))-(1:1),
          '[1-2]'-syntax_error(illegal_number)-(1:2),
          '1e999'-syntax_error(float_overflow)-(1:1),
          '{"a": 1, "a": 2}'-duplicate_key(a)-(1:16)
        ]))) :-
    catch(dict(Text, _), error(Found, stream(_, Line, Column, _)), true),
    Found-(Line:Column) == Formal-Place.

test(text_after_the_value, Values == [1, [2]]) :- maplist(dict, ['1 2', '[2] and so on'], Values).

test(writing) :- all_hold([
    shown(_{a: 1, b: [1, _{c: null}], 3: #(f('X'))}, []) writes '{"3":"f(X)","a":1,"b": [1,  {"c":null} ]}',
    shown([[[1]]], [width(1), step(4)]) writes '[\n    [\n\t[\n\t    1\n\t]\n    ]\n]',
    shown(p{x: 1r4}, [tag(is)]) writes '{"is":"p","x":0.25}',
    shown("</a>\1\", []) writes '"<\\/a>\\u0001"',
    shown(f('X'), [serialize_unknown(true)]) writes '"f(\'X\')"',
    json_write(current_output, json([a=true, b- @(true), c(1)])) writes '{"a":"true","b":true,"c":1}',
    ( set_stream(current_output, encoding(ascii)), shown("é😀", []) ) writes '"\\u00e9\\ud83d\\ude00"',
    shown(f(x), []) raises type_error(json_term, f(x)),
    shown([a|_], []) raises type_error(json_term, _),
    shown([_], []) raises instantiation_error,
    ( X is inf, shown(X, []) ) raises type_error(json_term, _),
    shown(json([a]), []) raises type_error(pair, a),
    is_json_term(json([a=[1, @(null)]])),
    \+ is_json_term(json([a-1]))
    ]).

test(cycle, error(type_error(acyclic_term, _))) :- List = [List], atom_json_dict(_, List, []).

test(hooks, [ setup(( assertz((json:json_write_hook(cents(C), Out, _, _) :- format(Out, "~2d", [C]))),
                      assertz(json:json_dict_pairs(p{a: A, z: Z}, [z-Z, a-A])) )),
              cleanup(( retractall(json:json_write_hook(_, _, _, _)), retractall(json:json_dict_pairs(_, _)) )),
              Text == '{"z":2.50,"a":null}'
            ]) :-
    atom_json_dict(Text, p{a: null, z: cents(250)}, []).

test(converting) :- all_hold([
    prolog_to_json(path([point(1, 2)], off), J) gives
        J-[json([points=[json([x=1, y=2, type=point])], closed= @(false)])],
    prolog_to_json(point(a, 1), _) raises type_error(json_term, point(a, 1)),
    json_to_prolog(json([closed= @(true), points=[json([x=1])]]), T) gives T-[path([point(1, 0)], true)],
    json_to_prolog(json([x=1, type=other]), T) gives T-[json([x=1, type=other])]
    ]).

:- end_tests(json).
