import { signal } from "@preact/signals";

import type { Point, Rectangle } from "./scene";

interface Size {
  width: number;
  height: number;
}

const margin = 8;

export const centre_of = ({ x, y, width, height }: Rectangle): Point => ({ x: x + width / 2, y: y + height / 2 });

/** Which part of a picture is seen: a point of it lies at `scale * point + (x, y)` in the window. */
export class Viewport {
  readonly view = signal({ x: 0, y: 0, scale: 1 });
  window: Size = { width: 0, height: 0 };
  /** Until the user moves it, it follows the size of the picture and of the window. */
  is_automatic = true;
  /** It does not go below this scale by itself. */
  legible = 0.5;

  scale_for(picture: Size): number {
    const { width, height } = this.window;
    return Math.min((width - 2 * margin) / picture.width, (height - 2 * margin) / picture.height, 1.15);
  }

  fit(picture: Size) {
    this.centre(centre_of({ x: 0, y: 0, ...picture }), this.scale_for(picture));
    this.is_automatic = this.scale_for(picture) >= this.legible;
  }

  /** All of it if that can be read, and else what is around `focus`. */
  frame(picture: Size, focus: Rectangle | undefined) {
    if (this.scale_for(picture) >= this.legible || !focus) return this.fit(picture);
    const scale = 0.85;
    const { x, y } = centre_of(focus);
    const within = (at: number, length: number, seen: number) =>
      length < seen ? length / 2 : Math.min(Math.max(at, seen / 2), length - seen / 2);
    const [width, height] = [this.window.width / scale, this.window.height / scale];
    this.centre({ x: within(x, picture.width, width), y: within(y, picture.height, height) }, scale);
  }

  pan(dx: number, dy: number) {
    const { x, y, scale } = this.view.peek();
    this.view.value = { x: x + dx, y: y + dy, scale };
    this.is_automatic = false;
  }

  /** `at`, a point of the window, stays where it is. */
  zoom(factor: number, at = centre_of({ x: 0, y: 0, ...this.window })) {
    const { x, y, scale } = this.view.peek();
    const next = Math.min(Math.max(scale * factor, Math.min(scale, 0.02)), 4);
    this.view.value = { x: at.x - ((at.x - x) * next) / scale, y: at.y - ((at.y - y) * next) / scale, scale: next };
    this.is_automatic = false;
  }

  /** Moves only if `part` cannot be seen, or must be read and cannot. Of a large part it shows the top left corner. */
  show(part: Rectangle, must_be_read: boolean) {
    const { x, y, scale } = this.view.peek();
    const [left, top] = [part.x * scale + x, part.y * scale + y];
    const { width, height } = this.window;
    const is_seen = left >= 0 && top >= 0 && left + part.width * scale <= width && top + part.height * scale <= height;
    const next = must_be_read && scale < this.legible ? 0.85 : scale;
    if (is_seen && next === scale) return;
    const [most_width, most_height] = [(width - 2 * margin) / next, (height - 2 * margin) / next];
    const corner = { ...part, width: Math.min(part.width, most_width), height: Math.min(part.height, most_height) };
    this.centre(centre_of(corner), next);
  }

  private centre({ x, y }: Point, scale: number) {
    this.view.value = { x: this.window.width / 2 - x * scale, y: this.window.height / 2 - y * scale, scale };
  }
}
