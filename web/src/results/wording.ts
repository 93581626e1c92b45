import type { Verdict } from "../api/common";

export const verdict_word = (verdict: Verdict) => (verdict === "inconclusive" ? "undecided" : verdict);

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

export const shortened = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** The outputs of one answer, as a test reports them. */
export const answer_text = (outputs: string[]) => outputs.filter((label) => label !== "delta").join(", ") || "silence";
