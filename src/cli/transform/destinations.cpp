#include "cli/transform/destinations.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/output_file.hpp"
#include "base/text.hpp"

namespace lockstep::cli {
namespace {

std::string file_name_for(const transform::Layer& layer, std::set<std::string>& taken) {
    constexpr std::size_t longest_stem = 50;
    const std::string named = layer.output_path.substr(layer.output_path.find_last_of("/\\") + 1);
    std::string stem(first_characters(named.empty() ? layer.name : named.substr(0, named.rfind('.')), longest_stem));
    std::ranges::replace_if(
        stem, [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c) && c != '-'; }, '_');
    stem = stem.empty() ? "output" : stem;
    std::string name = stem + ".xmi";
    for (std::size_t number = 2; !taken.insert(name).second; ++number) {
        name = fmt::format("{}-{}.xmi", stem, number);
    }
    return name;
}

}  // namespace

std::vector<Destination> destinations(const transform::Transformation& transformation, const std::string& output,
                                      Diagnostics& diagnostics) {
    const std::vector<transform::Layer>& layers = transformation.layers;
    std::vector<bool> is_last(layers.size(), true);
    for (const transform::Layer& layer : layers) {
        if (layer.base) {
            is_last[*layer.base] = false;
        }
    }
    std::vector<Destination> all;
    std::vector<transform::LayerId> last;
    std::set<std::string> taken;
    for (transform::LayerId id = 0; id < layers.size(); ++id) {
        if (is_last[id] || !layers[id].output_path.empty()) {
            all.push_back({id, std::filesystem::path(output) / file_name_for(layers[id], taken)});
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
