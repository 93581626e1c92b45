import { signal } from "@preact/signals";

import { type Direction, lay_out } from "./layout";
import { Outline } from "./model";
import { type Rectangle, type Scene, scene_of } from "./scene";
import { centre_of, Viewport } from "./viewport";

/** More nodes than this start folded. */
const most_at_first = 70;

/** What the user has done to a graph, and its layout. It outlives the component and each version of the graph. */
export class GraphState {
  readonly viewport = new Viewport();
  readonly folded = signal<ReadonlySet<string>>(new Set());
  readonly selected = signal<string | null>(null);
  readonly scene = signal<Scene | null>(null);
  readonly failure = signal<string | null>(null);
  readonly is_busy = signal(false);
  outline = new Outline({ nodes: [], edges: [] });
  /** What should be seen, if not everything can. */
  focus: string[] = [];

  private direction?: Direction;
  private laying_out = new AbortController();
  /** What stays in its place in the next layout, and what that has to show. */
  private anchor?: string;
  private wanted?: string;

  set_graph(outline: Outline, direction?: Direction) {
    const is_known = (id: string) => this.outline.children.has(id);
    const kept = [...this.folded.peek()].filter((id) => outline.children.has(id));
    this.folded.value = new Set([...kept, ...[...outline.folds_for(most_at_first)].filter((id) => !is_known(id))]);
    if (!outline.graph.nodes.some((node) => this.outline.items.has(node.id))) {
      this.viewport.is_automatic = true;
      this.direction = undefined;
    }
    this.outline = outline;
    this.direction = direction ?? this.direction;
    this.anchor = this.selected.peek() ?? undefined;
    void this.arrange();
  }

  set_folds(ids: Iterable<string>, anchor?: string) {
    this.folded.value = new Set(ids);
    this.anchor = anchor;
    if (anchor === undefined) this.viewport.is_automatic = true;
    else this.wanted = anchor;
    void this.arrange();
  }

  toggle(id: string) {
    if (!this.outline.children.has(id)) return;
    const folded = new Set(this.folded.peek());
    if (!folded.delete(id)) folded.add(id);
    this.set_folds(folded, id);
  }

  /** Selects it, opens the boxes around it and brings it into view. */
  go_to(id: string) {
    this.selected.value = id;
    const covers = this.outline.covers(id);
    const folded = [...this.folded.peek()];
    if (!folded.some((box) => covers.includes(box))) return this.show(id);
    this.set_folds(
      folded.filter((box) => !covers.includes(box)),
      id,
    );
  }

  /** The next box from the selected one, in a direction. */
  neighbour(dx: number, dy: number): string | undefined {
    const boxes = this.scene.peek()?.boxes.filter((box) => box.node.shape !== "dot") ?? [];
    const from = this.bounds(this.selected.peek() ?? undefined);
    if (!from) return boxes[0]?.node.id;
    const costs = boxes.flatMap(({ node, x, y }) => {
      const ahead = (x - from.x) * dx + (y - from.y) * dy;
      return ahead > 0 ? [{ id: node.id, cost: ahead + 2 * Math.abs((x - from.x) * dy + (y - from.y) * dx) }] : [];
    });
    return costs.sort((a, b) => a.cost - b.cost)[0]?.id;
  }

  /** Now, and again after the layout that is under way. */
  show(id: string | undefined) {
    const bounds = this.bounds(id);
    if (bounds && this.viewport.window.width > 0) this.viewport.show(bounds, id === this.selected.peek());
    if (this.is_busy.peek()) this.wanted = id;
  }

  frame() {
    const scene = this.scene.peek();
    if (!scene || !this.viewport.is_automatic || this.viewport.window.width === 0) return;
    this.viewport.frame(scene, this.bounds(this.focus[0]) ?? scene.boxes[0]);
  }

  /** Of it, or of the innermost box around it that is drawn. */
  private bounds(id: string | undefined): Rectangle | undefined {
    const scene = this.scene.peek();
    if (id === undefined || !scene) return undefined;
    const arrow = scene.arrows.find(({ edges }) => edges.some((edge) => edge.id === id));
    if (arrow) return arrow.lines.length > 0 ? arrow.label : this.bounds(arrow.source);
    const around = [...this.outline.covers(id), id];
    return scene.boxes.findLast((box) => around.includes(box.node.id));
  }

  /** A small graph is tried in both directions, and keeps the one in which it can be shown larger. */
  private async best_layout(signal: AbortSignal): Promise<Scene> {
    const { outline, viewport } = this;
    const plain = scene_of(outline, this.folded.peek());
    const first = await lay_out(plain, outline, this.direction ?? "DOWN", signal);
    if (this.direction || plain.boxes.length > most_at_first) return first;
    const second = await lay_out(plain, outline, "RIGHT", signal);
    const is_better = viewport.scale_for(second) > 1.1 * viewport.scale_for(first);
    this.direction = is_better ? "RIGHT" : "DOWN";
    return is_better ? second : first;
  }

  private async arrange() {
    this.laying_out.abort();
    this.laying_out = new AbortController();
    const { signal } = this.laying_out;
    this.is_busy.value = true;
    try {
      const scene = await this.best_layout(signal);
      if (signal.aborted) return;
      this.adopt(scene);
      this.failure.value = null;
    } catch (error) {
      if (signal.aborted) return;
      this.scene.value = null;
      this.failure.value = (error as Error).message;
    }
    this.is_busy.value = false;
  }

  private adopt(scene: Scene) {
    const before = this.bounds(this.anchor);
    this.scene.value = scene;
    const after = this.bounds(this.anchor);
    if (before && after && !this.viewport.is_automatic) {
      const { scale } = this.viewport.view.peek();
      const [from, to] = [centre_of({ ...before, height: 0 }), centre_of({ ...after, height: 0 })];
      this.viewport.pan((from.x - to.x) * scale, (from.y - to.y) * scale);
    }
    this.frame();
    this.show(this.wanted);
    this.wanted = undefined;
  }
}

const states = new Map<string, GraphState>();

export function graph_state(name: string): GraphState {
  const state = states.get(name) ?? new GraphState();
  states.set(name, state);
  return state;
}
