import { signal } from "@preact/signals";

import type { Route, Run, Simulation, Snapshot, Successors } from "../api/behaviour";
import { ask } from "../shell/session";
import { snapshot_at } from "./run";

/** A state that the page has shown. */
export interface Seen {
  /** Given in the order of showing. An unfolded state keeps it when the model is loaded again. */
  number: number;
  snapshot: Snapshot;
  route: Route;
  /** How many of its moves are to be shown, if the user has said so. */
  wanted?: number;
  /** Those that have been fetched. */
  successors?: Successors;
}

/** The part of a state space that the page knows. It asks the server for one state's moves at a time. */
export class Exploration {
  /** Changes with everything else here. */
  readonly version = signal(0);
  states = new Map<string, Seen>();
  private count = 0;
  private readonly fetching = new Set<Seen>();

  see(snapshot: Snapshot, route: () => Route): Seen {
    const seen = this.states.get(snapshot.key) ?? { number: this.count++, snapshot, route: route() };
    this.states.set(snapshot.key, seen);
    return seen;
  }

  unfold(seen: Seen, wanted: number) {
    seen.wanted = wanted;
    this.version.value += 1;
  }

  /** Does nothing if `count` of its moves are there or on their way. */
  async fetch(seen: Seen, count: number) {
    const { moves, more } = seen.successors ?? { moves: [], more: 1 };
    if (moves.length >= count || more === 0 || this.fetching.has(seen)) return;
    this.fetching.add(seen);
    const page = await ask<Successors>("successors", { key: seen.snapshot.key, offset: moves.length });
    seen.successors = { moves: [...moves, ...page.moves], more: page.more };
    this.fetching.delete(seen);
    this.version.value += 1;
  }

  /** What is left of this one in a model that was loaded again: the unfolded states whose routes still exist. */
  async carried_over(): Promise<Exploration> {
    const next = new Exploration();
    const taken = new Set<number>();
    for (const { route, wanted, number } of this.states.values()) {
      if (wanted === undefined && route.length > 0) continue;
      const again: Run = await ask<Simulation>("simulate", { route });
      const snapshot = snapshot_at(again, route.length);
      if (again.steps.length < route.length || next.states.has(snapshot.key)) continue;
      next.states.set(snapshot.key, { number, snapshot, route, wanted });
      taken.add(number);
    }
    next.count = Math.max(-1, ...taken) + 1;
    return next;
  }
}
