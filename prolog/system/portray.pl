% The hooks of print/1 and write_term/2: portray/1, the option portray_goal and attr_portray_hook/2.
%
% The writer cannot call Prolog. So each subterm that a hook accepts is replaced by a variable
% first, and the writer is given the hook's output as that variable's name.

:- module('$portray', ['$portray_and_write'/4]).

% Portray is `none`, `portray` or a goal with its module. Attributes is `none` or `portray`.
'$portray_and_write'(Stream, Term, hooks(Portray, Attributes), Options) :-
    (   memberchk(priority(Priority), Options)
    ->  true
    ;   Priority = 1200
    ),
    \+ \+ ( skeleton(Term, Priority, hooks(Portray, Attributes, Options), Skeleton, Texts, []),
            '$write_portrayed'(Stream, Skeleton, Texts, Options)
          ).

skeleton(Term, Priority, Hooks, Skeleton, Texts0, Texts) :-
    (   portrayed(Hooks, Term, Priority, Text)
    ->  Texts0 = [Skeleton-Text|Texts]
    ;   \+ compound(Term)
    ->  Skeleton = Term, Texts0 = Texts
    ;   Term = [_|_]
    ->  elements(Term, [], Hooks, Skeleton, Texts0, Texts)
    ;   Term \= '$VAR'(_)
    ->  compound_name_arguments(Term, Name, Arguments),
        priorities(Hooks, Name, Arguments, Priorities),
        elements(Arguments, Priorities, Hooks, Skeletons, Texts0, Texts),
        compound_name_arguments(Skeleton, Name, Skeletons)
    ;   Skeleton = Term, Texts0 = Texts
    ).

% The hook sees a list and its elements, but not its tails.
elements(List, Priorities0, Hooks, Skeletons, Texts0, Texts) :-
    (   List == []
    ->  Skeletons = [], Texts0 = Texts
    ;   nonvar(List), List = [Element|Elements]
    ->  Skeletons = [Skeleton|Rest],
        (   Priorities0 = [Priority|Priorities]
        ->  true
        ;   Priority = 999, Priorities = []
        ),
        skeleton(Element, Priority, Hooks, Skeleton, Texts0, Texts1),
        elements(Elements, Priorities, Hooks, Rest, Texts1, Texts)
    ;   skeleton(List, 999, Hooks, Skeletons, Texts0, Texts)
    ).

% The priorities of an operator's operands, which only a portray_goal is told.
priorities(hooks(Portray, _, Options), Name, Arguments, Priorities) :-
    (   Portray = _:_,
        \+ memberchk(ignore_ops(true), Options),
        (   memberchk(module(Module), Options)
        ->  true
        ;   Module = user
        ),
        current_op(Priority, Type, Module:Name),
        Less is Priority - 1,
        operands(Type, Priority, Less, Arguments, Found)
    ->  Priorities = Found
    ;   Name == {}, Arguments = [_]
    ->  Priorities = [1200]
    ;   Priorities = []
    ).

operands(xfx, _, X, [_, _], [X, X]).
operands(xfy, Y, X, [_, _], [X, Y]).
operands(yfx, Y, X, [_, _], [Y, X]).
operands(fx, _, X, [_], [X]).
operands(fy, Y, _, [_], [Y]).
operands(xf, _, X, [_], [X]).
operands(yf, Y, _, [_], [Y]).

% A hook's bindings are undone.
portrayed(hooks(Portray, Attributes, Options), Term, Priority, Text) :-
    (   var(Term)
    ->  Attributes == portray,
        get_attrs(Term, Pairs),
        with_output_to(string(Text), \+ \+ write_attributed(Term, Pairs, Options))
    ;   Portray == portray
    ->  current_predicate(user:portray/1),
        with_output_to(string(Text), \+ \+ user:portray(Term))
    ;   Portray = _:_,
        with_priority(Options, Priority, Told),
        with_output_to(string(Text), \+ \+ call(Portray, Term, Told))
    ).

with_priority([], Priority, [priority(Priority)]).
with_priority([Option|Options], Priority, Told) :-
    (   Option = priority(_)
    ->  Told = Rest
    ;   Told = [Option|Rest]
    ),
    with_priority(Options, Priority, Rest).

write_attributed(Variable, Pairs, Options) :-
    (   memberchk(variable_names(Names), Options)
    ->  true
    ;   Names = []
    ),
    write_term(Variable, [attributes(ignore), variable_names(Names)]),
    write('{'),
    write_attributes(Pairs, Variable),
    write('}').

write_attributes(att(Module, Value, More), Variable) :-
    (   '$definition_module'(Module:attr_portray_hook(_, _), _),
        Module:attr_portray_hook(Value, Variable)
    ->  true
    ;   format('~w = ...', [Module])
    ),
    (   More == []
    ->  true
    ;   write(', '),
        write_attributes(More, Variable)
    ).
