import { effect, signal } from "@preact/signals";

const system = matchMedia("(prefers-color-scheme: dark)");
const chosen = () => sessionStorage.getItem("theme");

export const is_dark = signal(chosen() === null ? system.matches : chosen() === "dark");

system.addEventListener("change", () => {
  if (chosen() === null) is_dark.value = system.matches;
});

effect(() => {
  document.documentElement.dataset.theme = is_dark.value ? "dark" : "light";
});

export function switch_theme() {
  is_dark.value = !is_dark.value;
  sessionStorage.setItem("theme", is_dark.value ? "dark" : "light");
}
