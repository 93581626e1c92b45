#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "notations/custom/reader/units.hpp"

namespace lockstep::custom::reader {

/// The owner of what is built in.
constexpr UnitId no_unit = max_units;

/// One name space of a language, which gives each name a number. A name is declared once in all its files, and is known
/// to those that see its file. A formal name is known to its own file alone.
class NameTable {
  public:
    /// `noun` is for messages, as in "unknown sort".
    NameTable(std::string noun, const Units& units, Diagnostics& diagnostics)
        : noun_(std::move(noun)), units_(units), diagnostics_(diagnostics) {}

    /// Reports a clash, after which the name keeps its first number.
    void declare(UnitId unit, const ast::Name& name, std::size_t number, bool is_formal = false);

    std::optional<std::size_t> find(UnitId unit, const std::string& name) const;

    /// The same, but reports a name that is not known. `others` are further candidates for a misspelling.
    std::optional<std::size_t> resolve(UnitId unit, const ast::Name& name, const std::string& hint,
                                       std::vector<std::string> others = {}) const;

  private:
    struct Entry {
        UnitId unit = no_unit;
        Location location;
        std::size_t number = 0;
    };

    /// A formal name has its file as the owner, and all others `no_unit`.
    const Entry* entry(UnitId owner, const std::string& name) const;

    std::string noun_;
    const Units& units_;
    Diagnostics& diagnostics_;
    std::map<std::pair<UnitId, std::string>, Entry> entries_;
};

}  // namespace lockstep::custom::reader
