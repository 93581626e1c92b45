// What the panels of results share.

import type { ComponentChildren } from "preact";

import type { Verdict } from "../api/common";
import { behaviour, file_stem, step } from "../behaviour/run";
import { backend } from "../shell/session";
import { panel } from "../shell/Workbench";
import { Badge, Button, Diagnostics, download, Icon, Notice, Spinner } from "../ui";
import { show, type Showing, showing } from "./playing";
import type { Progress } from "./Task";
import { counted, sentence, verdict_word } from "./wording";

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge tone={verdict}>{verdict_word(verdict)}</Badge>;
}

interface Steerable {
  now: { value: Progress<unknown> | null };
  cancel: () => void;
  restart: () => void;
}

/** The progress of a task with its cancel button, or why it has no answer. Nothing once it is done. */
export function TaskStatus({ task, doing }: { task: Steerable; doing: string }) {
  const { status, text, errors = [] } = task.now.value ?? {};
  const stop = errors.find(({ message }) => message.startsWith("stopped "));
  if (status === "running") {
    return (
      <div class="row working">
        <Spinner>{text ?? doing}</Spinner>
        <Button onClick={task.cancel}>Cancel</Button>
      </div>
    );
  }
  if (status === "cancelled" || stop) {
    return (
      <Notice tone="warning">
        {stop ? sentence(stop.message) : "Cancelled."} The rest is undecided.{" "}
        <button class="link" onClick={task.restart}>
          Start again
        </button>
      </Notice>
    );
  }
  return status === "refused" ? <Diagnostics diagnostics={errors} /> : null;
}

interface EntryProps {
  name: string;
  badge: ComponentChildren;
  is_open: boolean;
  onToggle: () => void;
  children: ComponentChildren;
}

/** A line of a list, which opens. */
export function Entry({ name, badge, is_open, onToggle, children }: EntryProps) {
  return (
    <li class="entry">
      <button aria-expanded={is_open} title={name} onClick={onToggle}>
        <Icon name="forward" />
        <span class="name">{name}</span>
        {badge}
      </button>
      {is_open && <div class="stack">{children}</div>}
    </li>
  );
}

const first_picture = () => (behaviour.peek().chart ? "diagram" : "states");

/** Shows a run in either picture, saves it, or hands it to the simulator. */
export function RunActions({ what, name }: { what: Showing; name: string }) {
  const { omitted, trace } = what.evidence;
  const show_in = (picture?: string) => {
    const at = showing.peek()?.evidence === what.evidence ? step.peek() : what.evidence.run.steps.length;
    show(what, picture);
    step.value = at;
  };
  const go_on = () => {
    show_in();
    panel.value = "simulation";
  };
  const file = `${file_stem.value}-${name.replace(/\W+/g, "_").slice(0, 40)}.trace`;
  return (
    <>
      {omitted > 0 && (
        <Notice tone="warning">The page shows only its start. Save it for {counted(omitted, "more step")}.</Notice>
      )}
      <div class="row actions">
        <Button onClick={() => show_in(first_picture())}>Diagram</Button>
        <Button onClick={() => show_in("sequence")}>Sequence</Button>
        {backend.isLive && (
          <Button title="Go on by hand from the step on show" onClick={go_on}>
            Continue
          </Button>
        )}
        <Button icon="download" label="Save this run" onClick={() => download(file, trace)} />
      </div>
    </>
  );
}
