#include "logic/unused_rules.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::logic {

void warn_of_unused_rules(const lts::Signature& signature, const Usage& usage, Diagnostics& diagnostics) {
    for (std::size_t number = 0; number < signature.marks.size(); ++number) {
        const lts::Mark& mark = signature.marks[number];
        if (mark.is_wanted ? usage.complete && !usage.is_met(number) : usage.is_met(number)) {
            diagnostics.warning(mark.location, mark.message, mark.hint);
        }
    }
    const std::vector<lts::Rule>& rules = signature.rules;
    for (lts::RuleId rule = 0; usage.complete && !signature.traits.names && rule < rules.size(); ++rule) {
        if (!usage.is_used(rule)) {
            diagnostics.warning(rules[rule].location,
                                fmt::format("the rule for {} is never enabled", in_quotes(rules[rule].name)),
                                "its guard is false in every reachable state");
        }
    }
}

void warn_of_unused_rules(const explore::Search& search, Diagnostics& diagnostics) {
    const Usage usage{[&](std::size_t mark) { return search.has_met(mark); },
                      [&](lts::RuleId rule) { return search.has_used(rule); }, search.complete()};
    warn_of_unused_rules(search.signature(), usage, diagnostics);
}

}  // namespace lockstep::logic
