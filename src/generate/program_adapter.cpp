#include <map>

#include "generate/label_reader.hpp"
#include "generate/program.hpp"

namespace lockstep::generate {
namespace {

constexpr std::string_view take_number = R"(
static bool take_number(const char **text, long long low, long long high, const char *end, long long *value) {
    const bool is_negative = take(text, "-");
    const char *start = *text;
    for (*value = 0; **text >= '0' && **text <= '9' && *value < 900000000000000000LL; ++*text) {
        *value = 10 * *value + (**text - '0');
    }
    *value = is_negative ? -*value : *value;
    return *text > start && *value >= low && *value <= high && take(text, end);
})";

constexpr std::string_view take_name = R"(
static bool take_name(const char **text, const char *const *names, const char *end, long long *value) {
    for (*value = 0; names[*value] != NULL; ++*value) {
        const char *rest = *text;
        if (take(&rest, names[*value]) && take(&rest, end)) {
            *text = rest;
            return true;
        }
    }
    return false;
})";

class AdapterWriter {
  public:
    explicit AdapterWriter(const Program& program)
        : program_(program), model_(program.model), scope_(program.is_c ? "" : program.stem + "_model::") {}

    std::string write() {
        lines_.add("/* {} */\n/* It speaks Lockstep's adapter protocol on the standard streams. */",
                   banner_of(program_.job));
        lines_.add("#include \"{}.{}\"\n\n#include <stdio.h>\n#include <string.h>\n", program_.stem,
                   program_.is_c ? "h" : "hpp");
        write_tables(lts::Direction::output, printed_);
        write_tables(lts::Direction::input, read_);
        write_printers();
        write_line_reader(lines_);
        lines_.put(squeeze);
        lines_.put(take_number);
        if (!read_.empty()) {
            lines_.put(take_name);
        }
        write_give();
        write_main();
        return lines_.take();
    }

  private:
    using Tables = std::map<const data::Type*, std::string>;

    std::string status(std::string_view name) const { return scope_ + program_.status(name); }
    std::string call(std::string_view name, std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), program_.is_c ? 1 : 0, "self");
        return fmt::format("{}{}({})", program_.is_c ? "" : "self->", program_.exported(name),
                           fmt::join(arguments, ", "));
    }

    void write_tables(lts::Direction direction, Tables& tables) {
        const bool is_read = direction == lts::Direction::input;
        for (const std::size_t action : program_.actions(direction)) {
            for (const data::TypePtr& type : model_.actions[action].parameters) {
                if (type->is_integer() || tables.contains(type.get())) {
                    continue;
                }
                const std::string name = fmt::format("{}{}", is_read ? "inputNames" : "outputNames", tables.size() + 1);
                lines_.open("static const char *const {}[] = {{", tables[type.get()] = name);
                for (const std::string& value : type->names) {
                    lines_.add("{},", string_literal(is_read ? lts::label_key(value) : value));
                }
                lines_.put("NULL,");
                lines_.close("};\n");
            }
        }
    }

    void write_printers() {
        if (!program_.is_c) {
            lines_.open("struct Printer : {}Outputs {{", scope_);
        }
        std::vector<std::string> printers;
        for (const std::size_t number : program_.actions(lts::Direction::output)) {
            const kernel::Action& action = model_.actions[number];
            std::vector<std::string> parameters = program_.parameters(number, scope_);
            parameters.insert(parameters.begin(), program_.is_c ? 1 : 0, "void *context");
            printers.push_back(program_.is_c ? fmt::format("print{}", printers.size() + 1)
                                             : program_.names.action(number));
            lines_.open(fmt::runtime(program_.is_c ? "static void {}({}) {{" : "void {}({}) override {{"),
                        printers.back(), fmt::join(parameters, ", "));
            std::vector<std::string> holes;
            std::string arguments;
            for (std::size_t i = 0; const data::TypePtr& type : action.parameters) {
                const std::string value = program_.cast("long long", program_.arguments[i++]);
                holes.emplace_back(type->is_integer() ? "%lld" : "%s");
                arguments += type->is_integer() ? fmt::format(", {}", value)
                                                : fmt::format(", {}{}[{}]", global(), printed_.at(type.get()), value);
            }
            if (program_.is_c) {
                lines_.put("(void)context;");
            }
            lines_.add("{}printf(\"{}\\n\", {}{});", global(), lts::spell_label("%s", holes),
                       string_literal(action.name), arguments);
            lines_.close(program_.is_c ? "}\n" : "}");
        }
        if (program_.is_c) {
            lines_.add("static const {}_outputs printer = {{{}}};", program_.stem,
                       printers.empty() ? "0" : fmt::format("{}", fmt::join(printers, ", ")));
        } else {
            lines_.close("};");
        }
    }

    std::string_view global() const { return program_.is_c ? "" : "::"; }

    void write_case(std::size_t number) {
        const kernel::Action& action = model_.actions[number];
        const std::size_t count = action.parameters.size();
        std::string test =
            fmt::format("take(&text, {})", string_literal(lts::label_key(action.name) + (count > 0 ? "(" : "")));
        std::vector<std::string> arguments(count);
        for (std::size_t i = 0; i < count; ++i) {
            const data::TypePtr& type = action.parameters[i];
            const std::string rest = fmt::format("\"{}\", &values[{}]", i + 1 < count ? "," : ")", i);
            test += type->is_integer() ? fmt::format(" && take_number(&text, {}, {}, {})", type->low, type->high, rest)
                                       : fmt::format(" && take_name(&text, {}, {})", read_.at(type.get()), rest);
            const bool is_built_in = type->is_integer() || type == data::boolean_type();
            arguments[i] =
                program_.cast((is_built_in ? "" : scope_) + program_.type(type), fmt::format("values[{}]", i));
        }
        lines_.put("text = line;");
        lines_.open("if ({} && *text == 0) {{", test);
        lines_.add("return {};", call(program_.names.action(number), std::move(arguments)));
        lines_.close("}");
    }

    void write_give() {
        lines_.blank();
        lines_.open("static {} give({}{} *self, const char *line) {{", status({}), scope_,
                    program_.exported(program_.is_c ? "controller" : "Controller"));
        lines_.add("long long values[{}] = {{0}};", std::max<std::size_t>(1, program_.arguments.size()));
        lines_.put("const char *text = line;");
        lines_.open(
            "if (take(&text, \"#elapse \") && take_number(&text, 0, INT64_MAX, \"\", values) && *text == 0) {{");
        lines_.add("return {};", model_.traits.tick ? call("elapse", {program_.cast("uint64_t", "values[0]")})
                                                    : "(void)self, " + status("at_rest"));
        lines_.close("}");
        if (model_.traits.tick) {
            lines_.put("text = line;");
            lines_.open(
                "if (take(&text, \"elapse(\") && take_number(&text, 0, INT64_MAX, \")\", values) && *text == 0) {{");
            lines_.add("return {};", call("elapse", {program_.cast("uint64_t", "values[0]")}));
            lines_.close("}");
        }
        std::ranges::for_each(program_.actions(lts::Direction::input), [&](std::size_t action) { write_case(action); });
        lines_.add("return {};", status("refused"));
        lines_.close("}");
    }

    /// With room for spaces, and for any number.
    std::size_t longest_line() const {
        std::size_t longest = 0;
        for (const kernel::Action& action : model_.actions) {
            std::size_t length = action.name.size();
            for (const data::TypePtr& type : action.parameters) {
                length += 24 + (type->is_integer() ? 0 : std::ranges::max(type->names, {}, &std::string::size).size());
            }
            longest = std::max(longest, length);
        }
        return 2 * longest + 64;
    }

    void write_main() {
        const std::string reset =
            program_.is_c ? program_.stem + "_init(&controller, &printer, NULL)" : "controller.init()";
        lines_.add(
            R"(
static void report({status} status, const char *line, const char *fault) {{
    if (status == {refused}) {{
        fprintf(stderr, "ignored '%s', which is unknown or not enabled now\n", line);
    }} else if (status == {busy}) {{
        fprintf(stderr, "stopped the internal steps after '%s', since they may never end\n", line);
    }} else if (status == {failed}) {{
        fprintf(stderr, "%s\n", fault);
    }}
}}

int main(void) {{
    char line[{size}];
    {declare}
    fflush(stdout);
    while (read_line(line, sizeof line)) {{
        squeeze(line);
        if (strcmp(line, "#reset") == 0) {{
            puts(line);
            {reset};
        }} else if (strcmp(line, "#sync") == 0) {{
            puts(line);
        }} else if (line[0] != 0) {{
            const {status} status = give(&controller, line);
            report(status, line, {fault});
            if (strncmp(line, "#elapse ", 8) == 0) {{
                puts(line);
            }}
        }}
        fflush(stdout);
    }}
    return 0;
}})",
            fmt::arg("status", status({})), fmt::arg("refused", status("refused")), fmt::arg("busy", status("busy")),
            fmt::arg("failed", status("failed")), fmt::arg("size", longest_line()), fmt::arg("reset", reset),
            fmt::arg("fault", program_.is_c ? "controller.fault" : "controller.fault()"),
            fmt::arg("declare", program_.is_c
                                    ? fmt::format("{}_controller controller;\n    {};", program_.stem, reset)
                                    : fmt::format("Printer printer;\n    {}Controller controller(printer);", scope_)));
    }

    const Program& program_;
    const kernel::Model& model_;
    std::string scope_;
    Tables printed_;
    Tables read_;
    Lines lines_;
};

}  // namespace

std::string adapter_for(const Program& program) { return AdapterWriter(program).write(); }

}  // namespace lockstep::generate
