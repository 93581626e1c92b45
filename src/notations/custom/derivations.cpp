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
constexpr std::size_t longest_term = 400;

struct Line {
    const Derivation* rule = nullptr;
    std::size_t depth = 0;
    bool is_repeat = false;
};

/// The long terms that the lines have more than once, in order.
std::vector<rules::Term> worth_a_name(std::span<const Line> lines, const Instance& instance) {
    constexpr std::size_t longest_unnamed = 24;
    std::vector<rules::Term> terms;
    absl::flat_hash_map<rules::Term, std::size_t> uses;
    for (const Line& line : lines) {
        for (const std::vector<rules::Term>* row : {&line.rule->inputs, &line.rule->outputs}) {
            std::ranges::copy_if(*row, std::back_inserter(terms), [&](rules::Term term) { return ++uses[term] == 1; });
        }
    }
    std::erase_if(terms, [&](rules::Term term) {
        return uses[term] == 1 ||
               instance.terms.show(term, instance.language().program, longest_unnamed).size() <= longest_unnamed;
    });
    return terms;
}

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
    std::erase_if(terms, [&](rules::Term term) { return !instance.is_construct(term); });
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
    std::vector<Line> tree;
    for_each_rule(derivation, program, [&](const Derivation& rule, std::size_t depth, bool is_repeat) {
        tree.push_back({&rule, depth, is_repeat && !rule.parts.empty()});
        return tree.size() <= most_lines;
    });
    const bool is_cut_short = tree.size() > most_lines;
    tree.resize(std::min(tree.size(), most_lines));

    const std::vector<rules::Term> named = worth_a_name(tree, instance);
    rules::Terms::Names names;
    for (const rules::Term term : named) {
        names.emplace(term, fmt::format("${}", names.size() + 1));
    }
    const auto show = [&](std::span<const rules::Term> terms) {
        return instance.terms.show_all(terms, program, longest_term, names);
    };
    std::vector<std::string> lines;
    for (const auto& [rule, depth, is_repeat] : tree) {
        const std::string outputs = rule->outputs.size() > 1 ? "(" + show(rule->outputs) + ")" : show(rule->outputs);
        lines.push_back(printable(fmt::format("{:{}}{}: {}({}){}{}{}", "", 2 * depth, rule->clause->name,
                                              program.definitions[rule->definition].name, show(rule->inputs),
                                              outputs.empty() ? "" : " -> ", outputs, is_repeat ? ", as above" : "")));
    }
    if (is_cut_short) {
        lines.emplace_back("...");
    }
    for (const rules::Term term : named) {
        auto own = names.extract(term);
        lines.push_back(printable(
            fmt::format("{} {} = {}", term == named.front() ? "where" : "     ", own.mapped(), show({&term, 1}))));
        names.insert(std::move(own));
    }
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
