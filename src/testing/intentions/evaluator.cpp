#include "testing/intentions/evaluator.hpp"
#include <ranges>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::testing::intentions {

using Kind = Term::Kind;

void require_length(std::size_t length) {
    if (length > max_length) {
        throw Stopped("at a formula of more than " + format_count(max_length) + " operators");
    }
}

void Evaluator::clear() {
    words_.clear();
    outlines_.clear();
    letters_ = 0;
    words_.add({});
}

Id Evaluator::add(std::vector<Letter> word) {
    const Id before = words_.size();
    const Id id = words_.add(std::move(word));
    letters_ += id == before ? words_[id].size() : 0;
    return id;
}

Id Evaluator::joined(Id word, std::span<const Letter> more) {
    std::vector<Letter> all = words_[word];
    all.insert(all.end(), more.begin(), more.end());
    return add(std::move(all));
}

Value Evaluator::value_of(std::vector<Letter> word) {
    Outline outline;
    std::vector<std::int32_t> forks;
    for (const Letter letter : word) {
        if (letter >= first_event) {
            ++outline.events;
            outline.depth = std::max(outline.depth, ++outline.level);
        } else if (letter == negation_letter) {
            outline.negates = true;
        } else if (letter == conjunction_letter) {
            outline.branches = true;
            forks.push_back(outline.level);
        } else {
            outline.level = forks.back();
            forks.pop_back();
        }
    }
    outline.word = add(std::move(word));
    return value_of(outline);
}

/// From right to left, so that what follows a variable is at hand for each `T` in it.
std::optional<Value> Evaluator::formula(const Term& term, std::span<const Value> slots) {
    std::vector<Letter> reversed{truth_letter};
    std::vector<std::ptrdiff_t> starts{0};  // of the subformulas that no `and` has taken yet
    for (const Term& piece : std::views::reverse(term.operands)) {
        if (piece.kind == Kind::next) {
            const std::optional<Value> letter = evaluate(piece, slots);
            if (!letter) {
                return std::nullopt;
            }
            reversed.push_back(static_cast<Letter>(*letter));
        } else if (piece.kind == Kind::variable) {
            const std::vector<Letter> rest(reversed.begin() + starts.back(), reversed.end());
            const std::vector<Letter>& letters = word(outline(slots[piece.index()]).word);
            for (const Letter& letter : std::views::reverse(letters)) {
                const std::span part = letter == truth_letter ? std::span(rest) : std::span(&letter, 1);
                reversed.insert(reversed.end(), part.begin(), part.end());
                require_length(reversed.size());
            }
        } else if (piece.kind == Kind::truth) {
            starts.push_back(std::ssize(reversed));
            reversed.push_back(truth_letter);
        } else if (piece.kind == Kind::conjunction) {
            starts.pop_back();
            reversed.push_back(conjunction_letter);
        } else {
            reversed.push_back(negation_letter);
        }
    }
    return value_of(std::vector<Letter>(reversed.rbegin(), reversed.rend() - 1));
}

std::optional<Value> Evaluator::call(const Term& term, std::vector<Value> operands) {
    if (term.kind == Kind::operation) {
        return vocabulary_.apply(term.index(), std::move(operands), term.location);
    }
    if (term.kind == Kind::answer) {
        return vocabulary_.answer(std::vector<Id>(operands.begin(), operands.end()));
    }
    const auto side = term.kind == Kind::input ? Vocabulary::Side::input : Vocabulary::Side::output;
    return vocabulary_.call(side, term.index(), std::move(operands), term.location);
}

std::optional<Value> Evaluator::strict(const Term& term, Value a, Value b) {
    Value result = 0;
    const auto unless = [&](bool overflows) { return overflows ? std::nullopt : std::optional(result); };
    const auto remainder = [&] { return a % b < 0 ? a % b + b : a % b; };
    switch (term.kind) {
        case Kind::next:
            return vocabulary_.letter(static_cast<Id>(a), static_cast<Id>(b));
        case Kind::negation:
            return a == 0;
        case Kind::equal:
            return a == b;
        case Kind::same_formula:
            return outline(a).word == outline(b).word;
        case Kind::less:
            return a < b;
        case Kind::less_equal:
            return a <= b;
        case Kind::add:
            return unless(__builtin_add_overflow(a, b, &result));
        case Kind::subtract:
            return unless(__builtin_sub_overflow(a, b, &result));
        case Kind::multiply:
            return unless(__builtin_mul_overflow(a, b, &result));
        case Kind::quotient:
            return b > 0 ? std::optional(a / b - (a % b < 0 ? 1 : 0)) : std::nullopt;
        case Kind::remainder:
            return b > 0 ? std::optional(remainder()) : std::nullopt;
        case Kind::events:
            return outline(a).events;
        case Kind::depth:
            return outline(a).depth;
        case Kind::is_sequence:
            return !outline(a).branches;
        case Kind::is_positive:
            return !outline(a).negates;
        default:
            return is_member_(word(outline(a).word), term.index());
    }
}

std::optional<Value> Evaluator::evaluate(const Term& term, std::span<const Value> slots) {
    switch (term.kind) {
        case Kind::constant:
            return term.value;
        case Kind::variable:
        case Kind::binder:
            return slots[term.index()];
        case Kind::formula:
            return term.is_lone() ? slots[term.operands[0].index()] : formula(term, slots);
        case Kind::conjunction:
        case Kind::disjunction: {
            const Value neutral = term.kind == Kind::conjunction ? 1 : 0;
            for (const Term& operand : term.operands) {
                if (const std::optional<Value> value = evaluate(operand, slots); value != neutral) {
                    return value;
                }
            }
            return neutral;
        }
        case Kind::conditional: {
            const std::optional<Value> choice = evaluate(term.operands[0], slots);
            return choice ? evaluate(term.operands[*choice != 0 ? 1 : 2], slots) : std::nullopt;
        }
        case Kind::operation:
        case Kind::input:
        case Kind::output:
        case Kind::answer: {
            std::vector<Value> operands;
            operands.reserve(term.operands.size() + 1);
            for (const Term& operand : term.operands) {
                const std::optional<Value> value = evaluate(operand, slots);
                if (!value) {
                    return std::nullopt;
                }
                operands.push_back(*value);
            }
            return call(term, std::move(operands));
        }
        default: {
            const std::optional<Value> first = evaluate(term.operands[0], slots);
            const std::optional<Value> second = term.operands.size() > 1 ? evaluate(term.operands[1], slots) : first;
            return first && second ? strict(term, *first, *second) : std::nullopt;
        }
    }
}

bool Evaluator::fits(const Variable& variable, Value value) {
    return !variable.type.sort || vocabulary_.has(*variable.type.sort, value, variable.location);
}

bool Evaluator::match(const Term& pattern, Value value, const Axiom& axiom, std::span<Value> slots) {
    if (pattern.kind == Kind::binder) {
        slots[pattern.index()] = value;
        return fits(axiom.variables[pattern.index()], value);
    }
    const auto match_all = [&](auto parts) {
        return std::ranges::equal(pattern.operands, parts,
                                  [&](const Term& part, Value one) { return match(part, one, axiom, slots); });
    };
    if (pattern.kind == Kind::answer) {
        return match_all(std::span(vocabulary_.outputs(static_cast<Id>(value))));
    }
    if (pattern.kind == Kind::output) {
        const std::span parts = vocabulary_.parts(static_cast<Id>(value));
        return parts[0] == pattern.value && match_all(parts.subspan(1));
    }
    return evaluate(pattern, slots) == value;
}

}  // namespace lockstep::testing::intentions
