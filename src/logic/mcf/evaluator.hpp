#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/type.hpp"
#include "logic/mcf/datum.hpp"
#include "logic/mcf/syntax.hpp"
#include "lts/system.hpp"

namespace lockstep::logic::mcf {

/// The values of the bound variables by slot, and those of the model's variables that are fixed for now.
struct Environment {
    std::vector<Datum> slots;
    std::map<std::size_t, data::Value> variables;

    Datum& operator[](std::size_t slot) {
        slots.resize(std::max(slots.size(), slot + 1));
        return slots[slot];
    }

    /// Text that tells the values in these slots.
    std::string key(std::uint64_t wanted) const;
};

/// Some values of a sort, of which there may be none unless it is `certain`.
struct Piece {
    Datum values;
    bool certain = true;
};

/// Cuts a sort into at most about `most` pieces, until `varies` is false of each. `hints` are values that matter.
std::vector<Piece> cut(const Sort& sort, const std::vector<Datum>& hints, std::size_t most,
                       const std::function<bool(const Datum&)>& varies);

/// Evaluates checked data expressions, and action formulas on the labels of a system.
class Evaluator {
  public:
    /// A quantifier is cut into at most `most_pieces`.
    Evaluator(const lts::Signature& signature, std::size_t most_pieces);

    Datum value(const Node& expression, Environment& environment) { return evaluate(expression, environment, {}); }

    std::optional<bool> matches(const Node& actions, lts::LabelId label, Environment& environment) {
        return evaluate(actions, environment, {label}).truth();
    }

    /// The values that labels have where the actions in the quantifier have its variable.
    const std::vector<Datum>& hints(const Node& quantifier);

    /// Whether a label has a constructor of this name among its arguments.
    bool has_constructor(const std::string& name) const;

    /// False if the model has this action, but only over Booleans and numbers.
    bool may_have_constructors(const std::string& action) const;

    /// Cuts a sort for a quantifier. Once a few cuts have used all the pieces allowed, the rest get only a handful, so
    /// that nested quantifiers without a bound do not multiply.
    std::vector<Piece> pieces_of(const Sort& sort, const std::vector<Datum>& hints,
                                 const std::function<bool(const Datum&)>& varies);

    /// How many cuts have used all the pieces allowed.
    std::size_t exhausted_cuts() const { return exhausted_cuts_; }

  private:
    struct Context {
        std::optional<lts::LabelId> label;
        bool roughly = false;  // take each quantifier's sort as one piece
    };

    Datum evaluate(const Node& node, Environment& environment, Context context);
    Datum junction(const Node& node, Environment& environment, Context context);
    Datum quantify(const Node& node, Environment& environment, Context context);
    Datum multi_action(const Node& node, Environment& environment, Context context);
    std::vector<Datum> values(const Node& node, Environment& environment, Context context);

    const lts::Signature& signature_;
    std::size_t most_pieces_;
    std::vector<std::vector<Datum>> actions_;  // of each label, as terms
    std::map<const Node*, std::vector<Datum>> hints_;
    std::size_t exhausted_cuts_ = 0;
};

}  // namespace lockstep::logic::mcf
