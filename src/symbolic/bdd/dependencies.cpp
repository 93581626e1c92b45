#include "symbolic/bdd/dependencies.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "symbolic/bits.hpp"

namespace lockstep::symbolic::bdd {
namespace {

/// Two numbers of more bits than this, one above the other, take too many nodes to compare.
constexpr std::size_t widest_apart = 3;

/// How far below the top of a condition a number may stand and count as tested by it.
constexpr std::size_t test_depth = 3;

class Collector {
  public:
    Collector(const Relation& relation, Dependencies& found)
        : relation_(relation), terms_(relation.terms), found_(found) {}

    void add(const Step& step, std::size_t number) {
        Variables all = terms_.variables_of(std::array{step.guard, step.label});
        std::vector<Term> roots{step.guard};
        for (const auto& [cell, value] : step.updates) {
            Variables own = terms_.variables_of(std::array{value});
            all.insert(all.end(), own.begin(), own.end());
            all.push_back(cell);
            roots.push_back(value);
            if (cell < relation_.first_pending) {
                add_assignment(cell, value, std::move(own));
            }
        }
        for (const std::size_t variable : add_group(std::move(all))) {
            found_.users[variable].push_back(number);
        }
        for (const Term part : terms_.parts_of(roots)) {
            add_part(terms_[part]);
        }
    }

    std::size_t leader(std::size_t variable) {
        Variables& leader = found_.leader;
        while (leader[variable] != variable) {
            variable = leader[variable] = leader[leader[variable]];
        }
        return variable;
    }

  private:
    const Variables& add_group(Variables group) {
        std::ranges::sort(group);
        group.erase(std::ranges::unique(group).begin(), group.end());
        return *found_.groups.insert(std::move(group)).first;
    }

    void add_assignment(std::size_t cell, Term value, Variables read) {
        for (const std::size_t variable : read) {
            if (variable != cell) {
                found_.partners[variable].insert(cell);
                found_.partners[cell].insert(variable);
            }
        }
        read.push_back(cell);
        add_group(std::move(read));
        if (width_of(terms_[terms_.variable(cell)]) > widest_apart) {
            join(cell, value);
        }
    }

    void add_part(const Terms::Node& node) {
        if ((node.op == Op::equal || node.op == Op::less) && !terms_[node.slots[0]].is_boolean) {
            join(join(std::nullopt, node.slots[0]), node.slots[1]);
        }
        for (std::size_t branch = 1; node.op == Op::conditional && branch < node.arity; ++branch) {
            if (const Terms::Node chosen = terms_[node.slots[branch]]; chosen.op == Op::variable) {
                add_choice(node.slots[0], chosen.value, test_depth);
            }
        }
    }

    void add_choice(Term condition, std::size_t chosen, std::size_t depth) {
        const Terms::Node node = terms_[condition];
        if (node.op == Op::variable && width_of(node) > 1) {
            found_.chosen_by[node.value].insert(chosen);
        }
        for (const Term operand : depth > 0 ? node.operands() : std::span<const Term>()) {
            add_choice(operand, chosen, depth - 1);
        }
    }

    /// Gives the wide variables that a number is calculated from one leader, with `other`. Returns one of them all.
    std::optional<std::size_t> join(std::optional<std::size_t> other, Term number) {
        std::set<Term> seen;
        for (std::vector<Term> stack{number}; !stack.empty();) {
            checkpoint();
            const Terms::Node node = terms_[stack.back()];
            const bool is_new = !node.is_boolean && seen.insert(stack.back()).second;
            stack.pop_back();
            if (is_new && node.op == Op::variable && width_of(node) > widest_apart) {
                const std::size_t own = leader(node.value);
                found_.leader[own] = leader(other.value_or(own));
                other = own;
            } else if (is_new) {
                stack.insert(stack.end(), node.operands().begin(), node.operands().end());
            }
        }
        return other;
    }

    const Relation& relation_;
    const Terms& terms_;
    Dependencies& found_;
};

}  // namespace

Dependencies::Dependencies(const Relation& relation)
    : users(relation.terms.variables()), partners(users.size()), leader(users.size()) {
    std::iota(leader.begin(), leader.end(), 0);
    Collector collector(relation, *this);
    for (std::size_t number = 0; number < relation.steps.size(); ++number) {
        if (relation.steps[number].kind == Step::Kind::command) {
            collector.add(relation.steps[number], number);
        }
    }
    for (std::size_t variable = 0; variable < leader.size(); ++variable) {
        leader[variable] = collector.leader(variable);
    }
}

}  // namespace lockstep::symbolic::bdd
