#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ranks.hpp"
#include "crosscheck/constructs.hpp"
#include "crosscheck/row.hpp"
#include "generate/targets.hpp"
#include "notations/file_types.hpp"

namespace lockstep::crosscheck {

struct CampaignPlan {
    notations::RandomNotation notation;
    std::uint64_t models = 0;
    std::uint64_t seed = 0;  // model i comes from seed + i, so that it can be drawn alone
    std::vector<generate::Target> targets;
    std::string generator;  // if not empty, the command that takes their place
    std::string lockstep;
};

/// Unless the user sets limits, a model from a grammar that has more states or takes more memory is skipped.
constexpr std::uint64_t most_states_drawn = 2000;
constexpr std::uint64_t most_bytes_drawn = std::uint64_t{256} << 20;

struct Campaign {
    Constructs constructs;
    std::uint64_t models = 0;       // that were judged
    std::uint64_t non_trivial = 0;  // those of them with two transitions or more
    std::uint64_t too_large = 0;    // skipped
    std::uint64_t faulty = 0;       // skipped: they pass the checks, and then the language's rules have a fault
    std::string first_fault;
    std::string faulty_model;
    std::vector<Row> rows;  // for each artifact and judge: the time on all models, and the worst judgement
    std::optional<std::string> failing_model;
    std::uint64_t failing_seed = 0;
    std::optional<std::string> stopped;  // why the campaign, or the shrinking, was cut short

    std::uint64_t drawn() const { return models + too_large + faulty; }
    Verdict verdict() const {
        const bool is_vacuous = constructs.are_productions() && non_trivial == 0;
        return (stopped || is_vacuous || faulty > 0) && !failing_model ? Verdict::inconclusive : verdict_of(rows);
    }
};

/// Crosschecks random models up to the first that fails, and shrinks that one. Throws `InputError` if the generator
/// cannot be started. Ranks take the models in turn, and the first of them gets the same result as one process would.
Campaign run_campaign(const CampaignPlan& plan, Budget& budget, Ranks* ranks = nullptr);

}  // namespace lockstep::crosscheck
