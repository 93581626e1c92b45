#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/custom/abstract_syntax.hpp"
#include "notations/custom/grammar.hpp"
#include "rules/program.hpp"

namespace lockstep::custom {

/// The constructors of the sorts `Label` and `Domain`, which come first in every language.
namespace known {
constexpr rules::Symbol input = rules::first_constructor;  // Input(Text)
constexpr rules::Symbol output = input + 1;                // Output(Text)
constexpr rules::Symbol action = input + 2;                // Action(Text)
constexpr rules::Symbol tau = input + 3;                   // Tau
constexpr rules::Symbol booleans = input + 4;              // Booleans
constexpr rules::Symbol integers = input + 5;              // Integers(Int, Int)
constexpr rules::Symbol words = input + 6;                 // Words([Text])
}  // namespace known

/// A static check. It is tried on each node of the model's tree that has the first of `heads`, together with the
/// nearest node around that one with the second, the nearest around that with the third, and so on, if there are such.
struct Check {
    Severity severity = Severity::error;
    std::vector<rules::Symbol> heads;

    /// From those nodes to (the part to point at, the message, the hint or an empty text).
    rules::DefinitionId relation = 0;
};

/// What makes a model a transition system. `S` is the language's sort of states.
struct Behaviour {
    rules::DefinitionId initial = 0;                // function (): S
    rules::DefinitionId step = 0;                   // relation (S) -> (Label, S)
    std::optional<rules::DefinitionId> labels;      // relation () -> Label
    std::optional<rules::DefinitionId> variables;   // function (): [(Text, Domain)]
    std::optional<rules::DefinitionId> value;       // function (S, Text): Text; there if `variables` is
    std::optional<rules::DefinitionId> properties;  // function (): [(Text, Text)]
};

/// What the language binds to the parameters of SATEL, which have these names.
struct SatelBinding {
    Location location;
    rules::DefinitionId machine = 0;     // function (): Machine
    rules::DefinitionId algebra = 0;     // function (): Algebra
    rules::DefinitionId sorts = 0;       // function (Algebra): [(Sort, Text, Bool)]; its name, and whether it is finite
    rules::DefinitionId values = 0;      // function (Algebra, Sort, Int): [Value]; round n from 0, all rounds disjoint
    rules::DefinitionId numeral = 0;     // relation (Algebra, Sort, Int) -> Value
    rules::DefinitionId spelling = 0;    // function (Value): Text
    rules::DefinitionId operations = 0;  // function (Algebra): [(Operation, Text, [Sort], Sort)]
    rules::DefinitionId apply = 0;       // function (Algebra, Operation, [Value]): Value
    rules::DefinitionId inputs = 0;      // function (Machine): [(Input, Text, [Sort])]
    rules::DefinitionId outputs = 0;     // function (Machine): [(Output, Text, [Sort])]
    rules::DefinitionId start = 0;       // function (Machine): State
    rules::DefinitionId oracle = 0;      // relation (State, Input, [Value]) -> ([(Output, [Value])], State)
};

/// A language with all its imports and compositions worked out, and no parameter left open.
struct Language {
    std::string name;
    Location location;
    std::vector<std::string> extensions;  // of its models' files, such as `.hall`; there may be none
    Grammar grammar;
    std::optional<AbstractSyntax> abstract_syntax;  // if set, models are XMI files and the grammar is not used
    rules::Program program;
    std::vector<Check> checks;
    Behaviour behaviour;
    std::optional<SatelBinding> satel;
};

/// Reads a `.lang` file and those that it names. Throws `InputError`.
std::shared_ptr<const Language> read_language(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

/// The same, but it also takes a library: a file with open parameters, or without a grammar or a behaviour. That is
/// checked as far as it goes, and gives null.
std::shared_ptr<const Language> read_language_or_library(const std::shared_ptr<const Source>& source,
                                                         Diagnostics& diagnostics);

}  // namespace lockstep::custom
