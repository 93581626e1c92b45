// Measures the page on machines of 500 states: the time until it is drawn, and the processor time of the page's own
// thread, which is what can make it feel slow.

import { after, describe, test } from "node:test";

import { arranged, close_browser, folder, view } from "./harness.js";
import { large_machine, press } from "./steps.js";

describe("measurements", () => {
  after(close_browser);
  for (const [groups, size] of [
    [25, 20],
    [1, 500],
  ]) {
    test(`${groups} times ${size} states`, async (t) => {
      const { page } = await view(t, [folder(t, { "large.machine": large_machine(groups, size) })("large.machine")]);
      page.setDefaultTimeout(120_000);
      const tools = await page.context().newCDPSession(page);
      await tools.send("Performance.enable", { timeDomain: "threadTicks" });
      const busy = async () =>
        (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
      async function measure(what, times, action) {
        const [start, before] = [performance.now(), await busy()];
        for (let count = 0; count < times; count += 1) await action();
        const [whole, own] = [performance.now() - start, 1000 * ((await busy()) - before)];
        console.log(`${what}: ${Math.round(whole / times)} ms, ${Math.round(own / times)} ms in the page's thread`);
      }

      await measure("first diagram", 1, () => arranged(page));
      if (groups > 1) await measure("unfold all", 1, () => press(page, "Unfold all").then(() => arranged(page)));
      await measure("step", 10, () => page.evaluate(step));
      await page.locator(".canvas").focus();
      await measure("pan", 10, () =>
        page.keyboard.press("Shift+ArrowDown").then(() => page.evaluate(() => new Promise(requestAnimationFrame))),
      );
    });
  }
});

/** In the page, since Playwright's search for a button would cost more than the step. */
async function step() {
  document.querySelector("button.move").click();
  do await new Promise(requestAnimationFrame);
  while (document.querySelector(".moves[aria-busy=true]"));
}
