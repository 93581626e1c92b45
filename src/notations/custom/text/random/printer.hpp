#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "notations/custom/text/random/phrase.hpp"
#include "notations/custom/text/tables.hpp"

namespace lockstep::custom::text {

/// Whether the production only puts literals on both sides of its own sort, and builds nothing.
bool is_bracket(const Production& production, std::size_t sort);

struct Printed {
    std::string text;
    std::vector<std::pair<std::size_t, std::size_t>> extents;  // in bytes, in the order of an `Outline`

    /// The innermost phrase that holds these bytes.
    std::size_t phrase_at(std::size_t begin, std::size_t end) const;
};

/// Lays out models, with brackets where the levels need them. Where a sort has none, the text may be read otherwise.
class Printer {
  public:
    explicit Printer(const Tables& tables);

    Printed print(const Phrase& model) const;

  private:
    class Page;

    const Grammar& grammar_;
    std::set<std::pair<char, char>> joined_;  // the neighbours within literals and openings of comments
};

}  // namespace lockstep::custom::text
