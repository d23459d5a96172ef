% Times the goals of rows.pl. A line of output has a row's number, a size and seconds.
:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
:- use_module(library(clpfd), [transpose/2]).
:- use_module(library(dicts)).
:- use_module(library(http/html_write)).
:- use_module(library(http/json)).
:- use_module(library(xpath), [xpath/3, xpath_chk/3]).
:- dynamic fact/2, scratch/1.

% What a variable of this name stands for in a row, at size N.
input('N', N, N).
input('S', N, S) :- numlist(1, N, S).
input('L', N, L) :- findall(X, ( between(1, N, I), X is I * 7919 mod N + 1 ), L).
input('Evens', N, L) :- findall(X, ( between(1, N, I), X is 2 * I ), L).
input('Vs', N, Vs) :- length(Vs, N).
input('Ws', N, Vs) :- length(Vs, N).
input('P', N, P) :- input('L', N, L), pairs_keys_values(P, L, L).
input('SP', N, P) :- input('S', N, S), pairs_keys_values(P, S, S).
input('LL', N, LL) :- findall([I, 5000], between(1, N, I), LL).
input('T', N, T) :- findall(g(I, a), between(1, N, I), L), T =.. [f|L].
input('Words', N, Ws) :- input('L', N, L), maplist(atom_concat(w), L, Ws).
input('A', N, A) :- input('Words', N, Ws), atomic_list_concat(Ws, ' ', A).
input('Str', N, S) :- input('A', N, A), atom_string(A, S).
input('Lines', N, S) :- input('Words', N, Ws), atomic_list_concat(Ws, '\n', A), atom_string(A, S).
input('Cs', N, Cs) :- input('A', N, A), atom_codes(A, Cs).
input('Chs', N, Cs) :- input('A', N, A), atom_chars(A, Cs).
input('Ds', N, Ds) :- findall(0'7, between(1, N, _), Ds).
input('Src', N, A) :- input('T', N, T), format(atom(A), '~q . ', [T]).
input('Big', N, Big) :- Big is 7 ** N.
input('Assoc', N, A) :- input('P', N, P), list_to_assoc(P, A).
input('Rb', N, T) :- input('P', N, P), list_to_rbtree(P, T).
input('Heap', N, H) :- input('P', N, P), list_to_heap(P, H).
input('Ht', N, H) :- input('P', N, P), ht_pairs(H, P).
input('Opts', N, Os) :- input('Words', N, Ws), findall(O, ( member(W, Ws), O =.. [W, 1] ), Os).
input('Edges', N, Es) :- M is N // 5, findall(I-J, ( between(2, M, J), I is J // 2 ), Es).
input('G', N, G) :- input('Edges', N, Es), vertices_edges_to_ugraph([], Es, G).
input('Rows', N, Rs) :- findall(row(I, oak, 1.5), between(1, N, I), Rs).
input('Conj', N, C) :- findall(ok(I), between(1, N, I), L), comma_list(C, L).
input('Dicts', N, Ds) :- findall(D, ( between(1, N, I), dict_pairs(D, t, [id-I, name-"oak"]) ), Ds).
input('Json', N, A) :- input('Dicts', N, Ds), atom_json_dict(A, Ds, [as(atom)]).
input('Dom', N, element(ul, [], Es)) :- input('Words', N, Ws), findall(element(li, [], [W]), member(W, Ws), Es).
input('Uri', _, 'http://example.org/a/./b%20c?q=1#f').
input('Out', _, Out) :- current_output(Out).
input('File', N, 'input.txt') :-
    input('Src', N, Src), open('input.txt', write, O), write(O, Src), close(O).
input('In', N, In) :- input('File', N, File), open(File, read, In).
input('Bin', N, In) :- input('File', N, File), open(File, read, In, [type(binary)]).

ok(_).  ok(_, _).  ok(_, _, _).  ok(_, _, _, _).  ok(_, _, _, _, _).  ok(_, _, _, _, _, _).
same(X, X).
against(Y, X, Order) :- compare(Order, X, Y).
last_of(X, _, X).
last_of(X, _, _, X).
last_of(X, _, _, _, X).
last_of(X, _, _, _, _, X).
down(0) :- !.
down(N) :- M is N - 1, down(M).
rewind(In) :- seek(In, 0, bof, _).
:- module_transparent elsewhere:clear/1.
elsewhere:(clear(N) :- ( N =:= 0 -> true ; M is N - 1, clear(M) )).
:- table tabled/1.
tabled(N) :- ( N =:= 0 -> true ; M is N - 1, tabled(M) ).

row(File, Number, Row, Names) :-
    setup_call_cleanup(open(File, read, In), rows(In, Rows), close(In)),
    nth1(Number, Rows, Row-Names).

rows(In, Rows) :-
    read_term(In, Row, [variable_names(Names)]),
    ( Row == end_of_file -> Rows = [] ; Rows = [Row-Names|More], rows(In, More) ).

% Each row's number, its text, and the names in it.
list_rows(File) :-
    forall(row(File, Number, Row, Names),
           (   term_variables(Row, Variables),
               findall('_' = _, member(_, Variables), Anonymous),
               maplist(arg(2), Anonymous, Variables),
               append(Names, Anonymous, All),
               format("~d\t~W", [Number, Row, [quoted(true), variable_names(All)]]),
               forall(( sub_term(Part, Row), callable(Part), functor(Part, Name, Arity) ),
                      format("\t~w/~d", [Name, Arity])),
               nl
           )).

% The numbers of the rows to time come from the input.
time_rows(File, Sizes, Least) :-
    prompt(_, ''),
    read(Chosen),
    open_null_stream(Null),
    set_output(Null),
    forall(( member(Size, Sizes), fill(Size), row(File, Number, Row, Names), memberchk(Number, Chosen) ),
           (   catch(call_with_time_limit(3, time_row(Row, Names, Size, Least, Seconds)), _, fail)
           ->  format(user_output, "~d ~d ~e~n", [Number, Size, Seconds])
           ;   true
           )).

fill(Size) :-
    retractall(fact(_, _)),
    forall(between(1, Size, I), ( J is I mod 10, assertz(fact(I, J)) )).

time_row(Row, Names, Size, Least, Seconds) :-
    ( Row = (Setup => Goal) -> true ; Setup = true, Goal = Row ),
    term_variables(Row, Variables),
    gensym(turns, Name),
    Head =.. [Name, Variables, Count],
    assertz((Head :- \+ ( between(1, Count, _), \+ Goal ))),
    compile_predicates([Name/2]),
    Turns =.. [Name, Variables],
    maplist(bind(Size), Names),
    once(Setup),
    call(Turns, 1),
    time_turns(1, Turns, Least, Seconds).

bind(Size, Name = Variable) :- ignore(input(Name, Size, Variable)).

time_turns(Count, Turns, Least, Seconds) :-
    Start is cputime,
    call(Turns, Count),
    End is cputime,
    (   End - Start >= Least
    ->  Seconds is (End - Start) / Count
    ;   More is Count * 3,
        time_turns(More, Turns, Least, Seconds)
    ).
