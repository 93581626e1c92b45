% The rules of examples/hall/hall.lang. The model comes as indexed facts with its names resolved. Its parameters are
% Prolog's variables, its values are Prolog's terms, and the store is one term that is changed in place.
%
%     first_store(Store)                         input(Call)
%     equation(Operation, Conditions, Result)    listeners(Call, Components)
%     move(Component, Call, Move)                neighbours(Component, Direction, Components)
%     handler(Component, Call, FirstState)       hop(Component, Call, State, Move, Next)
%     final(Component, Call, State, Exit)        message(Call)
%
% The way `tabled_terms` tables the model's operations, and `tabled_tasks` what a task does in the part of the store
% that it reads.

:- include(search).

load(File) :-
    style_check(-discontiguous), consult(File),
    forall((message(Call), route(C, Way, Call, Tasks, Rest)), assertz(onward(C, Way, Call, Tasks, Rest))),
    compile_predicates([onward/5]).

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

% The tasks that a message brings about depend on its name alone, so load/1 lists them as facts of onward/5.
route(C, Way, Call, Tasks, Rest) :- neighbours(C, Way, Cs), foldl(arrival(Way, Call), Cs, Tasks, Rest).
arrival(Way, Call, C, Tasks, Rest) :-
    (   handler(C, Call, First)
    ->  handling(C, Call, First, Way-Call, Tasks, Rest)
    ;   notice(C, Call, Tasks, More), route(C, Way, Call, More, Rest)
    ).
notice(C, Call, Tasks, Rest) :- ( \+ move(C, Call, _) -> Tasks = Rest ; Tasks = [notice(C, Call)|Rest] ).
handling(C, Came, Q, Message, Tasks, Rest) :-
    (   final(C, Came, Q, Exit)
    ->  Message = Way-Call, notice(C, Call, Tasks, More),
        ( Exit == continue -> once(onward(C, Way, Call, More, Rest)) ; More = Rest )
    ;   Tasks = [handling(C, Came, Q, Message)|Rest]
    ).

% All new values are found before the first is stored.
update([], _).
update([Place-T|Updates], S) :- eval(T, S, V), update(Updates, S), setarg(Place, S, V).

call_of(E, Ts, S, Call) :- evals(Ts, S, Vs), Call =.. [E|Vs].

deeds([], _, _, Message, Message, Rest, Rest).
deeds([Deed|Deeds], C, S, M0, M, Tasks, Rest) :-
    deed(Deed, C, S, M0, M1, Tasks, More), deeds(Deeds, C, S, M1, M, More, Rest).
deed(emit(E, Ts), _, S, M, M, [emission(Call)|Rest], Rest) :- call_of(E, Ts, S, Call).
deed(send(Way, E, Ts), C, S, M, M, Tasks, Rest) :- call_of(E, Ts, S, Call), onward(C, Way, Call, Tasks, Rest), !.
deed(rewrite(E, Ts), _, S, Way-_, Way-Call, Rest, Rest) :- call_of(E, Ts, S, Call).
deed(turn(Way), _, _, _-Call, Way-Call, Rest, Rest).

perform(notice(C, Call), S, Tasks, Rest) :-
    move(C, Call, move(Conditions, Updates, Deeds)), all_hold(Conditions, S),
    deeds(Deeds, C, S, _, _, Tasks, Rest), update(Updates, S).
perform(handling(C, Came, Q, Message), S, Tasks, Rest) :-
    hop(C, Came, Q, move(Conditions, Updates, Deeds), Next), all_hold(Conditions, S),
    deeds(Deeds, C, S, Message, Changed, Tasks, More), update(Updates, S), handling(C, Came, Next, Changed, More, Rest).

:- if(way(tabled_tasks)).
outcome(Task, S, Tasks, Rest) :-
    once(sight(Task, Places)), view(Places, S, View), functor(S, _, Size), seen_outcome(Task, Size, View, More, Writes),
    append(More, Rest, Tasks), update(Writes, S).
view([], _, []).
view([Place|Places], S, [Place-value(V)|View]) :- arg(Place, S, V), view(Places, S, View).

:- table seen_outcome/5.
seen_outcome(Task, Size, View, More, Writes) :-
    functor(S, store, Size), update(View, S), ( perform(Task, S, More, []) *-> true ; More = [] ),
    findall(Place-value(V), (arg(Place, S, V), nonvar(V), \+ memberchk(Place-value(V), View)), Writes).

:- table sight/2.
sight(Task, Places) :-
    findall(P, (option(Task, Move), sub_term(T, Move), ( T = read(P) ; T = among(P, _) )), All), sort(All, Places).
option(notice(C, Call), Move) :- move(C, Call, Move).
option(handling(C, Came, Q, _), Move) :- hop(C, Came, Q, Move, _).
:- else.
outcome(Task, S, Tasks, Rest) :- ( perform(Task, S, Tasks, Rest) *-> true ; Tasks = Rest ).
:- endif.

settle([], _, []).
settle([Task|Rest], S, Outputs) :-
    (   Task = emission(Call)
    ->  Outputs = [Call|Later], settle(Rest, S, Later)
    ;   outcome(Task, S, Tasks, Rest), settle(Tasks, S, Outputs)
    ).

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
