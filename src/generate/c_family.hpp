#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "generate/lines.hpp"
#include "generate/names.hpp"

namespace lockstep::generate {

/// Keywords of C and C++, common macros, and the names that the generated code has for itself.
extern const Reserved c_family_words;

/// To stand around a model's conditions, which may compare something with itself.
constexpr std::string_view allow_tautologies =
    "#ifdef __GNUC__\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wtautological-compare\"\n#endif\n";
constexpr std::string_view end_of_tautologies = "\n#ifdef __GNUC__\n#pragma GCC diagnostic pop\n#endif";

/// `true` or `false` for tests on one variable that leave no other outcome. GCC warns of those, and has no switch for
/// that.
std::optional<std::string> foregone_conclusion(const data::Expr& expr);

std::string string_literal(std::string_view text);

/// The stem of the files, which is also that of the names that they export.
std::string stem_of(const Job& job);

/// The tables that spell inputs and values, and the functions `print_NAME` that write each output as a line.
void write_label_tables(Lines& lines, const Job& job, const Names& names);

/// The function `read_line`, in code that is both C and C++.
void write_line_reader(Lines& lines);

/// The `main` of the adapter, in code that is both C and C++. It needs those tables. `declare` and `reset` are
/// statements, and `step` is a condition that gives the input number `i` and prints the answer.
void write_adapter_main(Lines& lines, const Job& job, std::string_view declare, std::string_view reset,
                        std::string_view step);

}  // namespace lockstep::generate
