// node embed_page.mjs PAGE.html OUT.cpp: gives the page its Content-Security-Policy, and writes both as C++.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

const [input, output] = process.argv.slice(2);

// A browser hashes a script after it has turned all line ends into line feeds.
const built = readFileSync(input, "utf8").replace(/\r\n?/g, "\n");
const hashes = [...built.matchAll(/<script\b[^>]*>(.*?)<\/script>/gs)].map(
  ([, code]) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`,
);
const policy = [
  "default-src 'none'",
  `script-src ${hashes.join(" ")}`,
  "style-src 'unsafe-inline'",
  "img-src data: blob:",
  "worker-src blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

if (hashes.length === 0 || !built.includes("<head>") || !built.includes("</body>")) {
  throw new Error(`${input} needs a script, a <head> and a </body>`);
}
const page = built.replace("<head>", `<head>\n<meta http-equiv="Content-Security-Policy" content="${policy}">`);

function definition(name, text) {
  const bytes = Buffer.from(text).toString("latin1");
  const octal = (byte) => "\\" + byte.charCodeAt(0).toString(8).padStart(3, "0");
  const lines = bytes.match(/.{1,2000}/gs).map((line) => `"${line.replace(/[^ -~]|["?\\]/g, octal)}"`);
  return `extern const std::string_view ${name}{\n${lines.join("\n")},\n${bytes.length}};\n`;
}

writeFileSync(
  output,
  `#include <string_view>
namespace lockstep::view {
${definition("page_html", page)}${definition("page_policy", policy)}}
`,
);
