#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crosscheck/constructs.hpp"
#include "crosscheck/row.hpp"
#include "generate/targets.hpp"
#include "notations/file_types.hpp"

namespace lockstep::crosscheck {

struct CampaignPlan {
    const notations::RandomNotation& notation;
    std::uint64_t models = 0;
    std::uint64_t seed = 0;  // model i comes from seed + i, so that it can be drawn alone
    std::vector<generate::Target> targets;
    std::string generator;  // if not empty, the command that takes their place
    std::string lockstep;
};

struct Campaign {
    std::uint64_t models = 0;  // that were judged
    std::vector<Row> rows;     // for each artifact and judge: the time on all models, and the worst judgement
    Constructs constructs;
    std::optional<std::string> failing_model;
    std::uint64_t failing_seed = 0;
    std::optional<std::string> stopped;  // why the campaign, or the shrinking, was cut short

    Verdict verdict() const { return stopped && !failing_model ? Verdict::inconclusive : verdict_of(rows); }
};

/// Crosschecks random models up to the first that fails, and shrinks that one. Throws `InputError` if the generator
/// cannot be started.
Campaign run_campaign(const CampaignPlan& plan, Budget& budget);

}  // namespace lockstep::crosscheck
