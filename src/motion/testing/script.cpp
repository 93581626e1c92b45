#include "motion/testing/script.hpp"

#include <algorithm>
#include <cmath>

#include "motion/testing/rounding.hpp"

namespace lockstep::motion {
namespace {

/// Each has the length 10 or 11. There is a prime number of them, so that no target always gets the same.
constexpr std::array<std::array<int, 3>, 7> directions{
    {{6, -6, 7}, {10, 0, 0}, {-2, 6, -9}, {0, -10, 0}, {-7, -6, 6}, {0, 0, 10}, {9, 2, -6}}};

/// Faster than machines go, so that a limit shows which should not be there.
constexpr double fast = 10'000;

}  // namespace

void Script::start_test() {
    if (suite_.tests.empty() || length() > 0) {
        suite_.tests.push_back({std::to_string(suite_.tests.size() + 1)});
    }
    layer_.reset();
    probed_.clear();
}

void Script::send(std::string label, const Input& input) {
    poll_current_budget();
    ++inputs_;
    suite_.tests.back().exchanges.push_back({std::move(label), answer_of(model_, layer_, input)});
}

void Script::set(std::size_t sensor, const Number& value) {
    if (layer_.readings()[sensor] != value) {
        probed_.clear();
        send(reading_label(model_, sensor, spell(value)), Reading{sensor, value});
    }
}

void Script::set(const Readings& readings) {
    for (std::size_t sensor = 0; sensor < readings.size(); ++sensor) {
        set(sensor, readings[sensor]);
    }
}

void Script::spoil(std::size_t sensor, const std::string& word) {
    probed_.clear();
    send(reading_label(model_, sensor, word), Reading{sensor});
}

void Script::move(Target target, double length) {
    Move request{target};
    if (length > 0) {
        length = std::clamp(length, 1e-9, 1e15);
        const int decimals = 2 - static_cast<int>(std::floor(std::log10(length)));
        const Number scale = rounded(length / 10, decimals);
        std::ranges::transform(directions[moves_ % directions.size()], request.request.begin(),
                               [&](int part) { return nearest_double(scale * part); });
        ++moves_;
    }
    send(move_label(model_, target, request.request), request);
}

double Script::limit_on(Target target, Kind kind, double otherwise) const {
    const std::optional<Situation>& situation = layer_.situation();
    if (!situation) {
        return otherwise;
    }
    const std::optional<InForce>& limit = situation->in_force(target, kind);
    return limit ? std::max(0.0, limit->value.get_d()) : otherwise;
}

void Script::probe(Target target) {
    if (!probed_.insert(target).second) {
        return;
    }
    move(target, fast);
    const double absolute = limit_on(target, Kind::absolute, 0);
    const double relative = std::min(1.0, limit_on(target, Kind::relative, 1));
    if (absolute > 0 && relative > 0) {
        if (2 * absolute > relative * fast) {
            move(target, 2 * absolute / relative);
        }
        move(target, absolute / 2);
    }
}

void Script::probe_closely(Target target) {
    probe(target);
    move(target, 0);
    const double absolute = limit_on(target, Kind::absolute, 0);
    const double relative = std::min(1.0, limit_on(target, Kind::relative, 1));
    if (absolute > 0 && relative > 0) {
        for (const double share : {0.9, 1.05, 1.1}) {
            move(target, share * absolute / relative);
        }
    }
}

}  // namespace lockstep::motion
