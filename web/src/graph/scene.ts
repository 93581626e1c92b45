// What is drawn of a graph once its folds are applied, and how much room its texts need.

import type { GraphEdge, GraphNode, Outline } from "./model";

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface TextLine {
  text: string;
  /** Of the edge or the detail that it describes. */
  id?: string;
}

export interface Box extends Rectangle {
  node: GraphNode;
  title: string;
  lines: TextLine[];
  fold: "none" | "open" | "folded";
}

/** All edges of one class from one box to another. */
export interface Arrow {
  source: string;
  target: string;
  edges: [GraphEdge, ...GraphEdge[]];
  lines: TextLine[];
  label: Rectangle;
  points: Point[];
}

export interface Scene {
  /** Outer ones first. */
  boxes: Box[];
  arrows: Arrow[];
  width: number;
  height: number;
}

export const line_height = 15;
export const title_height = 30;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
const family = () => getComputedStyle(document.documentElement).getPropertyValue("--sans");

function width_of(texts: string[], font: string): number {
  ruler.font = font;
  return Math.ceil(Math.max(0, ...texts.map((text) => ruler.measureText(text).width)));
}

/** Sets off the further lines of one label among several. */
const indent = "\u00a0".repeat(3);

const shorten = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** Breaks at line ends, and at spaces that are not next to an operator. */
function wrap(text: string, columns: number, most: number): string[] {
  const lines = text.split("\n").flatMap((paragraph) => {
    const broken: string[] = [];
    for (const word of paragraph.split(/(?<![=<>+-]) (?![=!<>:+-]=? )/).filter(Boolean)) {
      const joined = `${broken.at(-1)} ${word}`;
      if (broken.length > 0 && joined.length <= columns) broken[broken.length - 1] = joined;
      else broken.push(shorten(word, columns + 14));
    }
    return broken;
  });
  return lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1]} …`] : lines;
}

function lines_of(items: { id?: string; label?: string }[], columns: number, most: number): TextLine[] {
  const labelled = items.filter((item) => item.label);
  const shown = labelled.length > most ? labelled.slice(0, most - 1) : labelled;
  const lines = shown.flatMap(({ id, label = "" }) =>
    wrap(label, columns, shown.length > 2 ? 2 : 4).map((text, index) => ({
      text: index > 0 && shown.length > 1 ? indent + text : text,
      id,
    })),
  );
  return shown === labelled ? lines : [...lines, { text: `and ${labelled.length - shown.length} more` }];
}

function box_of(node: GraphNode, fold: Box["fold"], sans: string): Box {
  const title = shorten(node.label ?? "", 40);
  const details = (node.details ?? []).map((detail) => (typeof detail === "string" ? { label: detail } : detail));
  const lines = fold === "folded" ? [] : lines_of(details, 40, 12);
  const small = `12px ${sans}`;
  const heading =
    width_of([title], `600 13px ${sans}`) +
    (node.tag ? width_of([node.tag], small) + (title ? 8 : 0) : 0) +
    (fold === "none" ? 0 : 16);
  const width =
    Math.max(
      heading,
      width_of(
        lines.map((line) => line.text),
        small,
      ),
      24,
    ) + 24;
  const height = title_height + (lines.length > 0 ? lines.length * line_height + 4 : 0);
  const diameter = node.shape === "dot" ? 10 : node.shape === "circle" ? 26 : undefined;
  return { node, title, lines, fold, x: 0, y: 0, width: diameter ?? width, height: diameter ?? height };
}

/** Everything has its size, and nothing its position. An edge into a folded box ends at that box. */
export function scene_of(outline: Outline, folded: ReadonlySet<string>): Scene {
  const sans = family();
  const shown_as = (id: string) => outline.ancestors(id).find((outer) => folded.has(outer)) ?? id;
  const boxes = outline.graph.nodes
    .filter(({ id }) => shown_as(id) === id)
    .map((node) =>
      box_of(node, !outline.children.has(node.id) ? "none" : folded.has(node.id) ? "folded" : "open", sans),
    );

  const bundles = new Map<string, Pick<Arrow, "source" | "target" | "edges">>();
  for (const edge of outline.graph.edges) {
    const [source, target] = [shown_as(edge.source), shown_as(edge.target)];
    if (source === target && (source !== edge.source || target !== edge.target)) continue;
    const key = JSON.stringify([source, target, edge.class]);
    if (!bundles.get(key)?.edges.push(edge)) bundles.set(key, { source, target, edges: [edge] });
  }
  const arrows = [...bundles.values()].map((bundle) => {
    const lines = lines_of(bundle.edges, 26, 4);
    const width =
      width_of(
        lines.map((line) => line.text),
        `12px ${sans}`,
      ) + 6;
    return { ...bundle, lines, label: { x: 0, y: 0, width, height: lines.length * line_height + 2 }, points: [] };
  });
  return { boxes, arrows, width: 0, height: 0 };
}
