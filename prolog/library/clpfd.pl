% Constraints over the integers. Domains and propagators are native, in src/fd.

:- module(clpfd, [
    op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
    op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
    op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
    op(700, xfx, #=), op(700, xfx, #\=),
    op(700, xfx, in), op(700, xfx, ins), op(700, xfx, in_set), op(450, xfx, ..),
    (#=)/2, (#\=)/2, (#<)/2, (#=<)/2, (#>)/2, (#>=)/2, (in)/2, (ins)/2, (in_set)/2,
    (#\)/1, (#<==>)/2, (#==>)/2, (#<==)/2, (#/\)/2, (#\/)/2, (#\)/2, zcompare/3,
    sum/3, scalar_product/4, all_different/1, all_distinct/1, element/3, tuples_in/2,
    global_cardinality/2, global_cardinality/3, circuit/1, chain/2, lex_chain/1,
    serialized/2, cumulative/1, cumulative/2, disjoint2/1, automaton/3, automaton/8, transpose/2,
    indomain/1, label/1, labeling/2, contracting/1,
    fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2, fd_set/2
]).
:- autoload_only([]).

:- reexport(library(clpfd/sets)).
:- use_module(library(clpfd/inlining)).

:- multifile run_propagator/2.

attr_unify_hook(Value, Other) :-
    (   Value = propagator(_, _)
    ->  trigger_once(Value)
    ;   '$fd_unified'(Value, Other)
    ).

attribute_goals(X) -->
    { '$fd_goals'(X, Goals) },
    qualified(Goals).

qualified([]) --> [].
qualified([Goal|Goals]) -->
    (   { Goal = propagator(Constraint, State) }
    ->  ( { var(State) } -> { State = shown }, [Constraint] ; [] )
    ;   [clpfd:Goal]
    ),
    qualified(Goals).

% Custom constraints, which programs call as clpfd:Name. See docs/constraints.md.

make_propagator(Constraint, propagator(Constraint, _)).

init_propagator(X, Propagator) :-
    '$fd_watch'(X, Propagator).

trigger_once(propagator(Constraint, State)) :-
    (   var(State) -> run_propagator(Constraint, State) ; true ).

kill(dead).

%!  #=(?X, ?Y) is semidet.
%
%   The integer expressions X and Y are equal. They are made of integers, variables and
%   + - * // div mod rem rdiv ^ min max abs /\ \/ xor \ << >> msb lsb popcount.
%
%       ?- 3 * X + 1 #= 22.
%       X = 7.
%
%   @error domain_error(clpfd_expression, Part) for any other term.

X #= Y :- '$fd_post'(X #= Y).

%!  #\=(?X, ?Y) is semidet.
%
%   The integer expressions X and Y differ.

X #\= Y :- '$fd_post'(X #\= Y).

%!  #<(?X, ?Y) is semidet.
%
%   The integer expression X is less than Y.

X #< Y :- '$fd_post'(X #< Y).

%!  #=<(?X, ?Y) is semidet.
%
%   The integer expression X is at most Y.

X #=< Y :- '$fd_post'(X #=< Y).

%!  #>(?X, ?Y) is semidet.
%
%   The integer expression X is greater than Y.

X #> Y :- '$fd_post'(X #> Y).

%!  #>=(?X, ?Y) is semidet.
%
%   The integer expression X is at least Y.

X #>= Y :- '$fd_post'(X #>= Y).

%!  in(?X, +Domain) is semidet.
%
%   X is an integer in Domain: an integer, Low..High, or a union of domains with \/.
%   Low may be inf, and High may be sup.
%
%       ?- X in 1..5, X #\= 3.
%       X in 1..2\/4..5.

X in Domain :- '$fd_post'(X in Domain).

%!  ins(+Xs:list, +Domain) is semidet.
%
%   Each of Xs is in Domain.

Xs ins Domain :- '$fd_post'(Xs ins Domain).

%!  in_set(?X, +Set) is semidet.
%
%   X is a member of the FD set.

X in_set Set :- '$fd_post'(X in_set Set).

%!  #<==>(?P, ?Q) is semidet.
%
%   P and Q are both true or both false. The operands of a connective are comparisons, in/2,
%   in_set/2, tuples_in/2, other connectives, or truth values: 0, 1 or a variable.
%   A comparison is false if one of its sides has no value, as when it divides by 0.
%
%       ?- X in 5..9, X #> 3 #<==> Truth.
%       Truth = 1,
%       X in 5..9.

P #<==> Q :- '$fd_post'(P #<==> Q).

%!  #\(?P) is semidet.
%
%   P is false.

#\ P :- '$fd_post'(#\ P).

%!  #==>(?P, ?Q) is semidet.
%
%   If P is true, so is Q.

P #==> Q :- '$fd_post'(P #==> Q).

%!  #<==(?P, ?Q) is semidet.
%
%   If Q is true, so is P.

P #<== Q :- '$fd_post'(P #<== Q).

%!  #/\(?P, ?Q) is semidet.
%
%   P and Q are both true.

P #/\ Q :- '$fd_post'(P #/\ Q).

%!  #\/(?P, ?Q) is semidet.
%
%   At least one of P and Q is true.

P #\/ Q :- '$fd_post'(P #\/ Q).

%!  #\(?P, ?Q) is semidet.
%
%   Exactly one of P and Q is true.

P #\ Q :- '$fd_post'(P #\ Q).

%!  zcompare(?Order, ?X, ?Y) is semidet.
%
%   Like compare/3 on integers, but X and Y may be variables. Order is bound as soon as their
%   domains decide it, and binding Order constrains them.

zcompare(Order, X, Y) :-
    (   integer(X), integer(Y)
    ->  compare(Found, X, Y),
        Order = Found
    ;   fd_term(X),
        fd_term(Y),
        (   var(Order)
        ->  freeze(Order, ordered(Order, X, Y)),
            '$fd_post'(zcompare(Order, X, Y))
        ;   ordered(Order, X, Y)
        )
    ).

ordered(<, X, Y) :- X #< Y.
ordered(=, X, Y) :- X #= Y.
ordered(>, X, Y) :- X #> Y.

%!  sum(+Xs:list, +Comparison, ?Total) is semidet.
%
%   The sum of Xs compares with the expression Total by #=, #\=, #<, #=<, #> or #>=.

sum(Xs, Comparison, Total) :- '$fd_post'(sum(Xs, Comparison, Total)).

%!  scalar_product(+Weights:list(integer), +Xs:list, +Comparison, ?Total) is semidet.
%
%   Like sum/3, with each of Xs multiplied by its weight.

scalar_product(Weights, Xs, Comparison, Total) :-
    '$fd_post'(scalar_product(Weights, Xs, Comparison, Total)).

%!  all_different(+Xs:list) is semidet.
%
%   No two of Xs are equal. The value of each is taken from the others once it is known.

all_different(Xs) :- '$fd_post'(all_different(Xs)).

%!  all_distinct(+Xs:list) is semidet.
%
%   Like all_different/1, but it removes every value that is part of no solution.
%
%       ?- [X, Y, Z] ins 1..2, all_distinct([X, Y, Z]).
%       false.

all_distinct(Xs) :- '$fd_post'(all_distinct(Xs)).

%!  element(?Index, +Xs:list, ?Value) is semidet.
%
%   Value is the element of Xs at Index, counting from 1.

element(Index, Xs, Value) :- '$fd_post'(element(Index, Xs, Value)).

%!  tuples_in(+Tuples:list(list), +Rows:list(list(integer))) is semidet.
%
%   Each of Tuples is one of Rows.
%
%       ?- tuples_in([[X, Y]], [[1, 5], [2, 7]]), Y #> 5.
%       X = 2,
%       Y = 7.

tuples_in(Tuples, Rows) :- '$fd_post'(tuples_in(Tuples, Rows)).

%!  global_cardinality(+Xs:list, +Pairs:list) is semidet.
%
%   Pairs are Key-Count. Each of Xs is one of the integer keys, and each key occurs Count times.

global_cardinality(Xs, Pairs) :- '$fd_post'(global_cardinality(Xs, Pairs)).

%!  global_cardinality(+Xs:list, +Pairs:list, +Options:list) is semidet.
%
%   With the option cost(Cost, Matrix), which has a row for each of Xs and a column for each
%   key, Cost adds up the entries that Xs pick. The option consistency(value) has no effect.

global_cardinality(Xs, Pairs, Options) :-
    must_be(list, Options),
    global_cardinality(Xs, Pairs),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  must_be(list(list(integer)), Matrix),
        pairs_keys(Pairs, Keys),
        maplist(key_cost(Keys), Xs, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

key_cost(Keys, X, Row, Cost) :-
    transpose([Keys, Row], Prices),
    tuples_in([[X, Cost]], Prices).

%!  circuit(+Successors:list) is semidet.
%
%   Going from each position to the one that it holds makes one round through all positions.

circuit(Successors) :- '$fd_post'(circuit(Successors)).

%!  chain(+Xs:list, +Comparison) is semidet.
%
%   Each of Xs compares with the next by #=, #<, #=<, #> or #>=.

chain(Xs, Comparison) :-
    must_be(list, Xs),
    maplist(fd_term, Xs),
    must_be(nonvar, Comparison),
    (   memberchk(Comparison, [#=, #<, #=<, #>, #>=])
    ->  true
    ;   domain_error(chain_relation, Comparison)
    ),
    (   Xs = [First|Rest]
    ->  foldl(link(Comparison), Rest, First, _)
    ;   true
    ).

link(Comparison, X, Previous, X) :-
    call(Comparison, Previous, X).

%!  lex_chain(+Lists:list(list)) is semidet.
%
%   Lists, all of one length, are in lexicographic order. Neighbours may be equal.

lex_chain(Lists) :- '$fd_post'(lex_chain(Lists)).

%!  serialized(+Starts:list, +Durations:list(integer)) is semidet.
%
%   Of any two tasks with these starts and durations, one is over when the other starts.

serialized(Starts, Durations) :- '$fd_post'(serialized(Starts, Durations)).

%!  cumulative(+Tasks:list) is semidet.
%
%   The same as cumulative(Tasks, [limit(1)]).

cumulative(Tasks) :- cumulative(Tasks, [limit(1)]).

%!  cumulative(+Tasks:list, +Options:list) is semidet.
%
%   Tasks are task(Start, Duration, End, Use, Name), with a positive Duration and a Use that is
%   not negative. At no time do the running tasks use more than the option limit(Limit), or 1.

cumulative(Tasks, Options) :-
    must_be(list, Options),
    (   Options == []
    ->  cumulative(Tasks)
    ;   subsumes_term([limit(_)], Options)
    ->  '$fd_post'(cumulative(Tasks, Options))
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ).

%!  disjoint2(+Rectangles:list) is semidet.
%
%   No two of Rectangles overlap. Each is a term of any name with the arguments
%   X, Width, Y and Height.

disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    foldl(add_rectangle, Rectangles, [], _).

add_rectangle(Rectangle, Others, [Box|Others]) :-
    must_be(compound, Rectangle),
    (   Rectangle =.. [_, X, Width, Y, Height]
    ->  Box = box(X, Right, Y, Top),
        Right #= X + Width,
        Top #= Y + Height,
        maplist(apart(Box), Others)
    ;   domain_error(rectangle, Rectangle)
    ).

apart(box(X1, Right1, Y1, Top1), box(X2, Right2, Y2, Top2)) :-
    Right1 #=< X2 #\/ Right2 #=< X1 #\/ Top1 #=< Y2 #\/ Top2 #=< Y1.

%!  automaton(+Xs:list, +Nodes:list, +Arcs:list) is semidet.
%
%   Xs is a word that a finite automaton accepts. Nodes are source(Node) and sink(Node), and
%   Arcs are arc(From, Integer, To).

automaton(Xs, Nodes, Arcs) :-
    automaton(Xs, _, Xs, Nodes, Arcs, [], [], _).

%!  automaton(?Sequence, ?Template, +Xs, +Nodes, +Arcs, +Counters, +Initials, ?Finals) is semidet.
%
%   Like automaton/3, with counters that run from Initials to Finals. An arc(From, Integer, To,
%   Expressions) gives their next values in terms of the variables in Counters, and of those in
%   Template, which stands for the current element of Sequence. An unbound Sequence is Xs.

automaton(Sequence, Template, Xs, Nodes, Arcs, Counters, Initials, Finals) :-
    maplist(must_be(list), [Xs, Nodes, Arcs, Counters, Initials]),
    (   var(Sequence) -> Sequence = Xs ; must_be(list, Sequence) ),
    maplist(arc_parts(Counters), Arcs, Steps, Updates),
    findall(Node, automaton_node(Nodes, Steps, Node), Named),
    sort(Named, States),
    findall(Row, arc_row(Steps, States, Row), Rows),
    state_among(source, Nodes, States, First),
    state_among(sink, Nodes, States, Last),
    foldl(automaton_step(Rows), Xs, Taken, First, Last),
    (   Counters == []
    ->  Finals = []
    ;   transpose(Updates, Columns),
        foldl(update_counters(Template-Counters, Columns), Sequence, Taken, Initials, Finals)
    ).

arc_parts(Counters, Arc, From-Label-To, Update) :-
    (   subsumes_term(arc(_, _, _), Arc)
    ->  Arc = arc(From, Label, To),
        Update = Counters
    ;   subsumes_term(arc(_, _, _, _), Arc)
    ->  Arc = arc(From, Label, To, Update)
    ;   domain_error(automaton_arc, Arc)
    ).

automaton_node(Nodes, _, Node) :-
    member(Marked, Nodes),
    arg(1, Marked, Node).
automaton_node(_, Steps, Node) :-
    member(From-_-To, Steps),
    (   Node = From ; Node = To ).

arc_row(Steps, States, [Before, Label, After, Number]) :-
    nth1(Number, Steps, From-Label-To),
    once(nth1(Before, States, From)),
    once(nth1(After, States, To)).

state_among(Role, Nodes, States, State) :-
    Marked =.. [Role, Node],
    findall(Number, (member(Marked, Nodes), nth1(Number, States, Node)), Numbers),
    list_to_fdset(Numbers, Set),
    State in_set Set.

automaton_step(Rows, X, Arc, Before, After) :-
    tuples_in([[Before, X, After, Arc]], Rows).

update_counters(Parameters, Columns, Element, Arc, Before, After) :-
    term_variables(Parameters, Variables),
    copy_term(Variables, Parameters-Columns, _, (Element-Before)-Instances),
    maplist(update_counter(Arc), Instances, After).

update_counter(Arc, Expressions, Value) :-
    maplist(#=, Values, Expressions),
    element(Arc, Values, Value).

%!  transpose(+Rows:list(list), ?Columns:list(list)) is semidet.
%
%   Columns are those of the matrix Rows. Fails if the rows differ in length.
%
%       ?- transpose([[1, 2, 3], [4, 5, 6]], Columns).
%       Columns = [[1, 4], [2, 5], [3, 6]].

transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|_]
    ->  columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :-
    maplist(==([]), Rows).
columns([_|More], Rows, [Column|Columns]) :-
    first_column(Rows, Column, Rests),
    columns(More, Rests, Columns).

first_column([], [], []).
first_column([[X|Rest]|Rows], [X|Column], [Rest|Rests]) :-
    first_column(Rows, Column, Rests).

%!  indomain(?X) is nondet.
%
%   X takes each value of its finite domain, from the least.

indomain(X) :- label([X]).

%!  label(+Xs:list) is nondet.
%
%   The same as labeling([], Xs).

label(Xs) :-
    must_be_finite(Xs),
    search(Xs, strategy(leftmost, up, step, none)).

%!  contracting(+Xs:list) is semidet.
%
%   Removes from the finite domains of Xs each value that fails at once when it is tried, until there
%   is none.

contracting(Xs) :-
    must_be_finite(Xs),
    foldl(contract, Xs, same, Outcome),
    (   Outcome == same -> true ; contracting(Xs) ).

contract(X, Outcome0, Outcome) :-
    (   var(X),
        '$fd_domain'(X, Domain),
        '$fd_intervals'(Domain, Intervals),
        findall(Value, ( value(up, Intervals, Value), X \= Value ), Hopeless),
        Hopeless \== []
    ->  maplist(#\=(X), Hopeless),
        Outcome = changed
    ;   Outcome = Outcome0
    ).

%!  labeling(+Options:list, +Xs:list) is nondet.
%
%   Gives Xs each combination of values that the constraints allow. Options choose the next
%   variable (leftmost, ff, ffc, min or max), the order of values (up or down) and the branching
%   (step, enum or bisect); the first of each group is the default. With min(Expression) or
%   max(Expression) the solutions come best first, and further such options break ties.
%   random_variable(Seed) and random_value(Seed) seed the random numbers, and choose by them.
%
%       ?- X in 1..9, Y in 1..9, X + Y #= 10, once(labeling([max(X * Y)], [X, Y])).
%       X = Y, Y = 5.
%
%   @error instantiation_error if one of Xs has an infinite domain.

labeling(Options, Xs) :-
    must_be(list, Options),
    must_be_finite(Xs),
    Strategy = strategy(Selection, Order, Branching, none),
    read_options(Options, Options, Strategy, Costs),
    ignore(Selection = leftmost),
    ignore(Order = up),
    ignore(Branching = step),
    best_first(Costs, Xs, Strategy).

must_be_finite(Xs) :-
    (   is_list(Xs) -> all_finite(Xs) ; must_be(list, Xs) ).

all_finite([]).
all_finite([X|Xs]) :-
    (   integer(X)
    ->  true
    ;   nonvar(X)
    ->  throw(error(type_error(integer, X), context(clpfd:labeling/2, _)))
    ;   '$fd_bounds'(X, Low, High), integer(Low), integer(High)
    ->  true
    ;   undetermined('a variable has no finite domain; give it one with in/2 or ins/2')
    ),
    all_finite(Xs).

undetermined(Why) :-
    throw(error(instantiation_error, context(clpfd:labeling/2, Why))).

read_options([], _, _, []).
read_options([Option|Options], All, Strategy, Costs) :-
    must_be(nonvar, Option),
    (   cost(Option, Cost)
    ->  Costs = [Cost|More]
    ;   option_group(Option, Group)
    ->  arg(Group, Strategy, Chosen),
        choose(Chosen, Option, All),
        (   compound(Option) -> arg(1, Option, Seed), must_be(integer, Seed), set_random(seed(Seed)) ; true ),
        Costs = More
    ;   domain_error(labeling_option, Option)
    ),
    read_options(Options, All, Strategy, More).

cost(min(Expression), Expression).
cost(max(Expression), -Expression).

option_group(leftmost, 1).
option_group(ff, 1).
option_group(ffc, 1).
option_group(min, 1).
option_group(max, 1).
option_group(random_variable(_), 1).
option_group(random_value(_), 2).
option_group(up, 2).
option_group(down, 2).
option_group(step, 3).
option_group(enum, 3).
option_group(bisect, 3).

choose(Chosen, Option, All) :-
    (   var(Chosen)
    ->  Chosen = Option
    ;   Chosen == Option
    ->  domain_error(nonrepeating_labeling_options, All)
    ;   domain_error(consistent_labeling_options, All)
    ).

% The last argument of a strategy is none, or below(Cost, Limit) during branch and bound.
search(Xs, Strategy) :-
    Strategy = strategy(Selection, Order, Branching, Bound),
    (   Bound = below(Cost, Limit) -> '$fd_within'(Cost, inf, Limit) ; true ),
    (   ( atom(Selection) -> '$fd_select'(Selection, Xs, X, Rest) ; any_variable(Xs, X, Rest) )
    ->  ( atom(Order) -> branch(Branching, Order, X) ; random_branch(Branching, X) ),
        search(Rest, Strategy)
    ;   true
    ).

any_variable(Xs, X, Open) :-
    include(var, Xs, Open),
    random_member(X, Open).

random_branch(Branching, X) :-
    (   Branching == bisect
    ->  random_member(Order, [up, down]),
        branch(bisect, Order, X)
    ;   '$fd_domain'(X, Domain),
        '$fd_intervals'(Domain, Intervals),
        fd_size(X, Size),
        Skipped is random(Size),
        nth_value(Intervals, Skipped, Value),
        (   '$fd_within'(X, Value, Value)
        ;   '$fd_remove'(X, Value),
            ( Branching == enum, var(X) -> random_branch(enum, X) ; true )
        )
    ).

nth_value([Low-High|Intervals], Skipped, Value) :-
    (   Low + Skipped =< High
    ->  Value is Low + Skipped
    ;   Left is Skipped - (High - Low + 1),
        nth_value(Intervals, Left, Value)
    ).

branch(step, Order, X) :-
    '$fd_bounds'(X, Low, High),
    (   Order == up -> Value = Low ; Value = High ),
    (   '$fd_within'(X, Value, Value)
    ;   '$fd_remove'(X, Value)
    ).
branch(enum, Order, X) :-
    '$fd_domain'(X, Domain),
    '$fd_intervals'(Domain, Intervals),
    value(Order, Intervals, Value),
    '$fd_within'(X, Value, Value).
branch(bisect, Order, X) :-
    '$fd_bounds'(X, Low, High),
    Middle is min((Low + High) // 2, High - 1),
    Above is Middle + 1,
    (   Order == up
    ->  ( '$fd_within'(X, Low, Middle) ; '$fd_within'(X, Above, High) )
    ;   ( '$fd_within'(X, Above, High) ; '$fd_within'(X, Low, Middle) )
    ).

value(up, Intervals, Value) :-
    member(Low-High, Intervals),
    between(Low, High, Value).
value(down, Intervals, Value) :-
    reverse(Intervals, Descending),
    member(Low-High, Descending),
    between(Low, High, Mirrored),
    Value is Low + High - Mirrored.

best_first([], Xs, Strategy) :-
    search(Xs, Strategy).
best_first([Expression|Expressions], Xs, Strategy) :-
    Cost #= Expression,
    each_cost(Cost, inf, Xs, Strategy),
    best_first(Expressions, Xs, Strategy).

% Cost takes each value, from Floor up, for which Xs have a solution.
each_cost(Cost, Floor, Xs, Strategy) :-
    (   integer(Cost)
    ->  true
    ;   least_cost(Cost, Floor, Xs, Strategy, Least),
        (   Cost = Least
        ;   '$fd_remove'(Cost, Least),
            each_cost(Cost, Least, Xs, Strategy)
        )
    ).

least_cost(Cost, Floor, Xs, strategy(Selection, Order, Branching, _), Least) :-
    Bound = below(Cost, sup),
    (   '$fd_within'(Cost, Floor, sup),
        search(Xs, strategy(Selection, Order, Branching, Bound)),
        (   integer(Cost)
        ->  Better is Cost - 1,
            nb_setarg(2, Bound, Better)
        ;   undetermined('the labeled variables do not determine the expression to optimise')
        ),
        fail
    ;   arg(2, Bound, Limit),
        integer(Limit),
        Least is Limit + 1
    ).

%!  fd_var(@Term) is semidet.
%
%   Term is a variable with a clpfd constraint.

fd_var(Term) :- get_attr(Term, clpfd, _).

%!  fd_inf(+X, -Low) is det.
%
%   Low is the least value that X may take, or inf.

fd_inf(X, Low) :- fd_term(X), '$fd_bounds'(X, Low, _).

%!  fd_sup(+X, -High) is det.
%
%   High is the greatest value that X may take, or sup.

fd_sup(X, High) :- fd_term(X), '$fd_bounds'(X, _, High).

%!  fd_size(+X, -Size) is det.
%
%   Size is the number of values that X may take, or sup.

fd_size(X, Size) :- fd_dom(X, Domain), '$fd_size'(Domain, Size).

%!  fd_dom(+X, -Domain) is det.
%
%   Domain is the current domain of X, as in/2 takes it.

fd_dom(X, Domain) :- fd_term(X), '$fd_domain'(X, Domain).

%!  fd_degree(+X, -Count) is det.
%
%   Count is the number of constraints that still involve X.

fd_degree(X, Count) :- fd_term(X), '$fd_degree'(X, Count).

%!  fd_set(+X, -Set) is det.
%
%   Set is the current domain of X as an FD set.

fd_set(X, Set) :- fd_dom(X, Set).

fd_term(X) :-
    (   var(X) -> true ; must_be(integer, X) ).
