// Colours by the look of the words. It knows no grammar, so it also serves the languages that users define.

import type { SourceFile } from "../api/common";

export interface Token {
  text: string;
  kind: "comment" | "keyword" | "literal" | "";
}

const keywords = new Set(
  `after alternate always and array assuming between bool cascade component const contract ctl deep def defer do done
  else end entry environment exists exit expect fail false final for forall function goto guard history if implies
  import in independent initial input interleave interrupt internal invariant language layer list ltl match apply mcf
  never not of on or ordered output parallel priority property raise reachable recoverable rendezvous restriction rule
  semantics send simultaneous state sync then true type var when while act proc init sort map eqn sum
  InActions Init Rule Boolean Plane variables fi`.split(/\s+/),
);

const words = (text: string) => new Set(text.split(/\s+/));

const transformations = words(
  `all and any apply assume attribute class contains contract create else enum exactly exists extends false for from
  gives holds if implies import in input layer match metamodel no not one or output reuse rooted rule then true unless`,
);

/** By the ending of a file's name. Other files have the common ones. */
const own_keywords = new Map(
  Object.entries({
    rules: transformations,
    contracts: transformations,
    metamodel: transformations,
    motion: words(
      `absolute activation always and assume at constant deactivation define effect else false function if implies import
    in limit model never not object or predefined property reachable relative restriction then true userdependent when`,
    ),
    poosl: words(
      `abort channels class cluster data delay do else extends false fi if import init instances interrupt les messages
    methods new nil od or par ports process rap return sel self skip system then true variables while with`,
    ),
    mcrl2: words(
      `act allow block comm cons delta end eqn exists false forall glob hide in init lambda map proc rename sort struct
    sum tau true var whr`,
    ),
    lang: words(
      `and at check else error exists false for function hint if import in language left nonassoc not or relation right
    rule sorts syntax then true type warning`,
    ),
  }),
);

function pattern_for(name: string): RegExp {
  if (/\.(scxml|xmi|ecore|xml|dsltrans)$/.test(name)) return /(<!--[^]*?(?:-->|$))|("[^"]*")|(<\/?[\w:.-]+|\/?>)/g;
  const comment = /\.(mcrl2|mcf)$/.test(name) ? /%.*/ : /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
  return new RegExp(`(${comment.source})|("[^"\\n]*"|\\d+(?:\\.\\d+)?)|[\\p{L}_][\\p{L}\\d_]*`, "gu");
}

/** The words that the grammars among these files put in quotes. */
export function keywords_of_languages(sources: SourceFile[]): Set<string> {
  const grammars = sources.filter(({ name }) => name.endsWith(".lang"));
  return new Set(grammars.flatMap(({ text }) => text?.match(/(?<=")\p{L}\w*(?=")/gu) ?? []));
}

/** As the feature in `-initial->` is. */
const is_in_arrow = (text: string, at: number, word: string) =>
  text[at - 1] === "-" && text.startsWith("->", at + word.length);

/** The tokens of each line. */
export function colour(name: string, raw: string, more_keywords: Set<string>): Token[][] {
  const text = raw
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/\n$/, "");
  const lines: Token[][] = [[]];
  const add = (part: string, kind: Token["kind"]) =>
    part.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push([]);
      if (piece) lines.at(-1)?.push({ text: piece, kind });
    });
  const known = own_keywords.get(name.slice(name.lastIndexOf(".") + 1)) ?? keywords;
  let done = 0;
  for (const match of text.matchAll(pattern_for(name))) {
    const [word, comment, literal, tag] = match;
    const kind = comment
      ? "comment"
      : literal
        ? "literal"
        : tag || (known.has(word) && !is_in_arrow(text, match.index, word)) || more_keywords.has(word)
          ? "keyword"
          : "";
    if (!kind) continue;
    add(text.slice(done, match.index), "");
    add(word, kind);
    done = match.index + word.length;
  }
  add(text.slice(done), "");
  return lines;
}
