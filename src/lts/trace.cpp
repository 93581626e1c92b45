#include "lts/trace.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::lts {

constexpr std::string_view loop_mark = "# loop";

std::vector<Location> labels_in(const std::shared_ptr<const Source>& file) {
    std::vector<Location> places;
    const std::string_view text = file->text();
    for (std::size_t start = 0; start < text.size();) {
        const std::string_view line = text.substr(start, text.find('\n', start) - start);
        if (const std::string_view label = trimmed(line); !label.empty() && !label.starts_with('#')) {
            const std::size_t begin = label.data() - text.data();
            places.push_back({file, begin, begin + label.size()});
        }
        start += line.size() + 1;
    }
    return places;
}

std::optional<LabelId> find_label(const Location& place, const Alphabet& alphabet) {
    std::string_view text = place.text();
    if (is_quoted(text) && !alphabet.find(text)) {
        text = trimmed(text.substr(1, text.size() - 2));
    }
    if (const auto label = alphabet.find(text); label || text.empty()) {
        return label;
    }
    if (text.starts_with('?') || text.starts_with('!')) {
        const Direction marked = text.starts_with('?') ? Direction::input : Direction::output;
        const auto label = alphabet.find(text.substr(1));
        const bool fits = label && unmarked(alphabet[*label]) == alphabet[*label].text &&
                          (alphabet[*label].direction == marked || alphabet[*label].direction == Direction::none);
        return fits ? label : std::nullopt;
    }
    const auto with_mark = [&](char mark) {
        const auto label = alphabet.find(fmt::format("{}{}", mark, text));
        return label ? label : alphabet.find(fmt::format("{} {}", mark, text));
    };
    const auto input = with_mark('?');
    const auto output = with_mark('!');
    if (input && output) {
        throw InputError(
            place, in_quotes(text) + " is both an input and an output",
            fmt::format("write {} or {}", in_quotes(alphabet[*input].text), in_quotes(alphabet[*output].text)));
    }
    return input ? input : output;
}

std::vector<LabelId> resolve_labels(std::span<const Location> places, const Alphabet& alphabet) {
    Diagnostics diagnostics;
    std::vector<LabelId> labels;
    for (const Location& place : places) {
        if (const auto label = find_label(place, alphabet)) {
            labels.push_back(*label);
        } else if (!diagnostics.full()) {
            diagnostics.error(
                place, "the model has no label " + in_quotes(place.text()),
                place.text().find("\u00A0") != std::string_view::npos
                    ? "it has a no-break space; type a plain one"
                    : suggestion(place.text(), alphabet.texts(), "a trace has one label a line, in UTF-8"));
        }
    }
    diagnostics.throw_if_errors();
    return labels;
}

std::string spell_trace(const Trace& trace, std::optional<std::size_t> loop) {
    std::string text;
    for (std::size_t i = 0; i < trace.size(); ++i) {
        text += i == loop ? std::string(loop_mark) + '\n' : "";
        text += (trace[i].starts_with('#') ? '"' + trace[i] + '"' : trace[i]) + '\n';
    }
    return text;
}

std::optional<std::size_t> loop_in(const std::shared_ptr<const Source>& file) {
    const std::string_view text = file->text();
    for (std::size_t at = text.find(loop_mark); at != std::string_view::npos; at = text.find(loop_mark, at + 1)) {
        if (trimmed(file->line_at(at)) == loop_mark) {
            return std::ranges::count_if(labels_in(file), [&](const Location& label) { return label.begin < at; });
        }
    }
    return std::nullopt;
}

std::string spell_step(std::string_view label) {
    const bool plain = label.find_first_of("#-+%[{") != 0 && label.find_first_not_of("0123456789") != label.npos;
    return plain ? std::string(label) : fmt::format("\"{}\"", label);
}

void require_distinct_in_traces(const Alphabet& alphabet, const std::string& file) {
    for (LabelId label = 0; label < alphabet.size(); ++label) {
        const std::string& text = alphabet[label].text;
        if (const std::string typed = spell_step(text); typed != text && alphabet.find(typed)) {
            throw InputError::in_file(
                file,
                fmt::format("a trace could not tell the labels {} and {} apart", in_quotes(text), in_quotes(typed)),
                "rename one of them");
        }
    }
}

}  // namespace lockstep::lts
