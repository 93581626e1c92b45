// Starts `lockstep view` and Chromium. $LOCKSTEP names the binary. $LOCKSTEP_PAGE may name a built index.html, which
// then replaces the page in the binary.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const lockstep = resolve(process.env.LOCKSTEP ?? join(root, "build/lockstep"));
export const example = (name) => join(root, "examples", name);

const endings = new WeakMap();

/** Like `t.after`, but the last one runs first, so a page closes before its server stops. All run, even if one fails. */
function at_end(t, ending) {
  if (!endings.has(t)) t.after(() => endings.get(t)());
  const earlier = endings.get(t);
  endings.set(t, () => Promise.resolve().then(ending).finally(earlier));
}

let launched;

function browser() {
  launched ??= chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  return launched;
}

export async function close_browser() {
  await (await launched)?.close();
}

/** Writes `files`, texts by name, into a folder that goes with the test. Returns the path of a name in it. */
export function folder(t, files = {}) {
  const path = mkdtempSync(join(tmpdir(), "lockstep-"));
  at_end(t, () => rmSync(path, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  return (name) => join(path, name);
}

/** Runs `lockstep view` with these arguments until the test ends. */
export async function serve(t, args) {
  const server = spawn(lockstep, ["view", ...args, "--json"], { stdio: ["ignore", "pipe", "inherit"] });
  at_end(t, () => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const stop = () => server.kill() && once(server, "exit");
    return { address: JSON.parse(line).address, stop };
  }
  assert.fail("lockstep view printed no address");
}

/**
 * Opens an address or a saved page on a laptop's screen. An error in the console or a request to another host fails
 * the test, unless it matches `allowed`. The other options are those of Playwright's `newContext`.
 */
export async function open(t, where, { allowed = /^$/, ...options } = {}) {
  const address = where.startsWith("http") ? where : pathToFileURL(where).href;
  const page = await (await browser()).newPage({ viewport: { width: 1366, height: 768 }, ...options });
  page.setDefaultTimeout(30_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    const { protocol, host } = new URL(request.url());
    if (protocol !== "blob:" && host !== new URL(address).host) faults.push(`request to ${request.url()}`);
  });
  at_end(t, async () => {
    await page.close();
    assert.deepEqual(
      faults.filter((fault) => !allowed.test(fault)),
      [],
    );
  });
  if (process.env.LOCKSTEP_PAGE && where.startsWith("http")) {
    await page.route(/\/$/, (route) => route.fulfill({ path: process.env.LOCKSTEP_PAGE }));
  }
  await page.goto(address);
  return page;
}

/** Serves and opens. */
export async function view(t, args, options) {
  const server = await serve(t, args);
  return { page: await open(t, server.address, options), ...server };
}

/** Waits until the graphs on show are laid out. */
export async function arranged(page) {
  await page.locator(".graph[aria-busy=false] .node:visible").first().waitFor();
  await page.locator(".graph[aria-busy=true]:visible").first().waitFor({ state: "detached" });
}

/** Clicks a button that offers a file, and returns the file's text. */
export async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await file.path(), "utf8");
}
