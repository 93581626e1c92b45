#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "notations/custom/text/random/drafter.hpp"
#include "notations/custom/text/random/namer.hpp"
#include "notations/custom/text/random/trial.hpp"

namespace lockstep::custom::text {

/// What drawing the models of one language needs.
struct Workshop {
    explicit Workshop(std::shared_ptr<const Language> own)
        : language(std::move(own)),
          tables(language->grammar),
          printer(tables),
          drafter(language->grammar),
          namer(tables, language->program) {}

    std::shared_ptr<const Language> language;
    Tables tables;
    Printer printer;
    Drafter drafter;
    Namer namer;
};

/// Hardly any tree of a grammar passes the checks of a real language. So this finds a small one that does, and then
/// changes it a little at a time, repairing each change where the checks complain. It keeps the changes that leave the
/// model at least as lively, and notes in the odds what has worked.
class Grower {
  public:
    Grower(const Workshop& workshop, Odds& odds, Random& random) : workshop_(workshop), odds_(odds), random_(random) {}

    /// A small valid model, if so many tries find one.
    std::optional<Phrase> sow(std::size_t tries);

    /// Tries up to so many changes to a valid model, until it has so many states.
    Phrase grow(Phrase model, std::size_t changes, std::size_t states);

    /// Of the last model that was given up.
    const std::string& last_complaint() const { return last_complaint_; }

  private:
    enum class Aim : std::uint8_t { life, variety };

    struct Draft {
        Phrase model;
        Trial trial;
        std::size_t variety = 0;
    };

    Draft judged(Phrase model);
    bool repair(Draft& draft, std::size_t tries);
    const void* mend(Phrase& model, std::size_t complaint, bool may_undo);
    const Item* change(Phrase& model, Aim aim);
    const Item* change(Phrase& model, Phrase& changed, Aim aim);
    Phrase& insert_into(Phrase& list, int depth);
    void redraw(Phrase& phrase, int depth);
    void settle(Phrase& model, bool is_valid, bool is_livelier, bool is_gain);
    Phrase draw(const Item& item, int depth) { return workshop_.drafter.draw(item, depth, odds_, random_); }

    const Workshop& workshop_;
    Odds& odds_;
    Random& random_;
    std::unique_ptr<rules::Terms> terms_;
    std::string last_complaint_;
};

}  // namespace lockstep::custom::text
