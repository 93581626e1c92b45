#include "cli/transform/destinations.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <string_view>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/transform/file_names.hpp"

namespace lockstep::cli {
namespace {

std::string stem_for(const transform::Layer& layer) {
    const std::string named = layer.output_path.substr(layer.output_path.find_last_of("/\\") + 1);
    return named.empty() ? layer.name : named.substr(0, named.rfind('.'));
}

}  // namespace

std::vector<Destination> destinations(const transform::Transformation& transformation, const std::string& output,
                                      Diagnostics& diagnostics) {
    const std::vector<transform::Layer>& layers = transformation.layers;
    std::vector<bool> is_last(layers.size(), true);
    std::map<std::string_view, const transform::Layer*> last_writers;
    for (const transform::Layer& layer : layers) {
        last_writers[layer.output_path] = &layer;
        if (layer.base) {
            is_last[*layer.base] = false;
        }
    }
    std::vector<Destination> all;
    std::vector<transform::LayerId> last;
    FileNames names;
    for (transform::LayerId id = 0; id < layers.size(); ++id) {
        const transform::Layer& layer = layers[id];
        if (is_last[id] || (!layer.output_path.empty() && last_writers[layer.output_path] == &layer)) {
            all.push_back({id, std::filesystem::path(output) / (names.take(stem_for(layer)) + ".xmi")});
        }
        if (is_last[id]) {
            last.push_back(id);
        }
    }
    if (last.empty()) {
        throw InputError::in_usage("the transformation has no layer", "so there is nothing to write");
    }
    if (std::error_code ignored; output.ends_with('/') || std::filesystem::is_directory(output, ignored)) {
        require_folder(output);
        return all;
    }
    const std::string hint = "to get each, give -o a folder, with a / at its end";
    if (const std::size_t count = last.size(); count > 1) {
        std::erase_if(last, [&](transform::LayerId id) { return layers[id].output_path.empty(); });
        if (last.size() != 1) {
            throw InputError::in_usage(fmt::format("the transformation has {} outputs, and -o names one file", count),
                                       hint);
        }
    }
    if (all.size() > 1) {
        const transform::Layer& layer = layers[last.front()];
        diagnostics.warning(layer.location,
                            fmt::format("of {} outputs, only that of {} is written", all.size(), in_quotes(layer.name)),
                            hint);
    }
    return {{last.front(), output}};
}

}  // namespace lockstep::cli
