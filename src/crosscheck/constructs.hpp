#pragma once

#include <set>
#include <string>
#include <vector>

#include "notations/model.hpp"

namespace lockstep::crosscheck {

/// Counts which constructs models have, and in which pairs: one directly within another, or directly after it.
class Constructs {
  public:
    struct Count {
        std::size_t covered = 0;
        std::size_t total = 0;
        std::vector<std::string> missing;
    };

    void add(const notations::Model& model);
    Count singles() const;
    Count pairs() const;

  private:
    void add(const data::Expr& expr, const std::string& place);
    void add(const kernel::Block& block, const std::string& place);

    std::set<std::string> seen_;
    bool has_machines_ = false;
};

}  // namespace lockstep::crosscheck
