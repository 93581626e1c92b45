#include "testing/subject/ways.hpp"

#include <absl/container/flat_hash_set.h>

#include <ranges>

#include "equivalence/labels.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::testing {
namespace {

/// One run of a command's body. Where it can choose, it takes the option that `picks` names, and at first the first.
struct BodyRun {
    const kernel::LabelNumbers& labels;
    std::vector<std::pair<std::size_t, std::size_t>>& picks;  // the one taken, and how many there are
    std::vector<data::Value> values;
    std::vector<data::Value> locals;
    std::vector<lts::LabelId> outputs;
    std::vector<std::uint64_t> sides;
    std::size_t choices = 0;

    data::Value value(const data::Expr& expr) const { return data::evaluate(expr, values, locals); }

    void choose(const kernel::Choose& choice) {
        std::vector<std::size_t> open;
        for (std::size_t i = 0; i < choice.options.size(); ++i) {
            if (value(choice.options[i]) != 0) {
                open.push_back(i);
            }
        }
        if (choices == picks.size()) {
            picks.emplace_back(0, open.size());
        }
        const std::size_t pick = picks[choices++].first;
        locals[choice.local] = static_cast<data::Value>(open.empty() ? choice.options.size() : open[pick]);
    }

    /// False if it fails.
    bool perform(const kernel::Statement& statement) {
        if (const auto* branch = std::get_if<kernel::If>(&statement)) {
            return run(sides.emplace_back(value(branch->condition)) != 0 ? branch->then_block : branch->else_block);
        }
        if (const auto* choice = std::get_if<kernel::Choose>(&statement)) {
            choose(*choice);
        } else if (const auto* let = std::get_if<kernel::Let>(&statement)) {
            locals[let->local] = value(let->value);
        } else if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
            values[assign->variable] = value(assign->value);
        } else if (const auto* emit = std::get_if<kernel::Emit>(&statement)) {
            data::Cells arguments(emit->arguments.size());
            std::ranges::transform(emit->arguments, arguments.begin(), [&](const auto& expr) { return value(expr); });
            outputs.push_back(labels.of(emit->action, arguments));
        }
        return !std::holds_alternative<kernel::Fail>(statement);
    }

    bool run(const kernel::Block& block) {
        return std::ranges::all_of(block, [&](const kernel::Statement& statement) { return perform(statement); });
    }
};

/// The sides of the `If`s on the way of a command's step.
std::vector<std::uint64_t> sides_of(const kernel::Model& model, const explore::Layout& layout,
                                    const kernel::LabelNumbers& labels, lts::StateView source, const lts::Move& move) {
    const kernel::Command& command = model.commands[move.rule];
    std::vector<std::pair<std::size_t, std::size_t>> picks;
    BodyRun start{labels, picks, layout.unpack(source, model.variables.size()), data::Cells(command.locals.size())};
    std::uint64_t rest = move.label - labels.first_of(command.action);
    for (std::size_t i = command.arguments.size(); i-- > 0;) {
        const data::Type& type = *model.actions[command.action].parameters[i];
        if (command.arguments[i].op == data::Op::local) {
            start.locals[command.arguments[i].value] = type.low + static_cast<data::Value>(rest % type.size());
        }
        rest /= type.size();
    }
    std::ranges::for_each(command.prelude,
                          [&](const kernel::Let& let) { start.locals[let.local] = start.value(let.value); });
    const bool is_error = model.traits.error && layout.unpack(move.target, *model.traits.error + 1).back() != 0;
    while (true) {
        checkpoint();
        BodyRun run = start;
        if (run.run(command.body) ? layout.pack(run.values, run.outputs) == move.target : is_error) {
            return run.sides;
        }
        while (!picks.empty() && ++picks.back().first >= picks.back().second) {
            picks.pop_back();
        }
        if (picks.empty()) {
            throw std::logic_error("no way through a command gives its step");
        }
    }
}

}  // namespace

Ways::Ways(const notations::Model& model, std::span<const lts::LabelId> new_label, Budget& budget)
    : model_(model), new_label_(new_label), budget_(budget), walker_(*model.system) {
    if (model.kernel) {
        layout_.emplace(*model.kernel);
        label_numbers_.emplace(*model.kernel);
    }
}

void Ways::add_step(lts::StateView source, const lts::Move& move, Way& way) {
    if (!layout_ || !label_numbers_) {
        const std::string name(lts::split_application(model_.system->signature().labels[move.label].text).name);
        way.insert(way.end(), {move.rule, names_.try_emplace(name, names_.size()).first->second});
        if (move.rule == lts::no_rule) {
            way.insert(way.end(), move.target.begin(), move.target.end());
        }
    } else if (move.rule != lts::no_rule) {
        way.push_back(move.rule);
        std::ranges::copy(sides_of(*model_.kernel, *layout_, *label_numbers_, source, move), std::back_inserter(way));
    }
}

std::uint64_t Ways::between(lts::StateView source, std::span<const lts::LabelId> labels, lts::StateView target) {
    struct Visit {
        lts::Move move;
        std::size_t shown = 0;
        std::size_t parent = 0;
    };
    std::vector<Visit> visits{{{.target = {source.begin(), source.end()}}}};
    absl::flat_hash_set<std::pair<lts::State, std::size_t>> seen;
    std::size_t at = 0;
    for (; visits.at(at).shown < labels.size() || !std::ranges::equal(visits[at].move.target, target); ++at) {
        budget_.poll();
        for (lts::Move& move : walker_.moves(visits[at].move.target)) {
            const std::size_t before = visits[at].shown;
            const bool is_next = before < labels.size() && new_label_[move.label] == labels[before];
            const std::size_t shown = before + (is_next ? 1 : 0);
            if ((is_next || new_label_[move.label] == equivalence::tau) && seen.emplace(move.target, shown).second) {
                visits.push_back({std::move(move), shown, at});
            }
        }
    }
    Way way;
    for (; at != 0; at = visits[at].parent) {
        add_step(visits[visits[at].parent].move.target, visits[at].move, way);
    }
    return numbers_.try_emplace(std::move(way), numbers_.size()).first->second;
}

}  // namespace lockstep::testing
