#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

#include "logic/findings.hpp"
#include "lts/relabelling.hpp"
#include "report/comparison_report.hpp"
#include "view/behaviour.hpp"

// The results of `check`, `compare` and `test`, as web/src/api/results.ts has them.

namespace lockstep::view {

/// The answers to the questions `check`, `menu`, `difference` and `tests`. Each loads the model for itself.
Json answer_check(const std::shared_ptr<const Origin>& origin, const Json& request, Budget& budget);
Json answer_menu(const std::shared_ptr<const Origin>& origin, const Json& request, Budget& budget);
Json answer_difference(const std::shared_ptr<const Origin>& origin, const Json& request, Budget& budget);
Json answer_tests(const std::shared_ptr<const Origin>& origin, const Json& request, Budget& budget);

/// An `Evidence`, for a run of the behaviour's system.
Json evidence_json(Behaviour& behaviour, lts::Run run, std::optional<std::size_t> loop = {});

/// A `Check`. The runs are those of `searched`, which is the behaviour's system with the relabelling. They are told in
/// the model's own labels, which its diagram has.
Json check_json(Behaviour& behaviour, const logic::Findings& findings, const lts::System& searched,
                const lts::Relabelling& relabelling);

/// A `Comparison`.
Json comparison_json(const std::array<Behaviour*, 2>& sides, const report::ComparisonReport& report);

/// `Tests`, for what `test --json` printed. The model was tested with the relabelling.
Json tests_json(Behaviour& behaviour, const Json& printed, const lts::Relabelling& relabelling);

/// Adds their `coverage`, if what was printed has the steps for it. Throws `Stopped`.
void add_coverage(Json& tests, Behaviour& behaviour, const Json& printed, const lts::Relabelling& relabelling,
                  Budget& budget);

}  // namespace lockstep::view
