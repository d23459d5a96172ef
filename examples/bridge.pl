% Four people cross a bridge at night, with one torch and at most two at a time. They take 1, 2, 5
% and 10 minutes, and a pair walks at the pace of the slower. A state is near(People) or far(People):
% where the torch is, and who is still on the near side.

cross(near(Near), go(A, B), far(Rest), B) :-
    select(A, Near, Others),
    select(B, Others, Rest),
    A < B.
cross(far(Near), back(A), near(More), A) :-
    member(A, [1, 2, 5, 10]),
    \+ memberchk(A, Near),
    ord_add_element(Near, A, More).

main :-
    forall(plans(cross, near([1, 2, 5, 10]), far([]), Moves, Minutes),
           format("~d minutes: ~w~n", [Minutes, Moves])).
