// The whole relation as one TRANS, as Metro's Subway writes it. The variables and the claims are those of the other
// form, so that one judge serves both.

#include "data/terms.hpp"
#include "generate/relation_text.hpp"
#include "generate/smv.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

/// A command for each move, and then one for `stay`. Pending outputs and errors are in the machine's variables.
kernel::Model as_commands(const SmvPlan& plan) {
    const Machine& machine = plan.machine;
    kernel::Model model{machine.model().variables, machine.model().initial, machine.model().actions};
    model.actions.push_back({"stay"});
    const auto add = [&](const Machine::Step& step, const data::Expr& condition) {
        const bool is_command = machine.is_command(step);
        kernel::Block body = machine.whole_body(step);
        body.erase(body.begin(), body.begin() + std::ssize(step.prelude));
        model.commands.push_back({is_command ? step.action.value() : model.actions.size() - 1, step.location,
                                  data::both(machine.whole_guard(step), condition), std::move(body),
                                  is_command ? step.arguments : std::vector<data::Expr>(), step.prelude, step.locals});
    };
    for (const SmvPlan::Move& move : plan.moves) {
        add(*move.step, machine.flag() ? move.condition : data::truth(true));
    }
    add(machine.steps().back(), data::truth(true));
    return model;
}

class FlatWriter {
  public:
    explicit FlatWriter(const Job& job)
        : job_(job), plan_(job), model_(as_commands(plan_)), relation_(model_), ranges_(relation_.steps.size()) {}

    Artifact write() {
        RelationText text(relation_, {}, style());
        lines_.add("-- {}\n-- The transition relation as one formula. In a deadlock the only step is 'stay'.",
                   banner_of(job_));
        lines_.add("MODULE main\n");
        declare();
        std::vector<std::string> ways;
        for (const symbolic::Step& step : relation_.steps) {
            const std::string owner = step.rule < plan_.moves.size() ? plan_.moves[step.rule].name : "stay";
            text.name_after(owner);
            const Location& place = model_.commands[step.rule].location;
            ways.push_back(fmt::format("step = {} & {}{}{}", owner, text.of(step.guard), ranges_[ways.size()],
                                       place ? " -- " + origin_of(place) : ""));
            text.add_updates(step, owner);
        }
        std::string initial = "TRUE";
        std::string next = fmt::format("( {}\n    )", fmt::join(ways, "\n    | "));
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            const data::TypePtr& type = model_.variables[i].type;
            const std::string& name = plan_.names.variable(i);
            initial += fmt::format("\n    & {} = {}", plan_.read(name, type), plan_.constant(type, model_.initial[i]));
            next += fmt::format("\n    & {} = case", plan_.read("next(" + name + ")", type));
            for (const RelationText::Change& change : text.changes(i)) {
                next += fmt::format("\n        {} : {};", is_among(change.steps), change.value);
            }
            next += fmt::format(" TRUE : {}; esac", plan_.read(name, type));
        }
        lines_.add("\nINIT {}\n\nTRANS\n    {}", initial, next);
        plan_.write_claims(lines_, plan_.spelling());
        plan_.artifact.files = {{as_identifier(job_.name) + ".smv", lines_.take()}};
        return std::move(plan_.artifact);
    }

  private:
    /// A word holds all values that are of any use.
    std::string constant(const data::TypePtr& type, data::Value value) const {
        const data::Value most = plan_.word_bits > 0 ? (data::Value{1} << (plan_.word_bits - 1)) - 1 : INT32_MAX;
        return plan_.constant(type, std::clamp(value, -most, most));
    }

    /// The inputs of a step are its open arguments and then its choices. All steps share the variables for choices.
    void name_inputs(std::size_t number, RelationText::Style& style) {
        const symbolic::Step& step = relation_.steps[number];
        const kernel::Command& command = model_.commands[step.rule];
        auto input = step.inputs.begin();
        for (std::size_t i = 0; i < command.arguments.size(); ++i) {
            if (command.arguments[i].op == data::Op::local) {
                const data::TypePtr& type = style.types[*input] = model_.actions[command.action].parameters[i];
                const std::string& value = style.variables[*input++] = plan_.moves[step.rule].arguments[i];
                ranges_[number] +=
                    plan_.word_bits > 0 && type->is_integer() ? " & " + plan_.is_in_range(value, *type) : "";
            }
        }
        for (std::size_t choice = 0; input != step.inputs.end(); ++input, ++choice) {
            if (choice == choices_.size()) {
                choices_.push_back({plan_.names.fresh(fmt::format("choice{}", choice + 1)), data::integer_type(0, 1)});
            }
            data::Variable& variable = choices_[choice];
            variable.type = data::integer_type(
                0, std::max(variable.type->high, relation_.terms[relation_.terms.variable(*input)].high));
            style.variables[*input] = plan_.read(variable.name, variable.type);
        }
    }

    /// NuSMV also computes what is of no use, so `within` must keep a divisor positive and a product small.
    RelationText::Style style() {
        RelationText::Style style{
            .formats = {"(!{})", "({} & {})", "({} | {})", "({} = {})", "({} < {})", "({} + {})", "({} - {})",
                        "({} * {})", "({} / {})", "({} mod {})", "({} ? {} : {})",
                        "({0} < {1} ? {1} : {0} > {2} ? {2} : {0})"},
            .constant = [this](const data::TypePtr& type, data::Value value) { return constant(type, value); },
            .define =
                [this](const std::string& wish, const std::string& text, bool) {
                    std::string name = plan_.names.fresh(wish);
                    lines_.add("DEFINE {} := {};", name, text);
                    return name;
                }};
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            style.variables.push_back(plan_.read(plan_.names.variable(i), model_.variables[i].type));
            style.types.push_back(model_.variables[i].type);
        }
        style.variables.resize(relation_.terms.variables());
        style.types.resize(relation_.terms.variables());
        for (std::size_t number = 0; number < relation_.steps.size(); ++number) {
            name_inputs(number, style);
        }
        return style;
    }

    void declare() {
        plan_.declare_inputs(lines_, choices_);
        plan_.declare_variables(lines_, "The state", 0, model_.variables.size());
        plan_.declare_constants(lines_);
        lines_.blank();
    }

    const Job& job_;
    SmvPlan plan_;
    kernel::Model model_;
    symbolic::Relation relation_;
    std::vector<std::string> ranges_;  // for each step, what it demands of arguments that are words
    std::vector<data::Variable> choices_;
    Lines lines_;
};

}  // namespace

Artifact to_flat_smv(const Job& job) { return FlatWriter(job).write(); }

}  // namespace lockstep::generate
