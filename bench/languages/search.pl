% Exploring, for a language that defines load/1, initial/1 and step/3:
%
%     swipl -O LANGUAGE.pl -- explore MODEL [WAY...]
%
% The way `tabled_search` leaves the visited states to tabling, and otherwise they are in a trie. A step may change its
% state in place, since backtracking undoes that. Steps are not checked for repeats, as the models have none.

:- initialization(main, main).
:- set_prolog_flag(stack_limit, 4_000_000_000).
:- set_prolog_flag(table_space, 4_000_000_000).

way(Name) :- current_prolog_flag(argv, Arguments), memberchk(Name, Arguments).

main([Job, Model|Rest]) :- load(Model), job(Job, Rest).

:- discontiguous job/2.
job(explore, _) :-
    (   way(tabled_search)
    ->  aggregate_all(count, reachable(_), States),
        flag(steps, Steps, 0)
    ;   initial(State), trie_new(Seen), trie_insert(Seen, State),
        Count = count(0),
        search([State], Seen, Count),
        trie_property(Seen, value_count(States)),
        arg(1, Count, Steps)
    ),
    format("~d states, ~d transitions~n", [States, Steps]).

search([], _, _).
search([State|Rest], Seen, Count) :-
    findall(Next, new_successor(State, Seen, Count, Next), Work, Rest),
    search(Work, Seen, Count).

new_successor(State, Seen, Count, Next) :-
    step(State, _, Next),
    arg(1, Count, Before), After is Before + 1, nb_setarg(1, Count, After),
    trie_insert(Seen, Next).

:- table reachable/1.
reachable(State) :- initial(State).
reachable(Next) :- reachable(State), step(State, _, Next), flag(steps, N, N + 1).
