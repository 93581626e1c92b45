#include "generate/effects.hpp"

#include <array>
#include <map>

#include "data/terms.hpp"

namespace lockstep::generate {

Effects::Effects(std::vector<std::string> values, Spelling spelling, Style style)
    : values_(std::move(values)), spelling_(std::move(spelling)), style_(std::move(style)) {
    spelling_.variable = [this](std::size_t number) { return values_[number]; };
    spelling_.local = [this](std::size_t number) { return locals_.at(number); };
}

void Effects::set_local(std::size_t local, std::string value) {
    locals_.resize(std::max(locals_.size(), local + 1));
    locals_[local] = std::move(value);
}

std::string Effects::shared(const data::Expr& expr, std::optional<std::size_t> subject) const {
    return expr.operands.empty() ? spelling_.operand(expr) : style_.share(spelling_.operand(expr), subject);
}

/// Of an integer that is only ever a copy of a constant or a variable. Otherwise null.
data::TypePtr Effects::sure_range(const data::Expr& expr) const {
    if (expr.op == data::Op::conditional) {
        const data::TypePtr then = sure_range(expr.operands[1]);
        const data::TypePtr otherwise = sure_range(expr.operands[2]);
        return then && otherwise ? data::hull_of(then, otherwise) : nullptr;
    }
    if (expr.op == data::Op::local) {
        const auto known = ranges_.find(expr.value);
        return known != ranges_.end() ? known->second : nullptr;
    }
    return expr.op == data::Op::constant   ? data::number(expr.value).type
           : expr.op == data::Op::variable ? expr.type
                                           : nullptr;
}

void Effects::run(const kernel::Let& let) {
    set_local(let.local, shared(let.value));
    if (style_.fit && let.value.type->is_integer()) {
        ranges_[let.local] = sure_range(let.value);
    }
}

void Effects::run(const kernel::Block& block) {
    for (const kernel::Statement& statement : block) {
        if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
            std::string value = shared(assign->value, assign->variable);
            if (style_.fit && assign->value.type->is_integer()) {
                value = style_.fit(assign->variable, value, sure_range(assign->value));
            }
            replaced_.emplace_back(assign->variable, std::exchange(values_[assign->variable], std::move(value)));
        } else if (const auto* branch = std::get_if<kernel::If>(&statement)) {
            run(*branch);
        } else if (const auto* choose = std::get_if<kernel::Choose>(&statement)) {
            run(*choose);
        } else {
            run(std::get<kernel::Let>(statement));
        }
    }
}

void Effects::run(const kernel::If& branch) {
    const std::string condition = shared(branch.condition);
    std::map<std::size_t, std::array<std::string, 2>> ends;  // of each variable that either side sets
    for (const std::size_t side : {0, 1}) {
        const std::size_t mark = replaced_.size();
        path_.push_back(side == 0 ? condition : "!" + condition);
        run(side == 0 ? branch.then_block : branch.else_block);
        path_.pop_back();
        for (; replaced_.size() > mark; replaced_.pop_back()) {
            auto& [variable, old] = replaced_.back();
            std::string& end = ends[variable][side];
            end = end.empty() ? values_[variable] : end;
            values_[variable] = std::move(old);
        }
    }
    for (auto& [variable, sides] : ends) {
        std::ranges::replace(sides, std::string(), values_[variable]);
        std::string value =
            sides[0] == sides[1] ? sides[0] : style_.share(spelling_.choice(condition, sides[0], sides[1]), variable);
        replaced_.emplace_back(variable, std::exchange(values_[variable], std::move(value)));
    }
}

void Effects::run(const kernel::Choose& choose) {
    const std::string sign = fmt::format(" {} ", spelling_.operators.conjunction);
    const std::string is_reached = path_.empty() ? "" : style_.share(fmt::format("({})", fmt::join(path_, sign)), {});
    std::vector<std::string> options;
    options.reserve(choose.options.size());
    for (const data::Expr& option : choose.options) {
        options.push_back(path_.empty() ? shared(option)
                                        : style_.share(fmt::format("({}{}{})", is_reached, sign, shared(option)), {}));
    }
    set_local(choose.local, style_.choose(options));
}

}  // namespace lockstep::generate
