% Older names that existing programs still call.

:- module(backward_compatibility,
          [ sumlist/2, merge/3, merge_set/3, checklist/2, sublist/3, proper_list/1, 'C'/3,
            concat/3, concat_atom/2, concat_atom/3, substring/4, sformat/2, sformat/3,
            flush/0, write_ln/1, displayq/1, displayq/2, read_variables/2, read_variables/3,
            free_variables/2, hash_term/2, feature/2, set_feature/2,
            setup_and_call_cleanup/3, string_to_list/2, atomic_concat/3, atom_prefix/2,
            read_clause/1
          ]).

:- meta_predicate checklist(1, +), sublist(1, +, ?), setup_and_call_cleanup(0, 0, 0).

%!  sumlist(+Numbers, -Sum) is det.
%
%   An older name for sum_list/2.

sumlist(Numbers, Sum) :- sum_list(Numbers, Sum).

%!  merge(+Sorted1, +Sorted2, -Sorted) is det.
%
%   Merges two lists that are in the standard order, and keeps duplicates.

merge([], Ys, Ys).
merge([X|Xs], Ys, Merged) :-
    merge(Ys, X, Xs, Merged).

merge([], X, Xs, [X|Xs]).
merge([Y|Ys], X, Xs, [Least|Merged]) :-
    (   X @=< Y
    ->  Least = X,
        merge(Xs, [Y|Ys], Merged)
    ;   Least = Y,
        merge(Ys, X, Xs, Merged)
    ).

%!  merge_set(+Set1, +Set2, -Union) is det.
%
%   An older name for ord_union/3.

merge_set(Set1, Set2, Union) :- ord_union(Set1, Set2, Union).

%!  checklist(:Goal, +List) is nondet.
%
%   An older name for maplist/2.

checklist(Goal, List) :- maplist(Goal, List).

%!  sublist(:Test, +List, -Passed) is det.
%
%   An older name for include/3.

sublist(Test, List, Passed) :- include(Test, List, Passed).

%!  proper_list(@Term) is semidet.
%
%   An older name for is_list/1.

proper_list(Term) :- is_list(Term).

%!  'C'(?List, ?First, ?Rest) is semidet.
%
%   List is [First|Rest]. Early translations of grammar rules call it.

'C'([First|Rest], First, Rest).

%!  concat(?Front, ?Back, ?Atom) is nondet.
%
%   An older name for atom_concat/3.

concat(Front, Back, Atom) :- atom_concat(Front, Back, Atom).

%!  concat_atom(+Parts, -Atom) is det.
%!  concat_atom(?Parts, +Separator, ?Atom) is det.
%
%   Older names for atomic_list_concat/2,3.

concat_atom(Parts, Atom) :- atomic_list_concat(Parts, Atom).
concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).

%!  atomic_concat(+Front, +Back, -Atom) is det.
%
%   Atom is the text of Front followed by that of Back.

atomic_concat(Front, Back, Atom) :- atomic_list_concat([Front, Back], Atom).

%!  atom_prefix(+Atom, +Prefix) is semidet.
%
%   Atom starts with Prefix.

atom_prefix(Atom, Prefix) :- once(sub_atom(Atom, 0, _, _, Prefix)).

%!  string_to_list(?String, ?Codes) is det.
%
%   An older name for string_codes/2.

string_to_list(String, Codes) :- string_codes(String, Codes).

%!  substring(+String, +Start, +Length, -Part) is semidet.
%
%   Part is the Length characters of String from Start, counting from 1.

substring(String, Start, Length, Part) :-
    Before is Start - 1,
    sub_string(String, Before, Length, _, Part).

%!  sformat(-String, +Format) is det.
%!  sformat(-String, +Format, +Args) is det.
%
%   The same as format(string(String), Format, Args).

sformat(String, Format) :- format(string(String), Format, []).
sformat(String, Format, Args) :- format(string(String), Format, Args).

%!  flush is det.
%
%   An older name for flush_output/0.

flush :- flush_output.

%!  write_ln(@Term) is det.
%
%   An older name for writeln/1.

write_ln(Term) :- writeln(Term).

%!  displayq(@Term) is det.
%!  displayq(+Stream, @Term) is det.
%
%   Writes Term with quotes and without operators.

displayq(Term) :- write_term(Term, [ignore_ops(true), quoted(true)]).
displayq(Stream, Term) :- write_term(Stream, Term, [ignore_ops(true), quoted(true)]).

%!  read_clause(-Term) is det.
%
%   Reads a clause from the current input.

read_clause(Term) :- read(Term).

%!  read_variables(-Term, -Bindings) is det.
%!  read_variables(+Stream, -Term, -Bindings) is det.
%
%   Reads Term, with a Name = Variable in Bindings for each of its named variables.

read_variables(Term, Bindings) :- read_term(Term, [variable_names(Bindings)]).
read_variables(Stream, Term, Bindings) :- read_term(Stream, Term, [variable_names(Bindings)]).

%!  free_variables(@Term, -Variables) is det.
%
%   An older name for term_variables/2.

free_variables(Term, Variables) :- term_variables(Term, Variables).

%!  hash_term(@Term, -Hash) is det.
%
%   An older name for term_hash/2.

hash_term(Term, Hash) :- term_hash(Term, Hash).

%!  feature(?Flag, ?Value) is nondet.
%
%   An older name for current_prolog_flag/2.

feature(Flag, Value) :- current_prolog_flag(Flag, Value).

%!  set_feature(+Flag, +Value) is det.
%
%   An older name for set_prolog_flag/2.

set_feature(Flag, Value) :- set_prolog_flag(Flag, Value).

%!  setup_and_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%
%   An older name for setup_call_cleanup/3.

setup_and_call_cleanup(Setup, Goal, Cleanup) :- setup_call_cleanup(Setup, Goal, Cleanup).
