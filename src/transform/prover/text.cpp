#include "transform/prover/text.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <iterator>

#include "base/budget.hpp"

namespace lockstep::transform::prover {
namespace {

bool is_character(Letter letter) { return !letter.is_unknown() && letter != wildcard; }

bool clash(Letter left, Letter right) { return is_character(left) && is_character(right) && left != right; }

}  // namespace

void require_few_letters(std::size_t count) {
    constexpr std::size_t max_letters = 100'000;
    if (count > max_letters) {
        throw Stopped("because a text is too long to reason about");
    }
}

Text text_of(std::string_view utf8) {
    Text text;
    text.reserve(utf8.size());
    for (auto at = utf8.begin(); at != utf8.end();) {
        text.push_back({.symbol = utf8::next(at, utf8.end())});
    }
    return text;
}

std::string spelled(const Text& text) {
    std::string bytes;
    for (const Letter letter : text) {
        utf8::append(letter.symbol, std::back_inserter(bytes));
    }
    return bytes;
}

bool has_unknown(const Text& text) { return std::ranges::any_of(text, &Letter::is_unknown); }

bool matches(const Text& text, const Text& pattern) {
    std::size_t in_pattern = 0;
    std::optional<std::pair<std::size_t, std::size_t>> resume;  // after the last wildcard, in the text and the pattern
    for (std::size_t in_text = 0; in_text < text.size();) {
        if (in_pattern < pattern.size() && pattern[in_pattern] == wildcard) {
            resume = {in_text, ++in_pattern};
        } else if (in_pattern < pattern.size() && pattern[in_pattern] == text[in_text]) {
            ++in_pattern;
            ++in_text;
        } else if (resume) {
            in_text = ++resume->first;
            in_pattern = resume->second;
        } else {
            return false;
        }
    }
    return std::all_of(pattern.begin() + in_pattern, pattern.end(), [](Letter letter) { return letter == wildcard; });
}

std::optional<bool> simplify(Equation& equation) {
    auto& [left, right] = equation;
    if (matches(left, right)) {
        return true;
    }
    const auto front = std::ranges::mismatch(left, right);
    left.erase(left.begin(), front.in1);
    right.erase(right.begin(), front.in2);
    while (!left.empty() && !right.empty() && left.back() == right.back()) {
        left.pop_back();
        right.pop_back();
    }
    const auto is_too_short = [](const Text& fixed, const Text& other) {
        return std::ranges::all_of(fixed, is_character) &&
               std::ranges::count_if(other, is_character) > std::ssize(fixed);
    };
    if ((!has_unknown(left) && !has_unknown(right)) || is_too_short(left, right) || is_too_short(right, left) ||
        (!left.empty() && !right.empty() && (clash(left.front(), right.front()) || clash(left.back(), right.back())))) {
        return false;
    }
    if (right < left && std::ranges::count(right, wildcard) == 0) {
        std::swap(left, right);
    }
    return std::nullopt;
}

}  // namespace lockstep::transform::prover
