#include "notations/custom/derivations.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>
#include <fmt/core.h>

#include <functional>
#include <ranges>
#include <set>
#include <utility>

#include "base/text.hpp"

namespace lockstep::custom {
namespace {

using rules::Derivation;

constexpr std::size_t most_lines = 200;

/// Visits the rules from the top down, for as long as `visit(rule, depth, is_repeat)` returns true.
void for_each_rule(const Derivation& top, const rules::Program& program,
                   const std::function<bool(const Derivation&, std::size_t, bool)>& visit) {
    absl::flat_hash_set<const Derivation*> seen;
    for (std::vector<std::pair<const Derivation*, std::size_t>> work{{&top, 0}}; !work.empty();) {
        const auto [rule, depth] = work.back();
        work.pop_back();
        const bool is_new = seen.insert(rule).second;
        if (!visit(*rule, depth, !is_new)) {
            return;
        }
        for (const auto& part : rule->parts | std::views::reverse) {
            if (is_new && !program.definitions[part->definition].is_function) {
                work.emplace_back(part.get(), depth + 1);
            }
        }
    }
}

void add_bound_terms(const rules::Pattern& pattern, const Derivation& rule, std::vector<rules::Term>& terms) {
    if (pattern.kind == rules::Pattern::Kind::bind) {
        terms.push_back(rule.bindings[pattern.slot]);
    }
    for (const rules::Pattern& operand : pattern.operands) {
        add_bound_terms(operand, rule, terms);
    }
}

/// The parts of the model that a rule was applied to, and what it picked from lists.
std::vector<rules::Term> subjects_of(const Derivation& rule, Instance& instance) {
    std::vector<rules::Term> terms = rule.inputs;
    terms.insert(terms.end(), rule.bindings.begin(), rule.bindings.end());
    std::erase_if(terms, [&](rules::Term term) { return !instance.node_of(term); });
    for (const rules::Premise& premise : rule.clause->premises) {
        if (premise.kind == rules::Premise::Kind::member) {
            add_bound_terms(premise.patterns.front(), rule, terms);
        }
    }
    return terms;
}

}  // namespace

std::vector<std::string> describe(const Derivation& derivation, Instance& instance) {
    const rules::Program& program = instance.language().program;
    std::vector<std::string> lines;
    for_each_rule(derivation, program, [&](const Derivation& rule, std::size_t depth, bool is_repeat) {
        if (lines.size() == most_lines) {
            lines.emplace_back("...");
            return false;
        }
        std::string outputs = rules::show_call("", rule.outputs, instance.terms, program);
        if (rule.outputs.size() < 2) {
            outputs = outputs.substr(1, outputs.size() - 2);
        }
        lines.push_back(printable(fmt::format(
            "{:{}}{}: {}{}{}{}", "", 2 * depth, rule.clause->name,
            rules::show_call(program.definitions[rule.definition].name, rule.inputs, instance.terms, program),
            outputs.empty() ? "" : " -> ", outputs, is_repeat && !rule.parts.empty() ? ", as above" : "")));
        return true;
    });
    return lines;
}

std::uint64_t way_of(const Derivation& derivation, Instance& instance) {
    const rules::Program& program = instance.language().program;
    std::set<std::pair<const rules::Clause*, std::vector<rules::Term>>> uses;
    for_each_rule(derivation, program, [&](const Derivation& rule, std::size_t /*depth*/, bool /*is_repeat*/) {
        uses.emplace(rule.clause, subjects_of(rule, instance));
        return true;
    });
    return absl::HashOf(uses);
}

}  // namespace lockstep::custom
