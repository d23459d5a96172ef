% Grammar rules that take other rules: repetition, separators and optional parts.

:- module(dcg_high_order, [sequence//2, sequence//3, sequence//5, optional//2, foreach//2, foreach//3]).

:- autoload_only([]).

:- meta_predicate
    sequence(3, ?, ?, ?), sequence(3, //, ?, ?, ?), sequence(//, 3, //, //, ?, ?, ?),
    optional(//, //, ?, ?), foreach(0, //, ?, ?), foreach(0, //, //, ?, ?).

%!  sequence(:Element, ?List)// is nondet.
%
%   call(Element, X) for each X of List. When it parses, it tries the longest list first.

sequence(Element, List) --> elements(List, Element).

elements([X|Xs], Element) --> call(Element, X), elements(Xs, Element).
elements([], _) --> [].

%!  sequence(:Element, :Separator, ?List)// is nondet.
%
%   Elements with Separator between them. A separator commits to the element before it, and
%   another element must follow.

sequence(Element, Separator, List) -->
    (   { List = [X|Xs] },
        call(Element, X)
    *-> (   separator_before(Xs, Separator)
        ->  !,
            separated(Xs, Element, Separator)
        ;   { Xs = [] }
        )
    ;   { List = [] }
    ).

separated([X|Xs], Element, Separator) -->
    call(Element, X),
    (   separator_before(Xs, Separator)
    ->  !,
        separated(Xs, Element, Separator)
    ;   { Xs = [] }
    ).

separator_before([_|_], Separator) --> phrase(Separator).

%!  sequence(:Start, :Element, :Separator, :End, ?List)// is semidet.
%
%   Start, then sequence//3, then End.

sequence(Start, Element, Separator, End, List) -->
    phrase(Start),
    sequence(Element, Separator, List),
    phrase(End),
    !.

%!  optional(:Match, :Default)// is nondet.
%
%   Match if it is here, and Default otherwise.

optional(Match, Default) --> ( phrase(Match) -> [] ; phrase(Default) ).

%!  foreach(:Generator, :Element)// is nondet.
%!  foreach(:Generator, :Element, :Separator)// is nondet.
%
%   Element for each solution of Generator, with Separator between them.

foreach(Generator, Element) --> foreach(Generator, Element, []).

foreach(Generator, Element, Separator) -->
    { term_variables(Generator, Varying),
      term_variables(Varying-Element, All),
      append(Varying, Kept, All),
      findall(Kept-Element, Generator, Pairs),
      pairs_keys_values(Pairs, Copies, Instances),
      maplist(=(Kept), Copies)
    },
    sequence(phrase, Separator, Instances).
