#include <absl/strings/ascii.h>

#include "generate/claims.hpp"
#include "generate/promela_steps.hpp"
#include "generate/shape.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

using Temporal = logic::temporal::Op;

/// Variables become members of a structure in SPIN's verifier, whose macros would replace them.
bool may_be_macro(std::string_view name) {
    for (const std::string_view start : {"si_", "sa_", "st_", "sigev_", "Air", "minseq", "maxseq", "L_", "P_", "G_"}) {
        if (name.starts_with(start)) {
            return true;
        }
    }
    return name.size() > 4 && std::ranges::none_of(name, absl::ascii_islower);
}

constexpr std::string_view promela_words =
    "active assert atomic bit bool break byte c_code c_decl c_expr c_state c_track chan d_step d_proctype D_proctype "
    "do "
    "else empty enabled eval false fi for full get_priority goto hidden if in init inline int len local ltl mtype "
    "nempty never nfull notrace np_ od of pc_value pid printf printm priority proctype provided return run scanf "
    "select "
    "set_priority short show skip timeout trace true typedef unless unsigned xr xs "
    "always eventually until weakuntil stronguntil release implies equivalent next U V W X "
    "auto case char const continue default double enum extern float long register restrict signed sizeof static struct "
    "switch union void volatile while asm typeof defined linux unix errno stdin stdout stderr uchar ushort uint ulong "
    "UnBlock StackSize SpinVersion PanSource IfNotBlocked Pclaim Pcontroller rand max NULL EOF BASE SYNC HASH MERGED "
    "WS "
    "NQS NFAIR ALL MA BFS NP XUSAFE PMAX QMAX MAXQ BAD ONE EDOM EIO ELOOP EADV EDOTDOT OFFT NTIM CS_N NDONE HZ "
    "s Variables controller";

constexpr std::size_t most_enumerators = 255;

bool has_next(const Formula& formula) {
    return formula.op == Temporal::next || std::ranges::any_of(formula.operands, has_next);
}

class PromelaWriter {
  public:
    explicit PromelaWriter(const Job& job) : job_(job), machine_(job.model) {}

    Artifact write() {
        std::ranges::for_each(job_.properties, [&](const logic::Property& property) { prepare(property); });
        if (const std::optional<Location> wide = wide_part(machine_.model(), conditions_)) {
            refuse(*wide, "promela", "values of more than 32 bits",
                   "a variable, or a result on the way to one, can be that large; narrow the ranges");
        }
        Names names(machine_.model(), {promela_words, may_be_macro, most_enumerators}, conditions_);
        PromelaSteps steps(machine_, names, lines_);
        const Spelling& spelling = steps.spelling();
        lines_.add("/* {} */\n/* Each step prints its label. A deadlock is an invalid end state. */\n",
                   banner_of(job_));
        declare(names);
        steps.declare();
        lines_.open("active proctype controller() {{");
        lines_.put("do");
        for (const Machine::Step& step : machine_.steps()) {
            steps.write(step);
        }
        if (machine_.steps().empty()) {
            lines_.put(":: false");
        }
        lines_.put("od");
        lines_.close("}");
        for (std::size_t i = 0; i < formulas_.size(); ++i) {
            Artifact::Claim& claim = artifact_.claims[i];
            claim.name = names.fresh(claim.property->name);
            lines_.add("\n/* {}{} */", origin_of(claim.property->location),
                       claim.is_negated ? ": the state is reachable if this claim fails" : "");
            const auto temporal = [](const Formula& formula, const std::vector<std::string>& parts) {
                return formula.op == Temporal::until ? parts[0] + " U " + parts[1]
                                                     : (formula.op == Temporal::globally ? "[] " : "<> ") + parts[0];
            };
            lines_.add("ltl {} {{ {} }}", claim.name,
                       spell(
                           formulas_[i], {.implication = "->"},
                           [&](const data::Expr& expr) { return spelling.whole(expr); }, temporal));
        }
        artifact_.files = {{as_identifier(job_.name) + ".pml", lines_.take()}};
        artifact_.restoration = names.restoration();
        return std::move(artifact_);
    }

  private:
    void prepare(const logic::Property& property) {
        if (const std::optional<std::string> reason = why_unstated(job_.model)) {
            artifact_.omissions.push_back({&property, *reason});
            return;
        }
        if (property.kind == logic::Property::Kind::no_deadlock) {
            if (job_.model.traits.ignores_inputs) {
                artifact_.omissions.push_back(
                    {&property, "inputs are always possible here, and SPIN cannot ask whether one changes anything"});
            }
            return;
        }
        const std::optional<Formula> formula = as_ltl(property);
        if (!formula || has_next(*formula)) {
            artifact_.omissions.push_back({&property, formula ? "SPIN has no operator X" : "SPIN checks only LTL"});
            return;
        }
        // SPIN takes only short formulas, and reads the operators in their conditions as its own.
        formulas_.push_back(simplified(*formula, [&](const Formula& condition) {
            const data::Expr expr = conditions_.emplace_back(machine_.observe(condition));
            return expr.op == data::Op::variable ? expr : machine_.mirror(expr);
        }));
        artifact_.claims.push_back(
            {.property = &property, .is_negated = property.kind == logic::Property::Kind::reachable});
    }

    void declare(const Names& names) {
        const kernel::Model& model = machine_.model();
        for (const data::TypePtr& type : names.enumerations()) {
            lines_.add("mtype = {{ {} }}; /* {} */", fmt::join(names.values(type), ", "), names.type(type));
        }
        lines_.blank();
        lines_.open("typedef Variables {{");
        for (const bool wants_boolean : {true, false}) {  // so that the bits are packed
            for (std::size_t i = 0; i < model.variables.size(); ++i) {
                if (const data::TypePtr& type = model.variables[i].type;
                    (type == data::boolean_type()) == wants_boolean) {
                    lines_.add("{} {} = {};", promela_type(type, names), names.variable(i),
                               names.constant(type, model.initial[i]));
                }
            }
        }
        lines_.close("};\n\nVariables s;\n");
    }

    const Job& job_;
    Machine machine_;
    Artifact artifact_;
    std::vector<Formula> formulas_;       // for each claim
    std::vector<data::Expr> conditions_;  // that the formulas have
    Lines lines_;
};

}  // namespace

Artifact to_promela(const Job& job) { return PromelaWriter(job).write(); }

}  // namespace lockstep::generate
