% Universally unique identifiers, as RFC 9562 defines them.

:- module(uuid, [uuid/1, uuid/2, is_uuid/1, uuid_property/2]).
:- '$feature'(scripting).

%!  uuid(-Uuid) is det.
%!  uuid(-Uuid, +Options) is det.
%
%   Uuid is a new random identifier, of version 4. With dns(Name), url(Name), oid(Name) or
%   x500(Name) it is the one for that name, of version(3) or, if asked for, version(5). It is an
%   atom, unless there is format(integer).
%
%       ?- uuid(Uuid, [dns('www.example.com'), version(5)]).
%       Uuid = '2ed6657d-e927-568b-95e1-2665a8aea6a2'.

uuid(Uuid) :-
    uuid(Uuid, []).

uuid(Uuid, Options) :-
    option(format(Format), Options, atom),
    must_be(oneof([atom, integer]), Format),
    (   bytes(Options, Version, Bytes) -> true ; domain_error(uuid_options, Options) ),
    length(First, 16),
    append(First, _, Bytes),
    foldl([Byte, Before, After]>>(After is Before << 8 + Byte), First, 0, Bits),
    Number is (Bits /\ \ (0xF << 76 + 3 << 62)) + Version << 76 + 2 << 62,
    (   Format == integer -> Uuid = Number ; number_text(Number, Uuid) ).

bytes(Options, Version, Bytes) :-
    member(Space-Last, [dns-0, url-1, oid-2, x500-4]),
    Option =.. [Space, Name],
    option(Option, Options),
    !,
    option(version(Version), Options, 3),
    memberchk(Version-Algorithm, [3-md5, 5-sha1]),
    format(atom(SpaceHex), '6ba7b81~d9dad11d180b400c04fd430c8', [Last]),
    hex_bytes(SpaceHex, SpaceBytes),
    string_bytes(Name, NameBytes, utf8),
    append(SpaceBytes, NameBytes, Message),
    crypto_data_hash(Message, Hex, [algorithm(Algorithm), encoding(octet)]),
    hex_bytes(Hex, Bytes).
bytes(Options, 4, Bytes) :-
    option(version(4), Options, 4),
    crypto_n_random_bytes(16, Bytes).

number_text(Number, Uuid) :-
    format(string(Hex), '~`0t~16r~32|', [Number]),
    findall(Group,
            ( member(Start-Length, [0-8, 8-4, 12-4, 16-4, 20-12]), sub_string(Hex, Start, Length, _, Group) ),
            Groups),
    atomic_list_concat(Groups, -, Uuid).

%!  is_uuid(@Term) is semidet.
%
%   Term is an atom of five groups of hexadecimal digits, as uuid/1 gives them.

is_uuid(Term) :-
    atom(Term),
    split_string(Term, "-", "", Groups),
    maplist(string_length, Groups, [8, 4, 4, 4, 12]),
    forall(sub_atom(Term, _, 1, _, Char), ( Char == (-) ; char_type(Char, xdigit(_)) )).

%!  uuid_property(+Uuid, ?Property) is nondet.
%
%   Property is version(Number), or for version 1 also time(Stamp).

uuid_property(Uuid, Property) :-
    (   is_uuid(Uuid) -> true ; must_be(nonvar, Uuid), type_error(uuid, Uuid) ),
    split_string(Uuid, "-", "", [Low, Middle, High|_]),
    atomics_to_string(["0x", High, Middle, Low], Hex),
    number_string(Bits, Hex),
    Version is Bits >> 60,
    (   Version =:= 1
    ->  % Tenths of a microsecond since 15 October 1582.
        Stamp is (Bits - 1 << 60 - 122192928000000000) / 1.0e7,
        member(Property, [version(1), time(Stamp)])
    ;   Property = version(Version)
    ).
