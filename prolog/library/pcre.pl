% Regular expressions in the syntax of PCRE.

:- module(pcre,
          [ re_match/2, re_match/3, re_matchsub/3, re_matchsub/4, re_foldl/6, re_split/3, re_split/4,
            re_replace/4, re_replace/5, re_compile/3, re_flush/0, re_config/1
          ]).
:- '$feature'(scripting).

:- meta_predicate re_foldl(3, +, +, ?, ?, +).

%!  re_match(+Regex, +Text) is semidet.
%!  re_match(+Regex, +Text, +Options) is semidet.
%
%   Regex matches somewhere in Text. It is a pattern, a compiled one, or Pattern/Flags with the
%   letters i (caseless), m (multiline), s (dotall) and x (extended). The options are those of
%   re_compile/3, start(Offset), and the booleans bol, eol, empty and empty_atstart.
%
%       ?- re_match("^go+at"/i, "Goats").
%       true.
%
%   @error syntax_error(Words) if the pattern is wrong, or uses what is not supported.
%   @error resource_error(match_limit) if it backtracks too much.

re_match(Regex, Text) :-
    '$re_match'(Regex, Text, []).

re_match(Regex, Text, Options) :-
    '$re_match'(Regex, Text, Options).

%!  re_matchsub(+Regex, +Text, -Groups) is semidet.
%!  re_matchsub(+Regex, +Text, -Groups, +Options) is semidet.
%
%   The dict Groups has the first match under 0, and each group under its name or else its number.
%   The flags a, r and t stand for capture_type/1. A name that ends in _S, _A, _R or _T asks for a
%   string, an atom, a range or a term; _I, _F and _N are the same as _T.
%
%       ?- re_matchsub("(?<count_I>\\d+) (\\w+)", "12 eggs", Groups).
%       Groups = re_match{0:"12 eggs", 2:"eggs", count:12}.

re_matchsub(Regex, Text, Groups) :-
    re_matchsub(Regex, Text, Groups, []).

re_matchsub(Regex, Text, Groups, Options) :-
    '$re_first'(Regex, Text, Options, [Found], Terms),
    read_terms(Terms),
    Groups = Found.

read_terms([]).
read_terms([Text-Term|Terms]) :-
    term_string(Term, Text),
    read_terms(Terms).

%!  re_foldl(:Goal, +Regex, +Text, ?V0, ?V, +Options) is semidet.
%
%   As foldl/4 over all matches, each a dict as re_matchsub/4 gives it.

re_foldl(Goal, Regex, Text, V0, V, Options) :-
    '$re_all'(Regex, Text, Options, Matches, Terms),
    read_terms(Terms),
    foldl(Goal, Matches, V0, V).

%!  re_split(+Regex, +Text, -Parts) is det.
%!  re_split(+Regex, +Text, -Parts, +Options) is det.
%
%   Parts has the text around the matches and the matches in turn, so its length is odd. The flags
%   s, a and n ask for strings, atoms, or numbers where possible and else atoms.
%
%       ?- re_split(":\\s*"/n, "age: 33", Parts).
%       Parts = [age, ': ', 33].

re_split(Regex, Text, Parts) :-
    '$re_split'(Regex, Text, [], Parts).

re_split(Regex, Text, Parts, Options) :-
    '$re_split'(Regex, Text, Options, Parts).

%!  re_replace(+Regex, +With, +Text, -New) is det.
%!  re_replace(+Regex, +With, +Text, -New, +Options) is det.
%
%   Replaces the first match, or with the flag g each. In With, $1, \1, $name and ${name} stand for
%   a group, and $$ and \\ for the sign itself. New is a string, or with the flag a an atom.
%
%       ?- re_replace("(\\w+)=(\\w+)"/g, "$2=$1", "a=1 b=2", New).
%       New = "1=a 2=b".

re_replace(Regex, With, Text, New) :-
    '$re_replace'(Regex, Text, [], With, New).

re_replace(Regex, With, Text, New, Options) :-
    '$re_replace'(Regex, Text, Options, With, New).

%!  re_compile(+Pattern, -Regex, +Options) is det.
%
%   Checks Pattern, and ties it to Options. They are capture_type(string, atom, range or term),
%   bsr(unicode or anycrlf), and the booleans anchored, auto_capture, caseless, dollar_endonly,
%   dotall, endanchored, extended, greedy, literal, multiline and ucp.

re_compile(Pattern, Regex, Options) :-
    '$re_compile'(Pattern, Options, Regex).

%!  re_flush is det.
%
%   Empties the cache of compiled patterns, which also happens when it is full.

re_flush :-
    '$re_flush'.

%!  re_config(?Property) is nondet.
%
%   Property describes the matcher, as newline2(lf) and matchlimit(Steps) do.

re_config(bsr2(unicode)).
re_config(jit(false)).
re_config(match_limit(Steps)) :- '$re_match_limit'(Steps).
re_config(matchlimit(Steps)) :- '$re_match_limit'(Steps).
re_config(newline2(lf)).
re_config(unicode(true)).
re_config(unicode_properties(true)).
re_config(utf8(true)).
