#include "motion/check/grouping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "base/text.hpp"
#include "motion/check/confirm.hpp"
#include "motion/language/words.hpp"

namespace lockstep::motion {
namespace {

Diagnostic diagnostic_of(const Violation& violation, const Model& model) {
    const Witness& witness = *violation.witness;
    const std::size_t number = witness.limits.front();
    const Limit& limit = model.limits[number];
    std::vector<std::string> names;
    std::ranges::transform(violation.targets, std::back_inserter(names), [&](Target one) { return spell(model, one); });
    if (constexpr std::size_t most_named = 3; names.size() > most_named + 1) {
        names[most_named] = counted(names.size() - most_named, "more target");
        names.resize(most_named + 1);
    }
    const std::string targets = listed(names, "and");
    const std::string subject =
        fmt::format("the {} limit on {}", kind_names[static_cast<std::size_t>(limit.kind)], targets);
    Diagnostic diagnostic{Severity::warning, model.source->name(), limit.location};
    if (violation.pattern == Pattern::defined) {
        const std::vector<ZeroDivisor> faults = Replayed(model, witness).last.zero_divisors;
        const auto fault = std::ranges::find_if(faults, [&](const ZeroDivisor& one) {
            return one.restriction == limit.restriction && one.limit.value_or(number) == number;
        });
        diagnostic.location = model.exprs[fault->division].location;
        diagnostic.message = "this divisor can be zero, which concerns " + targets;
    } else if (violation.pattern == Pattern::monotone) {
        diagnostic.message = fmt::format("{} relaxes as {} and {} come closer", subject,
                                         model.objects[witness.pair[0]].name, model.objects[witness.pair[1]].name);
    } else if (violation.pattern == Pattern::deadlock) {
        diagnostic.message = "potential deadlock of " + targets;
    } else {
        diagnostic.message =
            subject + (violation.pattern == Pattern::absolute_range ? " can be negative" : " can leave 0 to 1");
    }
    return diagnostic;
}

}  // namespace

std::vector<Violation> group_violations(const Model& model, const Findings& findings) {
    std::map<std::tuple<Numbers, Pattern, std::array<std::size_t, 2>>, Violation> groups;
    for (const Result& result : findings.results) {
        if (result.pattern == Pattern::own || result.verdict != Verdict::fail) {
            continue;
        }
        for (const Witness& witness : result.witnesses) {
            groups.try_emplace({witness.limits, result.pattern, witness.pair}, Violation{result.pattern, {}, &witness})
                .first->second.targets.push_back(result.target);
        }
    }
    std::vector<Violation> violations;
    for (Violation& violation : std::views::values(groups)) {
        violation.diagnostic = diagnostic_of(violation, model);
        violations.push_back(std::move(violation));
    }
    return violations;
}

std::string name_of(const Result& result, const Model& model) {
    return result.pattern == Pattern::own
               ? model.properties[result.property].name
               : fmt::format("{} {}", pattern_names[static_cast<std::size_t>(result.pattern)],
                             spell(model, result.target));
}

}  // namespace lockstep::motion
