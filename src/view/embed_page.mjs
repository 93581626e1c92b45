// node embed_page.mjs PAGE.html OUT.cpp: writes the page and its Content-Security-Policy as C++.

import { readFileSync, writeFileSync } from "node:fs";

const [input, output] = process.argv.slice(2);
const page = readFileSync(input, "utf8");
const [, policy] = /<meta http-equiv="Content-Security-Policy" content="([^"]+)"/.exec(page) ?? [];
if (!policy || !page.includes('<script id="saved" type="application/json">')) {
  throw new Error(`${input} needs a Content-Security-Policy, and a place for saved results`);
}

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
