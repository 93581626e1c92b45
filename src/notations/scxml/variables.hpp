#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "notations/machine/chart.hpp"
#include "notations/scxml/value.hpp"

namespace lockstep::scxml {

using Actions = std::vector<machine::Action>;

/// The data model. Its variables have no types, so a chart is translated in rounds: each lays them out for the values
/// that were assigned so far, and the last is the first that assigns no others.
class Variables {
  public:
    using Range = std::pair<data::Value, data::Value>;

    /// An integer that keeps growing gets a range up to `widest`.
    explicit Variables(data::Value widest) : widest_(widest) {}

    /// It starts as `Sort::undefined`, or as `Sort::unknown` if only a script declares it.
    void declare(const std::string& name, const Location& location, Sort start);

    /// A Boolean of the translation's own, which starts as false.
    void declare_flag(const std::string& name);
    void fix_range(const std::string& name, Range range, const Location& location);

    /// Whatever is written to it, it is unknown.
    void give_up(const std::string& name);
    void give_up_all() { all_given_up_ = true; }

    bool has(const std::string& name) const { return variables_.contains(name); }
    bool knows_all_names() const { return !all_given_up_; }
    std::vector<std::string> names() const;

    /// Until `lay_out` all values are constants, and a write sets the initial value.
    void start_round();
    bool is_starting() const { return is_starting_; }
    void lay_out(machine::Chart& chart);

    /// Whether the round needs to be done again.
    bool end_round();

    Value read(const std::string& name) const;
    Actions write(const std::string& name, Value value, const Location& location);

    /// Whether all of a value is known, and has room in the variable.
    bool keeps(const std::string& name, const Value& value) const;

    /// Gives properties the names, after the last round.
    void publish(machine::Chart& chart, Diagnostics& diagnostics) const;

  private:
    /// A value that is no integer. A Boolean has its spelling, and `Sort::number` stands for all integers.
    using Atom = std::pair<Sort, std::string>;

    struct Domain {
        std::set<Atom> atoms;
        std::optional<Range> range;
        bool has_unknown = false;

        bool operator==(const Domain&) const = default;
    };

    struct Variable {
        Location location;
        Case declared;
        Case initial;
        std::optional<Range> fixed;
        Location fixed_at;
        bool is_given_up = false;

        Domain domain;  // what is laid out
        Domain seen;    // what this round has assigned
        std::size_t growths = 0;
        bool has_large_constant = false;  // which makes its widest range that of all exact integers

        // Each is a constant if it has one value.
        data::Expr kind;  // the place of its atom
        data::Expr number;
        data::Expr is_unknown;
        std::optional<data::Expr> whole;
    };

    bool is_given_up(const Variable& variable) const {
        return variable.location && (variable.is_given_up || all_given_up_);
    }

    void note(Variable& variable, Value& value) const;
    bool grow(Variable& variable) const;
    static void lay_out(const std::string& name, Variable& variable, machine::Chart& chart);
    static data::Expr encoded(const Variable& variable, const Value& value, const Location& location);

    std::map<std::string, Variable> variables_;
    data::Value widest_;
    bool all_given_up_ = false;
    bool is_starting_ = false;
    bool is_narrowed_ = false;
    bool has_new_flag_ = false;
};

}  // namespace lockstep::scxml
