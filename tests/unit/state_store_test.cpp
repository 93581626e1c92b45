#include "explore/state_store.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/random.hpp"

namespace lockstep::test {
namespace {

using lts::Word;

/// Four threads insert the same states in different orders, and the store must end as a `std::set` does.
void expect_exact(std::size_t bits, bool numbered, std::vector<lts::State> states) {
    const lts::Signature signature{.bits = bits};
    const std::set<lts::State> wanted(states.begin(), states.end());
    Random random(bits);
    std::vector<std::vector<Word>> batches(400);
    for (int copy = 0; copy < 4; ++copy) {
        for (std::size_t i = 0; i < states.size(); ++i) {
            std::vector<Word>& batch = batches[(copy * 100) + (copy < 2 ? i * 100 / states.size() : random.below(100))];
            batch.insert(batch.end(), states[i].begin(), states[i].end());
        }
    }

    Budget budget;
    Team team(4);
    explore::StateStore store(signature, numbered);
    std::vector<explore::Insertion> insertions(batches.size());
    std::vector<int> done(batches.size());
    while (true) {
        team.for_each(batches.size(), [&](unsigned, std::size_t i) {
            done[i] = done[i] != 0 || store.insert(batches[i], insertions[i]) ? 1 : 0;
        });
        if (std::ranges::count(done, 0) == 0) {
            break;
        }
        store.grow(team, budget);
    }

    ASSERT_EQ(store.size(), wanted.size());
    std::set<lts::State> stored;
    for (std::size_t i = 0; i < store.size(); ++i) {
        stored.emplace(store.states(i, 1).begin(), store.states(i, 1).end());
    }
    ASSERT_TRUE(stored == wanted);
    const std::size_t width = signature.width();
    for (std::size_t batch = 0; numbered && batch < batches.size(); ++batch) {
        for (std::size_t i = 0; i < batches[batch].size() / width; ++i) {
            ASSERT_TRUE(std::ranges::equal(store.states(insertions[batch].numbers[i], 1),
                                           std::span(batches[batch]).subspan(i * width, width)));
        }
    }
}

TEST(StateStore, HoldsStatesThatDifferInAnyFewBits) {
    for (const std::size_t bits : {1, 20, 52, 53, 64, 65, 200}) {
        SCOPED_TRACE(bits);
        Random random(bits);
        std::vector<lts::State> states(40'000, lts::State((bits + 63) / 64));
        for (lts::State& state : states) {
            for (std::size_t flips = random.below(6); flips > 0; --flips) {
                const std::size_t bit = random.below(bits);
                state[bit / 64] ^= Word{1} << (bit % 64);
            }
        }
        expect_exact(bits, false, states);
        expect_exact(bits, true, states);
    }
}

TEST(StateStore, TellsApartWideStatesWithTheSameHash) {
    // The hash takes in a word at a time, so a second word can cancel any difference that the first one made.
    const auto hash_of = [](const lts::State& state) {
        explore::StateStore store({.bits = 64 * state.size()}, true);
        explore::Insertion insertion;
        store.insert(state, insertion);
        return insertion.hashes[0];
    };
    std::vector<lts::State> states(100);
    for (Word first = 0; first < states.size(); ++first) {
        states[first] = {first, hash_of({first})};
    }
    ASSERT_EQ(hash_of(states[1]), hash_of(states[2]));
    expect_exact(128, true, states);
}

}  // namespace
}  // namespace lockstep::test
