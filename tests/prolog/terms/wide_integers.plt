% Integers past 32 bits, where a count or a position is expected. WebAssembly must not wrap them.

:- include('../support/checks.pl').

compiled_arg(Position, Argument) :- arg(Position, f(a, b), Found), Argument = Found.

:- begin_tests(wide_integers).

test(positions) :-
    Wide is 2 ^ 32 + 1,
    all_hold([ \+ compiled_arg(Wide, _),
               \+ arg(Wide, f(a, b), _),
               \+ nth1(Wide, [a, b], _),
               \+ sub_atom(abc, Wide, _, _, _),
               \+ sub_atom(abc, _, Wide, _, _),
               \+ string_code(Wide, "abc", _),
               \+ length([a], Wide),
               \+ current_predicate(compiled_arg/Wide),
               thread_property(Wide, _) raises existence_error(_, Wide),
               abolish(compiled_arg/Wide) raises representation_error(max_arity),
               functor(_, f, Wide) raises _,
               format('~c', [Wide]) raises _
             ]).

test(sizes_meet_the_memory_limit, forall(member(Bits, [28, 29, 30, 31, 32]))) :-
    Size is 2 ^ Bits + 1,
    all_hold([ length(_, Size) raises resource_error(_),
               (_ is 1 << (8 * Size)) raises resource_error(_)
             ]).

test(cells_have_sixty_bits) :-
    Most is 2 ^ 59 - 1,
    all_hold([ current_prolog_flag(max_tagged_integer, Most),
               (X is Most + 1 - 1) gives X-[Most],
               (Y is 2 ^ 40 * 2 ^ 40 >> 70) gives Y-[1024],
               call_with_inference_limit(numlist(1, 9, _), 4294967297, R) gives R-[!]
             ]).

:- end_tests(wide_integers).
