#include "notations/machine/reader/read.hpp"

#include <filesystem>

#include "notations/machine/reader/behaviour.hpp"
#include "notations/machine/reader/parser.hpp"
#include "notations/machine/reader/structure.hpp"
#include "notations/machine/semantics_parser.hpp"

namespace lockstep::machine {

std::shared_ptr<Chart> read(const std::shared_ptr<const Source>& source, const notations::Settings& settings,
                            Diagnostics& diagnostics) {
    if (!settings.ranges.empty()) {
        throw InputError::in_file(source->name(), "--range is only for .scxml files",
                                  "a variable has the range of its type; a constant in that type takes --set");
    }
    syntax::File file = parse(source, diagnostics);
    diagnostics.throw_if_errors();

    auto chart = std::make_shared<Chart>();
    chart->name = std::filesystem::path(source->name()).stem().string();
    chart->semantics = read_semantics(file.semantics, "UML", settings.semantics, diagnostics);
    chart->properties = std::move(file.properties);
    chart->states.push_back({.location = {source, 0, 0}, .kind = Kind::compound});
    Expansion expansion{*chart, diagnostics};
    expand_structure(expansion, file.body, settings.constants);
    expand_behaviour(expansion);
    diagnostics.throw_if_errors();
    return chart;
}

}  // namespace lockstep::machine
