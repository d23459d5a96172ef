% A row is a goal, or Setup => Goal. driver.pl says what the variables N, L, S and so on stand for.

% Control
call(Conj).  call(ok, 1).  call(ok, 1, 2).  call(ok, 1, 2, 3).  call(ok(1), 2, 3, 4, 5).  apply(ok, [1]).
call((fail *-> true ; \+ false, ! -> true)).  once(ok(1)).  ignore(ok(1)).  not(fail).  once(repeat).
forall(between(1, N, X), ok(X)).  catch(ok(1), _, true).  catch(throw(T), _, true).
catch_with_backtrace(ok(1), _, true).  call_cleanup(ok(1), true).  setup_call_cleanup(true, ok(1), true).
setup_call_catcher_cleanup(true, ok(1), _, true).  sig_atomic(ok(1)).  notrace(ok(1)).
call_with_depth_limit(down(N), 9999, _).  call_with_inference_limit(down(N), 99999, _).
call_with_time_limit(9, down(N)).  @(elsewhere:clear(N), user).  context_module(_).  strip_module(a:b, _, _).
reset((shift(a), ok(1)), _, K), call(K).  reset(shift_for_copy(a), _, _).
prolog_current_choice(C), prolog_cut_to(C).  phrase(string(_), Cs).
phrase(blanks, Cs, _).  call_dcg(blanks, Cs, _).  with_mutex(m, true).  thread_self(_).
findall(X, member(X, L), _).  findall(X, member(X, L), _, _).  findnsols(N, X, member(X, L), _).
findnsols(N, X, member(X, L), _, _).  bagof(X, fact(X, _), _).  setof(X, Y^fact(X, Y), _).
aggregate_all(count, fact(_, _), _).  aggregate_all(max(X), fact(X, _), _).  aggregate_all(set(X), fact(X, _), _).
aggregate_all(count, Y, fact(_, Y), _).  aggregate(sum(X), fact(X, _), _).  aggregate(count, X, fact(X, _), _).
foreach(member(X, L), ok(X)).  \+ (limit(N, fact(_, _)), fail).  offset(9, fact(_, _)).  call_nth(fact(_, _), N).
\+ (distinct(fact(_, _)), fail).  \+ (distinct(Y, fact(_, Y)), fail).  \+ (reduced(fact(_, _)), fail).
order_by([desc(X)], fact(X, _)).  group_by(Y, X, fact(X, Y), _).
intercept(send_signal(a), _, true).  intercept_all(X, send_signal(a), X, _).  broadcast(a).
abolish_all_tables, tabled(N).  tabled(N) => current_table(tabled(3), _).  call_delays(true, _).

% Terms
var(Vs) ; nonvar(Vs).  atom(A), atomic(A), callable(T), compound(T).  is_list(L).  ground(T).
number(N), integer(N), rational(N), \+ float(N), string(Str), \+ attvar(N), blob(A, _).  rational(1r3, _, _).
Vs = L.  L \= S.  duplicate_term(T, U) => T == U.  L \== S.  L @> S, L @>= S, S @< L, S @=< L.  compare(_, L, S).
Vs =@= Ws.  Vs \=@= L.  ?=(L, S).  unify_with_occurs_check(Vs, Ws).  unifiable(Vs, L, _).  subsumes_term(Vs, L).
T =.. _.  _ =.. [f|L].  functor(T, _, _).  functor(_, f, N).  functor(T, _, _, _).  arg(N, T, _).  arg(_, T, g(N, _)).
compound_name_arguments(T, _, _).  compound_name_arity(_, f, N).  setarg(1, T, a).  nb_setarg(1, T, L).
nb_linkarg(1, T, a).  copy_term(Vs, _).  copy_term(T, _).  copy_term(Vs, _, _).  copy_term(Vs, Vs-Ws, _, _).
copy_term_nat(Vs, _).  duplicate_term(T, _).  term_variables(Vs, _).  term_variables(Vs, _, _).
term_attvars(Vs, _).  term_singletons(Vs, _).  nonground(T-_, _).  numbervars(Vs, 0, _).  numbervars(Vs, 0, _, []).
numbervars(Vs).  var_number('$VAR'(1), _).  acyclic_term(T).  \+ cyclic_term(T).  same_term(T, T).  term_size(T, _).
is_most_general_term(Vs).  term_hash(T, _).  term_hash(T, 2, 99, _).  variant_hash(T, _).  variant_sha1(T, _).
b_setval(k, L), b_getval(k, _).  nb_setval(k, L), nb_getval(k, _).  nb_linkval(k, 1), nb_current(k, _), nb_delete(k).
put_attr(V, a, 1), get_attr(V, a, _), get_attrs(V, As), del_attr(V, a), put_attrs(V, As), del_attrs(V).
freeze(V, true), V = 1.  freeze(V, true), frozen(V, _).  call_residue_vars(freeze(_, true), _).
maplist(dif(0), Vs), Vs = L.  dif(Vs, L), \+ maplist(=, Vs, L).  when(ground(Vs), true), maplist(=, Vs, L).
when(?=(Vs, L), true), maplist(=, Vs, L).
variant(Vs, Ws).  subsumes_chk(Vs, L).  subsumes(Vs, L).  term_subsumer(L, S, _).  term_factorized(T, _, _).
same_functor(T, _).  same_functor(T, _, _).  same_functor(T, _, _, _).  mapargs(same, T, _).
mapsubterms([a, b]>>true, T, _).  foldsubterms([a, X, X]>>true, T, 0, _).
sub_term(g(N, _), T).  \+ sub_var(_, T).  contains_term(g(N, a), T).  \+ contains_var(_, T).  free_of_term(z, T).
free_of_var(_, T).  occurrences_of_term(a, T, _).  occurrences_of_var(_, T, _).
numbervars(Vs, 0, _) => varnumbers(Vs, _).  max_var_number(T, 0, _).
comma_list(Conj, _).  semicolon_list(_, L).  mkconj(a, b, _).  mkdisj(a, b, _).  extend_goal(a, [b], _).
pi_head(_, f(x)).  head_name_arity(f(x), _, _).  most_general_goal(f(x), _).  is_control_goal((a, b)).
is_predicate_indicator(a/1).  expand_term((a --> [b], c), _).  expand_goal(Conj, _).  dcg_translate_rule((a --> L), _).
sub_term_shared_variables(f(V), g(V, T), _).  mapsubterms_var([X, Y]>>(X == a, Y = b), T, _).
dict_pairs(_, t, P).  dict_create(_, t, P).  dict_pairs(D, t, P) => is_dict(D), get_dict(9, D, _).
dict_pairs(D, t, P) => put_dict(0, D, a, _).  dict_pairs(D, t, P) => put_dict(D, D, _).
dict_pairs(D, t, P) => del_dict(9, D, _, _).  dict_pairs(D, t, P) => b_set_dict(9, D, a), nb_set_dict(9, D, a).
dict_pairs(D, t, P) => D :< D, D >:< D.

% Arithmetic
_ is N * 3 + 1.  N < 9999, N > 0, N =< N, N >= N, N =:= N, N =\= 0.  E = N * 2.5 + sin(N) => _ is E.
succ(N, _).  plus(N, _, 1).  divmod(Big, 97, _, _).  nth_integer_root_and_remainder(2, Big, _, _).
_ is Big + Big.  _ is Big * Big.  _ is Big // (Big >> 99 + 1).  _ is gcd(Big, Big // 5 + 2).
_ is powm(3, Big, Big + 2).  M is 7 ** 90 => _ is powm(M - 9, M, M + 2).  M is 7 ** 90 => _ is powm(M - 9, M, M + 1).
_ is N rdiv 7 + 1r3.  R is 1 rdiv Big => _ is R + 1r3.  _ is 3 ** N.
float_class(1.5, _).  float_parts(1.5, _, _, _).  bounded_number(_, _, 1.5).  current_arithmetic_function(sin(_)).
random(_).  random(1, 9, _).  random_between(1, N, _).  maybe ; true.  maybe(1.0).  random_member(_, L).
random_select(_, L, _).  random_permutation(L, _).  random_subseq(L, _, _).  random_numlist(0.5, 1, N, _).
randset(9, N, _).  randseq(9, N, _).  set_random(seed(1)).

% Lists
length(L, _).  length(_, N).  length(_, K), K >= N.  member(N, S).  memberchk(N, S).  memberchk(N-_, SP).
append(L, L, _).  append(_, [N], S).  append(LL, _).  prefix(S, S).  select(N, S, _).  selectchk(N, S, _).
select(N, S, a, _).  selectchk(N, S, a, _).  nextto(_, N, S).  delete(L, 1, _).  nth0(9, L, _).  nth1(N, L, _).
nth1(_, S, N).  nth0(9, L, _, _).  nth1(N, L, _, _).  last(L, _).  same_length(L, _).  proper_length(L, _).
reverse(L, _).  permutation(L, _).  flatten(LL, _).  clumped(L, _).  subseq(L, _, _).  max_member(_, L).
min_member(_, L).  max_member(@=<, _, L).  min_member(@=<, _, L).  sum_list(L, _).  sumlist(L, _).  max_list(L, _).
min_list(L, _).  numlist(1, N, _).  is_set(L).  list_to_set(L, _).  intersection(L, Evens, _).  union(L, Evens, _).
subtract(L, Evens, _).  subset(L, S).  transpose(LL, _).
sort(L, _).  sort(S, _).  sort(Words, _).  msort(P, _).  keysort(P, _).  sort(2, @>=, P, _).  predsort(compare, L, _).
locale_sort(Words, _).  include(ok, L, _).  exclude(ok, L, _).  partition(ok, L, _, _).
partition(against(9), L, _, _, _).  convlist(same, L, _).  maplist(ok, L).  maplist(ok, L, L).  maplist(ok, L, L, L).
maplist(ok, L, L, L, L).  foldl(last_of, L, 0, _).
foldl(last_of, L, L, 0, _).  foldl(last_of, L, L, L, 0, _).  foldl(last_of, L, L, L, L, 0, _).  scanl(plus, L, 0, _).
scanl(last_of, L, L, 0, _).  scanl(last_of, L, L, L, 0, _).  scanl(last_of, L, L, L, L, 0, _).
F = ([X, Y]>>(Y is X + 1)) => maplist(F, L, _).  is_lambda([X]>>ok(X)).  lambda_calls([X]>>ok(X), 1, _).
pairs_keys_values(P, _, _).  pairs_keys(P, _).  pairs_values(P, _).  group_pairs_by_key(SP, _).
transpose_pairs(P, _).  map_list_to_pairs(same, L, _).
option(w1(_), Opts).  option(z(_), Opts, 1).  select_option(w1(_), Opts, _).  select_option(z(_), Opts, _, 1).
merge_options([z(1)], Opts, _).  must_be(list(integer), L).  must_be(positive_integer, N).  is_of_type(list, L).
catch(type_error(a, b), _, true).  catch(domain_error(a, b), _, true).  catch(existence_error(a, b), _, true).
catch(permission_error(a, b, c), _, true).  catch(instantiation_error(a), _, true).  assertion(ok(1)).

% Sets, trees and graphs
is_ordset(S).  list_to_ord_set(L, _).  ord_empty([]).  ord_seteq(S, S).  ord_memberchk(N, S).  ord_add_element(S, 9999, _).
ord_del_element(S, N, _).  ord_selectchk(N, S, _).  ord_subset(S, S).  ord_intersect(S, [N]).  ord_disjoint(S, [9999]).
ord_intersect(S, Evens, _).  ord_intersection(LL, _).  ord_intersection(S, Evens, _).  ord_intersection(S, Evens, _, _).
ord_subtract(S, Evens, _).  ord_union(LL, _).  ord_union(S, Evens, _).  ord_union(S, Evens, _, _).  ord_symdiff(S, Evens, _).
empty_assoc(_).  is_assoc(Assoc).  get_assoc(N, Assoc, _).  get_assoc(N, Assoc, _, _, a).  gen_assoc(_, Assoc, N).
put_assoc(0, Assoc, a, _).  del_assoc(9, Assoc, _, _).  del_min_assoc(Assoc, _, _, _).  del_max_assoc(Assoc, _, _, _).
min_assoc(Assoc, _, _).  max_assoc(Assoc, _, _).  list_to_assoc(P, _).  ord_list_to_assoc(SP, _).  assoc_to_list(Assoc, _).
assoc_to_keys(Assoc, _).  assoc_to_values(Assoc, _).  map_assoc(ok, Assoc).  map_assoc(same, Assoc, _).
rb_new(X), rb_empty(X).  is_rbtree(Rb).  rb_size(Rb, _).  rb_lookup(N, _, Rb).  rb_in(_, N, Rb).  rb_min(Rb, _, _).
rb_max(Rb, _, _).  rb_next(Rb, 9, _, _).  rb_previous(Rb, 9, _, _).  rb_insert(Rb, 0, a, _).  rb_insert_new(Rb, 0, a, _).
rb_update(Rb, 9, a, _).  rb_update(Rb, 9, _, a, _).  rb_apply(Rb, 9, succ, _).  rb_partial_map(Rb, S, succ, _).
rb_delete(Rb, 9, _).  rb_delete(Rb, 9, _, _).  rb_del_min(Rb, _, _, _).  rb_del_max(Rb, _, _, _).  rb_visit(Rb, _).
rb_keys(Rb, _).  rb_map(Rb, ok).  rb_map(Rb, same, _).  rb_fold(last_of, Rb, 0, _).  rb_clone(Rb, _, _).
list_to_rbtree(P, _).  ord_list_to_rbtree(SP, _).  rb_new(X), forall(member(K, L), nb_rb_insert(X, K, K)).
nb_rb_get_node(Rb, 9, X), nb_rb_node_value(X, V), nb_rb_set_node_value(X, V).
empty_heap(X), add_to_heap(X, 1, a, _).  singleton_heap(_, 1, a).  list_to_heap(P, _).  merge_heaps(Heap, Heap, _).
get_from_heap(Heap, _, _, _).  delete_from_heap(Heap, _, 9, _).  is_heap(Heap).  heap_size(Heap, _).
min_of_heap(Heap, _, _).  min_of_heap(Heap, _, _, _, _).  heap_to_list(Heap, _).
ht_new(X), maplist(ht_put(X), L, L).  ht_is_hashtable(Ht), ht_size(Ht, _).  ht_get(Ht, 9, _).  ht_gen(Ht, _, N).
ht_put(Ht, 9, a, b, _).  ht_put_new(Ht, 0, a).  ht_update(Ht, 9, _, a).  ht_del(Ht, 9, _).  ht_keys(Ht, _).  ht_pairs(Ht, _).
empty_nb_set(X), forall(member(K, L), add_nb_set(K, X)), nb_set_to_list(X, _).
empty_nb_set(X), add_nb_set(a, X, _), size_nb_set(X, _), gen_nb_set(X, _).
trie_new(X), forall(member(K, L), trie_insert(X, k(K), K)), trie_destroy(X).
trie_new(X), forall(member(K, L), trie_insert(X, k(K), K)) => trie_lookup(X, k(9), _).
trie_new(X), forall(member(K, L), trie_insert(X, k(K), K)) => \+ (trie_gen(X, _, _), fail).
trie_new(X) => is_trie(X), trie_update(X, a, 1), trie_delete(X, a, _).
vertices_edges_to_ugraph([], Edges, _).  vertices(G, _).  edges(G, _).  neighbours(9, G, _).  neighbors(9, G, _).
add_vertices(G, L, _).  del_vertices(G, Evens, _).  add_edges(G, Edges, _).  del_edges(G, Edges, _).  ugraph_union(G, G, _).
transpose_ugraph(G, _).  complement(G, _).  compose(G, G, _).  transitive_closure(G, _).  reachable(1, G, _).
top_sort(G, _).  ugraph_layers(G, _).  connect_ugraph(G, _, _).

% Text
atom_length(A, _).  atom_chars(A, _).  atom_chars(_, Chs).  atom_codes(A, _).  atom_codes(_, Cs).  atom_concat(A, x, _).
atom_concat(_, '1', A).  atom_number('1234', _).  atom_string(A, _).  atom_string(_, Str).  char_code(_, 97).  name(_, Cs).
atomic_list_concat(Words, _).  atomic_list_concat(L, ',', _).  atomic_list_concat(_, ' ', A).  upcase_atom(A, _).
downcase_atom(A, _).  \+ (sub_atom(A, _, _, _, w1), fail).  \+ (sub_atom(A, _, 1, _, _), fail).  sub_atom_icasechk(A, _, w9).
\+ (sub_string(Str, _, _, _, "w1"), fail).  sub_string(Str, 1, _, 1, _).  string_chars(Str, _).  string_codes(Str, _).
string_codes(_, Cs).  string_code(N, Str, _).  get_string_code(N, Str, _).  string_concat(Str, Str, _).  string_length(Str, _).
string_lower(Str, _).  string_upper(Str, _).  string_to_atom(Str, _).  string_bytes(Str, _, utf8).  text_concat(A, Str, _).
text_to_string(Cs, _).  split_string(Str, " ", "", _).  split_string(Str, "", " w", _).  normalize_space(atom(_), A).
number_codes(_, Ds).  number_codes(Big, _).  number_chars(N, _).  number_string(_, "12.5").  char_type(a, alpha).
code_type(0'1, digit(_)).  char_type(_, to_lower(a)).  wildcard_match("*w9*", Str).  term_to_atom(T, _).  term_to_atom(_, Src).
term_string(T, _).  term_string(_, Src, []).  atom_to_term(Src, _, _).  read_term_from_atom(Src, _, []).  gensym(g, _).
string_lines(Lines, _).  indent_lines("  ", Lines, _).  dedent_lines(Lines, _, []).
interpolate_string(Str, _, [a = 1], []).  base64(A, _).  base64(A, B) => base64(_, B).  base64url(A, _).
phrase(utf8_codes(Cs), _).  concat_atom(Words, _).  concat_atom(Words, ' ', _).  is_alpha(0'a), is_digit(0'1), is_space(32).
format_to_codes("~w", [T], _).  write_to_codes(T, _).  with_output_to_codes(write(T), _).  read_from_codes(`f(x). `, _).
string_without(`!`, _, Cs, _).  remainder(_, Cs, _).  eos([], _), eol([], _), blank(` `, _), white(` `, _).
blanks(` a`, _), whites(` a`, _), blanks_to_nl(`\n`, _).  nonblanks(_, Ds, _).  nonblank(_, Ds, _), digit(_, Ds, _).
digits(_, Ds, _).  integer(_, Ds, _).  number(_, `1.5e3`, _).  float(_, `1.5`, _).  xdigits(_, Ds, _).  xinteger(_, `ff`, _).
sequence(digit, _, Ds, []).  sequence(nonblanks, ` `, _, Cs, []).  optional(digit(_), [], Ds, _).
phrase(csv(Rows), Text) => phrase(csv(_), Text).  phrase(csv(Rows), _).  csv_write_stream(Out, Rows, []).
csv_write_file('rows.csv', Rows) => csv_read_file('rows.csv', _).
csv_write_file('rows.csv', Rows) => \+ (csv_read_file_row('rows.csv', _, []), fail).

% Input and output
write(T).  write(Out, L).  writeq(T).  writeq(Out, Words).  print(T).  writeln(A).  writeln(Out, 1.5).  write_canonical(T).
write_canonical(Out, Vs).  write_term(T, [quoted(true)]).  write_term(Out, T, [max_depth(9)]).  write_length(T, _, []).
portray_clause(T).  portray_clause(Out, (a :- Conj)).  print_term(T, []).  format("text").  format("~w ~a ~d~n", [T, a, 1]).
format(atom(_), "~s~t~20|~2f", [Cs, 1.5]).  with_output_to(string(_), write(T)).  writef('%w', [T]).
nl.  nl(Out).  tab(N).  tab(Out, N).  put_char(a).  put_char(Out, a).  put_code(97).  put_code(Out, 97).  flush_output.
flush_output(Out).  current_output(_), current_input(_), set_output(Out), is_stream(Out).  stream_property(In, position(_)).
line_count(In, _), line_position(In, _), character_count(In, _), byte_count(In, _).  set_stream(In, eof_action(eof_code)).
stream_property(In, position(X)) => set_stream_position(In, X), stream_position_data(line_count, X, _).
open(File, read, X), close(X).  open(File, read, X, [encoding(utf8)]), close(X, []).  open_string(Str, X), close(X).
open_null_stream(X), close(X).  see(File), seeing(_), read(_), seen.  peek_char(In, _), peek_code(In, _).  peek_byte(Bin, _).
peek_string(In, 9, _).  \+ at_end_of_stream(In).  rewind(In), repeat, get_char(In, end_of_file).
rewind(In), repeat, get_code(In, -1).  rewind(Bin), repeat, get_byte(Bin, -1).  seek(In, 0, bof, _), skip(In, 0'.).
rewind(In), read(In, _).  rewind(In), read_term(In, _, [variable_names(_)]).  rewind(In), read_clause(In, _, []).
rewind(In), read_line_to_codes(In, _).  rewind(In), read_line_to_string(In, _).  rewind(In), read_stream_to_codes(In, _).
rewind(In), read_string(In, _, _).  rewind(In), read_string(In, ".", "", _, _).  rewind(In), copy_stream_data(In, Out).
read_file_to_string(File, _, []).  read_file_to_codes(File, _, []).  read_file_to_terms(File, _, []).
phrase_from_file(string(_), File).  current_op(_, _, mod).  \+ (current_op(_, _, _), fail).  op(200, xfy, likes).
message_to_string(error(type_error(a, b), _), _).  print_message(silent, a).  debug(topic, "a", []).  \+ debugging(topic).
put(97), put(Out, 97).  rewind(In), get(In, _), get0(In, _).  rewind(In), fill_buffer(In), read_pending_codes(In, _, []).
rewind(In), phrase_from_stream(string(_), In).  telling(X), tell(X).  current_stream(_, _, In).  stream_pair(In, _, _).
open_null_stream(X), set_stream(X, type(binary)) => put_byte(X, 1).  print_message_lines(Out, '', ['~w'-[T], nl]).
rewind(In), csv_read_stream(In, _, [separator(0';)]).  csv_options(X, []) => rewind(In), csv_read_row(In, _, X).

% The database and modules
assertz(scratch(T)), retract(scratch(_)).  asserta(scratch(1), R), erase(R).  assert(scratch(1)), retractall(scratch(_)).
assertz((scratch(_) :- Conj), R), scratch(1), erase(R).  fact(N, _).  clause(fact(N, _), _).  clause(fact(N, _), _, _).
nth_clause(fact(_, _), N, _).  clause(fact(N, _), _, R) => clause_property(R, fact), instance(R, _).  listing(fact/2).
current_predicate(fact/2).  current_predicate(fact/_).  current_predicate(_, fact(_, _)).  predicate_property(fact(_, _), dynamic).
predicate_property(fact(_, _), number_of_clauses(_)).  dynamic(scratch/1).  snapshot(assertz(scratch(1))).
transaction((assertz(scratch(1)), retract(scratch(_)))).  recorda(k, T, R), erase(R).  recordz(k, 1), recorded(k, _, R), erase(R).
recordz(j, T) => recorded(j, _).  flag(f, X, X + 1).  set_flag(f, 1), get_flag(f, _).  current_module(user).
module_property(user, class(_)).  import_module(user, _).  default_module(user, system).  gensym(m, M), assertz(M:a), M:a.
in_temporary_module(M, true, assertz(M:a)).  use_module(library(lists)).  current_prolog_flag(bounded, _).
set_prolog_flag(prefer_rationals, false).  consult(File).
rule(down(_), _).  recordz(i, 1) => current_key(i).  set_flag(f, 1) => current_flag(f).  exists_source(library(lists)).
add_import_module(heir, elsewhere, start), delete_import_module(heir, elsewhere).  reset_gensym(g).
listen(n, true), listening(_, n, _), broadcast_request(n), unlisten(n).  send_silent_signal(a).  not_exists(fact(0, _)).
catch(resource_error(a), _, true).  catch(representation_error(a), _, true).  catch(syntax_error(a), _, true).

% The system
statistics(cputime, _).  statistics(inferences, _).  call_time(true, _).  get_time(_).  getenv('PATH', _).  setenv(a, b), unsetenv(a).
stamp_date_time(1.0e9, _, 'UTC').  date_time_stamp(date(2000, 1, 2, 3, 4, 5, 0, -, -), _).  format_time(atom(_), '%F %T', 1.0e9).
parse_time('2000-01-02T03:04:05Z', _).  day_of_the_week(date(2000, 1, 2), _).  alarm(9, true, X), remove_alarm(X).
exists_file(File).  exists_directory('.').  access_file(File, read).  size_file(File, _).  time_file(File, _).  same_file(File, File).
absolute_file_name(File, _).  absolute_file_name(File, _, [access(read)]).  directory_files('.', _).  expand_file_name('*.txt', _).
file_base_name('a/b.c', _), file_directory_name('a/b.c', _), file_name_extension(_, _, 'a/b.c').  directory_file_path(a, b, _).
is_absolute_file_name('/a').  relative_file_name('/a/b', '/a/c', _).  working_directory(X, X).  make_directory(d), delete_directory(d).
copy_file(File, 'a.tmp'), rename_file('a.tmp', 'b.tmp'), delete_file('b.tmp').  tmp_file(a, _).  garbage_collect.
directory_member('.', _, []).  make_directory_path('d/e'), delete_directory_and_contents(d).  prolog_to_os_filename(a, _).
date_time_value(year, date(2000, 1, 2, 3, 4, 5, 0, -, -), _).  getrand(X) => setrand(X).  garbage_collect_atoms.  garbage_collect_clauses.
alarm_at(9.0e9, true, X), remove_alarm(X).  alarm_at(9.0e9, true, X, []), once(current_alarm(_, _, X, _)), remove_alarm(X).
alarm(9, true, X, [install(false)]), install_alarm(X), uninstall_alarm(X), install_alarm(X, 9), remove_alarm(X).
current_signal(int, _, _).  random_property(state(_)).  expand_file_search_path(a, _).  \+ read_link(File, _, _).
tmp_file_stream(text, F, X), close(X), delete_file(F).  set_time_file(File, _, []).  day_of_the_year(date(2000, 3, 2), _).
make_directory(d), copy_directory(d, e), delete_directory_contents(e), delete_directory(e), delete_directory(d).
tell('b.tmp'), told, set_output(Out).  current_input(X), set_input(X).  open('b.tmp', write, X) => set_end_of_stream(X).
rewind(In), fill_buffer(In), read_pending_chars(In, _, []).  rewind(In), stream_to_lazy_list(In, X), X = [_|_].

% Less usual predicates on terms, text and the database
atomics_to_string(Words, _).  atomics_to_string(Words, ' ', _).  char_conversion(a, a), current_char_conversion(a, _).
reset(shift(a), _, call_continuation(K)) => call_continuation(K).  call((fail '|' true)).
abolish(copy/2), copy_predicate_clauses(fact/2, copy/2).  transaction((current_transaction(_), transaction_updates(_))).
trie_new(X), trie_insert(X, a, 1, H) => current_trie(X), trie_term(H, _), trie_property(X, value_count(_)).
trie_new(X), trie_insert(X, a, 1) => trie_gen_compiled(X, _), trie_gen_compiled(X, _, _).
call_residual_program(tabled(3), _).  delays_residual_program(true, _).  \+ tnot(tabled(3)).  call_delays(undefined, _).
set_module(elsewhere:base(user)).  \+ prolog_load_context(file, _).  free_variables(Vs, [], [], _).
base64_encoded(A, _, []).  xdigit(_, `f`, _), alpha_to_lower(_, `A`, _), csym(_, `a`, _), prolog_var_name(_, `Ab`, _).
catch(uninstantiation_error(a), _, true).  current_type(integer, _, _).  nb_intercept_all(X, send_signal(a), X, _).
meta_options(ok, Opts, _).  dict_options(_, Opts).  random_perm2(a, b, _, _).  varnumbers_names(T, _, _).

% Dicts and JSON
dict_pairs(D, t, P) => dict_keys(D, _), dict_size(D, _).  dict_pairs(D, t, P) => dict_same_keys(D, _).
dict_pairs(D, t, P) => nb_link_dict(9, D, a).  dict_pairs(D, t, P) => select_dict(D, D, _).
dict_pairs(D, t, P) => mapdict(ok, D).  dict_pairs(D, t, P) => mapdict(ok, D, _).  dict_pairs(D, t, P) => mapdict(ok, D, D, _).
dicts_same_tag(Dicts, _), dicts_same_keys(Dicts, _).  dicts_to_same_keys(Dicts, dict_fill(null), _).
dicts_join(id, Dicts, Dicts, _).  dicts_slice([id], Dicts, _).  dicts_to_compounds(Dicts, [id, name], dict_no_fill, _).
json_write_dict(Out, Dicts).  json_write_dict(Out, Dicts, [width(0)]).  atom_json_dict(Json, _, []).  atom_json_term(Json, _, []).
open_string(Json, X), json_read_dict(X, _), close(X).  open_string(Json, X), json_read(X, _), close(X).
atom_json_term(Json, J, []) => json_write(Out, J).  atom_json_term(Json, J, []) => is_json_term(J).

% Libraries for scripts
md5_hash(A, _, []).  sha_hash(A, H, []), hash_atom(H, _).  hmac_sha(key, A, _, []).  crypto_data_hash(A, _, []).
crypto_file_hash(File, _, []).  crypto_n_random_bytes(N, _).  hex_bytes(_, Cs).  uuid(_).  uuid(X, [version(4)]), is_uuid(X).
re_match("w9\\b", Str).  re_match("W9", Str, [caseless(true)]).  re_matchsub("w(?<n>9\\d*)", Str, _, []).
re_foldl(last_of, "w9", Str, 0, _, []).  re_split(" ", Str, _).  re_replace("w"/g, "x", Str, _).  re_compile("a+b", _, []).
uri_components(Uri, C), uri_data(path, C, _).  uri_authority_components('u:p@example.org:80', C), uri_authority_data(host, C, _).
uri_query_components(_, Opts).  uri_encoded(query_value, A, _).  uri_is_global(Uri).  uri_resolve('../c', Uri, _).
uri_normalized(Uri, _).  uri_normalized_iri(Uri, _).  iri_normalized(Uri, _).  uri_iri(Uri, _).  uri_file_name(_, '/a/b c').
uri_edit(path('/x'), Uri, _).  xml_quote_cdata(A, _).  xml_quote_attribute(A, _).  xml_name(abc).  xml_is_dom(Dom).
xsd_number_string(_, "1.5E3").  xml_write(Out, Dom, []).  html_write(Out, Dom, []).  \+ (xpath(Dom, //(li(text)), _), fail).
xpath_chk(Dom, //(li(last)), _).  phrase(html(ul(Words)), Tokens), print_html(Out, Tokens).
phrase(page(title(a), p(Words)), Tokens), html_print_length(Tokens, _).  html_quoted(A, _, []).  html_quoted_attribute(A, _, []).
