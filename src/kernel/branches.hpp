#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "kernel/model.hpp"

namespace lockstep::kernel {

/// The ways through a model's commands: branch i is the start of command i, and after those come the two sides of
/// each `If`.
class Branches {
  public:
    struct Branch {
        std::size_t command = 0;
        const If* choice = nullptr;  // null at the start of a command
        bool is_else = false;
    };

    explicit Branches(const Model& model);

    std::span<const Branch> all() const { return all_; }

    /// The branches that the command takes from these values, where its guard holds.
    std::vector<std::size_t> taken(std::size_t command, std::vector<data::Value> values) const;

    /// How many comparisons on the way to a branch come out wrong from these values. Zero means that it is taken.
    /// This is the branch distance of search-based testing (Korel 1990; Tracey and others 1998).
    std::size_t distance(std::size_t branch, std::vector<data::Value> values) const;

  private:
    void add(const Block& block, std::size_t parent);

    /// Runs a block, where `choose(choice, first_of_its_two_branches)` says whether to take the first.
    template <class Choose>
    void run(const Block& block, std::vector<data::Value>& values, const Choose& choose) const;

    const Model& model_;
    std::vector<Branch> all_;
    std::vector<std::size_t> parents_;
    std::unordered_map<const If*, std::size_t> numbers_;
};

}  // namespace lockstep::kernel
