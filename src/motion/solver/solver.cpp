#include "motion/solver/solver.hpp"

#include <algorithm>
#include <optional>

#include "symbolic/smt/watched_z3.hpp"

namespace lockstep::motion {
namespace {

using Op = Formulas::Op;

/// For a question with products or quantifiers. The others are left to the budget.
constexpr unsigned most_milliseconds = 10'000;

}  // namespace

struct Solver::Inner : symbolic::smt::WatchedZ3 {
    Inner(Budget& limits, const Formulas& all) : WatchedZ3(limits), formulas(all) { configure(linear); }

    void configure(z3::solver& solver) {
        z3::params params(z3);
        params.set("ctrl_c", false);  // or Z3 would take the signal for itself
        solver.set(params);
    }

    /// Formulas may be deeper than the stack.
    z3::expr translated(Formula formula) {
        exprs.resize(formulas.size());
        for (std::vector work{formula}; !work.empty();) {
            const Formula next = work.back();
            const std::size_t height = work.size();
            if (!exprs[next]) {
                std::ranges::copy_if(formulas[next].operands, std::back_inserter(work),
                                     [&](Formula operand) { return !exprs[operand]; });
            }
            if (work.size() == height) {
                exprs[next] = exprs[next] ? *exprs[next] : built(next);
                work.pop_back();
            }
        }
        return *exprs[formula];
    }

    z3::expr built(Formula formula) {
        const Formulas::Node& node = formulas[formula];
        z3::expr_vector parts(z3);
        for (const Formula operand : node.operands) {
            parts.push_back(*exprs[operand]);
        }
        switch (node.op) {
            case Op::number:
                return z3.real_val(node.number.get_str().c_str());
            case Op::real:
            case Op::boolean:
                return z3.constant(z3.int_symbol(static_cast<int>(formula)),
                                   node.op == Op::real ? z3.real_sort() : z3.bool_sort());
            case Op::add:
                return parts[0] + parts[1];
            case Op::multiply:
                return parts[0] * parts[1];
            case Op::divide:
                return parts[0] / parts[1];
            case Op::choice:
                return z3::ite(parts[0], parts[1], parts[2]);
            case Op::less:
                return parts[0] < parts[1];
            case Op::less_equal:
                return parts[0] <= parts[1];
            case Op::equal:
                return parts[0] == parts[1];
            case Op::negation:
                return !parts[0];
            case Op::all:
                return parts.empty() ? z3.bool_val(true) : z3::mk_and(parts);
            case Op::any:
                return parts.empty() ? z3.bool_val(false) : z3::mk_or(parts);
            case Op::forall:
                break;
        }
        const z3::expr body = parts.back();
        parts.pop_back();
        return z3::forall(parts, body);
    }

    bool is_easy(Formula formula) const { return formulas[formula].is_linear && !formulas[formula].has_quantifier; }

    bool decide(z3::solver& solver) {
        budget.poll();
        const z3::check_result answer = solver.check();
        throw_if_stopped();
        if (answer == z3::unknown) {
            const std::string reason = solver.reason_unknown();
            throw Undecided(reason == "canceled" ? "Z3 found no answer in 10 s"
                                                 : "Z3 answered 'unknown' (" + reason + ")");
        }
        if (answer == z3::sat) {
            solution = solver.get_model();
        }
        return answer == z3::sat;
    }

    /// Z3's complete procedures for products and for quantifiers are not incremental.
    bool decide_afresh(const std::vector<Formula>& all) {
        const auto some = [&](const auto& has) {
            return std::ranges::any_of(all, [&](Formula formula) { return has(formulas[formula]); });
        };
        const bool has_products = some([](const Formulas::Node& node) { return !node.is_linear; });
        const bool has_quantifier = some([](const Formulas::Node& node) { return node.has_quantifier; });
        const z3::tactic procedure = has_quantifier ? z3::tactic(z3, "simplify") & z3::tactic(z3, "blast-term-ite") &
                                                          z3::tactic(z3, has_products ? "nlqsat" : "qsat")
                                                    : z3::tactic(z3, has_products ? "qfnra-nlsat" : "smt");
        z3::solver solver = z3::try_for(procedure, most_milliseconds).mk_solver();
        configure(solver);
        for (const Formula formula : all) {
            solver.add(translated(formula));
        }
        return decide(solver);
    }

    z3::expr evaluated(Formula formula) { return solution->eval(translated(formula), true); }

    const Formulas& formulas;
    std::vector<std::optional<z3::expr>> exprs;
    z3::solver linear{z3, z3::solver::simple()};  // has those of the facts that are easy
    std::vector<Formula> facts;
    std::vector<std::size_t> scopes;
    std::optional<z3::model> solution;
};

Solver::Solver(Budget& budget) : inner_(std::make_unique<Inner>(budget, formulas)) {}

Solver::~Solver() = default;

Solver::Scope::Scope(Solver& solver) : inner_(*solver.inner_) {
    inner_.guarded([&] {
        inner_.linear.push();
        return true;
    });
    inner_.scopes.push_back(inner_.facts.size());
}

Solver::Scope::~Scope() {
    Z3_solver_pop(inner_.z3, inner_.linear, 1);
    inner_.facts.resize(inner_.scopes.back());
    inner_.scopes.pop_back();
}

void Solver::add(Formula fact) {
    inner_->facts.push_back(fact);
    inner_->guarded([&] {
        inner_->linear.add(inner_->translated(inner_->is_easy(fact) ? fact : Formulas::yes));
        return true;
    });
}

bool Solver::allows(const std::vector<Formula>& also) {
    if (std::ranges::count(also, Formulas::no) > 0) {
        return false;
    }
    const Scope scope(*this);
    for (const Formula fact : also) {
        add(fact);
    }
    return inner_->guarded([&] {
        const bool is_easy = std::ranges::all_of(inner_->facts, [&](Formula fact) { return inner_->is_easy(fact); });
        return is_easy ? inner_->decide(inner_->linear) : inner_->decide_afresh(inner_->facts);
    });
}

Number Solver::value(Formula real) {
    return inner_->guarded([&] {
        constexpr unsigned decimals = 12;
        const z3::expr exact = inner_->evaluated(real);
        const z3::expr near = exact.is_algebraic() ? exact.algebraic_lower(decimals) : exact;
        if (!near.is_numeral()) {
            throw Undecided("Z3 gave no value for a variable");
        }
        return Number(Z3_get_numeral_string(inner_->z3, near));
    });
}

bool Solver::holds(Formula condition) {
    return inner_->guarded([&] { return inner_->evaluated(condition).is_true(); });
}

}  // namespace lockstep::motion
