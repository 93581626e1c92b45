#include "rules/machine/answer_store.hpp"

#include <algorithm>
#include <bit>

namespace lockstep::rules::machine {

AnswerStore::Handle AnswerStore::store(std::span<const Term> cells, std::size_t width) {
    if (cells.empty()) {
        return no_answers;
    }
    const auto handle = static_cast<Handle>(rows_.size());
    rows_.push_back(width);
    if (cells.size() == width) {
        for (const Term cell : cells) {
            rows_.push_back(cell);
        }
        return handle;
    }
    places_.assign(std::bit_ceil(2 * cells.size()), 0);
    for (auto row = cells.begin(); row != cells.end(); row += static_cast<std::ptrdiff_t>(width)) {
        const std::span cells_of_row(row, width);
        std::uint64_t hash = 0;
        for (const Term cell : cells_of_row) {
            hash = (hash + cell) * 0x9E3779B97F4A7C15;
        }
        std::size_t place = (hash >> 32) & (places_.size() - 1);
        const auto is_same = [&](std::size_t at) {
            return std::ranges::all_of(cells_of_row, [&](Term cell) { return cell == rows_[at++]; });
        };
        while (places_[place] != 0 && !is_same(places_[place])) {
            place = (place + 1) & (places_.size() - 1);
        }
        if (places_[place] == 0) {
            places_[place] = rows_.size();
            for (const Term cell : cells_of_row) {
                rows_.push_back(cell);
            }
        }
    }
    rows_[handle] = rows_.size() - handle - 1;
    return handle;
}

AnswerStore::Handle AnswerStore::ordered(Handle handle, std::size_t width) {
    const std::span<const Term> all = cells(handle);
    if (all.size() <= width) {
        return handle;
    }
    std::vector<std::span<const Term>> rows;
    rows.reserve(all.size() / width);
    for (std::size_t at = 0; at < all.size(); at += width) {
        rows.push_back(all.subspan(at, width));
    }
    std::ranges::sort(rows, [&](std::span<const Term> a, std::span<const Term> b) {
        return std::ranges::lexicographical_compare(a, b, [&](Term x, Term y) { return terms_.compare(x, y) < 0; });
    });
    std::vector<Term> sorted;
    for (const std::span<const Term> row : rows) {
        sorted.insert(sorted.end(), row.begin(), row.end());
    }
    return store(sorted, width);
}

AnswerStore::Handle AnswerStore::table_of(DefinitionId relation, std::span<const Term> inputs) {
    std::vector<Term> goal(inputs.begin(), inputs.end());
    goal.push_back(relation);
    const auto [entry, is_new] = goals_.try_emplace(std::move(goal), first_table + tables_.size());
    if (is_new) {
        tables_.emplace_back();
    }
    return entry->second;
}

bool AnswerStore::enter(Handle table, Reach& reach) {
    Table& goal = tables_[table - first_table];
    if (goal.status == Table::Status::open) {
        reach = std::min(reach, goal.position);
    }
    if (goal.status != Table::Status::stale) {
        return false;
    }
    goal.status = Table::Status::open;
    goal.position = open_.size();
    goal.rows_seen = known_rows_.size();
    open_.push_back(table);
    return true;
}

void AnswerStore::add(Handle table, std::span<const Term> row) {
    if (known_rows_.emplace(table, row.size() == 1 ? row.front() : terms_.make(symbol::tuple, row)).second) {
        std::vector<Term>& cells = tables_[table - first_table].cells;
        cells.insert(cells.end(), row.begin(), row.end());
    }
}

bool AnswerStore::leave(Handle table, Reach& reach) {
    Table& goal = tables_[table - first_table];
    if (reach < goal.position) {
        return true;
    }
    const bool is_done = reach == final || goal.rows_seen == known_rows_.size();
    close_from(goal.position + (is_done ? 0 : 1), is_done ? Table::Status::complete : Table::Status::stale);
    goal.rows_seen = known_rows_.size();
    reach = final;
    return is_done;
}

void AnswerStore::close_from(std::size_t position, Table::Status status) {
    for (; open_.size() > position; open_.pop_back()) {
        tables_[open_.back() - first_table].status = status;
    }
}

void AnswerStore::clear() {
    rows_.assign(no_answers + 1, 0);
    tables_.clear();
    open_.clear();
    goals_.clear();
    known_rows_.clear();
}

}  // namespace lockstep::rules::machine
