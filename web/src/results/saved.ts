import type { Saved } from "../api/common";
import type { Stopped } from "../api/results";
import { saved } from "../shell/session";

/** Completes "stopped ...", if the command that saved the page had nothing to show. */
export const why_stopped = (saved?.report as Partial<Stopped> | null | undefined)?.stopped;

/** Null unless that command saved this page, for a transition system. */
export function saved_report<Report>(command: Saved["command"]): Report | null {
  const fits = saved?.command === command && saved.description.kind === "behaviour" && why_stopped === undefined;
  return fits ? (saved?.report as Report) : null;
}
