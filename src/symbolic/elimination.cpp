#include "symbolic/elimination.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <ranges>

#include "symbolic/substitution.hpp"

namespace lockstep::symbolic {
namespace {

constexpr std::size_t deepest = 200;

/// Takes the quantifier of one variable as far in as it can go, and only there tries each value.
class Elimination {
  public:
    Elimination(Terms& terms, std::size_t variable, Term root, std::size_t most_terms)
        : terms_(terms), variable_(variable), most_terms_(most_terms), dependent_{terms.variable(variable)} {
        for (const Term part : terms.parts_of({&root, 1})) {
            const Terms::Node node = terms[part];
            if (std::ranges::any_of(node.operands(), [&](Term operand) { return dependent_.contains(operand); })) {
                dependent_.insert(part);
            }
        }
    }

    /// `join` is a disjunction for "some value", and a conjunction for "all values".
    Term quantified(Term term, Op join, std::size_t depth = 0) {
        if (!dependent_.contains(term)) {
            return term;
        }
        if (const auto found = known_.find({term, join}); found != known_.end()) {
            return found->second;
        }
        const Term result = pushed_in(term, join, depth);
        return known_[{term, join}] = result;
    }

    bool has_given_up() const { return terms_.size() > most_terms_; }

  private:
    Term joined(Op op, Term a, Term b) { return op == Op::conjunction ? terms_.both(a, b) : terms_.either(a, b); }

    Term pushed_in(Term term, Op join, std::size_t depth) {
        const Terms::Node node = terms_[term];
        const auto [a, b, c] = node.slots;
        const Op other = join == Op::conjunction ? Op::disjunction : Op::conjunction;
        if (depth++ == deepest) {
            return tried(term, join);
        }
        if (node.op == Op::negation) {
            return terms_.negated(quantified(a, other, depth));
        }
        if (node.op == join || (node.op == other && !(dependent_.contains(a) && dependent_.contains(b)))) {
            const Term first = quantified(a, join, depth);
            return joined(node.op, first, quantified(b, join, depth));
        }
        if (node.op == Op::conditional && !dependent_.contains(a)) {
            const Term then = quantified(b, join, depth);
            return terms_.choice(a, then, quantified(c, join, depth));
        }
        return tried(term, join);
    }

    Term tried(Term term, Op join) {
        const Terms::Node range = terms_[terms_.variable(variable_)];
        const Term deciding = Terms::boolean(join == Op::disjunction);
        Term result = terms_.negated(deciding);
        for (Value value = range.low; value <= range.high && result != deciding && !has_given_up(); ++value) {
            Substitution substitution(terms_, terms_);
            substitution.assign(variable_, value);
            result = joined(join, result, substitution(term));
        }
        return result;
    }

    Terms& terms_;
    std::size_t variable_;
    std::size_t most_terms_;
    absl::flat_hash_set<Term> dependent_;
    absl::flat_hash_map<std::pair<Term, Op>, Term> known_;
};

}  // namespace

std::optional<Term> for_some(Terms& terms, std::span<const std::size_t> variables, Term condition,
                             std::size_t most_new_terms) {
    const std::size_t most_terms = terms.size() + most_new_terms;
    for (const std::size_t variable : std::views::reverse(variables)) {
        Elimination elimination(terms, variable, condition, most_terms);
        condition = elimination.quantified(condition, Op::disjunction);
        if (elimination.has_given_up()) {
            return std::nullopt;
        }
    }
    return condition;
}

}  // namespace lockstep::symbolic
