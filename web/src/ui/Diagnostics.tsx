import { type Diagnostic, type Place, Refusal } from "../api/common";
import { reveal, shown_files } from "../source/marks";
import { Notice } from "./components";

export function PlaceLink({ place }: { place: Place }) {
  return (
    <button class="link mono" onClick={() => reveal(place)}>
      {shown_files.value?.sources[place.file]?.name}:{place.line}:{place.column}
    </button>
  );
}

export function Diagnostics({ diagnostics }: { diagnostics: Diagnostic[] }) {
  return (
    <div class="diagnostics">
      {diagnostics.map(({ severity, message, hint, place }, index) => (
        <Notice key={index} tone={severity}>
          <div>{message}</div>
          {hint && <div class="muted">{hint}</div>}
          {place && <PlaceLink place={place} />}
        </Notice>
      ))}
    </div>
  );
}

/** Why a question got no answer. */
export function diagnostics_of(error: unknown): Diagnostic[] {
  if (error instanceof Refusal && error.diagnostics.length > 0) return error.diagnostics;
  return [{ severity: "error", message: (error as Error).message, hint: "", place: null }];
}
