#include "notations/custom/text/random/trial.hpp"

#include <absl/container/flat_hash_set.h>

#include <array>

#include "notations/custom/text/reading.hpp"
#include "rules/interpreter.hpp"

namespace lockstep::custom::text {
namespace {

void search(const Behaviour& behaviour, rules::Evaluator& evaluator, Trial& trial) {
    std::vector<rules::Term> states{evaluator.apply(behaviour.initial, {})};
    absl::flat_hash_set<rules::Term> seen{states.front()};
    absl::flat_hash_set<rules::Term> labels;
    std::size_t steps = 0;
    for (std::size_t next = 0; next < states.size() && !trial.is_wild; ++next) {
        const rules::Answers answers = evaluator.solve(behaviour.step, std::array{states[next]});
        for (std::size_t row = 0; row < answers.count; ++row) {
            labels.insert(answers[row][0]);
            if (seen.insert(answers[row][1]).second) {
                states.push_back(answers[row][1]);
            }
        }
        steps += answers.count;
        trial.is_wild = states.size() > Trial::max_states || steps > Trial::max_steps;
    }
    trial.liveliness = states.size() + steps + labels.size();
}

}  // namespace

Trial try_model(const Language& language, const Tables& tables, const Printed& printed, rules::Terms& terms) {
    const std::shared_ptr<const Source> source = Source::from_text("model", printed.text);
    Trial trial;
    bool is_checked = false;
    try {
        const Tree tree = parse(tables, language.program, source, terms);
        const std::unique_ptr<rules::Evaluator> evaluator =
            rules::interpret(language.program, terms, tree.root(), Trial::max_calls);
        Diagnostics diagnostics;
        check_model(language, tree, terms, *evaluator, diagnostics);
        diagnostics.throw_if_errors();
        is_checked = true;
        search(language.behaviour, *evaluator, trial);
    } catch (const InputError& error) {
        trial.is_wild = is_checked;
        for (const Diagnostic& one : is_checked ? std::span<const Diagnostic>() : error.diagnostics()) {
            const Location& location = one.location;
            trial.complaints.push_back(
                {location.source == source ? printed.phrase_at(location.begin, location.end) : 0, one.message});
        }
    }
    return trial;
}

}  // namespace lockstep::custom::text
