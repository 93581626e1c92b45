#include "symbolic/relation.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "kernel/dependencies.hpp"
#include "symbolic/evaluation.hpp"

namespace lockstep::symbolic {
namespace {

/// A function of a number from `low` to `high`, as a search tree over the stretches in which `piece` is the same.
Term looked_up(Terms& terms, Term number, Value low, Value high, const std::function<Term(Value)>& piece) {
    if (low == high) {
        return piece(low);
    }
    const Value middle = low + (high - low + 1) / 2;
    const Term below = looked_up(terms, number, low, middle - 1, piece);
    const Term above = looked_up(terms, number, middle, high, piece);
    return below == above ? below : terms.choice(terms.less(number, terms.number(middle)), below, above);
}

Term looked_up(Terms& terms, Term number, const std::function<Term(Value)>& piece) {
    return looked_up(terms, number, terms[number].low, terms[number].high, piece);
}

class Builder {
  public:
    Builder(const kernel::Model& model, Relation& relation)
        : model_(model), relation_(relation), terms_(relation.terms), labels_(model) {}

    void add_cells() {
        const std::vector<bool> varies = kernel::changeable_variables(model_);
        for (std::size_t i = 0; i < varies.size(); ++i) {
            const data::Type& type = *model_.variables[i].type;
            const bool is_boolean = model_.variables[i].type == data::boolean_type();
            if (!varies[i]) {
                terms_.add_fixed(is_boolean ? Terms::boolean(model_.initial[i] != 0)
                                            : terms_.number(model_.initial[i]));
            } else {
                is_boolean ? terms_.add_boolean() : terms_.add_integer(type.low, type.high);
            }
        }
        relation_.initial = model_.initial;
        relation_.first_pending = varies.size();
        relation_.initial.resize(varies.size() + kernel::most_pending(model_));
        while (terms_.variables() < relation_.cells()) {
            terms_.add_integer(0, labels_.outputs());
        }
        for (std::size_t cell = varies.size(); const kernel::Emit& emit : model_.initial_outputs) {
            data::Cells arguments(emit.arguments.size());
            std::ranges::transform(emit.arguments, arguments.begin(), &data::Expr::value);
            relation_.initial[cell++] = labels_.of(emit.action, arguments) + 1;
        }
    }

    void add_commands() {
        const std::size_t places = relation_.cells() - relation_.first_pending;
        const Term is_idle = places == 0 ? Terms::truth : terms_.equal(pending(0), terms_.number(0));
        Evaluation evaluation(model_, places, terms_);
        std::map<Term, Step> failures;  // by label
        relation_.marks.assign(model_.marks.size(), Terms::falsity);
        for (lts::RuleId rule = 0; rule < model_.commands.size(); ++rule) {
            const Effect effect = evaluation.run(model_.commands[rule]);
            const Term guard = terms_.both(is_idle, effect.guard);
            relation_.rules.push_back(guard);
            for (const auto& [mark, is_met] : effect.marks) {
                relation_.marks[mark] = terms_.either(relation_.marks[mark], terms_.both(is_idle, is_met));
            }
            add({Step::Kind::command, rule, effect.inputs, terms_.both(guard, terms_.negated(effect.fails)),
                 effect.label},
                effect.written);
            if (const Term fails = terms_.both(guard, effect.fails); fails != Terms::falsity) {
                Step& step =
                    failures
                        .try_emplace(effect.label,
                                     Step{.kind = Step::Kind::failure, .guard = Terms::falsity, .label = effect.label})
                        .first->second;
                step.guard = terms_.either(step.guard, fails);
                step.inputs.insert(step.inputs.end(), effect.inputs.begin(), effect.inputs.end());
            }
        }
        for (auto& [label, step] : failures) {
            add(std::move(step), error_state());
        }
        if (places > 0) {
            add_sending(terms_.negated(is_idle), places);
        }
    }

    void relabel(const lts::Relabelling& relabelling) {
        const lts::Alphabet before = std::exchange(relation_.signature.labels, {});
        lts::Alphabet& after = relation_.signature.labels;
        std::vector<lts::LabelId> shown(before.size());
        std::vector<std::uint8_t> is_hidden_input(before.size());
        for (lts::LabelId label = 0; label < before.size(); ++label) {
            shown[label] = after.add(relabelling.apply(before[label]));
            is_hidden_input[label] =
                static_cast<std::uint8_t>(before[label].direction == lts::Direction::input &&
                                          after[shown[label]].direction == lts::Direction::internal);
        }
        for (Step& step : relation_.steps) {
            if (model_.traits.ignores_inputs) {  // as in `lts::relabelled`, a hidden input that is ignored is no step
                const Term is_seen = terms_.negated(relation_.has_label(step, is_hidden_input));
                step.guard = terms_.both(step.guard, terms_.either(is_seen, relation_.changes(step)));
            }
            step.label = looked_up(terms_, step.label, [&](Value label) { return terms_.number(shown[label]); });
        }
    }

  private:
    Term pending(std::size_t place) const { return terms_.variable(relation_.first_pending + place); }

    void add(Step step, const std::map<std::size_t, Term>& written) {
        for (const auto& [cell, value] : written) {
            if (value != terms_.variable(cell)) {
                step.updates.push_back({cell, value});
            }
        }
        if (step.guard != Terms::falsity) {
            relation_.steps.push_back(std::move(step));
        }
    }

    std::map<std::size_t, Term> error_state() {
        std::map<std::size_t, Term> values;
        for (std::size_t cell = 0; cell < relation_.first_pending; ++cell) {
            const Value value = cell == model_.traits.error ? 1 : model_.initial[cell];
            values[cell] = terms_[terms_.variable(cell)].is_boolean ? Terms::boolean(value != 0) : terms_.number(value);
        }
        values[relation_.first_pending] = terms_.number(labels_.first_of(kernel::error_action(model_)) + 1);
        return values;
    }

    void add_sending(Term guard, std::size_t places) {
        std::map<std::size_t, Term> shifted;
        for (std::size_t place = 0; place < places; ++place) {
            shifted[relation_.first_pending + place] = place + 1 < places ? pending(place + 1) : terms_.number(0);
        }
        const Term label = terms_.calculated(Op::subtract, pending(0), terms_.number(1));
        add({.kind = Step::Kind::send, .guard = guard, .label = terms_.within(label, 0, labels_.outputs() - 1)},
            shifted);
    }

    const kernel::Model& model_;
    Relation& relation_;
    Terms& terms_;
    kernel::LabelNumbers labels_;
};

}  // namespace

Relation::Relation(const kernel::Model& model, const lts::Relabelling& relabelling)
    : signature(kernel::signature_of(model, 0)) {
    Builder builder(model, *this);
    builder.add_cells();
    builder.add_commands();
    if (!relabelling.empty()) {
        builder.relabel(relabelling);
    }
}

Term Relation::condition(const data::Expr& expr) {
    std::vector<Term> values(first_pending);
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
        values[cell] = terms.variable(cell);
    }
    return terms.as_boolean(evaluate(terms, expr, values));
}

Term Relation::has_label(const Step& step, std::span<const std::uint8_t> flags) {
    return looked_up(terms, step.label, [&](Value label) { return Terms::boolean(flags[label] != 0); });
}

Term Relation::changes(const Step& step) {
    if (step.kind != Step::Kind::command) {
        return Terms::truth;
    }
    std::vector<Term> parts;
    parts.reserve(step.updates.size());
    for (const auto [cell, value] : step.updates) {
        parts.push_back(terms.differ(value, cell < first_pending ? terms.variable(cell) : terms.number(0)));
    }
    return terms.any_of(parts);
}

Term Relation::makes_progress(const Step& step) {
    if (!signature.traits.ignores_inputs) {
        return step.guard;
    }
    const Term is_input = looked_up(terms, step.label, [&](Value label) {
        return Terms::boolean(signature.labels[label].direction == lts::Direction::input);
    });
    return terms.both(step.guard, terms.either(terms.negated(is_input), changes(step)));
}

Term Relation::has_failed() const {
    return signature.traits.error ? terms.variable(*signature.traits.error) : Terms::falsity;
}

}  // namespace lockstep::symbolic
