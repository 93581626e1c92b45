import type { ComponentChildren, JSX } from "preact";

import type { Verdict } from "../api/common";
import { Icon, type IconName } from "./Icon";

export type Tone = Verdict | "neutral" | "accent" | "warning";

interface Parent {
  children?: ComponentChildren;
}

type ButtonProps = JSX.ButtonHTMLAttributes<HTMLButtonElement> & {
  icon?: IconName;
  /** Names a button that has only an icon. */
  label?: string;
  look?: "primary" | "plain" | "quiet";
};

export function Button({ icon, label, look, children, ...rest }: ButtonProps) {
  const classes = children === undefined ? `button square ${look ?? "quiet"}` : `button ${look ?? "plain"}`;
  return (
    <button type="button" class={classes} title={label} aria-label={label} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function Badge({ tone = "neutral", title, children }: Parent & { tone?: Tone; title?: string }) {
  return (
    <span class={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}

/** A part of a panel. `actions` stand to the right of its title. */
export function Section({ title, actions, children }: Parent & { title: string; actions?: ComponentChildren }) {
  return (
    <section class="section" aria-label={title}>
      <div class="row">
        <h2>{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** Stands in the middle of a view that has nothing to show, and says why. */
export function Empty({ icon = "info", title, children }: Parent & { icon?: IconName; title: string }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <div>{children}</div>
    </div>
  );
}

export function Notice({ tone = "neutral", children }: Parent & { tone?: Tone }) {
  const is_bad = tone === "error" || tone === "fail";
  return (
    <div class={`notice ${tone}`} role={is_bad ? "alert" : "status"}>
      <Icon name={is_bad || tone === "warning" ? "warning" : tone === "pass" ? "check" : "info"} />
      <div>{children}</div>
    </div>
  );
}

/** With `fills`, it stands in the middle of its view, and appears only if the wait is long enough to notice. */
export function Spinner({ fills, children }: Parent & { fills?: boolean }) {
  return (
    <span class={fills ? "spinner fills" : "spinner"} role="status">
      {children}
    </span>
  );
}
