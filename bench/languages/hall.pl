% The rules of examples/hall/hall.lang. The model comes as indexed facts with its names resolved. Its parameters are
% Prolog's variables, its values are Prolog's terms, and the store is one term that is changed in place.
%
%     first_store(Store)                         input(Call)
%     equation(Operation, Conditions, Result)    listeners(Call, Components)
%     move(Component, Call, Move)                neighbours(Component, Direction, Components)
%     handler(Component, Call, FirstState)       hop(Component, Call, State, Move, Next)
%     final(Component, Call, State, Exit)
%
% The way `tabled_terms` tables the model's operations.

:- include(search).

load(File) :- style_check(-discontiguous), style_check(-singleton), consult(File).

eval(value(V), _, V).
eval(read(Place), S, V) :- arg(Place, S, V).
eval(among(Place, States), S, V) :- arg(Place, S, Q), ( memberchk(Q, States) -> V = true ; V = false ).
eval(build(G, Ts), S, V) :- evals(Ts, S, Vs), V =.. [G|Vs].
eval(invoke(F, Ts), S, V) :- evals(Ts, S, Vs), Call =.. [F|Vs], rewritten(Call, V).
eval(same(A, B), S, V) :- eval(A, S, X), eval(B, S, Y), ( X == Y -> V = true ; V = false ).
eval(choose(C, A, B), S, V) :- eval(C, S, X), ( X == true -> eval(A, S, V) ; eval(B, S, V) ).

evals([], _, []).
evals([T|Ts], S, [V|Vs]) :- eval(T, S, V), evals(Ts, S, Vs).

all_hold([], _).
all_hold([C|Cs], S) :- eval(C, S, V), V == true, all_hold(Cs, S).

:- if(way(tabled_terms)).
:- table rewritten/2.
:- endif.
rewritten(Call, V) :- equation(Call, Conditions, Result), all_hold(Conditions, none), !, eval(Result, none, V).

onward(C, Way, Call, Tasks, Rest) :- neighbours(C, Way, Cs), !, arrivals(Cs, Way, Call, Tasks, Rest).
arrivals([], _, _, Rest, Rest).
arrivals([C|Cs], Way, Call, [arrival(C, Way, Call)|Tasks], Rest) :- arrivals(Cs, Way, Call, Tasks, Rest).

% All new values are found before the first is stored.
update([], _).
update([Place-T|Updates], S) :- eval(T, S, V), update(Updates, S), setarg(Place, S, V).

call_of(E, Ts, S, Call) :- evals(Ts, S, Vs), Call =.. [E|Vs].

deeds([], _, _, Message, Message, Rest, Rest).
deeds([Deed|Deeds], C, S, M0, M, Tasks, Rest) :- deed(Deed, C, S, M0, M1, Tasks, More), deeds(Deeds, C, S, M1, M, More, Rest).
deed(emit(E, Ts), _, S, M, M, [emission(Call)|Rest], Rest) :- call_of(E, Ts, S, Call).
deed(send(Way, E, Ts), C, S, M, M, Tasks, Rest) :- call_of(E, Ts, S, Call), onward(C, Way, Call, Tasks, Rest).
deed(rewrite(E, Ts), _, S, Way-_, Way-Call, Rest, Rest) :- call_of(E, Ts, S, Call).
deed(turn(Way), _, _, _-Call, Way-Call, Rest, Rest).

% perform(Task, Store, Tasks, Rest, Outputs, LaterOutputs)
perform(emission(Call), _, Rest, Rest, [Call|Later], Later).
perform(notice(C, Call), S, Tasks, Rest, Os, Os) :-
    (   move(C, Call, move(Conditions, Updates, Deeds)), all_hold(Conditions, S)
    *-> deeds(Deeds, C, S, _, _, Tasks, Rest), update(Updates, S)
    ;   Tasks = Rest
    ).
perform(arrival(C, Way, Call), _, Tasks, Rest, Os, Os) :-
    (   handler(C, Call, First)
    ->  Tasks = [handling(C, Call, First, Way-Call)|Rest]
    ;   Tasks = [notice(C, Call)|More], onward(C, Way, Call, More, Rest)
    ).
perform(handling(C, Came, Q, Message), S, Tasks, Rest, Os, Os) :-
    (   final(C, Came, Q, Exit)
    ->  Message = Way-Call, Tasks = [notice(C, Call)|More],
        ( Exit == continue -> onward(C, Way, Call, More, Rest) ; More = Rest )
    ;   hop(C, Came, Q, move(Conditions, Updates, Deeds), Next), all_hold(Conditions, S)
    *-> deeds(Deeds, C, S, Message, Changed, Tasks, [handling(C, Came, Next, Changed)|Rest]), update(Updates, S)
    ;   Tasks = Rest
    ).

settle([], _, []).
settle([Task|Rest], S, Outputs) :- perform(Task, S, Tasks, Rest, Outputs, Later), settle(Tasks, S, Later).

react(S, Call, Outputs) :-
    listeners(Call, Cs),
    \+ \+ ( member(C, Cs), move(C, Call, move(Conditions, _, _)), all_hold(Conditions, S) ),
    notices(Cs, Call, Tasks),
    settle(Tasks, S, Outputs).
notices([], _, []).
notices([C|Cs], Call, [notice(C, Call)|Tasks]) :- notices(Cs, Call, Tasks).

initial(S-[]) :- first_store(S).

step(S-Pending, Label, S-Outputs) :- step(Pending, S, Label, Outputs).
step([], S, input(Call), Outputs) :- input(Call), react(S, Call, Outputs).
step([Call|Rest], _, output(Call), Rest).

% Generating, for the intention that has every sequence of 1 to Length events:
%
%     swipl -O hall.pl -- generate MODEL LENGTH [WAY...]
%
% The way `tabled_oracle` finds and spells each reaction of a state once, and names the states by numbers.

job(generate, [Word|_]) :-
    atom_number(Word, Length),
    set_stream(user_output, buffer(full)), set_stream(user_output, record_position(false)),
    start(State),
    forall(test(Length, State, '', Text), (write(Text), nl)).

test(Length, State, Prefix, Text) :-
    event(State, Event, Next),
    string_concat(Prefix, Event, Test),
    (   Text = Test
    ;   Length > 1, Shorter is Length - 1, string_concat(Test, " ", Longer), test(Shorter, Next, Longer, Text)
    ).

:- if(way(tabled_oracle)).
:- dynamic store/2.
start(Id) :- first_store(S), trie_new(Ids), nb_setval(ids, Ids), id_of(S, Id).
id_of(S, Id) :-
    nb_getval(ids, Ids),
    ( trie_lookup(Ids, S, Id) -> true ; flag(ids, Id, Id + 1), trie_insert(Ids, S, Id), assertz(store(Id, S)) ).
:- table event/3.
event(Id, Text, Next) :- store(Id, S), spelled_event(S, Text), id_of(S, Next).
:- else.
start(S) :- first_store(S).
event(S, Text, S) :- spelled_event(S, Text).
:- endif.

spelled_event(S, Text) :- input(Call), react(S, Call, Outputs), event_text(Call, Outputs, Text).

:- table event_text/3.
event_text(Call, [], Text) :- spelling(Call, Input), atomic_list_concat([<, Input, >], Text).
event_text(Call, [O|Os], Text) :-
    spelling(Call, Input), spellings([O|Os], Outputs), atomic_list_concat([<, Input, ' with ', Outputs, >], Text).

spellings(Vs, Text) :- maplist(spelling, Vs, Texts), atomic_list_concat(Texts, ', ', Text).
spelling(zero, 0) :- !.
spelling(succ(V), N) :- !, spelling(V, M), N is M + 1.
spelling(V, V) :- atom(V), !.
spelling(V, Text) :- V =.. [G|Vs], spellings(Vs, Inner), atomic_list_concat([G, '(', Inner, ')'], Text).
