#pragma once

#include <cstddef>
#include <string_view>

#include "data/parser.hpp"
#include "notations/machine/semantics.hpp"

namespace lockstep::machine {

/// How many names and operators a term may have.
constexpr std::size_t max_term_size = 100;

/// The parameter that a term is the value of.
struct TermUse {
    std::string_view parameter;
    Term::Sort sort = Term::Sort::events;
    std::string_view readable;  // the names that it may read, with spaces between them
    std::string_view reason;    // why no others
};

/// Reads and checks a term. After a mistake the parser has failed.
Term parse_term(data::Parser& parser, const TermUse& use);

}  // namespace lockstep::machine
