#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/custom/text/tables.hpp"
#include "rules/terms.hpp"

namespace lockstep::custom::text {

struct Token {
    Terminal terminal = terminal::end;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

/// A model cut into tokens. The last is `terminal::end`, and stands where the one before it ends.
struct Tokens {
    std::shared_ptr<const Source> source;
    std::vector<Token> all;

    /// Of the tokens [first, last).
    Location location(std::size_t first, std::size_t last) const {
        return {source, all[first].begin, first == last ? all[first].begin : all[last - 1].end};
    }
    std::string_view text(std::size_t token) const {
        return source->text().substr(all[token].begin, all[token].end - all[token].begin);
    }

    /// Of a name, a number or a string.
    rules::Term value(std::size_t token, rules::Terms& terms) const;
};

/// Takes the longest token or opening of a comment at each place. It reports and passes over what is neither.
Tokens cut(const Tables& tables, const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::custom::text
