#include "logic/mcf/grounder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::logic::mcf {
namespace {

using Form = NormalForm::Kind;

}  // namespace

Grounder::Grounder(const NormalForm& form, const lts::Signature& signature, StateAtoms::Maker make_atom, Effort effort,
                   Equations& equations)
    : form_(form),
      signature_(signature),
      effort_(effort),
      equations_(equations),
      evaluator_(signature, effort.pieces),
      atoms_(signature, std::move(make_atom), evaluator_, equations) {
    equations.definer = [this](Equations::Id equation) { return define(equation); };
}

Equations::Id Grounder::root() {
    Environment environment;
    return ground(form_.root, environment);
}

Equations::Id Grounder::unknown(const Location& location, const std::string& why) {
    if (reason_.empty()) {
        const Position position = location.position();
        reason_ = fmt::format("{} (line {}, column {})", why, position.line, position.column);
    }
    return Equations::unknown;
}

Equations::Id Grounder::ground(Id id, Environment& environment) {
    const Part& part = form_.parts[id];
    switch (part.kind) {
        case Form::val:
            return atoms_.condition(*part.source, part.universal, environment, [&] {
                return unknown(part.source->location,
                               in_quotes(part.source->location.text()) + " is undefined or unbounded");
            });
        case Form::modality:
            return modality(part, environment);
        case Form::quantifier:
            return quantifier(part, environment);
        case Form::call:
            return call(part, environment);
        default:
            // Data first: where it decides the junction, the rest may well be undefined.
            std::vector<Equations::Id> parts(part.parts.size());
            for (const bool data : {true, false}) {
                for (std::size_t i = 0; i < parts.size(); ++i) {
                    if ((form_.parts[part.parts[i]].kind == Form::val) != data) {
                        continue;
                    }
                    parts[i] = ground(part.parts[i], environment);
                    if (parts[i] == Equations::constant(!part.universal)) {
                        return parts[i];
                    }
                }
            }
            return equations_.junction(part.universal, parts);
    }
}

const Grounder::Labels& Grounder::labels(const Node& actions, Environment& environment) {
    const std::pair key{&actions, environment.key(actions.slots)};
    if (const auto found = labels_.find(key); found != labels_.end()) {
        return found->second;
    }
    Flags surely(signature_.labels.size());
    Flags perhaps(surely.size());
    for (lts::LabelId label = 0; label < surely.size(); ++label) {
        const std::optional<bool> matches = evaluator_.matches(actions, label, environment);
        (matches ? surely : perhaps)[label] = matches != false ? 1 : 0;
    }
    const auto shared = [&](const Flags& set) {
        const auto [entry, added] = label_sets_.try_emplace(set);
        return added ? entry->second = &entry->first : entry->second;
    };
    return labels_[key] = {shared(surely), shared(perhaps), std::ranges::count(surely, 1) > 0,
                           std::ranges::count(perhaps, 1) > 0};
}

Equations::Id Grounder::modality(const Part& part, Environment& environment) {
    const bool universal = part.universal;
    const Labels set = labels(*part.source, environment);
    if (!set.has_sure && !set.has_doubtful) {
        return Equations::constant(universal);
    }
    const Equations::Id body = ground(part.parts.front(), environment);
    const Equations::Id sure = equations_.modality(universal, set.surely, body);
    if (!set.has_doubtful || body == Equations::constant(universal)) {
        return sure;
    }
    const Location& where = part.source->location;
    const Equations::Id doubt = unknown(where, "it is not known which steps match " + in_quotes(where.text()));
    return equations_.junction(
        universal, {sure, equations_.modality(universal, set.perhaps, equations_.junction(!universal, {body, doubt}))});
}

Equations::Id Grounder::quantifier(const Part& part, Environment& environment) {
    const Binder& binder = part.source->binders.front();
    const std::size_t exhausted_before = evaluator_.exhausted_cuts();
    const std::vector<Piece> pieces =
        evaluator_.pieces_of(binder.sort, evaluator_.hints(*part.source), [&](const Datum& values) {
            environment[binder.slot] = values;
            return outlook(part.parts.front(), environment, binder.slot, 0) == Outlook::varying;
        });
    if (evaluator_.exhausted_cuts() > exhausted_before) {
        unknown(binder.location, fmt::format("neither a 'val' nor the model's labels bound {} to {}",
                                             in_quotes(binder.name), counted(effort_.pieces, "range")));
    }
    std::vector<Equations::Id> parts;
    for (const Piece& piece : pieces) {
        environment[binder.slot] = piece.values;
        const std::string earlier_reason = reason_;
        parts.push_back(ground(part.parts.front(), environment));
        const bool is_rest = binder.sort.kind == Sort::Kind::opaque && piece.values.kind == Datum::Kind::unknown;
        if (parts.back() != Equations::constant(part.universal) &&
            (!piece.certain || (is_rest && reason_ != earlier_reason))) {
            reason_ = earlier_reason;
            const std::string why = fmt::format(
                "it depends on which values the sort {0} has; declare it, as in "
                "'sort {0} = struct a | b; form ...;'",
                binder.sort.name);
            parts.back() = equations_.junction(!part.universal, {parts.back(), unknown(binder.location, why)});
        }
    }
    return equations_.junction(part.universal, parts);
}

Equations::Id Grounder::call(const Part& part, Environment& environment) {
    for (const Node* argument : part.arguments) {
        if (const Node* variable = first_open_variable(*argument, environment)) {
            return atoms_.by_cases(*variable, environment, [&] { return call(part, environment); });
        }
    }
    const Id id = part.parts.front();
    const Part& fixpoint = form_.parts[id];
    Environment inner;
    for (std::size_t slot = 0; slot < environment.slots.size(); ++slot) {
        if ((fixpoint.slots >> slot & 1) != 0) {
            inner[slot] = environment[slot];
        }
    }
    std::uint64_t slots = fixpoint.slots;
    for (std::size_t i = 0; i < part.arguments.size(); ++i) {
        const Binder& parameter = fixpoint.source->binders[i];
        const Datum& value = inner[parameter.slot] = evaluator_.value(*part.arguments[i], environment);
        if (value.is_point() && parameter.sort.is_number() && value.low < Datum::any(parameter.sort).low) {
            return unknown(part.arguments[i]->location, fmt::format("{} is not a {}", value.low, parameter.sort.name));
        }
        slots |= std::uint64_t{1} << parameter.slot;
    }
    const std::string key = inner.key(slots);
    const auto [entry, added] = instances_.try_emplace({id, key});
    if (added) {
        entry->second = equations_.fixpoint(fixpoint.priority);
        undefined_[entry->second] = {id, std::move(inner), key.empty() ? 0 : 1 + key.size() / 256};
    }
    return entry->second;
}

Equations::Id Grounder::define(Equations::Id equation) {
    constexpr std::size_t dearest = 64;  // a larger value is nested too deep to handle
    Instance instance = std::move(undefined_.extract(equation).mapped());
    const Part& fixpoint = form_.parts[instance.fixpoint];
    spent_ += instance.cost;
    if (instance.cost > 0 && (spent_ > effort_.instances || instance.cost > dearest || is_full())) {
        ran_out_ = ran_out_ || spent_ > effort_.instances;
        if (reason_.empty()) {
            reason_ = fmt::format("the data of its fixed points was still growing after {}",
                                  counted(instances_.size() - undefined_.size() - 1, "value"));
        }
        return Equations::unknown;
    }
    return ground(fixpoint.parts.front(), instance.environment);
}

/// This only guides the cutting. Whatever it answers, grounding a piece is right for all the values in it.
Grounder::Outlook Grounder::outlook(Id id, Environment& environment, std::size_t slot, std::size_t depth) {
    constexpr std::size_t deepest = 1000;
    const Part& part = form_.parts[id];
    const auto mentions = [&](const Node* node) { return (node->slots >> slot & 1) != 0; };
    const Outlook neutral = part.universal ? Outlook::truth : Outlook::falsity;
    const Outlook doubt = (part.slots >> slot & 1) != 0 ? Outlook::varying : Outlook::uniform;
    if (depth > deepest) {
        return doubt;
    }
    checkpoint();
    switch (part.kind) {
        case Form::val: {
            const std::optional<bool> truth = evaluator_.value(*part.source, environment).truth();
            return !truth ? doubt : *truth == part.universal ? Outlook::truth : Outlook::falsity;
        }
        case Form::modality: {
            const Labels set = labels(*part.source, environment);
            const Outlook body =
                set.has_sure || set.has_doubtful ? outlook(part.parts.front(), environment, slot, depth + 1) : neutral;
            const bool varies = body == Outlook::varying || (set.has_doubtful && mentions(part.source));
            return body == neutral ? neutral : varies ? Outlook::varying : Outlook::uniform;
        }
        case Form::quantifier:
            return quantifier_outlook(part, environment, slot, depth + 1);
        case Form::call: {
            const Part& fixpoint = form_.parts[part.parts.front()];
            if (std::ranges::any_of(part.arguments, mentions)) {
                return Outlook::varying;
            }
            for (std::size_t i = 0; part.enters && i < part.arguments.size(); ++i) {
                environment[fixpoint.source->binders[i].slot] = Datum::any(fixpoint.source->binders[i].sort);
            }
            return part.enters && doubt == Outlook::varying
                       ? outlook(fixpoint.parts.front(), environment, slot, depth + 1)
                       : Outlook::uniform;
        }
        default:
            Outlook result = neutral;
            for (const Id inner : part.parts) {
                const Outlook next = outlook(inner, environment, slot, depth + 1);
                if (next < Outlook::uniform && next != neutral) {
                    return next;
                }
                result = std::max(result, next);
            }
            return result;
    }
}

/// An inner quantifier is taken whole, or else cut coarsely, which shows a bound such as that on `i` in `i < j && j <
/// 5`.
Grounder::Outlook Grounder::quantifier_outlook(const Part& part, Environment& environment, std::size_t slot,
                                               std::size_t depth) {
    constexpr std::size_t most_refined = 2;
    constexpr std::size_t coarse_pieces = 64;
    const Binder& binder = part.source->binders.front();
    const auto body = [&](const Datum& values) {
        environment[binder.slot] = values;
        return outlook(part.parts.front(), environment, slot, depth);
    };
    const Outlook whole = body(Datum::any(binder.sort));
    if (whole != Outlook::varying || !binder.sort.is_number() || refined_quantifiers_ == most_refined) {
        return whole;
    }
    ++refined_quantifiers_;
    const auto varies = [&](const Datum& values) { return body(values) == Outlook::varying; };
    const Outlook decisive = part.universal ? Outlook::falsity : Outlook::truth;
    Outlook result = Outlook::uniform;
    for (const Piece& piece : cut(binder.sort, evaluator_.hints(*part.source), coarse_pieces, varies)) {
        const Outlook next = result == decisive ? result : body(piece.values);
        result = next == decisive ? next : std::max(result, next);
    }
    --refined_quantifiers_;
    return result;
}

}  // namespace lockstep::logic::mcf
