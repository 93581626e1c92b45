#pragma once

#include <span>
#include <string>

#include "crosscheck/campaign.hpp"
#include "report/json.hpp"
#include "report/style.hpp"

namespace lockstep::report {

/// The table, the evidence of each failure, and the verdict.
std::string describe(std::span<const crosscheck::Row> rows, const Style& style);
Json to_json(std::span<const crosscheck::Row> rows);

std::string describe(const crosscheck::Campaign& campaign, const Style& style);
Json to_json(const crosscheck::Campaign& campaign);

}  // namespace lockstep::report
