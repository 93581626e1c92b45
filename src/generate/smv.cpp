#include "generate/smv.hpp"

#include <bit>
#include <map>

#include "generate/effects.hpp"
#include "generate/shape.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

using Temporal = logic::temporal::Op;
using logic::temporal::Quantifier;

constexpr std::string_view smv_words =
    "MODULE DEFINE MDEFINE CONSTANTS VAR IVAR FROZENVAR INIT TRANS INVAR SPEC CTLSPEC LTLSPEC PSLSPEC COMPUTE NAME "
    "INVARSPEC FAIRNESS JUSTICE COMPASSION ISA ASSIGN CONSTRAINT SIMPWFF CTLWFF LTLWFF PSLWFF COMPWFF NEXTWFF COMPID "
    "IN "
    "MIN MAX MIRROR PRED PREDICATES FUN ITYPE READ WRITE CONSTARRAY process array of boolean integer real word word1 "
    "Word Integer Real bool signed unsigned extend resize sizeof uwconst swconst toint floor typeof EX AX EF AF EG AG "
    "E "
    "F O G H X Y Z A U S V T BU EBF ABF EBG ABG case esac mod next init union in xor xnor self TRUE FALSE count abs "
    "max "
    "min running main step stay";

constexpr Spelling::Operators operators{.conjunction = "&",
                                        .disjunction = "|",
                                        .equal = "=",
                                        .implication = "->",
                                        .modulo = "{} mod {}",
                                        .divisor = "({0} < {1} ? {1} : {0})"};

std::string temporal(const Formula& formula, const std::vector<std::string>& parts) {
    const std::string_view quantifier = formula.quantifier == Quantifier::none  ? ""
                                        : formula.quantifier == Quantifier::all ? "A"
                                                                                : "E";
    if (formula.op == Temporal::until) {
        return fmt::format(fmt::runtime(quantifier.empty() ? "{}{} U {}" : "{}[{} U {}]"), quantifier, parts[0],
                           parts[1]);
    }
    return fmt::format("{}{} {}", quantifier,
                       formula.op == Temporal::next       ? "X"
                       : formula.op == Temporal::globally ? "G"
                                                          : "F",
                       parts[0]);
}

/// Of a signed word with the type's values.
std::size_t bits_for(const data::Type& type) {
    return 1 + std::max<std::size_t>(1, std::bit_width(static_cast<std::uint64_t>(std::max(type.high, -type.low))));
}

/// For a machine with a flag.
class SmvWriter {
  public:
    SmvWriter(const Job& job, SmvPlan& plan)
        : job_(job), plan_(plan), model_(plan.machine.model()), names_(plan.names), spelling_(plan.spelling()) {}

    std::string write() {
        lines_.add("-- {}\n-- In a deadlock the only step is 'stay'.\nMODULE main\n", banner_of(job_));
        plan_.declare_inputs(lines_);
        lines_.open("\nVAR");
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            lines_.add("{} : {};", names_.variable(i), plan_.type(model_.variables[i].type));
            before_.push_back(names_.variable(i));
        }
        lines_.close();
        changes_.resize(before_.size());
        std::ranges::for_each(plan_.machine.steps(), [&](const Machine::Step& step) { write_step(step); });
        write_assignments();
        plan_.write_claims(lines_, spelling_);
        return lines_.take();
    }

  private:
    void write_step(const Machine::Step& step) {
        lines_.add("\n-- {}", step.location ? origin_of(step.location) : step.action ? "An output" : "A deadlock");
        const data::Expr guard = plan_.machine.whole_guard(step);
        std::vector<std::string> values;
        for (const SmvPlan::Move& move : plan_.moves) {
            if (move.step == &step) {
                lines_.add("TRANS step = {} -> {}", values.emplace_back(move.name),
                           spelling_.operand(move.condition.op == data::Op::constant
                                                 ? guard
                                                 : data::operation(data::Op::conjunction, {guard, move.condition})));
            }
        }
        if (!step.action) {
            lines_.add("TRANS step = {} -> {}", values.emplace_back("stay"), spelling_.operand(guard));
        }
        std::size_t defined = 0;
        Effects effects(before_, spelling_, {[&](const std::string& value, std::optional<std::size_t>) {
                            std::string name = names_.fresh(fmt::format("{}_{}", values.front(), ++defined));
                            lines_.add("DEFINE {} := {};", name, value);
                            return name;
                        }});
        effects.run(step.body);
        const std::vector<std::string>& after = effects.values();
        const std::string is_taken = is_among(values);
        for (std::size_t i = 0; i < after.size(); ++i) {
            if (after[i] != before_[i]) {
                changes_[i].push_back(fmt::format("{} : {};", is_taken, after[i]));
            }
        }
    }

    void write_assignments() {
        lines_.open("\nASSIGN");
        for (std::size_t i = 0; i < before_.size(); ++i) {
            lines_.add("init({}) := {};", before_[i], plan_.constant(model_.variables[i].type, model_.initial[i]));
            lines_.open("next({}) := case", before_[i]);
            std::ranges::for_each(changes_[i], [&](const std::string& change) { lines_.put(change); });
            lines_.add("TRUE : {};", before_[i]);
            lines_.close("esac;");
        }
        lines_.close();
    }

    const Job& job_;
    SmvPlan& plan_;
    const kernel::Model& model_;
    Names& names_;
    Spelling spelling_;
    std::vector<std::string> before_;
    std::vector<std::vector<std::string>> changes_;  // for each variable
    Lines lines_;
};

}  // namespace

SmvPlan::SmvPlan(const Job& job) : machine(job.model), names(prepare_claims(job)) {
    choose_integers();
    name_moves();
    for (Artifact::Claim& claim : artifact.claims) {
        claim.name = names.fresh(claim.property->name);
    }
}

/// Returns the names, which must wait for the variables that formulas add.
Names SmvPlan::prepare_claims(const Job& job) {
    machine.stay_in_deadlocks();
    const auto observe = [&](const Formula& condition) { return machine.observe(condition); };
    for (const logic::Property& property : job.properties) {
        const bool is_ltl = property.kind == logic::Property::Kind::ltl;
        if (const std::optional<std::string> reason = why_unstated(job.model)) {
            artifact.omissions.push_back({&property, *reason});
        } else if (std::optional<Formula> formula =
                       is_ltl ? simplified(as_ltl(property).value(), observe) : observed_ctl(property, machine)) {
            formulas.push_back(std::move(*formula));
            is_ctl.push_back(!is_ltl);
            artifact.claims.push_back({&property});
        } else {
            artifact.omissions.push_back({&property, property.kind == logic::Property::Kind::mcf
                                                         ? "SMV has no mu-calculus"
                                                         : "SMV has no fairness for one CTL formula alone"});
        }
    }
    return {machine.model(), Reserved{smv_words}, conditions_in(formulas)};
}

/// NuSMV lists the values of a range one by one, and computes with 32 bits.
void SmvPlan::choose_integers() {
    constexpr std::uint64_t widest_range = 4096;
    const std::vector<data::Expr> conditions = conditions_in(formulas);
    bool needs_words = wide_part(machine.model(), conditions).has_value();
    std::size_t bits = 16;  // for the numbers of options
    const auto note = [&](const data::TypePtr& type) {
        needs_words = needs_words || (type->is_integer() && type->size() > widest_range);
        bits = std::max(bits, bits_for(*type));
    };
    const std::function<void(const data::Expr&)> note_part = [&](const data::Expr& part) {
        bits = std::max(bits, bits_for(part.op == data::Op::constant ? *data::number(part.value).type : *part.type));
    };
    std::ranges::for_each(machine.model().variables, note, &data::Variable::type);
    for (const kernel::Action& action : machine.model().actions) {
        std::ranges::for_each(action.parameters, note);
    }
    for (const kernel::Command& command : machine.model().commands) {
        for_each_part(command, note_part);
    }
    std::ranges::for_each(conditions, [&](const data::Expr& condition) { for_each_part(condition, note_part); });
    word_bits = needs_words ? bits : 0;
}

void SmvPlan::name_moves() {
    const kernel::Model& model = machine.model();
    parameters.resize(model.actions.size());
    std::map<std::size_t, std::size_t> counts;
    for (const Machine::Step& step : machine.steps()) {
        if (!step.action) {
            continue;
        }
        const std::string& action = names.action(*step.action);
        if (machine.flag()) {
            for (Machine::Variant& variant : machine.variants(step)) {
                const std::string text = as_identifier(machine.labels()[variant.label].text);
                moves.push_back({variant.arguments.empty() ? action : names.fresh(text.substr(0, text.size() - 1)),
                                 &step, spelling().list(machine.parts_of(variant.label).arguments),
                                 std::move(variant.condition)});
            }
            continue;
        }
        const bool is_only = std::ranges::count(machine.steps(), step.action, &Machine::Step::action) == 1;
        Move& move = moves.emplace_back(
            is_only ? action : names.fresh(fmt::format("{}_{}", action, ++counts[*step.action])), &step);
        std::vector<std::string>& inputs = parameters[*step.action];
        inputs.resize(step.arguments.size());
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            const data::TypePtr& type = model.actions[*step.action].parameters[i];
            if (step.arguments[i].op != data::Op::local) {
                move.arguments.push_back(spelling().whole(step.arguments[i]));
            } else if (type->size() == 1) {
                move.arguments.push_back(constant(type, type->low));
            } else {
                inputs[i] = inputs[i].empty() ? names.fresh(fmt::format("{}_arg{}", action, i + 1)) : inputs[i];
                move.arguments.push_back(read(inputs[i], type));
            }
        }
    }
    if (machine.flag()) {  // in the order of the labels
        std::ranges::stable_sort(
            moves, {}, [&](const Move& move) { return std::pair(machine.is_command(*move.step), move.step->action); });
    }
}

std::string SmvPlan::type(const data::TypePtr& type) const {
    if (type->is_integer()) {
        return word_bits > 0 ? fmt::format("signed word[{}]", bits_for(*type))
                             : fmt::format("{}..{}", type->low, type->high);
    }
    return type == data::boolean_type() ? "boolean" : fmt::format("{{{}}}", fmt::join(names.values(type), ", "));
}

std::string SmvPlan::constant(const data::TypePtr& type, data::Value value) const {
    if (type->is_integer() && word_bits > 0) {
        return fmt::format(fmt::runtime(value < 0 ? "(-0sd{}_{})" : "0sd{}_{}"), word_bits, std::abs(value));
    }
    return type != data::boolean_type() ? names.constant(type, value) : value != 0 ? "TRUE" : "FALSE";
}

std::string SmvPlan::read(const std::string& variable, const data::TypePtr& type) const {
    return type->is_integer() && word_bits > 0 ? fmt::format("resize({}, {})", variable, word_bits) : variable;
}

std::string SmvPlan::stored(const std::string& value, const data::TypePtr& type) const {
    return type->is_integer() && word_bits > 0 ? fmt::format("resize({}, {})", value, bits_for(*type)) : value;
}

Spelling SmvPlan::spelling() const {
    return {operators,
            [this](std::size_t number) { return read(names.variable(number), machine.model().variables[number].type); },
            [this](const data::TypePtr& type, data::Value value) { return constant(type, value); }};
}

std::string SmvPlan::is_in_range(const std::string& value, const data::Type& type) const {
    const data::TypePtr integer = data::integer_type(0, 0);
    return fmt::format("({1} <= {0} & {0} <= {2})", value, constant(integer, type.low), constant(integer, type.high));
}

void SmvPlan::declare_inputs(Lines& lines, std::span<const data::Variable> choices) const {
    lines.open("IVAR");
    std::string values;
    std::ranges::for_each(moves, [&](const Move& move) { values += move.name + ", "; });
    lines.add("step : {{{}stay}};", values);
    for (std::size_t action = 0; action < parameters.size(); ++action) {
        for (std::size_t i = 0; i < parameters[action].size(); ++i) {
            if (const std::string& name = parameters[action][i]; !name.empty()) {
                lines.add("{} : {};", name, type(machine.model().actions[action].parameters[i]));
            }
        }
    }
    for (const data::Variable& choice : choices) {
        lines.add("{} : {};", choice.name, type(choice.type));
    }
    lines.close();
}

void SmvPlan::declare_variables(Lines& lines, std::string_view title, std::size_t begin, std::size_t end) const {
    if (begin < end) {
        lines.open("VAR -- {}", title);
        for (std::size_t i = begin; i < end; ++i) {
            const data::Variable& variable = machine.model().variables[i];
            lines.add("{} : {};{}", names.variable(i), type(variable.type),
                      variable.location ? " -- " + origin_of(variable.location) : "");
        }
        lines.close();
    }
}

void SmvPlan::declare_constants(Lines& lines) const {
    for (const data::TypePtr& type : names.enumerations()) {
        if (std::ranges::count(machine.model().variables, type, &data::Variable::type) == 0) {
            lines.add("CONSTANTS {};", fmt::join(names.values(type), ", "));
        }
    }
}

void SmvPlan::write_claims(Lines& lines, const Spelling& spelling) const {
    for (std::size_t i = 0; i < formulas.size(); ++i) {
        const Artifact::Claim& claim = artifact.claims[i];
        lines.add(
            "\n-- {}\n{} NAME {} := {}", claim.property->location ? origin_of(claim.property->location) : "By default",
            is_ctl[i] ? "CTLSPEC" : "LTLSPEC", claim.name,
            spell(formulas[i], operators, [&](const data::Expr& expr) { return spelling.whole(expr); }, temporal));
    }
}

std::string is_among(std::span<const std::string> moves) {
    return moves.size() == 1 ? "step = " + moves.front() : fmt::format("step in {{{}}}", fmt::join(moves, ", "));
}

Artifact to_smv(const Job& job) {
    SmvPlan plan(job);
    std::string text = plan.machine.flag() ? SmvWriter(job, plan).write() : smv_in_parts(job, plan);
    plan.artifact.files = {{as_identifier(job.name) + ".smv", std::move(text)}};
    return std::move(plan.artifact);
}

}  // namespace lockstep::generate
