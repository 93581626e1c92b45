#include "testing/suite/formulas/formula_test.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::testing::formulas {
namespace {

constexpr const char* example = "a test is a formula such as '<tick> (<mark with time(1)> and not <mark>)'";

bool is_space(char c) { return c == ' ' || c == '\t'; }

/// The length of the label without quotes that the text starts with, or zero if a bracket is not closed.
std::size_t plain_length(std::string_view text) {
    std::size_t depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (depth == 0 && (is_space(c) || c == ',' || c == '<' || c == '>' || c == ')' || c == '"')) {
            return i;
        }
        depth += c == '(' ? 1 : 0;
        depth -= c == ')' ? 1 : 0;
    }
    return depth == 0 ? text.size() : 0;
}

std::string spell_label(std::string_view label) {
    if (!label.empty() && plain_length(label) == label.size()) {
        return std::string(label);
    }
    std::string text = "\"";
    for (const char c : label) {
        text.append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
    }
    return text + '"';
}

}  // namespace

bool is_same_label(std::string_view a, std::string_view b) { return a == b || lts::label_key(a) == lts::label_key(b); }

bool starts_with(const Answer& whole, const Answer& start) {
    return whole.size() >= start.size() && std::equal(start.begin(), start.end(), whole.begin(), is_same_label);
}

std::string spell_labels(const Answer& answer) {
    std::string text;
    for (const std::string& output : answer) {
        text += (text.empty() ? "" : ", ") + spell_label(output);
    }
    return text;
}

std::string spell_event(std::string_view input, const Answer& answer) {
    return fmt::format("<{}{}{}>", spell_label(input), answer.empty() ? "" : " with ", spell_labels(answer));
}

std::string describe(const Answer& answer) {
    constexpr std::size_t longest = 200;
    const std::string text = fmt::format("{}", fmt::join(answer, " then "));
    return answer.empty() ? "silence" : printable(first_characters(text, longest));
}

void LineParser::fail(const std::string& message, const std::string& hint) {
    const std::shared_ptr<const Source> source = Source::from_text(file_, line_, number_);
    const std::size_t size = source->text().size();
    throw InputError({source, std::min(at_, size), std::min({line_.find(' ', at_), size})}, message, hint);
}

bool LineParser::at_end() {
    while (at_ < line_.size() && is_space(line_[at_])) {
        ++at_;
    }
    return at_ == line_.size();
}

bool LineParser::accept(std::string_view token) {
    if (at_end() || !line_.substr(at_).starts_with(token)) {
        return false;
    }
    const std::size_t end = at_ + token.size();
    if (absl::ascii_isalpha(token.back()) && end < line_.size() && absl::ascii_isalnum(line_[end])) {
        return false;
    }
    at_ = end;
    return true;
}

void LineParser::expect_end(const char* hint) {
    if (!at_end()) {
        fail("unexpected " + in_quotes(line_.substr(at_)), hint);
    }
}

std::string_view LineParser::word(const char* what) {
    if (at_end() || line_[at_] == '<') {
        fail(fmt::format("expected {}", what), "as in 'test Marks.1 <tick> <mark with time(1)>'");
    }
    const std::size_t start = std::exchange(at_, std::min(line_.find_first_of(" \t", at_), line_.size()));
    return line_.substr(start, at_ - start);
}

std::uint64_t LineParser::positive_number(const char* what) {
    std::uint64_t number = 0;
    const char* const end = at_end() ? nullptr : std::from_chars(line_.begin() + at_, line_.end(), number).ptr;
    if (number == 0) {
        fail(fmt::format("expected {}", what), "it is a whole number above zero");
    }
    at_ = end - line_.begin();
    return number;
}

std::string LineParser::quoted_label() {
    std::string text;
    for (std::size_t i = at_ + 1; i < line_.size(); ++i) {
        if (line_[i] == '"') {
            at_ = i + 1;
            return text;
        }
        text += line_[line_[i] == '\\' && i + 1 < line_.size() ? ++i : i];
    }
    fail("this quote is not closed", R"(within quotes, write \" for a quote and \\ for a backslash)");
}

std::string LineParser::label() {
    std::string text = !at_end() && line_[at_] == '"' ? quoted_label() : "";
    const std::size_t length = plain_length(line_.substr(at_));
    text += line_.substr(at_, length);
    if (trimmed(text).empty()) {
        fail("expected a label, with its brackets closed", example);
    }
    if (trimmed(text).starts_with('#')) {
        fail("the label " + in_quotes(text) + " cannot be sent in the adapter protocol",
             "a line that starts with '#' is a control line there; rename the action");
    }
    at_ += length;
    return text;
}

Answer LineParser::labels() {
    Answer all;
    do {
        all.push_back(label());
    } while (accept(","));
    return all;
}

Node LineParser::event() {
    if (!accept("<")) {
        fail("expected an event", example);
    }
    Node node{.input = label()};
    if (accept("with")) {
        node.answer = labels();
    }
    if (!accept(">")) {
        fail(node.answer.empty() ? "expected 'with' or '>'" : "expected ',' or '>'",
             "a label with a space is put in double quotes");
    }
    return node;
}

void LineParser::formula(Test& test) {
    std::vector<Node>& nodes = test.nodes;
    std::vector<std::size_t> groups{Node::none};  // the parent of what each open bracket joins with `and`
    std::size_t parent = Node::none;
    test.text = trimmed(line_.substr(at_));
    nodes.reserve(std::ranges::count(test.text, '<') + 1);
    for (bool wants_more = true; wants_more;) {
        checkpoint();
        if (accept("(")) {
            groups.push_back(parent);
            continue;
        }
        if (!accept("T")) {
            Node& node = nodes.emplace_back(accept("not") ? Node{.is_event = false} : event());
            node.parent = std::exchange(parent, nodes.size() - 1);
            if (node.parent != Node::none) {
                const Node& above = nodes[node.parent];
                node.previous = above.is_event ? node.parent : above.previous;
                node.is_denied = above.is_denied == above.is_event;
            }
            if (!node.is_event || !(at_end() || line_[at_] == ')' || line_[at_] == 'a')) {
                continue;
            }
        }
        while (groups.size() > 1 && accept(")")) {
            groups.pop_back();
        }
        parent = groups.back();
        wants_more = accept("and");
    }
    expect_end(example);
    if (groups.size() > 1) {
        fail("expected ')'", example);
    }
}

}  // namespace lockstep::testing::formulas
