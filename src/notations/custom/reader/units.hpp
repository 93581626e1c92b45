#pragma once

#include <bitset>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/custom/reader/ast.hpp"
#include "notations/custom/reader/classes.hpp"

namespace lockstep::custom::reader {

/// Of all the files of a language together.
constexpr std::size_t max_units = 128;
constexpr std::size_t max_language_bytes = std::size_t{1} << 20;

/// A place in `Units`.
using UnitId = std::size_t;

/// One file of a language.
struct Unit {
    std::shared_ptr<const Source> source;
    ast::File file;
    bool is_satel = false;
    std::optional<Classes> classes;  // if it is a metamodel; `file` then has its sorts
    std::vector<UnitId> targets;     // for each of `file.uses`
    std::bitset<max_units> sees;     // itself, the files that it names, those that they name, and so on

    /// Those of sorts first.
    std::vector<ast::Name> parameters() const;
};

/// Each comes after those that it names, so the main file is the last.
using Units = std::vector<Unit>;

/// Parses a file and all that it names, each once. Throws `InputError`.
Units load_units(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

/// For a hint at `from`: "on line 3", with the name of the file if that is another.
std::string place_of(const Location& location, const Location& from);

}  // namespace lockstep::custom::reader
