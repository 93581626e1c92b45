import type { Place } from "../api/common";

interface GraphItem {
  /** Unique among nodes and edges together. Folds and the selection follow it from one graph to the next. */
  id: string;
  label?: string;
  /** Shown when the pointer rests on it. */
  tooltip?: string;
  /** What a click reveals in the source, and where a click in the source finds it. */
  place?: Place | null;
  /** As in `Highlights`, for what never changes. */
  class?: string;
}

export interface GraphNode extends GraphItem {
  /** It stands before its children. */
  parent?: string | null;
  /** A box, unless it says otherwise. */
  shape?: "dot" | "circle" | "final";
  /** A quiet word after the label. */
  tag?: string;
  /** Lines under the label. One with an id can be highlighted and selected like an edge. */
  details?: (string | GraphItem)[];
}

export interface GraphEdge extends GraphItem {
  source: string;
  target: string;
}

export interface GraphData {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

/**
 * CSS classes by id; changing them needs no new layout. graph.css knows `active`, `taken`, `dashed`, `faded`, and the
 * tones `accent`, `pass`, `fail` and `warning`.
 */
export type Highlights = Record<string, string | undefined>;

/** Finds the way around a graph. Edges are in no box, and details are in their node. */
export class Outline {
  readonly items = new Map<string, GraphItem>();
  readonly children = new Map<string | null, GraphNode[]>();
  private readonly parents = new Map<string, string>();

  constructor(readonly graph: GraphData) {
    for (const node of graph.nodes) {
      const parent = node.parent ?? null;
      this.items.set(node.id, node);
      if (parent !== null) this.parents.set(node.id, parent);
      if (!this.children.get(parent)?.push(node)) this.children.set(parent, [node]);
      for (const detail of node.details ?? []) {
        if (typeof detail === "string") continue;
        this.items.set(detail.id, detail);
        this.parents.set(detail.id, node.id);
      }
    }
    for (const edge of graph.edges) this.items.set(edge.id, edge);
  }

  /** The boxes around it, from the outermost. */
  ancestors(id: string): string[] {
    const found = [];
    for (let at = this.parents.get(id); at !== undefined; at = this.parents.get(at)) found.push(at);
    return found.reverse();
  }

  /** The boxes that must be open for it to show. */
  covers(id: string): string[] {
    const item = this.items.get(id);
    const ends = item && "source" in item ? [(item as GraphEdge).source, (item as GraphEdge).target] : [id];
    return ends.flatMap((end) => this.ancestors(end));
  }

  /** The boxes to fold, by whole levels, so that about `most` nodes show. A box around all others stays open. */
  folds_for(most: number): Set<string> {
    const inside = (nodes: GraphNode[]) => nodes.flatMap(({ id }) => this.children.get(id) ?? []);
    const folded = new Set<string>();
    let count = 0;
    for (let level = this.children.get(null) ?? []; level.length > 0; level = inside(level)) {
      count += level.length;
      if (count <= 2 || count + inside(level).length <= most) continue;
      for (const { id } of level) if (this.children.has(id)) folded.add(id);
    }
    return folded;
  }
}
