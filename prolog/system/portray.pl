% The portray/1 hook of print/1 and write_term/2.
%
% The writer cannot call Prolog. So each subterm that the hook accepts is replaced by a variable
% first, and the writer is given the hook's output as that variable's name.

:- module('$portray', ['$portray_and_write'/3]).

'$portray_and_write'(Stream, Term, Options) :-
    \+ \+ ( skeleton(Term, Skeleton, Texts, []),
            '$write_portrayed'(Stream, Skeleton, Texts, Options)
          ).

skeleton(Term, Skeleton, Texts0, Texts) :-
    (   var(Term)
    ->  Skeleton = Term, Texts0 = Texts
    ;   portrayed(Term, Text)
    ->  Texts0 = [Skeleton-Text|Texts]
    ;   Term = [_|_]
    ->  elements(Term, Skeleton, Texts0, Texts)
    ;   compound(Term), Term \= '$VAR'(_)
    ->  compound_name_arguments(Term, Name, Arguments),
        elements(Arguments, Skeletons, Texts0, Texts),
        compound_name_arguments(Skeleton, Name, Skeletons)
    ;   Skeleton = Term, Texts0 = Texts
    ).

% The hook sees a list and its elements, but not its tails.
elements(List, Skeletons, Texts0, Texts) :-
    (   List == []
    ->  Skeletons = [], Texts0 = Texts
    ;   nonvar(List), List = [Element|Elements]
    ->  Skeletons = [Skeleton|Rest],
        skeleton(Element, Skeleton, Texts0, Texts1),
        elements(Elements, Rest, Texts1, Texts)
    ;   skeleton(List, Skeletons, Texts0, Texts)
    ).

% The hook's bindings are undone.
portrayed(Term, Text) :-
    with_output_to(string(Text), \+ \+ user:portray(Term)).
