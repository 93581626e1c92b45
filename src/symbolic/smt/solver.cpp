#include "symbolic/smt/solver.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "symbolic/smt/watched_z3.hpp"

namespace lockstep::symbolic::smt {
namespace {

constexpr unsigned first_patience = 2000;  // conflicts

// What Z3 leaves out of its own count.
constexpr Effort per_clause = 20;
constexpr Effort per_question = 200;

}  // namespace

struct Context::Inner : WatchedZ3 {
    using WatchedZ3::WatchedZ3;

    /// All solvers share their variables' names.
    const z3::expr& expr_of(Literal literal) {
        const std::size_t place = 2 * (std::abs(literal) - 1) + (literal < 0 ? 1 : 0);
        while (exprs.size() <= place) {
            const auto number = static_cast<Literal>(exprs.size() / 2 + 1);
            exprs.push_back(z3.constant(z3.int_symbol(number), z3.bool_sort()));
            literals[exprs.back()] = number;
            exprs.push_back(!exprs.back());
            literals[exprs.back()] = -number;
        }
        return exprs[place];
    }

    std::span<const Z3_ast> asts_of(std::span<const Literal> some) {
        scratch.clear();
        for (const Literal literal : some) {
            scratch.push_back(expr_of(literal));
        }
        return scratch;
    }

    z3::solver meter{z3, z3::solver::simple()};  // its statistics have the count of the whole context
    std::vector<z3::expr> exprs;
    absl::flat_hash_map<Z3_ast, Literal> literals;
    std::vector<Z3_ast> scratch;
    Effort uncounted = 0;
    Effort counted = 0;
};

Context::Context(Budget& budget) : inner_(std::make_unique<Inner>(budget)) {}

Context::~Context() = default;

Effort Context::effort() const {
    return inner_->guarded([&] {
        const z3::stats stats = inner_->meter.statistics();
        for (unsigned i = 0; i < stats.size(); ++i) {
            if (stats.key(i) == "rlimit count") {
                const auto count = stats.is_uint(i) ? stats.uint_value(i) : static_cast<Effort>(stats.double_value(i));
                inner_->counted += static_cast<std::uint32_t>(count - inner_->counted);  // Z3's wraps round
            }
        }
        return inner_->counted + inner_->uncounted;
    });
}

struct Solver::Inner {
    explicit Inner(Context::Inner& context) : context(context), solver(context.z3, "QF_FD") { configure(); }

    void configure() {
        z3::params params(context.z3);
        params.set("ctrl_c", false);  // or Z3 would take the signal for itself
        params.set("max_conflicts", patience);
        solver.set(params);
    }

    std::optional<bool> check(std::span<const Literal> assumptions) {
        context.budget.poll();
        context.uncounted += per_question + variables;
        model.reset();
        const std::span<const Z3_ast> asts = context.asts_of(assumptions);
        const Z3_lbool answer = Z3_solver_check_assumptions(context.z3, solver, asts.size(), asts.data());
        context.z3.check_error();
        if (answer != Z3_L_UNDEF) {
            return answer == Z3_L_TRUE;
        }
        if (const std::string reason = solver.reason_unknown(); reason.find("conflicts") == std::string::npos) {
            context.fail(reason);
        }
        patience = std::min(patience + patience / 4, 1U << 30);
        configure();
        return std::nullopt;
    }

    Context::Inner& context;
    z3::solver solver;
    std::optional<z3::model> model;
    Literal variables = truth;
    unsigned patience = first_patience;
};

Solver::Solver(Context& context)
    : inner_(context.inner_->guarded([&] { return std::make_unique<Inner>(*context.inner_); })) {
    add({truth});
}

Solver::~Solver() = default;

Literal Solver::fresh() { return ++inner_->variables; }

void Solver::add(std::span<const Literal> clause) {
    Context::Inner& context = inner_->context;
    checkpoint();
    context.uncounted += per_clause;
    context.guarded([&] {
        const std::span<const Z3_ast> asts = context.asts_of(clause);
        z3::expr any = z3::to_expr(context.z3, asts.empty()       ? Z3_mk_false(context.z3)
                                               : asts.size() == 1 ? asts.front()
                                                                  : Z3_mk_or(context.z3, asts.size(), asts.data()));
        inner_->solver.add(any);
        return any;
    });
}

std::optional<bool> Solver::attempt(std::span<const Literal> assumptions) {
    return inner_->context.guarded([&] { return inner_->check(assumptions); });
}

bool Solver::allows(std::span<const Literal> assumptions) {
    while (true) {
        if (const std::optional<bool> answer = attempt(assumptions)) {
            return *answer;
        }
    }
}

bool Solver::value(Literal literal) {
    Context::Inner& context = inner_->context;
    return context.guarded([&] {
        if (!inner_->model) {
            context.uncounted += inner_->variables;
            inner_->model = inner_->solver.get_model();
        }
        Z3_ast value = Z3_model_get_const_interp(context.z3, *inner_->model, context.expr_of(std::abs(literal)).decl());
        return (value != nullptr && Z3_get_bool_value(context.z3, value) == Z3_L_TRUE) == (literal > 0);
    });
}

std::vector<Literal> Solver::core() {
    return inner_->context.guarded([&] {
        std::vector<Literal> needed;
        for (const z3::expr& assumption : inner_->solver.unsat_core()) {
            needed.push_back(inner_->context.literals.at(assumption));
        }
        std::ranges::sort(needed);
        return needed;
    });
}

}  // namespace lockstep::symbolic::smt
