#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "rules/terms.hpp"

namespace lockstep::rules::machine {

/// The answers of goals, as rows of one or more cells.
///
/// Those of most goals are stored once they are all there. A goal that may depend on itself has a *table*, which can be
/// read while it grows. Tables are completed by linear tabling (Zhou, Sato and Shen 2008): the oldest goal of a
/// strongly connected set is run again until a round adds no answer, and each of the others at most once a round.
class AnswerStore {
  public:
    /// Never zero. It lasts until `clear`.
    using Handle = std::uint32_t;

    /// How far down the open goals reach that a result depends on.
    using Reach = std::uint32_t;
    static constexpr Reach final = UINT32_MAX;

    explicit AnswerStore(Terms& terms) : terms_(terms) { clear(); }

    /// The view lasts until the store changes.
    std::span<const Term> cells(Handle handle) const {
        return handle >= first_table ? std::span(tables_[handle - first_table].cells)
                                     : std::span(&rows_[handle] + 1, rows_[handle]);
    }

    /// Drops repeats.
    Handle store(std::span<const Term> cells, std::size_t width);

    /// The same rows in the order of terms.
    Handle ordered(Handle handle, std::size_t width);

    Handle table_of(DefinitionId relation, std::span<const Term> inputs);

    /// Whether the goal's rules must be run now, after which `leave` is due. If not, lowers `reach` as far as needed.
    bool enter(Handle table, Reach& reach);
    void add(Handle table, std::span<const Term> row);

    /// `reach` is that of the round just run. Returns false if another is needed; otherwise `reach` becomes the goal's.
    bool leave(Handle table, Reach& reach);

    /// In cells, roughly.
    std::size_t size() const { return rows_.size() + 16 * tables_.size() + 4 * known_rows_.size(); }
    void clear();

  private:
    static constexpr Handle first_table = Handle{1} << 31;
    static constexpr Handle no_answers = 1;

    struct Table {
        enum class Status : std::uint8_t { stale, open, complete };

        std::vector<Term> cells;
        Status status = Status::stale;
        Reach position = 0;         // in `open_`
        std::size_t rows_seen = 0;  // in all tables, when its round began
    };

    void close_from(std::size_t position, Table::Status status);

    Terms& terms_;
    std::vector<Term> rows_;  // for each set its number of cells, and those
    std::vector<Table> tables_;
    std::vector<Handle> open_;
    absl::flat_hash_map<std::vector<Term>, Handle> goals_;
    absl::flat_hash_set<std::pair<Handle, Term>> known_rows_;
    std::vector<std::uint32_t> places_;
};

}  // namespace lockstep::rules::machine
