#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "rules/machine/code.hpp"

namespace lockstep::rules::machine {

/// Tells which values a definition keeps being called on, and keeps the procedures that were written for them.
class HotCalls {
  public:
    explicit HotCalls(unsigned enough) : enough_(enough) {}

    const Procedure* find(DefinitionId definition, Term input) {
        const std::uint64_t key = key_of(definition, input);
        Recent& recent = recent_[(key * 0x9E3779B97F4A7C15) >> (64 - recent_bits)];
        if (recent.key != key) {
            const auto found = procedures_.find(key);
            if (found == procedures_.end()) {
                return nullptr;
            }
            recent = {key, found->second};
        }
        return &recent.procedure;
    }

    bool empty() const { return procedures_.empty(); }

    void add(DefinitionId definition, Term input, Procedure procedure) {
        procedures_[key_of(definition, input)] = procedure;
    }

    /// Counts a call, and returns whether it has now come often enough. Rivals for a counter wear it down.
    bool count(DefinitionId definition, Term input) {
        const std::uint64_t hash = key_of(definition, input) * 0x9E3779B97F4A7C15;
        Counter& counter = counters_[hash >> (64 - bits)];
        const auto owner = static_cast<std::uint16_t>(hash >> 32);
        if (counter.owner != owner && counter.score > 0) {
            --counter.score;
            return false;
        }
        counter = {owner, static_cast<std::uint16_t>(counter.score >= 4 * enough_ ? 0 : counter.score + 4)};
        return counter.score == 0;
    }

  private:
    static constexpr unsigned bits = 13;
    static constexpr unsigned recent_bits = 11;

    struct Recent {
        std::uint64_t key = 0;
        Procedure procedure;
    };

    struct Counter {
        std::uint16_t owner = 0;
        std::uint16_t score = 0;
    };

    static std::uint64_t key_of(DefinitionId definition, Term input) {
        return (std::uint64_t{definition} << 32) | input;
    }

    unsigned enough_;
    absl::flat_hash_map<std::uint64_t, Procedure> procedures_;
    std::vector<Recent> recent_ = std::vector<Recent>(std::size_t{1} << recent_bits);
    std::vector<Counter> counters_ = std::vector<Counter>(std::size_t{1} << bits);
};

}  // namespace lockstep::rules::machine
