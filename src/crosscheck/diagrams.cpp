#include "crosscheck/diagrams.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::crosscheck {

std::string Diagrams::of(std::vector<Tuple> tuples, std::span<const Column> columns) {
    std::ranges::sort(tuples);
    return tuples.empty() ? style_.constant(data::boolean_type(), 0) : node(tuples, columns, 0);
}

std::string Diagrams::node(std::span<const Tuple> tuples, std::span<const Column> columns, std::size_t depth) {
    checkpoint();
    if (depth == columns.size()) {
        return style_.constant(data::boolean_type(), 1);
    }
    std::string text;
    while (!tuples.empty()) {
        const data::Value value = tuples.front()[depth];
        const auto count =
            std::ranges::partition_point(tuples, [&](const Tuple& tuple) { return tuple[depth] == value; }) -
            tuples.begin();
        text += text.empty() ? "" : style_.separator;
        text += fmt::format(fmt::runtime(style_.branch), columns[depth].expression,
                            style_.constant(columns[depth].type, value), node(tuples.first(count), columns, depth + 1));
        tuples = tuples.subspan(count);
    }
    const auto [entry, is_new] = nodes_.try_emplace(text, nodes_.size());
    std::string name = fmt::format("node${}", entry->second);
    if (is_new) {
        lines_.add(fmt::runtime(style_.definition), name, text);
    }
    return name;
}

}  // namespace lockstep::crosscheck
