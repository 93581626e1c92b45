// What a user does in the simulator, and sees there.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const settled = (page) => page.locator(".moves[aria-busy=false]").waitFor({ state: "attached" });

export async function take(page, ...labels) {
  for (const name of labels) {
    await settled(page);
    await page.locator(".moves").getByRole("button", { name, exact: true }).click();
    await settled(page);
  }
}

/** Waits until the elements that `selector` finds have these texts. */
export async function shows(page, selector, expected) {
  const read = () => page.locator(selector).allTextContents();
  const deadline = Date.now() + 15_000;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await sleep(20);
  assert.deepEqual(await read(), expected);
}

export const active = ".node.active:not(.open):visible > .name";

export const oven = `semantics UML
type Power = low | high
input start(Power), open, close
output heat(Power), off, beep
var power: Power = low

state Closed {
    on open goto Open
    state Idle { on start(p) goto Cooking { power := p } }
    state Cooking {
        entry { send heat(power) }
        exit { send off }
        after 3 s goto Idle { send beep }
    }
}
state Open { on close goto Closed }
`;

/** A machine of `groups` states in a ring, each with `size` states in it, and two transitions out of each of those. */
export function large_machine(groups, size) {
  const range = (count) => [...Array(count).keys()];
  const leaf = (g, i) =>
    `    state S${g}_${i} {\n        on next goto S${g}_${(i + 1) % size}\n` +
    `        on jump goto S${g}_${(i + 3) % size}\n    }\n`;
  const group = (g) =>
    `state G${g} {\n    on leave goto G${(g + 1) % groups}\n${range(size)
      .map((i) => leaf(g, i))
      .join("")}}\n`;
  return `input next, jump, leave\n${range(groups).map(group).join("")}`;
}
