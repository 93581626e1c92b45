#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/type.hpp"
#include "lts/subject.hpp"

namespace lockstep::testing {

/// The sorts of a model: its declared types, and sets of values that only its labels tell of.
class Sorts {
  public:
    using SortId = lts::Subject::SortId;
    using Value = lts::Subject::Value;

    /// A record, an array, a list or a variant is counted through if it has no more values than this.
    static constexpr std::size_t most_listed = 65'536;

    /// Every integer that the model's expressions can have.
    static constexpr SortId integers = 0;

    Sorts();

    /// The sort of a type, which is added under the name `alias` unless it is there.
    SortId of(const data::TypePtr& type, const std::string& alias = {});

    /// The same, but a range gets a sort for each of its names.
    SortId declare(const std::string& name, const data::TypePtr& type);

    /// Adds a sort with just these values. It has numbers if all of them are numerals.
    SortId add(std::string name, std::vector<std::string> spellings);

    std::size_t size() const { return entries_.size(); }
    const lts::Subject::Sort& operator[](SortId sort) const { return entries_[sort].sort; }

    /// Null for a sort that was added with its values.
    const data::TypePtr& type(SortId sort) const { return entries_[sort].type; }

    /// Throws `InputError` for a sort that is too large to count through.
    std::optional<Value> value(SortId sort, std::size_t place);
    std::optional<Value> numeral(SortId sort, std::int64_t number) const;
    std::string spell(SortId sort, Value value) const;
    std::optional<Value> read(SortId sort, std::string_view spelling);

    // For a sort with a type
    data::Cells cells(SortId sort, Value value) const;
    std::optional<Value> from_cells(SortId sort, const data::Cells& cells);

  private:
    /// A scalar or a number is its own value. Any other value is a place in `cells`, or else in `spellings`.
    struct Entry {
        lts::Subject::Sort sort;
        data::TypePtr type;
        std::vector<std::string> spellings;
        std::vector<data::Cells> cells;
        absl::flat_hash_map<data::Cells, Value> by_cells;

        // Filled when first needed, and never for a range
        std::vector<Value> listed;
        absl::flat_hash_map<std::string, Value> by_key;
    };

    SortId add_type(const data::TypePtr& type, const std::string& name);
    const Entry& listed_entry(SortId sort);

    std::deque<Entry> entries_;
    absl::flat_hash_map<std::string, std::vector<SortId>> by_type_name_;
};

/// The integer that is spelled just so.
std::optional<std::int64_t> numeral_in(std::string_view spelling);

}  // namespace lockstep::testing
