import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { arranged, downloaded, example, folder, lockstep, open, view } from "./harness.js";

const [rules, contracts] = [example("petri/petri.rules"), example("petri/petri.contracts")];

const node = (page, hasText) => page.locator(".node:visible", { hasText }).first();
const says = (locator, hasText) => locator.filter({ hasText }).first().waitFor();
const card = (page, hasText) => page.locator(".card", { hasText });

test("rules are drawn with the match above, and are linked with the source both ways", async (t) => {
  const { page } = await view(t, [rules]);
  await page.getByText("There are no contracts").waitFor();
  await arranged(page);
  await node(page, "OuterTransition").dblclick();
  await page.locator(".node.fail.dashed", { hasText: "u: Transition" }).waitFor();
  const [match, apply] = [await node(page, "Match").boundingBox(), await node(page, "Apply").boundingBox()];
  assert.ok(match.y + match.height < apply.y);
  assert.equal(await page.locator(".edge.trace").count(), 2);
  await node(page, "x: Step").locator(".name").click();
  await says(page.locator(".line.revealed"), "create x: Step");

  await page.locator(".line", { hasText: "tokens = 1" }).click();
  await says(page.locator(".drawing .selected"), /Place|tokens/);
  assert.equal(await page.getByRole("combobox", { name: "Rule" }).inputValue(), "InitialState");
  await page.reload();
  await node(page, "tokens = ").waitFor();
});

test("proofs can be cancelled, and a counterexample's XMI breaks its contract", async (t) => {
  const { page } = await view(t, [rules, contracts]);
  const again = page.getByRole("button", { name: "Run again" });
  await again.waitFor();
  await page.route(/ask\/prove$/, () => {}, { times: 1 });
  await again.click();
  await says(page.getByRole("status"), "6 of 7 done");
  await page.getByRole("button", { name: "Cancel" }).click();
  await says(card(page, "OnePlaceForAState"), "undecided");
  await says(card(page, "OneToken"), "pass");

  await card(page, "Deterministic").click();
  await page.locator(".node.fail", { hasText: "as x" }).waitFor();
  assert.ok((await page.locator(".edge.trace").count()) > 0);
  await page.getByLabel("Trace links").uncheck();
  await node(page, /Step.*from i\d/).waitFor();
  const path = folder(t);
  writeFileSync(path("in.xmi"), await downloaded(page, "Input as XMI"));
  const run = spawnSync(lockstep, ["transform", rules, path("in.xmi"), "--contracts", contracts, "-o", path("o.xmi")]);
  assert.equal(run.status, 1);
  assert.match(`${run.stdout}`, /fail +Deterministic/);

  await page.getByRole("tab", { name: "Contract", exact: true }).click();
  await says(page.locator(".node.broken"), "There is no");
  await page.getByRole("group", { name: "Bad rules" }).getByRole("button", { name: "OuterTransition" }).click();
  await node(page, "Unless").waitFor();
});

test("prove --html opens on the first counterexample", async (t) => {
  const file = folder(t)("p.html");
  assert.equal(spawnSync(lockstep, ["prove", rules, contracts, "--html", file]).status, 1);
  const page = await open(t, file);
  await page.locator(".node.fail", { hasText: "as x" }).waitFor();
  assert.match(await downloaded(page, "Input as XMI"), /^<\?xml/);
  await card(page, "OthersStartEmpty").click();
  await node(page, "Any of").waitFor();
});
