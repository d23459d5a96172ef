:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

:- begin_tests(dcg_libraries).

% parses(Rule, Input, RuleAfterwards, Rest)
parses(integer(_), `+12a`, integer(12), `a`).
parses(number(_), `-1.5e2.`, number(-150.0), `.`).
parses(number(_), `1.e`, number(1), `.e`).
parses(float(_), `1E+5`, float(100000.0), ``).
parses(xinteger(_), `-fFg`, xinteger(-255), `g`).
parses(xdigits(_), `1fg`, xdigits([1, 15]), `g`).
parses(digits(_), `12a`, digits(`12`), `a`).
parses(blanks, ` \n\ta`, blanks, `a`).
parses(whites, ` \t\na`, whites, `\na`).
parses(blanks_to_nl, ` \n a`, blanks_to_nl, ` a`).
parses(nonblanks(_), `a+b c`, nonblanks(`a+b`), ` c`).
parses(eol, `\r\na`, eol, `a`).
parses(eol, ``, eol, ``).
parses(string_without(",", _), `ab,c`, string_without(",", `ab`), `,c`).
parses(remainder(_), `ab`, remainder(`ab`), ``).
parses(alpha_to_lower(_), `AB`, alpha_to_lower(0'a), `B`).
parses(csym(_), `a1_ b`, csym(a1_), ` b`).
parses(prolog_var_name(_), `_a1 b`, prolog_var_name('_a1'), ` b`).
parses(sequence(integer, `,`, _), `1,2a`, sequence(integer, `,`, [1, 2]), `a`).
parses(sequence(integer, `,`, _), `a`, sequence(integer, `,`, []), `a`).
parses(sequence(`[`, integer, `,`, `]`, _), `[4,-5]`, sequence(`[`, integer, `,`, `]`, [4, -5]), ``).
parses(optional(integer(X), {X = 0}), `a`, optional(integer(0), {0 = 0}), `a`).

test(parses, [forall(parses(Rule, Input, After, Left)), all(Rule-Rest == [After-Left])]) :- phrase(Rule, Input, Rest).
test(rejects, [forall(member(R-In, [integer(_)-`- 1`, float(_)-`12`, sequence(digit, `,`, _)-`1,a`])), fail]) :-
    phrase(R, In, _).
test(string_grows, all(S == [``, `a`, `ab`])) :- phrase(string(S), `ab`, _).
test(sequence_shrinks, all(S == [`12`, `1`, ``])) :- phrase(sequence(digit, S), `12a`, _).
test(separator_commits, all(L == [[`a`, `b`]])) :- phrase(sequence(string, `,`, L), `a,b`).
test(generates, L == `-ff 1.5 f(x)1+2`) :-
    phrase((xinteger(-255), ` `, number(1.5), ` `, atom(f(x)), sequence(integer, `+`, [1, 2])), L).
test(foreach, L == `1,2`) :- phrase(foreach(between(1, 2, X), integer(X), `,`), L).

:- end_tests(dcg_libraries).
