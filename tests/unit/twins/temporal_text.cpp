#include <map>

#include "temporal.hpp"

namespace lockstep::twin {
namespace {

using Op = Temporal::Op;
using Paths = Temporal::Paths;

/// From loose to tight.
enum Level : std::uint8_t { implication, disjunction, conjunction, until, prefix, primary };

struct Notation {
    Level level;
    std::vector<std::string> spellings;
};

const Notation& notation_of(Op op) {
    static const std::map<Op, Notation> notations{
        {Op::implies, {implication, {"implies", "=>", "->"}}},
        {Op::iff, {implication, {"<->"}}},
        {Op::or_, {disjunction, {"or", "||"}}},
        {Op::and_, {conjunction, {"and", "&&"}}},
        {Op::until, {until, {"U"}}},
        {Op::weak_until, {until, {"W"}}},
        {Op::release, {until, {"R"}}},
        {Op::not_, {prefix, {"not", "!"}}},
        {Op::next, {prefix, {"X"}}},
        {Op::eventually, {prefix, {"F", "<>"}}},
        {Op::always, {prefix, {"G", "[]"}}},
        {Op::true_, {primary, {"true"}}},
        {Op::false_, {primary, {"false"}}},
        {Op::deadlock, {primary, {"deadlock"}}},
    };
    return notations.at(op);
}

std::string spell(const std::vector<Event>& events) {
    std::string text;
    for (const Event& event : events) {
        text += text.empty() ? "" : " or ";
        text +=
            event.text.empty() ? lts::spell_label(event.action.name, event.action.arguments) : '"' + event.text + '"';
    }
    return text;
}

class Printer {
  public:
    Printer(const Space& space, Random& random) : space_(space), random_(random), minimal_(random.percent(50)) {}

    std::string print(const Temporal& formula, Level context) {
        if (formula.is_atom()) {
            return atom(formula);
        }
        const Level level = notation_of(formula.op).level;
        if (level == until && formula.paths != Paths::this_one) {
            return quantified_until(formula);
        }
        const std::string text = level == prefix ? prefixed(formula) : infixed(formula, level);
        return level < context || (!minimal_ && context != implication) ? "(" + text + ")" : text;
    }

  private:
    static std::string quantifier(const Temporal& formula) {
        return formula.paths == Paths::all ? "A" : formula.paths == Paths::some ? "E" : "";
    }

    std::string atom(const Temporal& formula) {
        if (formula.op == Op::event) {
            return formula.events.size() == 1 ? spell(formula.events) : "(" + spell(formula.events) + ")";
        }
        if (formula.op == Op::enabled) {
            return "enabled(" + spell(formula.events) + ")";
        }
        if (formula.op != Op::equals && formula.op != Op::differs) {
            return notation_of(formula.op).spellings[0];
        }
        const data::Variable& variable = space_.variables[formula.variable];
        const bool equals = formula.op == Op::equals;
        if (variable.type == data::boolean_type() && equals == (formula.value == 1)) {
            return variable.name;
        }
        const std::string text = variable.name + (equals ? " == " : " != ") + variable.type->spell(formula.value);
        return minimal_ ? text : "(" + text + ")";
    }

    std::string prefixed(const Temporal& formula) {
        const std::vector<std::string>& spellings = notation_of(formula.op).spellings;
        const std::string name =
            formula.paths == Paths::this_one ? random_.pick(spellings) : quantifier(formula) + spellings[0];
        const Temporal& inner = formula.operands[0];
        const std::string operand = print(inner, prefix);
        const bool run_together = formula.is_temporal() && inner.is_temporal() && inner.operands.size() == 1;
        return name + (name == "!" || (run_together && random_.percent(50)) ? "" : " ") + operand;
    }

    std::string infixed(const Temporal& formula, Level level) {
        const auto tighter = static_cast<Level>(level + 1);
        const bool groups_right = level == implication || level == until;
        const std::string left = print(formula.operands[0], groups_right || !minimal_ ? tighter : level);
        const std::string right = print(formula.operands[1], groups_right && minimal_ ? level : tighter);
        return left + " " + random_.pick(notation_of(formula.op).spellings) + " " + right;
    }

    std::string quantified_until(const Temporal& formula) {
        const std::string inside = infixed(formula, until);
        return quantifier(formula) + (random_.percent(70) ? "[" + inside + "]" : "(" + inside + ")");
    }

    const Space& space_;
    Random& random_;
    bool minimal_;
};

}  // namespace

std::string print(const Temporal& formula, const Space& space, Random& random) {
    return Printer(space, random).print(formula, implication);
}

std::string print(const Fairness& fairness, const Space& space, Random& random) {
    using Kind = Assumption::Kind;
    Printer printer(space, random);
    std::string text;
    for (const Assumption& assumption : fairness) {
        text += text.empty() ? " assuming " : ", ";
        text += assumption.kind == Kind::weak ? "weak " : assumption.kind == Kind::strong ? "strong " : "often ";
        text += printer.print(assumption.goal, prefix);
        if (assumption.kind == Kind::often_if) {
            text += " if often " + printer.print(assumption.premise, prefix);
        }
    }
    return text;
}

}  // namespace lockstep::twin
