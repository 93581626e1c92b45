#include "transform/text/compose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "transform/names.hpp"
#include "transform/text/scope.hpp"

namespace lockstep::transform {
namespace {

Formula holding(Formula outer, Formula inner) {
    if (inner.kind == Formula::Kind::all_of && outer.kind != Formula::Kind::any_of) {
        std::ranges::move(inner.parts, std::back_inserter(outer.parts));
    } else {
        outer.parts.push_back(std::move(inner));
    }
    return outer;
}

Formula negation_of(Formula formula, const Location& location) {
    if (formula.kind == Formula::Kind::negation) {
        return std::move(formula.parts[0]);
    }
    Formula result{.kind = Formula::Kind::negation, .location = location};
    result.parts.push_back(std::move(formula));
    return result;
}

/// A pivot is in scope to the right of its part, so the formula nests what follows a part inside that part's
/// quantifier.
class Composer {
    using Kind = syntax::Formula::Kind;
    using Goals = std::vector<const syntax::Formula*>;  // a conjunction
    using Names = std::set<std::string>;
    using Bound = std::map<std::string, NodeId>;

    /// What the name of a part with two halves stands for: a claim on each precondition, or an occurrence.
    enum class Mode : std::uint8_t { claim, test };

    struct Pivots {
        const Part* part = nullptr;
        Names used;
        Names handed;
    };

  public:
    Composer(const syntax::Statement& statement, const Transformation& transformation, Diagnostics& diagnostics)
        : transformation_(transformation),
          diagnostics_(diagnostics),
          scope_(transformation, diagnostics),
          result_{.name = statement.name.text, .location = statement.name.location} {}

    Contract compose(const syntax::Formula& formula, const PartFinder& find_part) {
        survey(formula, find_part);
        for (const auto& [pivot, users] : users_) {
            if (users.size() == 1 && named_parts_ > 1) {
                diagnostics_.warning(users[0],
                                     fmt::format("no other part of this formula has the pivot {}", in_quotes(pivot)),
                                     "a pivot ties parts together only if they spell it alike");
            }
        }
        result_.formula = conjunction({&formula}, {}, Mode::claim, 0);
        return std::move(result_);
    }

  private:
    const Pivots& survey(const syntax::Formula& formula, const PartFinder& find_part) {
        spend(1, 0);
        Pivots& result = pivots_[&formula];
        if (formula.kind == Kind::part || formula.kind == Kind::some_part || formula.kind == Kind::one_part) {
            result.part = find_part(formula.name);
            ++named_parts_;
        }
        if (result.part != nullptr) {
            for (const auto& [name, node] : result.part->pivots) {
                if (!result.used.insert(name).second) {
                    diagnostics_.error(result.part->nodes[node].location,
                                       "two nodes of this part have the pivot " + in_quotes(name), "rename one");
                }
                users_[name].push_back(formula.name.location);
            }
            result.handed = formula.kind == Kind::one_part ? Names{} : result.used;
        }
        for (const syntax::Formula& operand : formula.operands) {
            const Pivots& inner = survey(operand, find_part);
            result.used.insert(inner.used.begin(), inner.used.end());
            if (formula.kind == Kind::all_of || formula.kind == Kind::any_of) {
                result.handed.insert(inner.handed.begin(), inner.handed.end());
            }
        }
        return result;
    }

    void spend(std::size_t size, std::size_t depth) {
        checkpoint();
        size_ += size;
        if (size_ > max_contract_size || depth > max_contract_depth) {
            throw InputError(result_.location,
                             size_ > max_contract_size
                                 ? fmt::format("this formula has more than {} elements", max_contract_size)
                                 : fmt::format("this formula is nested more than {} levels deep", max_contract_depth),
                             "that is the limit, with its parts filled in; split it into several contracts");
        }
    }

    static void flatten(const syntax::Formula& formula, Goals& goals) {
        if (formula.kind != Kind::all_of) {
            goals.push_back(&formula);
            return;
        }
        for (const syntax::Formula& operand : formula.operands) {
            flatten(operand, goals);
        }
    }

    static Goals before(const syntax::Formula& first, const Goals& rest) {
        Goals goals;
        flatten(first, goals);
        goals.insert(goals.end(), rest.begin(), rest.end());
        return goals;
    }

    static bool meet(const Names& some, const Names& others, const Bound& bound) {
        return std::ranges::any_of(some,
                                   [&](const auto& name) { return others.contains(name) && !bound.contains(name); });
    }

    /// Drops the first goal, and takes out those that pivots tie to it, directly or through each other.
    Goals take_tied(Goals& rest, const Bound& bound) {
        std::set<std::size_t> tied{0};
        for (std::vector<std::size_t> open{0}; !open.empty();) {
            checkpoint();
            const std::size_t one = open.back();
            open.pop_back();
            for (std::size_t other = 1; other < rest.size(); ++other) {
                if (!tied.contains(other) &&
                    meet(pivots_[rest[std::min(one, other)]].handed, pivots_[rest[std::max(one, other)]].used, bound)) {
                    tied.insert(other);
                    open.push_back(other);
                }
            }
        }
        Goals inside;
        Goals outside;
        for (std::size_t index = 1; index < rest.size(); ++index) {
            (tied.contains(index) ? inside : outside).push_back(rest[index]);
        }
        rest = std::move(outside);
        return inside;
    }

    Formula conjunction(const Goals& given, const Bound& bound, Mode mode, std::size_t depth) {
        Goals goals;
        for (const syntax::Formula* goal : given) {
            flatten(*goal, goals);
        }
        Formula result{.location = given.empty() ? result_.location : given[0]->location};
        while (!goals.empty()) {
            const syntax::Formula& first = *goals.front();
            const Goals inside = take_tied(goals, bound);
            result.parts.push_back(single(first, inside, bound, mode, depth + 1));
        }
        return std::move(result.parts.size() == 1 ? result.parts[0] : result);
    }

    /// The formula, with `inside` where its pivots are bound.
    Formula single(const syntax::Formula& formula, const Goals& inside, const Bound& bound, Mode mode,
                   std::size_t depth) {
        spend(0, depth);
        Formula result{.location = formula.location};
        const Goals body = formula.operands.empty() ? inside : Goals{formula.operands.data()};
        switch (formula.kind) {
            case Kind::all_of:
                return conjunction(before(formula, inside), bound, mode, depth);
            case Kind::any_of:
                result.kind = Formula::Kind::any_of;
                for (const syntax::Formula& operand : formula.operands) {
                    spend(inside.size(), depth);
                    result.parts.push_back(conjunction(before(operand, inside), bound, mode, depth));
                }
                return result;
            case Kind::negation:
                return negation_of(conjunction(body, bound, mode, depth), formula.location);
            case Kind::implication:
                return implication(before(formula.operands[0], {}), formula, bound, depth);
            case Kind::rooted:
                result.kind = Formula::Kind::rooted;
                result.root = find_class(*transformation_.metamodel, packages_of(transformation_, false),
                                         formula.name.package, formula.name.name, formula.name.location, diagnostics_)
                                  .value_or(0);
                return result;
            case Kind::some:
            case Kind::every:
            case Kind::one:
                return quantified(formula, body, bound, mode, depth);
            case Kind::part:
            case Kind::some_part:
            case Kind::one_part:
                break;
        }
        Bound inner = bound;
        auto [pre, post] = instance(formula, inner);
        result = formula.kind == Kind::one_part ? quantifier(Formula::Kind::one, formula)
                                                : quantifier(Formula::Kind::some, formula);
        if (formula.kind != Kind::part || mode == Mode::test || is_empty(pre) || is_empty(post)) {
            result.pattern = together(std::move(pre), post);
            return holding(std::move(result), conjunction(body, inner, mode, depth));
        }
        Formula outer = quantifier(Formula::Kind::every, formula);
        outer.pattern = std::move(pre);
        result.pattern = std::move(post);
        return holding(std::move(outer), holding(std::move(result), conjunction(body, inner, mode, depth)));
    }

    Formula quantified(const syntax::Formula& formula, const Goals& body, const Bound& bound, Mode mode,
                       std::size_t depth) {
        Formula result = quantifier(formula.kind == Kind::some    ? Formula::Kind::some
                                    : formula.kind == Kind::every ? Formula::Kind::every
                                                                  : Formula::Kind::one,
                                    formula);
        spend(formula.pattern.nodes.size() + formula.pattern.links.size() + formula.pattern.equations.size(), depth);
        result.pattern = scope_.enter(formula.pattern, result_.nodes);
        result = holding(std::move(result), conjunction(body, bound, mode, depth));
        scope_.leave(formula.pattern);
        return result;
    }

    /// The conclusion of `whole` holds at every way in which the conditions do.
    Formula implication(const Goals& conditions, const syntax::Formula& whole, const Bound& bound, std::size_t depth) {
        spend(0, depth);
        if (conditions.empty()) {
            return conjunction({&whole.operands[1]}, bound, Mode::claim, depth);
        }
        const syntax::Formula& first = *conditions.front();
        const Goals rest(conditions.begin() + 1, conditions.end());
        if (first.kind == Kind::part || first.kind == Kind::some_part) {
            Bound inner = bound;
            auto [pre, post] = instance(first, inner);
            Formula result = quantifier(Formula::Kind::every, first);
            result.pattern = together(std::move(pre), post);
            return holding(std::move(result), implication(rest, whole, inner, depth + 1));
        }
        Formula result{.location = whole.location};
        const auto needs = [&](const syntax::Formula* goal) {
            return meet(pivots_[&first].handed, pivots_[goal].used, bound);
        };
        if (needs(&whole.operands[1]) || std::ranges::any_of(rest, needs)) {
            for (const syntax::Formula& choice : first.operands) {
                spend(rest.size(), depth);
                result.parts.push_back(implication(before(choice, rest), whole, bound, depth + 1));
            }
            return result;
        }
        result.kind = Formula::Kind::any_of;
        result.parts.push_back(negation_of(single(first, {}, bound, Mode::test, depth + 1), first.location));
        return holding(std::move(result), implication(rest, whole, bound, depth + 1));
    }

    static Formula quantifier(Formula::Kind kind, const syntax::Formula& written) {
        return {.kind = kind, .name = written.name.name, .location = written.location};
    }

    static Pattern together(Pattern pre, const Pattern& post) {
        std::ranges::copy(post.nodes, std::back_inserter(pre.nodes));
        std::ranges::copy(post.links, std::back_inserter(pre.links));
        std::ranges::copy(post.conditions, std::back_inserter(pre.conditions));
        std::ranges::copy(post.distinct, std::back_inserter(pre.distinct));
        std::ranges::copy(post.same, std::back_inserter(pre.same));
        return pre;
    }

    /// The two halves of a part over new nodes. Its pivots join `bound`.
    std::pair<Pattern, Pattern> instance(const syntax::Formula& formula, Bound& bound) {
        const Part* part = pivots_[&formula].part;
        if (part == nullptr) {
            return {};
        }
        spend(1 + part->nodes.size() + part->pre.links.size() + part->post.links.size() + part->pre.conditions.size() +
                  part->post.conditions.size(),
              0);
        std::vector<NodeId> ids;
        for (Node node : part->nodes) {
            const std::size_t namesakes = ++names_[node.name];
            node.name += namesakes == 1 ? "" : fmt::format("_{}", namesakes);
            ids.push_back(result_.nodes.size());
            result_.nodes.push_back(std::move(node));
        }
        std::pair<Pattern, Pattern> halves;
        append_renumbered(part->pre, ids, halves.first);
        append_renumbered(part->post, ids, halves.second);
        for (const auto& [name, node] : part->pivots) {
            const auto [earlier, is_new] = bound.try_emplace(name, ids[node]);
            const bool is_output = part->nodes[node].is_output;
            if (result_.nodes[earlier->second].is_output != is_output) {
                diagnostics_.error(
                    formula.name.location,
                    fmt::format("the pivot {} is in the input of one part and the output of another", in_quotes(name)),
                    "a pivot is one object; rename one of the two");
            } else if (!is_new) {
                (is_output ? halves.second : halves.first).same.emplace_back(earlier->second, ids[node]);
            }
        }
        return halves;
    }

    const Transformation& transformation_;
    Diagnostics& diagnostics_;
    NodeScope scope_;
    Contract result_;
    std::map<const syntax::Formula*, Pivots> pivots_;
    std::map<std::string, std::vector<Location>> users_;  // of each pivot
    std::map<std::string, std::size_t> names_;            // of the nodes of parts, counted
    std::size_t named_parts_ = 0;
    std::size_t size_ = 0;
};

}  // namespace

Contract compose(const syntax::Statement& statement, const PartFinder& find_part, const Transformation& transformation,
                 Diagnostics& diagnostics) {
    return Composer(statement, transformation, diagnostics).compose(statement.formula, find_part);
}

Contract contract_of(const Part& part) {
    Formula formula{.kind = Formula::Kind::some, .pattern = part.post, .name = part.name, .location = part.location};
    if (!is_empty(part.pre)) {
        formula =
            holding({.kind = Formula::Kind::every, .pattern = part.pre, .name = part.name, .location = part.location},
                    std::move(formula));
    }
    return {part.name, part.nodes, std::move(formula), part.location};
}

}  // namespace lockstep::transform
