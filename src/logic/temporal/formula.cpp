#include "logic/temporal/formula.hpp"

#include <algorithm>

#include "lts/label_parts.hpp"

namespace lockstep::logic::temporal {

bool ActionPattern::matches(const lts::Label& label) const {
    if (is_text) {
        return lts::label_key(label.text) == lts::label_key(name);
    }
    if (name == "tau") {
        return label.direction == lts::Direction::internal;
    }
    const auto fits = [](const std::string& wanted, std::string_view argument) {
        return wanted == "_" || lts::label_key(wanted) == lts::label_key(argument);
    };
    return std::ranges::any_of(lts::actions_of(label), [&](const lts::Application& action) {
        return action.name == name && (!arguments || std::ranges::equal(*arguments, action.arguments, fits));
    });
}

bool same_condition(const Formula& a, const Formula& b) {
    return a.op == b.op && a.action == b.action && data::key_of(a.expr) == data::key_of(b.expr) &&
           std::ranges::equal(a.operands, b.operands, same_condition);
}

Formula make(Op op, Location location, std::vector<Formula> operands, Quantifier quantifier) {
    const bool is_condition = op < Op::next && std::ranges::all_of(operands, &Formula::is_condition);
    return {op, std::move(location), std::move(operands), quantifier, is_condition};
}

}  // namespace lockstep::logic::temporal
