// Two states and a step are constants, and no definition has parameters. Those would let a user unroll the relation,
// but Z3 4.8.12 can take minutes just to read a definition that has parameters and many an `ite`.

#include "generate/smt2.hpp"

#include <map>

#include "base/text.hpp"
#include "generate/claims.hpp"
#include "generate/relation_text.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

using symbolic::Step;
using Kind = logic::Property::Kind;

constexpr std::string_view words =
    "BINARY DECIMAL HEXADECIMAL NUMERAL STRING as exists forall lambda let match par assert echo exit pop push reset "
    "Bool Int Real Array BitVec String Seq Set List RegEx RegLan true false not and or xor ite distinct implies iff "
    "equals equiv if if_then_else bool div mod rem abs div0 mod0 rem0 to_int to_real is_int divisible exp sin cos tan "
    "asin acos atan sinh cosh tanh asinh acosh atanh pi euler select store const default map union intersection "
    "complement subset setminus concat extract repeat nil insert head tail rule label nothing "
    "in_range initial transition";

constexpr std::string_view usage =
    R"(; 'initial' holds of the first state, and 'transition' where a step leads from each x to |x'|.
; 'label' is what is seen of the step. 'in_range' holds of all reachable states. Each property is an invariant.
; To ask whether a state that breaks the property P has a step, add
;     (assert (and in_range (not P) transition)) (check-sat))";

/// An operation that takes any number of operands, and is `neutral` of none.
std::string joined(std::string_view operation, std::span<const std::string> parts, std::string_view neutral,
                   std::string_view gap = " ") {
    return parts.size() > 1 ? fmt::format("({}{}{})", operation, gap, fmt::join(parts, gap))
                            : std::string(parts.empty() ? neutral : parts.front());
}

class Writer {
  public:
    explicit Writer(const Job& job) : job_(job), plan_(job.model), names_(plan_.names), relation_(job.model) {}

    Artifact write() {
        std::vector<Term> further = state_properties();
        for (Step& step : relation_.steps) {  // 0 is `nothing`, as in the places for outputs
            step.label = step.kind == Step::Kind::send
                             ? terms_.variable(relation_.first_pending)
                             : terms_.calculated(symbolic::Op::add, step.label, terms_.number(1));
            further.push_back(step.label);
        }
        RelationText text(relation_, further, style());
        lines_.add("; {}\n;\n{}\n\n(set-logic {})", banner_of(job_), usage, text.is_linear() ? "QF_LIA" : "QF_NIA");
        write_constants();
        write_state();
        write_steps(text);
        for (std::size_t i = 0; const Artifact::Claim& claim : artifact_.claims) {
            const logic::Property& property = *claim.property;
            lines_.add("\n; The property '{}'{}{}{}", printable(property.name),
                       property.location ? ", " + origin_of(property.location) : "",
                       property.expected_to_fail ? ", which is expected to fail" : "",
                       claim.is_negated ? ". What is to be reachable is so where this is false" : "");
            text.name_after(claim.name);
            lines_.add("(define-fun {} () Bool {})", claim.name, text.of(further[i++]));
        }
        artifact_.files = {{as_identifier(job_.name) + ".smt2", lines_.take()}};
        return std::move(artifact_);
    }

  private:
    /// Nothing if that depends on the data of inputs or on choices.
    std::optional<Term> is_not_deadlocked() {
        std::vector<Term> ways{relation_.has_failed()};
        for (const Step& step : relation_.steps) {
            ways.push_back(relation_.makes_progress(step));
        }
        const Term goes_on = terms_.any_of(ways);
        const auto is_cell = [&](std::size_t variable) { return variable < relation_.cells(); };
        return std::ranges::all_of(terms_.variables_of({&goes_on, 1}), is_cell) ? std::optional(goes_on) : std::nullopt;
    }

    /// Returns the invariant of each claim.
    std::vector<Term> state_properties() {
        std::vector<Term> invariants;
        for (const logic::Property& property : job_.properties) {
            std::optional<std::string> reason =
                property.is_temporal() ? "SMT-LIB has no temporal operators" : why_unstated(job_.model);
            const std::optional<Term> term = reason ? std::nullopt
                                             : property.kind == Kind::no_deadlock
                                                 ? is_not_deadlocked()
                                                 : relation_.condition(property.condition);
            if (!term) {
                artifact_.omissions.push_back(
                    {&property, reason.value_or("it needs a quantifier over the data of inputs or over choices")});
                continue;
            }
            const bool is_negated = property.kind == Kind::reachable;
            invariants.push_back(is_negated ? terms_.negated(*term) : *term);
            artifact_.claims.push_back(
                {&property, names_.fresh((is_negated ? "never " : "") + property.name), {}, is_negated});
        }
        return invariants;
    }

    /// Gives each input one of the places that all steps share. A failure has the inputs of several commands.
    void place_inputs(RelationText::Style& style) {
        for (const Step& step : relation_.steps) {
            std::size_t place = 0;
            for (const std::size_t input : step.inputs) {
                if (!place_of_.contains(input)) {
                    place_of_[input] = place;
                }
                place = place_of_[input] + 1;
                while (places_.size() < place) {
                    places_.push_back(names_.fresh(fmt::format("input{}", places_.size() + 1)));
                }
                const bool is_boolean = terms_[terms_.variable(input)].is_boolean;
                style.variables[input] = is_boolean ? fmt::format("(= {} 1)", places_[place - 1]) : places_[place - 1];
            }
        }
    }

    RelationText::Style style() {
        RelationText::Style style{
            .formats = {"(not {})", "(and {} {})", "(or {} {})", "(= {} {})", "(< {} {})", "(+ {} {})", "(- {} {})",
                        "(* {} {})", "(div {} {})", "(mod {} {})", "(ite {} {} {})", "{}"},
            .constant = [this](const data::TypePtr& type, data::Value value) { return plan_.constant(type, value); },
            .define =
                [this](const std::string& wish, const std::string& text, bool is_boolean) {
                    std::string name = names_.fresh(wish);
                    lines_.add("(define-fun {} () {} {})", name, is_boolean ? "Bool" : "Int", text);
                    return name;
                }};
        for (const data::Variable& cell : plan_.cells) {
            style.variables.push_back(cell.name);
            style.types.push_back(cell.type);
        }
        style.variables.resize(terms_.variables());
        style.types.resize(terms_.variables());
        place_inputs(style);
        return style;
    }

    std::string is_between(const std::string& name, Term variable) const {
        const data::TypePtr integer = data::integer_type(0, 0);
        return fmt::format("(<= {} {} {})", plan_.constant(integer, terms_[variable].low), name,
                           plan_.constant(integer, terms_[variable].high));
    }

    void write_constants() {
        const auto write = [&](std::string_view title, std::span<const std::string> values) {
            lines_.add("\n; {}", title);
            for (std::size_t i = 0; i < values.size(); ++i) {
                lines_.add("(define-fun {} () Int {})", values[i], i);
            }
        };
        for (const data::TypePtr& type : names_.enumerations()) {
            write(names_.type(type), names_.values(type));
        }
        write("The labels", plan_.labels->names);
    }

    void write_state() {
        lines_.add("\n; The variables, and the outputs that are still to be sent, before and after a step");
        std::vector<std::string> ranges;
        std::vector<std::string> values;
        for (std::size_t i = 0; i < plan_.cells.size(); ++i) {
            const data::Variable& cell = plan_.cells[i];
            const bool is_boolean = cell.type == data::boolean_type();
            lines_.add("(declare-const {0} {2}) (declare-const {1} {2}){3}", cell.name, plan_.next(i),
                       is_boolean ? "Bool" : "Int", cell.location ? " ; " + origin_of(cell.location) : "");
            values.push_back(is_initial(i));
            if (is_constant(i) || !is_boolean) {
                ranges.push_back(is_constant(i) ? values.back() : is_between(cell.name, terms_.variable(i)));
            }
        }
        lines_.add("\n(define-fun in_range () Bool {})", joined("and", ranges, "true", "\n    "));
        lines_.add("\n(define-fun initial () Bool {})", joined("and", values, "true", "\n    "));
    }

    std::string is_initial(std::size_t number) const {
        const data::Variable& cell = plan_.cells[number];
        const data::Value value = relation_.initial[number];
        if (cell.type == data::boolean_type()) {
            return value != 0 ? cell.name : fmt::format("(not {})", cell.name);
        }
        return fmt::format("(= {} {})", cell.name, plan_.constant(cell.type, value));
    }

    bool is_constant(std::size_t cell) const { return terms_[terms_.variable(cell)].op == symbolic::Op::constant; }

    /// Returns what holds if it is taken.
    std::string write_step(const Step& step, std::size_t number, RelationText& text) {
        const kernel::Command* command = step.kind == Step::Kind::command ? &job_.model.commands[step.rule] : nullptr;
        const std::string owner = command != nullptr              ? names_.action(command->action)
                                  : step.kind == Step::Kind::send ? "sending"
                                                                  : "failure";
        text.name_after(owner);
        lines_.add("\n; {}{}", owner,
                   command != nullptr && command->location ? ", " + origin_of(command->location) : "");
        const std::string is_taken = names_.fresh("by_" + owner);
        lines_.add("(define-fun {} () Bool (= rule {}))", is_taken, number);
        std::vector<std::string> demands{fmt::format("(= label {})", text.of(step.label, plan_.labels)),
                                         text.of(step.guard)};
        for (const std::size_t input : step.inputs) {
            demands.push_back(is_between(places_[place_of_.at(input)], terms_.variable(input)));
        }
        const std::string can = names_.fresh("can_" + owner);
        lines_.add("(define-fun {} () Bool {})", can, joined("and", demands, "true"));
        text.add_updates(step, is_taken);
        return fmt::format("(and {} {})", is_taken, can);
    }

    void write_steps(RelationText& text) {
        lines_.add("\n; A step: its rule and label, the data of its input, and the options that it takes");
        lines_.add("(declare-const rule Int)\n(declare-const label Int)");
        for (const std::string& name : places_) {
            lines_.add("(declare-const {} Int)", name);
        }
        std::vector<std::string> ways;
        ways.reserve(relation_.steps.size());
        for (const Step& step : relation_.steps) {
            ways.push_back(write_step(step, ways.size(), text));
        }
        std::vector<std::string> parts{joined("or", ways, "false", "\n        ")};
        for (std::size_t i = 0; i < plan_.cells.size(); ++i) {
            std::string& part = parts.emplace_back("(= " + plan_.next(i));
            for (const RelationText::Change& change : text.changes(i)) {
                part += fmt::format("\n        (ite {} {}", joined("or", change.steps, "false"), change.value);
            }
            part += fmt::format(" {}{}", plan_.cells[i].name, std::string(text.changes(i).size() + 1, ')'));
        }
        lines_.add("\n(define-fun transition () Bool {})", joined("and", parts, "true", "\n    "));
    }

    const Job& job_;
    Smt2Names plan_;
    Names& names_;
    symbolic::Relation relation_;
    symbolic::Terms& terms_ = relation_.terms;
    std::vector<std::string> places_;
    std::map<std::size_t, std::size_t> place_of_;  // each input
    Artifact artifact_;
    Lines lines_;
};

}  // namespace

Smt2Names::Smt2Names(const kernel::Model& model) : names(model, Reserved{words}), cells(model.variables) {
    const kernel::LabelNumbers numbers(model);
    std::vector<std::string> spelled(numbers.alphabet().size() + 1, "nothing");
    for (std::size_t action = 0; action < model.actions.size(); ++action) {
        const std::vector<data::TypePtr>& types = model.actions[action].parameters;
        for (const data::Cells& values : data::all_tuples(types)) {
            checkpoint();
            std::vector<std::string> arguments(values.size());
            std::ranges::transform(types, values, arguments.begin(), [&](const data::TypePtr& type, data::Value value) {
                return type->is_integer() ? std::to_string(value) : names.value(type, value);
            });
            const std::string text = lts::spell_label(names.action(action), arguments);
            spelled[numbers.of(action, values) + 1] = types.empty() ? text : "|" + text + "|";
        }
    }
    labels = data::enumeration("Label", std::move(spelled));
    for (std::size_t i = 0; i < cells.size(); ++i) {
        cells[i].name = names.variable(i);
    }
    for (std::size_t place = 1, most = kernel::most_pending(model); place <= most; ++place) {
        cells.push_back({names.fresh(fmt::format("pending{}", place)), labels});
    }
}

std::string Smt2Names::constant(const data::TypePtr& type, data::Value value) const {
    return type == labels        ? labels->names[value]
           : !type->is_integer() ? names.value(type, value)
           : value < 0           ? fmt::format("(- {})", -value)
                                 : std::to_string(value);
}

Artifact to_smt2(const Job& job) { return Writer(job).write(); }

}  // namespace lockstep::generate
