% The Base64 encodings of RFC 4648.

:- module(base64, [base64/2, base64url/2, base64_encoded/3, base64//1, base64url//1, base64_encoded//2]).

%!  base64(?Plain, ?Encoded) is semidet.
%!  base64url(?Plain, ?Encoded) is semidet.
%
%   The atom Encoded is the text Plain in Base64. base64/2 takes each character as a byte.
%   base64url/2 uses UTF-8, and the alphabet that is safe in a URL.
%
%       ?- base64(goat, Encoded).
%       Encoded = 'Z29hdA=='.

base64(Plain, Encoded) :-
    base64_encoded(Plain, Encoded, [as(atom), encoding(iso_latin_1)]).

base64url(Plain, Encoded) :-
    base64_encoded(Plain, Encoded, [as(atom), charset(url)]).

%!  base64_encoded(?Plain, ?Encoded, +Options) is semidet.
%
%   As base64/2, with the options charset(classic or url), padding(Bool), as(string or atom) and
%   encoding(Encoding). The defaults are classic, true, string and utf8.
%
%   @error syntax_error(base64_char(_, Code)) if Encoded has a character outside the alphabet.

base64_encoded(Plain, Encoded, Options) :-
    form(Options, Charset, Pads),
    option(as(Type), Options, string),
    option(encoding(Encoding), Options, utf8),
    must_be(oneof([string, atom]), Type),
    (   nonvar(Plain)
    ->  string_bytes(Plain, Bytes, Encoding),
        phrase(encoded(Bytes, Charset, Pads), Codes),
        string_codes(Text, Codes),
        result(Type, Text, Encoded)
    ;   string_codes(Encoded, Codes),
        decoded(Bytes, Charset, Pads, Codes, Rest),
        (   member(Code, Rest), Code \== 0'=, \+ digit_value(Charset, Code, _)
        ->  throw(error(syntax_error(base64_char(_, Code)), _))
        ;   Rest == []
        ),
        string_bytes(Text, Bytes, Encoding),
        result(Type, Text, Plain)
    ).

form(Options, Charset, Pads) :-
    option(charset(Charset), Options, classic),
    option(padding(Pads), Options, true),
    must_be(oneof([classic, url]), Charset),
    must_be(boolean, Pads).

result(string, String, String).
result(atom, String, Atom) :- atom_string(Made, String), Atom = Made.

%!  base64(?Bytes)// is det.
%!  base64url(?Bytes)// is det.
%!  base64_encoded(?Bytes, +Options)// is det.
%
%   The codes of Bytes in Base64. base64url//1 has no padding. The options are charset/1 and padding/1.

base64(Bytes) --> either_way(Bytes, classic, true).
base64url(Bytes) --> either_way(Bytes, url, false).
base64_encoded(Bytes, Options) --> { form(Options, Charset, Pads) }, either_way(Bytes, Charset, Pads).

either_way(Bytes, Charset, Pads) -->
    (   { nonvar(Bytes) } -> encoded(Bytes, Charset, Pads) ; decoded(Bytes, Charset, Pads) ).

encoded([], _, _) --> [].
encoded([A|Bytes], Charset, Pads) -->
    (   { Bytes = [B, C|Rest] }
    ->  { Bits is A << 16 + B << 8 + C },
        put_digits(4, Bits, Charset),
        encoded(Rest, Charset, Pads)
    ;   { Bytes = [B] }
    ->  put_digits(3, A << 10 + B << 2, Charset),
        padding(Pads, `=`)
    ;   put_digits(2, A << 4, Charset),
        padding(Pads, `==`)
    ).

padding(true, Codes, Text, Rest) :- append(Codes, Rest, Text).
padding(false, _, Text, Text).

put_digits(Count, Bits, Charset) -->
    (   { Count =:= 0 }
    ->  []
    ;   { Left is Count - 1,
          Position is 1 + ((Bits >> (6 * Left)) /\ 63),
          alphabet(Charset, Alphabet),
          string_code(Position, Alphabet, Code)
        },
        [Code],
        put_digits(Left, Bits, Charset)
    ).

decoded(Bytes, Charset, Pads) -->
    (   get_digit(Charset, P), get_digit(Charset, Q),
        { A is P << 2 + Q >> 4 },
        (   get_digit(Charset, R)
        ->  { B is (Q /\ 15) << 4 + R >> 2 },
            (   get_digit(Charset, S)
            ->  { C is (R /\ 3) << 6 + S, Bytes = [A, B, C|More], IsLast = false }
            ;   padding(Pads, `=`),
                { Bytes = [A, B] }
            )
        ;   padding(Pads, `==`),
            { Bytes = [A] }
        )
    ->  (   { IsLast == false } -> decoded(More, Charset, Pads) ; [] )
    ;   { Bytes = [] }
    ).

get_digit(Charset, Value) --> [Code], { digit_value(Charset, Code, Value) }.

digit_value(Charset, Code, Value) :-
    alphabet(Charset, Alphabet),
    char_code(Char, Code),
    once(sub_atom(Alphabet, Value, 1, _, Char)).

alphabet(classic, 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/').
alphabet(url, 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_').
