#include <map>

#include "generate/machine.hpp"
#include "generate/names.hpp"
#include "generate/shape.hpp"
#include "generate/spelling.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

constexpr Reserved aml_reserved{"true false nil if then else elsif end unless while do and or not in self"};

std::string_view type_of(const data::TypePtr& type) {
    return type == data::boolean_type() ? ":boolean" : type->is_integer() ? ":integer" : ":string";
}

/// A loop with an option for each step. An update has only assignments, so a choice is first put in a variable.
class AmlWriter {
  public:
    explicit AmlWriter(const Job& job)
        : job_(job), machine_(job.model), model_(machine_.model()), names_(model_, aml_reserved) {}

    Artifact write() {
        std::vector<std::string> options;
        std::ranges::transform(machine_.steps(), std::back_inserter(options),
                               [&](const Machine::Step& step) { return option(step); });
        lines_.add("# {}\n# No AML tool has checked this file.\n\ntimeout 0.5\nexternal 'controller'\n",
                   banner_of(job_));
        lines_.open("process('controller') {{");
        declare();
        lines_.open("repeat {{");
        for (std::size_t i = 0; i < options.size(); ++i) {
            const Location& location = machine_.steps()[i].location;
            lines_.open("o {{{}", location ? " # " + origin_of(location) : "");
            lines_.put(options[i]);
            lines_.close("}");
        }
        lines_.close("}");
        lines_.close("}");
        return {.files = {{as_identifier(job_.name) + ".aml", lines_.take()}}, .restoration = names_.restoration()};
    }

  private:
    const std::string& nth(std::vector<std::string>& names, std::string_view stem, std::size_t number) {
        while (names.size() <= number) {
            names.push_back(names_.fresh(fmt::format("{}{}", stem, names.size() + 1)));
        }
        return names[number];
    }

    void declare() {
        lines_.open("channel('controller') {{");
        for (std::size_t number = 0; number < model_.actions.size(); ++number) {
            const kernel::Action& action = model_.actions[number];
            std::vector<std::string> parameters;
            parameters.reserve(action.parameters.size());
            for (const data::TypePtr& type : action.parameters) {
                parameters.push_back(
                    fmt::format("'{}' => {}", nth(parameters_, "arg", parameters.size()), type_of(type)));
            }
            if (action.direction == lts::Direction::internal) {
                continue;
            }
            lines_.add("{} '{}'{}", action.direction == lts::Direction::output ? "response" : "stimulus",
                       names_.action(number),
                       parameters.empty() ? "" : fmt::format(", {{{}}}", fmt::join(parameters, ", ")));
        }
        lines_.close("}");
        lines_.blank();
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            const data::TypePtr& type = model_.variables[i].type;
            lines_.add("var '{}', {}, {}", names_.variable(i), type_of(type),
                       spelling_.constant(type, model_.initial[i]));
        }
        for (const auto& [name, type] : temporaries_) {
            lines_.add("var '{}', {}, {}", name, type_of(type), spelling_.constant(type, type->blank()));
        }
        std::ranges::for_each(tests_, [&](const std::string& test) { lines_.add("var '{}', :boolean, false", test); });
        lines_.blank();
    }

    /// `premise` says when the block runs, and is empty at the top.
    void flatten(const kernel::Block& block, const std::string& premise, std::size_t depth,
                 std::vector<std::string>& updates) {
        for (const kernel::Statement& statement : block) {
            if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
                const std::string& name = names_.variable(assign->variable);
                const std::string value = spelling_.operand(assign->value);
                updates.push_back(premise.empty() ? fmt::format("{} = {}", name, value)
                                                  : fmt::format("{0} = ({1}) ? {2} : {0}", name, premise, value));
                continue;
            }
            if (const auto* let = std::get_if<kernel::Let>(&statement)) {
                const std::string name = names_.fresh(fmt::format("value{}", temporaries_.size() + 1));
                temporaries_.emplace_back(locals_[let->local] = name, let->value.type);
                updates.push_back(fmt::format("{} = {}", name, spelling_.operand(let->value)));
                continue;
            }
            const auto& choice = std::get<kernel::If>(statement);
            const std::string test = nth(tests_, "test", depth);
            const std::string outer = premise.empty() ? "" : premise + " && ";
            updates.push_back(fmt::format("{} = {}", test, spelling_.operand(choice.condition)));
            flatten(choice.then_block, outer + test, depth + 1, updates);
            flatten(choice.else_block, fmt::format("{}!{}", outer, test), depth + 1, updates);
            if (depth == 0) {  // so that the choices do not add states
                std::ranges::for_each(tests_, [&](const std::string& used) { updates.push_back(used + " = false"); });
            }
        }
    }

    std::string bounds(const std::string& name, const data::TypePtr& type) const {
        if (type->is_integer()) {
            return fmt::format(" && {0} >= {1} && {0} <= {2}", name, type->low, type->high);
        }
        std::vector<std::string> tests(type->size());
        for (data::Value value = 0; value <= type->high; ++value) {
            tests[value] = fmt::format("{} == {}", name, spelling_.constant(type, value));
        }
        return fmt::format(" && ({})", fmt::join(tests, " || "));
    }

    std::string option(const Machine::Step& step) {
        if (machine_.is_internal(step) || contains<kernel::Choose>(step.body)) {
            refuse(step.location, "aml", machine_.is_internal(step) ? "internal steps" : "a choice within one step",
                   "only the forms that published AML models have are written");
        }
        std::string arguments;
        for (std::size_t i = 0; i < step.arguments.size(); ++i) {
            const std::string name = nth(parameters_, "arg", i);
            if (const data::Expr& argument = step.arguments[i]; argument.op != data::Op::local) {
                arguments += fmt::format(" && {} == {}", name, spelling_.operand(argument));
            } else {
                locals_[argument.value] = name;
                arguments += bounds(name, step.locals[argument.value]);
            }
        }
        const std::string constraint =
            spelling_.operand(written_out(machine_.whole_guard(step), step.prelude, step.location)) + arguments;
        const kernel::Block block = machine_.whole_body(step);
        std::vector<std::string> updates;
        const std::size_t earlier = temporaries_.size();
        flatten(block, "", 0, updates);
        for (const auto& [name, type] : std::span(temporaries_).subspan(earlier)) {
            updates.push_back(fmt::format("{} = {}", name, spelling_.constant(type, type->blank())));
        }
        return fmt::format("{} '{}',\n{:16}constraint: '{}',\n{:16}update: '{}'",
                           machine_.is_command(step) ? "receive" : "send", names_.action(step.action.value()), "",
                           constraint, "", fmt::join(updates, ";\n" + std::string(25, ' ')));
    }

    const Job& job_;
    Machine machine_;
    const kernel::Model& model_;
    Names names_;
    Spelling spelling_{{.divisor = "({0} < {1} ? {1} : {0})"},
                       [this](std::size_t number) { return names_.variable(number); },
                       [this](const data::TypePtr& type, data::Value value) {
                           const std::string name = names_.constant(type, value);
                           return type == data::boolean_type() || type->is_integer() ? name : '"' + name + '"';
                       },
                       [this](std::size_t number) { return locals_.at(number); }};
    std::map<std::size_t, std::string> locals_;  // of the step at hand
    std::vector<std::pair<std::string, data::TypePtr>> temporaries_;
    std::vector<std::string> tests_;  // for each depth of choices
    std::vector<std::string> parameters_;
    Lines lines_;
};

}  // namespace

Artifact to_aml(const Job& job) { return AmlWriter(job).write(); }

}  // namespace lockstep::generate
