#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "data/flatten.hpp"
#include "lts/relabelling.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::generate::scxml {

/// A chart's names and expressions in SCXML with ECMAScript. Each cell of a variable is a variable there, an
/// enumerator is a string, and an event with data is an event for each value.
class Vocabulary {
  public:
    struct Variant {
        std::string name;
        data::Cells data;
    };

    /// Throws `InputError` for an event with too many values.
    explicit Vocabulary(const machine::Chart& chart);

    /// An id that no state or variable has.
    std::string fresh(const std::string& wanted);

    const std::string& state(machine::StateId id) const { return states_[id]; }
    const std::vector<Variant>& variants(machine::EventId event) const { return events_[event]; }
    const lts::Relabelling& restoration() const { return restoration_; }

    /// The cells, with their names in the document.
    const std::vector<data::Variable>& cells() const { return cells_; }

    /// For `flatten`. `In(id)` stays as it is.
    data::Substitution leaves() const;

    /// A flattened expression. Throws `InputError`, at `location`, if it is very long.
    std::string spell(const data::Expr& expr, const Location& location) const;

  private:
    void name_events(const machine::Chart& chart);
    std::string spell(const data::Expr& expr, int loosest) const;
    std::string spell_number(const data::Expr& expr, int loosest) const;

    std::set<std::string> taken_;
    std::vector<std::string> states_;
    std::vector<data::Variable> cells_;
    std::vector<std::vector<Variant>> events_;
    lts::Relabelling restoration_;
};

/// A string of ECMAScript.
std::string quoted_string(const std::string& text);

}  // namespace lockstep::generate::scxml
