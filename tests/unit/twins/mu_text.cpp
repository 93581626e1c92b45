#include "mu.hpp"

namespace lockstep::twin {
namespace {

using Op = Mu::Op;

/// From loose to tight. A whole action formula is one operand of a regular formula.
enum Level : std::uint8_t { choice, sequence, repetition, implication, disjunction, conjunction, prefix, primary };

bool is_binder(Op op) { return op == Op::forall || op == Op::exists || op == Op::mu || op == Op::nu; }

Level level_of(Op op) {
    switch (op) {
        case Op::choice:
            return choice;
        case Op::sequence:
            return sequence;
        case Op::star:
        case Op::plus:
            return repetition;
        case Op::implies:
            return implication;
        case Op::or_:
            return disjunction;
        case Op::and_:
            return conjunction;
        case Op::not_:
        case Op::box:
        case Op::diamond:
            return prefix;
        default:
            return is_binder(op) ? prefix : primary;
    }
}

class Printer {
  public:
    Printer(const Space& space, bool minimal) : space_(space), minimal_(minimal) {}

    /// `is_last` tells that nothing follows which a binder would take in.
    std::string print(const Mu& formula, Level context, bool is_last) {
        const Level level = level_of(formula.op);
        const bool brackets = level < context || (is_binder(formula.op) && (!is_last || context > implication)) ||
                              (!minimal_ && level != primary);
        return brackets ? "(" + bare(formula, true) + ")" : bare(formula, is_last);
    }

  private:
    std::string bare(const Mu& formula, bool is_last) {
        const std::vector<Mu>& parts = formula.operands;
        const auto infix = [&](const char* spelling, Level left, Level right) {
            const bool is_regular = level_of(formula.op) < implication;
            return print(parts[0], left, is_regular) + spelling + print(parts[1], right, is_last);
        };
        switch (formula.op) {
            case Op::true_:
                return "true";
            case Op::false_:
                return "false";
            case Op::val:
                return "val(" + print(formula.terms[0]) + ")";
            case Op::not_:
                return "!" + print(parts[0], prefix, is_last);
            case Op::and_:
                return infix(" && ", conjunction, conjunction);
            case Op::or_:
                return infix(" || ", disjunction, disjunction);
            case Op::implies:
                return infix(" => ", disjunction, implication);
            case Op::forall:
                return "forall " + binding(formula);
            case Op::exists:
                return "exists " + binding(formula);
            case Op::mu:
                return "mu " + binding(formula);
            case Op::nu:
                return "nu " + binding(formula);
            case Op::box:
                return "[" + print(parts[0], choice, true) + "]" + print(parts[1], prefix, is_last);
            case Op::diamond:
                return "<" + print(parts[0], choice, true) + ">" + print(parts[1], prefix, is_last);
            case Op::choice:
                return infix(" + ", choice, choice);
            case Op::sequence:
                return infix(" . ", sequence, sequence);
            case Op::star:
                return print(parts[0], repetition, true) + "*";
            case Op::plus:
                return print(parts[0], repetition, true) + "+";
            case Op::multi_action:
                return infix("|", primary, primary);
            case Op::text:
                return '"' + formula.name + '"';
            default:
                return application(formula);
        }
    }

    std::string print(const Term& term) const { return twin::print(term, space_.variables, minimal_); }

    std::string application(const Mu& formula) const {
        std::vector<std::string> arguments;
        arguments.reserve(formula.terms.size());
        for (const Term& term : formula.terms) {
            arguments.push_back(print(term));
        }
        return lts::spell_label(formula.name, arguments);
    }

    std::string binding(const Mu& formula) {
        std::vector<std::string> declarations;
        for (std::size_t i = 0; i < formula.sorts.size(); ++i) {
            const std::string initial = formula.terms.empty() ? "" : " = " + print(formula.terms[i]);
            declarations.push_back(bound_name(bound_ + i) + ": " + formula.sorts[i]->name + initial);
        }
        bound_ += formula.sorts.size();
        const std::string body = print(formula.operands[0], implication, true);
        bound_ -= formula.sorts.size();
        return (formula.name.empty() ? declarations[0] : lts::spell_label(formula.name, declarations)) + " . " + body;
    }

    const Space& space_;
    bool minimal_;
    std::size_t bound_ = 0;
};

}  // namespace

std::string print(const Mu& formula, const Space& space, Random& random) {
    return Printer(space, random.percent(50)).print(formula, implication, true);
}

}  // namespace lockstep::twin
