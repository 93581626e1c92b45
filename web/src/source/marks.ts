// How the source pane and the pictures find each other.

import { computed, signal } from "@preact/signals";

import type { Place } from "../api/common";
import { broken, description } from "../shell/session";
import type { Tone } from "../ui";

export interface LineMark {
  place: Place;
  tone: Tone;
  /** Shown when the pointer rests on the line. */
  text?: string;
}

export const shown_files = computed(() => broken.value ?? description.value);

/** What the source pane has scrolled to, and what it highlights. */
export const scrolled = signal<Place | null>(null);
export const revealed = signal<Place | null>(null);
/** Where the user last pointed in the source. Pictures look for what is there. */
export const picked = signal<Place | null>(null);
/** Marks in the margin, by who set them. */
export const line_marks = signal<Record<string, LineMark[]>>({});

export function reveal(place: Place | null) {
  revealed.value = place;
  if (place) scroll_to(place);
}

export function scroll_to(place: Place) {
  scrolled.value = { ...place };
}

export function set_line_marks(owner: string, marks: LineMark[]) {
  line_marks.value = { ...line_marks.peek(), [owner]: marks };
}

/** Of the items on the line of `point`, the last that starts before it, or else the first. */
export function item_at<Item extends { place?: Place | null }>(items: Item[], point: Place): Item | undefined {
  const distance = ({ file, line, column, end_line }: Place) => {
    if (file !== point.file || point.line < line || point.line > end_line) return Infinity;
    if (line < point.line) return 1e6 * (point.line - line);
    return column <= point.column ? point.column - column : 1e3 + column;
  };
  let best: Item | undefined;
  let least = Infinity;
  for (const item of items) {
    const own = item.place ? distance(item.place) : Infinity;
    if (own < least) [best, least] = [item, own];
  }
  return best;
}
