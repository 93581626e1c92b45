import { Badge, Button, Icon, Spinner } from "../ui";
import { broken, connection, description, is_outdated, saved, semantics } from "./session";
import { is_dark, switch_theme } from "./theme";
import { shows_source } from "./Workbench";

function Status() {
  if (saved) return <span class="status">Saved by lockstep {saved.command}</span>;
  const is_open = connection.value === "open";
  if (is_open && is_outdated.value) return <Spinner>Loading</Spinner>;
  return (
    <span class={`status ${is_open ? "live" : "off"}`} title={is_open ? "Follows the file when it is saved" : ""}>
      {is_open ? "Live" : "Not connected"}
    </span>
  );
}

export function Header() {
  const shown = broken.value ?? description.value;
  return (
    <header>
      <span class="logo">
        <Icon name="logo" />
      </span>
      <span class="product">Lockstep</span>
      <h1>{shown?.title}</h1>
      <ul class="options mono" aria-label="Options">
        {shown?.options.map((option) => (
          <li class={semantics.value !== null && option.startsWith("--semantics ") ? "replaced" : ""}>{option}</li>
        ))}
      </ul>
      {semantics.value !== null && (
        <Badge tone="accent" title="Replaces the model's own semantics">
          {semantics.value}
        </Badge>
      )}
      <span class="spacer" />
      <Status />
      <Button
        icon="sidebar"
        label="Show the source"
        aria-pressed={shows_source.value}
        onClick={() => (shows_source.value = !shows_source.value)}
      />
      <Button
        icon={is_dark.value ? "sun" : "moon"}
        label={is_dark.value ? "Light theme" : "Dark theme"}
        onClick={switch_theme}
      />
    </header>
  );
}
