import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { downloaded, folder, lockstep, view } from "./harness.js";
import { active, oven, press, settled, shows, take } from "./steps.js";

test("a machine is simulated", async (t) => {
  const path = folder(t, { "oven.machine": oven });
  const { page, address } = await view(t, [path("oven.machine")]);

  await t.test("an input shows its states, changes, outputs and timers", async () => {
    await shows(page, active, ["Idle"]);
    await take(page, "start(high)");
    await shows(page, active, ["Cooking"]);
    await shows(page, ".values .changed :is(dt, del, span)", ["power", "low", "high"]);
    await shows(page, "[aria-label=Outputs] .move", ["heat(high)"]);
    await shows(page, ".timer .muted", ["3 s"]);
    assert.match(await page.locator(".line.marked").textContent(), /on start\(p\)/);
    await press(page, "Wait");
    await shows(page, "[aria-label=Outputs] .move", ["off", "beep"]);
    await shows(page, active, ["Idle"]);
  });

  await t.test("the address restores the run and the step", async () => {
    await press(page, "Step back");
    await page.waitForURL(/step=/);
    await page.reload();
    await shows(page, active, ["Cooking"]);
    await shows(page, ".strip .ahead span", ["+3 s", "off", "beep"]);
  });

  await t.test("a step from the past drops what came after", async () => {
    await take(page, "open");
    await shows(page, ".strip span", ["start", "start(high)", "heat(high)", "open", "off"]);
  });

  await t.test("a run plays from its start to its end", async () => {
    await press(page, "To the start");
    await shows(page, active, ["Idle"]);
    await press(page, "Play");
    await shows(page, active, ["Open"]);
  });

  await t.test("a saved trace replays in the terminal and in the page", async () => {
    writeFileSync(path("run.trace"), await downloaded(page, "Save the trace"));
    assert.match(
      `${execFileSync(lockstep, ["simulate", path("oven.machine"), "--trace", path("run.trace")])}`,
      /state = Open/,
    );
    await press(page, "Start again");
    await shows(page, active, ["Idle"]);
    await page.locator("input[type=file]").setInputFiles(path("run.trace"));
    await shows(page, active, ["Open"]);
  });

  await t.test("a bad trace is refused, and the run stays", async () => {
    writeFileSync(path("bad.trace"), "opne\n");
    await page.locator("input[type=file]").setInputFiles(path("bad.trace"));
    await page.getByRole("alert").getByText("opne").waitFor();
    await shows(page, active, ["Open"]);
  });

  await t.test("micro-steps are taken one by one, also by keyboard", async () => {
    await press(page, "Start again");
    await press(page, "Micro");
    await take(page, "start(low)");
    await shows(page, "button.move", ["heat(low)"]);
    await page.getByText("within a macro-step").waitFor();
    await page.keyboard.press("Enter");
    await shows(page, "button.move", ["tau"]);
  });

  await t.test("a damaged address starts a new run, and says so", async () => {
    await page.goto(`${address}#run=%5B%22sta`);
    await page.getByText("the run in the address cannot be read").waitFor();
    await shows(page, active, ["Idle"]);
  });
});

test("a model of a hundred million states is unfolded on demand", async (t) => {
  const text = "input set[0..3](0..99)\nvar x: array[0..3] of 0..99\nstate On { on set[i](v) { x[i] := v } }\n";
  const { page } = await view(t, [folder(t, { "wide.machine": text })("wide.machine")]);
  await page.getByRole("tab", { name: "States" }).click();
  await page.getByLabel("Filter the steps").fill("(3, 77");
  await shows(page, "button.move", ["set(3, 77)"]);

  const states = page.locator(".node:visible[data-id^=s]");
  await page.getByText("394 more").dblclick();
  await page.getByText("388 more").waitFor();
  const before = await states.count();
  await page.getByRole("button", { name: "Fit", exact: true }).click();
  await states.last().dblclick();
  await states.nth(before).waitFor();
  await page.getByRole("button", { name: /^Run to/ }).click();
  await settled(page);
  await shows(page, ".node.active.selected:visible > .name", [
    await page.locator(".node.selected > .name").textContent(),
  ]);
});
