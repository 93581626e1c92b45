#include "logic/mcf/datum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <iterator>

#include "lts/label_parts.hpp"

namespace lockstep::logic::mcf {
namespace {

Datum parse_nested(std::string_view text, std::size_t depth) {
    constexpr std::size_t max_depth = 200;
    if (depth > max_depth) {
        return {};
    }
    if (text == "true" || text == "false") {
        return Datum::boolean(text == "true");
    }
    std::int64_t number = 0;
    if (const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
        end == text.end() && !text.empty()) {
        const bool fits = problem == std::errc();
        return Datum::number(fits ? number : text.starts_with('-') ? -Datum::infinity : Datum::infinity);
    }
    Datum datum{Datum::Kind::list};
    std::vector<std::string_view> parts;
    if (text.starts_with('[') && text.ends_with(']')) {
        parts = lts::split_outside_brackets(text.substr(1, text.size() - 2), ',');
        std::erase(parts, "");
    } else {
        lts::Application application = lts::split_application(text);
        datum = {.kind = Datum::Kind::term, .name = lts::label_key(application.name)};
        parts = std::move(application.arguments);
    }
    for (const std::string_view part : parts) {
        datum.parts.push_back(parse_nested(part, depth + 1));
    }
    return datum;
}

}  // namespace

Datum Datum::range(std::int64_t low, std::int64_t high) {
    return {Kind::number, std::clamp(low, -infinity, infinity - 1), std::clamp(high, -infinity + 1, infinity)};
}

Datum Datum::any(const Sort& sort) {
    if (!sort.is_number()) {
        return {};
    }
    return range(sort.kind == Sort::Kind::integer ? -infinity : sort.kind == Sort::Kind::natural ? 0 : 1, infinity);
}

Datum Datum::parse(std::string_view text) { return parse_nested(text, 0); }

void Datum::append_key(std::string& key) const {
    key += fmt::format("{}{},{},{}:{}", static_cast<int>(kind), low, high, name.size(), name);
    for (const Datum& part : parts) {
        key += '(';
        part.append_key(key);
    }
    key += ')';
}

std::optional<bool> are_equal(std::span<const Datum> a, std::span<const Datum> b) {
    std::optional<bool> all = a.size() == b.size();
    for (std::size_t i = 0; i < a.size() && all != false; ++i) {
        const std::optional<bool> same = are_equal(a[i], b[i]);
        all = same == true ? all : same;
    }
    return all;
}

std::optional<bool> are_equal(const Datum& a, const Datum& b) {
    using Kind = Datum::Kind;
    if (a.kind == Kind::unknown || b.kind == Kind::unknown) {
        const auto excludes = [](const Datum& set, const Datum& value) {
            return set.kind == Kind::unknown && value.kind != Kind::unknown &&
                   std::ranges::any_of(set.parts, [&](const Datum& part) { return are_equal(part, value) == true; });
        };
        return excludes(a, b) || excludes(b, a) ? std::optional(false) : std::nullopt;
    }
    if (a.kind != b.kind || a.name != b.name) {
        return false;
    }
    if (a.kind == Kind::number) {
        const bool apart = a.high < b.low || b.high < a.low;
        return apart || (a.is_point() && b.is_point()) ? std::optional(!apart) : std::nullopt;
    }
    return a.kind == Kind::boolean ? a.low == b.low : are_equal(a.parts, b.parts);
}

}  // namespace lockstep::logic::mcf
