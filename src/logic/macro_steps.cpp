#include "logic/macro_steps.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/budget.hpp"
#include "logic/implicit.hpp"

namespace lockstep::logic {
namespace {

class MacroStepFollower {
  public:
    explicit MacroStepFollower(const lts::System& system)
        : width_(system.signature().width()),
          initial_(system.initial()),
          stepper_(system.stepper()),
          is_at_rest_(system.predicate(at_rest(system.signature()))),
          steps_(width_) {}

    void operator()(std::span<const lts::Word> batch, std::span<std::uint8_t> holds) {
        has_doubt_ = has_doubt_ || !all_end(batch);
        std::ranges::fill(holds, has_doubt_ ? 1 : 0);
    }

  private:
    bool all_end(std::span<const lts::Word> batch) {
        constexpr std::size_t most_followed = std::size_t{1} << 20;
        std::vector<lts::Word> starts;
        std::vector<lts::Word> under_way;
        select(batch, true, starts);
        for (std::size_t at = 0; at < batch.size(); at += width_) {
            if (std::ranges::equal(batch.subspan(at, width_), initial_)) {
                select(initial_, false, under_way);
            }
        }
        step(starts, under_way);

        const std::size_t piece = std::max<std::size_t>(batch.size(), 16 * width_);
        for (std::size_t followed = 0; !under_way.empty();) {
            const std::vector<lts::Word> sources = distinct(std::exchange(under_way, {}));
            for (std::size_t at = 0; at < sources.size(); at += piece) {
                poll_current_budget();
                const auto some = std::span(sources).subspan(at, std::min(piece, sources.size() - at));
                if (!step(some, under_way) || followed + under_way.size() / width_ > most_followed) {
                    return false;
                }
            }
            followed += sources.size() / width_;
        }
        return true;
    }

    /// Appends the successors that are not at rest, and tells whether each source has a step.
    bool step(std::span<const lts::Word> sources, std::vector<lts::Word>& under_way) {
        if (sources.empty()) {
            return true;
        }
        steps_.clear();
        stepper_(sources, steps_);
        select(steps_.targets(), false, under_way);
        flags_.assign(sources.size() / width_, 0);
        for (const std::uint32_t source : steps_.sources()) {
            flags_[source] = 1;
        }
        return std::ranges::count(flags_, 0) == 0;
    }

    void select(std::span<const lts::Word> states, bool wants_rest, std::vector<lts::Word>& selected) {
        for (; !states.empty(); states = states.subspan(flags_.size() * width_)) {
            flags_.resize(std::min(states.size() / width_, lts::max_batch));
            is_at_rest_(states.first(flags_.size() * width_), flags_);
            for (std::size_t i = 0; i < flags_.size(); ++i) {
                if ((flags_[i] != 0) == wants_rest) {
                    std::ranges::copy(states.subspan(i * width_, width_), std::back_inserter(selected));
                }
            }
        }
    }

    std::vector<lts::Word> distinct(const std::vector<lts::Word>& states) const {
        std::vector<lts::StateView> views;
        views.reserve(states.size() / width_);
        for (std::size_t at = 0; at < states.size(); at += width_) {
            views.push_back(std::span(states).subspan(at, width_));
        }
        std::ranges::sort(views, std::ranges::lexicographical_compare);
        views.erase(std::ranges::unique(views, std::ranges::equal).begin(), views.end());
        std::vector<lts::Word> words;
        for (const lts::StateView state : views) {
            words.insert(words.end(), state.begin(), state.end());
        }
        return words;
    }

    std::size_t width_;
    lts::State initial_;
    lts::Stepper stepper_;
    lts::Predicate is_at_rest_;
    lts::Steps steps_;
    std::vector<std::uint8_t> flags_;
    bool has_doubt_ = false;
};

}  // namespace

lts::Predicate starts_doubtful_macro_step(const lts::System& system) { return MacroStepFollower(system); }

}  // namespace lockstep::logic
