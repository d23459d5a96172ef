% How the cost of each job grows at ten times its size.
%
% A linear job prints about 10, and a quadratic one about 100.

:- dynamic cell/3, counter/1, queued/1.

main :-
    forall(job(Name),
           (   least_seconds(Name, 30_000, Small),
               least_seconds(Name, 300_000, Large),
               format('~w~t~20|~1f~n', [Name, Large / Small])
           )).

job(Name) :-
    member(Name, [last_argument, argument_pair, index_upkeep, counting, queue, many_clauses,
                  long_list, long_body]).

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
