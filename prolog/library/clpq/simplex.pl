% An incremental simplex over the rationals, after Dutertre and de Moura, "A Fast Linear-Arithmetic
% Solver for DPLL(T)". Backtracking undoes every change.
%
% An unknown is u(Id, Row, Users, Value, Margin, Low, High, Owner).
%   - Row is free, fixed(Number), or row(Terms, Constant) in free unknowns. A term is t(Id, Factor, Unknown),
%     and terms are in the order of their ids.
%   - Users has at least the unknowns whose rows mention it.
%   - A bound is none or b(Number, Strictness).
%   - Its current value is Value plus Margin times an infinitesimal.
%
% The current values satisfy every bound strictly. Where that is impossible only by an infinitesimal, the
% bounds in the way are equations in disguise, and are made so (Bromberger and Weidenbach, "New Techniques
% for Linear Arithmetic"). So all that the constraints determine is known, and a strict bound or a
% disequation needs a check only when its unknown is fixed.
%
% The grammar rules give the unknowns that have become fixed.

:- module(clpqr_simplex,
          [ new_unknown/3, row_of/2, sum/4, scaled/3, define/2, equate//1, bound//4, least/2
          ]).
:- autoload_only([]).

new_unknown(Id, Owner, u(Id, free, [], 0, 0, none, none, Owner)).

row_of(Unknown, Row) :-
    Unknown = u(Id, State, _, _, _, _, _, _),
    (   State == free
    ->  Row = row([t(Id, 1, Unknown)], 0)
    ;   State = fixed(Value)
    ->  Row = row([], Value)
    ;   Row = State
    ).

% sum(+Row, +Factor, +Other, -Sum): Row plus Factor times Other.
sum(row(Terms, Constant), Factor, row(Others, More), row(Sum, Total)) :-
    (   Factor =:= 0 -> Sum = Terms ; added(Terms, Factor, Others, none, Sum) ),
    Total is Constant + Factor * More.

scaled(Factor, Row, Scaled) :-
    sum(row([], 0), Factor, Row, Scaled).

% Unless User is none, the unknowns that are new in the sum are told of it.
added([], Factor, Others, User, Sum) :-
    multiplied(Others, Factor, User, Sum).
added([Term|Terms], Factor, Others, User, Sum) :-
    (   Others = [t(J, B, Unknown)|Rest]
    ->  Term = t(I, A, _),
        (   I < J
        ->  Sum = [Term|More],
            added(Terms, Factor, Others, User, More)
        ;   I > J
        ->  C is Factor * B,
            Sum = [t(J, C, Unknown)|More],
            note_user(User, Unknown),
            added([Term|Terms], Factor, Rest, User, More)
        ;   C is A + Factor * B,
            (   C == 0 -> Sum = More ; Sum = [t(I, C, Unknown)|More] ),
            added(Terms, Factor, Rest, User, More)
        )
    ;   Sum = [Term|Terms]
    ).

multiplied([], _, _, []).
multiplied([t(Id, A, Unknown)|Terms], Factor, User, [t(Id, B, Unknown)|Rest]) :-
    B is Factor * A,
    note_user(User, Unknown),
    multiplied(Terms, Factor, User, Rest).

note_user(User, Unknown) :-
    (   User == none -> true ; arg(3, Unknown, Users), setarg(3, Unknown, [User|Users]) ).

% Gives a new unknown its row.
define(Unknown, Row) :-
    Row = row(Terms, Constant),
    foldl(add_value(Unknown), Terms, Constant-0, Value-Margin),
    setarg(2, Unknown, Row),
    set_value(Unknown, Value, Margin).

add_value(User, t(_, Factor, Unknown), Value0-Margin0, Value-Margin) :-
    note_user(User, Unknown),
    Unknown = u(_, _, _, Own, OwnMargin, _, _, _),
    Value is Value0 + Factor * Own,
    Margin is Margin0 + Factor * OwnMargin.

set_value(Unknown, Value, Margin) :-
    setarg(4, Unknown, Value),
    setarg(5, Unknown, Margin).

% Uses are Factor-User, for the rows that mention a free unknown.
uses(Unknown, Uses) :-
    Unknown = u(Id, _, Noted, _, _, _, _, _),
    sort(1, @<, Noted, Distinct),
    real_uses(Distinct, Id, Uses, Users),
    setarg(3, Unknown, Users).

real_uses([], _, [], []).
real_uses([User|Noted], Id, Uses, Users) :-
    (   User = u(_, row(Terms, _), _, _, _, _, _, _),
        factor(Terms, Id, Factor)
    ->  Uses = [Factor-User|MoreUses],
        Users = [User|MoreUsers]
    ;   Uses = MoreUses,
        Users = MoreUsers
    ),
    real_uses(Noted, Id, MoreUses, MoreUsers).

factor([t(Other, Found, _)|Terms], Id, Factor) :-
    (   Other < Id -> factor(Terms, Id, Factor) ; Other =:= Id, Factor = Found ).

without([Term|Terms], Id, Rest) :-
    (   arg(1, Term, Id) -> Rest = Terms ; Rest = [Term|More], without(Terms, Id, More) ).

% Changes the value of a free unknown by so much, and those of its users with it.
move(Unknown, Uses, By, MarginBy) :-
    (   By == 0, MarginBy == 0 -> true ; move_all([1-Unknown|Uses], By, MarginBy) ).

move_all([], _, _).
move_all([Factor-Unknown|Uses], By, MarginBy) :-
    Unknown = u(_, _, _, Value0, Margin0, _, _, _),
    Value is Value0 + Factor * By,
    Margin is Margin0 + Factor * MarginBy,
    set_value(Unknown, Value, Margin),
    move_all(Uses, By, MarginBy).

% Solves Row = 0 for one of its unknowns, and replaces that in all rows.
eliminate(t(Id, Factor, Unknown), row(Terms, Constant), Uses) :-
    without(Terms, Id, Others),
    Inverse is -1 rdiv Factor,
    multiplied(Others, Inverse, Unknown, Solved),
    Offset is Inverse * Constant,
    setarg(2, Unknown, row(Solved, Offset)),
    setarg(3, Unknown, []),
    substitute(Uses, Id, Solved, Offset).

substitute([], _, _, _).
substitute([Factor-User|Uses], Id, Solved, Offset) :-
    (   arg(2, User, row(Terms, Constant))
    ->  without(Terms, Id, Others),
        added(Others, Factor, Solved, User, Sum),
        Total is Constant + Factor * Offset,
        setarg(2, User, row(Sum, Total))
    ;   true
    ),
    substitute(Uses, Id, Solved, Offset).

% Swaps the roles of an unknown with a row and of a free one in that row.
pivot(Leaving, Term, Uses) :-
    Leaving = u(Id, row(Terms, Constant), _, _, _, _, _, _),
    setarg(2, Leaving, free),
    added(Terms, -1, [t(Id, 1, Leaving)], none, Equation),
    eliminate(Term, row(Equation, Constant), Uses).

% The row is 0.
equate(Row) -->
    solve(Row, [], Suspects),
    repair(Suspects).

solve(row([], Constant), Suspects, Suspects) --> !, { Constant =:= 0 }.
solve(Row, Suspects0, Suspects) -->
    { Row = row([First|Terms], Constant),
      foldl(better_subject, Terms, First, Term),
      Term = t(_, Factor, Unknown),
      foldl(add_value(none), [First|Terms], Constant-0, Excess-MarginExcess),
      By is -Excess rdiv Factor,
      MarginBy is -MarginExcess rdiv Factor,
      uses(Unknown, Uses),
      move(Unknown, Uses, By, MarginBy),
      eliminate(Term, Row, Uses),
      pairs_values(Uses, Users),
      append([Unknown|Users], Suspects0, Suspects)
    },
    foldl(fix_if_constant, [Unknown|Users]).

% The newest without bounds is likely to be in the fewest rows, and never has to move back.
better_subject(Term, Best0, Best) :-
    (   ( is_unbounded(Term) ; \+ is_unbounded(Best0) ) -> Best = Term ; Best = Best0 ).

is_unbounded(t(_, _, u(_, _, _, _, _, none, none, _))).

fix_if_constant(Unknown) -->
    (   { Unknown = u(_, row([], Value), _, _, _, Low, High, _) }
    ->  { allows(Low, 1, Value),
          allows(High, -1, Value),
          setarg(2, Unknown, fixed(Value))
        },
        [Unknown]
    ;   []
    ).

allows(none, _, _).
allows(b(Limit, Strictness), Side, Value) :-
    (   Strictness == strict -> Side * (Value - Limit) > 0 ; Side * (Value - Limit) >= 0 ).

% bound(+Unknown, +Side, +Limit, +Strictness)//. Side is 1 for a lower bound and -1 for an upper one.
bound(Unknown, Side, Limit, Strictness) -->
    { Position is (13 - Side) // 2,
      Opposite is 13 - Position,
      arg(Position, Unknown, Old),
      arg(Opposite, Unknown, Other)
    },
    (   { Old = b(Known, Was), ( Side * (Known - Limit) > 0 ; Known =:= Limit, Was == strict ) }
    ->  []
    ;   { setarg(Position, Unknown, b(Limit, Strictness)) },
        (   { Other = b(Far, _), Side * (Far - Limit) =< 0 }
        ->  equal_to(Unknown-Limit, [], Suspects)
        ;   { arg(2, Unknown, free), violation(Unknown, _, Target, Margin) }
        ->  { uses(Unknown, Uses), move_to(Unknown, Uses, Target, Margin), pairs_values(Uses, Suspects) }
        ;   { Suspects = [Unknown] }
        ),
        repair(Suspects)
    ).

equal_to(Unknown-Value, Suspects0, Suspects) -->
    { row_of(Unknown, row(Terms, Constant)), Difference is Constant - Value },
    solve(row(Terms, Difference), Suspects0, Suspects).

move_to(Unknown, Uses, Target, TargetMargin) :-
    Unknown = u(_, _, _, Value, Margin, _, _, _),
    By is Target - Value,
    MarginBy is TargetMargin - Margin,
    move(Unknown, Uses, By, MarginBy).

% The direction in which it must move, and how far.
violation(u(_, _, _, Value, Margin, Low, High, _), Direction, Limit, Direction) :-
    (   Low = b(Limit, _), ( Value < Limit -> true ; Value =:= Limit, Margin < 1 )
    ->  Direction = 1
    ;   High = b(Limit, _), ( Value > Limit -> true ; Value =:= Limit, Margin > -1 )
    ->  Direction = -1
    ).

is_violated(Unknown) :-
    arg(2, Unknown, row(_, _)),
    violation(Unknown, _, _, _).

% The smallest ids go first, which is Bland's rule against going round in circles.
repair(Suspects) -->
    { include(is_violated, Suspects, Violated), sort(1, @<, Violated, Sorted) },
    (   { Sorted = [Unknown|Rest] }
    ->  { violation(Unknown, Direction, Target, TargetMargin),
          Unknown = u(_, row(Terms, _), _, Value, Margin, _, _, _)
        },
        (   { helper(Terms, Direction, Term) }
        ->  { Term = t(_, Factor, Entering),
              By is (Target - Value) rdiv Factor,
              MarginBy is (TargetMargin - Margin) rdiv Factor,
              uses(Entering, Uses),
              move(Entering, Uses, By, MarginBy),
              pivot(Unknown, Term, Uses),
              pairs_values(Uses, Users),
              append([Entering|Users], Rest, More)
            }
        ;   { Value =:= Target, maplist(at_present_value, Terms, Tight) },
            all_equal(Tight, Rest, More)
        ),
        repair(More)
    ;   []
    ).

at_present_value(t(_, _, Unknown), Unknown-Value) :-
    arg(4, Unknown, Value).

all_equal([], Suspects, Suspects) --> [].
all_equal([Pair|Pairs], Suspects0, Suspects) -->
    equal_to(Pair, Suspects0, Suspects1),
    all_equal(Pairs, Suspects1, Suspects).

% The first term whose unknown has room to move the row in that direction.
helper([Term|Terms], Direction, Found) :-
    (   has_room(Term, Direction) -> Found = Term ; helper(Terms, Direction, Found) ).

has_room(t(_, Factor, u(_, _, _, Value, Margin, Low, High, _)), Direction) :-
    (   Factor * Direction > 0
    ->  ( High = b(Limit, _) -> ( Value < Limit -> true ; Margin < -1 ) ; true )
    ;   ( Low = b(Limit, _) -> ( Value > Limit -> true ; Margin > 1 ) ; true )
    ).

% least(+Objective, -Least): moves to where an unknown without bounds is least. Fails if nowhere is.
least(Objective, Least) :-
    descend(Objective, steepest),
    arg(4, Objective, Least).

% After a step of no length, Bland's rule takes over until there is progress again.
descend(Objective, Rule) :-
    arg(2, Objective, row(Terms, _)),
    (   entering(Rule, Terms, Term)
    ->  Term = t(Id, Factor, Unknown),
        Direction is -sign(Factor),
        uses(Unknown, Uses),
        foldl(nearer_stop(Direction), [1-Unknown|Uses], none, stop(Distance, Margin, Rate, Blocker)),
        By is Direction * Distance,
        MarginBy is Direction * Margin,
        move(Unknown, Uses, By, MarginBy),
        (   arg(1, Blocker, Id) -> true ; pivot(Blocker, t(Id, Rate, Unknown), Uses) ),
        (   Distance == 0, Margin == 0 -> descend(Objective, first) ; descend(Objective, steepest) )
    ;   true
    ).

entering(first, Terms, Term) :-
    helper(Terms, -1, Term).
entering(steepest, Terms, Term) :-
    foldl(steeper, Terms, none, Term),
    Term \== none.

steeper(Term, Best0, Best) :-
    (   ( Best0 = t(_, Steepest, _) -> arg(2, Term, Factor), abs(Factor) > abs(Steepest) ; true ),
        has_room(Term, -1)
    ->  Best = Term
    ;   Best = Best0
    ).

nearer_stop(Direction, Rate-Unknown, Stop0, Stop) :-
    Unknown = u(Id, _, _, Value, Margin, Low, High, _),
    Speed is Direction * Rate,
    (   ( Speed > 0 -> High = b(Limit, _), Inside = -1 ; Low = b(Limit, _), Inside = 1 ),
        Distance is (Limit - Value) rdiv Speed,
        Extra is (Inside - Margin) rdiv Speed,
        (   Stop0 = stop(Nearest, NearestExtra, _, u(Other, _, _, _, _, _, _, _))
        ->  [Distance, Extra, Id] @< [Nearest, NearestExtra, Other]
        ;   true
        )
    ->  Stop = stop(Distance, Extra, Rate, Unknown)
    ;   Stop = Stop0
    ).
