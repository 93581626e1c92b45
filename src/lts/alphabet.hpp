#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace lockstep::lts {

using LabelId = std::uint32_t;

enum class Direction : std::uint8_t { none, input, output, internal };

struct Label {
    std::string text;  // as the model spells it: `name` or `name(argument, argument)`
    Direction direction = Direction::none;
};

/// The text without the `?` or `!` that marks an input or an output in some notations.
std::string_view unmarked(const Label& label);

/// Whether the text starts and ends with a double quote.
bool is_quoted(std::string_view text);

/// `name`, or `name(argument, argument)`.
std::string spell_label(std::string_view name, const std::vector<std::string>& arguments);

/// `tau`, `delta` and `elapse`, which no model may declare.
bool is_reserved_action(std::string_view name);

/// What identifies a label: its text without the spaces around commas and brackets.
std::string label_key(std::string_view text);

/// The labels of a system, numbered from 0 in the order in which they were added.
class Alphabet {
  public:
    /// The number of the label, which is added unless an equal one is there.
    LabelId add(Label label);
    std::optional<LabelId> find(std::string_view text) const;

    const Label& operator[](LabelId id) const { return labels_[id]; }
    std::size_t size() const { return labels_.size(); }
    std::vector<std::string> texts() const;

  private:
    std::vector<Label> labels_;
    std::unordered_map<std::string, LabelId> ids_;
};

}  // namespace lockstep::lts
