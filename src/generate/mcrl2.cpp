#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "generate/claims.hpp"
#include "generate/names.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

using logic::temporal::Op;
using logic::temporal::Quantifier;

constexpr Reserved reserved{
    "act allow block comm cons delay div end eqn exists forall glob hide if in init lambda map mod mu nu pbes pres "
    "proc "
    "rename sort struct sum val var whr yaled dist delta tau true false inf sup form condsm condeq eqinf eqninf "
    "Bag Bool FBag FSet Int List Nat Pos Real Set Terminate "
    "abs ceil count exp floor head max min pick pred rhead round rtail sqrt succ tail "
    "Pos2Nat Pos2Int Pos2Real Nat2Pos Nat2Int Nat2Real Int2Pos Int2Nat Int2Real Real2Pos Real2Nat Real2Int Set2Bag "
    "Bag2Set P_In P_Out holds stay"};

constexpr Spelling::Operators operators{.implication = "=>"};

/// The two processes of the pedal paper, with a parameter for each variable, which mCRL2 explores fastest.
class ProcessWriter {
  public:
    /// In each state where probe i holds there is a loop `holds(i + 1)`.
    ProcessWriter(const Job& job, const Machine& machine, std::span<const data::Expr> probes = {})
        : job_(job), machine_(machine), model_(machine.model()), probes_(probes), names_(model_, reserved) {}

    const Names& names() const { return names_; }

    std::string write() {
        lines_.add("% {}\n", banner_of(job_));
        for (const data::TypePtr& type : names_.enumerations()) {
            lines_.add("sort {} = struct {};", names_.type(type), fmt::join(names_.values(type), " | "));
        }
        lines_.open("\nact");
        for (std::size_t action = 0; action < model_.actions.size(); ++action) {
            std::vector<std::string> sorts;
            std::ranges::transform(model_.actions[action].parameters, std::back_inserter(sorts),
                                   [&](const data::TypePtr& type) { return names_.type(type); });
            lines_.add("{}{}{};", names_.action(action), sorts.empty() ? "" : ": ", fmt::join(sorts, " # "));
        }
        if (!probes_.empty()) {
            lines_.put("holds: Pos;");
            lines_.put("stay;");
        }
        lines_.close();
        write_process(true);
        write_process(false);
        std::vector<std::string> initial;
        for (const std::size_t i : parameters()) {
            initial.push_back(
                fmt::format("{} = {}", names_.variable(i), names_.value(model_.variables[i].type, model_.initial[i])));
        }
        lines_.add("\ninit P_In({});", fmt::join(initial, ",\n          "));
        return lines_.take();
    }

  private:
    /// The process stands for the flag.
    std::vector<std::size_t> parameters() const {
        std::vector<std::size_t> numbers;
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            if (i != machine_.flag()) {
                numbers.push_back(i);
            }
        }
        return numbers;
    }

    /// A value that is long, and so perhaps about to be repeated, gets a name in a `whr` clause.
    std::vector<std::string> updates(const Machine::Step& step, const std::vector<std::string>& before,
                                     const Spelling& spelling) const {
        constexpr std::size_t longest = 400;
        std::vector<std::string> shared;
        const auto name_of = [](std::size_t number) { return fmt::format("v'{}'", number); };
        const UpdateStyle style{
            [](const std::string& condition, const std::string& then, const std::string& otherwise) {
                return fmt::format("if({}, {}, {})", condition, then, otherwise);
            },
            [&](const std::string& value) {
                if (value.size() <= longest) {
                    return value;
                }
                shared.push_back(value);
                return name_of(shared.size());
            }};
        const std::vector<std::string> after = values_after(step.body, before, spelling, style);
        std::vector<std::string> all;
        for (const std::size_t i : parameters()) {
            std::string value = after[i];
            for (std::size_t number = shared.size(); number > 0; --number) {
                if (value == name_of(number)) {
                    value = shared[number - 1];
                } else if (value.find(name_of(number)) != std::string::npos) {
                    value = fmt::format("({} whr {} = {} end)", value, name_of(number), shared[number - 1]);
                }
            }
            if (value != before[i]) {
                all.push_back(fmt::format("{} = {}", before[i], value));
            }
        }
        return all;
    }

    void write_process(bool takes_inputs) {
        const std::string_view name = takes_inputs ? "P_In" : "P_Out";
        std::vector<std::string> before;
        before.reserve(model_.variables.size());
        for (std::size_t i = 0; i < model_.variables.size(); ++i) {
            before.push_back(i != machine_.flag() ? names_.variable(i) : takes_inputs ? "false" : "true");
        }
        const Spelling spelling{
            operators, [&](std::size_t number) { return before[number]; },
            [&](const data::TypePtr& type, data::Value value) { return names_.value(type, value); }};
        std::vector<std::string> declarations;
        for (const std::size_t i : parameters()) {
            declarations.push_back(fmt::format("{}: {}", before[i], names_.type(model_.variables[i].type)));
        }
        lines_.open("\nproc {}{} =", name,
                    declarations.empty() ? "" : fmt::format("({})", fmt::join(declarations, ",\n           ")));
        std::string_view sign = " ";
        const auto add_summand = [&](const std::string& condition, const std::string& rest) {
            lines_.add("{} {}{}", std::exchange(sign, "+"), condition == "true" ? "" : condition + " -> ", rest);
        };
        for (const Machine::Step& step : machine_.steps()) {
            if ((!step.action || machine_.is_input(step)) != takes_inputs) {
                continue;
            }
            if (step.location) {
                lines_.add("% {}", origin_of(step.location));
            }
            const std::vector<std::string> changes = updates(step, before, spelling);
            const bool is_answering = step.action && (takes_inputs || !machine_.flag());
            add_summand(
                spelling.operand(step.guard),
                fmt::format(
                    "{} . {}({}{})",
                    step.action ? lts::spell_label(names_.action(*step.action), spelling.list(step.arguments)) : "stay",
                    is_answering ? "P_Out" : "P_In", changes.empty() ? "" : "\n          ",
                    fmt::join(changes, ",\n          ")));
        }
        if (!takes_inputs && !machine_.flag()) {
            add_summand(spelling.operand(machine_.is_idle()), "P_In()");
        }
        for (std::size_t i = 0; i < probes_.size(); ++i) {
            add_summand(spelling.operand(probes_[i]), fmt::format("holds({}) . {}()", i + 1, name));
        }
        lines_.put(sign == " " ? "delta;" : ";");
        lines_.close();
    }

    const Job& job_;
    const Machine& machine_;
    const kernel::Model& model_;
    std::span<const data::Expr> probes_;
    Names names_;
    Lines lines_;
};

/// A formula of CTL, on the model with probes.
std::string as_mcf(const Formula& formula, std::vector<data::Expr>& probes) {
    std::size_t fixed_points = 0;
    const auto probe = [&](const data::Expr& condition) {
        probes.push_back(condition);
        return fmt::format("<holds({})>true", probes.size());
    };
    return spell(formula, operators, probe, [&](const Formula& part, const std::vector<std::string>& operands) {
        const std::string_view next =
            part.quantifier == Quantifier::all ? "[!(exists n: Pos . holds(n))]" : "<!(exists n: Pos . holds(n))>";
        if (part.op == Op::next) {
            return fmt::format("{}{}", next, operands[0]);
        }
        return fmt::format(fmt::runtime(part.op == Op::globally     ? "nu X{0} . ({2} && {1}X{0})"
                                        : part.op == Op::eventually ? "mu X{0} . ({2} || {1}X{0})"
                                                                    : "mu X{0} . ({3} || ({2} && {1}X{0}))"),
                           ++fixed_points, next, operands.front(), operands.back());
    });
}

std::string formula_in(const logic::Property& property) {
    return std::string(absl::StripPrefix(absl::StripPrefix(property.text, "expect fail "), "mcf "));
}

/// Whether a formula of the mu-calculus means the same to mCRL2.
bool is_portable(const logic::Property& property, const kernel::Model& model, const Names& names) {
    return names.restoration().empty() && std::ranges::none_of(model.variables, [&](const data::Variable& variable) {
               return std::ranges::count(property.words, variable.name) > 0;
           });
}

}  // namespace

Artifact to_mcrl2(const Job& job) {
    using Kind = logic::Property::Kind;
    const std::string stem = as_identifier(job.name);
    const Machine plain(job.model);
    ProcessWriter writer(job, plain);
    Artifact artifact{.files = {{stem + ".mcrl2", writer.write()}}, .restoration = writer.names().restoration()};

    // mCRL2's formulas see only actions, so conditions on states are asked of a second model, which shows them.
    const std::string probed_path = "properties/" + stem + "_probed.mcrl2";
    Machine probed(job.model);
    probed.stay_in_deadlocks();
    std::vector<data::Expr> probes;
    Names files({}, {});
    for (const logic::Property& property : job.properties) {
        const std::optional<Formula> formula = as_ctl(property);
        if (property.kind == Kind::mcf ? !is_portable(property, job.model, writer.names()) : !formula) {
            artifact.omissions.push_back({&property, property.kind == Kind::mcf
                                                         ? "it reads variables, or labels had to be respelled"
                                                         : "only what CTL can say without assumptions is translated"});
            continue;
        }
        const bool needs_probes = formula && property.kind != Kind::no_deadlock;
        const std::string text =
            needs_probes
                ? as_mcf(simplified(*formula, [&](const Formula& part) { return probed.observe(part); }), probes)
            : formula ? "[true*]<true>true"
                      : formula_in(property);
        const std::string path = "properties/" + files.fresh(absl::AsciiStrToLower(property.name)) + ".mcf";
        artifact.claims.push_back({&property, path, needs_probes ? probed_path : ""});
        artifact.files.push_back({path, fmt::format("% {}\n% Check it on {}{}.mcrl2.\n{}\n",
                                                    property.location ? origin_of(property.location) : "By default",
                                                    stem, needs_probes ? "_probed" : "", text)});
    }
    if (!probes.empty()) {
        artifact.files.push_back({probed_path, ProcessWriter(job, probed, probes).write()});
    }
    return artifact;
}

}  // namespace lockstep::generate
