#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lts/subject.hpp"

/// Intentions by their definition: all substitutions, a least fixed point, and then plain Hennessy-Milner logic.
namespace lockstep::test::naive {

/// `op` is "T", "not", "and", or an event in its brackets.
struct Tree {
    std::string op = "T";
    std::vector<Tree> parts;

    bool operator==(const Tree&) const = default;
    bool operator<(const Tree& other) const;

    bool is_event() const { return op[0] == '<'; }
    bool has(const std::string& wanted) const;
    int events() const;
    int depth() const;
    Tree then(const Tree& rest) const;
    std::string text() const;
};

using Language = std::set<Tree>;

struct Substitution {
    std::map<std::string, Tree> formulas;
    std::map<std::string, std::string> values;
    const std::vector<Language>* languages = nullptr;
};

struct Axiom {
    std::size_t intention = 0;
    std::map<std::string, std::size_t> sources;               // of formula variables
    std::map<std::string, std::vector<std::string>> domains;  // of the others
    std::vector<std::function<bool(const Substitution&)>> conditions;
    std::function<Tree(const Substitution&)> formula;
};

/// The formulas of each intention that have at most `bounds[i]` events. Nothing if they are too many to list.
std::optional<std::vector<Language>> expand(const std::vector<Axiom>& axioms, const std::vector<int>& bounds);

bool satisfies(lts::Subject& subject, const Tree& formula);

/// The formula, or its shortest beginning that has only events and that the subject refutes.
Tree cut(lts::Subject& subject, const Tree& formula);

}  // namespace lockstep::test::naive
