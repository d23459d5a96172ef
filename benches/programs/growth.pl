% How the cost of each job grows at ten times its size.
%
% A linear job prints about 10, and a quadratic one about 100.

:- dynamic cell/3, counter/1, queued/1.

main :-
    format('| job | factor |~n| --- | --- |~n'),
    forall(job(Name),
           (   least_seconds(Name, 30_000, Small),
               least_seconds(Name, 300_000, Large),
               format('| ~w~t~18| | ~0f |~n', [Name, Large / Small])
           )).

job(Name) :-
    member(Name, [last_argument, argument_pair, index_upkeep, counting, queue, many_clauses,
                  long_list, long_body, inside_a_term, several_modes, deep_upkeep, lexicon,
                  many_rules, asserted_rules]).

least_seconds(Name, Size, Least) :-
    aggregate_all(min(Seconds), ( between(1, 3, _), seconds(Name, Size, Seconds) ), Least).

seconds(Name, Size, Seconds) :-
    maplist(retractall, [cell(_, _, _), counter(_), queued(_)]),
    statistics(cputime, Start),
    \+ \+ call(Name, Size),
    statistics(cputime, End),
    Seconds is End - Start.

times(Size, N, Goal) :-
    forall(between(1, Size, N), Goal).

last_argument(Size) :-
    times(Size, N, assertz(cell(a, b, N))),
    times(Size, N, cell(_, _, N)).

argument_pair(Size) :-
    Side is round(sqrt(Size)),
    times(Side, X, times(Side, Y, assertz(cell(a, X, Y)))),
    times(Side, X, times(Side, Y, cell(_, X, Y))).

index_upkeep(Size) :-
    times(Size, N, ( assertz(cell(a, N, old)), retract(cell(_, N, old)), assertz(cell(a, N, new)) )).

inside_a_term(Size) :-
    times(Size, N, assertz(cell(a, b, parent(_, [N|_])))),
    times(Size, N, cell(_, _, parent(ada, [N]))).

% A third of the clauses have a variable where the others have their key.
several_modes(Size) :-
    times(Size, N, ( N mod 3 =:= 0 -> assertz(cell(any(_), N, c)) ; assertz(cell(N-N, N, c)) )),
    times(Size, N, ( ignore(cell(N-_, _, _)), ignore(clause(cell(_-N, _, _), true)) )).

deep_upkeep(Size) :-
    times(Size, N, assertz(queued(job(N, old)))),
    times(Size, N, ( retract(queued(job(N, _))), assertz(queued(job(N, new))) )),
    times(Size, N, retractall(queued(job(N, _)))).

lexicon(Size) :-
    load(( writeln('loaded(_).'), times(Size, N, entry(N)) )),
    times(Size, N, ( phrase(word(_), [N, N], _) ; phrase(word(_), [the, N], _) )).

entry(N) :-
    Kind is N mod 3,
    nth0(Kind, ['[~d]', '[the, ~d]', '[the], [~d], { atom(a) }'], Body),
    format('word(~d) --> ~@.~n', [N, format(Body, [N])]).

many_rules(Size) :-
    load(( times(Size, N, format('loaded(key(~d, _)) => true.~n', [N])), write('loaded(_) => true.') )),
    times(Size, N, loaded(key(N, _))).

asserted_rules(Size) :-
    times(Size, N, ( assertz((cell(N, X, Y) :- Y is X + N)), cell(N, 1, _) )).

counting(Size) :-
    assertz(counter(0)),
    times(Size, _, ( retract(counter(Old)), New is Old + 1, assertz(counter(New)) )).

queue(Size) :-
    times(Size, N, assertz(queued(N))),
    times(Size, _, ( retract(queued(First)), assertz(queued(First)) )).

many_clauses(Size) :-
    load(times(Size, N, format('loaded(~d).~n', [N]))).

long_list(Size) :-
    load(( write('loaded(0) :- length([0'), times(Size, N, format(', X~d-X~d', [N, N])), write('], _).') )).

long_body(Size) :-
    load(( write('loaded(X0) :- true'),
           times(Size, N, ( M is N - 1, format(', succ(X~d, X~d)', [M, N]) )),
           format(', integer(X~d).', [Size]) )).

% Loads what Writer writes, and calls it.
load(Writer) :-
    with_output_to(string(Text), Writer),
    setup_call_cleanup(open_string(Text, In), load_files(generated, [stream(In)]), close(In)),
    ignore(loaded(0)).
