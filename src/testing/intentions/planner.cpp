#include <fmt/core.h>

#include <ranges>
#include <span>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "testing/intentions/passes.hpp"

namespace lockstep::testing::intentions {
namespace {

using Kind = Term::Kind;

bool is_measure(const Term& term) {
    return (term.kind == Kind::events || term.kind == Kind::depth || term.kind == Kind::is_sequence ||
            term.kind == Kind::is_positive) &&
           term.operands[0].is_lone();
}

/// Whether the limits under which a variable is drawn make the condition true.
bool is_limit(const Term& condition) {
    if (condition.kind == Kind::less || condition.kind == Kind::less_equal) {
        const Term& bound = condition.operands[1];
        return is_measure(condition.operands[0]) && bound.kind == Kind::constant && bound.value <= max_events;
    }
    return is_measure(condition);
}

/// Goes through an axiom's formula from left to right, and tests each condition as soon as its variables have values.
class Planner {
  public:
    Planner(Module& module, std::size_t number, Diagnostics& diagnostics)
        : module_(module),
          axiom_(module.axioms[number]),
          diagnostics_(diagnostics),
          pieces_(axiom_.formula.operands),
          pending_(axiom_.conditions),
          is_bound_(axiom_.variables.size()),
          is_sought_(axiom_.variables.size()) {
        for (std::size_t hypothesis = 0; hypothesis < module.hypotheses.size(); ++hypothesis) {
            if (module.hypotheses[hypothesis].axiom == number) {
                hypotheses_.push_back(hypothesis);
            }
        }
        unkept_ = hypotheses_;
        axiom_.slots = axiom_.variables.size();
        count_what_follows();
    }

    void run() {
        settle();
        for (; place_ < pieces_.size(); ++place_) {
            read(pieces_[place_]);
            settle();
            for (; !unfinished_.empty() && unfinished_.back().first == place_ + 1; unfinished_.pop_back()) {
                add(Step::Kind::other_branches, 0, unfinished_.back().second);
            }
        }
        while (!pending_.empty()) {
            bind_all(Term(pending_.front()));
        }
        for (const std::size_t hypothesis : hypotheses_) {
            std::ranges::for_each(module_.hypotheses[hypothesis].variables, [&](std::size_t one) { bind(one); });
        }
        if (axiom_.steps.empty() || axiom_.steps.back().kind != Step::Kind::jump) {
            add_marks();
        }
        add(Step::Kind::finish);
        find_releases();
    }

  private:
    Value least_events(const Term& piece) const {
        if (piece.kind == Kind::variable) {
            return std::min(axiom_.variables[piece.index()].shape.least_events, max_events + 1);
        }
        return piece.kind == Kind::next ? 1 : 0;
    }

    void count_what_follows() {
        events_from_.resize(pieces_.size() + 2);
        depth_from_.resize(pieces_.size() + 2);
        for (std::size_t i = pieces_.size(); i-- > 0;) {
            const Term& piece = pieces_[i];
            events_from_[i] = events_from_[i + 1] + least_events(piece);
            if (piece.kind != Kind::truth) {
                depth_from_[i] = depth_from_[i + 1] + std::min<Value>(least_events(piece), 1);
            }
        }
    }

    void add(Step::Kind kind, std::size_t index = 0, Term term = {}) {
        note_words(term);
        axiom_.steps.push_back({kind, index, std::move(term), events_from_[place_ + 1], depth_from_[place_ + 1],
                                path_.depth, path_.is_negated});
    }

    void add_marks() {
        std::ranges::for_each(hypotheses_, [&](std::size_t hypothesis) { add(Step::Kind::mark, hypothesis); });
    }

    void note_words(const Term& term) {
        if (term.kind == Kind::variable) {
            axiom_.variables[term.index()].needs_word = true;
        } else if (!is_measure(term)) {
            std::ranges::for_each(term.operands, [&](const Term& operand) { note_words(operand); });
        }
    }

    bool are_bound(const std::vector<std::size_t>& variables) const {
        checkpoint();
        return std::ranges::all_of(variables, [&](std::size_t variable) { return is_bound_[variable]; });
    }

    /// The variable that one side of an equation is, if the equation may give it its value.
    std::optional<std::size_t> defined(const Term& condition, std::size_t side) const {
        if (condition.kind != Kind::equal && condition.kind != Kind::same_formula) {
            return std::nullopt;
        }
        const Term& name = condition.operands[side];
        if (name.kind != Kind::variable && !name.is_lone()) {
            return std::nullopt;
        }
        const std::size_t variable = variables_of(name)[0];
        const bool is_free = !is_bound_[variable] && axiom_.variables[variable].source == module_.any_formula;
        return is_free ? std::optional(variable) : std::nullopt;
    }

    bool try_condition(const Term& condition) {
        if (are_bound(variables_of(condition))) {
            for_each_part(condition, [&](const Term& part) {
                if (part.kind == Kind::member) {
                    require_settled(part.index(), part.location, "this test of membership");
                }
            });
            add(Step::Kind::check, 0, condition);
            return true;
        }
        for (const std::size_t side : {0, 1}) {
            const std::optional<std::size_t> variable = defined(condition, side);
            if (variable && are_bound(variables_of(condition.operands[1 - side]))) {
                note_words(condition);
                add(Step::Kind::define, *variable, condition.operands[1 - side]);
                is_bound_[*variable] = true;
                return true;
            }
        }
        return false;
    }

    void settle() {
        while (std::erase_if(pending_, [&](const Term& condition) { return try_condition(condition); }) > 0) {
        }
        std::erase_if(unkept_, [&](std::size_t hypothesis) {
            const bool is_ready = are_bound(module_.hypotheses[hypothesis].variables);
            if (is_ready) {
                add(Step::Kind::keep, hypothesis);
            }
            return is_ready;
        });
    }

    /// An intention that is consulted apart from the model must be complete by then. In a recursion it is enough that
    /// it is complete for formulas with fewer events, if the formula in question `is_shorter` than the axiom's.
    void require_settled(std::size_t intention, const Location& location, const std::string& what,
                         bool is_shorter = false) {
        const Intention& used = module_.intentions[intention];
        const auto is_used = [&](const Hypothesis& one) { return used.uses[module_.axioms[one.axiom].intention]; };
        const bool is_circular = used.uses[axiom_.intention] && !is_shorter;
        if (is_circular || std::ranges::any_of(module_.hypotheses, is_used)) {
            diagnostics_.error(
                location,
                fmt::format("{} is not supported, because {} {}", what, in_quotes(used.name),
                            is_circular ? "is part of this recursion" : "has a uniformity hypothesis"),
                "such an intention can only be used by one 't in NAME', where t is in the axiom's formula, and "
                "either comes last or has the condition 'sequence(t)'");
        }
    }

    /// Drawing a formula from its source meets these conditions.
    void drop_conditions_of(std::size_t variable) {
        std::erase_if(pending_, [&](const Term& condition) {
            const bool is_source = condition.kind == Kind::member && condition.operands[0].is_lone() &&
                                   condition.index() == axiom_.variables[variable].source;
            return (is_source || is_limit(condition)) && variables_of(condition)[0] == variable;
        });
        axiom_.variables[variable].needs_word |= axiom_.variables[variable].hypothesis.has_value();
        is_bound_[variable] = true;
    }

    /// The other side of an equation from which the variable had better be computed than chosen.
    std::optional<Term> definition(std::size_t variable) const {
        const Variable& sought = axiom_.variables[variable];
        const auto is_listed = [&](const Variable& one) {
            return one.type.kind != Type::Kind::formula &&
                   (one.hypothesis || has_finite_domain(one, *module_.vocabulary));
        };
        const auto is_usable = [&](std::size_t other) {
            return is_bound_[other] ||
                   (!is_sought_[other] && (is_listed(axiom_.variables[other]) || !is_listed(sought)));
        };
        for (const Term& condition : pending_) {
            for (const std::size_t side : {0, 1}) {
                if (defined(condition, side) == variable && !sought.hypothesis &&
                    std::ranges::all_of(variables_of(condition.operands[1 - side]), is_usable)) {
                    return condition.operands[1 - side];
                }
            }
        }
        return std::nullopt;
    }

    void bind(std::size_t variable) {
        if (is_bound_[variable]) {
            return;
        }
        is_sought_[variable] = true;
        if (const std::optional<Term> value = definition(variable)) {
            bind_all(*value);
        }
        if (!is_bound_[variable]) {
            const Variable& chosen = axiom_.variables[variable];
            if (chosen.type.kind == Type::Kind::formula) {
                require_settled(chosen.source, chosen.location, "this use of " + in_quotes(chosen.name),
                                axiom_.events_besides(variable) > 0);
                drop_conditions_of(variable);
            }
            is_bound_[variable] = true;
            add(Step::Kind::choose, variable);
            settle();
        }
    }

    void bind_all(const Term& term) {
        std::ranges::for_each(variables_of(term), [&](std::size_t variable) { bind(variable); });
    }

    void read_event(Term event) {
        bind_all(event.operands[0]);
        std::vector<Term*> patterns;
        if (Term& answer = event.operands[1]; answer.kind != Kind::answer) {
            patterns.push_back(&answer);
        } else {
            for (Term& output : answer.operands) {
                std::ranges::for_each(output.operands, [&](Term& argument) { patterns.push_back(&argument); });
            }
        }
        for (const Term* pattern : patterns) {
            if (pattern->kind != Kind::variable) {
                bind_all(*pattern);
            }
        }
        for (Term* pattern : patterns) {
            if (pattern->kind == Kind::variable && !is_bound_[pattern->index()]) {
                pattern->kind = Kind::binder;
                is_bound_[pattern->index()] = true;
            }
        }
        add(Step::Kind::event, 0, std::move(event));
        ++path_.depth;
    }

    /// Where the branch ends that the current piece is on.
    std::size_t end_of_branch() const {
        std::size_t end = place_;
        for (std::size_t open = 0; end < pieces_.size() && (open > 0 || pieces_[end].kind != Kind::truth); ++end) {
            open += pieces_[end].kind == Kind::conjunction ? 1 : 0;
            open -= pieces_[end].kind == Kind::truth ? 1 : 0;
        }
        return end;
    }

    void read_variable(std::size_t number) {
        const Variable& variable = axiom_.variables[number];
        const Term lone{Kind::formula, 0, {pieces_[place_]}};
        const std::size_t end = variable.shape.branches ? end_of_branch() : place_ + 1;
        if (end > place_ + 1) {
            // What follows is read at the first `T`, and copied to the others.
            const std::span part = pieces_.subspan(place_, end - place_);
            unfinished_.emplace_back(end, Term{Kind::formula, 0, {part.begin(), part.end()}});
            bind(number);
            add(Step::Kind::first_branch, 0, lone);
        } else if (is_bound_[number] || definition(number)) {
            bind(number);
            add(Step::Kind::copy, 0, lone);
        } else {
            drop_conditions_of(number);
            const bool is_last =
                place_ + 1 == pieces_.size() && pending_.empty() && unkept_.empty() && unfinished_.empty();
            if (is_last) {
                add_marks();
            }
            add(is_last ? Step::Kind::jump : Step::Kind::call, number, variable.hypothesis ? lone : Term{});
        }
        path_.depth += std::min<Value>(variable.shape.least_events, 1);
        path_.is_negated = path_.is_negated || variable.shape.negates;
    }

    void read(const Term& piece) {
        if (piece.kind == Kind::next) {
            read_event(piece);
        } else if (piece.kind == Kind::variable) {
            read_variable(piece.index());
        } else if (piece.kind == Kind::negation) {
            add(Step::Kind::negate);
            path_.is_negated = true;
        } else if (piece.kind == Kind::conjunction) {
            forks_.emplace_back(axiom_.slots, path_);
            add(Step::Kind::branch, axiom_.slots++);
        } else {
            add(Step::Kind::close, forks_.back().first);
            path_ = forks_.back().second;
            forks_.pop_back();
        }
    }

    /// Forgetting values that are no longer needed lets different prefixes reach the same state.
    void find_releases() {
        std::vector<bool> is_needed(axiom_.slots);
        for (Step& step : std::views::reverse(axiom_.steps)) {
            std::vector<std::size_t> used = variables_of(step.term);
            if (step.kind == Step::Kind::keep || step.kind == Step::Kind::mark) {
                used = module_.hypotheses[step.index].variables;
            } else if (step.kind == Step::Kind::choose || step.kind == Step::Kind::define ||
                       step.kind == Step::Kind::call || step.kind == Step::Kind::close) {
                used.push_back(step.index);
            }
            for (const std::size_t slot : used) {
                if (!is_needed[slot]) {
                    is_needed[slot] = true;
                    step.releases.push_back(slot);
                }
            }
        }
    }

    struct Path {
        Value depth = 0;
        bool is_negated = false;
    };

    Module& module_;
    Axiom& axiom_;
    Diagnostics& diagnostics_;
    std::span<const Term> pieces_;
    std::size_t place_ = 0;
    std::vector<Term> pending_;
    std::vector<bool> is_bound_;
    std::vector<bool> is_sought_;
    std::vector<std::size_t> hypotheses_;
    std::vector<std::size_t> unkept_;
    std::vector<Value> events_from_;
    std::vector<Value> depth_from_;
    Path path_;
    std::vector<std::pair<std::size_t, Path>> forks_;
    std::vector<std::pair<std::size_t, Term>> unfinished_;  // formulas that branch, and where what follows them ends
};

}  // namespace

void plan(Module& module, std::size_t axiom, Diagnostics& diagnostics) { Planner(module, axiom, diagnostics).run(); }

}  // namespace lockstep::testing::intentions
