import { Workbench } from "../shell/Workbench";

export function MotionView() {
  return <Workbench stages={[]} />;
}
