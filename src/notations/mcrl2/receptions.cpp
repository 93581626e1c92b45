#include "notations/mcrl2/receptions.hpp"

#include <algorithm>

namespace lockstep::mcrl2 {
namespace {

struct Receiver {
    const Node& sum;
    const std::set<Value>& offered;
    const Evaluator& evaluator;
    std::set<Value> found;

    bool reads(const Node& node) const { return std::ranges::binary_search(node.free, sum.value); }

    /// Whether the variable is in the parts only under constructors. `terms` are what the node might have to equal.
    bool shows_in_parts(const Node& node, const std::vector<Value>& terms) {
        for (std::size_t i = 0; i < node.parts.size(); ++i) {
            const Node& part = node.parts[i];
            if (!reads(part)) {
                continue;
            }
            std::vector<Value> values;
            for (const Value term : terms) {
                const Value value = evaluator.terms[term][i + 1];
                if (!is_undefined(value) &&
                    (part.op == Op::slot ? value >= sum.about->lowest() : is_built_by(value, part))) {
                    values.push_back(value);
                }
            }
            if (part.op == Op::slot) {
                found.insert(values.begin(), values.end());
            } else if (!is_construction(part) || !shows_in_parts(part, values)) {
                return false;
            }
        }
        return true;
    }

    bool is_construction(const Node& node) const {
        return node.op == Op::call && evaluator.program.functions[node.value].kind == Function::Kind::constructor;
    }

    bool is_built_by(Value value, const Node& node) const {
        return is_construction(node) && evaluator.terms[value][0] == node.value;
    }

    /// Whether each first step that depends on the variable shows it. With `matters`, all of them depend on it.
    bool shows(const Node& node, bool matters) {
        const std::vector<Node>& parts = node.parts;
        if (!reads(node)) {
            return !matters || node.op == Op::delta;
        }
        switch (node.op) {
            case Op::action: {
                const std::vector<Action>& declared = evaluator.program.actions;
                std::vector<Value> alike;
                std::ranges::copy_if(offered, std::back_inserter(alike), [&](Value action) {
                    return declared[evaluator.terms[action][0]].sorts == declared[node.value].sorts;
                });
                return shows_in_parts(node, alike);
            }
            case Op::sum:
                return shows(parts[0], matters);
            case Op::sequence:
                return shows(parts[0], true);
            case Op::choice:
            case Op::synchronous:
                return std::ranges::all_of(parts, [&](const Node& part) {
                    return shows(part, node.op == Op::choice ? matters : reads(part));
                });
            case Op::condition:
                return std::all_of(parts.begin() + 1, parts.end(),
                                   [&](const Node& part) { return shows(part, matters || reads(parts[0])); });
            default:
                return false;
        }
    }
};

}  // namespace

std::optional<std::vector<Value>> receivable(const Node& sum, const std::set<Value>& offered,
                                             const Evaluator& evaluator) {
    Receiver receiver{sum, offered, evaluator};
    if (!receiver.shows(sum.parts[0], false)) {
        return std::nullopt;
    }
    return std::vector(receiver.found.begin(), receiver.found.end());
}

}  // namespace lockstep::mcrl2
