#include "mu.hpp"

namespace lockstep::twin {
namespace {

using MuOp = Mu::Op;

/// From loose to tight. A whole action formula is one operand of a regular formula.
enum MuLevel : std::uint8_t {
    mu_choice,
    mu_sequence,
    mu_repetition,
    mu_implication,
    mu_disjunction,
    mu_conjunction,
    mu_prefix,
    mu_primary
};

bool is_binder(MuOp op) { return op == MuOp::forall || op == MuOp::exists || op == MuOp::mu || op == MuOp::nu; }

MuLevel level_of(MuOp op) {
    switch (op) {
        case MuOp::choice:
            return mu_choice;
        case MuOp::sequence:
            return mu_sequence;
        case MuOp::star:
        case MuOp::plus:
            return mu_repetition;
        case MuOp::implies:
            return mu_implication;
        case MuOp::or_:
            return mu_disjunction;
        case MuOp::and_:
            return mu_conjunction;
        case MuOp::not_:
        case MuOp::box:
        case MuOp::diamond:
            return mu_prefix;
        default:
            return is_binder(op) ? mu_prefix : mu_primary;
    }
}

class MuPrinter {
  public:
    MuPrinter(const Space& space, bool minimal) : space_(space), minimal_(minimal) {}

    /// `is_last` tells that nothing follows which a binder would take in.
    std::string print(const Mu& formula, MuLevel context, bool is_last) {
        const MuLevel level = level_of(formula.op);
        const bool brackets = level < context || (is_binder(formula.op) && (!is_last || context > mu_implication)) ||
                              (!minimal_ && level != mu_primary);
        return brackets ? "(" + bare(formula, true) + ")" : bare(formula, is_last);
    }

  private:
    std::string bare(const Mu& formula, bool is_last) {
        const std::vector<Mu>& parts = formula.operands;
        const auto infix = [&](const char* spelling, MuLevel left, MuLevel right) {
            const bool is_regular = level_of(formula.op) < mu_implication;
            return print(parts[0], left, is_regular) + spelling + print(parts[1], right, is_last);
        };
        switch (formula.op) {
            case MuOp::true_:
                return "true";
            case MuOp::false_:
                return "false";
            case MuOp::val:
                return "val(" + print(formula.terms[0]) + ")";
            case MuOp::not_:
                return "!" + print(parts[0], mu_prefix, is_last);
            case MuOp::and_:
                return infix(" && ", mu_conjunction, mu_conjunction);
            case MuOp::or_:
                return infix(" || ", mu_disjunction, mu_disjunction);
            case MuOp::implies:
                return infix(" => ", mu_disjunction, mu_implication);
            case MuOp::forall:
                return "forall " + binding(formula);
            case MuOp::exists:
                return "exists " + binding(formula);
            case MuOp::mu:
                return "mu " + binding(formula);
            case MuOp::nu:
                return "nu " + binding(formula);
            case MuOp::box:
                return "[" + print(parts[0], mu_choice, true) + "]" + print(parts[1], mu_prefix, is_last);
            case MuOp::diamond:
                return "<" + print(parts[0], mu_choice, true) + ">" + print(parts[1], mu_prefix, is_last);
            case MuOp::choice:
                return infix(" + ", mu_choice, mu_choice);
            case MuOp::sequence:
                return infix(" . ", mu_sequence, mu_sequence);
            case MuOp::star:
                return print(parts[0], mu_repetition, true) + "*";
            case MuOp::plus:
                return print(parts[0], mu_repetition, true) + "+";
            case MuOp::multi_action:
                return infix("|", mu_primary, mu_primary);
            case MuOp::text:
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
        const std::string body = print(formula.operands[0], mu_implication, true);
        bound_ -= formula.sorts.size();
        return (formula.name.empty() ? declarations[0] : lts::spell_label(formula.name, declarations)) + " . " + body;
    }

    const Space& space_;
    bool minimal_;
    std::size_t bound_ = 0;
};

}  // namespace

std::string print(const Mu& formula, const Space& space, Random& random) {
    return MuPrinter(space, random.percent(50)).print(formula, mu_implication, true);
}

}  // namespace lockstep::twin
