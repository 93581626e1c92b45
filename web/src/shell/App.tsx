import { useSignalEffect } from "@preact/signals";
import { useErrorBoundary } from "preact/hooks";

import { BehaviourView } from "../behaviour/BehaviourView";
import { MotionView } from "../motion";
import { scroll_to } from "../source/marks";
import { TransformView } from "../transform";
import { Button, Diagnostics, Empty, Notice, Spinner } from "../ui";
import { Header } from "./Header";
import { broken, connection, description, progress, semantics } from "./session";
import { Workbench } from "./Workbench";
import "./shell.css";

function Errors() {
  useSignalEffect(() => {
    const place = broken.value?.diagnostics[0]?.place;
    if (place) scroll_to(place);
  });
  return (
    <div class="errors">
      <h2>This file does not load</h2>
      <p class="muted">Correct it and save it, and this page follows.</p>
      <Diagnostics diagnostics={broken.value?.diagnostics ?? []} />
      {semantics.value !== null && (
        <Button onClick={() => (semantics.value = null)}>Go back to the model's own semantics</Button>
      )}
    </div>
  );
}

const errors = [{ id: "errors", title: "Errors", View: Errors }];
const views = { behaviour: BehaviourView, motion: MotionView, transformation: TransformView, broken: Errors };

function Subject() {
  const [fault, retry] = useErrorBoundary((error) => console.error(error)) as [Error | undefined, () => void];
  if (fault) {
    return (
      <Empty icon="warning" title="The page has a fault">
        <p>{fault.message}</p>
        <Button onClick={retry}>Try again</Button>
      </Empty>
    );
  }
  if (connection.value === "denied") {
    return (
      <Empty icon="lock" title="This page needs its token">
        Open the whole address that <code>lockstep view</code> printed. The token in it is new on each start.
      </Empty>
    );
  }
  if (broken.value) return <Workbench stages={errors} />;
  if (!description.value) return <Spinner fills>{progress}</Spinner>;
  const View = views[description.value.kind];
  return <View />;
}

export function App() {
  return (
    <div class="app">
      <Header />
      {connection.value === "lost" && (
        <Notice tone="error">
          The server has stopped. Start <code>lockstep view</code> again, and open the address that it prints.
        </Notice>
      )}
      <main>
        <Subject />
      </main>
    </div>
  );
}
