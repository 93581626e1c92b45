#include "transform/prover/sat.hpp"

#include <algorithm>
#include <cadical.hpp>
#include <cstdlib>
#include <functional>
#include <mutex>

namespace lockstep::transform::prover {
namespace {

constexpr int conflicts_at_a_time = 1000;

}  // namespace

Sat::Sat() {
    // A new solver writes to tables that all share.
    static std::mutex creation;
    const std::scoped_lock lock(creation);
    solver_ = std::make_unique<CaDiCaL::Solver>();
    solver_->configure("plain");
    for (const char* const option : {"phase", "lucky", "walk", "profile"}) {
        solver_->set(option, 0);
    }
    solver_->set("forcephase", 1);
    solver_->set("quiet", 1);
    solver_->add(always);
    solver_->add(0);
}

Sat::~Sat() = default;

void Sat::add(std::span<const Literal> clause) {
    if (std::ranges::count(clause, always) == 0) {
        for (const Literal literal : clause) {
            solver_->add(literal);
        }
        solver_->add(0);
    }
}

void Sat::add_at_most_one(std::span<const Literal> literals) {
    Literal earlier = -always;
    for (const Literal literal : literals) {
        add({-earlier, -literal});
        earlier = any_of({earlier, literal});
    }
}

Literal Sat::all_of(std::vector<Literal> literals) {
    std::erase(literals, always);
    if (literals.size() < 2) {
        return literals.empty() ? always : literals[0];
    }
    if (std::ranges::count(literals, -always) > 0) {
        return -always;
    }
    const Literal all = add_variable();
    for (Literal& literal : literals) {
        add({-all, literal});
        literal = -literal;
    }
    literals.push_back(all);
    add(literals);
    return all;
}

Literal Sat::any_of(std::vector<Literal> literals) {
    std::erase(literals, -always);
    if (literals.size() < 2) {
        return literals.empty() ? -always : literals[0];
    }
    if (std::ranges::count(literals, always) > 0) {
        return always;
    }
    // Not `all_of` of the negations, whose variable would lean towards making one of these true.
    const Literal any = add_variable();
    for (const Literal literal : literals) {
        add({any, -literal});
    }
    literals.push_back(-any);
    add(literals);
    return any;
}

std::optional<bool> Sat::solve(std::span<const Literal> assumptions) {
    solver_->reserve(variables_);
    for (const Literal assumption : assumptions) {
        solver_->assume(assumption);
    }
    solver_->limit("conflicts", conflicts_at_a_time);
    const int answer = solver_->solve();
    if (answer == 10) {
        solution_.resize(variables_ + 1);
        for (Literal variable = 1; variable <= variables_; ++variable) {
            solution_[variable] = solver_->val(variable) > 0;
        }
    }
    return answer == 0 ? std::nullopt : std::optional(answer == 10);
}

bool Sat::is_blamed(Literal assumption) { return solver_->failed(assumption); }

std::optional<bool> Sat::value(Literal literal) const {
    const std::size_t variable = std::abs(literal);
    return variable < solution_.size() ? std::optional(solution_[variable] == (literal > 0)) : std::nullopt;
}

}  // namespace lockstep::transform::prover
