:- use_module(library(pcre)).

groups(Regex, Text, Options, Pairs) :-
    (   re_matchsub(Regex, Text, Dict, Options) -> dict_pairs(Dict, re_match, Pairs) ; Pairs = none ).

% first(Pattern, Options, Text, Match)
first("\\d+", [], "x\u0663 42", "42").
first("\\d+", [ucp(true)], "x\u0663 42", "\u0663").
first("\\w+\\b", [], "caf\u00e9", "caf").
first("\\w+\\b", [ucp(true)], "caf\u00e9", "caf\u00e9").
first("\u00c9"/i, [], "\u00e9", "\u00e9").
first("a$", [], "a\n", "a").
first("a$", [dollar_endonly(true)], "a\n", none).
first("a\\Z", [], "a\n\n", none).
first("\\n^"/m, [], "a\n", none).
first("^b$"/m, [], "a\nb\nc", "b").
first("\\h+", [], "a \tb", " \t").
first("\\R", [], "a\r\n", "\r\n").
first("[a&&b]+", [], "c&ab", "&ab").
first("[[a]+", [], "x[a", "[a").
first("[]\\--/]+", [], "a]-./", "]-./").
first("[[:upper:][:digit:]]+", [], "aB1c", "B1").
first("\\<a{,2}{", [], "<a{,2}{", "<a{,2}{").
first("\\Qa.\\E+", [], "ab a..", "a..").
first("a.", [literal(true)], "ab a.", "a.").
first("\\101\\x42\\x{43}\\cI", [], "ABC\t", "ABC\t").
first("a b # c\n [ ]d"/x, [], "ab d", "ab d").
first("(a(?i)b)c", [], "aBC aBc", "aBc").
first("(?<=\\$)\\d+(?!\\d|%)", [], "1 $25% $30", "30").
first("(?<q>['\"]).*?\\k<q>", [], "a 'b\"c' d", "'b\"c'").
first("(.)\\g{-1}"/i, [], "abBc", "bB").
first("(<)?a(?(1)>)", [], "<a", "a").
first("(x)?(?(1))a", [], "a", "a").
first("a++a", [], "aaa", none).
first("a\\Kb", [], "ab", "b").
first("a+", [greedy(false)], "aa", "a").
first("a.b"/s, [], "a\nb", "a\nb").
first("b", [anchored(true)], "ab", none).
first(".", [start(1)], "\u00e9b", "b").
first("a|ab", [endanchored(true)], "ab", "ab").
first("^a", [bol(false)], "a", none).
first("a$", [eol(false)], "a", none).
first("a*", [empty(false)], "ba", "a").
first("a", [caseless(true), caseless(false)], "A", "A").

% A plain matcher, for the trees that random_regex/2 makes.
plain(char(C)) --> [C].
plain(any) --> [C], { C \== '\n' }.
plain(word) --> [C], { memberchk(C, [a, b]) }.
plain(other(C)) --> [D], { C \== D }.
plain(end, Rest, Rest) :- ( Rest == [] ; Rest == ['\n'] ).
plain(ahead(R), Rest, Rest) :- \+ \+ plain(R, Rest, _).
plain(not(R), Rest, Rest) :- \+ plain(R, Rest, _).
plain(atomic(R), Chars, Rest) :- once(plain(R, Chars, Left)), Rest = Left.
plain(then(A, B)) --> plain(A), plain(B).
plain(or(A, B)) --> plain(A) ; plain(B).
plain(greedy(R)) --> plain(R), plain(greedy(R)) ; [].
plain(lazy(R)) --> [] ; plain(R), plain(lazy(R)).

random_step(Step) :-
    random_member(C, [a, b, '\u00e9', &]),
    random_member(Step, [char(C), char(C), any, word, other(C)]).

random_regex(0, Regex) :- !, random_step(Step), random_member(Regex, [Step, Step, Step, end]).
random_regex(Depth, Regex) :-
    Lower is Depth - 1,
    random_regex(Lower, A), random_regex(Lower, B), random_step(Step),
    random_member(Regex, [A, then(A, B), then(A, B), or(A, B), ahead(A), not(A), atomic(A),
                          then(greedy(Step), A), then(lazy(Step), A), greedy(then(Step, A))]).

spelled(Regex, Text) :-
    Regex =.. [Name|Parts],
    memberchk(Name-Format, [char-"~w", any-".", word-"\\w", other-"[^~w]", end-"$", ahead-"(?=~w)",
                            not-"(?!~w)", atomic-"(?>~w)", then-"~w~w", or-"(?:~w|~w)",
                            greedy-"(?:~w)*", lazy-"(?:~w)*?"]),
    (   memberchk(Name, [char, other]) -> Texts = Parts ; maplist(spelled, Parts, Texts) ),
    format(string(Text), Format, Texts).

plain_range(Regex, Chars, Pairs) :-
    (   append(Before, From, Chars), plain(Regex, From, Rest)
    ->  maplist(length, [Before, From, Rest], [Start, Long, Short]),
        Length is Long - Short,
        Pairs = [0-(Start-Length)]
    ;   Pairs = none
    ).

copies(Count, Char, Text) :- format(string(Text), '~*c', [Count, Char]).

:- begin_tests(pcre).

test(syntax, [forall(first(Regex, Options, Text, Match)), Found == Match]) :-
    groups(Regex, Text, Options, Pairs),
    (   Pairs = [0-Found|_] -> true ; Found = Pairs ),
    (   re_match(Regex, Text, Options) -> Match \== none ; Match == none ).
test(agrees_with_a_plain_matcher, Wrong == []) :-
    set_random(seed(19)),
    findall(Pattern-Chars,
            ( between(1, 150, _), random_regex(3, Regex), spelled(Regex, Pattern),
              between(0, 5, Length), length(Chars, Length),
              maplist([C]>>random_member(C, [a, a, b, '\u00e9', &, '\n']), Chars),
              plain_range(Regex, Chars, Expected),
              \+ groups(Pattern/r, Chars, [], Expected)
            ),
            Wrong).
test(kinds, Pairs == [0-"\u00e9 7 f(x) b c", a-b, n-7, r-(11-1), t-f(x)]) :-
    groups("\u00e9 (?<n_I>.) (?<t_T>\\S+) (?<a_A>.) (?<r_R>.)", "\u00e9 7 f(x) b c", [], Pairs).
test(unset_groups, Pairs == [0-b, 1-'', 2-b]) :- groups("(a)|(b)(c)?"/a, "b", [], Pairs).
test(compiled, Pairs == [0-'A']) :-
    re_compile("a", Regex, [caseless(true), capture_type(atom)]), re_flush, groups(Regex, "bA", [], Pairs).
test(fold, Ranges == [3-2, 1-1]) :-
    re_foldl([Match, Rest, [Range|Rest]]>>get_dict(0, Match, Range), "a+"/r, "\u00e9a\u00e9aa", [], Ranges, []).
test(split, Parts == [a, 1, ' ', 22, '']) :- re_split("\\d+"/n, "a1 22", Parts).
test(replace, [forall(member(Regex-With-Text-Expected,
                             [ "x*"/g-"-"-"axb"-"-a--b-", "|a"/g-"-"-"a"-"---", "a"/a-"b"-"aa"-ba,
                               "(a)|(b)"/g-"[$2\\{1}0$$\\\\$]"-"ab"-"[a0$\\$][b0$\\$]",
                               "(?<n_I>\\d+)"-"${n}th"-"007"-"7th", "\\Ga"/g-"b"-"aaca"-"bbca"
                             ])), New == Expected]) :-
    re_replace(Regex, With, Text, New).
test(no_such_group, error(existence_error(key, b))) :- re_replace("(?<a>.)", "$b", "x", _).
test(refused, [forall(member(Pattern, ["(", ")", "[a", "[b-a]", "*", "a{2,1}", "\\2", "\\y", "\\X", "(?R)",
                                       "(a)(?1)", "(?|a)", "(*SKIP)", "\\p{Nonesuch}", "(?<a>.)(?<a>.)",
                                       "(?=\\K)", "\\"])), error(syntax_error(_))]) :-
    re_match(Pattern, "a").
test(unsupported_option, error(domain_error(re_option, _))) :- re_match("a", "a", [partial_hard(true)]).
test(unknown_flag, error(existence_error(re_flag, q))) :- re_match("a"/q, "a").
test(offset, error(domain_error(offset, 2))) :- re_match("a", "a", [start(2)]).
test(too_large, error(representation_error(regex_size))) :- re_match("((a{999}){999}){999}", "a").
test(nested_repeats_are_linear, fail) :- copies(5000, 0'a, Text), re_match("(a+)+b", Text).
test(explosion, error(resource_error(match_limit))) :-
    copies(60, 0'a, Text), re_match("^(a|aa)+\\1[bc]", Text).
test(explosion_meets_a_limit, Result == inference_limit_exceeded) :-
    copies(60, 0'a, Text), call_with_inference_limit(re_match("^(a|aa)+\\1[bc]", Text), 1000, Result).
test(scanning_meets_a_time_limit, throws(time_limit_exceeded)) :-
    copies(100000, 0'a, Text), call_with_time_limit(0.05, re_matchsub("^(?:a(?=(\\w*)(\\w*)$))*", Text, _)).
test(a_stopped_pattern_still_works) :- re_matchsub("^(?:a(?=(\\w*)(\\w*)$))*", "aab", M), M.0 == "aa".
test(far_match, Pairs == [0-(600000-2)]) :-
    copies(600000, 0'a, Text), string_concat(Text, "bb", Long), groups("a$|b+"/r, Long, [], Pairs).
test(long_search) :- copies(300000, 0'a, Text), string_concat(Text, "xyy", Long), re_match("([x-z])\\1", Long).

:- end_tests(pcre).
