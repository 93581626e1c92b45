#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "transform/text/syntax.hpp"

namespace lockstep::transform {

/// A pattern with the keyword before it.
struct Clause {
    enum class Kind : std::uint8_t { match, unless, reuse, create, pre, post, quantifier };

    Kind kind = Kind::match;
    std::size_t model = 0;
    syntax::Pattern pattern;  // after a quantifier, each node has its side and no link is a difference
};

/// Adds the nodes, links and conditions of the clauses to a rule or a part, and reports what is out of place.
void fill_draft(const std::vector<Clause>& clauses, draft::Rule& rule, Diagnostics& diagnostics);

/// Whether the pattern has a trace to that node.
bool is_traced(const syntax::Pattern& pattern, const std::string& node);

}  // namespace lockstep::transform
