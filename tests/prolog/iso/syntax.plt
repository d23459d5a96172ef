% Reading and writing terms in the strict dialect: ISO/IEC 13211-1, clause 6, 7.10.5 and 8.14,
% with its corrigenda.

:- include('../support/checks.pl').

converting(Pairs, Goal) :-
    \+ ( member(From-To, Pairs), \+ char_conversion(From, To) ),
    set_prolog_flag(char_conversion, on),
    ( catch(Goal, _, fail) -> Then = true ; Then = fail ),
    set_prolog_flag(char_conversion, off),
    \+ ( member(From-_, Pairs), \+ char_conversion(From, From) ),
    Then.

:- begin_tests(iso_syntax).

test(not_terms, forall(member(Text, [
        'f()', '1e3', '1.0Inf', '1r3', '1_000', '16\'ff', '`a`', '\'\\e\'', '\'\\s\'', '\'\\u00e9\'',
        '\'\\x41\'', '"a\tb"', '"a\nb"', '0\'\'', 'f(a :- b)', '[a ; b]', '(a | b)', 'a = \\+', '* + 1',
        'a \',\' b', 'dynamic a/1', '/* /* */ */ a', 'a = b = c', '2 ** - a'
    ]))) :-
    all_hold([reads(Text, _) raises syntax_error(_)]).

test(terms) :- all_hold([
    reads('"ab"', T) gives T-[[97, 98]],
    reads('- 7 + 1', T) gives T-[+(-7, 1)],
    reads('-(7)', T) gives T-[-(7)],
    reads('3 -7', T) gives T-[-(3, 7)],
    reads('a \'=\' b', T) gives T-[a = b],
    reads('a=(b,c)', T) gives T-[=(a, (b, c))],
    reads('[+, f(:-), (*)|-]', T) gives T-[[+, f(:-), *|-]],
    reads('/* /* */ a', T) gives T-[a],
    reads('\'a\\\n  b\'', T) gives T-['a  b']
]).

test(read_term) :- all_hold([
    (input('f(X, _, _Y, Z, X). ', S), read_term(S, T, [variables(V), variable_names(N), singletons(O)]))
        gives [T, V, N, O]-[[f(A, B, C, D, A), [A, B, C, D], ['X'=A, '_Y'=C, 'Z'=D], ['_Y'=C, 'Z'=D]]],
    (input('a. b. ', S), \+ read(S, b), read(S, T)) gives T-[b],
    (input('a b. c. ', S), catch(read(S, _), error(syntax_error(_), _), true), read(S, T)) gives T-[c],
    (input('a.', S), read(S, T), read(S, E)) gives (T-E)-[a-end_of_file],
    (input('f(X). ', S), read_term(S, _, [variables([])])) gives x-[],
    (input('a. ', S), read_term(S, _, _)) raises instantiation_error,
    (input('a. ', S), read_term(S, _, [variables(_)|_])) raises instantiation_error,
    (input('a. ', S), read_term(S, _, [variables(_), _])) raises instantiation_error,
    (input('a. ', S), read_term(S, _, a)) raises type_error(list, a),
    (input('a. ', S), read_term(S, _, [a(b)])) raises domain_error(read_option, a(b))
]).

test(write) :- all_hold([
    writeq([-(2), -(-(2)), 1 - -2, -(a), -(2^2), \+ (a, b)]) writes '[- (2),- - (2),1- -2,-a,- (2^2),\\+ (a,b)]',
    writeq([(a :- b), (a, b), (-) - a, f(;), 'a b', [], '[]'(a), {a, b}]) writes '[(a:-b),(a,b),(-)-a,f(;),\'a b\',[],[](a),{a,b}]',
    writeq(1 - (2 - 3) - 4 mod 5) writes '1-(2-3)-4 mod 5',
    write('$VAR'(51) + 'a b') writes 'Z1+a b',
    writeq('$VAR'('A')) writes '\'$VAR\'(\'A\')',
    write_canonical([1, {a}]) writes '\'.\'(1,\'.\'({}(a),[]))',
    write_term([1], [ignore_ops(true)]) writes '.(1,[])',
    write_term('$VAR'(1) + 'A', [quoted(true), numbervars(true)]) writes 'B+\'A\'',
    write_term('A', [quoted(true), quoted(false)]) writes 'A',
    write_term(X + Y, [variable_names(['P' = X, 'Q' = 1, 'any text' = Y])]) writes 'P+any text',
    write_term(a, _) raises instantiation_error,
    write_term(a, [quoted(true)|_]) raises instantiation_error,
    write_term(a, [_]) raises instantiation_error,
    write_term(a, [quoted(true)|a]) raises type_error(list, [quoted(true)|a]),
    write_term(a, [a]) raises domain_error(write_option, a),
    write_term(a, [ignore_ops(1)]) raises domain_error(write_option, ignore_ops(1)),
    write_term(a, [variable_names(_)]) raises instantiation_error,
    write_term(a, [variable_names([_])]) raises instantiation_error,
    write_term(a, [variable_names([_ = _])]) raises instantiation_error,
    write_term(a, [variable_names(a)]) raises domain_error(write_option, variable_names(a)),
    write_term(a, [variable_names([a])]) raises domain_error(write_option, variable_names([a])),
    write_term(a, [variable_names([1 = _])]) raises domain_error(write_option, variable_names([1 = _]))
]).

test(operators) :- all_hold([
    op(_, xfx, a) raises instantiation_error,
    op(1, _, a) raises instantiation_error,
    op(1, xfx, _) raises instantiation_error,
    op(1, xfx, [a, _]) raises instantiation_error,
    op(a, xfx, a) raises type_error(integer, a),
    op(1, 1, a) raises type_error(atom, 1),
    op(1, xfx, 0) raises type_error(list, 0),
    op(1, xfx, [a|b]) raises type_error(list, [a|b]),
    op(1201, xfx, a) raises domain_error(operator_priority, 1201),
    op(1, xxf, a) raises domain_error(operator_specifier, xxf),
    op(1, xfx, [a, ',']) raises permission_error(modify, operator, ','),
    op(1, xfx, [[]]) raises permission_error(create, operator, []),
    op(1000, xfx, '|') raises permission_error(create, operator, '|'),
    op(1, yf, +) raises permission_error(create, operator, +),
    with_op(op(1, xf, a), op(1, xfx, a)) raises permission_error(create, operator, a),
    current_op(_, _, a) gives x-[],
    with_op(op(1, xfx, a), (op(2, yfx, a), findall(P-T, current_op(P, T, a), L))) gives L-[[2-yfx]],
    setof(P-T, current_op(P, T, -), L) gives L-[[200-fy, 500-yfx]],
    setof(N, current_op(400, yfx, N), L) gives L-[[*, /, //, <<, >>, div, mod, rem]],
    current_op(1201, _, _) raises domain_error(operator_priority, 1201),
    current_op(a, _, _) raises domain_error(operator_priority, a),
    current_op(_, yfy, _) raises domain_error(operator_specifier, yfy),
    current_op(_, 0, _) raises domain_error(operator_specifier, 0),
    current_op(_, _, f(a)) raises type_error(atom, f(a))
]).

test(character_conversion) :- all_hold([
    char_conversion(_, a) raises instantiation_error,
    char_conversion(a, _) raises instantiation_error,
    char_conversion(ab, a) raises representation_error(character),
    char_conversion(a, 1) raises representation_error(character),
    current_char_conversion(ab, _) raises type_error(character, ab),
    current_char_conversion(_, 1) raises type_error(character, 1),
    current_char_conversion(a, C) gives C-[a],
    converting([x-y], setof(C, current_char_conversion(C, y), L)) gives L-[[x, y]],
    converting([x-y], reads('x(\'x\', "x", 0\'x) /* it\'s */ + ax', T)) gives T-[y(x, "x", 0'x) + ay],
    converting(['%'-(+), (^)-''''], reads('1%^a%\'', T)) gives T-[1 + 'a%'],
    converting(['\xe9\'-e], (input('\xe9\. b. ', S), read(S, T), read(S, U))) gives (T-U)-[e-b],
    converting([x-y], (input(x, S), get_char(S, C))) gives C-[x],
    (char_conversion(x, y), reads(x, T), char_conversion(x, x)) gives T-[x]
]).

:- end_tests(iso_syntax).
