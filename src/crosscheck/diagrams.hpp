#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/type.hpp"
#include "generate/lines.hpp"

namespace lockstep::crosscheck {

using Tuple = std::vector<data::Value>;

/// Writes sets of tuples as decision diagrams of definitions, which stay small where a table would not.
class Diagrams {
  public:
    struct Column {
        std::string expression;
        data::TypePtr type;
    };

    struct Style {
        std::string_view branch;      // of an expression, its value, and the node that follows
        std::string_view separator;   // between branches
        std::string_view definition;  // of a name and its branches
        std::function<std::string(const data::TypePtr&, data::Value)> constant;
    };

    Diagrams(Style style, generate::Lines& lines) : style_(std::move(style)), lines_(lines) {}

    /// A name or a constant that holds for just these tuples, as far as there are columns for them.
    std::string of(std::vector<Tuple> tuples, std::span<const Column> columns);

  private:
    std::string node(std::span<const Tuple> tuples, std::span<const Column> columns, std::size_t depth);

    Style style_;
    generate::Lines& lines_;
    absl::flat_hash_map<std::string, std::size_t> nodes_;
};

}  // namespace lockstep::crosscheck
