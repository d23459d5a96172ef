% Mapping over terms, and comparing their shapes.

:- module(terms,
          [ variant/2, subsumes_chk/2, subsumes/2, term_subsumer/3, term_factorized/3,
            same_functor/2, same_functor/3, same_functor/4,
            mapargs/3, mapsubterms/3, mapsubterms_var/3, foldsubterms/4, foldsubterms/5
          ]).

:- meta_predicate
    mapargs(2, ?, ?), mapsubterms(2, ?, ?), mapsubterms_var(2, ?, ?),
    foldsubterms(3, +, +, -), foldsubterms(4, +, ?, +, -).

%!  variant(@Term1, @Term2) is semidet.
%
%   The same as Term1 =@= Term2.

variant(Term1, Term2) :-
    Term1 =@= Term2.

%!  subsumes_chk(@General, @Specific) is semidet.
%
%   An older name for subsumes_term/2.

subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%!  subsumes(?General, @Specific) is semidet.
%
%   Unifies the terms, if that binds nothing in Specific.

subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%!  term_subsumer(+Term1, +Term2, -General) is det.
%
%   General is the most specific term of which both are instances.
%
%       ?- term_subsumer(f(a, b), f(c, b), f(_, Kept)).
%       Kept = b.

term_subsumer(Term1, Term2, General) :-
    empty_assoc(Known),
    generalise(Term1, Term2, General0, Known, _),
    General = General0.

% Known holds each pair already met, which shares the variables and ends cycles.
generalise(Term1, Term2, General, Known0, Known) :-
    (   Term1 == Term2
    ->  General = Term1,
        Known = Known0
    ;   get_assoc(Term1-Term2, Known0, General)
    ->  Known = Known0
    ;   put_assoc(Term1-Term2, Known0, General, Known1),
        (   compound(Term1),
            compound(Term2),
            same_functor(Term1, Term2)
        ->  compound_name_arguments(Term1, Name, Args1),
            compound_name_arguments(Term2, Name, Args2),
            foldl(generalise, Args1, Args2, Args, Known1, Known),
            compound_name_arguments(General, Name, Args)
        ;   Known = Known1
        )
    ).

%!  term_factorized(+Term, -Skeleton, -Substitution) is det.
%
%   Skeleton is Term with a variable for each compound subterm that occurs more than once, and
%   Substitution has a Variable = Value for each. Term may be cyclic.

term_factorized(Term, Skeleton, Substitution) :-
    empty_assoc(None),
    count_subterms(Term, None, Counts),
    assoc_to_list(Counts, Pairs),
    convlist(repeated, Pairs, Repeated),
    ord_list_to_assoc(Repeated, Names),
    named(Names, Term, Skeleton),
    maplist(definition(Names), Repeated, Substitution).

count_subterms(Term, Counts0, Counts) :-
    (   \+ compound(Term)
    ->  Counts = Counts0
    ;   get_assoc(Term, Counts0, _)
    ->  put_assoc(Term, Counts0, many, Counts)
    ;   put_assoc(Term, Counts0, one, Counts1),
        compound_name_arguments(Term, _, Args),
        foldl(count_subterms, Args, Counts1, Counts)
    ).

repeated(Term-many, Term-_).

named(Names, Term, Skeleton) :-
    (   \+ compound(Term)
    ->  Skeleton = Term
    ;   get_assoc(Term, Names, Variable)
    ->  Skeleton = Variable
    ;   mapargs(named(Names), Term, Skeleton)
    ).

definition(Names, Term-Variable, Variable = Value) :-
    mapargs(named(Names), Term, Value).

%!  same_functor(?Term1, ?Term2) is semidet.
%!  same_functor(?Term1, ?Term2, ?Arity) is semidet.
%!  same_functor(?Term1, ?Term2, ?Name, ?Arity) is semidet.
%
%   Both terms have Name and Arity. One term, or else Name and Arity, must be known.

same_functor(Term1, Term2) :-
    same_functor(Term1, Term2, _, _).

same_functor(Term1, Term2, Arity) :-
    same_functor(Term1, Term2, _, Arity).

same_functor(Term1, Term2, Name, Arity) :-
    (   compound(Term1)
    ->  compound_name_arity(Term1, Name, Arity),
        \+ atomic(Term2),
        compound_name_arity(Term2, Name, Arity)
    ;   nonvar(Term1)
    ->  Term2 = Term1,
        Name = Term1,
        Arity = 0
    ;   nonvar(Term2)
    ->  same_functor(Term2, Term1, Name, Arity)
    ;   functor(Term1, Name, Arity),
        functor(Term2, Name, Arity)
    ).

%!  mapargs(:Goal, ?Term1, ?Term2) is nondet.
%
%   The terms have the same name and arity, and call(Goal, Arg1, Arg2) holds at each position.

mapargs(Goal, Term1, Term2) :-
    same_functor(Term1, Term2),
    (   compound(Term1)
    ->  compound_name_arguments(Term1, _, Args1),
        compound_name_arguments(Term2, _, Args2),
        maplist(Goal, Args1, Args2)
    ;   true
    ).

%!  mapsubterms(:Goal, +Term1, -Term2) is det.
%!  mapsubterms_var(:Goal, +Term1, -Term2) is det.
%
%   Term2 is Term1 with each outermost subterm for which call(Goal, Old, New) succeeds replaced.
%   Only mapsubterms_var/3 offers variables to Goal, and neither offers the tails of lists, or the
%   tags and keys of dicts.
%
%       ?- mapsubterms([a, b]>>true, f(a, [a, c]), Term).
%       Term = f(b, [b, c]).

mapsubterms(Goal, Term1, Term2) :-
    foldsubterms(map_bound(Goal), Term1, Term2, [], _).

mapsubterms_var(Goal, Term1, Term2) :-
    foldsubterms(map_any(Goal), Term1, Term2, [], _).

map_bound(Goal, Old, New, State, State) :-
    nonvar(Old),
    call(Goal, Old, New).

map_any(Goal, Old, New, State, State) :-
    call(Goal, Old, New).

%!  foldsubterms(:Goal, +Term, +State0, -State) is det.
%
%   Threads a state through each outermost subterm for which call(Goal, Sub, Before, After) succeeds.

foldsubterms(Goal, Term, State0, State) :-
    foldsubterms(fold_only(Goal), Term, _, State0, State).

fold_only(Goal, Sub, Sub, State0, State) :-
    call(Goal, Sub, State0, State).

%!  foldsubterms(:Goal, +Term1, ?Term2, +State0, -State) is det.
%
%   Maps and folds at once, with call(Goal, Old, New, Before, After).

foldsubterms(Goal, Term1, Term2, State0, State) :-
    (   call(Goal, Term1, Term2, State0, State)
    ->  true
    ;   \+ compound(Term1)
    ->  Term2 = Term1,
        State = State0
    ;   Term1 = [_|_]
    ->  fold_elements(Term1, Goal, Term2, State0, State)
    ;   is_dict(Term1)
    ->  dict_pairs(Term1, Tag, Pairs1),
        pairs_keys_values(Pairs1, Keys, Values1),
        pairs_keys_values(Pairs2, Keys, Values2),
        dict_pairs(Dict, Tag, Pairs2),
        Term2 = Dict,
        fold_elements(Values1, Goal, Values2, State0, State)
    ;   same_functor(Term1, Term2),
        compound_name_arguments(Term1, _, Args1),
        compound_name_arguments(Term2, _, Args2),
        fold_elements(Args1, Goal, Args2, State0, State)
    ).

fold_elements(List1, Goal, List2, State0, State) :-
    (   List1 == []
    ->  List2 = [],
        State = State0
    ;   nonvar(List1),
        List1 = [X|Xs]
    ->  List2 = [Y|Ys],
        foldsubterms(Goal, X, Y, State0, State1),
        fold_elements(Xs, Goal, Ys, State1, State)
    ;   foldsubterms(Goal, List1, List2, State0, State)
    ).
