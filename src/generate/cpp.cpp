#include "generate/c_family.hpp"
#include "generate/program.hpp"
#include "generate/shape.hpp"
#include "generate/spelling.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

class CppWriter {
  public:
    explicit CppWriter(const Job& job)
        : job_(job),
          model_(job.model),
          stem_(stem_of(job)),
          space_(stem_ + "_model"),
          names_(job.model, c_family_words) {}

    Artifact write() { return {.files = {{stem_ + ".hpp", header()}, {"main.cpp", adapter()}}}; }

  private:
    std::string type(const data::TypePtr& type) const {
        return type == data::boolean_type() ? "bool" : names_.type(type);
    }

    /// Calls `write` with the name of each output and its parameters.
    void for_each_output(const std::string& scope,
                         const std::function<void(const std::string&, const std::vector<std::string>&)>& write) const {
        for (std::size_t action = 0; action < model_.actions.size(); ++action) {
            std::vector<std::string> parameters;
            for (const data::TypePtr& parameter : model_.actions[action].parameters) {
                parameters.push_back(fmt::format("{}{} arg{}", parameter == data::boolean_type() ? "" : scope,
                                                 type(parameter), parameters.size() + 1));
            }
            if (model_.actions[action].direction == lts::Direction::output) {
                write(names_.action(action), parameters);
            }
        }
    }

    void write_inputs() {
        const auto emit = [&](const kernel::Emit& output) {
            lines_.add("outputs_->{}({});", names_.action(output.action),
                       fmt::join(spelling_.list(output.arguments), ", "));
        };
        for (const kernel::Command& command : model_.commands) {
            lines_.blank();
            lines_.add("// {}", origin_of(command.location));
            lines_.open("bool {}() {{", names_.action(command.action));
            lines_.open("if (!{}) {{", spelling_.operand(command.guard));
            lines_.put("return false;");
            lines_.close("}");
            write_block(lines_, command.body, spelling_, {.emit = emit});
            lines_.put("return true;");
            lines_.close("}");
        }
        lines_.blank();
        lines_.open("bool step(Input input) {{");
        lines_.put("switch (input) {");
        for (const kernel::Command& command : model_.commands) {
            lines_.add("case Input::{0}: return this->{0}();", names_.action(command.action));
        }
        lines_.put("}");
        lines_.put("return false;");
        lines_.close("}");
    }

    std::string header() {
        lines_.add("// {}\n#pragma once\n\nnamespace {} {{\n", banner_of(job_), space_);
        for (const data::TypePtr& enumeration : names_.enumerations()) {
            lines_.add("enum class {} {{ {} }};", type(enumeration), fmt::join(names_.values(enumeration), ", "));
        }
        lines_.blank();
        lines_.open("enum class Input {{");
        for (const kernel::Command& command : model_.commands) {
            lines_.add("{},", names_.action(command.action));
        }
        lines_.close("};\n");
        lines_.open("struct State {{");
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            const data::TypePtr& declared = model_.variables[i].type;
            lines_.add("{} {} = {};", type(declared), names_.variable(i),
                       spelling_.constant(declared, model_.initial[i]));
        }
        lines_.close("};\n");
        lines_.put(
            "// Gets the outputs while an input is handled. It must not give the controller an input from there.");
        lines_.open("struct Outputs {{");
        lines_.put("virtual ~Outputs() = default;");
        for_each_output("", [&](const std::string& name, const std::vector<std::string>& parameters) {
            lines_.add("virtual void {}({}) = 0;", name, fmt::join(parameters, ", "));
        });
        lines_.close("};\n");
        lines_.put(allow_tautologies);
        lines_.put("// Each input returns false, and does nothing, if it is not enabled.");
        lines_.open("class Controller {{\npublic:");
        lines_.put("explicit Controller(Outputs& outputs) : outputs_(&outputs) {}\n");
        lines_.put("const State& state() const { return state_; }");
        write_inputs();
        lines_.between("\nprivate:");
        lines_.put("[[maybe_unused]] Outputs* outputs_;");
        lines_.put("State state_;");
        lines_.close("};");
        lines_.put(end_of_tautologies);
        lines_.add("\n}}  // namespace {}", space_);
        return lines_.take();
    }

    std::string adapter() {
        lines_.add("// {}\n// It speaks Lockstep's adapter protocol on the standard streams.", banner_of(job_));
        lines_.add("#include \"{}.hpp\"\n\n#include <stdio.h>\n#include <string.h>\n", stem_);
        write_label_tables(lines_, job_, names_);
        lines_.blank();
        lines_.open("struct Printer : {}::Outputs {{", space_);
        for_each_output(space_ + "::", [&](const std::string& name, const std::vector<std::string>& parameters) {
            std::vector<std::string> arguments;
            for (std::size_t i = 1; i <= parameters.size(); ++i) {
                arguments.push_back(fmt::format("static_cast<int>(arg{})", i));
            }
            lines_.open("void {}({}) override {{", name, fmt::join(parameters, ", "));
            lines_.add("::print_{}({});", name, fmt::join(arguments, ", "));
            lines_.close("}");
        });
        lines_.close("};");
        write_adapter_main(lines_, job_,
                           fmt::format("Printer printer;\n    {}::Controller controller(printer);", space_),
                           fmt::format("controller = {}::Controller(printer);", space_),
                           fmt::format("controller.step(static_cast<{}::Input>(i))", space_));
        return lines_.take();
    }

    const Job& job_;
    const kernel::Model& model_;
    std::string stem_;
    std::string space_;
    Names names_;
    Spelling spelling_{{},
                       [this](std::size_t number) { return "state_." + names_.variable(number); },
                       [this](const data::TypePtr& type, data::Value value) {
                           return (type == data::boolean_type() ? "" : names_.type(type) + "::") +
                                  names_.value(type, value);
                       },
                       {},
                       foregone_conclusion};
    Lines lines_;
};

}  // namespace

Artifact to_cpp(const Job& job) {
    return is_handler(job.model) ? CppWriter(job).write() : to_program(job, Program::Language::cpp);
}

}  // namespace lockstep::generate
