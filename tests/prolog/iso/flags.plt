:- begin_tests(iso_flags).

test(debug, V == off) :- current_prolog_flag(debug, V).
test(double_quotes, V == codes) :- current_prolog_flag(double_quotes, V).
test(max_arity) :- current_prolog_flag(max_arity, N), integer(N).
test(get_unknown, error(domain_error(prolog_flag, warning))) :- current_prolog_flag(warning, _).
test(set_unbound, error(instantiation_error)) :- set_prolog_flag(_, off).
test(set_number, error(type_error(atom, 5))) :- set_prolog_flag(5, decimals).
test(set_unknown, error(domain_error(prolog_flag, date))) :- set_prolog_flag(date, 'July 1988').
test(set_value, error(domain_error(flag_value, debug+trace))) :- set_prolog_flag(debug, trace).
test(set_fixed, error(permission_error(modify, flag, max_arity))) :- set_prolog_flag(max_arity, 40).

:- end_tests(iso_flags).
