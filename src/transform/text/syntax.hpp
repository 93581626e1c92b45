#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metamodel/text/words.hpp"
#include "transform/draft.hpp"

/// Patterns and formulas as they are written, before their nodes are looked up.
namespace lockstep::transform::syntax {

using data::Name;

constexpr std::array<std::string_view, 11> rule_keywords{"create", "exists", "import", "input", "layer", "lenient",
                                                         "match",  "output", "reuse",  "rule",  "unless"};
constexpr std::array<std::string_view, 21> contract_keywords{
    "assume", "contract", "exactly", "exists", "for",   "holds", "if", "import", "input", "no",  "output",
    "part",   "post",     "pre",     "then",   "where", "AND",   "IF", "NOT",    "OR",    "THEN"};

struct Node {
    draft::Node declared;  // its kind is `exists` or `any`
    std::optional<bool> is_output;
};

struct Link {
    draft::Link::Kind kind = draft::Link::Kind::direct;
    bool is_difference = false;  // `a != b`, whose kind is `may_be_same`
    Name source;
    Name target;
    std::string reference;
    Location location;
};

struct Piece {
    draft::Piece::Kind kind = draft::Piece::Kind::literal;
    std::string text;
    std::optional<Name> node;
    Location location;
};

using Term = std::vector<Piece>;

struct Equation {
    enum class Kind : std::uint8_t { assign, equal, differ, set, unset };

    Kind kind = Kind::equal;
    Term left;  // one attribute, except for `equal` and `differ`
    Term right;
    Location location;
};

struct Pattern {
    std::vector<Node> nodes;
    std::vector<Link> links;
    std::vector<Equation> equations;
};

struct Formula {
    enum class Kind : std::uint8_t {
        all_of,
        any_of,
        negation,
        implication,
        some,
        every,
        one,
        rooted,
        part,
        some_part,  // `exists Part`
        one_part,
    };

    Kind kind = Kind::all_of;
    Pattern pattern;
    metamodel::QualifiedName name;  // of the part, or of the root's class
    std::vector<Formula> operands;
    Location location;
};

struct Statement {
    bool is_assumption = false;
    Name name;  // may be empty
    Formula formula;
};

struct ContractsFile {
    std::vector<Name> imports;
    std::vector<draft::Rule> parts;
    std::vector<Statement> statements;
};

class PatternParser : public metamodel::WordParser {
  public:
    using WordParser::WordParser;

    /// One item or more.
    Pattern pattern();
    void item(Pattern& pattern);

    /// Whether an item starts here, and not a name on its own.
    bool at_item();

  private:
    void node(Pattern& pattern);
    void traces(const Name& target, Pattern& pattern);
    void equation(Term left, const Location& start, Pattern& pattern);
    Term term();
    Piece piece();
    Piece attribute_of(const Name& node, const Location& start);
};

/// These report errors, and do not throw for them.
ContractsFile parse_contracts(const Location& text, Diagnostics& diagnostics);

/// `Name: FORMULA`, or a formula alone.
Statement parse_statement(const Location& text, Diagnostics& diagnostics);

}  // namespace lockstep::transform::syntax
