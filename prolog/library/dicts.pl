% Working with the values of a dict, and with lists of dicts as the rows of a table.

:- module(dicts,
          [ dict_keys/2, dict_size/2, dict_same_keys/2, mapdict/2, mapdict/3, mapdict/4,
            dicts_same_tag/2, dicts_same_keys/2, dicts_to_same_keys/3, dict_fill/4, dict_no_fill/3,
            dicts_join/3, dicts_join/4, dicts_slice/3, dicts_to_compounds/4
          ]).

:- meta_predicate
    mapdict(2, +), mapdict(3, +, ?), mapdict(4, +, ?, ?),
    dicts_to_same_keys(+, 3, -), dicts_to_compounds(?, ?, 3, ?).

%!  dict_keys(+Dict, -Keys) is det.
%
%   Keys is the ordered set of the keys of Dict.

dict_keys(Dict, Keys) :-
    must_be(nonvar, Dict),
    dict_pairs(Dict, _, Pairs),
    pairs_keys(Pairs, Keys).

%!  dict_size(+Dict, -Size) is det.
%
%   Dict has Size keys.

dict_size(Dict, Size) :-
    must_be(dict, Dict),
    compound_name_arity(Dict, _, Arity),
    Size is Arity // 2.

%!  dict_same_keys(?Dict1, ?Dict2) is semidet.
%
%   Both have the same keys. One that is unbound gets fresh variables as its tag and values.

dict_same_keys(Dict1, Dict2) :-
    ( nonvar(Dict1) -> dict_keys(Dict1, Keys) ; dict_keys(Dict2, Keys) ),
    has_keys(Keys, Dict1),
    has_keys(Keys, Dict2).

has_keys(Keys, Dict) :-
    (   var(Dict),
        nonvar(Keys)
    ->  pairs_keys(Pairs, Keys),
        dict_pairs(Dict, _, Pairs)
    ;   dict_keys(Dict, Keys)
    ).

%!  mapdict(:Goal, +Dict) is nondet.
%!  mapdict(:Goal, +Dict1, ?Dict2) is nondet.
%!  mapdict(:Goal, +Dict1, ?Dict2, ?Dict3) is nondet.
%
%   Calls Goal with each key and its value in each of the dicts, which share their tag and keys.
%
%       ?- mapdict([_, X, Y]>>(Y is 2 * X), size{h:1, w:3}, Twice).
%       Twice = size{h:2, w:6}.

mapdict(Goal, Dict) :-
    columns(Dict, _, Keys, Values),
    maplist(Goal, Keys, Values).

mapdict(Goal, Dict1, Dict2) :-
    columns(Dict1, Tag, Keys, Values1),
    columns(Dict2, Tag, Keys, Values2),
    maplist(Goal, Keys, Values1, Values2).

mapdict(Goal, Dict1, Dict2, Dict3) :-
    columns(Dict1, Tag, Keys, Values1),
    columns(Dict2, Tag, Keys, Values2),
    columns(Dict3, Tag, Keys, Values3),
    maplist(Goal, Keys, Values1, Values2, Values3).

columns(Dict, Tag, Keys, Values) :-
    has_keys(Keys, Dict),
    dict_pairs(Dict, Tag, Pairs),
    pairs_values(Pairs, Values).

%!  dicts_same_tag(+Dicts, ?Tag) is semidet.
%
%   The tag of each of Dicts unifies with Tag.

dicts_same_tag(Dicts, Tag) :-
    maplist(has_tag(Tag), Dicts).

has_tag(Tag, Dict) :-
    is_dict(Dict, Tag).

%!  dicts_same_keys(+Dicts, ?Keys) is semidet.
%
%   Keys is the ordered set of the keys of each of Dicts.

dicts_same_keys(Dicts, Keys) :-
    maplist(has_keys(Keys), Dicts).

%!  dicts_to_same_keys(+Dicts, :OnEmpty, -Filled) is det.
%
%   Filled is Dicts with every key that any of them has. call(OnEmpty, Key, Dict, Value) gives
%   the missing values.
%
%       ?- dicts_to_same_keys([r{a:1}, r{b:2}], dict_fill(null), Filled).
%       Filled = [r{a:1, b:null}, r{a:null, b:2}].

dicts_to_same_keys(Dicts, OnEmpty, Filled) :-
    all_keys(Dicts, Keys),
    maplist(filled(Keys, OnEmpty), Dicts, Filled).

all_keys(Dicts, Keys) :-
    maplist(dict_keys, Dicts, Sets),
    ord_union(Sets, Keys).

filled(Keys, OnEmpty, Dict, Filled) :-
    maplist(value(OnEmpty, Dict), Keys, Values),
    pairs_keys_values(Pairs, Keys, Values),
    put_dict(Pairs, Dict, Filled).

value(OnEmpty, Dict, Key, Value) :-
    (   get_dict(Key, Dict, Found)
    ->  Value = Found
    ;   call(OnEmpty, Key, Dict, Value)
    ).

%!  dict_fill(+Filler, +Key, +Dict, -Value) is det.
%
%   Value is that of Key in Dict, or else a copy of Filler.

dict_fill(Filler, Key, Dict, Value) :-
    (   get_dict(Key, Dict, Found)
    ->  Value = Found
    ;   copy_term(Filler, Value)
    ).

%!  dict_no_fill(+Key, +Dict, -Value) is det.
%
%   Value is Dict.Key, so a missing key is an existence error.

dict_no_fill(Key, Dict, Dict.Key).

%!  dicts_join(+Key, +Dicts, -Joined) is semidet.
%
%   Joined has one dict for each value of Key, in their order, with the entries of all the Dicts
%   that have this value. Fails if two of those disagree.

dicts_join(Key, Dicts, Joined) :-
    map_list_to_pairs(dict_no_fill(Key), Dicts, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(joined, Groups, Joined).

joined(_-[First|Others], Joined) :-
    foldl(join, Others, First, Joined).

join(Next, Dict, Joined) :-
    Next >:< Dict,
    put_dict(Next, Dict, Joined).

%!  dicts_join(+Key, +Dicts1, +Dicts2, -Joined) is semidet.
%
%   As dicts_join/3 on the dicts of both lists.

dicts_join(Key, Dicts1, Dicts2, Joined) :-
    must_be(list, Dicts1),
    append(Dicts1, Dicts2, Dicts),
    dicts_join(Key, Dicts, Joined).

%!  dicts_slice(+Keys, +Dicts, -Slices) is det.
%
%   Slices is Dicts without the keys that are not among Keys.

dicts_slice(Keys, Dicts, Slices) :-
    sort(Keys, Set),
    maplist(slice(Set), Dicts, Slices).

slice(Keys, Dict, Slice) :-
    must_be(dict, Dict),
    is_dict(Dict, Tag),
    convlist(entry(Dict), Keys, Pairs),
    dict_pairs(Slice, Tag, Pairs).

entry(Dict, Key, Key-Value) :-
    get_dict(Key, Dict, Value).

%!  dicts_to_compounds(?Dicts, ?Keys, :OnEmpty, ?Compounds) is semidet.
%
%   Each compound is named after the tag of its dict, or row if that is unbound, and has the
%   values of Keys as its arguments. OnEmpty is as for dicts_to_same_keys/3. Unbound Keys become all
%   the keys of Dicts.

dicts_to_compounds(Dicts, Keys, OnEmpty, Compounds) :-
    ( var(Keys) -> must_be(list, Dicts), all_keys(Dicts, Keys) ; true ),
    maplist(row(Keys, OnEmpty), Dicts, Compounds).

row(Keys, OnEmpty, Dict, Compound) :-
    (   var(Dict)
    ->  compound_name_arguments(Compound, Tag, Values),
        pairs_keys_values(Pairs, Keys, Values),
        dict_pairs(Dict, Tag, Pairs)
    ;   must_be(dict, Dict),
        is_dict(Dict, Tag),
        ( var(Tag) -> Tag = row ; true ),
        maplist(value(OnEmpty, Dict), Keys, Values),
        compound_name_arguments(Compound, Tag, Values)
    ).
