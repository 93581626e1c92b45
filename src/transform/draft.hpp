#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "transform/pattern.hpp"

/// A transformation as a file has it, in either form. Its indices are in range; nothing else has been checked.
namespace lockstep::transform::draft {

constexpr std::size_t max_nodes = 256;     // of a rule or a part
constexpr std::size_t max_rules = 20'000;  // also after unrolling
constexpr std::size_t max_layer_runs = 2'000;
constexpr std::size_t max_term_depth = 200;
constexpr std::size_t max_term_pieces = 1'000;  // also after inlining

struct Piece {
    enum class Kind : std::uint8_t {
        literal,
        attribute,  // of `node`. For a created node it stands for the term assigned there
        wildcard,
        class_name,  // of `node`, as the pattern has it
        type_name,   // Java's, for the attribute of `node`
        sequencer,
    };

    Kind kind = Kind::literal;
    std::string text;  // the literal, or the attribute's name
    NodeId node = 0;
    Location location;
};

using Term = std::vector<Piece>;

/// An assignment on a created node, and a condition on any other.
struct Attribute {
    enum class Kind : std::uint8_t { value, set, unset };

    Kind kind = Kind::value;
    std::string name;  // empty for the tag, here and in a piece
    Term term;
    Location location;
};

struct Node {
    enum class Kind : std::uint8_t { any, exists, negative, apply };

    Kind kind = Kind::any;
    std::string name;     // no other node of the rule has it
    std::string package;  // may be empty
    std::string type;
    bool is_exact = false;
    std::size_t model = 0;  // the match model of a node that is not `apply`
    std::string group;      // if not empty, a backward link looks in that group's output
    std::vector<Attribute> attributes;
    Location location;
    std::vector<std::string> pivots;  // only in a part
};

struct Link {
    enum class Kind : std::uint8_t {
        direct,    // between two match nodes or two apply nodes
        indirect,  // between match nodes
        backward,  // from a match node to an apply node; a trace in a contract
        import,    // likewise
        may_be_same,
        same,  // only in a contract
    };

    Kind kind = Kind::direct;
    bool is_negative = false;
    NodeId source = 0;
    NodeId target = 0;
    std::string reference;  // of a direct link
    Location location;
};

/// Compares two terms. Here and in an attribute's condition, what is unset reads as the empty text.
struct Relation {
    bool is_equal = true;
    Term left;
    Term right;
    Location location;
    std::optional<std::size_t> forbidden_in;  // a match model. One that reads a negative node is there anyway
};

/// A rule, or a part of a contract. In a part, an attribute `pivot` that the class lacks also names a pivot.
struct Rule {
    std::string name;                                // may be empty or repeated
    std::vector<std::optional<std::size_t>> models;  // each match model, with the source that it names as its port
    std::vector<Node> nodes;
    std::vector<Link> links;
    std::vector<Relation> relations;
    Location location;
};

/// A port or a layer.
struct Source {
    bool is_port = false;
    std::string name;
    std::string path;  // of the model that is read or saved; may be empty

    /// A layer goes on with the output of the nearest earlier one that has the same `metamodel_name` and `group`.
    std::string metamodel_name;
    std::string metamodel_path;  // as written: from the folder of the file
    Location metamodel_location;
    std::string group;
    std::vector<std::size_t> previous;  // sources
    std::vector<Rule> rules;
    Location location;
};

struct Transformation {
    std::string file;
    std::vector<Source> sources;
    Location location;

    /// As the editor allows, a package's name may be wrong, and rules may write features that are not declared.
    bool is_lenient = false;
};

}  // namespace lockstep::transform::draft
