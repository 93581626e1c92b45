#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "rules/machine/clause_compiler.hpp"

namespace lockstep::rules::machine {

/// Writes the code of a program for one model: at once a procedure for each definition, and on demand one that is only
/// for a certain value of its key input. Both take the same inputs. The code starts with a call, of whatever
/// definition is put in, and a halt.
class Compiler {
  public:
    Compiler(const Program& program, Terms& terms, Term model, Recall recall);

    Code& code() { return shop_.out.code; }
    Procedure general(DefinitionId definition) const { return general_[definition]; }

    /// The principal input, or else the first. With fewer than two there is none, since a memo does more.
    std::optional<std::size_t> key_input(DefinitionId definition) const;

    /// Nothing once there is much code. The instructions may move.
    std::optional<Procedure> specialise(DefinitionId definition, Term key);

  private:
    Workshop shop_;
    std::vector<Procedure> general_;
};

}  // namespace lockstep::rules::machine
