#include "testing/coverage.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"

namespace lockstep::testing {

Coverage::Coverage(Specification& specification, Measure measure) : specification_(&specification), measure_(measure) {
    if (measure == Measure::transitions) {
        marks_.resize(specification.graph()->transitions());
    } else if (measure == Measure::states) {
        marks_.resize(specification.graph()->states());
        mark(Specification::start, {delta, Specification::start});
    } else if (measure == Measure::inputs) {
        goal_of_.resize(specification.labels().alphabet.size());
        for (LabelId label = 0; label < goal_of_.size(); ++label) {
            if (specification.is_input(label)) {
                goal_of_[label] = inputs_.size();
                inputs_.push_back(label);
            }
        }
        marks_.resize(inputs_.size());
    } else if (specification.model().chart) {
        throw InputError::in_usage(fmt::format("--cover {} is not supported for state machines", name_of(measure)),
                                   "--cover transitions takes each input in each state, and --cover inputs each once");
    } else if (const kernel::Model* model = specification.model().kernel.get()) {
        branches_ = std::make_shared<kernel::Branches>(*model);
        marks_.resize(measure == Measure::rules ? model->commands.size() : branches_->all().size());
        goal_of_.resize(specification.labels().alphabet.size());
        for (std::size_t command = 0; command < model->commands.size(); ++command) {
            const std::string& action = model->actions[model->commands[command].action].name;
            goal_of_[specification.labels().alphabet.find(action).value()] = command;
        }
    } else {
        throw InputError::in_usage("--cover rules and branches are not supported for this model",
                                   "they need a .pedal model, without --hide, --keep or --rename");
    }
}

template <class Visit>
void Coverage::for_each_goal(Belief from, Edge move, const Visit& visit) const {
    if (measure_ == Measure::transitions) {
        for (const lts::StateId state : specification_->members(from)) {
            for (const Edge& edge : equivalence::edges_with(specification_->graph()->edges(state), move.label)) {
                visit(number_of(edge));
            }
        }
    } else if (measure_ == Measure::states) {
        std::ranges::for_each(specification_->members(move.target), visit);
    } else if (specification_->is_input(move.label) && measure_ != Measure::branches) {
        visit(goal_of_[move.label]);
    } else if (specification_->is_input(move.label)) {
        const lts::StateId state = specification_->members(from).front();
        std::ranges::for_each(branches_->taken(goal_of_[move.label], specification_->values(state)), visit);
    }
}

void Coverage::mark(Belief from, Edge move) {
    for_each_goal(from, move, [&](std::uint64_t goal) { marks_[goal] = true; });
}

bool Coverage::is_fresh(Belief from, Edge move) const {
    bool fresh = false;
    for_each_goal(from, move, [&](std::uint64_t goal) { fresh = fresh || !marks_[goal]; });
    return fresh;
}

std::size_t Coverage::distance(std::size_t goal, Belief from) const {
    return branches_->distance(goal, specification_->values(specification_->members(from).front()));
}

std::string Coverage::name_of_branch(std::size_t goal) const {
    const kernel::Branches::Branch& branch = branches_->all()[goal];
    const kernel::Model& model = *specification_->model().kernel;
    const kernel::Command& command = model.commands[branch.command];
    const std::string& rule = model.actions[command.action].name;
    if (branch.choice == nullptr) {
        return fmt::format("{} (line {})", rule, command.location.position().line);
    }
    return fmt::format("{} (line {}, {})", rule, branch.choice->condition.location.position().line,
                       branch.is_else ? "else" : "then");
}

CoverageSummary Coverage::summary(bool is_final) const {
    constexpr std::size_t most_items = 1000;
    using Reason = Gap::Reason;
    CoverageSummary summary{measure_};
    std::map<Reason, Gap> gaps;
    std::set<std::pair<Reason, std::size_t>> named;
    const auto count = [&](std::uint64_t goal, Reason reason, std::size_t item, const auto& name) {
        ++summary.total;
        summary.covered += marks_[goal] ? 1 : 0;
        if (!marks_[goal]) {
            Gap& gap = gaps[reason];
            gap.reason = reason;
            ++gap.count;
            if (gap.items.size() < most_items && named.emplace(reason, item).second) {
                gap.items.push_back(name());
            }
        }
    };
    const Reason usual = !is_final ? Reason::not_reached : branches_ ? Reason::unreachable : Reason::not_chosen;
    for (std::size_t goal = 0; measure_ != Measure::transitions && goal < marks_.size(); ++goal) {
        count(goal, usual, goal, [&] {
            return branches_                     ? name_of_branch(goal)
                   : measure_ == Measure::inputs ? specification_->text(inputs_[goal])
                                                 : std::to_string(goal);
        });
    }
    const lts::Graph* graph = specification_->graph();
    for (lts::StateId state = 0; measure_ == Measure::transitions && state < graph->states(); ++state) {
        const bool is_at_rest = equivalence::is_silent(graph->edges(state), specification_->labels().directions);
        for (const Edge& edge : graph->edges(state)) {
            if (edge.label != equivalence::tau) {
                const bool crosses = is_final && !is_at_rest && specification_->is_input(edge.label);
                count(number_of(edge), crosses ? Reason::never_at_rest : usual, edge.label,
                      [&] { return specification_->text(edge.label); });
            }
        }
    }
    for (auto& [reason, gap] : gaps) {
        summary.gaps.push_back(std::move(gap));
    }
    return summary;
}

lts::Graph Coverage::picture() const {
    const lts::Graph& graph = *specification_->graph();
    lts::Alphabet labels = graph.labels();
    std::vector<LabelId> noted;
    noted.reserve(graph.labels().size());
    for (LabelId label = 0; label < graph.labels().size(); ++label) {
        noted.push_back(labels.add({labels[label].text + " - NOT COVERED", labels[label].direction}));
    }
    lts::Graph picture(std::move(labels), graph.states());
    for (lts::StateId state = 0; state < graph.states(); ++state) {
        const std::span<const Edge> edges = graph.edges(state);
        std::ranges::transform(edges, picture.expand_next(edges.size()).begin(), [&](const Edge& edge) {
            const bool is_gap = edge.label != equivalence::tau && !marks_[number_of(edge)];
            return Edge{is_gap ? noted[edge.label] : edge.label, edge.target};
        });
    }
    return picture;
}

}  // namespace lockstep::testing
