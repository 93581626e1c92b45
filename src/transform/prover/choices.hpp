#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "transform/prover/universe.hpp"

namespace lockstep::transform::prover {

/// The objects that "there is" picks. A variable takes one of the elements that it has been offered, or else escapes to
/// an object that the search has not thought of. Only an escape that is needed gets a new element.
///
/// Any model, of whatever size, satisfies these clauses. Go through the elements by age, and let each stand for the
/// object that its variable picks in the model, unless an older one stands for that already: then it does not exist.
class Choices {
  public:
    using Id = std::size_t;

    struct Option {
        Element element = 0;
        Literal is_taken = always;
    };

    Choices(Universe& universe, Sat& sat) : universe_(universe), sat_(sat) {}

    /// Adds a choice for each variable of the sentence, which has to be made if `holds`, and returns the first.
    Id add(const Sentence& sentence, Literal holds, const Binding& binding);

    /// In the last solution. None if the choice is newer.
    std::optional<Option> taken(Id id) const;

    /// That no choice escapes.
    std::vector<Literal> confinement() const;

    /// Those that the refutation just made has kept from escaping.
    std::vector<Id> blamed() const;

    /// Gives more options to some of these.
    void widen(std::span<const Id> ids);

  private:
    /// A sentence with its free variables bound.
    struct Site {
        const Sentence* sentence = nullptr;
        Binding binding;
        Literal is_needed = always;
        std::size_t depth = 0;  // how many steps of "there is" lead here
        Id first = 0;
    };

    struct Choice {
        Site* site = nullptr;
        std::vector<Option> options;
        Element offered = 0;      // all below this, as far as their sorts allow
        Literal escape = always;  // false once it has an element of its own
    };

    bool offer_newer(Id id);
    void give_element(Id id);
    void add_option(Id id, Option option);

    Universe& universe_;
    Sat& sat_;
    std::deque<Site> sites_;
    std::vector<Choice> choices_;
    std::vector<std::size_t> depths_;  // by element
};

/// Where `variable` stands among those that the sentence binds, if it does.
std::optional<std::size_t> position_of(Variable variable, const Sentence& sentence);

}  // namespace lockstep::transform::prover
