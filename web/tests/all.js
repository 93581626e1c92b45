// Runs the tests in one process, so that they share a browser. Arguments choose files: `npm test -- diagram`.

import { readdirSync } from "node:fs";
import { after, describe } from "node:test";

import { close_browser } from "./harness.js";

const wanted = process.argv.slice(2);
const names = readdirSync(new URL(".", import.meta.url))
  .filter((name) => name.endsWith(".test.js"))
  .filter((name) => wanted.length === 0 || wanted.includes(name.split(".")[0]));

describe("the page", async () => {
  after(close_browser);
  for (const name of names) await import(`./${name}`);
});
