#include "generate/program.hpp"

#include <absl/strings/ascii.h>

#include "generate/program_functions.hpp"
#include "generate/shape.hpp"

namespace lockstep::generate {
namespace {

/// What the standard headers may declare or define.
bool may_be_standard(std::string_view name) {
    return name.ends_with("_t") || name.starts_with("SEEK_") || name.starts_with("EXIT_") || name.starts_with("L_") ||
           (std::ranges::none_of(name, absl::ascii_islower) &&
            (name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_WIDTH") || name.ends_with("_C")));
}

Reserved reserved() {
    static const std::string words = fmt::format(
        "{} {} controller outputs status Status at_rest refused busy failed settle elapse deliver restart fail fault "
        "fault_ count_ pending_ nth earlier is_timeless is_settled is_busy_ Printer milliseconds self context",
        c_family_words.words, step_limit_macro);
    return {words, may_be_standard};
}

/// A model's expressions may be beyond doubt to a compiler, which then also finds their parts unused.
constexpr std::string_view allowances = R"(#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#endif
)";

class ProgramWriter {
  public:
    ProgramWriter(const Job& job, Program::Language language)
        : program_(job, language), model_(program_.model), stem_(program_.stem), functions_(program_, lines_) {}

    Artifact write() {
        if (!program_.is_c) {
            return {.files = {{stem_ + ".hpp", cpp_header()}, {"main.cpp", adapter_for(program_)}}};
        }
        return {.files = {{stem_ + ".c", c_source()}, {stem_ + ".h", c_header()}, {"main.c", adapter_for(program_)}}};
    }

  private:
    void declare_limit() {
        lines_.put("/* How many internal steps one call may take. */");
        lines_.add("#ifndef {0}\n#define {0} 100000\n#endif\n", step_limit_macro);
    }

    /// Calls `write_members` between the braces of a type, which has the first name in C and the second in C++.
    void declare(bool is_enumeration, std::string_view in_c, std::string_view in_cpp,
                 const std::function<void()>& write_members) {
        if (program_.is_c) {
            lines_.open("typedef {} {{", is_enumeration ? "enum" : "struct");
        } else {
            lines_.open("{} {} {{", is_enumeration ? "enum class" : "struct", in_cpp);
        }
        write_members();
        lines_.close(program_.is_c ? fmt::format("}} {};\n", program_.exported(in_c)) : "};\n");
    }

    void declare_member(const std::string& text, const std::string& name, const std::string& original) {
        lines_.put(name == original ? text : fmt::format("{} /* {} */", text, remark_on(original)));
    }

    void declare_types() {
        const Names& names = program_.names;
        for (const data::TypePtr& type : names.enumerations()) {
            declare(true, names.type(type), names.type(type), [&] {
                for (std::size_t i = 0; const std::string& value : names.values(type)) {
                    declare_member(program_.exported(value) + ",", value, type->names[i++]);
                }
            });
        }
        declare(false, "state", "State", [&] {
            for (std::size_t i = 0; const data::Variable& variable : model_.variables) {
                const data::Type& type = *variable.type;
                const std::string& name = names.variable(i++);
                declare_member(fmt::format("{} {};", program_.type(variable.type), name), name,
                               type.is_integer() ? fmt::format("{}: {}", variable.name, type.name) : variable.name);
            }
            if (model_.variables.empty()) {
                lines_.put("char unused;");
            }
        });
        declare(true, "status", "Status", [&] {
            lines_.add("{}, /* it waits for an input, or for time to pass */", program_.exported("at_rest"));
            lines_.add("{}, /* the input is not enabled or has data out of range, and nothing was done */",
                       program_.exported("refused"));
            lines_.add("{}, /* it has taken {} internal steps, and may have more */", program_.exported("busy"),
                       step_limit_macro);
            lines_.add("{} /* a step had an error, which 'fault' tells, and only 'init' helps */",
                       program_.exported("failed"));
        });
        lines_.add("/* Gets the outputs, in order, and must not call the controller from there.{} */",
                   program_.is_c ? " A member may be null." : "");
        declare(false, "outputs", "Outputs", [&] { declare_outputs(); });
    }

    void declare_outputs() {
        const std::vector<std::size_t> outputs = program_.actions(lts::Direction::output);
        if (!program_.is_c || outputs.empty()) {
            lines_.put(program_.is_c ? "char unused;" : "virtual ~Outputs() = default;");
        }
        for (const std::size_t action : outputs) {
            std::vector<std::string> parameters = program_.parameters(action);
            parameters.insert(parameters.begin(), program_.is_c ? 1 : 0, "void *context");
            lines_.add(fmt::runtime(program_.is_c ? "void (*{})({});" : "virtual void {}({}) = 0;"),
                       program_.names.action(action), fmt::join(parameters, ", "));
        }
    }

    void declare_fields() {
        const std::string_view end = program_.is_c ? "" : "_";
        const std::string_view zero = program_.is_c ? "" : "_{}";
        lines_.add("const char *fault{}; /* the place and the kind of the error, once there is one */", zero);
        lines_.add("bool is_busy{};", zero);
        lines_.add("unsigned count{}; /* of the outputs of the step at hand */", zero);
        lines_.add("struct {{ int kind; int64_t arguments[{}]; }} pending{}[{}]{};",
                   std::max<std::size_t>(1, program_.arguments.size()), end,
                   std::max<std::size_t>(1, kernel::most_pending(model_)), program_.is_c ? "" : "{}");
    }

    std::string c_header() {
        lines_.add("/* {0} */\n#ifndef {1}_H\n#define {1}_H\n\n#include <stdbool.h>\n#include <stdint.h>\n",
                   banner_of(program_.job), stem_);
        lines_.put("#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
        declare_types();
        declare(false, "controller", {}, [&] {
            lines_.add("{}_state state;", stem_);
            lines_.add("const {}_outputs *outputs;", stem_);
            lines_.put("void *context;");
            declare_fields();
        });
        functions_.write_prototypes();
        lines_.put("#ifdef __cplusplus\n}\n#endif\n\n#endif");
        return lines_.take();
    }

    std::string c_source() {
        lines_.add("/* {} */\n#include \"{}.h\"\n", banner_of(program_.job), stem_);
        declare_limit();
        lines_.put(allowances);
        functions_.write_private();
        functions_.write_public();
        lines_.put(end_of_tautologies.substr(1));
        return lines_.take();
    }

    std::string cpp_header() {
        lines_.add("// {}\n#pragma once\n\n#include <stdint.h>\n", banner_of(program_.job));
        declare_limit();
        lines_.add("namespace {}_model {{\n", stem_);
        declare_types();
        lines_.put(allowances);
        lines_.open("class Controller {{\npublic:");
        lines_.put("explicit Controller(Outputs& outputs) : outputs_(&outputs) { init(); }\n");
        lines_.put("const State& state() const { return state_; }");
        lines_.put("const char *fault() const { return fault_; }\n");
        functions_.write_public();
        lines_.between("private:");
        functions_.write_private();
        lines_.put("[[maybe_unused]] Outputs *outputs_;");
        lines_.put("State state_{};");
        declare_fields();
        lines_.close("};");
        lines_.put(end_of_tautologies);
        lines_.add("\n}}  // namespace {}_model", stem_);
        return lines_.take();
    }

    Program program_;
    const kernel::Model& model_;
    const std::string& stem_;
    Lines lines_;
    ProgramFunctions functions_;
};

}  // namespace

Program::Program(const Job& given, Language language)
    : job(given),
      is_c(language == Language::c),
      model(tidied(given.model)),
      stem(stem_of(given)),
      names(model, reserved()) {
    if (model.traits.guessed) {
        refuse({}, is_c ? "c" : "cpp", "a model with unknowns",
               "a program would have to guess what the model leaves open; the warnings list those parts");
    }
    for (const kernel::Action& action : model.actions) {
        while (arguments.size() < action.parameters.size()) {
            arguments.push_back(names.fresh(fmt::format("arg{}", arguments.size() + 1)));
        }
    }
}

std::string Program::exported(std::string_view name) const {
    return is_c ? fmt::format("{}_{}", stem, name) : std::string(name);
}

std::string Program::type(const data::TypePtr& type) const {
    if (type->is_integer()) {
        return fits_32_bits(*type) ? "int32_t" : "int64_t";
    }
    return type == data::boolean_type() ? "bool" : exported(names.type(type));
}

std::string Program::constant(const data::TypePtr& type, data::Value value) const {
    std::string name = names.constant(type, value);
    if (type->is_integer() || type == data::boolean_type()) {
        return name;
    }
    return is_c ? exported(name) : names.type(type) + "::" + name;
}

/// Without a name, the type.
std::string Program::status(std::string_view name) const {
    if (name.empty()) {
        return is_c ? exported("status") : "Status";
    }
    return is_c ? exported(name) : fmt::format("Status::{}", name);
}

std::string Program::cast(std::string_view type, std::string_view value) const {
    return fmt::format(fmt::runtime(is_c ? "({}){}" : "static_cast<{}>({})"), type, value);
}

std::vector<std::string> Program::parameters(std::size_t action, std::string_view scope) const {
    std::vector<std::string> all(model.actions[action].parameters.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        const data::TypePtr& declared = model.actions[action].parameters[i];
        const bool is_built_in = declared->is_integer() || declared == data::boolean_type();
        all[i] = fmt::format("{}{} {}", is_built_in ? "" : scope, type(declared), arguments[i]);
    }
    return all;
}

std::vector<std::size_t> Program::actions(lts::Direction direction) const {
    std::vector<std::size_t> all;
    for (std::size_t action = 0; action < model.actions.size(); ++action) {
        if (model.actions[action].direction == direction && model.actions[action].name != "elapse") {
            all.push_back(action);
        }
    }
    return all;
}

Artifact to_program(const Job& job, Program::Language language) { return ProgramWriter(job, language).write(); }

}  // namespace lockstep::generate
