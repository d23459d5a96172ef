% The options of listing/2.

:- module('$listing', [listing/2]).

:- meta_predicate listing(:, +).

%!  listing(:Spec, +Options) is det.
%
%   As listing/1. The options variable_names(source) and source(false) say what that does.
%
%   @error domain_error(listing_option, Option) for any other value of these two.

listing(Spec, Options) :-
    must_be(list, Options),
    forall(member(Option, Options), supported(Option)),
    listing(Spec).

supported(Option) :-
    must_be(nonvar, Option),
    (   (   Option = variable_names(How), How \== source
        ;   Option = source(Wanted), Wanted \== false
        )
    ->  throw(error(domain_error(listing_option, Option),
                    context(listing/2, 'caprolog does not support this option')))
    ;   true
    ).
