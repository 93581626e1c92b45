import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { downloaded, folder, lockstep, open, view } from "./harness.js";
import { active, press, shows, take } from "./steps.js";

// Under UML the inner transition on `go` wins, and under STATEMATE the outer one.
const door = `semantics UML
input go, back
output inner, outer
parallel {
    state Main {
        state A {
            on go goto C { send outer }
            state B { on go goto D { send inner } }
            state D { on back goto B }
        }
        state C { on back goto A }
    }
    state Log { state Fresh { on back goto Used } state Used {} }
}
property reaches_d: reachable D
property avoids_c: always not C
property leaves_b: ltl F not B
property forks: ctl AF C or AG not D
`;

const tab = (page, name) => page.getByRole("tab", { name }).click();
const entry = (page, name) => page.locator(".entry > button", { hasText: name }).click();
const badges = "[aria-label=Verdicts] .entry .badge";
const run = (...args) => spawnSync(lockstep, args, { encoding: "utf8" }).stdout;
const against = (model) => ["--sut", `'${lockstep}' run '${model}'`, "--sync"];

test("properties, semantics and tests of a machine", async (t) => {
  const path = folder(t, { "door.machine": door, "faulty.machine": door.replace("send outer", "send inner") });
  const { page } = await view(t, [path("door.machine")]);

  await t.test("a counterexample shows in both pictures, is saved and goes on by hand", async () => {
    await tab(page, "Properties");
    await shows(page, badges, ["pass", "pass", "fail", "fail", "fail"]);
    await entry(page, "avoids_c");
    await shows(page, active, ["C", "Fresh"]);
    assert.match(await downloaded(page, "Save this run"), /go\n(tau\n)*inner\n(tau\n)*go\n/);
    await press(page, "Sequence");
    await shows(page, ".heads text", ["Environment", "Main", "Log"]);
    await shows(page, ".message > text", ["go", "inner", "go"]);
    await page.getByRole("group", { name: "Sequence chart" }).press("Home");
    await shows(page, ".line.ahead .message > text", ["go", "inner", "go"]);
    await page.keyboard.press("ArrowDown");
    await shows(page, ".line.present .message > text", ["go"]);
    await press(page, "Continue");
    await press(page, "Step forward");
    await take(page, "back");
    await shows(page, ".message > text", ["go", "inner", "back"]);
    await shows(page, ".timeline .badge", []);
  });

  await t.test("a loop is marked, and evidence that branches is a graph", async () => {
    await tab(page, "Properties");
    await entry(page, "leaves_b");
    await shows(page, ".repeat > text", ["loop for ever"]);
    await entry(page, "forks");
    await page.getByText(/together show why forks does not hold/).waitFor();
  });

  await t.test("a typed property is checked, or its mistake is named", async () => {
    const field = page.getByRole("textbox", { name: "A property" });
    await field.fill("reachable Usd");
    await field.press("Enter");
    await page.getByRole("alert").getByText(/Used/).waitFor();
    await field.fill("reachable Used and C");
    await field.press("Enter");
    await shows(page, "[aria-label='Try a property'] .badge", ["pass"]);
  });

  await t.test("another preset or parameter changes the verdicts and a run", async () => {
    await tab(page, "Semantics");
    await page.getByRole("combobox", { name: "Preset" }).selectOption("STATEMATE");
    await shows(page, "[aria-label='Verdicts that change'] .change:has-text('reaches_d') .badge", ["pass", "fail"]);
    await press(page, "Show both sides");
    await shows(page, `[aria-label=UML] ${active}`, ["D", "Fresh"]);
    await shows(page, `[aria-label=STATEMATE] ${active}`, ["C", "Fresh"]);
    await page.getByRole("combobox", { name: "unheard" }).selectOption("drop");
    await page.getByText("This choice is not in force.").waitFor();
    await press(page, "The model's own");
    await page.getByRole("textbox", { name: "queue_size" }).fill("3");
    await page.keyboard.press("Enter");
    await page.getByText("None. Both have the same").waitFor();
    await shows(page, "header .badge", ["UML; queue_size = 3"]);
    await press(page, "The model's own");
  });

  await t.test("a test's result colours the diagram, and its failure plays", async () => {
    const steps = ["--steps", "go", "go", "--json"];
    const result = run("test", path("door.machine"), ...against(path("faulty.machine")), ...steps);
    await tab(page, "Tests");
    await tab(page, "Diagram");
    const load = (buffer) => page.getByLabel("A result or a suite").setInputFiles({ name: "r", mimeType: "", buffer });
    await load(Buffer.from(result.slice(0, 50)));
    await page
      .getByRole("alert")
      .getByText(/not the whole/)
      .waitFor();
    await load(Buffer.from(`\ufeff${result.replaceAll("\n", "\r\n")}`, "utf16le"));
    await shows(page, ".meter > span", ["States", "7 of 9", "Transitions", "1 of 5"]);
    await shows(page, ".caption.fail:visible title", ["on go { send outer }"]);
    await entry(page, "Failure 1");
    await press(page, "Sequence");
    await shows(page, ".message.wrong > text", ["✕ inner"]);
  });

  await t.test("a save replaces the verdicts", async () => {
    await tab(page, "Properties");
    writeFileSync(path("door.machine"), door.replace("on go goto C", "on go goto B"));
    await shows(page, badges, ["pass", "pass", "pass", "fail", "fail"]);
    await shows(page, ".timeline .badge", []);
  });
});

test("nothing on the page suggests a pass that the source does not have", async (t) => {
  const model = `const MAX = 5
input up
var n: 0..9 = 0
state S { on up when n < MAX { n += 1 } on up when n >= MAX { n := 0 } }
property low: always n < 1 property small: always n <= 3
`;
  const more = "property small: always true\nproperty typo:\n  mcf [true*.upp]false\n";
  const path = folder(t, { "m.machine": model, "p.props": more });
  const { page } = await view(t, [path("m.machine"), path("p.props"), "--set", "MAX=3"]);
  await tab(page, "Properties");
  await shows(page, ".options > li", ["--set MAX=3"]);
  await shows(page, ".entry:has-text('typo') .badge", ["warning", "pass"]);
  await shows(page, ".entry:has-text('small') .name", ["small (m.machine:5)", "small (p.props:1)"]);
  assert.equal(await page.locator(".line.fail").getAttribute("title"), "low: fail\nsmall: pass");

  const held = new Promise((resolve) => void page.route("**/describe", resolve).then(save));
  function save() {
    writeFileSync(path("m.machine"), model.replace("n <= 3", "n <= 2"));
  }
  const loading = await held;
  await shows(page, badges, []);
  await shows(page, ".line.marked.fail", []);
  await loading.continue();
  await shows(page, ".entry:has-text('m.machine:5') .badge", ["fail"]);
});

test("a long check shows progress, does not hold up a short one, and is cancelled", async (t) => {
  const counter = "input up\nvar n: 0..2000000000 = 0\nstate S { on up when n < 2000000000 { n += 1 } }\n";
  const path = folder(t, {
    "c.machine": `${counter}property near: reachable n == 1\nproperty far: reachable n == 1999999999\n`,
  });
  const { page } = await view(t, [path("c.machine")]);
  await tab(page, "Properties");
  await page.locator(".entry:has-text('near') .badge.pass").waitFor();
  await page.locator(".working").getByText(/\d/).waitFor();
  await press(page, "Cancel");
  await shows(page, ".entry:has-text('far') .badge", ["undecided"]);
});

test("saved pages play without a server", async (t) => {
  const aut = (last) => `des (0,2,3)\n(0,"<b>coin</b>",1)\n(1,"${last}",2)\n`;
  const faulty = door.replace("send outer", "");
  const path = folder(t, {
    "door.machine": door,
    "faulty.machine": faulty,
    "tea.aut": aut("tea"),
    "soup.aut": aut("soup"),
  });
  const saved = (...args) => {
    run(...args, "--html", path(`${args[0]}.html`));
    return open(t, path(`${args[0]}.html`));
  };

  const check = await saved("check", path("door.machine"));
  await shows(check, ".timeline .badge", ["Counterexample to avoids_c"]);
  await press(check, "To the start");
  await shows(check, active, ["B", "Fresh"]);
  await press(check, "Play");
  await shows(check, active, ["C", "Fresh"]);

  const compare = await saved("compare", path("tea.aut"), path("soup.aut"), "--by", "strong");
  await shows(compare, ".both tbody tr:first-child td", ["<b>coin</b>", "<b>coin</b>"]);
  await shows(compare, ".sides .caption:has-text('coin') title", ["<b>coin</b>", "<b>coin</b>"]);
  await press(compare, "Play the right side");
  await tab(compare, "States");
  await compare.locator(".caption:visible", { hasText: "coin" }).waitFor();

  const tested = await saved("test", path("door.machine"), ...against(path("faulty.machine")));
  await tested.getByText("Expected outer, but got silence.").waitFor();
  await tested.locator(".node.pass").first().waitFor();
});
