% The rules of ccs.lang. The model comes as the facts body(Name, Process) and initial(Process).
%
% The way `tabled_moves` tables all moves, and `tabled_calls` those of the named processes.

:- include(search).

load(File) :- consult(File).

:- if(way(tabled_moves)).
:- table step/3.
:- endif.
step(prefix(A, P), A, P).
step(call(Name), A, P) :- unfold(Name, A, P).
step(choice(P, Q), A, R) :- ( step(P, A, R) ; step(Q, A, R) ).
step(parallel(P, Q), A, parallel(R, S)) :-
    (   step(P, A, R), S = Q
    ;   step(Q, B, S),
        (   A = B, R = P
        ;   A = silent, partner(B, C), step(P, C, R)
        )
    ).
step(private(Names, P), A, private(Names, R)) :- step(P, A, R), is_free(A, Names).

:- if(way(tabled_calls)).
:- table unfold/3.
:- endif.
unfold(Name, A, P) :- body(Name, Body), step(Body, A, P).

partner(send(Channel), receive(Channel)).
partner(receive(Channel), send(Channel)).

is_free(send(Channel), Names) :- \+ memberchk(Channel, Names).
is_free(receive(Channel), Names) :- \+ memberchk(Channel, Names).
is_free(silent, _).
