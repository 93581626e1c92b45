#pragma once

#include <algorithm>
#include <vector>

#include "base/budget.hpp"

namespace lockstep::testing::intentions {

/// Calls `visit` with each way to take a value from each column, the last column fastest, while it returns true.
template <class T, class Visit>
void for_each_row(const std::vector<std::vector<T>>& columns, const Visit& visit) {
    if (std::ranges::any_of(columns, &std::vector<T>::empty)) {
        return;
    }
    std::vector<std::size_t> places(columns.size());
    std::vector<T> row(columns.size());
    for (bool has_more = true; has_more;) {
        checkpoint();
        for (std::size_t i = 0; i < columns.size(); ++i) {
            row[i] = columns[i][places[i]];
        }
        std::size_t turning = columns.size();
        while (turning > 0 && ++places[turning - 1] == columns[turning - 1].size()) {
            places[--turning] = 0;
        }
        has_more = visit(row) && turning > 0;
    }
}

}  // namespace lockstep::testing::intentions
