import { useSignal, useSignalEffect } from "@preact/signals";
import { useMemo } from "preact/hooks";

import { Diagnostics, Empty } from "../ui";
import { Code } from "./Code";
import { colour, keywords_of_languages } from "./colour";
import { scrolled, shown_files } from "./marks";
import "./source.css";

export function SourcePane() {
  const chosen = useSignal(0);
  useSignalEffect(() => {
    if (scrolled.value) chosen.value = scrolled.value.file;
  });
  const { sources = [], diagnostics = [], kind } = shown_files.value ?? {};
  const file = chosen.value < sources.length ? chosen.value : 0;
  const { name = "", text = null } = sources[file] ?? {};
  const lines = useMemo(
    () => (text === null ? null : colour(name, text, keywords_of_languages(sources))),
    [name, text],
  );
  return (
    <>
      <div class="tabs files" role="tablist" aria-label="Files">
        {sources.map((source, index) => (
          <button
            key={index}
            role="tab"
            aria-selected={index === file}
            title={source.name}
            onClick={() => (chosen.value = index)}
          >
            {source.name.split("/").at(-1)}
          </button>
        ))}
      </div>
      {lines ? (
        <Code key={file} file={file} lines={lines} />
      ) : (
        <Empty title={name ? "This file is too large to show" : "There is no source to show"} />
      )}
      {kind !== "broken" && diagnostics.length > 0 && (
        <details class="warnings">
          <summary>{diagnostics.length === 1 ? "1 warning" : `${diagnostics.length} warnings`}</summary>
          <Diagnostics diagnostics={diagnostics} />
        </details>
      )}
    </>
  );
}
