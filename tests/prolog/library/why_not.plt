% The expected places are lines of this file.
allow(User, Doc) :- owner(Doc, User), \+ banned(User).
allow(User, Doc) :- member_of(User, Group), shared(Doc, Group).
owner(memo, ada).
banned(ada).
member_of(bo, staff).
member_of(bo, guests).
shared(memo, board).
enter(User) :- banned(User), !, fail.
enter(User) :- member_of(User, _).
grade(N) :- ( N > 5 -> owner(N, _) ; banned(N) ).
:- table linked/2.
linked(X, Y) :- linked(X, Z), owner(Z, Y).
linked(X, Y) :- owner(X, Y).

:- begin_tests(why_not).

lines(Goal, Reasons) :-
    why_not(user:Goal, Placed),
    maplist([Full, Short]>>(Full =.. [Kind, G, _:Line], Short =.. [Kind, G, Line]), Placed, Reasons).

test(a_goal_that_succeeds_has_no_reasons, fail) :- why_not(owner(_, _), _).
test(each_clause_and_each_solution,
     Rs == [missing(owner(memo, bo), 2), missing(shared(memo, staff), 3), missing(shared(memo, guests), 3)]) :-
    lines(allow(bo, memo), Rs).
test(negation, Rs =@= [holds(banned(ada), 2), missing(member_of(ada, _), 3)]) :-
    lines(allow(ada, memo), Rs).
test(cut_and_fail_hides_later_clauses, Rs == [holds(banned(ada), 9)]) :- lines(enter(ada), Rs).
test(a_guard_that_fails, Rs =@= [missing(banned(cy), 9), missing(member_of(cy, _), 10)]) :-
    lines(enter(cy), Rs).
test(then, Rs =@= [missing(owner(7, _), 11)]) :- lines(grade(7), Rs).
test(else, Rs == [missing(1 > 5, 11), missing(banned(1), 11)]) :- lines(grade(1), Rs).
test(left_recursion_ends, Rs =@= [missing(owner(cy, _), 14)]) :- lines(linked(cy, _), Rs).
test(library_predicates_are_leaves, Rs == [missing(last([a], b), query:0)]) :-
    why_not(last([a], b), Rs).
test(through_meta_calls, Rs == [missing(shared(memo, staff), 0), missing(shared(memo, guests), 0)]) :-
    lines(forall(member_of(bo, G), once(call(shared(memo), G))), Rs).
test(the_file, Base == 'why_not.plt') :-
    why_not(enter(ada), [holds(_, File:_)]),
    file_base_name(File, Base).
test(errors_pass, error(type_error(_, _))) :- why_not(grade(a), _).
test(unbound, error(instantiation_error)) :- why_not(_, _).

:- end_tests(why_not).
