% digest(Algorithm, Start, StartOfHmac), for the text "\u00e9" and the key "key".
digest(md5, '66ddcd97cfdeabb2', '9496f9c0cd49fc9e').
digest(sha1, 'bf15be717ac1b080', 'd1c10ad1b934c1cc').
digest(ripemd160, '955b38b84ca8505c', '597dceb10fc238ce').
digest(sha224, '33dd9448e5538d16', '92d417dc51220112').
digest(sha256, '4a99557e4033c353', 'e5eb9b0a697f5df0').
digest(sha384, '41a2ddb34dca0b40', 'b5c2a66b3e8b090b').
digest(sha512, '9e2ad28633f24451', 'fb12616c13a5e1db').
digest(sha512_256, 'e08ef7b9eed51515', 'ffe57e6a957a87c0').
digest(sha3_224, '6bf95fe72d7fca50', '629fd3e11fe6996d').
digest(sha3_256, '9e9bf67e95b10ed4', 'bfca15d8806f4092').
digest(sha3_384, '91f77cc862ccf846', '1ab468cb8a71b6e5').
digest(sha3_512, '240f197bab9d86d2', '78e05a76928fceb5').
digest(blake2s256, 'decfc42429fe128d', '62548a1c4c9dc186').
digest(blake2b512, 'ac36d28fdffe2f04', '8153c2a767ccdf1e').

resolved('g', 'http://a/b/c/g').
resolved('./g', 'http://a/b/c/g').
resolved('g/', 'http://a/b/c/g/').
resolved('/g', 'http://a/g').
resolved('//g', 'http://g').
resolved('?y', 'http://a/b/c/d;p?y').
resolved('g?y', 'http://a/b/c/g?y').
resolved('#s', 'http://a/b/c/d;p?q#s').
resolved(';x', 'http://a/b/c/;x').
resolved('.', 'http://a/b/c/').
resolved('..', 'http://a/b/').
resolved('../g', 'http://a/b/g').
resolved('../..', 'http://a/').
resolved('../../../g', 'http://a/g').
resolved('/./g', 'http://a/g').
resolved('g.', 'http://a/b/c/g.').
resolved('..g', 'http://a/b/c/..g').
resolved('./g/.', 'http://a/b/c/g/').
resolved('g/../h', 'http://a/b/c/h').
resolved('g?y/../x', 'http://a/b/c/g?y/../x').
resolved('', 'http://a/b/c/d;p?q').

:- begin_tests(digests).

test(algorithms, forall(digest(Algorithm, Plain, Keyed))) :-
    crypto_data_hash("\u00e9", Hex, [algorithm(Algorithm)]), atom_concat(Plain, _, Hex),
    crypto_data_hash("\u00e9", Hmac, [algorithm(Algorithm), hmac(key)]), atom_concat(Keyed, _, Hmac).
test(default, Algorithm == sha256) :- crypto_data_hash(a, _, [algorithm(Algorithm)]).
test(octets, Hex == Same) :- md5_hash([0xC3, 0xA9], Hex, [encoding(octet)]), md5_hash('\u00e9', Same, []).
test(not_octets, error(representation_error(encoding))) :- md5_hash("\u0100", _, [encoding(octet)]).
test(unknown, error(domain_error(algorithm, md5))) :- sha_hash(a, _, [algorithm(md5)]).
test(hmac_sha, Hex == '4deec80abcf280f3a56b9a515025e682f8c1261c') :- hmac_sha(key, goat, Bytes, []), hash_atom(Bytes, Hex).
test(file, Hex == Same) :-
    format(string(Text), '\uFEFF~*c\r\n', [100000, 0'x]),
    tmp_file_stream(utf8, File, Out), write(Out, Text), close(Out),
    file_sha1(File, Hex), crypto_data_hash(Text, Same, [algorithm(sha1)]).
test(odd_hex, error(domain_error(hex_encoding, abc))) :- hex_bytes(abc, _).
test(named_uuid, Uuid == '6f0fe0c1-c05a-3bf0-a164-a565cd6d4643') :- uuid(Uuid, [url('http://a/\u00e9')]).
test(random_uuid, true(First \== Second)) :-
    set_random(seed(1)), uuid(First), set_random(seed(1)), uuid(Second), uuid_property(First, version(4)).
test(uuid_time, Stamp =:= 1645557742) :- uuid_property('c232ab00-9414-11ec-b3c8-9f6bdeced846', time(Stamp)).
test(padded_grammar, Codes-Bytes == `_w==`-[255]) :-
    phrase(base64_encoded([255], [charset(url)]), Codes), phrase(base64_encoded(Bytes, [charset(url)]), Codes).
test(digest_in_pieces, [forall(member(Algorithm, [sha1, sha224, sha256, sha384, sha512])), Bytes == Whole]) :-
    format(string(Long), '~`\u00e9t~150|', []),
    sha_new_ctx(Empty, [algorithm(Algorithm)]),
    sha_hash_ctx(Empty, Long, Half, _),
    sha_hash_ctx(Half, other, _, _),
    sha_hash_ctx(Half, end, _, Bytes),
    string_concat(Long, end, Text),
    sha_hash(Text, Whole, [algorithm(Algorithm)]).

:- end_tests(digests).

:- begin_tests(uri).

test(resolve, [forall(resolved(Reference, Expected)), Uri == Expected]) :-
    uri_resolve(Reference, 'http://a/b/c/d;p?q', Uri).
test(components, [forall(member(Uri, ['s://u@h:1/p?q#f', 'urn:a:b', 'a/b:c', '', '//h', '?#'])), Again == Uri]) :-
    uri_components(Uri, Components), uri_components(Again, Components).
test(authority, Parts-Again == uri_authority(a, b, '::1', 80)-'a:b@[::1]:80') :-
    uri_authority_components('a:b@[::1]:80', Parts), uri_authority_components(Again, Parts).
test(query, Pairs == [a='b c', d='&', e='']) :- uri_query_components('a=b+c;d=%26&e=', Pairs).
test(encode, Encoded == 'a%2Fb%20%C3%A9%F0%9F%90%90') :- uri_encoded(segment, 'a/b \u00e9\U0001F410', Encoded).
test(decode, Value == '\u20ac\U0001F410+\u00e9%zz') :- uri_encoded(path, Value, '%e2%82%ac%F0%9F%90%90+%e9%zz').
test(normalize, Uri == 'http://U@ex.org/~%2F%C3%A9?a=%26+') :- uri_normalized('HTTP://U@Ex.ORG/a/../%7e%2f\u00e9?a=%26+', Uri).
test(file, Uri-File == 'file:///a%20b%23'-'/a b#') :- uri_file_name(Uri, '/a b#'), uri_file_name(Uri, File).
test(edit, Uri == 'http://h:8/x/z?b=2&a=1') :- uri_edit([search([a=1]), path(z), port(8)], 'http://h/x/y?a=0&b=2', Uri).
test(global, fail) :- member(Uri, ['c:/a', '/a:b', a]), uri_is_global(Uri).

:- end_tests(uri).
