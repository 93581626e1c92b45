#include "transform/load.hpp"

#include <absl/strings/match.h>

#include "transform/resolve.hpp"
#include "transform/text/read.hpp"
#include "transform/xmi/read.hpp"

namespace lockstep::transform {

Transformation load_transformation(const std::string& path, std::span<const std::string> metamodels,
                                   Diagnostics& diagnostics) {
    if (absl::EndsWithIgnoreCase(path, ".dsltrans")) {
        return resolve(read_dsltrans(path, diagnostics), metamodels, diagnostics);
    }
    if (absl::EndsWithIgnoreCase(path, ".rules")) {
        return resolve(read_rules(path, diagnostics), metamodels, diagnostics);
    }
    throw InputError::in_file(path, "this is not a transformation", "its name must end in .dsltrans or .rules");
}

}  // namespace lockstep::transform
