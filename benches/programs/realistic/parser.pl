% A tokeniser, a parser and an evaluator for a small imperative language.
:- use_module(library(dcg/basics)).

tokens(Ts) --> blanks, ( eos -> { Ts = [] } ; token(T), { Ts = [T|More] }, tokens(More) ).
token(num(N)) --> digit(D), !, digits(Ds), { number_codes(N, [D|Ds]) }.
token(T) -->
    [C], { code_type(C, csymf) }, !, letters(Cs),
    { atom_codes(A, [C|Cs]), ( memberchk(A, [while, if, else]) -> T = A ; T = id(A) ) }.
token(:=) --> ":=", !.
token(T) --> [C], { char_code(T, C) }.
letters([C|Cs]) --> [C], { code_type(C, csym) }, !, letters(Cs).
letters([]) --> [].

statements([S|Ss]) --> statement(S), !, statements(Ss).
statements([]) --> [].
statement(set(X, E)) --> [id(X), :=], expression(E), [;].
statement(while(C, B)) --> [while], condition(C), block(B).
statement(if(C, T, E)) --> [if], condition(C), block(T), ( [else] -> block(E) ; { E = [] } ).
block(Ss) --> ['{'], statements(Ss), ['}'].
condition(C) --> expression(A), [Op], { memberchk(Op, [<, >]) }, expression(B), { C =.. [Op, A, B] }.
expression(E) --> term(T), operations([+, -], term, T, E).
term(E) --> factor(F), operations([*, /], factor, F, E).
operations(Ops, Operand, A, E) -->
    [Op], { memberchk(Op, Ops) }, !, call(Operand, B), operations(Ops, Operand, op(Op, A, B), E).
operations(_, _, E, E) --> [].
factor(num(N)) --> [num(N)].
factor(id(X)) --> [id(X)].
factor(E) --> ['('], expression(E), [')'].

value(num(N), _, N).
value(id(X), Env, V) :- ( get_assoc(X, Env, V) -> true ; V = 0 ).
value(op(Op, A, B), Env, V) :-
    value(A, Env, VA), value(B, Env, VB),
    ( Op == (/) -> V is VA // VB ; E =.. [Op, VA, VB], V is E ).
test(C, Env) :- C =.. [Op, A, B], value(A, Env, VA), value(B, Env, VB), call(Op, VA, VB).
execute(set(X, E), Env0, Env) :- value(E, Env0, V), put_assoc(X, Env0, V, Env).
execute(if(C, T, E), Env0, Env) :-
    ( test(C, Env0) -> foldl(execute, T, Env0, Env) ; foldl(execute, E, Env0, Env) ).
execute(while(C, B), Env0, Env) :-
    ( test(C, Env0) -> foldl(execute, B, Env0, Env1), execute(while(C, B), Env1, Env) ; Env = Env0 ).

run(Total) :-
    Piece = `count := 0; while count < 10 { if count * 2 > 7 { total := total + (count - 1) * 3; }
             else { total := total - count / 2; } count := count + 1; } `,
    findall(Piece, between(1, 200, _), Pieces),
    append(Pieces, Codes),
    phrase(tokens(Tokens), Codes),
    phrase(statements(Program), Tokens),
    empty_assoc(Empty),
    foldl(execute, Program, Empty, Env),
    get_assoc(total, Env, Total).
