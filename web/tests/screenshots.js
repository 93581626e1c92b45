// Takes a picture of each view in both themes into web/screenshots, and docs/view.png for the README.
// Arguments choose views: `npm run screenshots -- elevator`.

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { arranged, close_browser, example, folder, root, view } from "./harness.js";
import { large_machine, take } from "./steps.js";

const views = {
  elevator: { model: "machines/elevator.machine", steps: ["call(1)", "+1 s", "+1 s"] },
  bridge: { model: "machines/bridge.machine", steps: ["enter(red, 0)"] },
  heating: { model: "machines/heating.machine" },
  lights: { model: "machines/lights.machine" },
  safe: { model: "machines/safe.machine" },
  shutter: { model: "scxml/shutter.scxml" },
  handler: { model: "xray/handler.pedal", steps: ["FrontalFluoOn", "ShotOn"] },
  hall: { model: "hall/panel.hall", options: ["--language", example("hall/hall.lang")] },
  large: { text: large_machine(25, 20), steps: ["next"] },
  scanner: { model: "scanner/faulty.motion", click: "ArmBrakes absolute-range", shown: ".plot" },
  petri: { model: "petri/petri.rules", options: [example("petri/petri.contracts")], click: "Deterministic fail" },
  broken: {
    text: "input press\n\nstate Off { on pres goto On }\nstate On { on press goto Of }\n",
    shown: "[role=alert]",
  },
};

const picture = (name) => join(root, "web/screenshots", `${name}.png`);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(views);

describe("screenshots", () => {
  after(close_browser);
  for (const name of wanted) {
    test(name, async (t) => {
      const { model, text, options = [], steps = [], click, shown } = views[name];
      const file = model ? example(model) : folder(t, { "lamp.machine": text })("lamp.machine");
      const { page } = await view(t, [file, ...options]);
      await take(page, ...steps);
      if (click) await page.getByRole("button", { name: click }).click();
      await (shown ? page.locator(shown).first().waitFor() : arranged(page));
      await page.mouse.move(0, 0);
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        await page.locator(`[data-theme=${colorScheme}]`).waitFor();
        await page.screenshot({ path: picture(`${name}-${colorScheme}`) });
      }
      if (name === "elevator") copyFileSync(picture("elevator-light"), join(root, "docs/view.png"));
    });
  }
});
