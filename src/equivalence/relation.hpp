#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep::equivalence {

/// The equivalences, and then the refinements.
enum class Relation : std::uint8_t {
    strong,
    branching,
    divergence,
    weak,
    trace,
    weak_trace,
    simulation,
    trace_inclusion,
    weak_trace_inclusion,
    failures,
    failures_divergences,
    ioco,
};

constexpr std::array<std::string_view, 12> relation_names{"strong",
                                                          "branching",
                                                          "divergence",
                                                          "weak",
                                                          "trace",
                                                          "weak-trace",
                                                          "simulation",
                                                          "trace-inclusion",
                                                          "weak-trace-inclusion",
                                                          "failures",
                                                          "failures-divergences",
                                                          "ioco"};

constexpr std::string_view name_of(Relation relation) { return relation_names[static_cast<int>(relation)]; }
constexpr bool is_equivalence(Relation relation) { return relation <= Relation::weak_trace; }

/// Whether `tau` is a label like any other.
constexpr bool is_strong(Relation relation) {
    return relation == Relation::strong || relation == Relation::trace || relation == Relation::simulation ||
           relation == Relation::trace_inclusion;
}

}  // namespace lockstep::equivalence
