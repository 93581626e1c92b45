#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "generate/lines.hpp"
#include "generate/scxml/vocabulary.hpp"

namespace lockstep::generate::scxml {

/// ` name="value"`
std::string attribute(std::string_view name, std::string_view value);

/// Writes actions as executable content. A `<cancel>` must name sends that come later, and the data model comes first,
/// so a document is written twice: the first time only learns of the sends and of the extra variables.
class ActionWriter {
  public:
    ActionWriter(const machine::Chart& chart, Vocabulary& vocabulary, Lines& out);

    void start_again() { sends_so_far_.clear(); }

    /// `leaves` has the data of the trigger.
    void write(const std::vector<machine::Action>& actions, const data::Substitution& leaves);

    /// The step is an error.
    void write_fault();

    /// The `<data>` elements.
    void write_data();
    bool has_data() const { return !vocabulary_.cells().empty(); }

  private:
    void write(const machine::Action& action, const data::Substitution& leaves);
    void write_assignment(const machine::Action& action, const data::Substitution& leaves);
    void write_cells(std::size_t start, const data::Flat& values, const Location& location);
    void write_event(const machine::Action& action, const data::Substitution& leaves);
    void write_timer(const machine::Action& action);

    struct Branch {
        data::Expr condition;
        std::function<void()> write;
    };

    /// The first branch whose condition holds. The last is taken if no other is.
    void write_branches(std::vector<Branch> branches, const Location& location);

    std::string initial_value(std::size_t cell) const;

    const machine::Chart& chart_;
    Vocabulary& vocabulary_;
    Lines& out_;
    std::set<machine::EventId> heard_;
    std::map<std::size_t, std::string> spares_;  // for a cell, the variable that holds its next value
    std::map<std::size_t, std::vector<std::string>> send_ids_;
    std::map<std::size_t, std::size_t> sends_so_far_;
};

}  // namespace lockstep::generate::scxml
