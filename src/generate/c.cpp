#include "generate/c_family.hpp"
#include "generate/program.hpp"
#include "generate/shape.hpp"
#include "generate/spelling.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

class CWriter {
  public:
    explicit CWriter(const Job& job)
        : job_(job), model_(job.model), stem_(stem_of(job)), names_(job.model, c_family_words) {
        for (std::size_t action = 0; action < model_.actions.size(); ++action) {
            if (model_.actions[action].direction == lts::Direction::output) {
                outputs_.push_back(action);
            }
        }
    }

    Artifact write() { return {.files = {{stem_ + ".c", source()}, {stem_ + ".h", header()}, {"main.c", adapter()}}}; }

  private:
    std::string exported(std::string_view name) const { return fmt::format("{}_{}", stem_, name); }
    std::string type(const data::TypePtr& type) const {
        return type == data::boolean_type() ? "bool" : exported(names_.type(type));
    }

    std::string step_heading() const {
        return fmt::format("bool {0}_step({0}_state *self, {0}_input input, {0}_answer *answer)", stem_);
    }

    void declare_outputs() {
        lines_.open("typedef enum {{");
        for (const std::size_t action : outputs_) {
            lines_.add("{},", exported(names_.action(action)));
        }
        lines_.add("{}_emit /* how many there are */", stem_);
        lines_.close(fmt::format("}} {}_emission_kind;", stem_));
        lines_.blank();
        lines_.open("typedef struct {{");
        lines_.add("{}_emission_kind kind;", stem_);
        lines_.open("union {{");
        for (const std::size_t action : outputs_) {
            std::string members;
            for (std::size_t i = 0; const data::TypePtr& parameter : model_.actions[action].parameters) {
                members += fmt::format("{} arg{}; ", type(parameter), ++i);
            }
            if (!members.empty()) {
                lines_.add("struct {{ {}}} {};", members, names_.action(action));
            }
        }
        lines_.put("char unused;");
        lines_.close("} as;");
        lines_.close(fmt::format("}} {}_emission;", stem_));
        lines_.blank();
        lines_.put("/* The outputs that one input causes, in order. */");
        lines_.open("typedef struct {{");
        lines_.put("unsigned count;");
        lines_.add("{}_emission outputs[{}];", stem_, std::max<std::size_t>(1, kernel::most_pending(model_)));
        lines_.close(fmt::format("}} {}_answer;", stem_));
    }

    std::string header() {
        lines_.add("/* {0} */\n#ifndef {1}_H\n#define {1}_H\n\n#include <stdbool.h>\n", banner_of(job_), stem_);
        lines_.put("#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
        for (const data::TypePtr& enumeration : names_.enumerations()) {
            lines_.add("typedef enum {{ {0}_{1} }} {2};", stem_,
                       fmt::join(names_.values(enumeration), ", " + stem_ + "_"), type(enumeration));
        }
        lines_.blank();
        lines_.open("typedef struct {{");
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            lines_.add("{} {};", type(model_.variables[i].type), names_.variable(i));
        }
        if (model_.variables.empty()) {
            lines_.put("char unused;");
        }
        lines_.close(fmt::format("}} {}_state;", stem_));
        lines_.blank();
        lines_.open("typedef enum {{");
        for (const kernel::Command& command : model_.commands) {
            lines_.add("{},", exported(names_.action(command.action)));
        }
        lines_.add("{}_inputs /* how many there are */", stem_);
        lines_.close(fmt::format("}} {}_input;", stem_));
        lines_.blank();
        declare_outputs();
        lines_.add("\nvoid {0}_init({0}_state *self);\n", stem_);
        lines_.put("/* Returns false, with the state as it was and no outputs, if the input is not enabled. */");
        lines_.add("{};\n\n#ifdef __cplusplus\n}}\n#endif\n\n#endif", step_heading());
        return lines_.take();
    }

    void emit(const kernel::Emit& output) {
        const std::string& name = names_.action(output.action);
        for (std::size_t i = 0; const std::string& argument : spelling_.list(output.arguments)) {
            lines_.add("next->as.{}.arg{} = {};", name, ++i, argument);
        }
        lines_.add("next++->kind = {};", exported(name));
    }

    std::string source() {
        lines_.add("/* {} */\n#include \"{}.h\"\n", banner_of(job_), stem_);
        lines_.open("void {0}_init({0}_state *self) {{", stem_);
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            lines_.add("{} = {};", spelling_.variable(i),
                       spelling_.constant(model_.variables[i].type, model_.initial[i]));
        }
        if (model_.variables.empty()) {
            lines_.put("self->unused = 0;");
        }
        lines_.close("}");
        lines_.blank();
        lines_.put(allow_tautologies);
        lines_.open("{} {{", step_heading());
        lines_.add("{}_emission *next = answer->outputs;", stem_);
        lines_.put("(void)self;");
        lines_.put("switch (input) {");
        for (const kernel::Command& command : model_.commands) {
            lines_.open("case {}: /* {} */", exported(names_.action(command.action)), origin_of(command.location));
            lines_.open("if (!{}) {{", spelling_.operand(command.guard));
            lines_.put("break;");
            lines_.close("}");
            write_block(lines_, command.body, spelling_, {.emit = [&](const kernel::Emit& output) { emit(output); }});
            lines_.put("answer->count = (unsigned)(next - answer->outputs);");
            lines_.put("return true;");
            lines_.close();
        }
        lines_.open("default:");
        lines_.put("(void)next;");
        lines_.close("}");
        lines_.put("answer->count = 0;");
        lines_.put("return false;");
        lines_.close("}");
        lines_.put(end_of_tautologies);
        return lines_.take();
    }

    std::string adapter() {
        lines_.add("/* {} */\n/* It speaks Lockstep's adapter protocol on the standard streams. */", banner_of(job_));
        lines_.add("#include \"{}.h\"\n\n#include <stdio.h>\n#include <string.h>\n", stem_);
        write_label_tables(lines_, job_, names_);
        lines_.blank();
        lines_.open("static bool give({}_state *self, int input) {{", stem_);
        lines_.add("{}_answer answer;", stem_);
        lines_.add("const bool is_enabled = {0}_step(self, ({0}_input)input, &answer);", stem_);
        lines_.open("for (unsigned i = 0; i < answer.count; ++i) {{");
        for (const std::size_t action : outputs_) {
            std::vector<std::string> arguments;
            for (std::size_t i = 1; i <= model_.actions[action].parameters.size(); ++i) {
                arguments.push_back(fmt::format("answer.outputs[i].as.{}.arg{}", names_.action(action), i));
            }
            lines_.open("if (answer.outputs[i].kind == {}) {{", exported(names_.action(action)));
            lines_.add("print_{}({});", names_.action(action), fmt::join(arguments, ", "));
            lines_.close("}");
        }
        lines_.close("}");
        lines_.put("return is_enabled;");
        lines_.close("}");
        const std::string reset = fmt::format("{}_init(&state);", stem_);
        write_adapter_main(lines_, job_, fmt::format("{}_state state;\n    {}", stem_, reset), reset,
                           "give(&state, i)");
        return lines_.take();
    }

    const Job& job_;
    const kernel::Model& model_;
    std::string stem_;
    Names names_;
    std::vector<std::size_t> outputs_;
    Spelling spelling_{{},
                       [this](std::size_t number) { return "self->" + names_.variable(number); },
                       [this](const data::TypePtr& type, data::Value value) {
                           const std::string& name = names_.value(type, value);
                           return type == data::boolean_type() ? name : exported(name);
                       },
                       {},
                       foregone_conclusion};
    Lines lines_;
};

}  // namespace

Artifact to_c(const Job& job) {
    return is_handler(job.model) ? CWriter(job).write() : to_program(job, Program::Language::c);
}

}  // namespace lockstep::generate
