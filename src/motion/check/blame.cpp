#include "motion/check/blame.hpp"

#include <algorithm>

namespace lockstep::motion {
namespace {

/// After so many rounds all rivals join.
constexpr std::size_t most_rounds = 8;

}  // namespace

std::optional<Witness> Blame::witness(Pattern pattern, Target target, std::size_t limit) {
    for (const std::size_t pair : pattern == Pattern::monotone ? pairs_read_by(limit, dependencies_) : Numbers{0}) {
        if (std::optional<Witness> found = in_whole(pattern, target, limit, pair)) {
            return found;
        }
    }
    return std::nullopt;
}

std::optional<Witness> Blame::in_whole(Pattern pattern, Target target, std::size_t limit, std::size_t pair) {
    const Model& model = dependencies_.model();
    Numbers rivals{limit};
    Trial later;
    Trial* trial = &alone(pattern, limit, pair);
    for (std::size_t round = 1; trial->witness; ++round) {
        const Replayed& replayed = trial->replayed ? *trial->replayed : trial->replayed.emplace(model, *trial->witness);
        if (replayed.blames(model, pattern, target, limit)) {
            break;
        }
        Numbers more = round < most_rounds ? rivals : dependencies_.limits_on(target);
        for (const Situation* situation : {&replayed.last, replayed.closer ? &*replayed.closer : &replayed.last}) {
            if (const std::optional<InForce>& least = situation->in_force(target, model.limits[limit].kind)) {
                more.insert(more.end(), least->limits.begin(), least->limits.end());
            }
        }
        more = as_set(std::move(more));
        if (more == rivals) {
            reject_witness();
        }
        rivals = std::move(more);
        later = {among(pattern, limit, pair, rivals)};
        trial = &later;
        if (const Numbers on_target = dependencies_.restrictions_on(target); later.witness) {
            later.replayed.emplace(model, *later.witness, &on_target);
        }
    }
    return trial->witness;
}

Blame::Trial& Blame::alone(Pattern pattern, std::size_t limit, std::size_t pair) {
    const std::tuple key{pattern, limit, pair};
    const auto known = alone_.find(key);
    return known != alone_.end() ? known->second
                                 : alone_.emplace(key, Trial{among(pattern, limit, pair, {limit})}).first->second;
}

std::optional<Witness> Blame::among(Pattern pattern, std::size_t limit, std::size_t pair, const Numbers& rivals) {
    Moment& now = explorer_.now();
    Closer* const closer = pattern == Pattern::monotone ? &closer_.try_emplace(pair, now, pair).first->second : nullptr;
    const Formula goal = is_to_blame(pattern, limit, rivals, now, closer);
    if (goal == Formulas::no) {
        return std::nullopt;
    }
    const Slice slice = dependencies_.slice(rivals);
    std::optional<Run> run =
        explorer_.find(slice, closer != nullptr ? now.formulas().all({goal, closer->possible(slice)}) : goal);
    if (!run) {
        return std::nullopt;
    }
    const Model& model = dependencies_.model();
    Witness witness{.run = std::move(*run),
                    .sensors = dependencies_.read_for(rivals),
                    .restrictions = {model.limits[limit].restriction},
                    .limits = {limit}};
    if (closer != nullptr) {
        witness.closer = witness.run.back();
        const Number amount = explorer_.solver().value(closer->amount);
        for (const std::size_t sensor : dependencies_.pair_of(pair)) {
            (*witness.closer)[sensor] -= amount;
        }
        std::ranges::copy(model.sensors[pair].objects, witness.pair.begin());
    }
    return witness;
}

}  // namespace lockstep::motion
