#include "notations/pedal/load.hpp"

#include "explore/compile.hpp"
#include "logic/property_parser.hpp"
#include "notations/pedal/checker.hpp"
#include "notations/pedal/interpreter.hpp"
#include "notations/pedal/lower.hpp"
#include "notations/pedal/parser.hpp"

namespace lockstep::pedal {

notations::Model load(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    const auto syntax = std::make_shared<Syntax>(parse(source, diagnostics));
    diagnostics.throw_if_errors();
    check(*syntax, diagnostics);
    const std::shared_ptr<const lts::System> semantics = interpret(syntax);
    logic::check_properties(syntax->properties, semantics->signature(), diagnostics);
    diagnostics.throw_if_errors();
    const auto lowered = std::make_shared<const kernel::Model>(lower(*syntax));
    return {semantics, lowered, explore::compile(*lowered), syntax->properties};
}

}  // namespace lockstep::pedal
