/*  Tabling: SLG resolution on delimited continuations. The tables are native.

    The first call of a variant runs its clauses to the end, and collects their answers. A call
    that meets a table that is still being filled shifts: the rest of its clause is kept as a
    consumer, and is run for each answer of that table. Callers outside a group of mutually
    dependent tables see answers only when the whole group is complete.

    An owner, owner(Table, Variables, Moded, Update), says where the answers of some clauses go.
    Moded is m(Value) for a mode-directed table, and [] for any other.
*/

:- module('$tabling',
          [ (table)/1, untable/1, abolish_all_tables/0, abolish_table_subgoals/1,
            abolish_module_tables/1, abolish_private_tables/0, abolish_shared_tables/0,
            abolish_nonincremental_tables/0, current_table/2, incr_invalidate_call/1,
            incr_invalidate_calls/1, tnot/1, not_exists/1, '$tabled'/1, '$tabled_in'/2, '$table_loop'/3,
            '$table_rules'/2
          ]).

:- meta_predicate
    table(:), untable(:), abolish_table_subgoals(:), current_table(:, -), incr_invalidate_call(:),
    incr_invalidate_calls(:), tnot(:), not_exists(:).

% declared(Name, Arity, Module, File)
:- dynamic declared/4.
% is_shared(Name, Arity, Module)
:- dynamic is_shared/3.
% special(Goal, Module, Kind), where Kind is subsumptive or moded(Wanted, Call, Worker, Value,
% Update). Wanted stands for the moded arguments of Goal. Worker has Value in their place, and
% Call, which names the table, has constants.
:- dynamic special/3.

% The machine sends each call of a tabled predicate here.
'$tabled'(Call) :-
    Call = Module:Goal,
    (   special(Goal, Module, Kind)
    ->  special_call(Kind, Module, Goal)
    ;   tabled(Call, Call, [], none)
    ).

% A module_transparent predicate has tables of its own for each module that calls it.
'$tabled_in'(Module:Goal, Context) :-
    (   special(Goal, Module, moded(Wanted, Call, Worker, Value, Update))
    ->  special_call(moded(Wanted, '$transparent'(Module:Call, Context),
                           '$transparent'(Module:Worker, Context), Value, Update),
                     '$modules', _)
    ;   '$tabled'('$modules':'$transparent'(Module:Goal, Context))
    ).

special_call(moded(Wanted, Call, Worker, Value, Update), Module, _) :-
    check_unbound(Update, Wanted),
    tabled(Module:Call, Module:Worker, m(Value), Update),
    Wanted = Value.
special_call(subsumptive, Module, Goal) :-
    Call = Module:Goal,
    (   '$table_find'(Call, _, new, _),
        '$table_calls'(Call, 16, Calls),
        member(General, Calls),
        subsumes_term(General, Call)
    ->  '$table_find'(General, Variables, Found, Table),
        General = Call,
        (   Found == complete
        ->  '$table_matches'(Variables, [])
        ;   answer(Found, Table, Variables, [])
        )
    ;   tabled(Call, Call, [], none)
    ).

tabled(Call, Worker, Moded, Update) :-
    '$table_find'(Call, Variables, Found, Table),
    (   Found == new
    ->  fill(Call, Worker, owner(Table, Variables, Moded, Update), Status),
        answer(Status, Table, Variables, Moded)
    ;   answer(Found, Table, Variables, Moded)
    ).

answer(complete, _, Variables, Moded) :-
    '$table_answers'(Variables, Moded).
answer(incomplete, Table, Variables, Moded) :-
    '$table_wait'(Table, Variables, Moded, _).
answer(settled, _, _, _).

fill(Call, Worker, Owner, Status) :-
    Owner = owner(Table, _, _, _),
    '$with_cleanup'(evaluate(Call, Worker, Owner, Status), exception(_), '$table_abandon'(Table), []).

evaluate(Call, Worker, Owner, Status) :-
    Owner = owner(Table, _, Moded, _),
    '$table_create'(Call, Moded),
    \+ \+ ignore(( '$set_delays'([]), produce('$call_clauses'(Worker), Owner) )),
    resume_consumers(Table, Status).

resume_consumers(Table, Status) :-
    '$table_next'(Table, Next),
    (   Next = consumer(Wait, Delays, Continuation, Owner)
    ->  (   Wait = '$table_wait'(Source, Variables, Moded, How),
            resume(How, Source, Variables, Moded, Delays, Continuation, Owner),
            fail
        ;   resume_consumers(Table, Status)
        )
    ;   Status = Next
    ).

resume(plain, _, Variables, Moded, Delays, Continuation, Owner) :-
    '$set_delays'(Delays),
    produce('$table_resume'(Variables, Moded, Continuation), Owner).
resume(scoped, _, Variables, Moded, Delays, Continuation, Owner) :-
    '$set_delays'(Delays),
    '$table_feed'(Variables, Moded),
    produce(Continuation, Owner).
resume(negative, Source, _, _, Delays, Continuation, Owner) :-
    '$set_delays'([Source|Delays]),
    produce(Continuation, Owner).

% Hands each answer of Goal to its owner. Succeeds only when the owner needs no more.
produce(Goal, Owner) :-
    Wait = '$table_wait'(_, _, _, _),
    reset(Goal, Wait, Continuation),
    Owner = owner(Table, Variables, Moded, Update),
    (   Continuation \== 0
    ->  Wait = '$table_wait'(Source, _, _, How),
        '$delays'(Delays),
        '$table_suspend'(Source, Table, How, consumer(Wait, Delays, Continuation, Owner)),
        fail
    ;   Update == none
    ->  '$table_add'(Table, Variables, Moded)
    ;   '$table_previous'(Table, Variables, m(Old))
    ->  Moded = m(New),
        update(Update, Old, New, Kept),
        '$table_add'(Table, Variables, m(Kept))
    ;   '$table_add'(Table, Variables, Moded)
    ).

% Call cannot be waited for where it stands. Loop has the first calls that depend on each other.
'$table_loop'(Action, Call, Loop) :-
    maplist(shown_call, [Call|Loop], [Shown|Members]),
    atomic_list_concat(Members, ', ', Text),
    loop_advice(Action, Advice),
    format(atom(Message), "~w waits for its own caller, in the loop of ~w; ~w",
           [Shown, Text, Advice]),
    throw(error(permission_error(Action, incomplete_table, Call), context(_, Message))).

shown_call(_:Goal, Text) :-
    copy_term(Goal, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    format(atom(Text), "~W", [Copy, [quoted(true), numbervars(true), max_depth(8)]]).

loop_advice(negate, '\\+, if-then-else, forall/2 and aggregates need all its answers, \c
                     so negate it with tnot/1').
loop_advice(aggregate, 'findall/3 and its kin need all its answers, so use a min, max or \c
                        sum mode, or tnot/1 to negate it').
loop_advice(isolate, 'a transaction or a snapshot cannot begin inside such a loop').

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
%   the best by po(Name/2).
%
%   A table is filled again when it is called after a change to something that it read. In `Specs
%   as Options`, opaque keeps the answers instead, dynamic makes the predicates dynamic too, and
%   subsumptive lets a call use the table of a more general one. The options incremental, variant,
%   private and shared are accepted. Any other option, or a wrong mode, is an error, and the
%   predicates are tabled without it.

table(Specs) :-
    strip_module(Specs, Module, Plain),
    findall(Refusal,
            ( spec(Plain, Module, Home, Head-Options),
              declare(Home, Head, Options, Refusal),
              nonvar(Refusal)
            ),
            Refusals),
    (   Refusals = [First|_]
    ->  throw(First)
    ;   true
    ).

apply_option(Module, Head, Option) :-
    functor(Head, Name, Arity),
    (   Option == (dynamic)
    ->  dynamic(Module:Name/Arity)
    ;   Option == subsumptive
    ->  assertz(special(Head, Module, subsumptive))
    ;   Option == opaque
    ->  '$set_tabled'(Module:Head, true, true)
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
    phrase(options(Given), Outer),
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

options(Options) -->
    (   { nonvar(Options), Options = (First, Others) }
    ->  options(First),
        options(Others)
    ;   [Options]
    ).

refusal(Option, error(instantiation_error, context((table)/1, _))) :-
    var(Option),
    !.
refusal(Option, error(domain_error(table_option, Option), context(_, Message))) :-
    \+ memberchk(Option, [variant, subsumptive, incremental, opaque, dynamic, private, shared]),
    format(atom(Message), "tabling `as ~q` is not supported; the predicate is tabled without it",
           [Option]).

% Refusal is bound to the error if a mode or an option is left out.
declare(Module, Spec, Options, Refusal) :-
    Spec =.. [Name|Modes],
    length(Modes, Arity),
    undeclare(Name, Arity, Module),
    functor(Head, Name, Arity),
    '$set_tabled'(Module:Head, true, false),
    (   prolog_load_context(source, File)
    ->  true
    ;   File = []
    ),
    assertz(declared(Name, Arity, Module, File)),
    WrongMode = error(domain_error(tabled_mode, _), _),
    catch(declare_modes(Module, Name, Modes), WrongMode, Refusal = WrongMode),
    maplist(apply_option(Module, Head), Options),
    ignore(( member(Option, Options), refusal(Option, Refusal) )).

declare_modes(Module, Name, Modes) :-
    moded_arguments(Modes, Module, Asked, Named, Worked, Wanted, Values, Updates),
    (   Updates == []
    ->  true
    ;   Goal =.. [Name|Asked],
        Call =.. [Name|Named],
        Worker =.. [Name|Worked],
        (   Updates = [Update]
        ->  Wanted = [One],
            Values = [Value],
            assertz(special(Goal, Module, moded(One, Call, Worker, Value, Update)))
        ;   assertz(special(Goal, Module, moded(Wanted, Call, Worker, Values, each(Updates))))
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
        retractall(special(Head, Module, _)),
        '$table_abolish'(Module:Head),
        '$set_tabled'(Module:Head, false, false)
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
%   The same as abolish_all_tables/0. Programs call it to be rid of answers that may rest on
%   something other than clauses, and any table may.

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
    (   table_call(Qualified, Call)
    ->  '$table_abolish'(Call)
    ;   true
    ).

% Call names the table that a goal would have.
table_call(Qualified, Module:Call) :-
    strip_module(Qualified, _, Goal),
    must_be(callable, Goal),
    '$definition_module'(Qualified, Module),
    (   special(Goal, Module, moded(_, Named, _, _, _))
    ->  Call = Named
    ;   Call = Goal
    ).

%!  incr_invalidate_calls(:Goal) is det.
%!  incr_invalidate_call(:Goal) is det.
%
%   Says that something has changed that tables cannot see, such as a host predicate's data or a
%   global variable. Drops the tables whose calls unify with Goal, and makes each table that has
%   used Goal's predicate, tabled or dynamic, out of date.

incr_invalidate_calls(Goal) :-
    abolish_table_subgoals(Goal),
    '$table_outdate'(Goal).

incr_invalidate_call(Goal) :-
    incr_invalidate_calls(Goal).

%!  current_table(:Goal, -Table) is nondet.
%
%   A variant of Goal has a table that is not out of date, and Table is an opaque name for it. If
%   Goal is unbound, it is each such call in turn.

current_table(Qualified, '$table'(Call)) :-
    strip_module(Qualified, Context, Plain),
    (   nonvar(Plain),
        Plain = Module:Goal
    ->  true
    ;   Module:Goal = Context:Plain
    ),
    (   ( var(Goal) ; var(Module) )
    ->  copy_term(Goal, Asked),
        '$table_calls'(Module:Goal, 0xffffffff, Calls),
        member(Call, Calls),
        Call = Module:Named,
        Module \== tabling,
        (   special(General, Module, moded(_, Named, _, _, _))
        ->  true
        ;   General = Named
        ),
        ( var(Asked) -> true ; Asked =@= General ),
        Goal = General
    ;   table_call(Module:Goal, Call),
        '$table_find'(Call, _, Status, _),
        Status \== new
    ).

%!  tnot(:Goal) is semidet.
%
%   Well-founded negation of a tabled Goal. Fails if Goal has a true answer, is true if it has no
%   answer, and is undefined otherwise. Goal may depend on the caller.
%
%   @error permission_error(tnot, non_tabled_procedure, Name/Arity) if Goal is not tabled.

tnot(Qualified) :-
    strip_module(Qualified, Context, Goal),
    (   '$tabled_module'(Context:Goal, Module)
    ->  negate_tabled(Module, Goal)
    ;   functor(Goal, Name, Arity),
        throw(error(permission_error(tnot, non_tabled_procedure, Name/Arity),
                    context(tnot/1, 'table it, or use not_exists/1')))
    ).

%!  not_exists(:Goal) is semidet.
%
%   As tnot/1, for any Goal.

not_exists(Qualified) :-
    strip_module(Qualified, Context, Goal),
    (   '$tabled_module'(Context:Goal, Module)
    ->  negate_tabled(Module, Goal)
    ;   negate('$tabling':tabled_call(Context:Goal))
    ).

tabled_call(Goal) :-
    call(Goal).

negate_tabled(Module, Goal) :-
    (   special(Goal, Module, moded(_, _, _, _, _))
    ->  negate('$tabling':tabled_call(Module:Goal))
    ;   negate(Module:Goal)
    ).

negate(Call) :-
    '$table_find'(Call, Variables, Found, Table),
    (   Found == new
    ->  fill(Call, Call, owner(Table, Variables, [], none), Status),
        negation(Status, Table)
    ;   negation(Found, Table)
    ).

negation(complete, _) :-
    '$table_negate'.
negation(incomplete, Table) :-
    '$table_wait'(Table, [], [], negative).

% Rules has Instance-Literals for each derivation of an undefined answer of Call.
'$table_rules'(Call, Rules) :-
    '$table_find'(Call, Variables, Found, Table),
    (   Found == new
    ->  fill(Call, Call, owner(Table, Variables, [], none), Status)
    ;   Status = Found
    ),
    (   Status == complete
    ->  '$table_residual'(Rules)
    ;   Rules = []
    ).
