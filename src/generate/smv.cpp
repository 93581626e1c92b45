#include "generate/smv.hpp"

#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

using logic::temporal::Op;
using logic::temporal::Quantifier;

constexpr std::string_view words =
    "MODULE DEFINE MDEFINE CONSTANTS VAR IVAR FROZENVAR INIT TRANS INVAR SPEC CTLSPEC LTLSPEC PSLSPEC COMPUTE NAME "
    "INVARSPEC FAIRNESS JUSTICE COMPASSION ISA ASSIGN CONSTRAINT SIMPWFF CTLWFF LTLWFF PSLWFF COMPWFF NEXTWFF COMPID "
    "IN "
    "MIN MAX MIRROR PRED PREDICATES FUN ITYPE READ WRITE CONSTARRAY process array of boolean integer real word word1 "
    "Word Integer Real bool signed unsigned extend resize sizeof uwconst swconst toint floor typeof EX AX EF AF EG AG "
    "E "
    "F O G H X Y Z A U S V T BU EBF ABF EBG ABG case esac mod next init union in xor xnor self TRUE FALSE count abs "
    "max "
    "min running main step stay";

constexpr Spelling::Operators operators{"&", "|", "=", "->"};

std::string temporal(const Formula& formula, const std::vector<std::string>& parts) {
    const std::string_view quantifier = formula.quantifier == Quantifier::none  ? ""
                                        : formula.quantifier == Quantifier::all ? "A"
                                                                                : "E";
    if (formula.op == Op::until) {
        return fmt::format(fmt::runtime(quantifier.empty() ? "{}{} U {}" : "{}[{} U {}]"), quantifier, parts[0],
                           parts[1]);
    }
    return fmt::format("{}{} {}", quantifier,
                       formula.op == Op::next       ? "X"
                       : formula.op == Op::globally ? "G"
                                                    : "F",
                       parts[0]);
}

class SmvWriter {
  public:
    explicit SmvWriter(const Job& job)
        : job_(job), plan_(job), model_(plan_.machine.model()), names_(plan_.names.value()) {}

    Artifact write() {
        lines_.add("-- {}\n-- In a deadlock the only step is 'stay'.\nMODULE main\n", banner_of(job_));
        lines_.open("IVAR");
        lines_.add("step : {{{}{}stay}};", fmt::join(plan_.steps, ", "), plan_.steps.empty() ? "" : ", ");
        lines_.between("\nVAR");
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            const data::TypePtr& type = model_.variables[i].type;
            lines_.add(
                "{} : {};", names_.variable(i),
                type == data::boolean_type() ? "boolean" : fmt::format("{{{}}}", fmt::join(names_.values(type), ", ")));
            before_.push_back(names_.variable(i));
        }
        lines_.close();
        changes_.resize(before_.size());
        std::ranges::for_each(plan_.machine.steps(), [&](const Machine::Step& step) { write_step(step); });
        write_assignments();
        for (std::size_t i = 0; i < plan_.formulas.size(); ++i) {
            const Artifact::Claim& claim = plan_.artifact.claims[i];
            lines_.add("\n-- {}\n{} NAME {} := {}",
                       claim.property->location ? origin_of(claim.property->location) : "By default",
                       plan_.is_ctl[i] ? "CTLSPEC" : "LTLSPEC", claim.name,
                       spell(
                           plan_.formulas[i], operators, [&](const data::Expr& expr) { return spelling_.whole(expr); },
                           temporal));
        }
        plan_.artifact.files = {{as_identifier(job_.name) + ".smv", lines_.take()}};
        return std::move(plan_.artifact);
    }

  private:
    void write_step(const Machine::Step& step) {
        lines_.add("\n-- {}", step.location ? origin_of(step.location) : step.action ? "An output" : "A deadlock");
        const data::Expr guard = plan_.machine.whole_guard(step);
        std::vector<std::string> values;
        for (const Machine::Variant& variant : plan_.machine.variants(step)) {
            lines_.add("TRANS step = {} -> {}", values.emplace_back(plan_.steps[variant.label]),
                       spelling_.operand(variant.condition.op == data::Op::constant
                                             ? guard
                                             : data::operation(data::Op::conjunction, {guard, variant.condition})));
        }
        if (!step.action) {
            lines_.add("TRANS step = {} -> {}", values.emplace_back("stay"), spelling_.operand(guard));
        }
        std::size_t defined = 0;
        const UpdateStyle style{
            [](const std::string& condition, const std::string& then, const std::string& otherwise) {
                return fmt::format("({} ? {} : {})", condition, then, otherwise);
            },
            [&](const std::string& value) {
                std::string name = names_.fresh(fmt::format("{}_{}", values.front(), ++defined));
                lines_.add("DEFINE {} := {};", name, value);
                return name;
            }};
        const std::vector<std::string> after = values_after(step.body, before_, spelling_, style);
        const std::string is_taken =
            values.size() == 1 ? "step = " + values.front() : fmt::format("step in {{{}}}", fmt::join(values, ", "));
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
    SmvPlan plan_;
    const kernel::Model& model_;
    Names& names_;
    Spelling spelling_{operators, [this](std::size_t number) { return names_.variable(number); },
                       [this](const data::TypePtr& type, data::Value value) { return plan_.constant(type, value); }};
    std::vector<std::string> before_;
    std::vector<std::vector<std::string>> changes_;  // for each variable
    Lines lines_;
};

}  // namespace

SmvPlan::SmvPlan(const Job& job) : machine(job.model) {
    machine.stay_in_deadlocks();
    for (const logic::Property& property : job.properties) {
        const bool is_ltl = property.kind == logic::Property::Kind::ltl;
        if (const std::optional<Formula> formula = is_ltl ? as_ltl(property) : as_ctl(property)) {
            formulas.push_back(
                simplified(*formula, [&](const Formula& condition) { return machine.observe(condition); }));
            is_ctl.push_back(!is_ltl);
            artifact.claims.push_back({&property});
        } else {
            artifact.omissions.push_back({&property, property.kind == logic::Property::Kind::mcf
                                                         ? "SMV has no mu-calculus"
                                                         : "SMV has no fairness for one CTL formula alone"});
        }
    }
    Names& all = names.emplace(machine.model(), Reserved{words});
    steps.resize(machine.labels().size());
    for (const Machine::Step& step : machine.steps()) {
        for (const Machine::Variant& variant : machine.variants(step)) {
            std::string text = as_identifier(machine.labels()[variant.label].text);
            steps[variant.label] = variant.arguments.empty() ? all.action(step.action.value())
                                                             : all.fresh(text.substr(0, text.size() - 1));
        }
    }
    for (Artifact::Claim& claim : artifact.claims) {
        claim.name = all.fresh(claim.property->name);
    }
}

std::string SmvPlan::constant(const data::TypePtr& type, data::Value value) const {
    return type != data::boolean_type() ? names.value().value(type, value) : value != 0 ? "TRUE" : "FALSE";
}

Artifact to_smv(const Job& job) { return SmvWriter(job).write(); }

}  // namespace lockstep::generate
