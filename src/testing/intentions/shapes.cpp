#include "base/budget.hpp"
#include "testing/intentions/passes.hpp"

namespace lockstep::testing::intentions {
namespace {

using Kind = Term::Kind;

void find_uses(Module& module) {
    std::vector<std::vector<std::size_t>> direct(module.intentions.size());
    for (const Axiom& axiom : module.axioms) {
        for (const Term& condition : axiom.conditions) {
            for_each_part(condition, [&](const Term& part) {
                if (part.kind == Kind::member) {
                    direct[axiom.intention].push_back(part.index());
                }
            });
        }
    }
    for (std::size_t first = 0; first < direct.size(); ++first) {
        std::vector<bool>& uses = module.intentions[first].uses;
        uses.resize(direct.size());
        for (std::vector<std::size_t> pending{first}; !pending.empty();) {
            const std::size_t next = pending.back();
            pending.pop_back();
            if (!uses[next]) {
                uses[next] = true;
                pending.insert(pending.end(), direct[next].begin(), direct[next].end());
            }
        }
    }
}

/// A variable is drawn from the first intention that it must be in, or from one that is part of a recursion.
void find_sources(const Module& module, Axiom& axiom) {
    for (Variable& variable : axiom.variables) {
        variable.source = module.any_formula;
    }
    for (const Term& condition : axiom.conditions) {
        if (condition.kind == Kind::member && condition.operands[0].is_lone()) {
            std::size_t& source = axiom.variables[variables_of(condition)[0]].source;
            if (source == module.any_formula || module.intentions[condition.index()].uses[axiom.intention]) {
                source = condition.index();
            }
        }
    }
}

Shape shape_of(const Variable& variable, const Shape& source) {
    const Value least = std::max(source.least_events, variable.range.low);
    if (least > variable.range.high || variable.depth.is_empty()) {
        return {};
    }
    Shape shape{least, source.has_events, source.branches && !variable.is_sequence,
                source.negates && !variable.is_positive};
    shape.least_length = std::max(source.least_length, least);
    shape.idles = source.idles && least == 0 && (shape.branches || shape.negates);
    return shape;
}

Shape shape_of(const Module& module, Axiom& axiom) {
    checkpoint();
    for (Variable& variable : axiom.variables) {
        if (variable.type.kind == Type::Kind::formula) {
            variable.shape = shape_of(variable, module.intentions[variable.source].shape);
        }
    }
    Shape shape{.least_events = 0, .least_length = 0};
    for (const Term& piece : axiom.formula.operands) {
        Shape part{piece.kind == Kind::next ? 1 : 0, piece.kind == Kind::next, piece.kind == Kind::conjunction,
                   piece.kind == Kind::negation,     piece.kind != Kind::next, 1};
        if (piece.kind == Kind::variable) {
            const Variable& variable = axiom.variables[piece.index()];
            part = variable.shape;
            // An equation may give it a formula that a free variable does not range over.
            part.idles |= variable.source == module.any_formula && (part.branches || part.negates) &&
                          std::ranges::count(axiom.conditions, Kind::same_formula, &Term::kind) > 0;
        }
        if (part.least_events == Range::far) {
            return {};
        }
        shape = {std::min(shape.least_events + part.least_events, Range::far - 1),
                 shape.has_events || part.has_events,
                 shape.branches || part.branches,
                 shape.negates || part.negates,
                 shape.idles || part.idles,
                 std::min(shape.least_length + part.least_length, Range::far - 1)};
    }
    shape.idles = shape.idles && shape.least_events == 0;
    return shape;
}

}  // namespace

void find_shapes(Module& module) {
    find_uses(module);
    for (Axiom& axiom : module.axioms) {
        find_sources(module, axiom);
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (Axiom& axiom : module.axioms) {
            const Shape& one = axiom.shape = shape_of(module, axiom);
            Shape& all = module.intentions[axiom.intention].shape;
            const Shape joined{std::min(all.least_events, one.least_events),
                               all.has_events || one.has_events,
                               all.branches || one.branches,
                               all.negates || one.negates,
                               all.idles || one.idles,
                               std::min(all.least_length, one.least_length)};
            has_changed = has_changed || joined != all;
            all = joined;
        }
    }
}

}  // namespace lockstep::testing::intentions
