#include "cli/engine_choice.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

namespace lockstep::cli {

EngineChoice::EngineChoice(Context& context) : as_written(context.load(context.options.model)), model(as_written) {
    const Options& options = context.options;
    if (const Engine engine = options.engine.value_or(Engine::explicit_); engine != Engine::explicit_) {
        if (!model.kernel) {
            throw InputError::in_file(options.model,
                                      fmt::format("the engine '{}' is not supported for {} files", name_of(engine),
                                                  std::filesystem::path(options.model).extension().string()),
                                      "it takes .pedal, .machine and .scxml; use --engine explicit");
        }
        if (options.limits.max_states) {
            context.diagnostics.warning({}, "--max-states limits only the explicit engine",
                                        "--timeout and --max-memory limit all of them");
        }
    }
    std::shared_ptr<const kernel::Model> kernel = model.kernel;
    model = context.relabelled(std::move(model));
    subject = {model.system, model.semantics, std::move(kernel), options.relabelling};
    request = {options.engine, options.depth, !options.no_slice && options.save_graph.empty()};
}

}  // namespace lockstep::cli
