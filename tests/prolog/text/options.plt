% The flags and options of reading and writing. The expected values are SWI-Prolog's, unless the
% test is of a refusal or of an option that it lacks.

:- include('../support/checks.pl').

with_flag(Flag, Value, Goal) :-
    current_prolog_flag(Flag, Old),
    setup_call_cleanup(set_prolog_flag(Flag, Value), once(Goal), set_prolog_flag(Flag, Old)).

portray(secret) :- write(hidden).

shown(a, Options) :- memberchk(priority(Priority), Options), write(Priority).

shows:attr_portray_hook(Value, _) :- write(has(Value)).

:- multifile prolog:comment_hook/3.
prolog:comment_hook([_-Comment], _, commented) :- write(Comment).

:- begin_tests(flags_of_a_module).

:- set_prolog_flag(var_prefix, true).
:- set_prolog_flag(character_escapes, false).
:- set_prolog_flag(rational_syntax, natural).

test(var_prefix) :- atom(Paris), var(_Paris), compound(Capital(a)).
test(character_escapes) :- atom_length('a\n\', 4), 0'\ =:= 92.
test(rational_syntax) :- 2/4 == 1r2, compound(1 / 2), compound(a/2).

:- end_tests(flags_of_a_module).

:- begin_tests(options).

test(flags_stay_in_their_module) :- var(Paris), Paris = 1/2, compound(Paris), atom_length('\n', 1).

test(read_options) :- all_hold([
    term_string(T, "f(Abc, _x, _x, Ab(1))", [var_prefix(true)]) gives T-[f('Abc', X, X, 'Ab'(1))],
    term_string(T, "'a\\nb'", [character_escapes(false)]) gives T-['a\\nb'],
    term_string(T, "[-1/2, 4/2, 1/2/3]", [rational_syntax(natural)]) gives T-[[-1r2, 2, 1r2/3]],
    term_string(_, "1/0", [rational_syntax(natural)]) raises syntax_error(illegal_number),
    term_string(T, "`a`", [backquoted_string(true)]) gives T-["a"],
    term_string(T, ".(a,[])", [dotlists(true)]) gives T-[[a]],
    term_string(_, "a", [quasi_quotations(Q)]) gives Q-[[]],
    term_string(_, "a", [back_quotes(symbol_char)]) raises domain_error(read_option, _),
    with_flag(allow_variable_name_as_functor, true, term_string(T, "F(F)")) gives T-['F'(_)]
]).

test(read_cycles) :- all_hold([
    (term_string(T, "@(X, [X = f(X)])", [cycles(true)]), U = f(U), T == U),
    term_string(T, "@(X, [X = a])", [cycles(false)]) gives T-[@(X, [X = a])],
    term_string(T, "g(@(X, [X = a]))", [cycles(true)]) gives T-[g(@(X, [X = a]))],
    term_string(_, "@(X, [a])", [cycles(true)]) raises type_error(equal, a),
    term_string(_, "@(X, foo)", [cycles(true)]) raises type_error(list, foo),
    \+ term_string(_, "@(X, [a = b])", [cycles(true)])
]).

test(singleton_warning, Text == "Singleton variables: [A,_d]") :-
    setup_call_cleanup(
        asserta((user:message_hook(format(F, A), warning, _) :- format(F, A)), Hook),
        with_output_to(string(Text), term_string(_, "f(A,_B,__c,_d,_)", [singletons(warning)])),
        erase(Hook)).

test(comment_hook) :- all_hold([
    (open_string("% hi\ncommented.", S), read_clause(S, _, [])) writes '% hi',
    (open_string("% hi\ncommented.", S), read_clause(S, _, [process_comment(false)])) writes ''
]).

test(writing_flags) :- all_hold([
    with_flag(var_prefix, true, writeq(f('Abc', 'A b'))) writes 'f(Abc,\'A b\')',
    with_flag(character_escapes, false, writeq('a\\ \'')) writes '\'a\\ \'\'\'',
    with_flag(rational_syntax, natural, (print(1r3), write(' '), writeq(1r3))) writes '1/3 1r3',
    with_flag(back_quotes, string, writeq("a")) writes '`a`',
    with_flag(print_write_options, [max_depth(3)], print(['A', b, c, d])) writes '[A,b|...]',
    with_flag(print_write_options, [], format("~p", ['A'])) writes 'A',
    print('\e') writes '\'\\u001B\'',
    with_flag(character_escapes_unicode, false, print('\e')) writes '\'\\x1B\\\''
]).

test(write_options) :- all_hold([
    write_term({a}, [brace_terms(false)]) writes '{}(a)',
    write_term("a", [quoted(true), back_quotes(string)]) writes '`a`',
    write_term(['\u00e9', '\u6771'], [quoted(true), quote_non_ascii(true)]) writes '[\u00e9,\'\u6771\']',
    write_canonical('\u6771') writes '\'\u6771\'',
    write_term('A', [quoted(true), var_prefix(true)]) writes 'A',
    write_term([1r3, 1/3], [rational_syntax(natural)]) writes '[1/3,1/ 3]',
    write_term(a, [partial(false), blobs(default)]) writes a,
    write_term(a, [partial(true)]) raises domain_error(write_option, partial(true)),
    write_term(a, [blobs(portray)]) raises domain_error(write_option, blobs(portray))
]).

test(cycles_refused) :-
    X = f(X),
    catch(write_term(X, [cycles(false)]), error(domain_error(cyclic_term, _), _), Refused = true),
    Refused == true.

test(hooks) :- all_hold([
    write_term(f(secret, '$VAR'(1)), [portrayed(true)]) writes 'f(hidden,B)',
    write_term(f(a, secret, a + b), [portray_goal(shown)]) writes 'f(999,secret,500+b)',
    format("~W", [[a], [portray_goal(shown)]]) writes '[999]',
    term_string(f(secret, 'A'), S, [portray(true)]) gives S-["f(hidden,'A')"],
    (   put_attr(X, shows, 1), put_attr(X, other, 2),
        format(string(S), "~W", [X, [attributes(portray)]]),
        sub_string(S, _, _, 0, "{has(1), other = ...}")
    )
]).

test(listing_options) :- all_hold([
    (output_of(listing(user:portray/1), Text), output_of(listing(user:portray/1, [source(false)]), Text)),
    listing(portray/1, [source(true)]) raises domain_error(listing_option, source(true))
]).

:- end_tests(options).
