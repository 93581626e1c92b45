#include "transform/prover/text_solver.hpp"

#include <algorithm>

#include "base/minimise.hpp"

namespace lockstep::transform::prover {
namespace {

/// The attribute of an unknown that stands for what a wildcard matched.
constexpr FeatureId gap = UINT32_MAX;

/// What the true equations say about single unknowns. Every solution is an instance of it.
class Substitution {
  public:
    Substitution(const TextFacts& facts, const metamodel::Metamodel& metamodel) : metamodel_(metamodel) {
        std::vector<Equation> open;
        std::uint32_t gaps = 0;
        for (const TextFact& fact : facts) {
            if (fact.holds) {
                for (Letter& letter : open.emplace_back(*fact.equation).right) {
                    letter = letter == wildcard ? Letter{gaps++, gap} : letter;
                }
            }
        }
        while (std::erase_if(open, [this](const Equation& equation) { return absorb(equation); }) > 0) {
        }
        is_refuted_ = is_refuted_ || std::ranges::any_of(facts, [this](const TextFact& fact) {
                          Equation equation = applied(*fact.equation);
                          const std::optional<bool> plain = simplify(equation);
                          return plain ? plain != fact.holds : fact.holds && misfits_a_number(equation);
                      });
    }

    bool is_refuted() const { return is_refuted_; }
    const Values& texts() const { return texts_; }

  private:
    Text applied(const Text& text) const {
        return filled(text, [this](Letter unknown) {
            const auto found = texts_.find(unknown);
            return found == texts_.end() ? Text{unknown} : found->second;
        });
    }

    Equation applied(const Equation& equation) const { return {applied(equation.left), applied(equation.right)}; }

    /// Whether the equation now says nothing new.
    bool absorb(const Equation& given) {
        Equation equation = applied(given);
        if (const std::optional<bool> plain = simplify(equation)) {
            is_refuted_ |= !*plain;
            return true;
        }
        // Where there is a choice, the unknown that stays free is the one whose type allows less.
        auto& [left, right] = equation;
        if (right.empty() || (right.size() == 1 && right[0].is_unknown() && takes_any_text(right[0]))) {
            std::swap(left, right);
        }
        if (left.empty()) {
            for (const Letter unknown : right) {
                assign(unknown, {});
            }
            return true;
        }
        return solves(left, right) || solves(right, left);
    }

    bool is_number(Letter letter) const {
        return letter.is_unknown() && letter.symbol != gap &&
               metamodel_.features[letter.symbol].type.kind == metamodel::ValueKind::integer;
    }

    static bool is_in_no_number(Letter letter) {
        return !letter.is_unknown() && letter != wildcard && letter.symbol != '-' &&
               (letter.symbol < '0' || letter.symbol > '9');
    }

    /// Z3 takes long over a number that would have to begin or end with a letter.
    bool misfits_a_number(const Equation& equation) const {
        const auto misfits = [this](Letter one, Letter other) {
            return is_number(one) && is_in_no_number(other) &&
                   (metamodel_.features[one.symbol].default_value ||
                    (metamodel_.features[one.symbol].is_kept && metamodel_.features[one.symbol].lower > 0));
        };
        const auto& [left, right] = equation;
        return !left.empty() && !right.empty() &&
               (misfits(left.front(), right.front()) || misfits(right.front(), left.front()) ||
                misfits(left.back(), right.back()) || misfits(right.back(), left.back()));
    }

    bool takes_any_text(Letter unknown) const {
        return unknown.symbol == gap || metamodel_.features[unknown.symbol].type.kind == metamodel::ValueKind::text;
    }

    bool solves(const Text& side, const Text& other) {
        const bool is_solved = side.size() == 1 && side[0].is_unknown() && std::ranges::count(other, side[0]) == 0;
        if (is_solved) {
            assign(side[0], other);
        }
        return is_solved;
    }

    void assign(Letter unknown, const Text& text) {
        checkpoint();
        is_refuted_ |= is_number(unknown) && std::ranges::any_of(text, is_in_no_number);
        texts_[unknown] = text;
        for (auto& [other, known] : texts_) {
            if (has_unknown(known)) {
                known = applied(known);
            }
        }
    }

    const metamodel::Metamodel& metamodel_;
    Values texts_;
    bool is_refuted_ = false;
};

bool is_solution(const TextFacts& facts, const Candidate& candidate) {
    const auto value = [&](Letter unknown) { return candidate.value(unknown); };
    const auto has_its_type = [&](const auto& entry) {
        const std::string text = spelled(entry.second);
        return text.empty() ||
               (text.find(sequencer_mark) == std::string::npos &&
                candidate.vocabulary->metamodel().features[entry.first.symbol].type.canonical(text) == text);
    };
    return std::ranges::all_of(candidate.values, has_its_type) && std::ranges::all_of(facts, [&](const TextFact& fact) {
               return matches(filled(fact.equation->left, value), filled(fact.equation->right, value)) == fact.holds;
           });
}

}  // namespace

std::optional<TextConflict> TextSolver::solve(const TextFacts& facts, Candidate& candidate) {
    const metamodel::Metamodel& metamodel = candidate.vocabulary->metamodel();
    const Substitution substitution(facts, metamodel);
    if (substitution.is_refuted()) {
        return TextConflict{
            minimise(facts, [&](const TextFacts& some) { return Substitution(some, metamodel).is_refuted(); })};
    }
    for (const auto& [unknown, text] : substitution.texts()) {
        if (unknown.symbol != gap) {
            candidate.values[unknown] = filled(text, [&](Letter free) {
                return free.symbol == gap ? text_of(std::to_string(free.object + 1)) : candidate.sample(free);
            });
        }
    }
    if (is_solution(facts, candidate)) {
        return std::nullopt;
    }
    candidate.values = from_z3_;
    // A value that no fact holds in place could contradict what is known of its attribute.
    std::erase_if(candidate.values, [&](const auto& entry) {
        return std::ranges::none_of(
            facts, [&](const TextFact& fact) { return std::ranges::count(fact.equation->left, entry.first) > 0; });
    });
    if (is_solution(facts, candidate)) {
        return std::nullopt;
    }
    if (std::optional<TextConflict> conflict = ask_z3(facts, candidate)) {
        return conflict;
    }
    from_z3_ = candidate.values;
    return is_solution(facts, candidate) ? std::nullopt : std::optional(TextConflict{facts, false});
}

}  // namespace lockstep::transform::prover
