#include <algorithm>
#include <map>
#include <set>

#include "base/random.hpp"
#include "logic/check.hpp"
#include "motion/language/protocol.hpp"
#include "motion/language/read.hpp"
#include "notations/custom/language.hpp"
#include "notations/file_types.hpp"
#include "readers.hpp"
#include "testing/intentions/intentions.hpp"
#include "testing/subject/model_subject.hpp"

namespace lockstep::fuzz {
namespace {

using States = std::set<lts::State>;

std::map<std::string, States> steps_from(const States& states, const lts::System& system, lts::Walker& walker,
                                         Budget& budget) {
    std::map<std::string, States> steps;
    for (const lts::State& state : states) {
        budget.poll();
        system.picture(state);
        for (lts::Move& move : walker.moves(state)) {
            steps[system.signature().labels[move.label].text].insert(std::move(move.target));
        }
    }
    return steps;
}

/// Along one short trace, the direct interpreter and the system that is searched must offer the same labels.
void walk(const notations::Model& model, Budget& budget) {
    lts::Walker direct(*model.semantics);
    lts::Walker searched(*model.system);
    States due{model.semantics->initial()};
    States found{model.system->initial()};
    Random random(1);
    std::string trace;
    for (int length = 0; length < 10; ++length) {
        budget.require_states(due.size());
        const auto due_steps = steps_from(due, *model.semantics, direct, budget);
        const auto found_steps = steps_from(found, *model.system, searched, budget);
        const auto label = &std::pair<const std::string, States>::first;
        require(std::ranges::equal(due_steps, found_steps, {}, label, label), "both systems have the same labels",
                trace);
        if (due_steps.empty()) {
            return;
        }
        const auto& [taken, targets] = *std::next(due_steps.begin(), std::ptrdiff_t(random.below(due_steps.size())));
        trace.append(taken).append("\n");
        due = targets;
        found = found_steps.at(taken);
    }
}

void load_and_walk(const std::string& path, const notations::Settings& settings, const Input& input) {
    const notations::Model model = notations::load_model(path, input.budget, input.diagnostics, settings);
    briefly([&](Budget& budget) { walk(model, budget); });
}

void check(const Input& input, std::span<const std::string> paths, std::span<const std::string> texts) {
    if (!input.with({".motion"}).empty()) {
        const auto source = paths.empty() ? Source::from_text("--property", input.text) : input.source();
        motion::read_model(Source::from_file(input.with({".motion"}).front()), input.diagnostics, {&source, 1});
        return;
    }
    const notations::Model& model = input.subject();
    const std::vector<logic::Property> properties = notations::load_properties(model, paths, texts, input.diagnostics);
    briefly(
        [&](Budget& budget) { logic::check(*model.system, *model.semantics, properties, budget, input.diagnostics); });
}

}  // namespace

void read_model(const Input& input) {
    if (!motion::is_motion_file(input.path)) {
        load_and_walk(input.path, input.settings(), input);
        return;
    }
    const motion::Model model = motion::read_model(input.source(), input.diagnostics);
    const motion::Labels labels(model);
    const motion::Layer layer(model);
}

void read_language(const Input& input) {
    custom::read_language_or_library(input.source(), input.diagnostics);
    if (!input.others.empty()) {
        // Rules need not end.
        briefly([&](Budget& budget) {
            walk(notations::load_model(input.others.front(), budget, input.diagnostics, {.languages = {input.path}}),
                 budget);
        });
    }
}

/// Lines such as `--set N=3`.
void read_settings(const Input& input) {
    notations::Settings settings;
    for (const std::string& line : input.lines()) {
        const std::string value = line.substr(line.find(' ') + 1);
        if (line.starts_with("--set")) {
            settings.constants.push_back(value);
        } else if (line.starts_with("--range")) {
            settings.ranges.push_back(value);
        } else if (line.starts_with("--semantics")) {
            settings.semantics = value;
        } else if (!line.empty()) {
            settings.labels.push_back(line);
        }
    }
    load_and_walk(input.others.at(0), settings, input);
}

void read_properties(const Input& input) { check(input, {&input.path, 1}, {}); }

void read_lone_property(const Input& input) { check(input, {}, {&input.text, 1}); }

void read_intentions(const Input& input) {
    std::unique_ptr<lts::Subject> subject =
        notations::load_subject(input.others.at(0), input.budget, input.diagnostics, input.settings());
    if (!subject) {
        subject = testing::subject_of(input.subject(), {}, {}, input.budget, input.diagnostics);
    }
    const testing::intentions::Intentions intentions(input.source(), *subject, {}, input.diagnostics);
    briefly([&](Budget& budget) {
        std::uint64_t tests = 0;
        intentions.generate([&](const auto&) { budget.require_states(++tests); }, budget, input.diagnostics);
    });
}

}  // namespace lockstep::fuzz
