#include "notations/custom/text/levels.hpp"

namespace lockstep::custom::text {
namespace {

bool is_sort(const Item& item, std::size_t sort) { return item.kind == Item::Kind::sort && item.sort == sort; }

/// The least level of the operand on one side.
std::size_t level_towards(const Production& production, Production::Associativity side) {
    const bool chains =
        production.associativity == side || production.associativity == Production::Associativity::unstated;
    return production.level + (chains ? 0 : 1);
}

}  // namespace

bool is_open_left(const Production& production, std::size_t sort) {
    return !production.items.empty() && is_sort(production.items.front(), sort);
}

bool is_open_right(const Production& production, std::size_t sort) {
    return !production.items.empty() && is_sort(production.items.back(), sort);
}

bool admits(Floor floor, const Production& production, std::size_t sort) {
    return (production.level >= floor.left || !is_open_left(production, sort)) &&
           (production.level >= floor.right || !is_open_right(production, sort));
}

Floor floor_of_item(Floor floor, const Production& production, std::size_t sort, std::size_t place) {
    const bool is_first = place == 0;
    const bool is_last = place + 1 == production.items.size();
    if (!is_sort(production.items[place], sort) || (!is_first && !is_last)) {
        return {};
    }
    return {is_last ? level_towards(production, Production::Associativity::right) : floor.left,
            is_first ? level_towards(production, Production::Associativity::left) : floor.right};
}

}  // namespace lockstep::custom::text
