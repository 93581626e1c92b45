#include "lts/alphabet.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace lockstep::lts {

std::string_view unmarked(const Label& label) {
    const std::string_view text = label.text;
    const bool marked = (label.direction == Direction::input && text.starts_with('?')) ||
                        (label.direction == Direction::output && text.starts_with('!'));
    return marked ? trimmed(text.substr(1)) : text;
}

bool is_quoted(std::string_view text) { return text.size() >= 2 && text.front() == '"' && text.back() == '"'; }

std::string spell_label(std::string_view name, const std::vector<std::string>& arguments) {
    return arguments.empty() ? std::string(name) : fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

bool is_reserved_action(std::string_view name) { return name == "tau" || name == "delta" || name == "elapse"; }

std::string label_key(std::string_view text) {
    std::string key;
    while (true) {
        const std::size_t mark = text.find_first_of(",()[]{}");
        key += trimmed(text.substr(0, mark));
        if (mark == std::string_view::npos) {
            return key;
        }
        key += text[mark];
        text.remove_prefix(mark + 1);
    }
}

LabelId Alphabet::add(Label label) {
    const auto [entry, added] = ids_.try_emplace(label_key(label.text), labels_.size());
    if (added) {
        labels_.push_back(std::move(label));
    }
    return entry->second;
}

std::optional<LabelId> Alphabet::find(std::string_view text) const {
    const auto entry = ids_.find(label_key(text));
    return entry == ids_.end() ? std::nullopt : std::optional(entry->second);
}

std::vector<std::string> Alphabet::texts() const {
    std::vector<std::string> all;
    all.reserve(labels_.size());
    for (const Label& label : labels_) {
        all.push_back(label.text);
    }
    return all;
}

}  // namespace lockstep::lts
