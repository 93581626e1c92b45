#include "logic/unknowns/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "logic/unknowns/flags.hpp"

namespace lockstep::logic {

std::optional<std::size_t> flag_named(std::string_view name, const lts::Signature& signature) {
    const auto found = std::ranges::find(signature.variables, name, &data::Variable::name);
    return found == signature.variables.end() ? std::nullopt
                                              : std::optional<std::size_t>(found - signature.variables.begin());
}

UnknownFlags unknown_flags_of(const Property& property, const lts::Signature& signature) {
    UnknownFlags flags;
    for (const std::string& word : property.words) {
        if (const std::optional<std::size_t> flag = flag_named(fmt::format("{}.{}", word, unknown_field), signature)) {
            flags.emplace_back(word, *flag);
        }
    }
    return flags;
}

Doubts::Doubts(const Property& property, const Space& space)
    : space_(space), unknown_flags_(unknown_flags_of(property, space.system.signature())) {
    const lts::Signature& signature = space.system.signature();
    const Space all{space.system, space.graph, space.graph.states(), space.state};
    const auto where = [&](std::optional<std::size_t> flag) {
        return flag ? all.satisfying(data::reference(signature.variables, *flag)) : Flags(all.known);
    };
    guessed = where(signature.traits.guessed);
    failed = where(signature.traits.error);
    lost = where(flag_named(lost_flag, signature));
    std::vector<data::Expr> flags;
    flags.reserve(unknown_flags_.size());
    for (const auto& [word, flag] : unknown_flags_) {
        flags.push_back(data::reference(signature.variables, flag));
    }
    vague = flags.empty() ? Flags(all.known) : all.satisfying(data::operation(data::Op::disjunction, std::move(flags)));
    has_false_start = flag_named(starting_flag, signature).has_value();
    vague[0] = has_false_start ? 0 : vague[0];
}

bool Doubts::is_sure(lts::StateId source, lts::Edge edge) const {
    if (guessed[source] != 0 || lost[source] != 0 || guessed[edge.target] != 0) {
        return false;
    }
    // The error state forgets the guess that led to it, but then another step shows it.
    return failed[edge.target] == 0 || std::ranges::none_of(space_.graph.edges(source), [&](lts::Edge other) {
               return other.label == edge.label && guessed[other.target] != 0;
           });
}

std::string Doubts::blindness(lts::StateId state) const {
    const std::vector<data::Value> values = space_.system.values(space_.state(state));
    for (const auto& [name, flag] : unknown_flags_) {
        if (values[flag] != 0) {
            return fmt::format("the value of {} is not always known", in_quotes(name));
        }
    }
    return "the model can do something whose effect is not known";
}

std::optional<Path> shortest_path(const Space& space, const std::function<bool(lts::StateId)>& is_wanted,
                                  const std::function<bool(lts::StateId, lts::Edge)>& is_allowed) {
    constexpr lts::StateId unseen = UINT32_MAX;
    std::vector<lts::Edge> back(space.graph.states(), {0, unseen});  // the step to a state, turned round
    std::vector<lts::StateId> queue{0};
    back[0].target = 0;
    for (std::size_t i = 0; i < queue.size(); ++i) {
        checkpoint();
        const lts::StateId state = queue[i];
        if (state >= space.known) {
            continue;
        }
        if (is_wanted(state)) {
            Path path;
            for (lts::StateId at = state; at != 0; at = back[at].target) {
                path.steps.push_back({back[at].label, at});
            }
            std::ranges::reverse(path.steps);
            return path;
        }
        for (const lts::Edge edge : space.graph.edges(state)) {
            if (back[edge.target].target == unseen && (!is_allowed || is_allowed(state, edge))) {
                back[edge.target] = {edge.label, state};
                queue.push_back(edge.target);
            }
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::logic
