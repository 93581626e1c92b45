#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "data/lexer.hpp"
#include "editing/analysis.hpp"

namespace lockstep::editing {

/// One file that is being checked.
struct Job {
    std::string path;
    const Workspace& workspace;
    Budget& budget;
    Diagnostics& diagnostics;
    Analysis& analysis;
};

/// What editors need to know about a type of file.
struct Notation {
    enum class Form : std::uint8_t {
        words,   // `data::Lexer` cuts it, and it has symbols
        custom,  // a user's grammar cuts it, and it has symbols
        other,   // it only has diagnostics
    };

    /// What a file of this type is to the files that do not stand alone.
    enum class Role : std::uint8_t { none, model, rules, metamodel, language };

    std::string_view name;
    std::string_view ending;  // with its dot; empty for the languages of users
    Form form = Form::other;

    /// Reads and checks. Errors are reported or thrown as `InputError`.
    void (*check)(const Job& job) = nullptr;

    Role is = Role::none;
    Role needs = Role::none;
    data::Dialect dialect = data::Dialect::lockstep;  // after `mcf`, a property is in mCRL2's

    /// Words with spaces between. Most are not reserved, so a name may be spelled like one.
    std::array<std::string_view, 4> keyword_texts;
    std::array<std::string_view, 3> built_in_texts;

    /// Sorted.
    std::vector<std::string> keywords() const;
    std::vector<std::string> built_ins() const;
};

/// The last is that of all languages that users define.
std::span<const Notation> all_notations();

/// By the end of the name, in any case. It is the last one for an ending that none has.
const Notation& notation_of(const std::string& path);

}  // namespace lockstep::editing
