#include "lts/relabelling.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "lts/deadlock.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::lts {
namespace {

const Label internal{"tau", Direction::internal};

std::string_view mark_of(const Label& label) {
    return unmarked(label).size() == label.text.size() ? "" : std::string_view(label.text).substr(0, 1);
}

/// Whether a user's word names the whole label.
bool names_label(std::string_view word, const Label& label) {
    const std::string key = label_key(word);
    return key == label_key(label.text) || key == label_key(unmarked(label));
}

bool names_action(std::string_view word, const Label& label, const Application& action) {
    return word == action.name || word == std::string(mark_of(label)).append(action.name);
}

std::string spell(const Application& action) {
    return spell_label(action.name, {action.arguments.begin(), action.arguments.end()});
}

/// The label with a new text, which keeps the old mark unless it has its own.
Label respelt(const Label& label, const std::string& text) {
    if (text.empty() || text == internal.text) {
        return internal;
    }
    if (text.size() > 1 && (text.front() == '?' || text.front() == '!')) {
        return {text, text.front() == '?' ? Direction::input : Direction::output};
    }
    return {std::string(mark_of(label)) + text,
            label.direction == Direction::internal ? Direction::none : label.direction};
}

Label rename(const Label& label, const std::map<std::string, std::string>& renamed) {
    std::vector<Application> actions = actions_of(label);
    bool changed = false;
    const auto respell = [&](std::string_view& part, const auto& is_named) {
        if (const auto found =
                std::ranges::find_if(renamed, is_named, &std::pair<const std::string, std::string>::first);
            found != renamed.end()) {
            part = found->second;
            changed = true;
        }
    };
    std::string_view whole;
    respell(whole, [&](const std::string& word) { return names_label(word, label); });
    if (changed) {
        return respelt(label, std::string(whole));
    }
    std::vector<std::string> spelled;
    for (Application& action : actions) {
        respell(action.name, [&](const std::string& word) { return names_action(word, label, action); });
        for (std::string_view& argument : action.arguments) {
            respell(argument, [&](const std::string& word) { return label_key(word) == label_key(argument); });
        }
        if (action.name != internal.text) {
            spelled.push_back(spell(action));
        }
    }
    return changed ? respelt(label, fmt::format("{}", fmt::join(spelled, "|"))) : label;
}

/// Hides the actions that the words name, or with `all_but` the others.
Label hide(const Label& label, const std::set<std::string>& words, bool all_but = false) {
    if (std::ranges::any_of(words, [&](const std::string& word) { return names_label(word, label); })) {
        return all_but ? label : internal;
    }
    const std::vector<Application> actions = actions_of(label);
    std::vector<std::string> left;
    for (const Application& action : actions) {
        const auto is_named = [&](const std::string& word) { return names_action(word, label, action); };
        if (std::ranges::any_of(words, is_named) == all_but) {
            left.push_back(spell(action));
        }
    }
    return left.size() == actions.size() ? label : respelt(label, fmt::format("{}", fmt::join(left, "|")));
}

class Relabelled : public System {
  public:
    Relabelled(std::shared_ptr<const System> inner, const Relabelling& relabelling)
        : inner_(std::move(inner)), signature_(inner_->signature()) {
        signature_.labels = {};
        const Alphabet& labels = inner_->signature().labels;
        for (LabelId label = 0; label < labels.size(); ++label) {
            new_label_.push_back(signature_.labels.add(relabelling.apply(labels[label])));
            uses_.resize(signature_.labels.size());
            ++uses_[new_label_.back()];
        }
    }

    const Signature& signature() const override { return signature_; }
    State initial() const override { return inner_->initial(); }
    std::vector<data::Value> values(StateView state) const override { return inner_->values(state); }
    Predicate predicate(const data::Expr& condition) const override { return inner_->predicate(condition); }
    Picture picture(StateView state) const override { return inner_->picture(state); }

    std::optional<Diagnostic> fault(StateView source, LabelId label) const override {
        std::optional<Diagnostic> found;
        for (LabelId old = 0; old < new_label_.size() && !found; ++old) {
            found = new_label_[old] == label ? inner_->fault(source, old) : std::nullopt;
        }
        return found;
    }

    Stepper stepper() const override {
        return [this, inner = inner_->stepper(), found = Steps(signature_.width())](std::span<const Word> batch,
                                                                                    Steps& steps) mutable {
            found.clear();
            inner(batch, found);
            steps.marks = found.marks;
            absl::flat_hash_set<std::tuple<std::uint32_t, LabelId, absl::Span<const Word>>> merged;
            std::size_t i = 0;
            const std::size_t width = signature_.width();
            for (const Steps::Group& group : found.groups()) {
                for (; i < group.end; ++i) {
                    const LabelId label = new_label_[found.labels()[i]];
                    const StateView target = found.target(i);
                    // As a loop of internal steps, an ignored input would hide a deadlock.
                    if (signature_.labels[label].direction == Direction::internal &&
                        is_ignored(inner_->signature(), batch.subspan(found.sources()[i] * width, width),
                                   found.labels()[i], target)) {
                        continue;
                    }
                    if (uses_[label] == 1 ||
                        merged.emplace(found.sources()[i], label, absl::MakeConstSpan(target.data(), target.size()))
                            .second) {
                        steps.add(found.sources()[i], label, group.rule, target);
                    }
                }
            }
        };
    }

  private:
    std::shared_ptr<const System> inner_;
    Signature signature_;
    std::vector<LabelId> new_label_;
    std::vector<std::size_t> uses_;  // how many old labels each new one stands for
};

}  // namespace

Label Relabelling::apply(const Label& label) const {
    if (empty()) {
        return label;
    }
    const Label shown = hide(rename(label, renamed), hidden);
    return kept.empty() ? shown : hide(shown, kept, true);
}

void Relabelling::warn_of_unused_names(const std::vector<const Alphabet*>& alphabets, Diagnostics& diagnostics) const {
    const auto warn_unless_used = [&](const char* option, const std::string& word, const auto& is_changed) {
        std::vector<std::string> names;
        for (const Alphabet* alphabet : alphabets) {
            for (LabelId id = 0; id < alphabet->size(); ++id) {
                const Label& label = (*alphabet)[id];
                if (is_changed(label)) {
                    return;
                }
                for (const Application& action : actions_of(label)) {
                    names.emplace_back(action.name);
                }
            }
        }
        diagnostics.warning({}, fmt::format("{} names {}, which no label has", option, in_quotes(word)),
                            suggestion(word, names, "it changes nothing"));
    };
    for (const std::string& word : renamed | std::views::keys) {
        warn_unless_used("--rename", word,
                         [&](const Label& label) { return rename(label, {{word, "\n"}}).text != label.text; });
    }
    for (const auto& [option, words] : {std::pair{"--hide", &hidden}, std::pair{"--keep", &kept}}) {
        for (const std::string& word : *words) {
            warn_unless_used(option, word, [&](const Label& label) {
                const Label named = rename(label, renamed);
                return word == internal.text || hide(named, {word}).text != named.text;
            });
        }
    }
}

std::shared_ptr<const System> relabelled(std::shared_ptr<const System> system, const Relabelling& relabelling) {
    return relabelling.empty() ? system : std::make_shared<Relabelled>(std::move(system), relabelling);
}

}  // namespace lockstep::lts
