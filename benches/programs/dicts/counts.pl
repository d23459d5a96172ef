% A million updates of a dict that counts 200 words, with get_dict/3 and put_dict/4.

setup.

run :-
    findall(Word, ( between(1, 200, N), atom_concat(word, N, Word) ), List),
    Words =.. [words|List],
    count(1000000, Words, _{}, Counts),
    Counts.word1 =:= 5000.

count(0, _, Counts, Counts) :- !.
count(Left, Words, Counts0, Counts) :-
    Position is Left * 7 mod 200 + 1,
    arg(Position, Words, Word),
    ( get_dict(Word, Counts0, Old) -> New is Old + 1 ; New = 1 ),
    put_dict(Word, Counts0, New, Counts1),
    Next is Left - 1,
    count(Next, Words, Counts1, Counts).
