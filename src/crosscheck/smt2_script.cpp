#include "crosscheck/smt2_script.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <vector>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "crosscheck/tools.hpp"

namespace lockstep::crosscheck {
namespace {

/// Of the comment, quoted text, bracket, space or word that the text starts with.
std::size_t token_size(std::string_view text) {
    constexpr std::string_view stops = "();|\" \t\r\n";
    const char first = text.front();
    if (first == ';' || first == '|' || first == '"') {
        return std::min(text.find(first == ';' ? '\n' : first, 1), text.size() - 1) + 1;
    }
    return std::clamp<std::size_t>(text.find_first_of(stops), 1, text.size());
}

/// The words and the bracketed lists that the text consists of.
std::vector<std::string_view> items_of(std::string_view text) {
    std::vector<std::string_view> items;
    std::ptrdiff_t depth = 0;
    for (std::size_t at = 0, start = 0; at < text.size() && depth >= 0;) {
        checkpoint();
        const char first = text[at];
        start = depth == 0 ? at : start;
        depth += first == '(' ? 1 : first == ')' ? -1 : 0;
        at += token_size(text.substr(at));
        if (depth == 0 && first != ';' && !absl::ascii_isspace(first)) {
            items.push_back(text.substr(start, at - start));
        }
    }
    return depth == 0 ? items : throw ToolFailure("its brackets do not match", "");
}

}  // namespace

Smt2Script::Smt2Script(std::string_view artifact) {
    for (std::size_t values = 0; const std::string_view command : items_of(artifact)) {
        const std::vector<std::string_view> parts =
            items_of(command.starts_with('(') ? command.substr(1, command.size() - 2) : command);
        const std::string_view verb = parts.empty() ? command : parts.front();
        if (verb == "define-fun" && parts.size() == 5 && parts[2] == "()" && parts[4].starts_with('(')) {
            text += fmt::format("(declare-const value${0} {2}) (assert (= value${0} {3})) ", ++values, parts[1],
                                parts[3], parts[4]);
            text += fmt::format("(define-fun {} () {} value${})\n", parts[1], parts[3], values);
            continue;
        }
        if (parts.size() < 2 ||
            (verb != "define-fun" && verb != "declare-const" && verb != "set-logic" && verb != "set-info")) {
            throw ToolFailure(fmt::format("it has {}, and may only declare constants and define functions",
                                          in_quotes(first_characters(verb, 40))),
                              "");
        }
        if (verb == "declare-const") {
            constants.emplace(parts[1]);
        }
        is_linear = is_linear || (verb == "set-logic" && parts[1] == "QF_LIA");
        text.append(command) += '\n';
    }
}

}  // namespace lockstep::crosscheck
