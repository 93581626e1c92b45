#include "generate/poosl.hpp"

#include "generate/shape.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

/// In braces, assignments take one step together.
void write_atomic(Lines& lines, const std::vector<std::string>& assignments, std::string_view end) {
    if (assignments.size() == 1) {
        lines.add("{}{}", assignments.front(), end);
    } else if (!assignments.empty()) {
        lines.open("{{");
        for (const std::string& assignment : assignments) {
            lines.add("{}{}", assignment, &assignment == &assignments.back() ? "" : ";");
        }
        lines.close(fmt::format("}}{}", end));
    }
}

class HandlerWriter {
  public:
    HandlerWriter(const kernel::Model& model, const Names& names, Lines& lines)
        : model_(model), names_(names), spelling_(poosl_spelling(names)), lines_(lines) {}

    void write_choice() {
        const bool has_choice = model_.commands.size() > 1;
        for (const kernel::Command& command : model_.commands) {
            lines_.open("{}// {}",
                        !has_choice                            ? ""
                        : &command == &model_.commands.front() ? "sel "
                                                               : "or ",
                        origin_of(command.location));
            lines_.add("[{}] In?{}();", spelling_.whole(command.guard), names_.action(command.action));
            write_block(command.body, has_choice ? "" : ";");
            lines_.close();
        }
        if (has_choice || model_.commands.empty()) {
            lines_.put(has_choice ? "les;" : "[false] skip;");
        }
        lines_.put("Handle()()");
    }

  private:
    void write_block(const kernel::Block& block, std::string_view last_end) {
        std::vector<std::string> assignments;
        for (const kernel::Statement& statement : block) {
            const std::string_view end = &statement == &block.back() ? last_end : ";";
            if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
                assignments.push_back(
                    fmt::format("{} := {}", names_.variable(assign->variable), spelling_.whole(assign->value)));
                continue;
            }
            write_atomic(lines_, std::exchange(assignments, {}), ";");
            if (const auto* choice = std::get_if<kernel::If>(&statement)) {
                lines_.open("if {} then", spelling_.whole(choice->condition));
                write_block(choice->then_block, "");
                if (!choice->else_block.empty()) {
                    lines_.between("else");
                    write_block(choice->else_block, "");
                }
                lines_.close(fmt::format("fi{}", end));
            } else {
                const auto& emit = std::get<kernel::Emit>(statement);
                lines_.add("Out!{}({}){}", names_.action(emit.action), fmt::join(spelling_.list(emit.arguments), ", "),
                           end);
            }
        }
        write_atomic(lines_, assignments, last_end);
        if (block.empty()) {
            lines_.add("skip{}", last_end);
        }
    }

    const kernel::Model& model_;
    const Names& names_;
    Spelling spelling_;
    Lines& lines_;
};

void declare(Lines& lines, const kernel::Model& model, const Names& names, std::span<const std::string> temporaries) {
    std::vector<std::string> messages;
    for (std::size_t number = 0; number < model.actions.size(); ++number) {
        const kernel::Action& action = model.actions[number];
        std::vector<std::string_view> types(action.parameters.size());
        std::ranges::transform(action.parameters, types.begin(), poosl_type);
        if (action.direction != lts::Direction::internal) {
            messages.push_back(fmt::format("{}{}({})", action.direction == lts::Direction::output ? "Out!" : "In?",
                                           names.action(number), fmt::join(types, ", ")));
        }
    }
    std::vector<std::string> variables;
    variables.reserve(model.variables.size() + temporaries.size());
    for (std::size_t i = 0; i < model.variables.size(); ++i) {
        variables.push_back(fmt::format("{} : {}", names.variable(i), poosl_type(model.variables[i].type)));
    }
    variables.insert(variables.end(), temporaries.begin(), temporaries.end());
    lines.add("ports\n    In, Out\nmessages\n    {}\nvariables\n    {}\ninit\n    Start()()",
              fmt::join(messages, ",\n    "), fmt::join(variables, ",\n    "));
}

}  // namespace

std::string_view poosl_type(const data::TypePtr& type) {
    return type == data::boolean_type() ? "Boolean" : type->is_integer() ? "Integer" : "String";
}

Spelling poosl_spelling(const Names& names) {
    return {{.conjunction = "&",
             .disjunction = "|",
             .equal = "=",
             .conditional = "(if {} then {} else {} fi)",
             .modulo = "{} modulo({})",
             .divisor = "({0} max({1}))"},
            [&names](std::size_t number) { return names.variable(number); },
            [&names](const data::TypePtr& type, data::Value value) {
                const std::string name = names.constant(type, value);
                return type == data::boolean_type() || type->is_integer() ? name : '"' + name + '"';
            }};
}

Artifact poosl_system(const Job& job, const kernel::Model& model, const Names& names,
                      std::span<const std::string> temporaries, const std::function<void(Lines&)>& write_handle) {
    Lines lines;
    lines.add("// {}\n\nprocess class Controller()", banner_of(job));
    declare(lines, model, names, temporaries);
    lines.open("methods");
    lines.open("Start()()");
    const Spelling spelling = poosl_spelling(names);
    std::vector<std::string> initial;
    initial.reserve(model.variables.size());
    for (std::size_t i = 0; i < model.variables.size(); ++i) {
        initial.push_back(
            fmt::format("{} := {}", names.variable(i), spelling.constant(model.variables[i].type, model.initial[i])));
    }
    write_atomic(lines, initial, ";");
    lines.put("Handle()()");
    lines.between("\n    Handle()()");
    write_handle(lines);
    lines.close();
    lines.close(
        "\nsystem\ninstances\n    controller : Controller()\nchannels\n    { controller.In }\n    { controller.Out }");
    return {.files = {{as_identifier(job.name) + ".poosl", lines.take()}}, .restoration = names.restoration()};
}

Artifact to_poosl(const Job& job) {
    if (!is_handler(job.model)) {
        return poosl_in_steps(job);
    }
    const Names names(job.model, poosl_words);
    return poosl_system(job, job.model, names, {},
                        [&](Lines& lines) { HandlerWriter(job.model, names, lines).write_choice(); });
}

}  // namespace lockstep::generate
