#include <array>
#include <functional>
#include <optional>

#include "mu.hpp"
#include "term_random.hpp"

namespace lockstep::twin {
namespace {

using data::TypePtr;
using MuOp = Mu::Op;
using Body = std::function<Mu()>;

Mu val(const Term& term) { return {.op = MuOp::val, .terms = {term}}; }

class Generator {
  public:
    Generator(const Space& space, Random& random) : space_(space), random_(random), terms_(space, random) {}

    Mu state(std::size_t size) {
        if (size == 0) {
            return leaf();
        }
        const Body rest = [&] { return state(size - 1); };
        const std::size_t kind = random_.below(100);
        if (kind < 20 && fixed_points_.size() < 3 && size > 1) {
            return fixed_point(random_.percent(50) ? MuOp::mu : MuOp::nu, 35, rest);
        }
        if (kind < 32 && terms_.scope.size() < 2 && size > 1) {
            return quantifier(true, rest);
        }
        if (kind < 65) {
            return modality(regular(random_.percent(50) ? 0 : 2), rest);
        }
        if (kind < 72) {
            return {MuOp::not_, {negated(rest)}};
        }
        const std::size_t left = random_.below(size);
        if (kind < 78) {
            return {MuOp::implies, {negated([&] { return state(left); }), state(size - 1 - left)}};
        }
        return {random_.percent(50) ? MuOp::and_ : MuOp::or_, {state(left), state(size - 1 - left)}};
    }

    Mu alternation(MuOp op, std::size_t depth) {
        if (depth == 0) {
            return steps(random_.between(2, 5));
        }
        return fixed_point(op, 10, [&] {
            Mu inner = alternation(op == MuOp::mu ? MuOp::nu : MuOp::mu, depth - 1);
            return random_.percent(25) ? Mu{random_.percent(50) ? MuOp::and_ : MuOp::or_, {steps(1), inner}} : inner;
        });
    }

    Mu safety() {
        Mu path = regular(3);
        if (random_.percent(60)) {
            path = {MuOp::sequence, {{MuOp::star, {Mu{MuOp::true_}}}, path}};
        }
        const bool reads_state = !space_.variables.empty() && random_.percent(70);
        return {MuOp::box, {path, reads_state ? val(terms_.condition(true)) : Mu{MuOp::false_}}};
    }

  private:
    struct FixedPoint {
        std::string name;
        std::vector<TypePtr> sorts;
        bool is_negated = false;
    };

    Mu negated(const Body& body) {
        is_negated_ = !is_negated_;
        Mu formula = body();
        is_negated_ = !is_negated_;
        return formula;
    }

    Mu modality(const Mu& path, const Body& body) {
        return {random_.percent(50) ? MuOp::box : MuOp::diamond, {path, body()}};
    }

    /// This many modalities of one step, joined by `&&` and `||`.
    Mu steps(std::size_t count) {
        if (count == 1) {
            return modality(action(1), [&] { return leaf(); });
        }
        const std::size_t left = random_.between(1, count - 1);
        return {random_.percent(50) ? MuOp::and_ : MuOp::or_, {steps(left), steps(count - left)}};
    }

    Mu leaf() {
        std::vector<FixedPoint> callable = fixed_points_;
        std::erase_if(callable, [&](const FixedPoint& point) { return point.is_negated != is_negated_; });
        if (!callable.empty() && random_.percent(80)) {
            return call(random_.pick(callable));
        }
        if (random_.percent(terms_.scope.empty() && space_.variables.empty() ? 5 : 60)) {
            return val(terms_.condition(true));
        }
        const bool truth = random_.percent(50);
        Mu end{truth ? MuOp::true_ : MuOp::false_};
        return random_.percent(25) ? end : Mu{truth ? MuOp::diamond : MuOp::box, {action(0), end}};
    }

    Mu call(const FixedPoint& point) {
        Mu formula{.op = MuOp::call, .name = point.name};
        for (const TypePtr& sort : point.sorts) {
            formula.terms.push_back(terms_.parameter(sort));
        }
        if (point.sorts.empty() || point.sorts[0] != nat_sort() || random_.percent(50)) {
            return formula;
        }
        // A counter that only a guard keeps finite, as in `val(n < 2) && X(n + 1)`.
        const std::size_t place = random_.below(terms_.scope.size());
        if (terms_.scope[place].sort != nat_sort() || !terms_.scope[place].is_bounded) {
            return formula;
        }
        const Term counter = terms_.variable(place);
        formula.terms[0] = {Term::Op::plus, nat_sort(), {counter, constant_term(nat_sort(), 1)}};
        const Term guard = compare(Term::Op::less, counter, constant_term(nat_sort(), parameter_limit - 1));
        return {random_.percent(50) ? MuOp::and_ : MuOp::implies, {val(guard), formula}};
    }

    Mu fixed_point(MuOp op, unsigned parameter_chance, const Body& body) {
        Mu formula{.op = op, .name = "X" + std::to_string(fixed_points_.size())};
        const std::size_t outer = terms_.scope.size();
        while (outer + formula.sorts.size() < 3 && random_.percent(parameter_chance)) {
            formula.sorts.push_back(random_.percent(65) ? nat_sort() : bool_sort());
            const TypePtr& sort = formula.sorts.back();
            formula.terms.push_back(random_.percent(50) ? constant_term(sort, 0) : terms_.parameter(sort));
        }
        for (const TypePtr& sort : formula.sorts) {
            terms_.scope.push_back({sort});
        }
        fixed_points_.push_back({formula.name, formula.sorts, is_negated_});
        formula.operands.push_back(body());
        fixed_points_.pop_back();
        terms_.scope.resize(outer);
        return formula;
    }

    TypePtr draw_sort() {
        if (!space_.variables.empty() && random_.percent(60)) {
            const TypePtr& type = random_.pick(space_.variables).type;
            return type == data::boolean_type() ? bool_sort() : type;
        }
        return random_.pick(std::array{bool_sort(), nat_sort(), nat_sort(), int_sort()});
    }

    /// A `val` that leaves a few values of a number.
    Mu range_of(const Term& number) {
        const auto limit = static_cast<data::Value>(random_.below(4));
        const Term upper =
            compare(random_.percent(50) ? Term::Op::less : Term::Op::at_most, number, constant_term(nat_sort(), limit));
        const Term lower = compare(Term::Op::at_most, constant_term(int_sort(), -2), number);
        return val(number.sort == nat_sort() ? upper : compare(Term::Op::and_, lower, upper));
    }

    /// An action that has the variable as an argument, if one is found.
    std::optional<Mu> action_with(const Term& variable) {
        for (int attempt = 0; attempt < 6; ++attempt) {
            for (const Action& found : random_label(space_, random_).actions) {
                for (std::size_t i = 0; i < found.arguments.size(); ++i) {
                    if (are_comparable(terms_.literal(found.arguments[i]).sort, variable.sort)) {
                        Mu formula = action_like(found);
                        formula.terms[i] = variable;
                        return formula;
                    }
                }
            }
        }
        return std::nullopt;
    }

    /// Its variable is bounded by a `val`, or by an action, or else only used in ways that tell few values apart.
    Mu quantifier(bool is_state_formula, const Body& body) {
        const bool all = random_.percent(50);
        const MuOp guarded = all ? MuOp::implies : MuOp::and_;
        const TypePtr sort = draw_sort();
        terms_.scope.push_back({sort});
        const Term variable = terms_.variable(terms_.scope.size() - 1);
        Mu inner;
        if (is_number(sort) && random_.percent(35)) {
            inner = {guarded, {range_of(variable), body()}};
        } else if (const auto step = random_.percent(65) ? action_with(variable) : std::nullopt) {
            inner = {!is_state_formula ? guarded : all ? MuOp::box : MuOp::diamond, {*step, body()}};
        } else {
            terms_.scope.back().is_bounded = !is_number(sort);
            inner = body();
        }
        terms_.scope.pop_back();
        return {.op = all ? MuOp::forall : MuOp::exists, .operands = {inner}, .sorts = {sort}};
    }

    Mu regular(std::size_t depth) {
        if (depth == 0 || random_.percent(20)) {
            return action(2);
        }
        if (random_.percent(40)) {
            return {random_.percent(65) ? MuOp::star : MuOp::plus, {regular(depth - 1)}};
        }
        return {random_.percent(65) ? MuOp::sequence : MuOp::choice, {regular(depth - 1), regular(depth - 1)}};
    }

    Mu action(std::size_t depth) {
        if (depth == 0 || random_.percent(55)) {
            return single_action();
        }
        if (random_.percent(40)) {
            return {MuOp::not_, {action(depth - 1)}};
        }
        if (random_.percent(30)) {
            return quantifier(false, [&] { return action(depth - 1); });
        }
        return {random_.pick(std::array{MuOp::and_, MuOp::or_, MuOp::or_, MuOp::implies}),
                {action(depth - 1), action(depth - 1)}};
    }

    Mu single_action() {
        if (random_.percent(25)) {
            return {random_.percent(90) ? MuOp::true_ : MuOp::false_};
        }
        if (!terms_.scope.empty() && random_.percent(15)) {
            return val(terms_.condition(false));
        }
        const Label& label = random_label(space_, random_);
        if (label.actions.empty() || random_.percent(8)) {
            return {.op = MuOp::text, .name = label.text};
        }
        if (label.actions.size() == 1 || random_.percent(25)) {
            return action_like(random_.pick(label.actions));
        }
        const std::size_t first = random_.below(2);
        return {MuOp::multi_action, {action_like(label.actions[first]), action_like(label.actions[1 - first])}};
    }

    Mu action_like(const Action& action) {
        Mu formula{.op = MuOp::action, .name = action.name};
        for (const std::string& argument : action.arguments) {
            formula.terms.push_back(terms_.argument(argument));
        }
        return formula;
    }

    const Space& space_;
    Random& random_;
    TermSource terms_;
    std::vector<FixedPoint> fixed_points_;
    bool is_negated_ = false;
};

}  // namespace

Mu random_mu(const Space& space, Random& random, std::size_t size) { return Generator(space, random).state(size); }

Mu random_alternation(const Space& space, Random& random) {
    const MuOp outermost = random.percent(50) ? MuOp::mu : MuOp::nu;
    return Generator(space, random).alternation(outermost, random.between(2, 4));
}

Mu random_safety(const Space& space, Random& random) { return Generator(space, random).safety(); }

}  // namespace lockstep::twin
