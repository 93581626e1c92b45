import { untracked, useSignalEffect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

import { saved } from "../shell/session";
import { stage, type Tab, Workbench } from "../shell/Workbench";
import { type LineMark, picked, set_line_marks } from "../source/marks";
import { ContractPicture, CounterexamplePicture, LayersPicture, RulePicture } from "./pictures";
import { Proofs } from "./Proofs";
import { contract, model, proof, proving, rules, show_contract, show_what_is_at, start_proofs } from "./state";
import "../ui/cards.css";
import "./transform.css";

const stages: Tab[] = [
  { id: "layers", title: "Layers", View: LayersPicture },
  { id: "rule", title: "Rule", View: RulePicture },
  { id: "contract", title: "Contract", View: ContractPicture, applies: () => contract.value !== undefined },
  {
    id: "counterexample",
    title: "Counterexample",
    View: CounterexamplePicture,
    applies: () => Boolean(proof.value?.counterexample),
  },
];
const panels: Tab[] = [{ id: "contracts", title: "Contracts", View: Proofs }];

function source_marks(): LineMark[] {
  const { good = [], bad = [] } = proof.value?.counterexample ?? {};
  const place_of = (name: string) => rules.value.find((rule) => rule.name === name)?.place;
  const all = [
    ...proving.answers.value.map((one, number) => ({
      place: one && model.value.contracts[number]?.place,
      tone: one?.verdict,
      text: one?.remark,
    })),
    ...good.map(({ name }) => ({ place: place_of(name), tone: "pass", text: "A good rule" })),
    ...bad.map(({ name }) => ({ place: place_of(name), tone: "fail", text: "A bad rule" })),
  ];
  return all.filter((mark) => mark.place) as LineMark[];
}

export function TransformView() {
  useLayoutEffect(() => {
    start_proofs();
    const failed = model.peek().contracts[proving.answers.peek().findIndex((one) => one?.verdict === "fail")];
    if (saved && failed && stage.peek() === null) show_contract(failed.name);
    return () => {
      proving.cancel();
      set_line_marks("transformation", []);
    };
  }, [model.value]);
  useSignalEffect(() => set_line_marks("transformation", source_marks()));
  useSignalEffect(() => {
    const point = picked.value;
    if (point) untracked(() => show_what_is_at(point));
  });
  return <Workbench stages={stages} panels={panels} />;
}
