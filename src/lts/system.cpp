#include "lts/system.hpp"

namespace lockstep::lts {

Predicate System::predicate(const data::Expr& condition) const {
    return [this, condition](std::span<const Word> batch, std::span<std::uint8_t> holds) {
        const std::size_t width = signature().width();
        for (std::size_t i = 0; i < holds.size(); ++i) {
            holds[i] = static_cast<std::uint8_t>(data::evaluate(condition, values(batch.subspan(i * width, width))));
        }
    };
}

Picture System::picture(StateView state) const {
    Picture picture;
    for (const data::Value value : values(state)) {
        const data::Variable& variable = signature().variables[picture.values.size()];
        picture.values.emplace_back(variable.name, variable.type->spell(value));
    }
    return picture;
}

std::vector<Move> Walker::moves(StateView state) {
    steps_.clear();
    stepper_(state, steps_);
    std::vector<Move> all;
    all.reserve(steps_.size());
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const StateView target = steps_.target(i);
        all.push_back({steps_.labels()[i], steps_.rule(i), {target.begin(), target.end()}});
    }
    return all;
}

}  // namespace lockstep::lts
