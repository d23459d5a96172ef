% Lists of options, written Name(Value) or Name = Value. A dict may stand for such a list.

:- module(swi_option,
          [ option/2, option/3, select_option/3, select_option/4, merge_options/3, meta_options/3,
            dict_options/2
          ]).

:- meta_predicate meta_options(1, :, -).

%!  option(?Option, +Options) is semidet.
%
%   Option unifies with the first option of its name and arity in Options.

option(Option, Options) :-
    first_like(Option, Options, Found, _),
    Option = Found.

%!  option(?Option, +Options, +Default) is semidet.
%
%   As option/2, but the value is Default if Options has no such option.
%
%       ?- option(depth(D), [width(3)], 10).
%       D = 10.

option(Option, Options, Default) :-
    select_option(Option, Options, _, Default).

%!  select_option(?Option, +Options, -Rest) is semidet.
%
%   As option/2, and Rest is Options without that option.

select_option(Option, Options, Rest) :-
    first_like(Option, Options, Found, Rest0),
    Option = Found,
    Rest = Rest0.

%!  select_option(?Option, +Options, -Rest, +Default) is semidet.
%
%   As option/3, and Rest is Options without that option.

select_option(Option, Options, Rest, Default) :-
    (   first_like(Option, Options, Found, Rest0)
    ->  Option = Found,
        Rest = Rest0
    ;   arg(1, Option, Default),
        Rest = Options
    ).

first_like(Option, Options, Found, Rest) :-
    is_dict(Options),
    !,
    functor(Option, Name, 1),
    del_dict(Name, Options, Value, Rest),
    Found =.. [Name, Value].
first_like(Option, Options, Found, Rest) :-
    must_be(list, Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   selectchk(Found, Options, Rest)
    ->  true
    ;   Arity =:= 1,
        arg(1, Found, Value),
        selectchk(Name = Value, Options, Rest)
    ).

%!  merge_options(+New, +Old, -Merged) is det.
%
%   Merged has the options of New, and those of Old that New does not replace, as Name(Value).
%   It is a dict if Old is one.

merge_options(New0, Old0, Merged) :-
    is_dict(Old0),
    !,
    ( is_dict(New0) -> New = New0 ; dict_options(New, New0) ),
    put_dict(New, Old0, Merged).
merge_options(New0, Old0, Merged) :-
    ( is_dict(New0) -> dict_options(New0, New) ; maplist(canonical, New0, New) ),
    maplist(canonical, Old0, Old),
    (   New == []
    ->  Merged = Old
    ;   Old == []
    ->  Merged = New
    ;   exclude(is_replaced_by(New), Old, Kept),
        append(New, Kept, All),
        sort(All, Merged)
    ).

is_replaced_by(New, Option) :-
    first_like(Option, New, _, _).

canonical(Given, Option) :-
    (   Given = (Name = Value)
    ->  Option =.. [Name, Value]
    ;   Option = Given
    ).

%!  meta_options(:IsGoal, :Options0, -Options) is det.
%
%   Adds the caller's module to the value of each option for which call(IsGoal, Name) holds.

meta_options(IsGoal, Module:Options0, Options) :-
    (   is_dict(Options0, Tag)
    ->  dict_options(Options0, Plain),
        maplist(qualified(IsGoal, Module), Plain, Qualified),
        dict_create(Options, Tag, Qualified)
    ;   maplist(qualified(IsGoal, Module), Options0, Options)
    ).

qualified(IsGoal, Module, Option0, Option) :-
    (   Option0 = (Name = Value),
        call(IsGoal, Name)
    ->  strip_module(Module:Value, Home, Plain),
        Option = (Name = Home:Plain)
    ;   Option0 =.. [Name, Value],
        call(IsGoal, Name)
    ->  strip_module(Module:Value, Home, Plain),
        Option =.. [Name, Home:Plain]
    ;   Option = Option0
    ).

%!  dict_options(?Dict, ?Options) is det.
%
%   Options has Name(Value) for each entry of Dict. Of options with one name, the first counts.

dict_options(Dict, Options) :-
    (   nonvar(Dict)
    ->  dict_pairs(Dict, _, Pairs),
        maplist(option_pair, Options, Pairs)
    ;   must_be(list, Options),
        maplist(canonical, Options, Canonical),
        maplist(option_pair, Canonical, Pairs),
        sort(1, @<, Pairs, Distinct),
        dict_pairs(Dict, _, Distinct)
    ).

option_pair(Option, Name-Value) :-
    (   Option =.. [Name, Value]
    ->  true
    ;   domain_error(option, Option)
    ).
