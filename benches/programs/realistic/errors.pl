% Validation with exceptions: must_be/2, errors from built-ins, own balls and cleanup handlers.
input(N, order(Id, Quantity, Price)) :-
    ( N mod 7 =:= 0 -> Id = "none" ; Id = N ),
    ( N mod 5 =:= 0 -> Quantity = many ; Quantity is N mod 9 ),
    ( N mod 11 =:= 0 -> Price = '12x' ; Price = '120' ).

unit_price(order(Id, Quantity, Text), Unit) :-
    must_be(positive_integer, Id),
    ( atom_number(Text, Price) -> true ; domain_error(price, Text) ),
    Unit is Price // Quantity,
    ( Unit > 100 -> throw(too_dear(Id, Unit)) ; true ).

count(Key) :- nb_getval(Key, N), M is N + 1, nb_setval(Key, M).

audited(Order, Unit) :- setup_call_cleanup(count(opened), unit_price(Order, Unit), count(closed)).

outcome(Order, Outcome) :-
    catch(catch(( audited(Order, _), Outcome = accepted ), too_dear(_, _), Outcome = refused),
          error(Formal, _),
          functor(Formal, Outcome, _)).

first_above(Limit, List, Found) :-
    catch(( forall(member(X, List), ( X > Limit -> throw(found(X)) ; true )), Found = none ),
          found(Found), true).

run(Counts-Closed-Sum) :-
    nb_setval(opened, 0),
    nb_setval(closed, 0),
    findall(Outcome, ( between(1, 5000, N), input(N, Order), outcome(Order, Outcome) ), Outcomes),
    msort(Outcomes, Sorted),
    clumped(Sorted, Counts),
    nb_getval(closed, Closed),
    numlist(1, 20, List),
    aggregate_all(sum(X), ( between(1, 2000, N), L is N mod 20, first_above(L, List, X) ), Sum).
