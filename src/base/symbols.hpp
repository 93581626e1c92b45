#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace lockstep {

enum class SymbolKind : std::uint8_t {
    module,
    type,
    member,  // of an enumeration, or a constructor
    field,
    constant,
    variable,
    parameter,
    function,
    event,
    state,
    rule,
    property,
};

/// While it lives, it collects what readers on this thread find out about names. Editors need that.
class SymbolLog {
  public:
    struct Declaration {
        Location name;
        SymbolKind kind = SymbolKind::variable;
        std::string detail;  // such as its type
        Location extent;     // all of it, if it has a body
    };

    struct Use {
        Location name;
        Location declaration;  // the name there
    };

    SymbolLog();
    SymbolLog(const SymbolLog&) = delete;
    SymbolLog& operator=(const SymbolLog&) = delete;
    ~SymbolLog();

    /// In any order, and with repeats where a text is read several times.
    std::vector<Declaration> declarations;
    std::vector<Use> uses;

  private:
    SymbolLog* outer_;
};

// Both do nothing without a log, or without a place.
void note_declaration(const Location& name, SymbolKind kind, const std::function<std::string()>& detail = {},
                      const Location& extent = {});
void note_use(const Location& name, const Location& declaration);

}  // namespace lockstep
