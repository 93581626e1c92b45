#include "crosscheck/constructs.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <utility>

#include "crosscheck/machine_constructs.hpp"

namespace lockstep::crosscheck {
namespace {

using data::Op;

constexpr std::array operators{"'not'", "'and'", "'or'", "'implies'", "'=='", "'!='"};
constexpr std::array booleans{"a Boolean constant", "a Boolean variable"};
constexpr std::array enumerated{"an enumerated constant", "an enumerated variable"};
constexpr std::array statements{"an assignment", "an if", "an if with else"};

std::string kind_of(const data::Expr& expr) {
    if (expr.operands.empty()) {
        return (expr.type == data::boolean_type() ? booleans : enumerated)[expr.op == Op::variable ? 1 : 0];
    }
    return operators[static_cast<int>(expr.op) - static_cast<int>(Op::negation)];
}

std::vector<std::string> all_pairs() {
    std::vector<std::string> all;
    const auto add = [&](const auto& kinds, const std::string& place) {
        std::ranges::for_each(kinds, [&](const char* kind) { all.push_back(kind + place); });
    };
    std::vector<std::string> places{"a guard", "a condition", "an assignment"};
    places.insert(places.end(), operators.begin(), operators.end());
    for (const std::string& place : places) {
        add(operators, " in " + place);
        add(booleans, " in " + place);
        if (place == "an assignment" || place.ends_with("='")) {
            add(enumerated, " in " + place);
        }
    }
    for (const std::string place : {"a rule", "then", "else"}) {
        add(statements, " in " + place);
    }
    for (const std::string before : statements) {
        add(statements, " after " + before);
    }
    return all;
}

Constructs::Count count(const std::vector<std::string>& all, const std::set<std::string>& seen) {
    Constructs::Count count{0, all.size()};
    std::ranges::copy_if(all, std::back_inserter(count.missing),
                         [&](const std::string& one) { return !seen.contains(one); });
    count.covered = all.size() - count.missing.size();
    return count;
}

void note_constructs(const data::Expr& expr, const std::string& place, std::set<std::string>& seen) {
    const std::string kind = kind_of(expr);
    seen.insert({kind, kind + " in " + place});
    std::ranges::for_each(expr.operands, [&](const data::Expr& operand) { note_constructs(operand, kind, seen); });
}

void note_constructs(const kernel::Block& block, const std::string& place, std::set<std::string>& seen) {
    std::string before;
    for (const kernel::Statement& statement : block) {
        std::string kind;
        if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
            kind = statements[0];
            note_constructs(assign->value, kind, seen);
        } else if (const auto* choice = std::get_if<kernel::If>(&statement)) {
            kind = statements[choice->else_block.empty() ? 1 : 2];
            note_constructs(choice->condition, "a condition", seen);
            note_constructs(choice->then_block, "then", seen);
            note_constructs(choice->else_block, "else", seen);
        }
        seen.insert(
            {kind, absl::StrCat(kind, " in ", place), absl::StrCat(kind, " after ", std::exchange(before, kind))});
    }
}

}  // namespace

std::vector<std::string> Constructs::of(const notations::RandomModel& drawn, const notations::Model* model) const {
    std::set<std::string> seen(drawn.productions.begin(), drawn.productions.end());
    if (has_grammar_ || model == nullptr) {
        return {seen.begin(), seen.end()};
    }
    if (has_machines_) {
        note_machine(*model, seen);
    } else {
        for (const kernel::Command& command : model->kernel->commands) {
            note_constructs(command.guard, "a guard", seen);
            note_constructs(command.body, "a rule", seen);
        }
    }
    return {seen.begin(), seen.end()};
}

Constructs::Count Constructs::singles() const {
    std::vector<std::string> all(operators.begin(), operators.end());
    all.insert(all.end(), booleans.begin(), booleans.end());
    all.insert(all.end(), enumerated.begin(), enumerated.end());
    all.insert(all.end(), statements.begin(), statements.end());
    return count(has_grammar_ ? productions_ : has_machines_ ? machine_constructs() : all, seen_);
}

Constructs::Count Constructs::pairs() const {
    return has_grammar_ ? Count() : count(has_machines_ ? machine_pairs() : all_pairs(), seen_);
}

}  // namespace lockstep::crosscheck
