import { useSignal, useSignalEffect } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";

import type { Token } from "./colour";
import { line_marks, type LineMark, picked, reveal, revealed, scrolled, shown_files } from "./marks";

const line_height = 20;
/** Lines are drawn in blocks, so most scrolling changes nothing. */
const block = 40;

const text_of = (line: Token[]) => line.map((token) => token.text).join("");

/** From the least grave to the most. */
const gravity = ["neutral", "pass", "accent", "inconclusive", "warning", "fail", "error"];

/** A line with several marks has the tone of the gravest, and the texts of all. */
function marks_by_line(file: number): Map<number, LineMark> {
  const problems = (shown_files.value?.diagnostics ?? []).flatMap(({ place, severity, message }) =>
    place ? [{ place, tone: severity, text: message }] : [],
  );
  const all = [...Object.values(line_marks.value).flat(), ...problems];
  const marks = new Map<number, LineMark>();
  for (const mark of all.filter(({ place }) => place.file === file)) {
    const earlier = marks.get(mark.place.line);
    const gravest = earlier && gravity.indexOf(earlier.tone) > gravity.indexOf(mark.tone) ? earlier : mark;
    marks.set(mark.place.line, { ...gravest, text: [earlier?.text, mark.text].filter(Boolean).join("\n") });
  }
  return marks;
}

/** The column of the caret that a click left in `code`. */
function clicked_column(code: Element): number {
  const { anchorNode, anchorOffset } = getSelection() ?? {};
  if (!anchorNode || !code.contains(anchorNode)) return 1;
  const before = new Range();
  before.setStart(code, 0);
  before.setEnd(anchorNode, anchorOffset ?? 0);
  return [...before.toString()].length + 1;
}

/** One file. Only the lines near the visible ones are in the document. */
export function Code({ file, lines }: { file: number; lines: Token[][] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const first_block = useSignal(0);
  const columns = useMemo(() => lines.reduce((most, line) => Math.max(most, text_of(line).length), 0), [lines]);

  useSignalEffect(() => {
    const [place, element] = [scrolled.value, scroller.current];
    if (place?.file !== file || !element) return;
    const offset = (place.line - 1) * line_height - element.scrollTop;
    if (offset < 0 || offset > element.clientHeight - 2 * line_height) {
      element.scrollTop += offset - element.clientHeight / 3;
    }
  });

  function pick(line: number, column: number) {
    picked.value = { file, line, column, end_line: line, end_column: column };
    reveal(picked.value);
  }

  const place = revealed.value?.file === file ? revealed.value : null;

  function on_key(event: KeyboardEvent) {
    const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!offset) return;
    event.preventDefault();
    pick(Math.min(Math.max((place?.line ?? 0) + offset, 1), lines.length), 1);
  }

  const marks = marks_by_line(file);
  const first = Math.max(first_block.value - 1, 0) * block;
  const shown = lines.slice(first, first + 3 * block + Math.ceil(screen.height / line_height));
  return (
    <div
      class="code mono"
      ref={scroller}
      tabIndex={0}
      role="group"
      aria-label="Source text"
      onKeyDown={on_key}
      onScroll={(event) => (first_block.value = Math.floor(event.currentTarget.scrollTop / line_height / block))}
    >
      <div style={{ height: lines.length * line_height, paddingTop: first * line_height, width: `${columns + 9}ch` }}>
        {shown.map((tokens, index) => {
          const number = first + index + 1;
          const mark = marks.get(number);
          const is_revealed = place && number >= place.line && number <= place.end_line;
          return (
            <div
              key={number}
              class={`line${mark ? ` marked ${mark.tone}` : ""}${is_revealed ? " revealed" : ""}`}
              data-line={number}
              title={mark?.text}
              onClick={(event) => pick(number, clicked_column(event.currentTarget))}
            >
              {tokens.map(({ text, kind }) => (kind ? <span class={kind}>{text}</span> : text))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
