#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "notations/mcrl2/evaluator.hpp"

namespace lockstep::mcrl2 {

/// What steps are labelled with, and what the operators do to that.
///
/// An action is a term of its declaration and arguments. A multi-action is a term of its names and then its actions,
/// in order; its names are a term of their families, in order.
class MultiActions {
  public:
    /// Stands for the multi-actions that the operators around a process may let through. Without it, n components
    /// would offer 2^n combinations for `allow` to throw away.
    using Filter = std::size_t;
    static constexpr Filter everything = 0;

    explicit MultiActions(Evaluator& evaluator) : evaluator_(evaluator), terms_(evaluator.terms) {}

    /// Of any number of actions: `tau` has none.
    Value of(std::vector<Value> actions);
    Value of(Value action);
    Term actions(Value multi_action) const { return terms_[multi_action].subspan(1); }

    /// Both at once, unless the filter rules that out.
    std::optional<Value> join(Value a, Value b, Filter filter);

    /// What `allow`, `block`, `hide`, `rename` or `comm` makes of a multi-action, if anything.
    std::optional<Value> apply(const Node& node, Value multi_action);

    /// The filter for the operand of such an operator.
    Filter inside(const Node& node, Filter outside);

    std::string spell(Value multi_action);

  private:
    using Names = std::vector<Value>;

    /// A multi-action may pass if its names, but for the `free` ones, are part of one of the `bags`.
    struct Passable {
        std::set<Names> bags;
        std::set<Value> free;
    };

    std::optional<Value> transform(const Node& node, Value multi_action);
    void replace(const Node& rule, std::vector<Value>& actions, std::vector<Value>& results);
    std::optional<Passable> before(const Node& node, Filter outside) const;
    const Action& declaration(Value action) const { return evaluator_.program.actions[terms_[action][0]]; }

    Evaluator& evaluator_;
    Terms& terms_;
    std::vector<Passable> filters_{1};
    absl::flat_hash_map<Value, Value> singles_;
    absl::flat_hash_map<std::pair<Value, Filter>, Filter> inside_;
    absl::flat_hash_map<std::tuple<Value, Value, Filter>, bool> joinable_;  // by names
    absl::flat_hash_map<std::pair<Value, Value>, Value> joined_;
    absl::flat_hash_map<std::pair<Value, Value>, std::optional<Value>> applied_;
};

}  // namespace lockstep::mcrl2
