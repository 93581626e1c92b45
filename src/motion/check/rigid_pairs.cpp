#include "motion/check/rigid_pairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "motion/check/violations.hpp"

namespace lockstep::motion {

void warn_of_rigid_pairs(const Model& model, Budget& budget, Diagnostics& diagnostics) {
    if (model.assumptions.empty()) {
        return;
    }
    const Dependencies dependencies(model);
    std::set<std::size_t> pairs;
    for (std::size_t limit = 0; limit < model.limits.size(); ++limit) {
        std::ranges::copy(pairs_read_by(limit, dependencies), std::inserter(pairs, pairs.end()));
    }
    Solver solver(budget);
    Moment now(dependencies, solver.formulas);
    for (const std::size_t pair : pairs) {
        const Slice slice = dependencies.slice({}, {}, {pair});
        try {
            if (slice.assumptions.empty() || solver.allows({now.possible(slice), Closer(now, pair).possible(slice)})) {
                continue;
            }
        } catch (const Undecided&) {
            continue;
        }
        const std::vector<std::size_t>& objects = model.sensors[pair].objects;
        diagnostics.warning(model.assumptions[slice.assumptions.front()].location,
                            fmt::format("'monotone' says nothing about {} and {}", model.objects[objects[0]].name,
                                        model.objects[objects[1]].name),
                            "the assumptions never let them come closer while all else stays; allow some play");
    }
}

}  // namespace lockstep::motion
