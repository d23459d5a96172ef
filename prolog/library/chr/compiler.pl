% Compiles the rules of one file to clauses.
%
% A called constraint is active: it tries each head that it could match, in order. Each such occurrence
% is a predicate that matches the head, and has one loop for each of the other heads, inside one another.
% The active constraint gets its entry in the store only when a body is to run beside it, or at the end.

:- module(chr_compiler, [compiled/6]).
:- autoload_only([]).

:- use_module(library(chr/matching)).

% compiled(+Source, +Module, +Constraints, +Rules, +Options, -Clauses)
compiled(Source, Module, Constraints, Rules, Options, Clauses) :-
    format(atom(Key), '$chr ~w ~w', [Module, Source]),
    foldl(symbol(Key), Constraints, Symbols, 2, _),
    findall(Occurrence, occurrence(Rules, Occurrence), Occurrences),
    maplist(planned, Occurrences, All),
    maplist(note_lookups(All), Symbols),
    map_list_to_pairs(symbol_of_plan, All, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Plans),
    is_debugged(Options, Debug),
    (   memberchk(check_guard_bindings=Check, Options) -> true ; Check = on ),
    Program = program(Key, Module, Symbols, Debug, Check),
    findall(symbol(Symbol, Lookups), member(symbol(Symbol, _, _, _, Lookups, _), Symbols), Described),
    findall(Clause,
            ( member(Part, [woken, entry, insertion, removal, occurrences]),
              member(Symbol, Symbols),
              clause_of(Part, Program, Symbol, Plans, Place-Plain),
              placed(Place, Plain, Clause)
            ),
            Compiled),
    Clauses = [chr_store:program(Key, Module, Described)|Compiled].

is_debugged(Options, Debug) :-
    (   member(Option, Options),
        memberchk(Option-Debug, [(debug=on)-true, (debug=off)-false, (optimize=full)-false])
    ->  true
    ;   Debug = true
    ).

placed(File:Line, Clause, '$source_location'(File, Line):Clause).

% symbol(Name/Arity, Number, Kind, Modes, Lookups, Place)
symbol(Key, Place-constraint(Symbol, Modes), symbol(Symbol, Number, Kind, Modes, _, Place), Number, Next) :-
    format(atom(Kind), '~w ~q', [Key, Symbol]),
    Next is Number + 1.

symbol_of(program(_, _, Symbols, _, _), Constraint, Symbol) :-
    functor(Constraint, Name, Arity),
    Symbol = symbol(Name/Arity, _, _, _, _, _),
    memberchk(Symbol, Symbols).

% A head is Position-head(Constraint, Fate, Activity). The removed heads of a rule come first.
occurrence(Rules, occurrence(rule(Number, Label, Place, History, Guard, Body), Active, Others)) :-
    nth1(Number, Rules, Place-rule(Name, Heads, History, Guard, Body)),
    (   Name = named(Label) -> true ; Label = Number ),
    foldl(numbered, Heads, Numbered, 1, _),
    select(Active, Numbered, Others),
    Active = _-head(_, _, active).

numbered(Head, Position-Head, Position, Next) :-
    Next is Position + 1.

% A partner is partner(Head, Positions), and is looked up by its arguments at those positions.
planned(occurrence(Rule, Active, Others), plan(Rule, Active, Partners)) :-
    term_variables(Active, Known),
    in_join_order(Others, Known, Partners).

in_join_order([], _, []).
in_join_order([Head|Heads], Known, [partner(Best, Positions)|Partners]) :-
    maplist(ranked(Known), [Head|Heads], Ranked),
    keysort(Ranked, [_-(Best-Positions)|_]),
    Best = Position-_,
    selectchk(Position-_, [Head|Heads], Rest),
    term_variables(Known-Best, More),
    in_join_order(Rest, More, Partners).

% A head that shares a variable with those before it comes before one that has only constants.
ranked(Known, Head, Rank-(Head-Positions)) :-
    Head = _-head(Constraint, _, _),
    findall(Position, known_argument(Constraint, Known, Position, _), Positions),
    (   known_argument(Constraint, Known, _, Argument), \+ ground(Argument) -> Rank = 0 ; Rank = 1 ).

known_argument(Constraint, Known, Position, Argument) :-
    compound(Constraint),
    arg(Position, Constraint, Argument),
    is_known(Argument, Known).

note_lookups(Plans, symbol(Name/Arity, _, _, _, Lookups, _)) :-
    findall(Positions,
            ( member(plan(_, _, Partners), Plans),
              member(partner(_-head(Constraint, _, _), Positions), Partners),
              Positions \== [],
              functor(Constraint, Name, Arity)
            ),
            All),
    sort(All, Lookups).

% An active constraint is active(Arguments, Entry, Id, Store). Entry and Id are unbound until it is stored.
new_active(symbol(_/Arity, _, _, _, _, _), active(Arguments, _, _, _)) :-
    length(Arguments, Arity).

constraint_of(symbol(Name/_, _, _, _, _, _), active(Arguments, _, _, _), Constraint) :-
    Constraint =.. [Name|Arguments].

plans_of(symbol(Name/Arity, _, _, _, _, _), Plans, Own) :-
    (   memberchk(Name/Arity-Found, Plans) -> Own = Found ; Own = [] ).

symbol_of_plan(plan(_, _-head(Head, _, _), _), Name/Arity) :-
    functor(Head, Name, Arity).

clause_of(woken, Program, Symbol, Plans, Place-(chr_store:woken(Kind, Request) :- Body)) :-
    Program = program(Key, Module, _, _, _),
    Symbol = symbol(_, Number, Kind, _, _, Place),
    new_active(Symbol, Active),
    constraint_of(Symbol, Active, Constraint),
    Active = active(_, Entry, Id, Store),
    plans_of(Symbol, Plans, Own),
    next_occurrence(Own, Program, Symbol, Active, First),
    told(Program, Store, 'Wake', Constraint, Tell),
    Body = (   Request = Step-Entry
           ->  chr_store:store(Key, Store),
               (   Step == index
               ->  chr_store:index_woken(Store, Number, Entry)
               ;   Entry = s(Id, _, _, Constraint, _, _),
                   Tell,
                   First
               )
           ;   Request = module(Module)
           ).
clause_of(entry, Program, Symbol, Plans, Place-(Constraint :- chr_store:store(Key, Store), Start)) :-
    Program = program(Key, _, _, _, _),
    Symbol = symbol(_, _, _, _, _, Place),
    new_active(Symbol, Active),
    constraint_of(Symbol, Active, Constraint),
    arg(4, Active, Store),
    started(Program, Plans, Constraint, Store, Start).
clause_of(insertion, _, Symbol, Plans, Place-(Head :- Body)) :-
    Symbol = symbol(_, Number, Kind, Modes, _, Place),
    new_active(Symbol, Active),
    constraint_of(Symbol, Active, Constraint),
    Active = active(Arguments, Entry, Id, Store),
    insertion(Symbol, Active, Head),
    indexes(Symbol, Constraint, Indexes, Sure, Bits),
    maplist(key_added(All, Entry), Sure, Additions),
    foldl(open_argument, Modes, Arguments, Unground, []),
    (   head_in(Plans, Constraint, _, rule(none, _))
    ->  include(is_read(Plans, Constraint), Unground, Open)
    ;   Open = Unground
    ),
    (   Open == []
    ->  Watching = []
    ;   same_length(Sure, Indexes)
    ->  Watching = [term_variables(Open, Variables), chr_store:attach_all(Variables, Entry)]
    ;   Watching = [ term_variables(Open, Variables), chr_store:attach_all(Variables, Entry),
                     chr_store:index(Indexes, Variables, All, Entry, Term, Bits)
                   ]
    ),
    append([ [ chr_store:new_id(Store, Id), Term = Constraint, Entry = s(Id, alive, Kind, Term, [], Bits),
               arg(Number, Store, Part), Part = symbol(All, Indexes)
             ],
             Additions, [All = bucket(Older, _), setarg(1, All, [Entry|Older])], Watching
           ],
           Goals),
    conjunction(Goals, Body).
clause_of(removal, _, Symbol, _, Place-(Head :- Body)) :-
    Symbol = symbol(_, Number, Kind, _, _, Place),
    new_active(Symbol, Active),
    constraint_of(Symbol, Active, Constraint),
    Head =.. [Kind, Store, Entry],
    indexes(Symbol, Constraint, Indexes, Sure, _),
    (   same_length(Sure, Indexes)
    ->  maplist(key_removed, Sure, Removals),
        Unindexing = [Part = symbol(All, Indexes), Entry = s(_, _, _, Constraint, _, _)|Removals]
    ;   Unindexing = [Part = symbol(All, Any), Entry = s(_, _, _, Term, _, Bits), chr_store:unindex(Any, Term, Bits)]
    ),
    append([[setarg(2, Entry, removed), arg(Number, Store, Part)], Unindexing, [chr_store:note_removal(All)]], Goals),
    conjunction(Goals, Body).
clause_of(occurrences, Program, Symbol, Plans, Place-Clause) :-
    plans_of(Symbol, Plans, Own),
    append(_, [Plan|Later], Own),
    Plan = plan(rule(_, _, Place, _, _, _), _, _),
    new_active(Symbol, Active),
    next_occurrence(Later, Program, Symbol, Active, Next),
    phrase(occurrence_clauses(in(Program, Plans, Symbol, Active, Plan), Next), Clauses),
    member(Clause, Clauses).

% Pattern is a head for this constraint, in a rule whose heads and guard make up Conditions.
head_in(Plans, Constraint, Pattern, rule(History, Guard-Heads)) :-
    functor(Constraint, Name, Arity),
    member(_-Own, Plans),
    member(plan(rule(_, _, _, History, Guard, _), Active, Partners), Own),
    maplist(arg(1), Partners, Others),
    Heads = [Active|Others],
    member(_-head(Pattern, _, _), Heads),
    functor(Pattern, Name, Arity).

% Only without a history does it show if a constraint is woken by an argument that no rule looks at.
is_read(Plans, Constraint, Argument) :-
    once(( arg(Position, Constraint, Same), Same == Argument )),
    head_in(Plans, Constraint, Pattern, rule(_, Conditions)),
    arg(Position, Pattern, Written),
    \+ ( var(Written), occurrences_of_var(Written, Conditions, 1) ),
    !.

insertion(symbol(_, _, Kind, _, _, _), active(Arguments, Entry, Id, Store), Goal) :-
    append(Arguments, [Entry, Id, Store], All),
    Goal =.. [Kind|All].

% Sure has Index-Key for the indexes whose key is declared ground, and Bits has their bits.
indexes(symbol(_, _, _, Modes, Lookups, _), Constraint, Indexes, Sure, Bits) :-
    same_length(Lookups, Indexes),
    foldl(if_sure(Modes, Constraint), Lookups, Indexes, Sure-0-1, []-Bits-_).

if_sure(Modes, Constraint, Positions, Index, Sure-Bits0-Bit, Rest-Bits-Next) :-
    Next is 2 * Bit,
    (   forall(member(Position, Positions), nth1(Position, Modes, (+)-_))
    ->  chr_store:key(Positions, Constraint, Key),
        Sure = [Index-Key|Rest],
        Bits is Bits0 + Bit
    ;   Sure-Bits = Rest-Bits0
    ).

key_added(All, Entry, Index-Key, chr_store:add_key(Index, Key, All, Entry)).

key_removed(Index-Key, chr_store:remove_key(Index, Key)).

% The goal that calls a constraint, given the store.
started(Program, Plans, Constraint, Store, Goal) :-
    symbol_of(Program, Constraint, Symbol),
    Constraint =.. [_|Arguments],
    plans_of(Symbol, Plans, Own),
    next_occurrence(Own, Program, Symbol, active(Arguments, _, _, Store), First),
    (   Program = program(_, Module, _, true, _)
    ->  Symbol = symbol(Indicator, _, _, Modes, _, _),
        foldl(type_check(Module, Indicator), Modes, Arguments, Checks, []),
        told(Program, Store, 'Call', Constraint, Tell),
        append(Checks, [Tell, First], Goals),
        conjunction(Goals, Goal)
    ;   Goal = First
    ).

type_check(Module, Indicator, _-Type, Argument) -->
    (   { Type == any } -> [] ; [chr_types:check(Type, Module, Argument, Indicator)] ).

told(Program, Store, Event, Subject, Goal) :-
    (   arg(4, Program, true)
    ->  Goal = ( arg(1, Store, Shared), ( Shared = shared(false, _) -> true ; chr_store:tell(Event, Subject) ) )
    ;   Goal = true
    ).

next_occurrence([], Program, Symbol, Active, Goal) :-
    storing(Program, Symbol, Active, Goal).
next_occurrence([Plan|_], _, _, active(Arguments, Entry, Id, Store), Goal) :-
    append(Arguments, [Entry, Id, Store], All),
    goal_of(Plan, 0, All, Goal).

% A backtrace shows a name of this form as the rule's.
goal_of(plan(rule(Number, Label, _, _, _, _), Position-head(Head, _, _), _), Level, Arguments, Goal) :-
    functor(Head, Name, Arity),
    term_hash(Name/Arity, Hash),
    format(atom(Predicate), '$rule ~w ~d.~d.~d.~d', [Label, Hash, Number, Position, Level]),
    Goal =.. [Predicate|Arguments].

storing(Program, Symbol, Active, ( var(Entry) -> Tell, Insert ; true )) :-
    Active = active(_, Entry, _, Store),
    constraint_of(Symbol, Active, Constraint),
    told(Program, Store, 'Insert', Constraint, Tell),
    insertion(Symbol, Active, Insert).

open_argument(Mode-_, Argument) -->
    (   { Mode == (+) } -> [] ; [Argument] ).

% A match is match(Head, Entry, Id, Term, Onward). Onward tries the next candidate for that head.
occurrence_clauses(In, Next) -->
    { In = in(_, _, Symbol, Active, Plan),
      Plan = plan(_, Head, Partners),
      Head = _-head(Pattern, _, _),
      Active = active(Arguments, Entry, Id, Store),
      append(Arguments, [Entry, Id, Store], Carried),
      goal_of(Plan, 0, Carried, Goal),
      Pattern =.. [_|Patterns],
      phrase(matched(Patterns, Arguments, [], Known), Tests),
      constraint_of(Symbol, Active, Term)
    },
    [(Goal :- Body)],
    after_match(Partners, In, [match(Head, Entry, Id, Term, Next)], Known, Carried, Tests, Body).

% Body runs the tests, and then goes on to the next partner or fires the rule.
after_match([], In, Matches, Known, _, Tests, ( Condition -> Firing ; Onward )) -->
    { Matches = [match(_, _, _, _, Onward)|_],
      firing(In, Matches, Known, Guard, Firing),
      append(Tests, Guard, All),
      conjunction(All, Condition)
    }.
after_match([partner(Head, Positions)|Partners], In, Matches, Known, Carried, Tests, Body) -->
    { In = in(Program, _, _, active(_, _, _, Store), Plan),
      Matches = [match(_, _, _, _, Onward)|_],
      Head = _-head(Pattern, _, _),
      symbol_of(Program, Pattern, Symbol),
      length(Matches, Level),
      needed_later(In, Matches, Known, Carried, Kept),
      goal_of(Plan, Level, [Candidates|Kept], Loop),
      goal_of(Plan, Level, [[]|Kept], Done),
      goal_of(Plan, Level, [[Entry|Rest]|Kept], Step),
      goal_of(Plan, Level, [Rest|Kept], Again),
      lookup(Symbol, Pattern, Positions, Store, Candidates, Lookup),
      conjunction(Tests, Condition),
      Body = ( Condition -> Lookup, Loop ; Onward ),
      Symbol = symbol(_, _, Kind, _, _, _),
      Pattern =.. [Name|Patterns],
      same_length(Patterns, Arguments),
      Term =.. [Name|Arguments],
      phrase(( [Entry = s(Id, alive, Kind, Term, _, _)],
               foldl(is_another(Pattern, Id), Matches),
               matched(Patterns, Arguments, Known, NowKnown)
             ),
             Inner)
    },
    [(Done :- Onward), (Step :- InnerBody)],
    after_match(Partners, In, [match(Head, Entry, Id, Term, Again)|Matches], NowKnown, [Rest|Kept], Inner, InnerBody).

% The variables of the matches so far that the inner loops may use.
needed_later(in(_, _, _, _, plan(Rule, _, Partners)), Matches, Known, Carried, Kept) :-
    term_variables(Rule-Partners, Used),
    include(is_among(Used), Known, Wanted),
    maplist(entry_and_id, Matches, Entries),
    term_variables(Carried-Entries-Wanted, Kept).

entry_and_id(match(_, Entry, Id, _, _), Entry-Id).

is_another(Pattern, Id, match(_-head(Other, _, _), _, OtherId, _, _)) -->
    (   { functor(Pattern, Name, Arity), functor(Other, Name, Arity) } -> [Id \== OtherId] ; [] ).

lookup(symbol(_, Number, _, _, _, _), _, [], Store, Entries, Goal) =>
    Goal = ( arg(Number, Store, Symbol), Symbol = symbol(bucket(Entries, _), _) ).
lookup(symbol(_, Number, _, _, Lookups, _), Pattern, Positions, Store, Entries, Goal) =>
    once(nth1(Which, Lookups, Positions)),
    chr_store:key(Positions, Pattern, Key),
    Any = chr_store:with_key(Store, Number, Which, Key, Entries),
    (   var(Key)
    ->  nth1(Which, Indexes, index(_, _, Table, _)),
        Goal = (   atomic(Key)
               ->  arg(Number, Store, Symbol),
                   Symbol = symbol(_, Indexes),
                   chr_store:hash_get(Table, Key, none, Bucket),
                   ( Bucket = bucket(Found, _) -> Entries = Found ; Entries = [] )
               ;   Any
               )
    ;   Goal = Any
    ).

% Matches has the innermost first.
firing(In, Matches, Known, Guard, Firing) :-
    In = in(Program, Plans, Symbol, Active, plan(rule(Number, Label, _, History, Test, Written), _, _)),
    Active = active(_, _, _, Store),
    guard(Test, Known, Checked),
    watched(Program, Matches, Test, Checked, Tested),
    reverse(Matches, [First|Partners]),
    storing(Program, Symbol, Active, Storing),
    sort(1, @<, Matches, InOrder),
    (   ( History == none ; memberchk(match(_-head(_, removed, _), _, _, _, _), Matches) )
    ->  Guard = Tested
    ;   InOrder = [match(_, Holder, _, _, _)|Others],
        foldl(with_id, Others, Number, Firings),
        append(Tested, [Storing, chr_store:is_new_firing(Holder, Firings)], Guard)
    ),
    told(Program, Store, 'Apply', Label, Apply),
    foldl(removal(Program, Store), Partners, Removals, []),
    body(Written, Program, Plans, Store, Body),
    (   First = match(_-head(_, removed, _), Entry, _, _, _)
    ->  phrase(removal(Program, Store, First), [Tell, Remove]),
        append([[Apply], Removals, [Tell, ( var(Entry) -> true ; Remove ), Body]], Goals)
    ;   resumed([First|Partners], true, Resume),
        append([[Apply], Removals, [Storing, Body, Resume]], Goals)
    ),
    conjunction(Goals, Firing).

% A guard must leave the variables of the heads as they are.
watched(Program, Matches, Test, Goals, Watched) :-
    arg(5, Program, Check),
    foldl(open_patterns(Program), Matches, Patterns, []),
    term_variables(Patterns, Open),
    at_risk(Test, Open, Variables),
    (   ( Check == off ; Variables == [] )
    ->  Watched = Goals
    ;   append([[chr_store:start_asking(Variables, Asking)], Goals, [chr_store:stop_asking(Asking, Check)]], Watched)
    ).

open_patterns(Program, match(_-head(Pattern, _, _), _, _, _, _)) -->
    { symbol_of(Program, Pattern, symbol(_, _, _, Modes, _, _)), Pattern =.. [_|Arguments] },
    foldl(open_argument, Modes, Arguments).

with_id(match(_, _, Id, _, _), Earlier, [Id|Earlier]).

removal(Program, Store, match(_-head(Pattern, Fate, _), Entry, _, _, _)) -->
    (   { Fate == removed }
    ->  { symbol_of(Program, Pattern, symbol(_, _, Kind, _, _, _)),
          told(Program, Store, 'Remove', Constraint, Tell),
          Remove =.. [Kind, Store, Entry]
        },
        (   { Tell == true } -> [true] ; [( var(Entry) -> true ; arg(4, Entry, Constraint), Tell )] ),
        [Remove]
    ;   []
    ).

% After a body, the outermost loop whose match has gone takes its next candidate.
resumed([match(_-head(_, Fate, _), Entry, _, _, Onward)|Inner], IfGone, Goal) :-
    (   Fate == removed
    ->  Goal = IfGone
    ;   (   Inner = [match(_, _, _, _, Again)|_] -> resumed(Inner, Again, IfAlive) ; IfAlive = Onward ),
        Goal = ( Entry = s(_, alive, _, _, _, _) -> IfAlive ; IfGone )
    ).

% A body calls the file's own constraints with the store that it has.
body(Goal, Program, Plans, Store, Body) :-
    (   var(Goal)
    ->  Body = call(Goal)
    ;   Goal =.. [Control, Left, Right],
        memberchk(Control, [',', ;, ->, *->])
    ->  body(Left, Program, Plans, Store, First),
        body(Right, Program, Plans, Store, Second),
        Body =.. [Control, First, Second]
    ;   callable(Goal),
        started(Program, Plans, Goal, Store, Started)
    ->  Body = Started
    ;   Body = Goal
    ).
