% The rules of examples/pedal/pedal.lang. The model is read into facts with its names resolved, and the store is one
% term that is changed in place.

:- include(search).
:- dynamic variable/2, first/1, rule/3.

eval(value(V), _, V).
eval(read(Place), S, V) :- arg(Place, S, V).
eval(not(A), S, V) :- eval(A, S, X), ( X == true -> V = false ; V = true ).
eval(and(A, B), S, V) :- eval(A, S, X), ( X == true -> eval(B, S, V) ; V = false ).
eval(or(A, B), S, V) :- eval(A, S, X), ( X == true -> V = true ; eval(B, S, V) ).
eval(same(A, B), S, V) :- eval(A, S, X), eval(B, S, Y), ( X == Y -> V = true ; V = false ).

run([], _).
run([Statement|Rest], S) :- execute(Statement, S), run(Rest, S).
execute(assign(Place, E), S) :- eval(E, S, V), setarg(Place, S, V).
execute(if(C, Then, Else), S) :- eval(C, S, V), ( V == true -> run(Then, S) ; run(Else, S) ).

% The first three places have whether an output is due, and its type and plane.
initial(S) :-
    aggregate_all(count, variable(_, _), N), length(Own, N), Own = ['Standby', 'NONE'|Rest], maplist(=(false), Rest),
    S =.. [store, false|Own], first(Statements), run(Statements, S).

step(S, Label, S) :-
    (   arg(1, S, true)
    ->  arg(2, S, Type), arg(3, S, Plane), Label = output(Type, Plane), setarg(1, S, false)
    ;   rule(Label, Guard, Body), eval(Guard, S, V), V == true, run(Body, S), setarg(1, S, true)
    ).

% Reading. It takes the sections in their usual order, and no properties.

load(File) :-
    open(File, read, In), read_string(In, _, Text), string_codes(Text, Codes),
    phrase(tokens(Tokens), Codes), phrase(model, Tokens), !,
    compile_predicates([rule/3]).

tokens(Ts) --> [C], { code_type(C, space) ; C == 0', }, !, tokens(Ts).
tokens(Ts) --> "//", !, rest_of_line, tokens(Ts).
tokens([T|Ts]) --> [C], { code_type(C, csym) }, !, word(Cs), { atom_codes(T, [C|Cs]) }, tokens(Ts).
tokens([T|Ts]) --> [C], "=", !, { atom_codes(T, [C, 0'=]) }, tokens(Ts).
tokens([T|Ts]) --> [C], !, { char_code(T, C) }, tokens(Ts).
tokens([]) --> [].
word([C|Cs]) --> [C], { code_type(C, csym) }, !, word(Cs).
word([]) --> [].
rest_of_line --> ( "\n" -> [] ; [_] -> rest_of_line ; [] ).

model -->
    ['InActions', :], names(_), ['Boolean', variables, :], names(Booleans),
    ( ['Plane', variables, :] -> names(Planes) ; { Planes = [] } ), ['Init', :],
    { append([[due, 'OutputType', 'OutputPlane'], Booleans, Planes], All),
      forall((nth1(Place, All, Name), Place > 1), assertz(variable(Name, Place))) },
    block(First), { assertz(first(First)) }, rules.
names([Name|Names]) --> [Name], { \+ memberchk(Name, ['Boolean', 'Plane', 'Init']) }, !, names(Names).
names([]) --> [].
rules -->
    ['Rule', :, Name, guard, :], !, expr(Guard), [do, :], block(Body), { assertz(rule(Name, Guard, Body)) }, rules.
rules --> [].
block([assign(Place, E)|Rest]) --> [Name, :=], !, { variable(Name, Place) }, expr(E), [;], block(Rest).
block([if(C, Then, Else)|Rest]) -->
    [if], !, expr(C), [then], block(Then), ( [else] -> block(Else) ; { Else = [] } ), [fi], block(Rest).
block([]) --> [].
expr(E) --> conjunction(A), ( [or] -> expr(B), { E = or(A, B) } ; { E = A } ).
conjunction(E) --> operand(A), ( [and] -> conjunction(B), { E = and(A, B) } ; { E = A } ).
operand(not(A)) --> [not], !, operand(A).
operand(E) -->
    primary(A),
    ( [==] -> primary(B), { E = same(A, B) } ; ['!='] -> primary(B), { E = not(same(A, B)) } ; { E = A } ).
primary(E) --> ['('], !, expr(E), [')'].
primary(E) --> [Name], { variable(Name, Place) -> E = read(Place) ; E = value(Name) }.
