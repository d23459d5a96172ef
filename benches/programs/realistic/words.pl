% String munging: normalise words, count them, find anagrams, and apply a cipher.
sentence("The quick brown fox, it is said, jumps over the lazy dog; Listen, silent night! Enlist now.").

line(N, Line) :- sentence(S), number_string(N, Digits), joined([S, " Verse", Digits], Line).
joined(Parts, String) :- atomic_list_concat(Parts, Atom), atom_string(Atom, String).

words(Line, Words) :-
    string_lower(Line, Lower),
    split_string(Lower, " ", ",.;!", Parts),
    exclude(==(""), Parts, Strings),
    maplist(atom_string, Words, Strings).

signature(Word, Key-Word) :- atom_chars(Word, Chars), msort(Chars, Sorted), atom_chars(Key, Sorted).

capitalised(Word, Result) :-
    sub_atom(Word, 0, 1, _, First),
    sub_atom(Word, 1, _, 0, Rest),
    upcase_atom(First, Upper),
    atom_concat(Upper, Rest, Result).

rotated(C, R) :- ( code_type(C, lower) -> R is (C - 0'a + 13) mod 26 + 0'a ; R = C ).

title(Words, Title) :-
    maplist(capitalised, Words, Parts),
    atomic_list_concat(Parts, ' ', Joined),
    atomic_list_concat(Pieces, 'Fox', Joined),
    atomic_list_concat(Pieces, 'Goat', Replaced),
    string_codes(Replaced, Codes),
    maplist(rotated, Codes, Secret),
    string_codes(Title, Secret).

run(Top-Anagrams-Hits) :-
    findall(Words, ( between(1, 400, N), line(N, Line), words(Line, Words) ), Lines),
    append(Lines, All),
    msort(All, Sorted),
    clumped(Sorted, Counts),
    sort(2, @>=, Counts, [Top|_]),
    maplist(signature, All, Keyed),
    sort(Keyed, Unique),
    group_pairs_by_key(Unique, Groups),
    aggregate_all(count, member(_-[_, _|_], Groups), Anagrams),
    maplist(title, Lines, Titles),
    aggregate_all(count, ( member(T, Titles), sub_string(T, _, _, _, "ur") ), Hits).
