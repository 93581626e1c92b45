#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/symbols.hpp"
#include "data/parser.hpp"

namespace lockstep::metamodel {

/// A class or a type, as a file names it.
struct QualifiedName {
    std::string package;  // may be empty
    std::string name;
    Location location;
};

/// What the text forms of metamodels, rules and contracts share: a name may stand in quotes.
class WordParser : public data::Parser {
  public:
    using Parser::Parser;

    bool at_string(std::size_t ahead = 0) { return peek(ahead).kind == data::TokenKind::string; }
    bool at_word(std::size_t ahead = 0) { return at_name(ahead) || at_string(ahead); }

    /// `what` describes it, as in "a class".
    data::Name word(std::string_view what);

    /// Where a keyword can only be a name.
    data::Name any_word(std::string_view what);
    QualifiedName qualified(std::string_view what);
    data::Name string(std::string_view what);

    /// A text in quotes, a number, `true` or `false`.
    data::Name literal();

    /// Tells the `SymbolLog` of a declaration that reaches from its name to here.
    void note(const data::Name& name, SymbolKind kind) const;

    /// The same for a name that is declared by being used, such as a pivot.
    data::Name shared_word(std::string_view what);
};

/// A file's name as `from` has it, for opening.
std::string path_beside(const std::string& from, const std::string& written);

std::string as_string(std::string_view text);

/// In quotes, unless it is an identifier and no keyword.
std::string as_word(std::string_view name, std::span<const std::string_view> keywords = {});
std::string as_qualified(std::string_view package, std::string_view name, std::span<const std::string_view> keywords);

}  // namespace lockstep::metamodel
