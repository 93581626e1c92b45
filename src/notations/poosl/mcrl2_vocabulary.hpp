#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "notations/poosl/program.hpp"

namespace lockstep::poosl {

/// Hands out names that mCRL2 accepts, each of them once, and as close as can be to the one asked for.
class Namer {
  public:
    std::string take(std::string_view wanted);

  private:
    std::set<std::string> taken_;
    std::map<std::string, std::size_t> suffixes_;
};

/// A data expression of mCRL2. Nil belongs to the sort of the Strings.
struct Term {
    std::string text;
    Sort sort = Sort::undefined;  // if that, it has no translation and must not be used
    bool compound = false;

    std::string operand() const { return compound ? "(" + text + ")" : text; }
};

/// The data of a program in mCRL2. Each variable that is ever stored becomes a parameter.
struct Vocabulary {
    /// Throws `InputError` for a variable that has no one sort.
    Vocabulary(const Program& program, Diagnostics& diagnostics);

    Term constant(Value value) const;
    Term cleared(Id slot) const;
    std::string name_of(Sort sort) const;

    std::string text_sort;
    std::vector<std::string> strings;
    std::vector<Term> slots;
    std::vector<std::string> counters;  // for each thread but the first of a process
};

/// Throws `InputError`: `construct` has no translation.
[[noreturn]] void refuse_in_mcrl2(const Location& location, std::string_view construct, std::string hint);

/// The terms with an operator between them.
Term joined(const std::vector<Term>& terms, std::string_view symbol);

}  // namespace lockstep::poosl
