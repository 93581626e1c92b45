#include "generate/c_family.hpp"

#include <absl/strings/ascii.h>

#include <map>

namespace lockstep::generate {
namespace {

using data::Op;

/// For each variable, the conditions that read it alone, each with the outcome that is wanted of it.
using Tests = std::map<data::Value, std::vector<std::pair<const data::Expr*, bool>>>;

void collect(Tests& tests, const data::Expr& condition, bool wanted) {
    const std::vector<data::Expr>& parts = condition.operands;
    if (condition.op == Op::negation) {
        collect(tests, parts[0], !wanted);
    } else if (condition.op == (wanted ? Op::conjunction : Op::disjunction)) {
        std::ranges::for_each(parts, [&](const data::Expr& part) { collect(tests, part, wanted); });
    } else if (condition.op == Op::implication && !wanted) {
        collect(tests, parts[0], true);
        collect(tests, parts[1], false);
    } else {
        std::optional<data::Value> read;
        bool is_alone = true;
        data::for_each_use(condition, Op::local, [&](const data::Expr&) { is_alone = false; });
        data::for_each_variable(condition, [&](const data::Expr& variable) {
            is_alone = is_alone && read.value_or(variable.value) == variable.value;
            read = variable.value;
        });
        if (read && is_alone) {
            tests[*read].emplace_back(&condition, wanted);
        }
    }
}

/// The values that are worth trying: all of a small enumeration, or the one that a test asks for.
std::optional<std::pair<data::Value, data::Value>> candidates(const Tests::mapped_type& tests) {
    constexpr std::uint64_t most = 16;
    for (const auto& [test, wanted] : tests) {
        const std::vector<data::Expr>& parts = test->operands;
        if (test->op == (wanted ? Op::equal : Op::not_equal) &&
            std::ranges::count(parts, Op::variable, &data::Expr::op) == 1 &&
            std::ranges::count(parts, Op::constant, &data::Expr::op) == 1) {
            const data::Value value = parts[parts[0].op == Op::constant ? 0 : 1].value;
            return std::pair(value, value);
        }
    }
    data::TypePtr type;
    data::for_each_variable(*tests.front().first, [&](const data::Expr& variable) { type = variable.type; });
    return type->is_integer() || type->size() > most ? std::nullopt : std::optional(std::pair(type->low, type->high));
}

bool exclude_each_other(data::Value variable, const Tests::mapped_type& tests) {
    const auto range = candidates(tests);
    if (!range) {
        return false;
    }
    std::vector<data::Value> values(variable + 1);
    const auto is_met = [&](const auto& test) { return (data::evaluate(*test.first, values) != 0) == test.second; };
    for (values.back() = range->first; values.back() <= range->second; ++values.back()) {
        if (std::ranges::all_of(tests, is_met)) {
            return false;
        }
    }
    return true;
}

}  // namespace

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

std::optional<std::string> foregone_conclusion(const data::Expr& expr) {
    Tests tests;
    if (expr.op == Op::conjunction || expr.op == Op::disjunction || expr.op == Op::implication) {
        collect(tests, expr, expr.op == Op::conjunction);
    }
    if (std::ranges::none_of(tests, [](const auto& entry) { return exclude_each_other(entry.first, entry.second); })) {
        return std::nullopt;
    }
    return expr.op == Op::conjunction ? "false" : "true";
}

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
    // With the folder on the include path, a header of one of these names would hide the system's.
    constexpr std::string_view headers =
        " alloca assert complex ctype dirent endian errno fcntl features fenv float inttypes iso646 limits locale math "
        "memory poll pthread sched semaphore setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio "
        "stdlib stdnoreturn string strings syscall termios tgmath threads time uchar unistd wchar wctype ";
    stem += headers.find(" " + absl::AsciiStrToLower(stem) + " ") == std::string_view::npos ? "" : "_";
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

void write_line_reader(Lines& lines) {
    lines.put(R"(
/* Reads a line without the space around it. What does not fit cannot be an input, and is dropped. */
static bool read_line(char *line, size_t size) {
    size_t length = 0;
    size_t kept = 0;
    int c;
    while ((c = getchar()) != EOF && c != '\n') {
        const bool is_space = c == ' ' || c == '\t' || c == '\r';
        if (length + 1 < size && (length > 0 || !is_space)) {
            line[length++] = c == 0 ? '?' : (char)c;
        }
        kept = is_space ? kept : length;
    }
    line[kept] = 0;
    return c != EOF || kept > 0;
})");
}

void write_adapter_main(Lines& lines, const Job& job, std::string_view declare, std::string_view reset,
                        std::string_view step) {
    std::size_t longest = 0;
    for (const kernel::Action& action : job.model.actions) {
        longest = std::max(longest, action.name.size());
    }
    write_line_reader(lines);
    lines.add(R"(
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
