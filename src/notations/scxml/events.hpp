#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"
#include "notations/scxml/xml.hpp"

namespace lockstep::scxml {

inline const std::string execution_error = "error.execution";
inline const std::string communication_error = "error.communication";

/// Whether it can be the name of an event, and so of a label.
bool is_event_name(std::string_view name);

/// Throws `InputError` unless it can.
void require_event_name(const Text& name);

/// Without the `.*` or `.` at its end, which changes nothing.
std::string plain_descriptor(std::string descriptor);

/// The events of a document, which declares none. Like `Variables` it learns them in rounds, and the numbers that it
/// gives are of use only in a round in which it learns nothing.
class Events {
  public:
    /// `labels` are inputs too, unless they are outputs.
    Events(const Element& root, bool matches_prefixes, std::span<const std::string> labels);

    /// Whether a descriptor matches the name.
    bool is_heard(const std::string& name) const;

    /// Whether one matches it that is not `*`.
    bool is_awaited(const std::string& name) const;

    /// Whether a descriptor or an output of the chart may have to do with a name that starts so.
    bool may_concern(const std::string& start) const;

    /// Adds an input that stands for the longer names that the descriptor matches, for where the name is read.
    void tell_apart(const std::string& descriptor);

    /// The input that an invoked service may send when it ends, while its state is active.
    void add_invocation(const std::string& name, machine::StateId state, const Location& location);

    void start_round(machine::Chart& chart);
    bool end_round() { return std::exchange(has_learnt_, false); }

    /// An event that the chart puts in one of its queues.
    machine::EventId generated(const std::string& name, const Location& location);
    machine::EventId output(const std::string& name, const Location& location, bool is_name_known = true);

    /// An event that no descriptor matches, by which a timer sends an output.
    machine::EventId relay(const std::string& name, const Location& location);

    std::size_t count() const { return generated_.size() + outputs_.size(); }
    std::vector<machine::EventId> matching(const std::string& descriptor) const;

    struct Facts {
        std::string name;
        bool stands_for_others = false;
        std::vector<machine::StateId> invokers;  // if there are any, it is not known whether it ever comes
    };
    const Facts& facts(machine::EventId event) const { return facts_[event]; }

    /// Warns of the events that the environment could send too, but is taken not to.
    void report(Diagnostics& diagnostics) const;

  private:
    struct Known {
        Location location;
        machine::EventId id = 0;
    };
    using Table = std::map<std::string, Known>;

    machine::EventId learn(Table& table, const std::string& name, const Location& location);
    bool is_input_by_default(const std::string& descriptor) const;
    bool has_descriptor_from(const std::string& start) const;
    Table inputs() const;

    bool matches_prefixes_;
    Table descriptors_;
    std::optional<Table> listed_;
    std::set<std::string> labels_;
    std::set<std::string> written_whole_;  // descriptors that are written without `.*` somewhere
    Table others_;
    Table invocations_;
    std::map<std::string, std::vector<machine::StateId>> invokers_;
    Table generated_;
    Table outputs_;
    std::set<std::string> named_outputs_;
    Table relays_;
    bool has_learnt_ = false;

    Table heard_;  // the inputs and the generated events of this round
    std::vector<Facts> facts_;
};

}  // namespace lockstep::scxml
