#include "testing/specification.hpp"

#include <fmt/core.h>

#include <utility>

#include "testing/state_limit.hpp"

namespace lockstep::testing {
namespace {

lts::Graph reachable_graph(const notations::Model& model, const equivalence::JointLabels& labels, Budget& budget) {
    equivalence::Rooted whole = equivalence::whole_graph({&model}, labels, budget);
    if (std::ranges::count(labels.of_model.front(), equivalence::tau) > 0) {
        whole = equivalence::without_internal_cycles(whole, equivalence::Inert::drop, budget);
    }
    return equivalence::reachable(whole.graph, whole.roots, budget).graph;
}

bool may_have_internal_steps(const notations::Model& model) {
    return !model.kernel || std::ranges::any_of(model.kernel->commands, [&](const kernel::Command& command) {
        return model.kernel->actions[command.action].direction == lts::Direction::internal;
    });
}

}  // namespace

Measure measure_on_text(const notations::Model& model) {
    return model.kernel && !model.chart ? Measure::branches : Measure::inputs;
}

Specification::Specification(const notations::Model& model, const Setting& setting, Budget& budget,
                             Diagnostics& diagnostics)
    : model_(model), budget_(budget), synced_(setting.synced), labels_({&model.system->signature().labels}, {}, true) {
    labels_.require_directions(setting.outputs, diagnostics);
    clock_ = lts::Clock::of(labels_.alphabet);
    const auto store = [&](Budget& limited) {
        whole_ = std::make_unique<equivalence::Unfolding>(reachable_graph(model, labels_, limited), budget);
    };
    if (setting.stored && model.graph) {
        store(budget);
    } else if (setting.stored) {
        too_large_ = try_to_store(*model.system, budget, store);
    }
    warn_of_machine(diagnostics);
    forget();
}

void Specification::require_stored(std::string_view need) const {
    if (too_large_) {
        throw Stopped(fmt::format("{}; {} needs them all, and --max-states allows more; --cover {} needs none",
                                  *too_large_, need, name_of(measure_on_text(model_))));
    }
}

void Specification::warn_of_machine(Diagnostics& diagnostics) const {
    const lts::Traits& traits = model_.system->signature().traits;
    const std::optional<LabelId> error = traits.error ? labels_.alphabet.find(lts::error_label) : std::nullopt;
    for (lts::StateId state = 0; error && whole_ && state < graph()->states(); ++state) {
        if (!equivalence::edges_with(graph()->edges(state), *error).empty()) {
            diagnostics.warning({},
                                "the model can reach an error, and the test then expects the output 'runtime_error'",
                                "'lockstep check' shows how");
            break;
        }
    }
    if (traits.guessed) {
        diagnostics.warning({}, "the model has conditions that depend on something unknown",
                            "the test lets the program go either way there");
    }
}

void Specification::forget() {
    visited_ = whole_ ? nullptr : std::make_unique<VisitedStates>(*model_.system, labels_.of_model.front(), budget_);
    equivalence::EdgeSource& source = whole_ ? static_cast<equivalence::EdgeSource&>(*whole_) : *visited_;
    // Looking for internal steps means expanding each successor of a state too.
    subsets_ = std::make_unique<equivalence::Subsets>(source, may_have_internal_steps(model_), budget_);
    subsets_->set_of({0});
    endless_outputs_ = {};
}

std::optional<Belief> Specification::after(Belief belief, LabelId label) {
    if (label == delta) {
        return subsets_->after_silence(belief, labels_.directions);
    }
    const std::span<const Edge> found = equivalence::edges_with(subsets_->edges(belief), label);
    return found.empty() ? std::nullopt : std::optional(found.front().target);
}

Belief Specification::united(std::span<const Belief> beliefs) {
    std::vector<lts::StateId> states;
    for (const Belief belief : beliefs) {
        std::ranges::copy(members(belief), std::back_inserter(states));
    }
    equivalence::sort_uniquely(states);
    return subsets_->set_of(std::move(states));
}

std::vector<Edge> Specification::edges_of(Belief belief, lts::Direction direction) {
    const std::span<const Edge> all = subsets_->edges(belief);
    std::vector<Edge> some;
    some.reserve(all.size());
    std::ranges::copy_if(all, std::back_inserter(some),
                         [&](Edge edge) { return labels_.directions[edge.label] == direction; });
    return some;
}

bool Specification::is_restless(Belief belief) {
    return !synced_ && endless_outputs_.start_at(belief, [&](Belief from, std::size_t i) {
        const std::vector<Edge> outputs = edges_of(from, lts::Direction::output);
        return i < outputs.size() ? std::optional(outputs[i].target) : std::nullopt;
    });
}

std::vector<Edge> Specification::observations(Belief belief) {
    std::vector<Edge> all = edges_of(belief, lts::Direction::output);
    if (const std::optional<Belief> silent = after(belief, delta)) {
        all.push_back({delta, *silent});
    }
    return all;
}

std::vector<Edge> Specification::inputs_that_may_cross(Belief belief) {
    std::vector<Edge> inputs = edges_of(belief, lts::Direction::input);
    std::set<Belief> seen{belief};
    for (std::vector<Belief> open{belief}; !open.empty() && !inputs.empty();) {
        checkpoint();
        const Belief later = open.back();
        open.pop_back();
        std::erase_if(inputs, [&](Edge input) { return !after(later, input.label); });
        for (const Edge output : edges_of(later, lts::Direction::output)) {
            if (seen.insert(output.target).second) {
                open.push_back(output.target);
            }
        }
    }
    return inputs;
}

std::vector<Edge> Specification::moves(Belief belief) {
    if (is_at_rest(belief)) {
        return edges_of(belief, lts::Direction::input);
    }
    std::vector<Edge> all = observations(belief);
    if (is_restless(belief)) {
        std::ranges::copy(inputs_that_may_cross(belief), std::back_inserter(all));
    }
    return all;
}

std::optional<std::vector<Way>> Specification::answers(Belief belief, std::size_t most) {
    constexpr std::size_t longest = 1000;
    std::vector<Way> all(1);
    for (std::size_t i = 0; i < all.size(); ++i) {
        for (Belief at = all[i].empty() ? belief : all[i].back().target; !is_at_rest(at); at = all[i].back().target) {
            const std::vector<Edge> next = observations(at);
            if (all.size() + next.size() - 1 > most || all[i].size() == longest) {
                return std::nullopt;
            }
            for (const Edge other : std::span(next).subspan(1)) {
                all.push_back(all[i]);
                all.back().push_back(other);
            }
            all[i].push_back(next.front());
        }
    }
    return all;
}

std::optional<LabelId> Specification::find(std::string_view line, lts::Direction direction) const {
    for (const char* mark : {"", direction == lts::Direction::input ? "?" : "!"}) {
        if (const auto label = labels_.alphabet.find(mark + std::string(line));
            label && labels_.directions[*label] == direction) {
            return label;
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::testing
