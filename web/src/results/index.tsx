import type { Tab } from "../shell/Workbench";

export const stages: Tab[] = [];
export const panels: Tab[] = [];
