#include "report/transform/input_paths.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace lockstep::report {

InputPaths::InputPaths(const transform::Inputs& inputs) : paths_(inputs.model) {
    const auto file_of = [&](transform::ObjectId root) {
        return std::pair(std::ranges::upper_bound(inputs.ends, root), inputs.model.location_of(root).source.get());
    };
    std::map<decltype(file_of(0)), std::pair<std::size_t, std::size_t>> roots;  // all, and those named so far
    for (const transform::ObjectId root : paths_.roots()) {
        ++roots[file_of(root)].first;
    }
    starts_.reserve(paths_.roots().size());
    for (const transform::ObjectId root : paths_.roots()) {
        auto& [all, named] = roots[file_of(root)];
        starts_.push_back(all == 1 ? "/" : "/" + std::to_string(named));
        ++named;
    }
}

std::string InputPaths::of(transform::ObjectId object) const {
    std::string path = paths_.of(object);
    if (starts_.size() > 1 && path.starts_with('/')) {
        path.replace(0, path.find('/', 1), starts_[std::stoul(path.substr(1))]);
    }
    return path;
}

}  // namespace lockstep::report
