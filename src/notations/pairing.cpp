#include "notations/pairing.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <numeric>

#include "base/text.hpp"
#include "lts/clock.hpp"

namespace lockstep::notations {

void put_on_one_clock(std::span<Model, 2> models, std::span<const std::string> paths,
                      const std::function<Model(std::size_t side, std::uint64_t tick)>& load_again,
                      Diagnostics& diagnostics) {
    const std::array clocks{lts::Clock::of(models[0].system->signature().labels),
                            lts::Clock::of(models[1].system->signature().labels)};
    if (clocks[0].has_value() != clocks[1].has_value()) {
        diagnostics.warning(
            {}, "time passes only in " + in_quotes(paths[clocks[0] ? 0 : 1]) + ", since the other has no timer",
            "a refinement then says nothing about what happens after a delay");
    }
    const std::uint64_t tick = clocks[0] && clocks[1] ? std::gcd(clocks[0]->tick(), clocks[1]->tick()) : 0;
    for (std::size_t side = 0; side < models.size() && tick != 0; ++side) {
        if (clocks[side]->tick() != tick && !models[side].chart) {
            throw InputError::in_file(
                paths[side],
                fmt::format("its time passes by {} ms, and the other model needs {}", clocks[side]->tick(), tick),
                "compare the machines themselves");
        }
        if (clocks[side]->tick() != tick) {
            models[side] = load_again(side, tick);
        }
    }
}

bool is_one_machine(std::span<const Model, 2> models, std::span<const std::string> paths,
                    std::span<const Settings> settings) {
    std::error_code unknown;
    return models[0].chart && models[1].chart && settings[0].semantics != settings[1].semantics &&
           std::filesystem::equivalent(paths[0], paths[1], unknown);
}

bool have_one_notation(const std::string& path, const std::string& other) {
    const auto extension = [](const std::filesystem::path& file) { return file.extension().string(); };
    return absl::EqualsIgnoreCase(extension(path), extension(other));
}

}  // namespace lockstep::notations
