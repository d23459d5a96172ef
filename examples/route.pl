% The shortest drive between two towns on an imaginary map.
%
%     caprolog examples/route.pl -g main

% town(Name, X, Y), in kilometres.
town(ashby, 0, 0).
town(brook, 30, 40).
town(cliff, 40, 0).
town(dale, -30, 10).
town(elm, 70, 30).
town(ford, 80, -20).
town(glen, 110, 10).

road(ashby, brook, 52).
road(ashby, cliff, 45).
road(ashby, dale, 33).
road(brook, elm, 43).
road(cliff, elm, 58).
road(cliff, ford, 47).
road(elm, glen, 46).
road(ford, glen, 65).

drive(From, To, Length) :- road(From, To, Length).
drive(From, To, Length) :- road(To, From, Length).

% No road is shorter than the straight line.
crow_flies(Target, Town, Distance) :-
    town(Town, X0, Y0),
    town(Target, X1, Y1),
    Distance is sqrt((X1 - X0) ^ 2 + (Y1 - Y0) ^ 2).

main :-
    astar(drive, crow_flies(glen), ashby, glen, Path, Length),
    format("~w, ~d km~n", [Path, Length]).
