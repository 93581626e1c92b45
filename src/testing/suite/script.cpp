#include "testing/suite/script.hpp"

#include <fmt/format.h>

#include <map>

#include "base/text.hpp"

namespace lockstep::testing {
namespace {

using Outputs = std::vector<std::string>;

std::string spell(const Outputs& outputs) {
    return outputs.empty() ? "silence" : in_quotes(fmt::format("{}", fmt::join(outputs, ", ")));
}

/// The belief after the turn's first answer.
Belief check_answers(const Suite::Turn& turn, Belief given, Specification& specification, std::string_view rival) {
    constexpr const char* hint = "if the model has changed, write the suite anew";
    const std::optional<std::vector<Way>> ways = specification.answers(given, most_answers);
    if (!ways) {
        throw InputError(turn.input, "the answers here are too many or too long for a suite",
                         fmt::format("the limit is {} for each; test on the fly", format_count(most_answers)));
    }
    std::map<Outputs, Belief> allowed;
    for (const Way& way : *ways) {
        Outputs outputs;
        for (const Edge move : way) {
            if (move.label != delta) {
                outputs.emplace_back(specification.line(move.label));
            }
        }
        allowed[outputs] = way.empty() ? given : way.back().target;
    }
    std::vector<Outputs> listed;
    for (const Suite::Answer& answer : turn.answers) {
        Outputs& outputs = listed.emplace_back();
        for (const Location& output : answer) {
            const std::optional<LabelId> label = specification.find(output.text(), lts::Direction::output);
            outputs.emplace_back(label ? specification.line(*label) : output.text());
        }
        if (!allowed.contains(outputs)) {
            throw InputError(answer.empty() ? turn.input : answer.front(),
                             fmt::format("the test expects {}, but {} expects {}", spell(outputs), rival,
                                         spell(allowed.begin()->first)),
                             hint);
        }
    }
    for (const auto& [outputs, belief] : allowed) {
        if (std::ranges::count(listed, outputs) == 0) {
            throw InputError(turn.input, fmt::format("{} also allows the answer {}", rival, spell(outputs)), hint);
        }
    }
    return allowed.at(listed.front());
}

}  // namespace

Script::Script(const Suite::Test& test, Specification& specification, std::string_view rival) {
    turns_.push_back({restart, check_answers(test.turns.front(), Specification::start, specification, rival)});
    for (const Suite::Turn& turn : std::span(test.turns).subspan(1)) {
        checkpoint();
        const std::optional<LabelId> input = specification.find(turn.input.text(), lts::Direction::input);
        const std::optional<Belief> given = input ? specification.after(turns_.back().target, *input) : std::nullopt;
        if (!given) {
            throw InputError(turn.input, "the model does not allow the input " + in_quotes(turn.input.text()) + " here",
                             "if the model has changed, write the suite anew");
        }
        turns_.push_back({*input, check_answers(turn, *given, specification, rival)});
    }
}

bool Script::play(Driver& driver) const {
    constexpr int most_tries = 16;
    bool is_whole = false;
    for (int tries = 0; tries < most_tries && !is_whole; ++tries) {
        is_whole = std::ranges::all_of(turns_, [&](const Edge& turn) {
            driver.turn(turn.label);
            return driver.belief() == turn.target || &turn == &turns_.back();
        });
        driver.finish();
    }
    return is_whole;
}

}  // namespace lockstep::testing
