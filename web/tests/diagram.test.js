import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { arranged, downloaded, folder, view } from "./harness.js";
import { active, large_machine, oven, press, shows, take } from "./steps.js";

const names = ".node.box > .name";
const viewport = (page) => page.locator(".canvas > g").getAttribute("transform");
const state = (page, name) => page.locator(names).filter({ hasText: name });

test("a diagram is explored", async (t) => {
  const path = folder(t, { "my oven.machine": `\uFEFF${oven.replaceAll("\n", "\r\n")}` })("my oven.machine");
  const { page, stop } = await view(t, [path], { allowed: /ERR_CONNECTION|ERR_EMPTY|403/ });
  await arranged(page);

  await t.test("either side finds the other", async () => {
    await state(page, "Cooking").click();
    assert.match(await page.locator(".line.revealed").first().textContent(), /state Cooking/);
    await page.locator(".line").getByText("after").click();
    await shows(page, ".caption.selected > title", ["after 3 s { send beep }"]);
  });

  await t.test("a search opens what is folded", async () => {
    await press(page, "Fold all");
    await shows(page, names, ["Closed", "Open"]);
    await page.getByLabel("Find in the picture").fill("cook");
    await page.keyboard.press("Enter");
    await shows(page, ".node.selected > .name", ["Cooking"]);
    await page.getByLabel("Find in the picture").clear();
  });

  await t.test("the keyboard selects, folds and zooms", async () => {
    await page.locator(".canvas").press("Escape");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await shows(page, names, ["Closed", "Open"]);
    const fitted = await viewport(page);
    await page.keyboard.press("+");
    assert.notEqual(await viewport(page), fitted);
    await page.keyboard.press("0");
    assert.equal(await viewport(page), fitted);
  });

  await t.test("the exported picture has its own colours, of the theme on show", async () => {
    const light = await downloaded(page, "Export as SVG");
    assert.match(light, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*fill="rgb\(255, 255, 255\)".*>Open</s);
    assert.doesNotMatch(light, /var\(/);
    await press(page, "Dark theme");
    assert.doesNotMatch(await downloaded(page, "Export as SVG"), /rgb\(255, 255, 255\)/);
  });

  await t.test("a save keeps the run, the folds and the viewport, also across an error", async () => {
    await take(page, "start(high)", "open");
    const fitted = await viewport(page);
    await page.mouse.move(400, 200);
    await page.mouse.down();
    await page.mouse.move(430, 230, { steps: 3 });
    await page.mouse.up();
    const moved = await viewport(page);
    assert.notEqual(moved, fitted);

    writeFileSync(path, oven.replace("goto Open", "goto Opne"));
    await page.getByRole("alert").getByText("my oven.machine:8:").waitFor();
    assert.match(await page.locator(".line.error").textContent(), /Opne/);
    writeFileSync(path, oven.replaceAll("Open", "Opfn"));
    await shows(page, active, ["Opfn"]);
    await shows(page, names, ["Closed", "Opfn"]);
    const numbers = (text) => text.match(/[\d.]+/g).map(Number);
    numbers(await viewport(page)).forEach((value, index) => assert.ok(Math.abs(value - numbers(moved)[index]) < 5));
  });

  await t.test("a run ends where the edited model no longer allows it", async () => {
    writeFileSync(path, oven.replace(/\bopen\b/g, "pull"));
    await page.getByText("does not allow 'open'").waitFor();
    await shows(page, ".strip span", ["start", "start(high)", "heat(high)"]);
  });

  await t.test("the page tells when the server has gone", async () => {
    await stop();
    await page.getByText("The server has stopped").waitFor();
  });

  await t.test("and when another server, with another token, has taken its place", async () => {
    await page.route("**/ask/*", (route) => route.fulfill({ status: 403 }));
    await page.getByText("This page needs its token").waitFor();
  });
});

test("of a large machine, only what is looked at is in the page", async (t) => {
  const { page } = await view(t, [folder(t, { "large.machine": large_machine(25, 20) })("large.machine")]);
  await arranged(page);
  assert.ok((await page.locator(".node").count()) < 100);
  assert.ok((await page.locator(".line").count()) < 300);
  await page.getByLabel("Find in the picture").fill("S24_19");
  await page.keyboard.press("Enter");
  await shows(page, ".node.selected > .name", ["S24_19"]);
  await shows(page, ".line.revealed", ["    state S24_19 {"]);
});

test("names from a model stay text", async (t) => {
  const label = "<img src=x onerror=alert(1)></text></script>&amp;";
  const name = "<b>&.aut";
  const { page } = await view(t, [folder(t, { [name]: `des (0,2,2)\n(0,"${label}",1)\n(1,"__proto__",0)\n` })(name)]);
  await take(page, label);
  await arranged(page);
  assert.equal(await page.locator("h1").textContent(), name);
  assert.equal(await page.locator(".strip .input, .strip .internal, .strip .output").nth(1).textContent(), label);
  assert.equal(await page.locator("img, b").count(), 0);
  const picture = await downloaded(page, "Export as SVG");
  assert.ok(picture.includes("&lt;img src=x") && !picture.includes("<img"));
});
