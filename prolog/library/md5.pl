% MD5 digests. They find accidental changes, and are no defence against deliberate ones.

:- module(md5, [md5_hash/3]).
:- '$feature'(scripting).

%!  md5_hash(+Text, -Hex, +Options) is det.
%
%   The atom Hex is the digest of Text. The option encoding(octet) takes its characters as bytes;
%   the default is utf8.
%
%       ?- md5_hash(goat, Hex, []).
%       Hex = a94aa000f9a94cc51775bd5eac97c926.

md5_hash(Text, Hex, Options) :-
    option(encoding(Encoding), Options, utf8),
    '$digest'(md5, text(Text, Encoding), [], Hex).
