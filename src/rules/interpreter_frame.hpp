#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "rules/interpreter.hpp"

namespace lockstep::rules::direct {

using Row = absl::InlinedVector<Term, 4>;
using Call = std::pair<DefinitionId, Row>;
using Proof = std::shared_ptr<const Derivation>;

/// `plus(Zero, Succ(Zero))`, with long arguments cut short.
std::string shown(const Call& call, const Program& program, const Terms& terms);

/// One try of a clause by the direct interpreter.
struct Frame {
    const Program& program;
    const Terms& terms;
    const Call& call;
    const Clause& clause;
    std::vector<Term> bindings = std::vector<Term>(clause.slots.size());
    std::vector<Proof> parts;
    std::size_t kept = 0;  // so many parts served an earlier element of a comprehension

    /// Binds the variables of the patterns, some of them even if it fails.
    bool matches(const Pattern& pattern, Term term);
    bool matches(std::span<const Pattern> patterns, std::span<const Term> row);

    void forget_parts_after(std::size_t count) { parts.resize(std::max(count, kept)); }

    /// From the bindings and the parts as they are now.
    Proof proof(const Row& outputs) const;

    /// Throws `InputError`, and adds the clause and the call to `what`.
    [[noreturn]] void fault(const Location& location, const std::string& what) const;
};

}  // namespace lockstep::rules::direct
