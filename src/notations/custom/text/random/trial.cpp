#include "notations/custom/text/random/trial.hpp"

#include <absl/container/flat_hash_set.h>

#include <array>
#include <bit>

#include "base/budget.hpp"
#include "notations/custom/text/reading.hpp"
#include "rules/interpreter.hpp"

namespace lockstep::custom::text {
namespace {

/// Derivations are dear, so only those from the first states are looked at.
constexpr std::size_t states_derived = 3;

/// More labels than this of one direction do not count, since they are too easy to come by.
constexpr std::size_t enough_labels = 4;

void note_clauses(const std::vector<std::shared_ptr<const rules::Derivation>>& derivations,
                  absl::flat_hash_set<const rules::Clause*>& clauses) {
    absl::flat_hash_set<const rules::Derivation*> seen;
    for (std::vector open{&derivations}; !open.empty();) {
        const auto& parts = *open.back();
        open.pop_back();
        for (const std::shared_ptr<const rules::Derivation>& part : parts) {
            if (seen.insert(part.get()).second) {
                clauses.insert(part->clause);
                open.push_back(&part->parts);
            }
        }
    }
}

void search(const Behaviour& behaviour, rules::Interpreter& interpreter, const rules::Terms& terms, Trial& trial) {
    trial.is_wild = behaviour.labels && interpreter.solve(*behaviour.labels, {}).count > Trial::max_steps;
    std::vector<rules::Term> states{interpreter.apply(behaviour.initial, {})};
    absl::flat_hash_set<rules::Term> seen{states.front()};
    absl::flat_hash_map<rules::Symbol, absl::flat_hash_set<rules::Term>> labels;
    absl::flat_hash_set<const rules::Clause*> clauses;
    std::size_t steps = 0;
    const auto step = [&](rules::Term label, rules::Term target) {
        labels[terms.symbol_of(label)].insert(label);
        if (seen.insert(target).second) {
            states.push_back(target);
        }
        ++steps;
    };
    for (std::size_t next = 0; next < states.size() && !trial.is_wild; ++next) {
        if (next < states_derived) {
            const auto derivations = interpreter.derive(behaviour.step, std::array{states[next]});
            std::ranges::for_each(derivations, [&](const auto& one) { step(one->outputs[0], one->outputs[1]); });
            note_clauses(derivations, clauses);
        } else {
            const rules::Answers answers = interpreter.solve(behaviour.step, std::array{states[next]});
            for (std::size_t row = 0; row < answers.count; ++row) {
                step(answers[row][0], answers[row][1]);
            }
        }
        trial.is_wild = states.size() > Trial::max_states || steps > Trial::max_steps;
    }
    trial.states = states.size();
    trial.liveliness = clauses.size() + (2 * std::bit_width(states.size() * states.size()));
    for (const auto& [direction, some] : labels) {
        trial.liveliness += std::min(some.size(), enough_labels);
    }
}

}  // namespace

Trial try_model(const Language& language, const Tables& tables, const Printed& printed, rules::Terms& terms) {
    const std::shared_ptr<const Source> source = Source::from_text("model", printed.text);
    Trial trial;
    bool is_checked = false;
    try {
        const Tree tree = parse(tables, language.program, source, terms);
        const std::unique_ptr<rules::Interpreter> evaluator =
            rules::interpret(language.program, terms, tree.root(), Trial::max_premises);
        Diagnostics diagnostics;
        check_model(language, tree, terms, *evaluator, diagnostics);
        diagnostics.throw_if_errors();
        is_checked = true;
        search(language.behaviour, *evaluator, terms, trial);
    } catch (const InputError& error) {
        trial.is_wild = is_checked;
        for (const Diagnostic& one : is_checked ? std::span<const Diagnostic>() : error.diagnostics()) {
            const Location& location = one.location;
            trial.complaints.push_back(
                {location.source == source ? printed.phrase_at(location.begin, location.end) : 0, one.message});
        }
    } catch (const Stopped&) {
        poll_current_budget();  // which throws again, unless it was the store that is full
        trial.is_wild = is_checked;
        trial.complaints.assign(is_checked ? 0 : 1, {0, "the checks take too much memory"});
    }
    return trial;
}

}  // namespace lockstep::custom::text
