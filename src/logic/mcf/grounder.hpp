#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "logic/game/equations.hpp"
#include "logic/mcf/evaluator.hpp"
#include "logic/mcf/normal_form.hpp"
#include "logic/mcf/state_atoms.hpp"
#include "logic/space.hpp"

namespace lockstep::logic::mcf {

/// How far data is followed. What lies beyond is unknown.
struct Effort {
    std::size_t pieces;     // of one quantifier
    std::size_t instances;  // of all fixed points that have data
};

/// Takes the data out of a formula: a quantifier becomes a junction, and a fixed point an equation for each value of
/// its variables. An equation is written only when the game asks for it.
class Grounder {
  public:
    Grounder(const NormalForm& form, const lts::Signature& signature, StateAtoms::Maker make_atom, Effort effort,
             Equations& equations);

    Equations::Id root();

    /// Instances past this point are unknown.
    std::function<bool()> is_full = [] { return false; };

    /// Whether a greater effort might decide more.
    bool ran_out() const { return ran_out_ || evaluator_.exhausted_cuts() > 0; }

    /// Why something is unknown.
    const std::string& reason() const { return reason_; }

  private:
    using Id = NormalForm::Id;
    using Part = NormalForm::Part;

    /// The labels that surely match an action formula, and the others that may.
    struct Labels {
        const Flags* surely;
        const Flags* perhaps;
        bool has_sure;
        bool has_doubtful;
    };

    /// What a formula is for all values in a piece of a quantifier's sort.
    enum class Outlook : std::uint8_t { truth, falsity, uniform, varying };

    struct Instance {
        Id fixpoint;
        Environment environment;
        std::size_t cost;
    };

    Equations::Id ground(Id id, Environment& environment);
    Equations::Id modality(const Part& part, Environment& environment);
    Equations::Id quantifier(const Part& part, Environment& environment);
    Equations::Id call(const Part& part, Environment& environment);
    Equations::Id define(Equations::Id equation);
    Equations::Id unknown(const Location& location, const std::string& why);
    const Labels& labels(const Node& actions, Environment& environment);

    Outlook outlook(Id id, Environment& environment, std::size_t slot, std::size_t depth);
    Outlook quantifier_outlook(const Part& part, Environment& environment, std::size_t slot, std::size_t depth);

    const NormalForm& form_;
    const lts::Signature& signature_;
    Effort effort_;
    Equations& equations_;
    Evaluator evaluator_;
    StateAtoms atoms_;
    std::map<std::pair<const Node*, std::string>, Labels> labels_;
    std::map<Flags, const Flags*> label_sets_;
    absl::flat_hash_map<std::pair<Id, std::string>, Equations::Id> instances_;
    absl::flat_hash_map<Equations::Id, Instance> undefined_;
    std::size_t spent_ = 0;
    std::size_t refined_quantifiers_ = 0;
    bool ran_out_ = false;
    std::string reason_;
};

}  // namespace lockstep::logic::mcf
