#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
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
    friend void note_member(const Location& name, std::string_view group, const void* owner);
    friend Location place_of_member(std::string_view name, std::string_view group, const void* owner);
    friend bool is_first_visit(const Location& part);

    std::map<std::tuple<const void*, std::string_view, std::string>, Location, std::less<>> members_;
    std::set<std::tuple<std::shared_ptr<const Source>, std::size_t, std::size_t>> visited_;
    SymbolLog* outer_;
};

// Both do nothing without a log, or without a place.
void note_declaration(const Location& name, SymbolKind kind, const std::function<std::string()>& detail = {},
                      const Location& extent = {});
void note_use(const Location& name, const Location& declaration);

/// For readers whose tables have no places: declares a name in a group, such as the fields of one type. A second
/// declaration of it there is a use of the first.
void note_member(const Location& name, std::string_view group, const void* owner = nullptr);
Location place_of_member(std::string_view name, std::string_view group, const void* owner = nullptr);
void note_member_use(const Location& name, std::string_view group, const void* owner = nullptr);

// The groups of a model that properties and intentions have names from
constexpr std::string_view label_group = "label";
constexpr std::string_view sort_group = "sort";
constexpr std::string_view operation_group = "operation";

bool is_logging_symbols();

/// True only with a log, and once for each part of a text. For work that is done for the log's sake alone.
bool is_first_visit(const Location& part);

/// Where the name first stands as a word in a longer part, such as a call. Empty without a log.
Location name_in(const Location& part, std::string_view name);

}  // namespace lockstep
