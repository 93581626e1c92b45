#include "notations/pedal/load.hpp"

#include "explore/compile.hpp"
#include "logic/property_parser.hpp"
#include "notations/pedal/checker.hpp"
#include "notations/pedal/interpreter.hpp"
#include "notations/pedal/lower.hpp"
#include "notations/pedal/parser.hpp"

namespace lockstep::pedal {

namespace {

std::shared_ptr<const lts::System> checked_semantics(const std::shared_ptr<Syntax>& syntax, Diagnostics& diagnostics) {
    diagnostics.throw_if_errors();
    check(*syntax, diagnostics);
    std::shared_ptr<const lts::System> semantics = interpret(syntax);
    logic::check_properties(syntax->properties, semantics->signature(), diagnostics);
    diagnostics.throw_if_errors();
    return semantics;
}

}  // namespace

std::shared_ptr<const lts::System> load_semantics(const std::shared_ptr<const Source>& source,
                                                  Diagnostics& diagnostics) {
    return checked_semantics(std::make_shared<Syntax>(parse(source, diagnostics)), diagnostics);
}

notations::Model load(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    const auto syntax = std::make_shared<Syntax>(parse(source, diagnostics));
    const std::shared_ptr<const lts::System> semantics = checked_semantics(syntax, diagnostics);
    const auto lowered = std::make_shared<const kernel::Model>(lower(*syntax));
    return {semantics, lowered, explore::compile(*lowered), syntax->properties};
}

}  // namespace lockstep::pedal
