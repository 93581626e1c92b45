#include "lts/label_parts.hpp"

#include "base/text.hpp"

namespace lockstep::lts {
namespace {

int depth_change(char c) { return c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0; }

}  // namespace

std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    std::size_t start = 0;
    long depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        depth += depth_change(text[i]);
        if (text[i] == separator && depth == 0) {
            pieces.push_back(trimmed(text.substr(start, i - start)));
            start = i + 1;
        }
    }
    pieces.push_back(trimmed(text.substr(start)));
    return pieces;
}

Application split_application(std::string_view text) {
    const std::size_t open = text.find('(');
    if (open == 0 || open == std::string_view::npos || !text.ends_with(')')) {
        return {text, {}};
    }
    const std::string_view inner = text.substr(open + 1, text.size() - open - 2);
    long depth = 0;
    for (const char c : inner) {
        depth += depth_change(c);
        if (depth < 0) {
            return {text, {}};  // as in `a(1) b(2)`
        }
    }
    return {trimmed(text.substr(0, open)), split_outside_brackets(inner, ',')};
}

std::vector<Application> actions_of(const Label& label) {
    std::vector<Application> actions;
    for (const std::string_view action : split_outside_brackets(unmarked(label), '|')) {
        actions.push_back(split_application(action));
    }
    return actions;
}

}  // namespace lockstep::lts
