#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/diagnostic.hpp"
#include "data/parser.hpp"
#include "motion/model.hpp"

/// A `.motion` file as it is written. After a syntax error, names may be empty and terms `missing`.
namespace lockstep::motion::syntax {

using data::Name;

struct Term {
    enum class Form : std::uint8_t {
        missing,
        number,     // `number`, with the unit `head` if that is not empty
        truth,      // `head`
        reference,  // `head`, `head[index]`
        call,       // `head(parts)`, `head[index](parts)`
        prefix,     // `head part`
        chain,      // the `parts`, with `operators` of one precedence between them
        limit,      // `head limit part`, where `head` is a kind
    };

    Form form = Form::missing;
    Location location;
    Name head;
    std::optional<Name> index;
    std::shared_ptr<const Number> number;  // a `Number` here would make a growing vector copy whole trees
    std::vector<Term> parts;
    std::vector<Name> operators;  // as symbols, also where the file has words
};
static_assert(std::is_nothrow_move_constructible_v<Term>);

struct Geometry {
    Name name;
    bool is_user_dependent = false;
};

struct Function {
    Name name;
    Term arity;
    bool is_symmetric = false;
    std::optional<Name> unit;
    std::optional<Term> low;
    std::optional<Term> high;
};

struct Definition {
    Name name;
    bool is_constant = false;
    Term value;
};

struct Limit {
    Location location;
    Kind kind = Kind::absolute;
    std::vector<Term> targets;
    Term value;
};

struct Restriction {
    Name name;
    Term activation;
    std::optional<Term> deactivation;
    std::vector<Limit> limits;
};

struct Assumption {
    Name name;
    Term condition;
};

struct Property {
    Name name;  // its text, if it has no other
    std::string text;
    bool is_goal = false;
    Term condition;
};

struct File {
    std::vector<Name> objects;
    std::vector<Geometry> geometries;
    std::vector<Function> functions;
    std::vector<Definition> definitions;
    std::vector<Restriction> restrictions;
    std::vector<Assumption> assumptions;
    std::vector<Property> properties;
};

File parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

/// Those of a `.props` file, or else the one in a text, which needs no name.
std::vector<Property> parse_properties(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::motion::syntax
