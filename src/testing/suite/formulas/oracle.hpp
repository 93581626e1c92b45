#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <optional>
#include <string>
#include <vector>

#include "equivalence/span_table.hpp"
#include "lts/subject.hpp"
#include "testing/suite/formulas/formula_test.hpp"

namespace lockstep::testing::formulas {

/// Tells what a model allows along the events of a test.
class Oracle {
  public:
    explicit Oracle(lts::Subject& subject);

    const Preamble& preamble() const { return preamble_; }

    /// Saves the search for the input that is spelled so.
    void note_input(const std::string& text, const lts::Subject::Call& call) { inputs_.try_emplace(text, call); }

    /// Sets the test's allowances. Returns an event whose input the model does not have at all, if there is one.
    /// Throws `InputError` where an input has more answers than a suite can hold.
    std::optional<std::size_t> fill(Test& test);

  private:
    using Belief = std::uint32_t;  // a set of states

    struct Reply {
        std::vector<std::pair<Answer, Belief>> answers;
        bool may_refuse = false;
    };

    Belief belief_of(std::vector<lts::Subject::State> states);
    Answer answer_of(const lts::Subject::Reaction& reaction) const;
    const std::optional<lts::Subject::Call>& find_input(const std::string& text);
    std::optional<lts::Subject::Value> find_value(lts::Subject::SortId sort, std::string_view text);
    const Reply& reply(Belief belief, const lts::Subject::Call& input);

    lts::Subject& subject_;
    Preamble preamble_;
    std::vector<lts::Subject::State> start_;
    equivalence::SpanTable<lts::Subject::State> beliefs_;
    absl::node_hash_map<std::string, std::optional<lts::Subject::Call>> inputs_;
    absl::flat_hash_map<std::pair<Belief, const lts::Subject::Call*>, Reply> replies_;

    /// For each sort, the values that have been spelled so far, and how many.
    std::vector<std::pair<absl::flat_hash_map<std::string, lts::Subject::Value>, std::size_t>> values_;
};

}  // namespace lockstep::testing::formulas
