#include "report/coverage_report.hpp"

#include <fmt/core.h>

#include <array>

#include "base/text.hpp"

namespace lockstep::report {
namespace {

struct Wording {
    const char* name;
    const char* text;
};

Wording wording_of(testing::Gap::Reason reason) {
    constexpr std::array<Wording, 4> all{{{"never_at_rest", "whose input would cross an output or an internal step"},
                                          {"not_chosen", "where the program always went another way"},
                                          {"unreachable", "which no run of the model reaches"},
                                          {"not_reached", "which the test did not reach"}}};
    return all[static_cast<std::size_t>(reason)];
}

std::string counted_in(testing::Measure measure, std::uint64_t count) {
    constexpr std::array singular{"transition", "state", "rule", "branch", "input"};
    return fmt::format("{} {}", format_count(count),
                       count == 1 ? singular[static_cast<std::size_t>(measure)] : name_of(measure));
}

}  // namespace

std::string describe(const testing::CoverageSummary& coverage) {
    return fmt::format("{} of {}", format_count(coverage.covered), counted_in(coverage.measure, coverage.total));
}

std::string describe_gaps(const testing::CoverageSummary& coverage) {
    std::string text;
    for (const testing::Gap& gap : coverage.gaps) {
        if (gap.reason != testing::Gap::Reason::not_reached || !testing::needs_state_space(coverage.measure)) {
            std::vector<std::string> items = gap.items;
            if (coverage.measure != testing::Measure::transitions) {  // so that those without a name are counted too
                items.resize(gap.count);
            }
            text += fmt::format("Not covered: {}, {}: {}.\n", counted_in(coverage.measure, gap.count),
                                wording_of(gap.reason).text, printable(listed(items, "and")));
        }
    }
    return text;
}

std::string describe(const testing::Guarantee& guarantee) {
    return fmt::format("Complete for a deterministic program with up to {} at rest.\n{}",
                       counted(guarantee.states, "state"),
                       guarantee.is_plain ? ""
                                          : "Some states of the model could not be told apart: a state of the program "
                                            "counts once for each that it stands for.\n");
}

Json to_json(const testing::CoverageSummary& coverage) {
    std::vector<Json> gaps;
    for (const testing::Gap& gap : coverage.gaps) {
        gaps.emplace_back()
            .text("reason", wording_of(gap.reason).name)
            .count("count", gap.count)
            .texts("items", gap.items);
    }
    Json json;
    json.text("measure", name_of(coverage.measure)).count("covered", coverage.covered).count("total", coverage.total);
    json.objects("gaps", std::move(gaps));
    return json;
}

Json to_json(const testing::Guarantee& guarantee) {
    Json json;
    json.count("states", guarantee.states).flag("plain", guarantee.is_plain);
    return json;
}

}  // namespace lockstep::report
