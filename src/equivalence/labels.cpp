#include "equivalence/labels.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::equivalence {
namespace {

using lts::Direction;

bool is_marked(const lts::Label& label) { return lts::unmarked(label).size() != label.text.size(); }

/// The label of `marked` that an unmarked one stands for: the one of its own direction, if there are two.
lts::Label with_mark(const lts::Label& label, const lts::Alphabet& marked) {
    const bool is_output = label.direction == Direction::output;
    for (const char mark : {is_output ? '!' : '?', is_output ? '?' : '!'}) {
        if (const auto found = is_marked(label) ? std::nullopt : marked.find(mark + label.text)) {
            return marked.find(label.text) ? label : marked[*found];
        }
    }
    return label;
}

/// The actions of a multi-action have no order.
lts::Label in_standard_order(const lts::Label& label) {
    std::vector<std::string_view> actions = lts::split_outside_brackets(label.text, '|');
    const auto is_action = [](std::string_view text) {
        const std::string_view name = lts::split_application(text).name;
        return !name.empty() &&
               std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '\''; });
    };
    if (actions.size() < 2 || !std::ranges::all_of(actions, is_action)) {
        return label;
    }
    std::ranges::sort(actions, {}, lts::label_key);
    return {fmt::format("{}", fmt::join(actions, "|")), label.direction};
}

}  // namespace

JointLabels::JointLabels(const std::vector<const lts::Alphabet*>& models, const lts::Relabelling& relabelling,
                         bool marks_count)
    : of_model(models.size()), directions{Direction::internal} {
    std::vector<std::vector<lts::Label>> labels(models.size());
    std::vector<lts::Alphabet> alphabets(models.size());
    for (std::size_t model = 0; model < models.size(); ++model) {
        for (LabelId label = 0; label < models[model]->size(); ++label) {
            checkpoint();
            alphabets[model].add(
                labels[model].emplace_back(in_standard_order(relabelling.apply((*models[model])[label]))));
        }
    }
    alphabet.add({"tau", Direction::internal});
    for (std::size_t model = 0; model < models.size(); ++model) {
        for (const lts::Label& label : labels[model]) {
            const LabelId id =
                label.direction == Direction::internal
                    ? tau
                    : alphabet.add(marks_count ? label : with_mark(label, alphabets[models.size() - 1 - model]));
            of_model[model].push_back(id);
            directions.resize(alphabet.size(), alphabet[id].direction);
            if (directions[id] == Direction::none) {
                directions[id] = label.direction;
            } else if (label.direction != Direction::none && label.direction != directions[id]) {
                disputed_.push_back(id);
            }
        }
    }
}

void JointLabels::require_directions(const std::set<std::string>& outputs, Diagnostics& diagnostics) {
    if (!disputed_.empty()) {
        throw InputError::in_usage(fmt::format("{} is an input on one side and an output on the other",
                                               in_quotes(lts::unmarked(alphabet[disputed_.front()]))),
                                   "ioco needs both to agree; --rename can change a mark");
    }
    std::set<std::string> unused = outputs;
    for (LabelId label = 0; label < alphabet.size(); ++label) {
        if (directions[label] == Direction::none && outputs.empty()) {
            throw InputError::in_usage(
                fmt::format("ioco needs to know whether {} is an input or an output", in_quotes(alphabet[label].text)),
                "put '?' or '!' in front of labels, name the outputs with --outputs, or hide it");
        }
        const std::string name(lts::actions_of(alphabet[label]).front().name);
        unused.erase(name);
        if (directions[label] == Direction::none) {
            directions[label] = outputs.contains(name) ? Direction::output : Direction::input;
        }
    }
    for (const std::string& name : unused) {
        diagnostics.warning({}, fmt::format("--outputs names {}, which no label has", in_quotes(name)),
                            suggestion(name, alphabet.texts(), "it changes nothing"));
    }
}

}  // namespace lockstep::equivalence
