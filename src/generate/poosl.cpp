#include "generate/names.hpp"
#include "generate/spelling.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

constexpr Reserved reserved{
    "abort and case channels class cluster currentTime data default delay do else extends false fi if import importlib "
    "init instances interrupt les messages methods native new nil od or par ports process rap return sel self skip "
    "switch system then true variables while with Boolean String Integer In Out Start Handle Controller controller"};

/// POOSL has no enumerations, so their values are strings.
class PooslWriter {
  public:
    explicit PooslWriter(const Job& job) : job_(job), model_(job.model), names_(job.model, reserved) {}

    Artifact write() {
        lines_.add("// {}\n\nprocess class Controller()", banner_of(job_));
        declare();
        lines_.open("methods");
        lines_.open("Start()()");
        std::vector<std::string> initial;
        initial.reserve(model_.variables.size());
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            initial.push_back(fmt::format("{} := {}", names_.variable(i),
                                          spelling_.constant(model_.variables[i].type, model_.initial[i])));
        }
        write_atomic(initial, ";");
        lines_.put("Handle()()");
        lines_.between("\n    Handle()()");
        write_choice();
        lines_.close();
        lines_.close(
            "\nsystem\ninstances\n    controller : Controller()\nchannels\n    { controller.In }\n    { controller.Out "
            "}");
        return {.files = {{as_identifier(job_.name) + ".poosl", lines_.take()}}, .restoration = names_.restoration()};
    }

  private:
    static std::string_view type(const data::TypePtr& type) {
        return type == data::boolean_type() ? "Boolean" : "String";
    }

    void declare() {
        std::vector<std::string> messages;
        for (std::size_t number = 0; number < model_.actions.size(); ++number) {
            const kernel::Action& action = model_.actions[number];
            std::vector<std::string_view> types(action.parameters.size());
            std::ranges::transform(action.parameters, types.begin(), type);
            messages.push_back(fmt::format("{}{}({})", action.direction == lts::Direction::output ? "Out!" : "In?",
                                           names_.action(number), fmt::join(types, ", ")));
        }
        std::vector<std::string> variables;
        variables.reserve(model_.variables.size());
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            variables.push_back(fmt::format("{} : {}", names_.variable(i), type(model_.variables[i].type)));
        }
        lines_.add("ports\n    In, Out\nmessages\n    {}\nvariables\n    {}\ninit\n    Start()()",
                   fmt::join(messages, ",\n    "), fmt::join(variables, ",\n    "));
    }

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

    /// In braces, assignments take one step together.
    void write_atomic(const std::vector<std::string>& assignments, std::string_view end) {
        if (assignments.size() == 1) {
            lines_.add("{}{}", assignments.front(), end);
        } else if (!assignments.empty()) {
            lines_.open("{{");
            for (const std::string& assignment : assignments) {
                lines_.add("{}{}", assignment, &assignment == &assignments.back() ? "" : ";");
            }
            lines_.close(fmt::format("}}{}", end));
        }
    }

    void write_block(const kernel::Block& block, std::string_view last_end) {
        std::vector<std::string> assignments;
        for (const kernel::Statement& statement : block) {
            const std::string_view end = &statement == &block.back() ? last_end : ";";
            if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
                assignments.push_back(
                    fmt::format("{} := {}", names_.variable(assign->variable), spelling_.whole(assign->value)));
                continue;
            }
            write_atomic(std::exchange(assignments, {}), ";");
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
        write_atomic(assignments, last_end);
        if (block.empty()) {
            lines_.add("skip{}", last_end);
        }
    }

    const Job& job_;
    const kernel::Model& model_;
    Names names_;
    Spelling spelling_{{"&", "|", "="},
                       [this](std::size_t number) { return names_.variable(number); },
                       [this](const data::TypePtr& type, data::Value value) {
                           const std::string& name = names_.value(type, value);
                           return type == data::boolean_type() ? name : '"' + name + '"';
                       }};
    Lines lines_;
};

}  // namespace

Artifact to_poosl(const Job& job) { return PooslWriter(job).write(); }

}  // namespace lockstep::generate
