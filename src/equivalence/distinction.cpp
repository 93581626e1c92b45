#include "equivalence/distinction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::equivalence {
namespace {

using Id = Distinction::Id;
using Kind = Distinction::Kind;

struct TooLarge {};

/// Negations are pushed inwards: where `positive` is false, each operator is written as its dual.
class Speller {
  public:
    Speller(const Distinction& formula, const std::function<std::string(LabelId)>& spell_label)
        : nodes_(formula.nodes), spell_label_(spell_label) {}

    std::string node(Id id, bool positive, std::size_t depth) {
        constexpr std::size_t deepest = 200;
        checkpoint();
        if (depth > deepest) {
            throw TooLarge{};
        }
        positive = positive != nodes_[id].negated;
        if (!is_path(nodes_[id])) {
            return fixpoint(nodes_[id], positive, depth);
        }
        // Steps in a row become one regular formula, so a long trace makes no deep one.
        std::vector<std::string> path;
        for (;; id = nodes_[id].after.front()) {
            extend(path, nodes_[id]);
            const std::vector<Id>& after = nodes_[id].after;
            if (after.size() != 1 || nodes_[after.front()].negated || !is_path(nodes_[after.front()])) {
                break;
            }
        }
        return modality(fmt::format("{}", fmt::join(path, " . ")), positive) + all(nodes_[id].after, positive, depth);
    }

  private:
    static bool is_path(const Distinction::Node& node) { return node.kind != Kind::diverge && node.guard.empty(); }
    static std::string modality(const std::string& path, bool positive) {
        return positive ? "<" + path + ">" : "[" + path + "]";
    }

    std::string label(LabelId id) {
        constexpr std::size_t longest = std::size_t{32} << 20;
        std::string text = spell_label_(id);
        written_ += text.size() + 8;
        if (written_ > longest) {
            throw TooLarge{};
        }
        return text;
    }

    void extend(std::vector<std::string>& path, const Distinction::Node& node) {
        const auto add_internal_steps = [&] {
            if (path.empty() || path.back() != "tau*") {
                path.push_back(label(tau) + "*");
            }
        };
        if (node.kind != Kind::step) {
            add_internal_steps();
        }
        if (node.kind == Kind::step || node.label != tau) {
            path.push_back(label(node.label));
        }
        if (node.kind == Kind::weak_step && !node.after.empty()) {
            add_internal_steps();
        }
    }

    /// The conjunction, in brackets if it needs them.
    std::string all(const std::vector<Id>& ids, bool positive, std::size_t depth) {
        std::vector<std::string> parts;
        for (const Id id : ids) {
            if (std::string part = node(id, positive, depth + 1); std::ranges::find(parts, part) == parts.end()) {
                parts.push_back(std::move(part));
            }
        }
        if (parts.size() < 2) {
            return !parts.empty() ? parts.front() : positive ? "true" : "false";
        }
        return fmt::format("({})", fmt::join(parts, positive ? " && " : " || "));
    }

    /// Every such formula is closed, so they can all use the same name.
    std::string fixpoint(const Distinction::Node& node, bool positive, std::size_t depth) {
        const char* const both = positive ? " && " : " || ";
        const char* const either = positive ? " || " : " && ";
        const std::string guard = node.guard.empty() ? "" : all(node.guard, positive, depth) + both;
        const std::string again = modality(label(tau), positive) + "X";
        if (node.kind == Kind::diverge) {
            return fmt::format("({} X . {}{})", positive ? "nu" : "mu", guard, again);
        }
        const std::string after = all(node.after, positive, depth);
        return fmt::format("({} X . {})", positive ? "mu" : "nu",
                           node.label == tau ? fmt::format("{}{}({}{})", after, either, guard, again)
                                             : fmt::format("{}({}{}{}{})", guard, modality(label(node.label), positive),
                                                           after, either, again));
    }

    const std::vector<Distinction::Node>& nodes_;
    const std::function<std::string(LabelId)>& spell_label_;
    std::size_t written_ = 0;
};

}  // namespace

Distinction Distinction::of_trace(const std::vector<LabelId>& trace, bool weak, bool negated) {
    Distinction formula;
    for (const LabelId label : trace) {
        formula.nodes.push_back(
            {weak ? Kind::until : Kind::step, false, label, {static_cast<Id>(formula.nodes.size() + 1)}, {}});
    }
    formula.nodes.front().negated = negated;
    formula.nodes.back().after.clear();
    return formula;
}

std::optional<std::string> Distinction::spell(const std::function<std::string(LabelId)>& spell_label) const {
    try {
        return Speller(*this, spell_label).node(0, true, 0);
    } catch (const TooLarge&) {
        return std::nullopt;
    }
}

void Distinction::simplify(const std::function<bool()>& still_works) {
    constexpr std::size_t most_attempts = 48;
    std::size_t attempts = 0;
    std::vector<Id> queue{0};
    for (std::size_t i = 0; i < queue.size() && i < 1000; ++i) {
        Node& node = nodes[queue[i]];
        for (std::vector<Id>* parts : {&node.guard, &node.after}) {
            const std::size_t needed = parts == &node.guard ? 0 : 1;
            for (std::size_t k = parts->size(); k-- > 0 && parts->size() > needed && attempts++ < most_attempts;) {
                const Id dropped = (*parts)[k];
                parts->erase(parts->begin() + k);
                if (!still_works()) {
                    parts->insert(parts->begin() + k, dropped);
                }
            }
            std::ranges::copy_if(*parts, std::back_inserter(queue),
                                 [&](Id id) { return std::ranges::count(queue, id) == 0; });
        }
    }
}

}  // namespace lockstep::equivalence
