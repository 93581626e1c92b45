import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { example, folder, lockstep, open, view } from "./harness.js";

const scanner = example("scanner/faulty.motion");
const [arm, arm_next] = ["Now", "Next"].map((geometry) => `Distance[${geometry}](Table, CArm)`);

const slider = (page, name) => page.getByRole("slider", { name });
const value = (page, name) => page.getByLabel(`Value of ${name}`);
const row = (page, target) => page.locator(".limits tr", { hasText: target });
const says = (locator, hasText) => locator.filter({ hasText }).first().waitFor();
const button = (page, name) => page.getByRole("button", { name, exact: true }).first();

test("sliders set the limits, with hysteresis, and the address and a save keep them", async (t) => {
  const text = readFileSync(scanner, "utf8");
  const file = folder(t, { "a b.motion": text })("a b.motion");
  const { page } = await view(t, [file]);
  await slider(page, arm).fill("91");
  await says(row(page, "CArm[Rotation]"), /10 dgps\s*ArmBrakes/);
  assert.equal(await value(page, arm_next).inputValue(), "90");
  await row(page, "Monitor[Translation]").click();
  await says(page.locator(".plot"), "MonitorCrawls");
  const [svg] = await Promise.all([page.waitForEvent("download"), button(page, "Export as SVG").click()]);
  assert.match(readFileSync(await svg.path(), "utf8"), /<polyline[^>]* stroke="rgb/);

  await slider(page, arm).fill("55");
  await slider(page, arm).fill("70");
  await says(row(page, "CArm[Rotation]"), /4 dgps\s*ArmCrawls\s*held/);
  await row(page, "CArm[Rotation]").getByRole("button", { name: "ArmCrawls" }).click();
  await says(page.locator(".line.revealed"), "at 4 dgps");

  await page.reload();
  await says(row(page, "CArm[Rotation]"), /4 dgps\s*ArmCrawls\s*held/);
  writeFileSync(file, text.replace("at 4 dgps", "at 3 dgps"));
  await says(row(page, "CArm[Rotation]"), /3 dgps\s*ArmCrawls\s*held/);

  await value(page, arm).fill("far");
  await value(page, arm).press("Enter");
  await says(page.getByRole("alert"), "is not a number");
  await page.getByLabel("Move pairs together").uncheck();
  await slider(page, arm_next).fill("0");
  await says(page.getByRole("status"), "'ArmInReach' rules out");
  assert.equal(await value(page, arm).inputValue(), "70");
});

test("checks can be cancelled, and a violation sets the sliders and marks its restriction", async (t) => {
  const { page } = await view(t, [scanner]);
  await button(page, "Run again").waitFor();
  await page.route(/ask\/check$/, () => {}, { times: 1 });
  await button(page, "Run again").click();
  await button(page, "Cancel").click();
  await says(page.getByRole("status"), "Cancelled");
  assert.equal(await page.locator(".card").count(), 0);
  await button(page, "Run again").click();

  const { violations } = JSON.parse(spawnSync(lockstep, ["check", scanner, "--json"]).stdout);
  await page.locator(".card", { hasText: "absolute-range" }).click();
  assert.equal(await page.locator(".violation-number").count(), violations.length);
  const { witness } = violations.find(({ pattern }) => pattern === "absolute-range");
  assert.equal(`${await value(page, arm_next).inputValue()} mm`, witness[arm_next]);
  await says(row(page, "CArm[Rotation]").locator(".blamed"), "ArmBrakes");
  await says(page.locator(".line.marked.fail"), "restriction ArmBrakes");

  await page.getByRole("tab", { name: "All plots" }).click();
  await button(page, `Violation ${violations.length}`).click();
  await says(page.locator(".card > [aria-pressed=true] .violation-number"), `${violations.length}`);
});

test("check --html has the witnesses and the plots, and text stays text", async (t) => {
  const name = "<img src=x>.motion";
  const path = folder(t, { [name]: `// </script><b>\n${readFileSync(scanner, "utf8")}` });
  assert.equal(spawnSync(lockstep, ["check", path(name), "--html", path("m.html")]).status, 1);
  const page = await open(t, path("m.html"));
  await says(page.locator("h1"), name);
  await says(page.locator(".limits .blamed"), "ArmBrakes");
  assert.ok(await slider(page, arm).isDisabled());
  await page.locator(".card", { hasText: "monotone" }).first().click();
  await says(row(page, "Detector[Translation]"), "15 mmps");
  await button(page, "Closer").click();
  await says(row(page, "Detector[Translation]"), /^Detector\[Translation\]none/);
  await page.getByRole("tab", { name: "All plots" }).click();
  await page.locator(".overview polyline.back").first().waitFor({ state: "attached" });
});
