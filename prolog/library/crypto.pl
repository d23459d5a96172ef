% Digests, message authentication and unpredictable bytes.

:- module(crypto, [crypto_data_hash/3, crypto_file_hash/3, crypto_n_random_bytes/2, hex_bytes/2]).
:- '$feature'(scripting).

%!  crypto_data_hash(+Text, -Hex, +Options) is det.
%!  crypto_file_hash(+File, -Hex, +Options) is det.
%
%   The atom Hex is the digest of Text, or of the bytes of File.
%
%     - algorithm(Name): sha256 by default or if Name is unbound; also md5, sha1, ripemd160, sha224,
%       sha384, sha512, sha512_256, sha3_224, sha3_256, sha3_384, sha3_512, blake2s256, blake2b512.
%     - encoding(Encoding): how Text becomes bytes; utf8 by default, or octet.
%     - hmac(Key): gives the HMAC under Key, whose characters are bytes.

crypto_data_hash(Text, Hex, Options) :-
    option(encoding(Encoding), Options, utf8),
    digest(text(Text, Encoding), Options, Hex).

crypto_file_hash(File, Hex, Options) :-
    setup_call_cleanup(open(File, read, In, [type(binary)]), digest(In, Options, Hex), close(In)).

digest(Source, Options, Hex) :-
    option(algorithm(Algorithm), Options, _),
    ignore(Algorithm = sha256),
    (   option(hmac(Key), Options) -> Keys = [Key] ; Keys = [] ),
    '$digest'(Algorithm, Source, Keys, Hex).

%!  crypto_n_random_bytes(+Count, -Bytes) is det.
%
%   Bytes come from the operating system's secure generator, which set_random/1 does not affect.

crypto_n_random_bytes(Count, Bytes) :-
    '$random_bytes'(Count, Bytes).

%!  hex_bytes(?Hex, ?Bytes) is det.
%
%   The text Hex has two hexadecimal digits for each byte.
%
%       ?- hex_bytes('0aFF', Bytes).
%       Bytes = [10, 255].

hex_bytes(Hex, Bytes) :-
    (   ground(Hex)
    ->  text_to_string(Hex, String),
        string_codes(String, Codes),
        (   digits_bytes(Codes, Found) -> Bytes = Found ; domain_error(hex_encoding, Hex) )
    ;   must_be(list(between(0, 255)), Bytes),
        maplist(two_digits, Bytes, Pairs),
        atomic_list_concat(Pairs, Hex)
    ).

digits_bytes([], []).
digits_bytes([First, Second|Codes], [Byte|Bytes]) :-
    code_type(First, xdigit(High)),
    code_type(Second, xdigit(Low)),
    Byte is High << 4 + Low,
    digits_bytes(Codes, Bytes).

two_digits(Byte, Digits) :-
    High is Byte >> 4,
    Low is Byte /\ 15,
    format(string(Digits), '~16r~16r', [High, Low]).
