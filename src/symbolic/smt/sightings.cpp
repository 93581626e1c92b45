#include "symbolic/smt/sightings.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <bit>
#include <random>
#include <string>

namespace lockstep::symbolic::smt {
namespace {

constexpr std::size_t lanes = 64;
constexpr std::size_t most_states = 1 << 15;

using State = std::string;  // a character for each latch

class Walks {
  public:
    Walks(const Circuit& circuit, const Circuit::Cone& cone, Term meanwhile,
          const std::optional<std::vector<Term>>& first)
        : circuit_(circuit), cone_(cone), meanwhile_(meanwhile), values_(circuit.gates.size()) {
        State start;
        for (const Term latch : cone.latches) {
            start.push_back(
                static_cast<char>(first ? std::ranges::binary_search(*first, latch) : circuit.find(latch)->initial));
            nexts_.push_back(circuit.find(latch)->next);
        }
        add(start);
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            jump(lane);
        }
    }

    std::vector<State> states;

    void tick() {
        for (const Term input : cone_.inputs) {
            values_[input] = random_();
        }
        circuit_.evaluate(cone_, values_);
        const std::uint64_t moving = values_[meanwhile_];
        std::vector<std::uint64_t> after(nexts_.size());
        std::uint64_t changed = 0;
        for (std::size_t i = 0; i < after.size(); ++i) {
            after[i] = (values_[nexts_[i]] ^ values_[cone_.latches[i]]) & moving;
            changed |= after[i];
        }
        for (std::size_t i = 0; i < after.size(); ++i) {
            after[i] = values_[cone_.latches[i]] ^= after[i];
        }
        for (State state(after.size(), 0); changed != 0; changed &= changed - 1) {
            const int lane = std::countr_zero(changed);
            std::ranges::transform(after, state.begin(), [&](std::uint64_t word) { return word >> lane & 1; });
            add(state);
        }
        if (random_() % 4 == 0) {
            jump(random_() % lanes);
        }
    }

  private:
    void add(const State& state) {
        if (seen_.insert(state).second) {
            states.push_back(state);
        }
    }

    /// To a known state, since a walk can be stuck. Late ones are more likely to have something new nearby.
    void jump(std::size_t lane) {
        const std::size_t first = random_() % states.size();
        const State& state = states[std::max<std::size_t>(first, random_() % states.size())];
        for (std::size_t i = 0; i < state.size(); ++i) {
            std::uint64_t& word = values_[cone_.latches[i]];
            word ^= ((word >> lane ^ state[i]) & 1) << lane;
        }
    }

    const Circuit& circuit_;
    const Circuit::Cone& cone_;
    Term meanwhile_;
    std::vector<Term> nexts_;
    Values values_;
    std::mt19937_64 random_;
    absl::flat_hash_set<State> seen_;
};

}  // namespace

Sightings::Sightings(const Circuit& circuit, const Circuit::Cone& cone, Term meanwhile, std::size_t ticks,
                     const std::optional<std::vector<Term>>& start) {
    Walks walks(circuit, cone, meanwhile, start);
    for (; ticks > 0 && walks.states.size() < most_states; --ticks) {
        poll_current_budget();
        walks.tick();
    }
    size_ = walks.states.size();
    for (std::size_t i = 0; i < cone.latches.size(); ++i) {
        std::vector<std::uint64_t>& column = columns_[cone.latches[i]];
        column.resize((size_ + lanes - 1) / lanes);
        for (std::size_t place = 0; place < column.size() * lanes; ++place) {
            column[place / lanes] |= static_cast<std::uint64_t>(walks.states[place % size_][i]) << place % lanes;
        }
    }
}

bool Sightings::meet(const Cube& cube) const {
    absl::InlinedVector<std::pair<const std::uint64_t*, std::uint64_t>, 16> tests;
    for (const Bit bit : cube) {
        tests.emplace_back(columns_.at(bit.variable).data(), in_all_runs(!bit.value));
    }
    for (std::size_t word = 0; word * lanes < size_; ++word) {
        std::uint64_t inside = in_all_runs(true);
        for (const auto& [column, flip] : tests) {
            inside &= column[word] ^ flip;
        }
        if (inside != 0) {
            return true;
        }
    }
    return false;
}

}  // namespace lockstep::symbolic::smt
