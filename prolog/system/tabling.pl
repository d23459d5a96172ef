/*  Tabling: SLG resolution on delimited continuations. The tables are native.

    The first call of a variant runs its clauses to the end, and collects their answers. A call
    that meets a table that is still being filled shifts: the rest of its clause is kept as a
    consumer, and is run for each answer of that table. Callers outside a group of mutually
    dependent tables see answers only when the whole group is complete.

    An owner, owner(Table, Variables, Moded, Update), says where the answers of some clauses go.
    Moded is m(Value) for a mode-directed table, and [] for any other.
*/

:- module(tabling,
          [ (table)/1, untable/1, abolish_all_tables/0, abolish_table_subgoals/1,
            abolish_module_tables/1, abolish_private_tables/0, abolish_shared_tables/0,
            abolish_nonincremental_tables/0, not_exists/1,
            tnot/1, undefined/0, call_delays/2, '$tabled'/1
          ]).

:- meta_predicate table(:), untable(:), abolish_table_subgoals(:).

% declared(Name, Arity, Module, File)
:- dynamic declared/4.
% is_shared(Name, Arity, Module)
:- dynamic is_shared/3.
% moded(Goal, Module, Wanted, Call, Worker, Value, Update): Wanted stands for the moded arguments of
% Goal. Worker has Value in their place, and Call, which names the table, has constants.
:- dynamic moded/7.

% The machine sends each call of a tabled predicate here.
'$tabled'(Module:Goal) :-
    (   moded(Goal, Module, Wanted, Call, Worker, Value, Update)
    ->  check_unbound(Update, Wanted),
        tabled(Module:Call, Module:Worker, m(Value), Update),
        Wanted = Value
    ;   Call = Module:Goal,
        tabled(Call, Call, [], none)
    ).

tabled(Call, Worker, Moded, Update) :-
    '$table_find'(Call, Variables, Found, Table),
    (   Found == new
    ->  setup_call_catcher_cleanup(
            true, evaluate(Call, Worker, owner(Table, Variables, Moded, Update), Status),
            exception(_), '$table_abandon'(Table)),
        answer(Status, Table, Variables, Moded)
    ;   answer(Found, Table, Variables, Moded)
    ).

answer(complete, _, Variables, Moded) :-
    '$table_answers'(Variables, Moded).
answer(incomplete, Table, Variables, Moded) :-
    shift('$table_wait'(Table, Variables, Moded)).
answer(settled, _, _, _).

evaluate(Call, Worker, Owner, Status) :-
    Owner = owner(Table, _, Moded, _),
    '$table_create'(Call, Moded),
    \+ \+ ignore(produce('$call_clauses'(Worker), Owner)),
    resume_consumers(Table, Status).

resume_consumers(Table, Status) :-
    '$table_next'(Table, Next),
    (   Next = consumer(Variables, Moded, Continuation, Owner)
    ->  (   '$table_feed'(Variables, Moded),
            produce(Continuation, Owner),
            fail
        ;   resume_consumers(Table, Status)
        )
    ;   Status = Next
    ).

% Hands each answer of Goal to its owner. Succeeds only when the owner needs no more.
produce(Goal, Owner) :-
    reset(Goal, '$table_wait'(Source, Wanted, WantedModed), Continuation),
    Owner = owner(Table, Variables, Moded, Update),
    (   Continuation \== 0
    ->  '$table_suspend'(Source, Table, consumer(Wanted, WantedModed, Continuation, Owner)),
        fail
    ;   Update == none
    ->  '$table_add'(Table, Variables, Moded)
    ;   '$table_previous'(Table, Variables, m(Old))
    ->  Moded = m(New),
        update(Update, Old, New, Kept),
        '$table_add'(Table, Variables, m(Kept))
    ;   '$table_add'(Table, Variables, Moded)
    ).

update(first, Old, _, Old).
update(last, _, New, New).
update(min, Old, New, Kept) :-
    (   New @< Old
    ->  Kept = New
    ;   Kept = Old
    ).
update(max, Old, New, Kept) :-
    (   New @> Old
    ->  Kept = New
    ;   Kept = Old
    ).
update(sum, Old, New, Sum) :-
    Sum is Old + New.
update(lattice(Join), Old, New, Kept) :-
    once(call(Join, Old, New, Kept)).
update(po(Better), Old, New, Kept) :-
    (   call(Better, Old, New)
    ->  Kept = Old
    ;   Kept = New
    ).
update(each(Updates), Olds, News, Kept) :-
    maplist(update, Updates, Olds, News, Kept).

check_unbound(Update, Wanted) :-
    (   var(Wanted)
    ->  true
    ;   Update = each(Updates)
    ->  maplist(check_unbound, Updates, Wanted)
    ;   throw(error(uninstantiation_error(Wanted),
                    context(_, 'a moded argument of a tabled predicate is an output')))
    ).

%!  table(:Specs) is det.
%
%   Makes predicates remember their answers, so that left recursion ends and no call is computed
%   twice. Specs are separated by commas. Each is Name/Arity, Name//Arity for a grammar rule, or a
%   head whose arguments are modes. An argument that is _, index or + tells answers apart. Of any
%   other only one value is kept: the min, max, first, last or sum, the join by lattice(Name/3), or
%   the best by po(Name/2). In `Specs as Options`, dynamic makes the predicates dynamic too, and
%   variant, opaque, private and shared are accepted. Any other option is refused.

table(Specs) :-
    strip_module(Specs, Module, Plain),
    forall(spec(Plain, Module, Home, Head-Options),
           ( declare(Home, Head), maplist(apply_option(Home, Head), Options) )).

apply_option(Module, Head, Option) :-
    functor(Head, Name, Arity),
    (   Option == (dynamic)
    ->  dynamic(Module:Name/Arity)
    ;   Option == shared
    ->  assertz(is_shared(Name, Arity, Module))
    ;   true
    ).

%!  untable(:Specs) is det.
%
%   Undoes table/1, and drops the predicates' tables.

untable(Specs) :-
    strip_module(Specs, Module, Plain),
    forall(( spec(Plain, Module, Home, Head-_), functor(Head, Name, Arity) ),
           undeclare(Name, Arity, Home)).

% Gives each Head-Options that the specification names.
spec(Spec, _, _, _) :-
    var(Spec),
    !,
    throw(error(instantiation_error, context((table)/1, _))).
spec(Module:Spec, _, Home, Head) :-
    !,
    must_be(atom, Module),
    spec(Spec, Module, Home, Head).
spec([], _, _, _) :-
    !,
    fail.
spec(Specs, Module, Home, Head) :-
    ( Specs = (First, Others) ; Specs = [First|Others] ),
    !,
    (   spec(First, Module, Home, Head)
    ;   spec(Others, Module, Home, Head)
    ).
spec(as(Specs, Given), Module, Home, Head-Options) :-
    !,
    check_options(Given),
    comma_list(Given, Outer),
    spec(Specs, Module, Home, Head-Inner),
    append(Inner, Outer, Options).
spec(Indicator, Module, Module, Head-[]) :-
    ( Indicator = Name/Count, Extra = 0 ; Indicator = Name//Count, Extra = 2 ),
    !,
    must_be(atom, Name),
    must_be(nonneg, Count),
    Arity is Count + Extra,
    functor(Head, Name, Arity).
spec(Head, Module, Module, Head-[]) :-
    must_be(callable, Head).

check_options(Options) :-
    must_be(nonvar, Options),
    (   Options = (First, Others)
    ->  check_options(First),
        check_options(Others)
    ;   memberchk(Options, [variant, private, shared, opaque, dynamic])
    ->  true
    ;   Options == incremental
    ->  unsupported(table_option, incremental,
                    'incremental tabling is not supported; call abolish_all_tables after a change')
    ;   format(atom(Message), "tabling `as ~q` is not supported", [Options]),
        unsupported(table_option, Options, Message)
    ).

declare(Module, Spec) :-
    Spec =.. [Name|Modes],
    length(Modes, Arity),
    moded_arguments(Modes, Module, Asked, Named, Worked, Wanted, Values, Updates),
    undeclare(Name, Arity, Module),
    functor(Head, Name, Arity),
    '$set_tabled'(Module:Head, true),
    (   prolog_load_context(source, File)
    ->  true
    ;   File = []
    ),
    assertz(declared(Name, Arity, Module, File)),
    (   Updates == []
    ->  true
    ;   Goal =.. [Name|Asked],
        Call =.. [Name|Named],
        Worker =.. [Name|Worked],
        (   Updates = [Update]
        ->  Wanted = [One],
            Values = [Value],
            assertz(moded(Goal, Module, One, Call, Worker, Value, Update))
        ;   assertz(moded(Goal, Module, Wanted, Call, Worker, Values, each(Updates)))
        )
    ).

moded_arguments([], _, [], [], [], [], [], []).
moded_arguments([Mode|Modes], Module, [A|Asked], [N|Named], [W|Worked], Wanted, Values, Updates) :-
    (   ( var(Mode) ; Mode == index ; Mode == (+) )
    ->  N = A,
        W = A,
        moded_arguments(Modes, Module, Asked, Named, Worked, Wanted, Values, Updates)
    ;   mode_update(Mode, Module, Update)
    ->  N = [],
        Wanted = [A|MoreWanted],
        Values = [W|MoreValues],
        Updates = [Update|More],
        moded_arguments(Modes, Module, Asked, Named, Worked, MoreWanted, MoreValues, More)
    ;   throw(error(domain_error(tabled_mode, Mode),
                    context((table)/1, 'the modes are _, min, max, first, last, sum, \c
                                        lattice(Name/3) and po(Name/2)')))
    ).

mode_update(Mode, _, Mode) :-
    memberchk(Mode, [min, max, first, last, sum]).
mode_update(-, _, first).
mode_update(lattice(Spec), Module, lattice(Closure)) :-
    closure(Spec, 3, Module, Closure).
mode_update(po(Spec), Module, po(Closure)) :-
    closure(Spec, 2, Module, Closure).

closure(Spec, Arity, Context, Module:Name) :-
    strip_module(Context:Spec, Module, Plain),
    (   atom(Plain)
    ->  Name = Plain
    ;   compound(Plain),
        ( Plain = Name/Arity -> atom(Name) ; Plain \= _/_, functor(Plain, Name, Arity) )
    ).

undeclare(Name, Arity, Module) :-
    (   retract(declared(Name, Arity, Module, _))
    ->  functor(Head, Name, Arity),
        retractall(is_shared(Name, Arity, Module)),
        retractall(moded(Head, Module, _, _, _, _, _)),
        '$table_abolish'(Module:Head),
        '$set_tabled'(Module:Head, false)
    ;   true
    ).

% Any table may rest on a clause that has just changed.
:- multifile system:'$on_reload'/1.
system:'$on_reload'(File) :-
    abolish_all_tables,
    forall(declared(Name, Arity, Module, File), undeclare(Name, Arity, Module)).

%!  abolish_all_tables is det.
%
%   Forgets all tabled answers, so that the next calls see the clauses as they are now.

abolish_all_tables :-
    '$table_abolish'(_).

%!  abolish_nonincremental_tables is det.
%
%   The same as abolish_all_tables/0, since no table is incremental.

abolish_nonincremental_tables :-
    abolish_all_tables.

%!  abolish_module_tables(+Module) is det.
%!  abolish_shared_tables is det.
%!  abolish_private_tables is det.
%
%   Forgets the answers of the predicates of Module, of those tabled `as shared`, or of the others.

abolish_module_tables(Module) :-
    must_be(atom, Module),
    forall(declared(Name, Arity, Module, _), abolish_tables_of(Name, Arity, Module)).

abolish_shared_tables :-
    forall(is_shared(Name, Arity, Module), abolish_tables_of(Name, Arity, Module)).

abolish_private_tables :-
    forall(( declared(Name, Arity, Module, _), \+ is_shared(Name, Arity, Module) ),
           abolish_tables_of(Name, Arity, Module)).

abolish_tables_of(Name, Arity, Module) :-
    functor(Head, Name, Arity),
    '$table_abolish'(Module:Head).

%!  abolish_table_subgoals(:Goal) is det.
%
%   Forgets the answers of each tabled call that unifies with Goal.

abolish_table_subgoals(Qualified) :-
    strip_module(Qualified, _, Goal),
    must_be(callable, Goal),
    (   '$definition_module'(Qualified, Module)
    ->  (   moded(Goal, Module, _, Call, _, _, _)
        ->  '$table_abolish'(Module:Call)
        ;   '$table_abolish'(Module:Goal)
        )
    ;   true
    ).

%!  tnot(:Goal) is det.
%!  not_exists(:Goal) is det.
%!  undefined is det.
%!  call_delays(:Goal, -Condition) is det.
%
%   Well-founded negation is not supported, and these raise an error that says so. \+ negates a
%   tabled goal that does not depend on its caller.

tnot(_) :- no_well_founded_negation(tnot/1).
not_exists(_) :- no_well_founded_negation(not_exists/1).
undefined :- no_well_founded_negation(undefined/0).
call_delays(_, _) :- no_well_founded_negation(call_delays/2).

no_well_founded_negation(Culprit) :-
    unsupported(supported_predicate, Culprit,
                'well-founded negation is not supported; \\+ works if no recursion goes through it').

unsupported(Domain, Culprit, Message) :-
    throw(error(domain_error(Domain, Culprit), context(_, Message))).
