import { Workbench } from "../shell/Workbench";

export function TransformView() {
  return <Workbench stages={[]} />;
}
