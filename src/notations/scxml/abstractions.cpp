#include "notations/scxml/abstractions.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

namespace lockstep::scxml {
namespace {

constexpr std::size_t reported_singly = 20;

struct Wording {
    const char* message;
    const char* hint;
};

// In the order of `Abstractions::Kind`
constexpr std::array wordings{
    Wording{"this condition is not always known", "where it is not, it may go either way"},
    Wording{"this value is not always known", "only Booleans, integers and constant strings are followed"},
    Wording{"this script is not followed in full", "what it might write is unknown"},
    Wording{"this loop is not followed", "what it might write is unknown"},
    Wording{"the invoked service is not followed", "its events are inputs, and it may finish or not"},
    Wording{"the name of this output is not known in full", "its label ends in 'other'"},
    Wording{"the effect of this is not always known", "no verdict can rest on what follows it"},
    Wording{"it is not known whether this fails", "the chart listens for the error, so it may go either way"},
    Wording{"this action is not SCXML's", "it is taken to have no effect on the chart"},
    Wording{"this writes variables where that cannot be followed", "they are unknown at all times"},
    Wording{"this may write any variable", "all are unknown at all times"},
};

}  // namespace

void Abstractions::report(Diagnostics& diagnostics) const {
    std::map<Kind, std::pair<Location, std::set<std::size_t>>> rest;
    for (std::size_t count = 0; const auto& [key, location] : found_) {
        if (const Wording& wording = wordings[static_cast<std::size_t>(key.second)]; ++count <= reported_singly) {
            diagnostics.warning(location, fmt::format("abstracted: {}", wording.message), wording.hint);
        } else {
            auto& [first, lines] = rest[key.second];
            first = first ? first : location;
            lines.insert(location.position().line);
        }
    }
    for (auto& [kind, places] : rest) {
        auto& [first, lines] = places;
        lines.erase(lines.begin());
        const Wording& wording = wordings[static_cast<std::size_t>(kind)];
        const std::string more =
            lines.empty() ? ""
                          : fmt::format("; the same at line{} {}", lines.size() > 1 ? "s" : "", fmt::join(lines, ", "));
        diagnostics.warning(first, fmt::format("abstracted: {}{}", wording.message, more), wording.hint);
    }
}

}  // namespace lockstep::scxml
