#include "generate/c_family.hpp"

#include <absl/strings/ascii.h>

namespace lockstep::generate {

const Reserved c_family_words{
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl "
    "concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default "
    "delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using "
    "virtual void volatile wchar_t while xor xor_eq "
    "NULL EOF BUFSIZ errno stdin stdout stderr assert offsetof linux unix i386 main std "
    "state state_ input inputs init step answer emission emission_kind emit kind as unused State Input Outputs "
    "outputs_ Controller H HPP"};

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        const bool is_plain = absl::ascii_isprint(c) && c != '"' && c != '\\' && c != '?';
        literal += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
    return literal + '"';
}

std::string stem_of(const Job& job) {
    std::string stem = Names({}, c_family_words).fresh(job.name);
    return stem.ends_with('_') ? stem + "model" : stem;
}

void write_label_tables(Lines& lines, const Job& job, const Names& names) {
    lines.open("static const char *const input_labels[] = {{");
    for (const kernel::Command& command : job.model.commands) {
        lines.add("{},", string_literal(job.model.actions[command.action].name));
    }
    lines.put("NULL,");
    lines.close("};");
    for (std::size_t number = 0; number < job.model.actions.size(); ++number) {
        const kernel::Action& action = job.model.actions[number];
        if (action.direction != lts::Direction::output) {
            continue;
        }
        std::vector<std::string> parameters;
        std::vector<std::string> holes;
        std::string arguments;
        for (std::size_t i = 1; i <= action.parameters.size(); ++i) {
            parameters.push_back(fmt::format("int arg{}", i));
            holes.emplace_back("%s");
            arguments += fmt::format(", names{0}[arg{0}]", i);
        }
        lines.blank();
        lines.open("static void print_{}({}) {{", names.action(number),
                   parameters.empty() ? "void" : fmt::format("{}", fmt::join(parameters, ", ")));
        for (std::size_t i = 0; i < action.parameters.size(); ++i) {
            std::vector<std::string> values = action.parameters[i]->names;
            std::ranges::transform(values, values.begin(), string_literal);
            lines.add("static const char *const names{}[] = {{{}}};", i + 1, fmt::join(values, ", "));
        }
        lines.add("printf(\"{}\\n\", {}{});", lts::spell_label("%s", holes), string_literal(action.name), arguments);
        lines.close("}");
    }
}

void write_adapter_main(Lines& lines, const Job& job, std::string_view declare, std::string_view reset,
                        std::string_view step) {
    std::size_t longest = 0;
    for (const kernel::Action& action : job.model.actions) {
        longest = std::max(longest, action.name.size());
    }
    lines.blank();
    lines.add(R"(/* Reads a line without the space around it. What does not fit cannot be an input, and is dropped. */
static bool read_line(char *line, size_t size) {{
    size_t length = 0;
    size_t kept = 0;
    int c;
    while ((c = getchar()) != EOF && c != '\n') {{
        const bool is_space = c == ' ' || c == '\t' || c == '\r';
        if (length + 1 < size && (length > 0 || !is_space)) {{
            line[length++] = c == 0 ? '?' : (char)c;
        }}
        kept = is_space ? kept : length;
    }}
    line[kept] = 0;
    return c != EOF || kept > 0;
}}

int main(void) {{
    char line[{}];
    {}
    while (read_line(line, sizeof line)) {{
        if (strcmp(line, "#reset") == 0) {{
            {}
            puts(line);
        }} else if (strcmp(line, "#sync") == 0 || strncmp(line, "#elapse ", 8) == 0) {{
            puts(line);
        }} else if (line[0] != 0) {{
            int i = 0;
            while (input_labels[i] != NULL && strcmp(line, input_labels[i]) != 0) {{
                ++i;
            }}
            if (input_labels[i] == NULL || !{}) {{
                fprintf(stderr, "ignored '%s', which is unknown or not enabled now\n", line);
            }}
        }}
        fflush(stdout);
    }}
    return 0;
}})",
              longest + 64, declare, reset, step);
}

}  // namespace lockstep::generate
