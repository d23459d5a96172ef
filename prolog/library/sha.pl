% SHA-1 and SHA-2 digests, as lists of bytes.

:- module(sha, [sha_hash/3, hmac_sha/4, sha_new_ctx/2, sha_hash_ctx/4, hash_atom/2, file_sha1/2]).
:- '$feature'(scripting).

%!  sha_hash(+Text, -Bytes, +Options) is det.
%!  hmac_sha(+Key, +Text, -Bytes, +Options) is det.
%
%   Bytes is the digest of Text, or its HMAC. The options are algorithm(sha1, sha224, sha256, sha384
%   or sha512) and encoding(utf8 or octet). The defaults are sha1, and utf8, but octet for an HMAC.

sha_hash(Text, Bytes, Options) :-
    digest([], Text, utf8, Options, Bytes).

hmac_sha(Key, Text, Bytes, Options) :-
    digest([Key], Text, octet, Options, Bytes).

digest(Keys, Text, Usual, Options, Bytes) :-
    algorithm(Options, Algorithm),
    option(encoding(Encoding), Options, Usual),
    '$digest'(Algorithm, text(Text, Encoding), Keys, Hex),
    hex_bytes(Hex, Bytes).

algorithm(Options, Algorithm) :-
    option(algorithm(Algorithm), Options, sha1),
    must_be(atom, Algorithm),
    (   memberchk(Algorithm, [sha1, sha224, sha256, sha384, sha512])
    ->  true
    ;   domain_error(algorithm, Algorithm)
    ).

%!  sha_new_ctx(-Context, +Options) is det.
%!  sha_hash_ctx(+Before, +Text, -After, -Bytes) is det.
%
%   Digests a text piece by piece, with the options of sha_hash/3. Bytes is the digest of all the
%   pieces so far.

sha_new_ctx(sha_context(Algorithm, Encoding, ""), Options) :-
    algorithm(Options, Algorithm),
    option(encoding(Encoding), Options, utf8).

sha_hash_ctx(sha_context(Algorithm, Encoding, Before), Text, After, Bytes) =>
    '$sha_resume'(Algorithm, Text, Encoding, Before, State, Bytes),
    After = sha_context(Algorithm, Encoding, State).
sha_hash_ctx(Other, _, _, _) => must_be(nonvar, Other), type_error(sha_context, Other).

%!  hash_atom(+Bytes, -Hex) is det.
%
%   The atom Hex has two hexadecimal digits for each byte.
%
%       ?- sha_hash(abc, _Bytes, []), hash_atom(_Bytes, Hex).
%       Hex = a9993e364706816aba3e25717850c26c9cd0d89d.

hash_atom(Bytes, Hex) :-
    hex_bytes(Made, Bytes),
    Hex = Made.

%!  file_sha1(+File, -Hex) is det.
%
%   Hex is the SHA-1 digest of the bytes of File.

file_sha1(File, Hex) :-
    crypto_file_hash(File, Hex, [algorithm(sha1)]).
