#include "engines/evidence.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "kernel/interpreter.hpp"
#include "logic/confirm.hpp"

namespace lockstep::engines {
namespace {

using Kind = logic::Property::Kind;
using symbolic::Trail;

/// How often the loop of a slice is gone round for the whole model to return to a state.
constexpr std::size_t most_turns = 256;

void require(bool confirmed) {
    if (!confirmed) {
        throw std::logic_error("an engine gave a verdict without a run that the model can follow");
    }
}

/// Follows a trail of a slice on a model. States that agree in what the slice keeps have the same future in it, so
/// the first step that fits will do.
class Follower {
  public:
    Follower(const std::shared_ptr<const kernel::Model>& model, const lts::Relabelling& relabelling,
             kernel::Slice slice)
        : system_(lts::relabelled(kernel::interpret(model), relabelling)),
          slice_(std::move(slice)),
          walker_(*system_),
          at_(number_of(system_->initial())) {}

    const lts::System& system() const { return *system_; }
    std::optional<std::size_t> loop() const { return path_.loop; }

    /// False if the loop does not close.
    bool follow(const Trail& trail) {
        const std::size_t stem = trail.loop.value_or(trail.steps.size());
        require(stem <= trail.steps.size());
        take(std::span(trail.steps).first(stem));
        if (!trail.loop) {
            return true;
        }
        std::map<lts::StateId, std::size_t> turns;  // where each began, and after how many steps
        while (turns.emplace(at_, path_.steps.size()).second) {
            if (turns.size() > most_turns) {
                return false;
            }
            take(std::span(trail.steps).subspan(stem));
        }
        path_.loop = turns[at_];
        path_.tighten();
        return true;
    }

    lts::Run run_on(const lts::System& semantics, const explore::Goal* goal = nullptr) const {
        const lts::Graph graph(system_->signature().labels, states_.size());
        const logic::Space space{*system_, graph, 0, [&](lts::StateId id) { return lts::StateView(*states_[id]); }};
        return logic::confirm_path(path_, goal, space, semantics);
    }

  private:
    lts::StateId number_of(lts::State state) {
        const auto [entry, is_new] = numbers_.try_emplace(std::move(state), states_.size());
        if (is_new) {
            states_.push_back(&entry->first);
        }
        return entry->second;
    }

    lts::StateView pending(lts::StateView state) const {
        const lts::StateView rest = state.subspan(slice_.drops.size());
        return {rest.begin(), std::ranges::find(rest, 0)};
    }

    bool agree(lts::StateView state, lts::StateView sliced) const {
        for (std::size_t i = 0; i < slice_.drops.size(); ++i) {
            if (!slice_.drops[i] && state[i] != sliced[i]) {
                return false;
            }
        }
        return slice_.detail == kernel::Detail::labels ? std::ranges::equal(pending(state), pending(sliced))
                                                       : pending(state).size() == pending(sliced).size();
    }

    void take(std::span<const Trail::Step> steps) {
        for (const Trail::Step& step : steps) {
            poll_current_budget();
            require(step.target.size() >= slice_.drops.size());
            const bool may_differ = slice_.detail != kernel::Detail::labels && !pending(*states_[at_]).empty();
            std::vector<lts::Move> moves = walker_.moves(*states_[at_]);
            const auto move = std::ranges::find_if(moves, [&](const lts::Move& one) {
                return (may_differ || !step.labels || step.labels->at(one.label) != 0) &&
                       agree(one.target, step.target);
            });
            require(move != moves.end());
            at_ = number_of(std::move(move->target));
            path_.steps.push_back({move->label, at_});
        }
    }

    std::shared_ptr<const lts::System> system_;
    kernel::Slice slice_;
    lts::Walker walker_;
    std::map<lts::State, lts::StateId> numbers_;
    std::vector<const lts::State*> states_;
    lts::StateId at_;
    logic::Path path_;
};

bool decides_slice(const symbolic::Answer& answer, const logic::Property& property, const kernel::Slice& slice,
                   const Subject& subject, Budget& budget) {
    Follower follower(slice.model, subject.relabelling, kernel::unsliced(slice.model));
    return follower.follow(*answer.trail) && logic::decides(property, *answer.holds, follower.run_on(follower.system()),
                                                            follower.loop(), follower.system(), budget);
}

}  // namespace

std::optional<logic::Result> confirm_answer(const symbolic::Answer& answer, const logic::Property& property,
                                            const kernel::Slice& slice, const Subject& subject, Budget& budget) {
    logic::Result result{.holds = answer.holds, .reason = answer.reason, .method = answer.method};
    if (!answer.holds) {
        result.depth = answer.depth;
        return result;
    }
    const bool is_wanted = property.kind == Kind::reachable;
    const bool is_linear = property.kind != Kind::ctl && property.kind != Kind::mcf;
    if (is_linear ? *answer.holds != is_wanted : !answer.trail) {
        return result;
    }
    require(answer.trail && !(is_linear && answer.trail->is_branching));
    Follower follower(subject.kernel, subject.relabelling, slice);
    if (!follower.follow(*answer.trail)) {
        return std::nullopt;
    }
    if (!property.is_temporal()) {
        const explore::Goal goal{property.kind == Kind::no_deadlock ? nullptr : &property.condition, is_wanted};
        result.run = follower.run_on(*subject.semantics, &goal);
        return result;
    }
    result.run = follower.run_on(*subject.semantics);
    result.loop = follower.loop();
    result.is_branching = answer.trail->is_branching;
    if (!result.is_branching &&
        !logic::decides(property, *answer.holds, *result.run, result.loop, *subject.semantics, budget)) {
        // The only step of a slice can stand for several.
        require(!is_linear && slice.model != subject.kernel && decides_slice(answer, property, slice, subject, budget));
        result.is_branching = true;
    }
    return result;
}

symbolic::Answer as_answer(const logic::Result& result, const lts::Alphabet& labels) {
    symbolic::Answer answer{.holds = result.holds, .reason = result.reason};
    if (!result.run) {
        return answer;
    }
    answer.trail = Trail{.loop = result.loop, .is_branching = result.is_branching};
    std::map<lts::LabelId, std::shared_ptr<logic::Flags>> alone;
    for (const lts::Move& move : result.run->moves) {
        std::shared_ptr<logic::Flags>& flags = alone[move.label];
        if (!flags) {
            flags = std::make_shared<logic::Flags>(labels.size());
            (*flags)[move.label] = 1;
        }
        answer.trail->steps.push_back({move.target, flags});
    }
    return answer;
}

}  // namespace lockstep::engines
