#include "logic/premises.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "logic/mcf/syntax.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic {
namespace {

constexpr std::size_t most_premises = 32;

/// Is told of a premise while the tree is changed as for `Strengthening`.
using Report = std::function<void(const Location& premise, const Location& consequence)>;

template <class Tree>
void try_with(Tree& part, Tree replacement, const Location& premise, const Report& report) {
    Tree original = std::exchange(part, std::move(replacement));
    report(premise, original.location);
    part = std::move(original);
}

void visit(temporal::Formula& formula, bool positive, const Report& report) {
    using temporal::Op;
    if (formula.op == Op::equivalence) {
        return;
    }
    if (positive && formula.op == Op::state) {
        const data::Expr condition = formula.expr;
        for (const data::Expr* premise : premises_of(condition)) {
            temporal::Formula holds = temporal::make(Op::state, premise->location);
            holds.expr = *premise;
            const Location where = holds.location;
            const temporal::Formula never = temporal::make(Op::negation, where, {std::move(holds)});
            try_with(formula, temporal::make(Op::conjunction, where, {formula, never}), where,
                     [&](auto&&...) { report(where, where); });
        }
    }
    // In `(not p) W q`, q is asked for only if p comes.
    const bool precedes = formula.op == Op::weak_until && formula.operands.front().op == Op::negation;
    if (positive && (formula.op == Op::implication || precedes) && formula.operands.back().op != Op::falsity) {
        const temporal::Formula& left = formula.operands.front();
        try_with(formula.operands.back(), temporal::make(Op::falsity, left.location),
                 precedes ? left.operands.front().location : left.location, report);
    }
    for (temporal::Formula& operand : formula.operands) {
        const bool flips =
            formula.op == Op::negation || (formula.op == Op::implication && &operand == &formula.operands[0]);
        visit(operand, positive != flips, report);
    }
}

bool is_star(const mcf::Node& node) { return node.kind == mcf::Kind::star; }

/// In `[R] f` the premise is R, and in `[R . a] false` it is R.
void visit_box(mcf::Node& box, const Report& report) {
    using mcf::Kind;
    mcf::Node& path = box.operands.front();
    mcf::Node& body = box.operands.back();
    if (body.kind != Kind::falsity) {
        if (body.kind != Kind::recursion && !is_star(path)) {
            try_with(body, {Kind::falsity}, path.location, report);
        }
    } else if (path.kind == Kind::sequence) {
        mcf::Node start = path;
        do {
            start.operands.pop_back();
        } while (!start.operands.empty() && is_star(start.operands.back()));
        if (!start.operands.empty()) {
            const Location premise{path.location.source, start.operands.front().location.begin,
                                   start.operands.back().location.end};
            try_with(path, std::move(start), premise, report);
        }
    }
}

void visit(mcf::Node& node, bool positive, const Report& report) {
    using mcf::Kind;
    if (positive && node.kind == Kind::implication && node.operands.back().kind != Kind::falsity) {
        try_with(node.operands.back(), {Kind::falsity}, node.operands.front().location, report);
    } else if (positive && node.kind == Kind::box) {
        visit_box(node, report);
    }
    const bool is_modal = node.kind == Kind::box || node.kind == Kind::diamond;
    const std::size_t count = node.kind == Kind::recursion                     ? 0
                              : node.kind == Kind::mu || node.kind == Kind::nu ? 1
                                                                               : node.operands.size();
    for (std::size_t i = is_modal ? 1 : 0; i < count && node.kind <= Kind::nu; ++i) {
        const bool flips = node.kind == Kind::negation || (node.kind == Kind::implication && i == 0);
        visit(node.operands[i], positive != flips, report);
    }
}

void collect(const data::Expr& expr, std::vector<const data::Expr*>& premises) {
    if (expr.op == data::Op::implication && premises.size() < most_premises) {
        premises.push_back(&expr.operands.front());
        collect(expr.operands.back(), premises);
    } else if (expr.op == data::Op::conjunction) {
        for (const data::Expr& operand : expr.operands) {
            collect(operand, premises);
        }
    }
}

}  // namespace

std::vector<const data::Expr*> premises_of(const data::Expr& invariant) {
    std::vector<const data::Expr*> premises;
    collect(invariant, premises);
    return premises;
}

std::vector<Strengthening> strengthenings_of(const Property& property) {
    std::vector<Strengthening> all;
    const auto visit_claim = [&]<class Claim>(std::shared_ptr<Claim> Property::* member) {
        Claim claim = *(property.*member);
        visit(claim.formula, true, [&](const Location& premise, const Location& consequence) {
            if (all.size() < most_premises) {
                all.push_back({premise, consequence, {.kind = property.kind}});
                all.back().property.*member = std::make_shared<Claim>(claim);
            }
        });
    };
    property.mcf ? visit_claim(&Property::mcf) : visit_claim(&Property::temporal);
    return all;
}

}  // namespace lockstep::logic
