% The user's own predicates, for the tools that look at a program.

:- module('$program', ['$own_predicate'/1, '$own_predicate'/2, '$own_call'/4, '$own_help'/1]).

:- meta_predicate '$own_predicate'(:, -).

% '$own_predicate'(?Module:Head) is nondet.
'$own_predicate'(Module:Head) :-
    predicate_property(Module:Head, implementation_module(Module)),
    Module \== system,
    \+ '$library_module'(Module).

% '$own_predicate'(:Spec, -Module:Head) is nondet.
%
% Spec is Name, Name/Arity or Name//Arity. If its module sees none, those of any module count.
'$own_predicate'(Context:Spec, Module:Head) :-
    name_and_arity(Spec, Name, Arity),
    findall(M:H, ( current_predicate(M:Name/Arity), functor(H, Name, Arity), '$own_predicate'(M:H) ),
            Unsorted),
    sort(Unsorted, All),
    (   member(Module:Head, All),
        predicate_property(Context:Head, implementation_module(Module))
    *-> true
    ;   member(Module:Head, All)
    ).

name_and_arity(Name/Arity0, Name0, Arity), atom(Name) => Name0 = Name, Arity = Arity0.
name_and_arity(Name//Visible, Name0, Arity), atom(Name), integer(Visible) =>
    Name0 = Name,
    Arity is Visible + 2.
name_and_arity(Name, Name0, _), atom(Name) => Name0 = Name.
name_and_arity(_, _, _) => fail.

% '$own_call'(-Caller, -Place, -Goal, -Negated) is nondet.
%
% Place is the text that says where the calling clause is.
'$own_call'(Module:Head, Place, Goal, Negated) :-
    findall(M:H, ( '$own_predicate'(M:H), \+ predicate_property(M:H, number_of_rules(0)) ), All),
    member(Module:Head, All),
    catch(clause(Module:Head, Body, Reference), error(permission_error(_, _, _), _), fail),
    Body \== true,
    '$calls_of'(Module:Body, Calls),
    place(Module:Head, Reference, Place),
    member(call(Goal, Negated), Calls).

place(Predicate, Reference, Place) :-
    indicator(Predicate, Indicator),
    (   '$clause_place'(Reference, File:Line)
    ->  '$shown_path'(File, Path),
        format(string(Place), '~q at ~w:~d', [Indicator, Path, Line])
    ;   format(string(Place), '~q', [Indicator])
    ).

indicator(Module:Head, Indicator) :-
    functor(Head, Name, Arity),
    (   Module == user -> Indicator = Name/Arity ; Indicator = Module:Name/Arity ).

% '$own_help'(:Spec) is semidet.
'$own_help'(Spec) :-
    findall(Predicate, '$own_predicate'(Spec, Predicate), Predicates),
    Predicates \== [],
    foldl(describe, Predicates, [], _).

% A comment may be about several predicates, and is shown once.
describe(Predicate, Shown, NowShown) :-
    indicator(Predicate, Indicator),
    (   predicate_property(Predicate, file(File)),
        predicate_property(Predicate, line_count(Line))
    ->  '$shown_path'(File, Path),
        format(string(Where), 'is defined at ~w:~d', [Path, Line]),
        findall(Comment, comment_on(Predicate, File, Comment), Comments)
    ;   Where = "is not from a file",
        Comments = []
    ),
    subtract(Comments, Shown, New),
    append(New, Shown, NowShown),
    forall(( member(Comment, New), member(Text, Comment) ), write_comment_line(Text)),
    (   Comments == []
    ->  format('~q ~w, and has no %! comment.~n', [Indicator, Where])
    ;   format('    ~q ~w.~n', [Indicator, Where])
    ).

write_comment_line(Line) :-
    (   string_concat("%!", Head, Line)
    ->  normalize_space(string(Text), Head),
        format('~w~n', [Text])
    ;   split_string(Line, "", "% \t", [""])
    ->  true
    ;   sub_string(Line, 1, _, 0, Text),
        format(' ~w~n', [Text])
    ).

% A source that cannot be read again has no comments.
comment_on(_:Head, File, Comment) :-
    catch(read_file_to_string(File, Text, []), error(_, _), fail),
    split_string(Text, "\n", "\r", Lines),
    phrase(comments(Comments), Lines),
    member(Comment, Comments),
    functor(Head, Name, Arity),
    once(( member(Line, Comment), heading(Line, Name, Arity) )).

comments([[First|Lines]|Comments]) -->
    [First], { sub_string(First, 0, _, _, "%!") }, !,
    lines("%!", Heads), rest(Text), { append(Heads, Text, Lines) },
    comments(Comments).
comments(Comments) --> [_], !, comments(Comments).
comments([]) --> [].

lines(Start, [Line|Lines]) --> [Line], { sub_string(Line, 0, _, _, Start) }, !, lines(Start, Lines).
lines(_, []) --> [].

rest([Line|Lines]) -->
    [Line], { sub_string(Line, 0, _, _, "%"), \+ sub_string(Line, 0, _, _, "%!") }, !,
    rest(Lines).
rest([]) --> [].

heading(Line, Name, Arity) :-
    string_concat("%!", Text, Line),
    normalize_space(atom(Heading), Text),
    '$heading_of'(Heading, Name, Arity).
