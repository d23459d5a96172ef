% Small built-ins of SWI-Prolog that follow from others, and declarations that need no action here.

:- module('$portability',
          [ nth_clause/3, clause_property/2, copy_predicate_clauses/2, write_length/3,
            prolog_current_choice/1, prolog_cut_to/1, license/1, license/2, compile_predicates/1,
            redefine_system_predicate/1, require/1, predicate_options/3,
            compiling/0, trim_heap/0, set_prolog_gc_thread/1
          ]).

:- meta_predicate
    nth_clause(:, ?, ?), copy_predicate_clauses(:, :), compile_predicates(:), require(:).

%!  nth_clause(:Head, ?Number, ?Reference) is nondet.
%
%   Reference refers to the clause with this Number, from 1, in the predicate of Head.

nth_clause(Module:Head, Number, Reference) :-
    (   var(Head)
    ->  must_be(nonvar, Reference),
        clause(Module:Instance, _, Reference),
        same_functor(Instance, Head)
    ;   true
    ),
    same_functor(Head, General),
    (   ( integer(Number), Number > 0 ; var(Number), nonvar(Reference) )
    ->  once(clause(Module:General, _, First)),
        '$numbered_clause'(First, Number, Reference)
    ;   call_nth(clause(Module:General, _, Reference), Number)
    ).

%!  clause_property(+Reference, ?Property) is nondet.
%
%   Property is predicate(Module:Name/Arity), module(Module), file(File), source(File),
%   line_count(Line), fact or erased. The size of a clause is not supported.

clause_property(Reference, Property) :-
    must_be(nonvar, Reference),
    (   nonvar(Property),
        Property = size(_)
    ->  refuse(supported_property, Property, 'the size of a clause is not supported')
    ;   clause(Module:Head, Body, Reference)
    ->  functor(Head, Name, Arity),
        (   Body == true -> Rest = [fact] ; Rest = [] ),
        (   '$clause_place'(Reference, File:Line)
        ->  Place = [file(File), source(File), line_count(Line)]
        ;   Place = []
        ),
        append(Place, [predicate(Module:Name/Arity), module(Module)|Rest], Properties),
        (   var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) )
    ;   Property = erased
    ).

refuse(Domain, Culprit, Message) :-
    throw(error(domain_error(Domain, Culprit), context(_, Message))).

%!  copy_predicate_clauses(:From, :To) is det.
%
%   Adds the clauses of the predicate From to To, which is dynamic or new. Both are Name/Arity.

copy_predicate_clauses(From, To) :-
    defined_head(From, Home:Head),
    indicator_head(To, Module:Target),
    Head =.. [_|Arguments],
    functor(Target, Name, Arity),
    (   Target =.. [_|Arguments]
    ->  true
    ;   domain_error(procedure, To)
    ),
    (   current_predicate(Module:Name/Arity),
        \+ predicate_property(Module:Target, dynamic)
    ->  permission_error(modify, static_procedure, Name/Arity)
    ;   dynamic(Module:Name/Arity)
    ),
    forall(clause(Home:Head, Body),
           (   ( Home == Module ; Body == true )
           ->  assertz(Module:(Target :- Body))
           ;   assertz(Module:(Target :- Home:Body))
           )).

indicator_head(Qualified, Module:Head) :-
    strip_module(Qualified, Context, Indicator),
    must_be(nonvar, Indicator),
    (   ( Indicator = Named/Count, Extra = 0 ; Indicator = Named//Count, Extra = 2 )
    ->  strip_module(Context:Named, Module, Name),
        must_be(atom, Name),
        must_be(nonneg, Count),
        Arity is Count + Extra,
        functor(Head, Name, Arity)
    ;   type_error(predicate_indicator, Indicator)
    ).

defined_head(Indicator, Module:Head) :-
    indicator_head(Indicator, Module:Head),
    (   predicate_property(Module:Head, defined)
    ->  true
    ;   functor(Head, Name, Arity),
        existence_error(procedure, Module:Name/Arity)
    ).

%!  write_length(@Term, -Length, +Options) is semidet.
%
%   write_term/2 writes Length characters for Term. Fails if that passes the option max_length(Most).

write_length(Term, Length, Options) :-
    select_option(max_length(Most), Options, WriteOptions, inf),
    format(string(Text), '~W', [Term, WriteOptions]),
    string_length(Text, Length),
    Length =< Most.

%!  prolog_current_choice(-Choice) is det.
%
%   Choice stands for the newest choice point, for prolog_cut_to/1.

prolog_current_choice(Choice) :-
    '$cut_level'(Choice).

%!  prolog_cut_to(+Choice) is det.
%
%   Removes the choice points that are newer than Choice. An interpreter can run a cut with it.

prolog_cut_to(Choice) :-
    must_be(nonneg, Choice),
    '$cut'(Choice).

%!  license(+Licence) is det.
%!  license(+Licence, +Component) is det.
%
%   States the licence of a file, for its readers. Has no effect.

license(Licence) :- must_be(atom, Licence).
license(Licence, _) :- license(Licence).

%!  compile_predicates(:Indicators) is det.
%
%   Makes the dynamic predicates of this list static, with the clauses that they have now.

compile_predicates(Module:Indicators) :-
    must_be(list, Indicators),
    forall(member(Indicator, Indicators),
           ( defined_head(Module:Indicator, Head), '$make_static'(Head) )).

%!  redefine_system_predicate(+Head) is det.
%
%   Is never needed: a program may define any predicate that the standard does not. A clause for
%   one of the standard's is a permission error, also after this declaration.

redefine_system_predicate(Head) :- must_be(callable, Head).

%!  require(:Indicators) is det.
%
%   Checks that each predicate of a list or a conjunction is defined, built in or in a library.
%
%   @error existence_error(procedure, Indicator) for the first that is not.

require(Module:Indicators) :-
    must_be(nonvar, Indicators),
    (   ( Indicators == [] ; Indicators = [_|_] )
    ->  must_be(list, Indicators),
        List = Indicators
    ;   comma_list(Indicators, List)
    ),
    forall(member(Indicator, List), defined_head(Module:Indicator, _)).

%!  compiling is semidet.
%
%   Fails, since no source is ever compiled to a file.

compiling :- fail.

%!  trim_heap is det.
%!  set_prolog_gc_thread(+Status) is det.
%
%   Hints about memory, which have no effect.

trim_heap.
set_prolog_gc_thread(Status) :- must_be(oneof([true, false, stop]), Status).

%!  predicate_options(+Indicator, +Position, +Options) is det.
%
%   States which options a predicate takes, for its readers. Has no effect.

predicate_options(_, _, Options) :- must_be(list, Options).
