// Lets Lockstep drive the handler: an input label a line in, and an output label a line out.
//
//   c++ -std=c++20 examples/xray/program/*.cpp -o handler
//   lockstep test examples/xray/handler.pedal --sut './handler --three-pedal-fault' --sync

#include <array>
#include <cstddef>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "handler.h"

namespace {

using xray::Handler;
using enum xray::Condition;
using enum xray::Mode;
using enum xray::Plane;

const std::map<std::string_view, void (*)(Handler&)> events = {
    {"FrontalFluoOn", [](Handler& h) { h.press_fluoroscopy(frontal); }},
    {"FrontalFluoOff", [](Handler& h) { h.release_fluoroscopy(frontal); }},
    {"LateralFluoOn", [](Handler& h) { h.press_fluoroscopy(lateral); }},
    {"LateralFluoOff", [](Handler& h) { h.release_fluoroscopy(lateral); }},
    {"BiplaneFluoOn", [](Handler& h) { h.press_fluoroscopy(biplane); }},
    {"BiplaneFluoOff", [](Handler& h) { h.release_fluoroscopy(biplane); }},
    {"ShotOn", [](Handler& h) { h.press_high_dose(single_shot); }},
    {"ShotOff", [](Handler& h) { h.release_high_dose(single_shot); }},
    {"SeriesOn", [](Handler& h) { h.press_high_dose(series); }},
    {"SeriesOff", [](Handler& h) { h.release_high_dose(series); }},
    {"SeriesSaved", [](Handler& h) { h.series_saved(); }},
    {"SelectFrontal", [](Handler& h) { h.select_plane(frontal); }},
    {"SelectLateral", [](Handler& h) { h.select_plane(lateral); }},
    {"SelectBiplane", [](Handler& h) { h.select_plane(biplane); }},
    {"NewPatient", [](Handler& h) { h.new_patient(); }},
    {"DoorOpens", [](Handler& h) { h.raise(door_open); }},
    {"DoorCloses", [](Handler& h) { h.clear(door_open); }},
    {"EmergencyStop", [](Handler& h) { h.raise(emergency_stop); }},
    {"EmergencyReset", [](Handler& h) { h.clear(emergency_stop); }},
    {"TubeOverheats", [](Handler& h) { h.raise(tube_hot); }},
    {"TubeCools", [](Handler& h) { h.clear(tube_hot); }},
    {"DiskFills", [](Handler& h) { h.raise(disk_full); }},
    {"DiskFreed", [](Handler& h) { h.clear(disk_full); }},
    {"FluoTimerExpires", [](Handler& h) { h.timer_expired(); }},
    {"FluoTimerReset", [](Handler& h) { h.reset_timer(); }},
};

std::string label(const std::optional<xray::Beam>& beam) {
    static const std::array<std::string, 3> modes = {"Fluo", "SingleShot", "Series"};
    static const std::array<std::string, 3> planes = {"FR", "LT", "BI"};
    if (!beam) {
        return "output(Standby, NONE)";
    }
    return "output(" + modes[static_cast<std::size_t>(beam->mode)] + ", " +
           planes[static_cast<std::size_t>(beam->plane)] + ")";
}

}  // namespace

int main(int argc, char** argv) {
    const bool faulty = argc == 2 && std::string_view(argv[1]) == "--three-pedal-fault";
    if (argc > 1 && !faulty) {
        std::cerr << "usage: handler [--three-pedal-fault]\n";
        return 2;
    }

    Handler handler(faulty);
    // std::cin is tied to std::cout, so each answer is flushed before the next line is read.
    for (std::string line; std::getline(std::cin, line);) {
        if (line == "#reset") {
            handler = Handler(faulty);
        }
        if (line.starts_with('#')) {
            std::cout << line << '\n';  // No output is ever pending, so a control line is answered at once.
        } else if (const auto event = events.find(line); event != events.end()) {
            event->second(handler);
            std::cout << label(handler.request()) << '\n';
        } else {
            std::cerr << "unknown input '" << line << "'\n";
            return 2;
        }
    }
}
