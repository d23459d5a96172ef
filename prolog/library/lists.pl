% Lists: membership, joining, positions, sums, and lists used as sets.

:- module(lists,
          [ member/2, append/2, append/3, prefix/2, select/3, selectchk/3, select/4, selectchk/4,
            nextto/3, delete/3, nth0/3, nth1/3, nth0/4, nth1/4, last/2, same_length/2,
            proper_length/2, reverse/2, permutation/2, flatten/2, clumped/2, subseq/3,
            max_member/2, min_member/2, max_member/3, min_member/3,
            sum_list/2, max_list/2, min_list/2, numlist/3,
            is_set/1, list_to_set/2, intersection/3, union/3, subset/2, subtract/3
          ]).

:- meta_predicate max_member(2, -, +), min_member(2, -, +).

%!  member(?Element, ?List) is nondet.
%
%   Element is in List. Leaves no choice point on the last element.
%
%       ?- member(X, [goat]).
%       X = goat.

member(Element, [First|Rest]) :-
    member_from(Rest, Element, First).

member_from(_, Element, Element).
member_from([Next|Rest], Element, _) :-
    member_from(Rest, Element, Next).

%!  append(?Front, ?Back, ?Whole) is nondet.
%
%   Whole is Front followed by Back. Deterministic if Front is a list.
%
%       ?- append([a], [b, c], Whole).
%       Whole = [a, b, c].

append([], Back, Back).
append([X|Front], Back, [X|Whole]) :-
    append(Front, Back, Whole).

%!  append(+Lists, ?Whole) is nondet.
%
%   Whole is the lists in Lists, one after the other. Deterministic if they are all proper lists.

append(Lists, Whole) :-
    must_be(list, Lists),
    append_all(Lists, Whole).

append_all([], []).
append_all([List|Lists], Whole) :-
    append(List, Rest, Whole),
    append_all(Lists, Rest).

%!  prefix(?Part, ?Whole) is nondet.
%
%   Whole starts with Part.

prefix([], _).
prefix([X|Part], [X|Whole]) :-
    prefix(Part, Whole).

%!  select(?Element, ?List, ?Rest) is nondet.
%
%   Rest is List without one occurrence of Element.

select(Element, [First|Tail], Rest) :-
    select_from(Tail, First, Element, Rest).

select_from(Tail, Element, Element, Tail).
select_from([Next|Tail], Kept, Element, [Kept|Rest]) :-
    select_from(Tail, Next, Element, Rest).

%!  selectchk(?Element, ?List, ?Rest) is semidet.
%
%   Rest is List without the first element that unifies with Element.

selectchk(Element, List, Rest) :-
    select(Element, List, Rest0),
    !,
    Rest = Rest0.

%!  select(?X, ?Xs, ?Y, ?Ys) is nondet.
%
%   Ys is Xs with one occurrence of X replaced by Y.

select(X, [X|Tail], Y, [Y|Tail]).
select(X, [Kept|Xs], Y, [Kept|Ys]) :-
    select(X, Xs, Y, Ys).

%!  selectchk(?X, ?Xs, ?Y, ?Ys) is semidet.
%
%   The first answer of select/4.

selectchk(X, Xs, Y, Ys) :-
    select(X, Xs, Y, Ys),
    !.

%!  nextto(?X, ?Y, ?List) is nondet.
%
%   Y comes directly after X in List.

nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|List]) :-
    nextto(X, Y, List).

%!  delete(+List, @Element, -Rest) is det.
%
%   Rest is List without the elements that unify with Element. Binds neither.

delete([], _, []).
delete([X|Xs], Element, Rest) :-
    (   X \= Element
    ->  Rest = [X|Rest1],
        delete(Xs, Element, Rest1)
    ;   delete(Xs, Element, Rest)
    ).

%!  nth0(?Index, ?List, ?Element) is nondet.
%
%   Element is at Index in List, counting from 0. Semidet if Index is known.
%
%       ?- nth0(1, [a, b, c], X).
%       X = b.

nth0(Index, List, Element) :-
    (   integer(Index)
    ->  Index >= 0,
        element_after(Index, List, Element)
    ;   var(Index)
    ->  List = [First|Rest],
        numbered_element(Rest, First, Element, 0, Index)
    ;   type_error(integer, Index)
    ).

%!  nth1(?Index, ?List, ?Element) is nondet.
%
%   Element is at Index in List, counting from 1. Semidet if Index is known.

nth1(Index, List, Element) :-
    (   integer(Index)
    ->  Index >= 1,
        Skip is Index - 1,
        element_after(Skip, List, Element)
    ;   var(Index)
    ->  List = [First|Rest],
        numbered_element(Rest, First, Element, 1, Index)
    ;   type_error(integer, Index)
    ).

element_after(Skip, List, Element) :-
    '$list_drop'(Skip, List, Left, [First|Rest]),
    (   Left =:= 0
    ->  Element = First
    ;   Next is Left - 1,
        element_after(Next, Rest, Element)
    ).

numbered_element(_, Element, Element, Index, Index).
numbered_element([Next|Rest], _, Element, Here, Index) :-
    There is Here + 1,
    numbered_element(Rest, Next, Element, There, Index).

%!  nth0(?Index, ?List, ?Element, ?Rest) is nondet.
%
%   Element is at Index in List, counting from 0, and Rest is List without it. Removes or inserts.
%
%       ?- nth0(1, List, new, [a, b]).
%       List = [a, new, b].

nth0(Index, List, Element, Rest) :-
    (   var(Index)
    ->  select_numbered(List, Element, Rest, 0, Index)
    ;   must_be(nonneg, Index),
        select_after(Index, List, Element, Rest)
    ).

%!  nth1(?Index, ?List, ?Element, ?Rest) is nondet.
%
%   As nth0/4, counting from 1.

nth1(Index, List, Element, Rest) :-
    (   var(Index)
    ->  select_numbered(List, Element, Rest, 1, Index)
    ;   must_be(positive_integer, Index),
        Skip is Index - 1,
        select_after(Skip, List, Element, Rest)
    ).

select_after(Skip, [First|Tail], Element, Rest) :-
    (   Skip > 0
    ->  Rest = [First|Rest1],
        Left is Skip - 1,
        select_after(Left, Tail, Element, Rest1)
    ;   Element = First,
        Rest = Tail
    ).

select_numbered([Element|Rest], Element, Rest, Index, Index).
select_numbered([Kept|List], Element, [Kept|Rest], Here, Index) :-
    There is Here + 1,
    select_numbered(List, Element, Rest, There, Index).

%!  last(?List, ?Last) is nondet.
%
%   Last is the last element of List. Semidet if List is a list.

last([First|Rest], Last) :-
    last_of(Rest, First, Last).

last_of([], Last, Last).
last_of([Next|Rest], _, Last) :-
    last_of(Rest, Next, Last).

%!  same_length(?List1, ?List2) is nondet.
%
%   The lists are equally long. Semidet if either is a list.

same_length([], []).
same_length([_|Xs], [_|Ys]) :-
    same_length(Xs, Ys).

%!  proper_length(@List, -Length) is semidet.
%
%   List is a proper list with Length elements.

proper_length(List, Length) :-
    is_list(List),
    length(List, Length).

%!  reverse(?List, ?Reversed) is nondet.
%
%   Reversed has the elements of List in the opposite order. Semidet if either is a list.

reverse(List, Reversed) :-
    (   is_list(List)
    ->  reverse_onto(List, [], Reversed)
    ;   same_length(Reversed, List),
        reverse_onto(List, [], Reversed)
    ).

reverse_onto([], Reversed, Reversed).
reverse_onto([X|Xs], Done, Reversed) :-
    reverse_onto(Xs, [X|Done], Reversed).

%!  permutation(?Xs, ?Ys) is nondet.
%
%   Ys has the elements of Xs in some order. Ends if either is a list.

permutation(Xs, Ys) :-
    (   is_of_type(list_or_partial_list, Xs),
        is_of_type(list_or_partial_list, Ys)
    ->  same_length(Xs, Ys),
        permute(Xs, Ys)
    ;   must_be(list, Xs),
        must_be(list, Ys)
    ).

permute([], []).
permute([X|Xs], [Y|Ys]) :-
    select_from(Xs, X, Y, Rest),
    permute(Rest, Ys).

%!  flatten(+Nested, -Flat) is det.
%
%   Flat holds what Nested and the lists inside it hold, in order and without the nesting.
%
%       ?- flatten([a, [b, [], [c]]], Flat).
%       Flat = [a, b, c].

flatten(Nested, Flat) :-
    flatten(Nested, Flat0, []),
    Flat = Flat0.

flatten(Term, Flat, Tail) :-
    (   var(Term)
    ->  Flat = [Term|Tail]
    ;   Term == []
    ->  Flat = Tail
    ;   Term = [First|Rest]
    ->  flatten(First, Flat, Middle),
        flatten(Rest, Middle, Tail)
    ;   Flat = [Term|Tail]
    ).

%!  clumped(+Items, -Pairs) is det.
%
%   Pairs has an Item-Count for each run of identical Items.
%
%       ?- clumped([a, a, b, a], Pairs).
%       Pairs = [a-2, b-1, a-1].

clumped([], []).
clumped([Item|Items], [Item-Count|Pairs]) :-
    run_length(Items, Item, 1, Count, Rest),
    clumped(Rest, Pairs).

run_length(Items, Item, Seen, Count, Rest) :-
    (   Items = [Next|Later],
        Next == Item
    ->  Seen1 is Seen + 1,
        run_length(Later, Item, Seen1, Count, Rest)
    ;   Count = Seen,
        Rest = Items
    ).

%!  subseq(?List, ?Chosen, ?Others) is nondet.
%
%   Chosen has some elements of List and Others has the rest, both in the order of List.
%   Either List or both the others must be lists.

subseq(List, Chosen, Others) :-
    (   is_list(List)
    ->  true
    ;   is_list(Chosen),
        is_list(Others)
    ->  true
    ;   must_be(list, List)
    ),
    interleaved(List, Chosen, Others).

interleaved([], [], []).
interleaved([X|Xs], Chosen, [X|Others]) :-
    interleaved(Xs, Chosen, Others).
interleaved([X|Xs], [X|Chosen], Others) :-
    interleaved(Xs, Chosen, Others).

%!  max_member(-Max, +List) is semidet.
%
%   Picks the element that msort/2 would put at the end, without sorting. An empty List has none.

max_member(Max, List) :-
    needs_list(List, max_member(Max, List)),
    List = [First|Rest],
    greatest(Rest, First, Max).

greatest([], Max, Max).
greatest([X|Xs], Best, Max) :-
    (   X @> Best
    ->  greatest(Xs, X, Max)
    ;   greatest(Xs, Best, Max)
    ).

%!  min_member(-Min, +List) is semidet.
%
%   Picks the element that msort/2 would put in front, without sorting. An empty List has none.

min_member(Min, List) :-
    needs_list(List, min_member(Min, List)),
    List = [First|Rest],
    least(Rest, First, Min).

least([], Min, Min).
least([X|Xs], Best, Min) :-
    (   X @< Best
    ->  least(Xs, X, Min)
    ;   least(Xs, Best, Min)
    ).

%!  max_member(:AtMost, -Max, +List) is semidet.
%
%   Max is the largest of List, where call(AtMost, X, Y) orders two elements as @=< does.

max_member(AtMost, Max, List) :-
    needs_list(List, max_member(AtMost, Max, List)),
    List = [First|Rest],
    greatest(Rest, AtMost, First, Max).

greatest([], _, Max, Max).
greatest([X|Xs], AtMost, Best, Max) :-
    (   call(AtMost, X, Best)
    ->  greatest(Xs, AtMost, Best, Max)
    ;   greatest(Xs, AtMost, X, Max)
    ).

%!  min_member(:AtMost, -Min, +List) is semidet.
%
%   Min is the smallest of List, where call(AtMost, X, Y) orders two elements as @=< does.

min_member(AtMost, Min, List) :-
    needs_list(List, min_member(AtMost, Min, List)),
    List = [First|Rest],
    least(Rest, AtMost, First, Min).

least([], _, Min, Min).
least([X|Xs], AtMost, Best, Min) :-
    (   call(AtMost, Best, X)
    ->  least(Xs, AtMost, Best, Min)
    ;   least(Xs, AtMost, X, Min)
    ).

%!  sum_list(+Numbers, -Sum) is det.
%
%   Sum is the sum of Numbers.
%
%       ?- sum_list([1, 2, 3.5], Sum).
%       Sum = 6.5.

sum_list(Numbers, Sum) :-
    needs_list(Numbers, sum_list(Numbers, 0, Sum)),
    sum_list(Numbers, 0, Sum).

sum_list([], Sum, Sum).
sum_list([X|Xs], Sum0, Sum) :-
    Sum1 is Sum0 + X,
    sum_list(Xs, Sum1, Sum).

%!  max_list(+Numbers, -Max) is semidet.
%
%   Max is the largest of Numbers. Fails if there are none.

max_list(Numbers, Max) :-
    needs_list(Numbers, max_list(Numbers, Max)),
    Numbers = [First|Rest],
    max_list(Rest, First, Max).

max_list([], Max, Max).
max_list([X|Xs], Max0, Max) :-
    ( integer(X), integer(Max0), X =< Max0 -> Max1 = Max0 ; Max1 is max(Max0, X) ),
    max_list(Xs, Max1, Max).

%!  min_list(+Numbers, -Min) is semidet.
%
%   Min is the smallest of Numbers. Fails if there are none.

min_list(Numbers, Min) :-
    needs_list(Numbers, min_list(Numbers, Min)),
    Numbers = [First|Rest],
    min_list(Rest, First, Min).

min_list([], Min, Min).
min_list([X|Xs], Min0, Min) :-
    ( integer(X), integer(Min0), X >= Min0 -> Min1 = Min0 ; Min1 is min(Min0, X) ),
    min_list(Xs, Min1, Min).

%!  numlist(+Low, +High, -List) is semidet.
%
%   List has the integers from Low to High. Fails if High is below Low.
%
%       ?- numlist(1, 4, List).
%       List = [1, 2, 3, 4].

numlist(Low, High, List) :-
    must_be(integer, Low),
    must_be(integer, High),
    Low =< High,
    count_up(Low, High, List).

count_up(Low, High, [Low|Rest]) :-
    (   Low < High
    ->  Next is Low + 1,
        count_up(Next, High, Rest)
    ;   Rest = []
    ).

%!  is_set(@List) is semidet.
%
%   List is a proper list in which no two elements are identical.

is_set(List) :-
    is_list(List),
    sort(List, Set),
    length(List, Length),
    length(Set, Length).

%!  list_to_set(+List, -Set) is det.
%
%   Set is List with only the first of identical elements. Takes N log N time.
%
%       ?- list_to_set([b, a, b, c, a], Set).
%       Set = [b, a, c].

list_to_set(List, Set) :-
    must_be(list, List),
    with_positions(List, 0, Numbered),
    sort(1, @<, Numbered, Firsts),
    sort(2, @<, Firsts, InOrder),
    without_positions(InOrder, Set).

with_positions([], _, []).
with_positions([X|Xs], Here, [X-Here|Numbered]) :-
    There is Here + 1,
    with_positions(Xs, There, Numbered).

without_positions([], []).
without_positions([X-_|Numbered], [X|Xs]) :-
    without_positions(Numbered, Xs).

%!  intersection(+Set1, +Set2, -Both) is det.
%
%   Both has the elements of Set1 that unify with one of Set2. For long lists, see
%   ord_intersection/3.

intersection(Set1, Set2, Both) :-
    needs_list(Set1, intersection(Set1, Set2, Both)),
    found_in(Set1, Set2, Both).

found_in([], _, []).
found_in([X|Xs], Set, Found) :-
    (   memberchk(X, Set)
    ->  Found = [X|Found1],
        found_in(Xs, Set, Found1)
    ;   found_in(Xs, Set, Found)
    ).

%!  union(+Set1, +Set2, -Either) is det.
%
%   Either has the elements of Set1 that unify with none of Set2, and then Set2.

union(Set1, Set2, Either) :-
    needs_list(Set1, union(Set1, Set2, Either)),
    missing_from(Set1, Set2, Either, Set2).

%!  subtract(+Set, +Unwanted, -Rest) is det.
%
%   Rest has the elements of Set that unify with none of Unwanted.

subtract(Set, Unwanted, Rest) :-
    needs_list(Set, subtract(Set, Unwanted, Rest)),
    missing_from(Set, Unwanted, Rest, []).

missing_from([], _, Tail, Tail).
missing_from([X|Xs], Set, Missing, Tail) :-
    (   memberchk(X, Set)
    ->  missing_from(Xs, Set, Missing, Tail)
    ;   Missing = [X|Missing1],
        missing_from(Xs, Set, Missing1, Tail)
    ).

%!  subset(+Part, +Set) is semidet.
%
%   Each element of Part unifies with one of Set.

subset(Part, Set) :-
    needs_list(Part, subset(Part, Set)),
    all_in(Part, Set).

all_in([], _).
all_in([X|Xs], Set) :-
    memberchk(X, Set),
    all_in(Xs, Set).

% SWI-Prolog reports a wrong list in these predicates as a goal that no rule matches.
needs_list(List, Goal) :-
    (   is_list(List)
    ->  true
    ;   throw(error(existence_error(matching_rule, lists:Goal), context(_, 'a proper list is needed')))
    ).
