/*  Forward chaining: rules that watch a set of facts, and fire when their conditions come true.

        :- fact order(id, customer, status), blocked/1.

        refuse(priority(10)) ::
            order{customer:C, status:new} as Order, blocked(C)
        ==> modify(Order, [status=refused]).
*/

:- module(rules,
          [ (fact)/1, run_rules/0, run_rules/1, stop_rules/0, reset_rules/0, agenda/1,
            modify/2, infer/1, why/1, why/2,
            op(1150, fx, fact), op(1150, xfx, ::), op(1200, xfx, ==>)
          ]).
:- autoload_only([]).

:- use_module(library(rules/slots)).
:- use_module(library(rules/source)).

:- meta_predicate
    fact(:), run_rules(:), agenda(:), modify(:, +), infer(:), why(:), why(:, -).
:- module_transparent((run_rules/0, reset_rules/0)).

system:term_expansion((Left ==> Actions), Clauses) :-
    '$current_source_module'(M),
    '$imports_from'(M, rules),
    rules_source:rule_clauses(M, Left, Actions, Clauses).
system:term_expansion(Dict, Fact) :-
    is_dict(Dict),
    '$current_source_module'(M),
    rules_slots:written_fact(M, Dict, Fact).

%!  fact(:Specs) is det.
%
%   Declares facts, each as Name/Arity or as name(slot, ...). They are dynamic predicates whose
%   clauses are a set of ground terms, and which rules can watch.

fact(Qualified) :-
    strip_module(Qualified, M, Specs),
    must_be(nonvar, Specs),
    must_be(acyclic, Specs),
    (   Specs = (First, Rest)
    ->  fact(M:First),
        fact(M:Rest)
    ;   is_list(Specs)
    ->  forall(member(Spec, Specs), fact(M:Spec))
    ;   declare_fact(M, Specs)
    ).

%!  run_rules is det.
%!  run_rules(:Options) is det.
%
%   Fires the rules of the caller's module until no match is left. The options are max_firings(N),
%   fired(-N), watch(true), which shows each firing and change on standard error, and
%   statistics(true), which shows there the number of firings, the time and the most facts.
%
%   @error goal_failed(Rule) if the actions of Rule fail.

run_rules :-
    context_module(M),
    rules:run_rules(M:[]).

run_rules(M:Options) :-
    must_be(list, Options),
    maplist(must_be_run_option, Options),
    ( memberchk(max_firings(Most), Options) -> true ; current_prolog_flag(max_tagged_integer, Most) ),
    ( memberchk(watch(Watch), Options), Watch == true -> Mode = watch ; Mode = fire ),
    (   memberchk(statistics(Statistics), Options),
        Statistics == true
    ->  statistics(cputime, Start),
        run(M, Mode, Most, Fired, Facts, _),
        show_statistics(Start, Fired, Facts)
    ;   run(M, Mode, Most, Fired, _, _)
    ),
    ( memberchk(fired(Count), Options) -> Count = Fired ; true ).

must_be_run_option(Option), var(Option) => instantiation_error(Option).
must_be_run_option(max_firings(Most)) => must_be(nonneg, Most).
must_be_run_option(fired(Count)) => ( var(Count) -> true ; must_be(integer, Count) ).
must_be_run_option(watch(Flag)) => must_be(boolean, Flag).
must_be_run_option(statistics(Flag)) => must_be(boolean, Flag).
must_be_run_option(Option) => domain_error(run_rules_option, Option).

% findall/3 keeps shift/1 in, which would leave the run open.
run(M, Mode, Most, Fired, Facts, Listed) :-
    '$rules_depth'(Depth),
    setup_call_cleanup('$rules_begin'(M, Mode, Most),
                       findall(F-N-L, steps(F, N, L), [Fired-Facts-Listed]),
                       end(Mode, Depth)).

% A step fails unless it is the last.
steps(Fired, Facts, Listed) :-
    repeat,
    '$rules_step',
    !,
    '$rules_outcome'(Fired, Facts, Listed).

end(Mode, Depth) :-
    ( Mode == watch -> '$rules_changes'(Changes) ; Changes = [] ),
    '$rules_end'(Depth),
    show_changes(Changes).

% Woken by a change outside a run. An error in a condition is left for the next run to raise.
system:'$settle_facts' :-
    catch(rules:settle, error(Formal, Context), rules:unless_in_condition(Formal, Context)).

settle :-
    run(user, settle, 0, _, _, _).

unless_in_condition(Formal, Context) :-
    ( Formal = resource_error(_) -> throw(error(Formal, Context)) ; true ).

system:'$watch_firing'(Changes, Rule, Facts, Actions) :-
    rules:show_firing(Changes, Rule, Facts),
    call(Actions).

show_firing(Changes, Rule, Facts) :-
    show_changes(Changes),
    format(user_error, "fire ~q: ~p~n", [Rule, Facts]).

show_changes(Changes) :-
    forall(( member(Change, Changes), Change =.. [Sign, Fact] ),
           format(user_error, "  ~w ~p~n", [Sign, Fact])).

show_statistics(Start, Fired, Facts) :-
    statistics(cputime, End),
    Seconds is End - Start,
    format(user_error, "~d rules fired in ~3f seconds, with at most ~d facts~n",
           [Fired, Seconds, Facts]).

%!  stop_rules is det.
%
%   Ends the run after this firing. Outside a run it does nothing.

stop_rules :-
    '$rules_stop'.

%!  reset_rules is det.
%
%   Puts the facts of the caller's module back to those written in its files, with nothing fired.

reset_rules :-
    context_module(M),
    '$rules_reset'(M).

%!  agenda(:Matches) is det.
%
%   Matches has Rule-Facts for each match that waits to fire, the next one first.

agenda(M:Matches) :-
    run(M, list, 1, _, _, Listed),
    Matches = Listed.

%!  modify(:Fact, +Changes) is det.
%
%   Retracts Fact, and asserts it with each Slot=Value of Changes. If Fact has variables, the first
%   fact that unifies is meant.
%
%   @error existence_error(fact, Fact) if it is not there.

modify(Qualified, Changes) :-
    declared_fact(Qualified, M, Old),
    must_be(list, Changes),
    ( ground(Old) -> true ; ignore(M:Old) ),
    changed_fact(M, Old, Changes, New),
    '$fact_replace'(M:Old, New).

declared_fact(Qualified, Home, Fact) :-
    strip_module(Qualified, M, Fact),
    must_be(callable, Fact),
    (   '$fact_module'(M:Fact, Home)
    ->  true
    ;   functor(Fact, Name, Arity),
        throw(error(existence_error(fact, Name/Arity), context(_, 'declare it with :- fact')))
    ).

%!  infer(:Fact) is det.
%
%   In an action: Fact holds for as long as some match that inferred it does. Support that only goes
%   round in a circle is none. A fact that is also asserted stays.

infer(Fact) :-
    '$fact_infer'(Fact).

%!  why(:Fact, -Proof) is nondet.
%
%   Proof is given(Fact), or inferred(Fact, Rule, Proofs) with a proof for each fact that Rule
%   matched. There is one answer for each fact that unifies.

why(Qualified, Proof) :-
    declared_fact(Qualified, M, Fact),
    settle,
    ( ground(Fact) -> true ; M:Fact ),
    empty_assoc(Known),
    proof(M:Fact, Found, Known, _),
    Proof = Found.

% A fact that is used twice has one proof, or the whole could be exponentially large.
proof(M:Fact, Proof, Known0, Known) :-
    '$fact_reason'(M:Fact, Stamp, Reason),
    (   Reason == given
    ->  Proof = given(Fact),
        Known = Known0
    ;   get_assoc(Stamp, Known0, Proof)
    ->  Known = Known0
    ;   Reason = Rule-Facts,
        Proof = inferred(Fact, Rule, Proofs),
        put_assoc(Stamp, Known0, Proof, Known1),
        foldl(proof, Facts, Proofs, Known1, Known)
    ).

%!  why(:Fact) is nondet.
%
%   Prints the proof of Fact as an indented tree.

why(Fact) :-
    why(Fact, Proof),
    empty_assoc(Shown),
    show_proof(0, Proof, Shown, _).

show_proof(Indent, given(Fact), Shown0, Shown) =>
    Shown = Shown0,
    format("~*c~p is given~n", [Indent, 0'\s, Fact]).
show_proof(Indent, inferred(Fact, Rule, _), Shown0, Shown), get_assoc(Fact-Rule, Shown0, _) =>
    Shown = Shown0,
    format("~*c~p by rule ~q, as above~n", [Indent, 0'\s, Fact, Rule]).
show_proof(Indent, inferred(Fact, Rule, Proofs), Shown0, Shown) =>
    format("~*c~p by rule ~q~n", [Indent, 0'\s, Fact, Rule]),
    put_assoc(Fact-Rule, Shown0, true, Shown1),
    Deeper is Indent + 2,
    foldl(show_proof(Deeper), Proofs, Shown1, Shown).
