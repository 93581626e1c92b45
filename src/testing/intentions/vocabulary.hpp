#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "base/diagnostic.hpp"
#include "testing/intentions/formula.hpp"
#include "testing/intentions/module.hpp"
#include "testing/intentions/table.hpp"

namespace lockstep::testing::intentions {

/// A symbol of a formula as a number: its operators, and from `first_event` on the events.
using Letter = Id;
inline constexpr Letter truth_letter = 0;
inline constexpr Letter negation_letter = 1;
inline constexpr Letter conjunction_letter = 2;
inline constexpr Letter first_event = 3;

/// Translates between the values of intentions and those of a subject, and numbers its calls, answers and events.
class Vocabulary {
  public:
    enum class Side : std::uint8_t { input, output };

    explicit Vocabulary(lts::Subject& subject);

    lts::Subject& subject() const { return subject_; }
    const lts::Subject::Signature& signature() const { return signature_; }
    const std::vector<lts::Subject::Event>& events(Side side) const {
        return side == Side::input ? signature_.inputs : signature_.outputs;
    }

    Type type_of(SortId sort) const;

    /// Nothing if the sort lacks the value.
    std::optional<Value> to_subject(SortId sort, Value value);
    Value from_subject(SortId sort, Value value);

    /// Whether `to_subject` gives a value. It remembers the places that lose a number which the sort may yet have.
    bool has(SortId sort, Value value, const Location& place);

    /// Tells of those places.
    void warn_of_missing_numerals(Diagnostics& diagnostics) const;

    /// A sort's first values, at most `count`.
    std::vector<Value> values(SortId sort, std::size_t count);

    /// A range that holds all the values of a sort of numbers.
    Range range_of(SortId sort);

    std::optional<Value> apply(std::size_t operation, std::vector<Value> arguments, const Location& place = {});

    /// Nothing if an argument is not of its parameter's sort.
    std::optional<Id> call(Side side, std::size_t event, std::vector<Value> arguments, const Location& place = {});

    /// The number of a call's event, and then its arguments.
    const std::vector<Value>& parts(Id call) const { return calls_[call]; }
    lts::Subject::Call for_subject(Side side, Id call);
    std::string spell(Side side, Id call);

    Id answer(std::vector<Id> outputs) { return answers_.add(std::move(outputs)); }
    Id answer(std::span<const lts::Subject::Call> outputs);
    const std::vector<Id>& outputs(std::size_t answer) const { return answers_[answer]; }

    Letter letter(Id input, Id answer);
    Id input_of(Letter letter) const { return pairs_[letter - first_event].first; }
    Id answer_of(Letter letter) const { return pairs_[letter - first_event].second; }
    Symbol symbol(Letter letter);

    /// The order of tests: events as the subject declares them, numbers by size, and other values by their spelling.
    bool precedes(Letter first, Letter second);

  private:
    struct Gap {
        Location place;
        SortId sort = 0;
        Value number = 0;  // the one nearest to zero
    };

    std::strong_ordering compare(Side side, Id first, Id second);

    lts::Subject& subject_;
    const lts::Subject::Signature& signature_;
    absl::flat_hash_map<std::pair<SortId, Value>, std::optional<Value>> to_subject_;
    absl::flat_hash_map<std::pair<SortId, Value>, Value> from_subject_;
    absl::flat_hash_map<SortId, Range> ranges_;
    std::map<std::size_t, Gap> gaps_;  // by where the place begins
    Table<std::vector<Value>> calls_;
    Table<std::vector<Id>> answers_;
    Table<std::pair<Id, Id>> pairs_;
    std::vector<std::unique_ptr<Event>> events_;  // made when first shown
};

}  // namespace lockstep::testing::intentions
