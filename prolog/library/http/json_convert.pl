% The older name of library(json_convert).

:- module(http_json_convert, []).
:- reexport(library(json_convert)).
