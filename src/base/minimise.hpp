#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace lockstep {

/// Delta debugging (Zeller and Hildebrandt 2002). `fails` must hold of `items`. Returns some of them, in order, of
/// which it holds, and of which none can go.
template <class Item, class Fails>
std::vector<Item> minimise(std::vector<Item> items, const Fails& fails) {
    for (std::size_t chunk = (items.size() + 1) / 2; !items.empty();) {
        const std::size_t before = items.size();
        for (std::size_t first = 0; first < items.size();) {
            std::vector<Item> rest(items.begin(), items.begin() + first);
            rest.insert(rest.end(), items.begin() + std::min(first + chunk, items.size()), items.end());
            if (fails(rest)) {
                items = std::move(rest);
            } else {
                first += chunk;
            }
        }
        if (chunk == 1 && items.size() == before) {
            break;
        }
        chunk = (chunk + 1) / 2;
    }
    return items;
}

}  // namespace lockstep
