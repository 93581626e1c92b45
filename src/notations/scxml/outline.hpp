#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"
#include "notations/scxml/xml.hpp"

namespace lockstep::scxml {

/// The tree of states in a document.
class Outline {
  public:
    /// Gives the chart its states, linked and without actions. Throws `InputError`.
    Outline(const Element& root, machine::Chart& chart, Diagnostics& diagnostics);

    std::size_t size() const { return elements_.size(); }
    const Element& element(machine::StateId state) const { return *elements_[state]; }
    const std::map<std::string, machine::StateId>& ids() const { return ids_; }

    /// The states that an attribute names.
    std::vector<machine::StateId> targets(const Element& element, std::string_view attribute) const;

    /// The transition of a state's `<initial>`, or of a history state. Null if it has none.
    const Element* default_transition(machine::StateId state) const;

    /// `wanted`, made different from all ids.
    std::string unused_name(std::string wanted) const;

    /// Gives properties the names.
    void publish(machine::Chart& chart) const;

  private:
    void add(const Element& element, machine::StateId parent, machine::Chart& chart);
    void set_initial(machine::StateId id, machine::State& state);

    Diagnostics& diagnostics_;
    std::vector<const Element*> elements_;
    std::map<std::string, machine::StateId> ids_;
};

}  // namespace lockstep::scxml
