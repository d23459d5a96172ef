% An expert system: backward chaining with proofs, and forward chaining into the database.
:- op(800, fx, if), op(700, xfx, then), op(300, xfy, or), op(200, xfy, and).
:- dynamic fact/1, derived/1.

if hair or milk then mammal.
if feathers or flies and eggs then bird.
if mammal and meat then carnivore.
if mammal and teeth and claws and forward_eyes then carnivore.
if mammal and (hooves or cud) then ungulate.
if carnivore and tawny and spots then animal(cheetah).
if carnivore and tawny and stripes then animal(tiger).
if ungulate and long_neck and spots then animal(giraffe).
if ungulate and stripes then animal(zebra).
if bird and swims then animal(penguin).
if bird and flies and long_neck then animal(swan).

signs([hair, milk, feathers, flies, eggs, meat, teeth, claws, forward_eyes, hooves, cud, tawny,
       spots, stripes, long_neck, swims]).

observe(Case) :-
    retractall(fact(_)),
    retractall(derived(_)),
    signs(Signs),
    forall(( nth0(Bit, Signs, Sign), (Case * 40503) >> Bit /\ 1 =:= 1 ), assertz(fact(Sign))).

prove(P, given(P)) :- fact(P).
prove(A and B, both(PA, PB)) :- prove(A, PA), prove(B, PB).
prove(A or B, Proof) :- ( prove(A, Proof) ; prove(B, Proof) ).
prove(P, because(P, Proof)) :- if Condition then P, prove(Condition, Proof).

holds(A and B) :- !, holds(A), holds(B).
holds(A or B) :- !, ( holds(A) -> true ; holds(B) ).
holds(P) :- ( fact(P) ; derived(P) ), !.

forward :- if Condition then P, \+ derived(P), holds(Condition), !, assertz(derived(P)), forward.
forward.

diagnose(Case, Proofs, Animals) :-
    observe(Case),
    findall(Proof, prove(animal(_), Proof), All),
    length(All, Proofs),
    forward,
    aggregate_all(count, derived(animal(_)), Animals).

run(Proofs-Animals) :-
    findall(P-A, ( between(1, 300, Case), diagnose(Case, P, A) ), Pairs),
    pairs_keys_values(Pairs, Ps, As),
    sum_list(Ps, Proofs),
    sum_list(As, Animals).
