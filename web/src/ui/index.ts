export * from "./components";
export * from "./Diagnostics";
export * from "./download";
export * from "./Icon";
export * from "./useAnswer";
