% Reading a line as a list of words.

:- module(readln, [readln/1, readln/2, readln/5]).

%!  readln(-Words) is det.
%!  readln(-Words, -Stop) is det.
%
%   Words has the words, numbers and punctuation marks of the next line of the current input, and
%   end_of_file last if the input ended. Stop is the code that ended the line.

readln(Words) :-
    readln(Words, _).

readln(Words, Stop) :-
    readln(Words, Stop, _, _, uppercase).

%!  readln(-Words, -Stop, ?Stops, ?WordCodes, +Case) is det.
%
%   As readln/2, up to any code in Stops. Words consist of letters and WordCodes, which are digits
%   and _ by default. If Case is lowercase, so are the words.

readln(Words, Stop, Stops, WordCodes, Case) :-
    given_or(Stops, `\n`, StopCodes),
    given_or(WordCodes, `_0123456789`, Extra),
    codes_up_to(StopCodes, Codes, Stop),
    phrase(words(Extra, Case, Found), Codes),
    (   Stop =:= -1
    ->  append(Found, [end_of_file], Words)
    ;   Words = Found
    ).

given_or(Text, Default, Codes) :-
    (   var(Text)
    ->  Codes = Default
    ;   string_codes(Text, Codes)
    ).

codes_up_to(Stops, Codes, Stop) :-
    get_code(Code),
    (   Code =:= -1
    ->  Codes = [],
        Stop = Code
    ;   memberchk(Code, Stops)
    ->  Codes = [Code],
        Stop = Code
    ;   Codes = [Code|Rest],
        codes_up_to(Stops, Rest, Stop)
    ).

words(Extra, Case, Words) -->
    dcg_basics:blanks,
    (   word(Extra, Case, Word)
    ->  { Words = [Word|Rest] },
        words(Extra, Case, Rest)
    ;   { Words = [] }
    ).

word(_, _, Number) -->
    dcg_basics:digits([Digit|Digits]),
    !,
    (   `.`,
        dcg_basics:digits([First|Fraction])
    ->  { append([Digit|Digits], [0'., First|Fraction], Codes) }
    ;   { Codes = [Digit|Digits] }
    ),
    { number_codes(Number, Codes) }.
word(Extra, Case, Word) -->
    (   letters(Extra, [Code|Codes])
    ->  { atom_codes(Written, [Code|Codes]) }
    ;   [Code],
        { char_code(Written, Code) }
    ),
    {   Case == lowercase
    ->  downcase_atom(Written, Word)
    ;   Word = Written
    }.

letters(Extra, [Code|Codes]) -->
    [Code],
    { is_alpha(Code) ; memberchk(Code, Extra) },
    !,
    letters(Extra, Codes).
letters(_, []) --> [].
