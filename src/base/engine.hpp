#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep {

enum class Engine : std::uint8_t { explicit_, bdd, smt };

constexpr std::array<std::string_view, 3> engine_names{"explicit", "bdd", "smt"};

constexpr std::string_view name_of(Engine engine) { return engine_names[static_cast<std::size_t>(engine)]; }

}  // namespace lockstep
