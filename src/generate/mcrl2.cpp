#include "generate/mcrl2.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "data/scope.hpp"
#include "generate/claims.hpp"
#include "generate/effects.hpp"
#include "generate/targets.hpp"

namespace lockstep::generate {
namespace {

using Temporal = logic::temporal::Op;
using logic::temporal::Quantifier;

/// The two processes of the pedal paper, with a parameter for each variable, which mCRL2 explores fastest.
class ProcessWriter {
  public:
    /// In each state where probe i holds there is a loop `holds(i + 1)`.
    ProcessWriter(const Job& job, const Machine& machine, const Names& names, std::span<const data::Expr> probes)
        : job_(job), machine_(machine), model_(machine.model()), probes_(probes), names_(names) {}

    std::string write() {
        lines_.add("% {}\n", banner_of(job_));
        declare_mcrl2(lines_, model_, names_, !probes_.empty());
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
        Effects effects(before, spelling, {[&](const std::string& value, std::optional<std::size_t>) {
                            if (value.size() <= longest) {
                                return value;
                            }
                            shared.push_back(value);
                            return name_of(shared.size());
                        }});
        effects.run(step.body);
        const std::vector<std::string>& after = effects.values();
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
            mcrl2_operators, [&](std::size_t number) { return before[number]; },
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
            if ((!step.action || machine_.is_command(step)) != takes_inputs) {
                continue;
            }
            if (step.location) {
                lines_.add("% {}", origin_of(step.location));
            }
            const std::vector<std::string> changes = updates(step, before, spelling);
            const bool is_answering = step.action && takes_inputs;
            add_summand(
                spelling.operand(step.guard),
                fmt::format(
                    "{} . {}({}{})",
                    step.action ? lts::spell_label(names_.action(*step.action), spelling.list(step.arguments)) : "stay",
                    is_answering ? "P_Out" : "P_In", changes.empty() ? "" : "\n          ",
                    fmt::join(changes, ",\n          ")));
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
    const Names& names_;
    Lines lines_;
};

/// A formula of CTL, on the model with probes. `bound` is a name that the model has for no function.
std::string as_mcf(const Formula& formula, std::vector<data::Expr>& probes, std::string_view bound) {
    std::size_t fixed_points = 0;
    const auto probe = [&](const data::Expr& condition) {
        probes.push_back(condition);
        return fmt::format("<holds({})>true", probes.size());
    };
    return spell(formula, mcrl2_operators, probe, [&](const Formula& part, const std::vector<std::string>& operands) {
        const std::string next =
            fmt::format(fmt::runtime(part.quantifier == Quantifier::all ? "[!(exists {0}: Pos . holds({0}))]"
                                                                        : "<!(exists {0}: Pos . holds({0}))>"),
                        bound);
        if (part.op == Temporal::next) {
            return fmt::format("{}{}", next, operands[0]);
        }
        return fmt::format(fmt::runtime(part.op == Temporal::globally     ? "nu X{0} . ({2} && {1}X{0})"
                                        : part.op == Temporal::eventually ? "mu X{0} . ({2} || {1}X{0})"
                                                                          : "mu X{0} . ({3} || ({2} && {1}X{0}))"),
                           ++fixed_points, next, operands.front(), operands.back());
    });
}

std::string formula_in(const logic::Property& property) {
    return std::string(absl::StripPrefix(absl::StripPrefix(property.text, "expect fail "), "mcf "));
}

/// Whether a formula of the mu-calculus means the same to mCRL2.
bool is_portable(const logic::Property& property, const kernel::Model& model, const lts::Relabelling& restoration) {
    const auto reads_state = [&](const std::string& word) {
        const data::Meaning* meaning = model.traits.names ? model.traits.names->find(word) : nullptr;
        const bool is_enumerator = meaning != nullptr && meaning->value.op == data::Op::constant &&
                                   meaning->value.name == word && !meaning->value.type->is_integer();
        return (meaning != nullptr && !is_enumerator) ||
               std::ranges::count(model.variables, word, &data::Variable::name) > 0;
    };
    return restoration.empty() && std::ranges::none_of(property.words, reads_state);
}

Artifact model_of(const Job& job, const Machine& machine, std::string path, std::span<const data::Expr> probes = {}) {
    Names names(machine.model(), mcrl2_words, probes);
    std::string text = machine.flag() ? ProcessWriter(job, machine, names, probes).write()
                                      : mcrl2_with_functions(job, machine, names, probes);
    return {.files = {{std::move(path), std::move(text)}}, .restoration = names.restoration()};
}

}  // namespace

void declare_mcrl2(Lines& lines, const kernel::Model& model, const Names& names, bool has_probes) {
    for (const data::TypePtr& type : names.enumerations()) {
        lines.add("sort {} = struct {};", names.type(type), fmt::join(names.values(type), " | "));
    }
    lines.open("\nact");
    for (std::size_t action = 0; action < model.actions.size(); ++action) {
        std::vector<std::string> sorts;
        std::ranges::transform(
            model.actions[action].parameters, std::back_inserter(sorts),
            [&](const data::TypePtr& type) { return type->is_integer() ? "Int" : names.type(type); });
        if (model.actions[action].direction != lts::Direction::internal) {
            lines.add("{}{}{};", names.action(action), sorts.empty() ? "" : ": ", fmt::join(sorts, " # "));
        }
    }
    if (has_probes) {
        lines.put("holds: Pos;");
        lines.put("stay;");
    }
    lines.close();
}

Artifact to_mcrl2(const Job& job) {
    using Kind = logic::Property::Kind;
    const std::string stem = as_identifier(job.name);
    Machine probed(job.model);
    Artifact artifact = model_of(job, probed, stem + ".mcrl2");

    // mCRL2's formulas see only actions, so conditions on states are asked of a second model, which shows them.
    const std::string probed_path = "properties/" + stem + "_probed.mcrl2";
    std::vector<data::Expr> probes;
    Names files({}, {});
    for (const logic::Property& property : job.properties) {
        std::optional<std::string> reason = why_unstated(job.model);
        const bool is_mcf = property.kind == Kind::mcf;
        if (!reason && (is_mcf ? !is_portable(property, job.model, artifact.restoration) : !as_ctl(property))) {
            reason = is_mcf ? "it reads variables, or labels had to be respelled"
                            : "only what CTL can say without assumptions is translated";
        }
        if (reason) {
            artifact.omissions.push_back({&property, *reason});
            continue;
        }
        const bool needs_probes = !is_mcf && (property.kind != Kind::no_deadlock || job.model.traits.ignores_inputs ||
                                              job.model.traits.error);
        if (needs_probes) {
            probed.stay_in_deadlocks();
        }
        const std::string text =
            needs_probes ? as_mcf(observed_ctl(property, probed).value(), probes, probed.flag() ? "n" : "n'")
            : is_mcf     ? formula_in(property)
                         : "[true*]<true>true";
        const std::string path = "properties/" + files.fresh(absl::AsciiStrToLower(property.name)) + ".mcf";
        artifact.claims.push_back({&property, path, needs_probes ? probed_path : ""});
        artifact.files.push_back({path, fmt::format("% {}\n% {}\n% Check it on {}{}.mcrl2.\n{}\n", banner_of(job),
                                                    property.location ? origin_of(property.location) : "By default",
                                                    stem, needs_probes ? "_probed" : "", text)});
    }
    if (!probes.empty()) {
        artifact.files.push_back(std::move(model_of(job, probed, probed_path, probes).files.front()));
    }
    return artifact;
}

}  // namespace lockstep::generate
