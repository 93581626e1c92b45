#pragma once

#include <set>
#include <string>
#include <vector>

#include "notations/custom/text/random/odds.hpp"
#include "notations/custom/text/random/phrase.hpp"
#include "notations/custom/text/tables.hpp"

namespace lockstep::custom::text {

/// Chooses names and strings. A grammar does not say which declare and which refer, so for each item the odds tell
/// where to take one from: a new name, one that stands at some other item, or a word that the rules mention.
class Namer {
  public:
    Namer(const Tables& tables, const rules::Program& program);

    /// Fills those that are empty, and marks them as on trial.
    void fill(Phrase& model, const Odds& odds, Random& random) const;

    /// Whether new names mostly work there.
    bool seems_to_declare(const Item& item, const Odds& odds) const { return odds.rate(&item, this) >= 500; }

  private:
    std::string new_name(const std::set<std::string>& taken, Random& random) const;
    bool fits(const Phrase& place, const std::string& text) const;

    std::set<std::string> literals_;
    std::set<std::string> words_;
};

}  // namespace lockstep::custom::text
