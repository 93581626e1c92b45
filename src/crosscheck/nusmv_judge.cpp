#include <map>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "crosscheck/diagrams.hpp"
#include "crosscheck/judges.hpp"
#include "generate/shape.hpp"
#include "generate/smv.hpp"

namespace lockstep::crosscheck {
namespace {

/// The values that the artifact's variables should have in each state of the reference.
std::vector<Tuple> valuations(const Reference& reference, const generate::Machine& machine) {
    const lts::Graph& graph = reference.graph();
    std::vector<Tuple> all;
    for (lts::StateId state = 0; state < graph.states(); ++state) {
        checkpoint();
        std::vector<lts::LabelId> pending = reference.pending(state);
        for (lts::LabelId& label : pending) {
            label = machine.labels().find(graph.labels()[label].text).value();
        }
        std::ranges::copy(machine.values_for(pending), std::back_inserter(all.emplace_back(reference.values(state))));
    }
    return all;
}

/// Properties that say that the artifact has the reference's state space, step by step. NuSMV decides CTL only in
/// states that have an endless fair path. So `is-stuck`, which holds only if there is no such state, must fail.
///
/// The steps with one action out of a state are numbered, and the free variable `wanted$` picks the one that must
/// exist.
class Monitor {
  public:
    Monitor(const Reference& reference, const generate::SmvPlan& plan)
        : plan_(plan),
          graph_(reference.graph()),
          values_(valuations(reference, plan.machine)),
          diagrams_({"{} = {} & {}", " | ", "DEFINE {} := {};", std::bind_front(&generate::SmvPlan::constant, &plan)},
                    lines_) {
        const generate::Spelling spelling = plan.spelling();
        for (std::size_t i = 0; i < values_.front().size(); ++i) {
            both_.push_back(now_.emplace_back(spelling.variable(i), plan.machine.model().variables[i].type));
            both_.push_back({"next(" + now_.back().expression + ")", now_.back().type});
        }
    }

    std::string write() {
        collect();
        const Diagrams::Column wanted{plan_.read("wanted$", data::integer_type(0, 1)), data::integer_type(0, highest_)};
        std::string last;
        std::vector<std::string> names;
        std::vector<std::string> allowed{"FALSE"};
        std::vector<std::string> hit{"FALSE"};
        std::vector<std::string> required;
        for (auto& [action, steps] : steps_) {
            const std::string& name = names.emplace_back(fmt::format("action${}", names.size()));
            std::vector<Diagrams::Column> columns = arguments_of(action, name);
            columns.insert(columns.end(), both_.begin(), both_.end());
            std::vector<Diagrams::Column> before = now_;
            if (highest_ > 0) {
                columns.push_back(before.emplace_back(wanted));
                hit.push_back(fmt::format("is{} & {}", name, diagrams_.of(steps.changes, columns)));
                columns.pop_back();
            }
            allowed.push_back(fmt::format("is{} & {}", name, diagrams_.of(std::move(steps.changes), columns)));
            required.push_back(
                fmt::format("({} -> EX (last$ = {} & hit$))", diagrams_.of(std::move(steps.sources), before), name));
            last += fmt::format("is{0} : {0}; ", name);
        }
        const std::string start = diagrams_.of({values_.front()}, now_);
        lines_.add("VAR last$ : {{{}, none$}}; right$ : boolean;", fmt::join(names, ", "));
        lines_.add("ASSIGN init(last$) := none$; next(last$) := case {}TRUE : none$; esac;", last);
        lines_.add("init(right$) := {}; next(right$) := {};", start, fmt::join(allowed, " | "));
        if (highest_ > 0) {
            lines_.add("VAR hit$ : boolean; wanted$ : {};", plan_.type(wanted.type));
            lines_.add("ASSIGN init(hit$) := FALSE; next(hit$) := {};", fmt::join(hit, " | "));
        } else {
            lines_.add("DEFINE hit$ := TRUE;");
        }
        lines_.add("CTLSPEC NAME is-stuck := FALSE");
        lines_.add("INVARSPEC NAME is-allowed := right$");
        lines_.add("CTLSPEC NAME is-required := AG ({})", fmt::join(required, " & "));
        return lines_.take();
    }

  private:
    using Action = std::optional<std::size_t>;  // none for staying in a deadlock

    struct Steps {
        std::vector<Tuple> sources;  // with the number of the step
        std::vector<Tuple> changes;  // the arguments, each value before and after, and the number
    };

    void collect() {
        std::vector<kernel::Emit> labels;
        labels.reserve(graph_.labels().size());
        for (lts::LabelId label = 0; label < graph_.labels().size(); ++label) {
            labels.push_back(plan_.machine.parts_of(plan_.machine.labels().find(graph_.labels()[label].text).value()));
        }
        for (lts::StateId state = 0; state < graph_.states(); ++state) {
            std::map<Action, data::Value> counts;
            const auto add = [&](Action action, std::span<const data::Expr> arguments, lts::StateId target) {
                checkpoint();
                const data::Value number = counts[action]++;
                highest_ = std::max(highest_, number);
                steps_[action].sources.emplace_back(values_[state]).push_back(number);
                Tuple& change = steps_[action].changes.emplace_back(arguments.size());
                std::ranges::transform(arguments, change.begin(), &data::Expr::value);
                for (std::size_t i = 0; i < now_.size(); ++i) {
                    change.insert(change.end(), {values_[state][i], values_[target][i]});
                }
                change.push_back(number);
            };
            if (graph_.edges(state).empty()) {
                add(std::nullopt, {}, state);
            }
            for (const lts::Edge edge : graph_.edges(state)) {
                add(labels[edge.label].action, labels[edge.label].arguments, edge.target);
            }
        }
    }

    /// Defines whether the artifact's step has the action, and which arguments it then has.
    std::vector<Diagrams::Column> arguments_of(Action action, const std::string& name) {
        const std::vector<data::TypePtr> types =
            action ? plan_.machine.model().actions[*action].parameters : std::vector<data::TypePtr>();
        std::string test = action ? "FALSE" : "step = stay";
        std::vector<std::string> cases(types.size());
        for (const generate::SmvPlan::Move& move : plan_.moves) {
            for (std::size_t i = 0; move.step->action == action && i < types.size(); ++i) {
                cases[i] += fmt::format("step = {} : {}; ", move.name, move.arguments[i]);
            }
            test += move.step->action == action ? " | step = " + move.name : "";
        }
        lines_.add("DEFINE is{} := {};", name, test);
        std::vector<Diagrams::Column> columns;
        for (std::size_t i = 0; i < types.size(); ++i) {
            lines_.add("DEFINE {} := case {}TRUE : {}; esac;",
                       columns.emplace_back(fmt::format("{}${}", name, i), types[i]).expression, cases[i],
                       plan_.constant(types[i], types[i]->low));
        }
        return columns;
    }

    const generate::SmvPlan& plan_;
    const lts::Graph& graph_;
    std::vector<Tuple> values_;
    generate::Lines lines_;
    Diagrams diagrams_;
    std::vector<Diagrams::Column> now_;
    std::vector<Diagrams::Column> both_;
    std::map<Action, Steps> steps_;
    data::Value highest_ = 0;  // of the numbers of steps
};

struct Answer {
    bool holds = false;
    lts::Trace steps;  // of the counterexample
};

/// The answers of NuSMV for the properties with these names.
std::map<std::string, Answer> ask(const std::string& model, const std::vector<std::string>& names, bool reorders,
                                  const Hearing& hearing) {
    Budget& budget = hearing.reference.budget();
    const Scratch scratch;
    std::string script = "set on_failure_script_quits\nset default_trace_plugin 1\n";
    script += reorders ? "set dynamic_reorder\n" : "";
    // With the default partition, backward steps through a queue can take minutes where the model has six states.
    script += generate::is_handler(hearing.job->model) ? "go\n" : "set partition_method Iwls95CP\ngo\n";
    for (const std::string& name : names) {
        script += fmt::format("echo @{0}\ncheck_property -P \"{0}\"\n", name);
    }
    write_file(scratch / "script", script + "quit\n");
    write_file(scratch / "model.smv", model);
    std::map<std::string, Answer> answers;
    std::string name;
    const std::string log =
        run_tool({"NuSMV", "-source", "script", "model.smv"}, scratch.path(), budget, [&](std::string_view line) {
            line = trimmed(line);
            if (line.starts_with('@')) {
                name = line.substr(1);
            } else if (line.starts_with("-- ") && (line.ends_with(" is true") || line.ends_with(" is false"))) {
                answers[name].holds = line.ends_with("true");
            } else if (line.starts_with("step = ")) {
                answers.at(name).steps.emplace_back(line.substr(line.rfind(' ') + 1));
            }
        });
    if (answers.size() != names.size()) {
        throw ToolFailure("NuSMV did not answer", log);
    }
    return answers;
}

Judgement judge_against(const Reference& whole, const Hearing& hearing) {
    const generate::SmvPlan plan(*hearing.job);
    const std::string text(Source::from_file(hearing.path)->text());
    std::map<std::string, Answer> answers =
        ask(text + "\n" + Monitor(whole, plan).write(), {"is-allowed", "is-stuck", "is-required"}, false, hearing);
    if (const Answer& allowed = answers.at("is-allowed"); !allowed.holds) {
        return {Verdict::fail,
                allowed.steps.empty() ? "it starts in another state" : "its last step here is not one of the model's",
                allowed.steps};
    }
    if (answers.at("is-stuck").holds) {
        return {Verdict::fail, "it has no endless fair run, so it lacks steps of the model"};
    }
    if (const Answer& required = answers.at("is-required"); !required.holds) {
        return {Verdict::fail, "after these steps it lacks one of the model's, or gets stuck behind it",
                required.steps};
    }
    Judgement judgement{Verdict::pass,
                        "the same labelled steps in all " + counted(hearing.reference.graph().states(), "state")};
    hearing.reference.compare_claims(judgement, hearing.claims, [&](const generate::Artifact::Claim& claim) {
        if (!answers.contains(claim.name)) {
            std::vector<std::string> names(hearing.claims.size());
            std::ranges::transform(hearing.claims, names.begin(), &generate::Artifact::Claim::name);
            // Reordering can make a machine's claims ten times as fast, but does not pay with the monitor.
            answers = ask(text, names, !generate::is_handler(hearing.job->model), hearing);
        }
        return answers.at(claim.name).holds;
    });
    return judgement;
}

}  // namespace

Judgement judge_by_nusmv(const Hearing& hearing) {
    return hearing.reference.with_all_variables(hearing.job,
                                                [&](const Reference& whole) { return judge_against(whole, hearing); });
}

}  // namespace lockstep::crosscheck
