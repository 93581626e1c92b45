#include "generate/machine.hpp"
#include "generate/names.hpp"
#include "generate/spelling.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

constexpr Reserved reserved{"true false nil if then else elsif end unless while do and or not in self"};

std::string_view type_of(const data::TypePtr& type) { return type == data::boolean_type() ? ":boolean" : ":string"; }

/// A loop with an option for each step. An update has only assignments, so a choice is first put in a variable.
class AmlWriter {
  public:
    explicit AmlWriter(const Job& job)
        : job_(job), machine_(job.model), model_(machine_.model()), names_(model_, reserved) {}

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

    std::string option(const Machine::Step& step) {
        std::string constraint = spelling_.operand(machine_.whole_guard(step));
        for (std::size_t i = 0; i < step.arguments.size(); ++i) {
            constraint += fmt::format(" && {} == {}", nth(parameters_, "arg", i), spelling_.operand(step.arguments[i]));
        }
        std::vector<std::string> updates;
        flatten(step.body, "", 0, updates);
        return fmt::format("{} '{}',\n{:16}constraint: '{}',\n{:16}update: '{}'",
                           machine_.is_input(step) ? "receive" : "send", names_.action(step.action.value()), "",
                           constraint, "", fmt::join(updates, ";\n" + std::string(25, ' ')));
    }

    const Job& job_;
    Machine machine_;
    const kernel::Model& model_;
    Names names_;
    Spelling spelling_{{},
                       [this](std::size_t number) { return names_.variable(number); },
                       [this](const data::TypePtr& type, data::Value value) {
                           const std::string& name = names_.value(type, value);
                           return type == data::boolean_type() ? name : '"' + name + '"';
                       }};
    std::vector<std::string> tests_;  // for each depth of choices
    std::vector<std::string> parameters_;
    Lines lines_;
};

}  // namespace

Artifact to_aml(const Job& job) { return AmlWriter(job).write(); }

}  // namespace lockstep::generate
