#pragma once

#include <set>
#include <string>
#include <string_view>

namespace lockstep::crosscheck {

/// An SMT-LIB artifact, made ready for questions.
struct Smt2Script {
    /// Throws `ToolFailure` for a command that does more than declare or define, as that could sway the answers.
    explicit Smt2Script(std::string_view artifact);

    /// The same, with a constant of its own for each compound definition. Z3 4.8.12 would otherwise go through all
    /// that a definition is made of for each one that uses it.
    std::string text;

    std::set<std::string> constants;  // that the artifact declares
    bool is_linear = false;
};

}  // namespace lockstep::crosscheck
