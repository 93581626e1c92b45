const paths = {
  logo: "M2.5 12.5h3.5V8h4V3.5h3.5",
  sun: "M8 5.2a2.8 2.8 0 1 0 0 5.6a2.8 2.8 0 0 0 0-5.6M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  moon: "M13.5 9.5a5.7 5.7 0 1 1-7-7a5 5 0 0 0 7 7",
  sidebar: "M2 3h12v10H2zM6 3v10",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3 3",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  fold: "M5 2.5l3 3 3-3M5 13.5l3-3 3 3",
  unfold: "M5 5.5l3-3 3 3M5 10.5l3 3 3-3",
  text: "M3 4h10M3 8h10M3 12h6",
  download: "M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10",
  upload: "M8 10.5v-8M5 5.5l3-3 3 3M3 13.5h10",
  first: "M4 3.5v9M11.5 3.5L7 8l4.5 4.5",
  back: "M10 3.5L5.5 8l4.5 4.5",
  forward: "M6 3.5L10.5 8 6 12.5",
  last: "M12 3.5v9M4.5 3.5L9 8l-4.5 4.5",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  restart: "M3 8a5 5 0 1 0 1.7-3.8L3 5.8M3 2.5v3.3h3.3",
  loop: "M3 8V7a2.5 2.5 0 0 1 2.5-2.5H13l-2-2M13 8v1a2.5 2.5 0 0 1-2.5 2.5H3l2 2",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 1.5",
  check: "M3 8.5l3.5 3.5L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  info: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5.2v.1",
  warning: "M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.3v.1",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
