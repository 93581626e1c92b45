#pragma once

#include <set>
#include <string>
#include <vector>

#include "notations/model.hpp"
#include "notations/random_notation.hpp"

namespace lockstep::crosscheck {

/// Counts which constructs models have, and in which pairs: one directly within another, or directly after it.
class Constructs {
  public:
    struct Count {
        std::size_t covered = 0;
        std::size_t total = 0;
        std::vector<std::string> missing;
    };

    /// For models from a grammar the constructs are its productions, and there are no pairs.
    explicit Constructs(const notations::RandomNotation& notation)
        : productions_(notation.productions),
          has_grammar_(notation.language || !notation.productions.empty()),
          has_machines_(notation.extension == ".machine") {}

    /// Those of a model that was drawn; `model` is null for one that is no transition system.
    std::vector<std::string> of(const notations::RandomModel& drawn, const notations::Model* model) const;

    void add(const std::vector<std::string>& constructs) { seen_.insert(constructs.begin(), constructs.end()); }
    bool are_productions() const { return has_grammar_; }
    Count singles() const;
    Count pairs() const;

  private:
    std::set<std::string> seen_;
    std::vector<std::string> productions_;
    bool has_grammar_;
    bool has_machines_;
};

}  // namespace lockstep::crosscheck
