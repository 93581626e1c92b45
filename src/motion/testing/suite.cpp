#include "motion/testing/suite.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::motion {
namespace {

std::optional<double> finite_number(std::string_view text) {
    double value = 0;
    return absl::SimpleAtod({text.data(), text.size()}, &value) && std::isfinite(value) ? std::optional(value)
                                                                                        : std::nullopt;
}

struct Speed {
    std::array<std::string_view, 2> target;
    Vector vector{};
};

std::optional<Speed> speed_in(std::string_view label) {
    const auto [name, arguments] = lts::split_application(label);
    if (name != "speed" || arguments.size() != 5) {
        return std::nullopt;
    }
    Speed speed{{arguments[0], arguments[1]}};
    for (std::size_t axis = 0; axis < speed.vector.size(); ++axis) {
        const std::optional<double> part = finite_number(arguments[2 + axis]);
        if (!part) {
            return std::nullopt;
        }
        speed.vector[axis] = *part;
    }
    return speed;
}

Input input_at(const Labels& labels, const Location& place) {
    Input input = labels.read(place.text());
    if (const auto* const unknown = std::get_if<Unknown>(&input)) {
        throw InputError(place, "the model has no input " + in_quotes(place.text()), unknown->why);
    }
    return input;
}

Exchange exchange_in(const testing::Suite::Turn& turn, bool is_start) {
    const std::string_view input = turn.input.text();
    const testing::Suite::Answer& outputs = turn.answers.front();
    const bool is_move = !is_start && lts::split_application(input).name == "move";
    if (turn.answers.size() > 1 || outputs.size() != (is_move ? 1 : 0)) {
        throw InputError(turn.input, is_move ? "this move must have one answer" : "this line must have no answer",
                         "in a suite with a tolerance, each 'move' is answered by one 'speed', and nothing else is");
    }
    if (is_move && !speed_in(outputs.front().text())) {
        throw InputError(outputs.front(), "this is not a speed", "write speed(OBJECT, MOVEMENT, X, Y, Z)");
    }
    return {std::string(input), std::string(is_move ? outputs.front().text() : "")};
}

}  // namespace

std::optional<double> read_tolerance(std::string_view text) {
    const std::optional<double> value = finite_number(text);
    return value && *value >= 0 && *value <= 0.1 ? value : std::nullopt;
}

bool is_right(std::string_view due, std::string_view actual, double tolerance) {
    if (due == actual) {
        return true;
    }
    const std::optional<Speed> wanted = speed_in(due);
    const std::optional<Speed> given = speed_in(actual);
    if (!wanted || !given || wanted->target != given->target) {
        return false;
    }
    const double length = std::hypot(wanted->vector[0], wanted->vector[1], wanted->vector[2]);
    const double room = length == 0 ? 0 : tolerance * std::max(length, 1.0);
    return std::ranges::equal(wanted->vector, given->vector,
                              [&](double a, double b) { return std::abs(a - b) <= room; });
}

std::string answer_of(const Model& model, Layer& layer, const Input& input) {
    if (const auto* const move = std::get_if<Move>(&input)) {
        return speed_label(model, move->target, layer.move(*move));
    }
    layer.set(std::get<Reading>(input));
    return {};
}

TestCase test_of(const Model& model, std::span<const Location> labels) {
    const Labels reader(model);
    Layer layer(model);
    TestCase test{"trace"};
    for (const Location& label : labels) {
        poll_current_budget();
        const std::string_view text = label.text();
        if (!reader.read_speed(text)) {
            test.exchanges.push_back({std::string(text.substr(text.starts_with('?') ? 1 : 0)),
                                      answer_of(model, layer, input_at(reader, label))});
        }
    }
    return test;
}

std::string spell(const Suite& suite, const std::string& remarks) {
    std::string text = fmt::format("{}\ntolerance {}\n", testing::suite_heading, suite.tolerance);
    for (const auto line : absl::StrSplit(remarks, '\n', absl::SkipEmpty())) {
        text += "# " + std::string(line) + "\n";
    }
    for (const TestCase& test : suite.tests) {
        text += "\ntest " + test.name + "\n";
        for (const auto& [input, answer] : test.exchanges) {
            text += "? " + input + (answer.empty() ? "\n" : "\n! " + answer + "\n");
        }
    }
    return text + "\nend\n";
}

Suite suite_of(const testing::Suite& file, const std::string& path, const Model* model) {
    if (!file.tolerance) {
        throw InputError::in_file(path, "this suite is not for a .motion model", "one that is has a line 'tolerance'");
    }
    const std::optional<double> tolerance = read_tolerance(file.tolerance.text());
    if (!tolerance) {
        throw InputError(file.tolerance, "this is not a tolerance", "write a number from 0 to 0.1, such as 1e-6");
    }
    Suite suite{.tolerance = *tolerance};
    for (const testing::Suite::Test& written : file.tests) {
        TestCase& test = suite.tests.emplace_back(TestCase{std::string(written.name().text())});
        exchange_in(written.turns.front(), true);
        std::vector<Location> inputs;
        for (const testing::Suite::Turn& turn : std::span(written.turns).subspan(1)) {
            checkpoint();
            test.exchanges.push_back(exchange_in(turn, false));
            inputs.push_back(turn.input);
        }
        const TestCase own = model != nullptr ? test_of(*model, inputs) : TestCase();
        for (std::size_t turn = 0; turn < own.exchanges.size(); ++turn) {
            if (!is_right(own.exchanges[turn].answer, test.exchanges[turn].answer, suite.tolerance)) {
                throw InputError(inputs[turn], "the model answers " + own.exchanges[turn].answer + " to this",
                                 "write the suite again, or run it without the model");
            }
        }
    }
    return suite;
}

}  // namespace lockstep::motion
