% All solutions of a goal, grouped by its free variables (ISO 8.10.2 and 8.10.3).

:- module(bagof, [bagof/3, setof/3]).

:- '$iso'([bagof/3, setof/3]).
:- meta_predicate bagof(?, ^, -), setof(?, ^, -).

%!  bagof(+Template, :Goal, -Bag) is nondet.
%
%   Bag lists Template for each solution of Goal, and is never empty. There is one answer for
%   each binding of the variables of Goal that are not in Template, in the standard order of
%   those bindings. Writing Goal as Variables^Goal leaves Variables out of the grouping.
%
%       ?- bagof(X, Y^member(X-Y, [b-1, a-2]), Bag).
%       Bag = [b, a].

bagof(Template, Quantified, Bag) :-
    '$free_variables'(Template, Quantified, Bag, Goal, Witness),
    bag(Witness, Template, Goal, Found),
    Bag = Found.

%!  setof(+Template, :Goal, -Set) is nondet.
%
%   Like bagof/3, but Set is sorted and has no duplicates.
%
%       ?- setof(X, member(X, [b, a, b]), Set).
%       Set = [a, b].

setof(Template, Quantified, Set) :-
    '$free_variables'(Template, Quantified, Set, Goal, Witness),
    bag(Witness, Template, Goal, Found),
    sort(Found, Set).

bag(v, Template, Goal, Bag) :-
    !,
    findall(Template, Goal, Bag),
    Bag \== [].
bag(Witness, Template, Goal, Bag) :-
    findall(Witness-Template, Goal, Solutions),
    keyed(Solutions, _, Keyed),
    keysort(Keyed, Sorted),
    each_group(Sorted, Witnesses, Bag),
    unify_all(Witnesses, Witness).

% The key is a copy of the witness whose Nth variable is the Nth of Shared. Witnesses that are
% variants then have identical keys, which one sort brings together.
keyed([], _, []).
keyed([Solution|Solutions], Shared, [Key-Solution|Keyed]) :-
    Solution = Witness-_,
    (   ground(Witness)
    ->  Key = Witness
    ;   copy_term_nat(Witness, Key),
        term_variables(Key, Variables, _),
        Variables = Shared
    ),
    keyed(Solutions, Shared, Keyed).

% Leaves no choice point at the last group.
each_group([Key-(First-Item)|Sorted], Witnesses, Bag) :-
    same_key(Sorted, Key, MoreWitnesses, Items, Rest),
    (   ( Rest == [] -> ! ; true ),
        Witnesses = [First|MoreWitnesses],
        Bag = [Item|Items]
    ;   each_group(Rest, Witnesses, Bag)
    ).

same_key(Sorted, Key, Witnesses, Items, Rest) :-
    (   Sorted = [Next-(Witness-Item)|Later],
        Next == Key
    ->  Witnesses = [Witness|MoreWitnesses],
        Items = [Item|MoreItems],
        same_key(Later, Key, MoreWitnesses, MoreItems, Rest)
    ;   Witnesses = [],
        Items = [],
        Rest = Sorted
    ).

unify_all([], _).
unify_all([Witness|Witnesses], Witness) :-
    unify_all(Witnesses, Witness).
