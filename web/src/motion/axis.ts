export interface Axis {
  ticks: number[];
  /** Where a value lies in the picture. One that is out of range lies at the edge. */
  at: (value: number) => number;
}

/** Of a tick. */
const slack = 0.01;

/** Maps the values onto `from` to `to`. With `is_rounded`, it goes on to the next ticks. */
export function axis_for(values: number[], from: number, to: number, is_rounded: boolean): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const width = most - least > 1e-9 * Math.abs(most) + 1e-100 ? most - least : Math.max(1, Math.abs(most));
  const power = 10 ** Math.floor(Math.log10(width / 5));
  const tick = power * (width <= 10 * power ? 2 : width <= 25 * power ? 5 : 10);
  const low = is_rounded ? Math.floor(least / tick + slack) * tick : least;
  const high = is_rounded ? Math.ceil((least + width) / tick - slack) * tick : least + width;
  const first = Math.ceil(low / tick - slack);
  const length = Math.floor(high / tick + slack) - first + 1;
  return {
    ticks: Array.from({ length }, (_, index) => (first + index) * tick),
    at: (value) => from + ((Math.min(Math.max(value, low), high) - low) / (high - low)) * (to - from),
  };
}
