#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep::generate {

enum class Target : std::uint8_t { c, cpp, mcrl2, poosl, promela, smv, flat_smv, smt2, aml, plantuml, scxml };

constexpr std::array<std::string_view, 11> target_names{"c",        "cpp",  "mcrl2", "poosl",    "promela", "smv",
                                                        "smv-flat", "smt2", "aml",   "plantuml", "scxml"};

constexpr std::string_view name_of(Target target) { return target_names[static_cast<std::size_t>(target)]; }

}  // namespace lockstep::generate
