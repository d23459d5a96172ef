% The tests by which a head of a rule matches a constraint without binding it.
%
% Known lists the variables of the rule that have a value by now.

:- module(chr_matching, [matched//4, guard/3, at_risk/3, is_known/2, is_among/2, conjunction/2]).
:- autoload_only([]).

is_among(Variables, Variable) :-
    member(Other, Variables),
    Other == Variable,
    !.

is_known(Term, Known) :-
    term_variables(Term, Variables),
    maplist(is_among(Known), Variables).

% matched(+Patterns, +Variables, +Known, -NowKnown)// gives the goals. A new variable needs none.
matched([], [], Known, Known) --> [].
matched([Pattern|Patterns], [Value|Values], Known, Last) -->
    (   { is_known(Pattern, Known) }
    ->  [Value == Pattern],
        { Next = Known }
    ;   { var(Pattern) }
    ->  { Pattern = Value, Next = [Value|Known] }
    ;   { compound_name_arguments(Pattern, Name, Inner),
          same_length(Inner, Parts),
          compound_name_arguments(Shape, Name, Parts)
        },
        [nonvar(Value), Value = Shape],
        matched(Inner, Parts, Known, Next)
    ),
    matched(Patterns, Values, Next, Last).

% A guard only asks, so a unification in it is a match too.
guard(Test, Known, Goals) :-
    comma_list(Test, Tests),
    phrase(asked(Tests, Known), Goals).

asked([], _) --> [].
asked([Test|Tests], Known) -->
    (   { subsumes_term(_ = _, Test),
          ( Test = (Value = Pattern) ; Test = (Pattern = Value) ),
          var(Value),
          is_among(Known, Value),
          \+ ( var(Pattern), \+ is_among(Known, Pattern) )
        }
    ->  matched_in_guard(Pattern, Value, Known)
    ;   { Test == true }
    ->  []
    ;   [Test]
    ),
    { term_variables(Known-Test, More) },
    asked(Tests, More).

% The rule's own variables stay as they are, since other clauses are made from it.
matched_in_guard(Pattern, Value, Known) -->
    (   { is_known(Pattern, Known) }
    ->  [Value == Pattern]
    ;   { term_variables(Pattern, Variables), include(is_among(Known), Variables, Fixed) },
        [subsumes_term(Pattern-Fixed, Value-Fixed), Value = Pattern]
    ).

% at_risk(+Test, +Open, -Variables): those of Open that a guard might bind.
at_risk(Test, Open, Variables) :-
    comma_list(Test, Tests),
    (   maplist(is_harmless(Open), Tests)
    ->  Variables = []
    ;   term_variables(Test, Mentioned),
        include(is_among(Open), Mentioned, Variables)
    ).

is_harmless(_, Test), var(Test) => fail.
is_harmless(Open, ( A, B )) => is_harmless(Open, A), is_harmless(Open, B).
is_harmless(Open, ( A ; B )) => is_harmless(Open, A), is_harmless(Open, B).
is_harmless(Open, ( A -> B )) => is_harmless(Open, A), is_harmless(Open, B).
is_harmless(Open, Result is _) => \+ is_among(Open, Result).
is_harmless(_, Test) =>
    functor(Test, Name, Arity),
    memberchk(Name/Arity,
              [ true/0, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, (==)/2, (\==)/2, (\=)/2,
                (@<)/2, (@>)/2, (@=<)/2, (@>=)/2, var/1, nonvar/1, ground/1, atom/1, atomic/1,
                number/1, integer/1, float/1, compound/1, callable/1, is_list/1
              ]).

conjunction(Goals, Conjunction) :-
    exclude(==(true), Goals, Needed),
    (   Needed == [] -> Conjunction = true ; comma_list(Conjunction, Needed) ).
