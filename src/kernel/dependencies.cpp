#include "kernel/dependencies.hpp"

namespace lockstep::kernel {

std::vector<bool> changeable_variables(const Model& model) {
    std::vector<bool> varies(model.variables.size());
    for (const Command& command : model.commands) {
        for_each_statement(command.body, [&](const Statement& statement) {
            if (const auto* assign = std::get_if<Assign>(&statement)) {
                varies[assign->variable] = true;
            }
        });
    }
    if (model.traits.error) {
        varies[*model.traits.error] = true;
    }
    return varies;
}

}  // namespace lockstep::kernel
