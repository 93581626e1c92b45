// What the page keeps in its address. It is all in the fragment, which the browser sends nowhere.

const parameters = () => new URLSearchParams(location.hash.slice(1));

export function from_address(name: string): string | null {
  return parameters().get(name);
}

/** Null removes it. */
export function keep_in_address(name: string, value: string | null) {
  if (from_address(name) === value) return;
  const all = parameters();
  if (value === null) all.delete(name);
  else all.set(name, value);
  history.replaceState(null, "", `#${all.toString()}`);
}
