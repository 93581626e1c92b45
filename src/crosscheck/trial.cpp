#include "crosscheck/trial.hpp"

#include <algorithm>
#include <bit>

namespace lockstep::crosscheck {

const Row* Trial::failure() const {
    const auto failed = std::ranges::find(rows, Verdict::fail, [](const Row& row) { return row.judgement.verdict; });
    return failed != rows.end() ? &*failed : nullptr;
}

void pack(const Trial& trial, Packer& out) {
    out.number(trial.number).number(static_cast<int>(trial.end)).text(trial.cause).number(trial.is_trivial ? 1 : 0);
    out.texts(trial.constructs).number(trial.rows.size());
    for (const Row& row : trial.rows) {
        const Judgement& judgement = row.judgement;
        out.text(row.name).text(row.judge).number(row.is_proof ? 1 : 0);
        out.number(std::bit_cast<std::uint64_t>(row.seconds));
        out.number(judgement.verdict ? static_cast<int>(*judgement.verdict) + 1 : 0);
        out.text(judgement.detail).texts(judgement.trace).text(judgement.log).number(judgement.is_unusable ? 1 : 0);
        out.texts(judgement.formula ? std::vector{*judgement.formula} : std::vector<std::string>());
    }
}

Trial unpack_trial(Unpacker& in) {
    Trial trial{in.number(), static_cast<Trial::End>(in.number()), in.text(), in.number() != 0, in.texts()};
    trial.rows.resize(in.number());
    for (Row& row : trial.rows) {
        row = {in.text(), in.text(), in.number() != 0, {}, std::bit_cast<double>(in.number())};
        const std::uint64_t verdict = in.number();
        row.judgement = {.verdict = verdict != 0 ? std::optional(static_cast<Verdict>(verdict - 1)) : std::nullopt,
                         .detail = in.text(),
                         .trace = in.texts(),
                         .log = in.text(),
                         .is_unusable = in.number() != 0};
        for (std::string& formula : in.texts()) {
            row.judgement.formula = std::move(formula);
        }
    }
    return trial;
}

}  // namespace lockstep::crosscheck
