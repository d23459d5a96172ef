% Reading and writing terms in the default dialect. The expected values are SWI-Prolog's.

:- include('../support/checks.pl').

portray(secret(_)) :- write('<hidden>').

:- begin_tests(syntax).

% The text, and what write_canonical/1 and writeq/1 make of it.
row("- 1", "-(1)", "- 1").
row("- -1", "-(-1)", "- -1").
row("-(1)^2", "^(-(1),2)", "(- 1)^2").
row("-1^2", "^(-1,2)", "-1^2").
row("1 - -2", "-(1,-2)", "1- -2").
row("\\+ (a,b)", "\\+(','(a,b))", "\\+ (a,b)").
row("- = -", "=(-,-)", "(-)=(-)").
row("- * 2", "*(-,2)", "(-)*2").
row("'dynamic' - 1", "-(dynamic,1)", "(dynamic)-1").
row("f(a :- b, c)", "f(:-(a,b),c)", "f((a:-b),c)").
row("f(dynamic a, b)", "f(dynamic(a),b)", "f((dynamic a),b)").
row("(a | b)", "'|'(a,b)", "a|b").
row("a is(b, c)", "is(a,','(b,c))", "a is (b,c)").
row("f(x) mod [a]", "mod(f(x),[a])", "f(x)mod[a]").
row("- {a}", "-({}(a))", "- {a}").
row("foo()", "foo()", "foo()").
row("[1_000_000, 1 000, 0x1_f, 36'zz, 0'', 0'\\s, 2r4]", "[1000000,1000,31,1295,39,32,1r2]", _).
row("[1e10, 1.0e15, 1.0e-5, 0.0001, -1.0Inf, 1.5NaN]", "[10000000000.0,1.0e+15,1.0e-5,0.0001,-1.0Inf,1.5NaN]", _).
row("123456789012345678901234567890", "123456789012345678901234567890", _).
row("['\\e\\x41 \\101', 'a\\c  b', 'it''s', \"a\nb\", `a`]", "['\\x1B\\A A',ab,'it\\'s',\"a\\nb\",[97]]", _).
row("a /* b /* c */ d */", "a", "a").
row("f(X, Y, X)", "f(A,_,A)", _).
row("[\u00e9, '\u00c9', \u4e16, '\u00a0']", _, "[\u00e9,'\u00c9',\u4e16,'\\xA0\\']").

test(read_and_written, forall(row(Text, Canonical, Quoted))) :-
    term_string(Term, Text),
    with_output_to(string(Canonical), write_canonical(Term)),
    with_output_to(string(Quoted), writeq(Term)).

test(not_terms, [error(syntax_error(_)), forall(member(Text, [
        "a b", "f(a", "a)", "f(a,)", "[a|b,c]", "a = b = c", "X = \\+ a", "X(a)", "f (a)", "'-' 1", "1r0",
        "1.0e400", "'\\z'", "'\\u12'", "'a", "a /* b", "()"
    ]))]) :-
    term_string(_, Text).

test(write_options) :- all_hold([
    write_term([1, 2, 3, 4], [max_depth(3)]) writes '[1,2|...]',
    write_term(f(g(h(i)), [a, b]), [max_depth(3)]) writes 'f(g(h(...)),[a|...])',
    write_term(f(a, [1, 2], (b, c)), [spacing(next_argument)]) writes 'f(a, [1, 2], (b, c))',
    write_term([a, {b}, 1 + 2], [ignore_ops(true)]) writes '[a,{b},+(1,2)]',
    write_term([a], [dotlists(true)]) writes '.(a,[])',
    write_term((a :- b), [priority(999)]) writes '(a:-b)',
    write_term(+, [fullstop(true), nl(true)]) writes '+ .\n',
    write_term('a b', [quoted, unknown(1)]) writes '\'a b\'',
    write_term('\e', [quoted(true), character_escapes_unicode(true)]) writes '\'\\u001B\'',
    write_term(f(X, '$VAR'('Y')), [variable_names(['X' = X]), numbervars(true)]) writes 'f(X,Y)',
    write_term(a, [quoted(maybe)]) raises type_error(bool, maybe),
    write_term(a, [spacing(wide)]) raises domain_error(spacing, wide),
    write_term(X, [variable_names([x = X])]) raises domain_error(variable_name, x),
    print(f('A', [secret(1)] - secret(2))) writes 'f(\'A\',[<hidden>]-<hidden>)',
    (X = f(X), writeq(X)) writes '@(S_1,[S_1=f(S_1)])',
    (X = [a|X], print(g(X))) writes '@(g(S_1),[S_1=[a|S_1]])'
]).

test(read_options) :- all_hold([
    term_string(T, "f(A, _, A)", [variable_names(N)]) gives (T-N)-[f(A, _, A)-['A' = A]],
    term_string(T, "\"a\"", [double_quotes(codes)]) gives T-[[97]],
    term_string(_, "a b", [syntax_errors(quiet)]) gives x-[],
    term_string(_, "f(\u00e9,[a|b],{x},\"s\",(- b))", [subterm_positions(P)]) gives P-[
        term_position(0, 24, 0, 1, [
            2-3, list_position(4, 9, [5-6], 7-8), brace_term_position(10, 13, 11-12), string_position(14, 17),
            parentheses_term_position(18, 23, term_position(19, 22, 19, 20, [21-22]))])],
    (   open_string("a.\n% one\n% two\nb /* three */ .", S), read(S, _),
        read_term(S, _, [term_position(P), comments([_-C, _-D])]), stream_position_data(line_count, P, L)
    ) gives [L, C, D]-[[4, "% one\n% two", "/* three */"]],
    (open_string("a.\n b c.", S), read(S, _), catch(read(S, _), error(_, stream(_, L, _, _)), true)) gives L-[2]
]).

test(terms_and_text) :- all_hold([
    term_to_atom(f('A', "s", '$VAR'(1)), A) gives A-['f(\'A\',"s",\'$VAR\'(1))'],
    term_to_atom(f(X, b), 'f(a, Y)') gives X-[a],
    term_to_atom(T, '[]') gives T-[[]],
    term_to_atom(T, '') gives T-[end_of_file],
    term_string(T, "a. b") gives T-[a],
    term_string(T, "a % b") gives T-[a],
    atom_to_term('X + Y + X', T, B) gives (T-B)-[(P + Q + P)-['X' = P, 'Y' = Q]],
    atom_to_term(_, _, _) raises instantiation_error,
    read_term_from_atom('f(a)', T, []) gives T-[f(a)]
]).

test(operators) :- all_hold([
    with_op(op(200, xf, ++), (reads('a++ + f(x)++', T), writeq(T))) writes 'a++ + f(x)++',
    with_op(op(700, xfx, likes), writeq(likes(a, [b]))) writes 'a likes [b]',
    with_op(op(200, xf, =), reads('f(a =, b = c)', T)) gives T-[f(=(a), b = c)],
    current_op(P, T, dynamic) gives (P-T)-[1150-fx],
    current_op(a, _, _) raises type_error(integer, a)
]).

:- end_tests(syntax).
