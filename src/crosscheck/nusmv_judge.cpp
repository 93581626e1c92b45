#include <absl/container/flat_hash_map.h>

#include <map>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "crosscheck/judges.hpp"
#include "generate/smv.hpp"

namespace lockstep::crosscheck {
namespace {

using Tuple = std::vector<data::Value>;

/// Writes sets of tuples as decision diagrams of `DEFINE`s, which stay small where a table would not.
class Diagrams {
  public:
    struct Column {
        std::string expression;
        data::TypePtr type;
    };

    Diagrams(const generate::SmvPlan& plan, generate::Lines& lines) : plan_(plan), lines_(lines) {}

    /// An expression that holds for just these tuples.
    std::string of(std::vector<Tuple> tuples, std::span<const Column> columns) {
        std::ranges::sort(tuples);
        return tuples.empty() ? "FALSE" : node(tuples, columns, 0);
    }

  private:
    std::string node(std::span<const Tuple> tuples, std::span<const Column> columns, std::size_t depth) {
        checkpoint();
        if (depth == columns.size()) {
            return "TRUE";
        }
        std::string text;
        while (!tuples.empty()) {
            const data::Value value = tuples.front()[depth];
            const auto count =
                std::ranges::partition_point(tuples, [&](const Tuple& tuple) { return tuple[depth] == value; }) -
                tuples.begin();
            text +=
                fmt::format("{}{} = {} & {}", text.empty() ? "" : " | ", columns[depth].expression,
                            plan_.constant(columns[depth].type, value), node(tuples.first(count), columns, depth + 1));
            tuples = tuples.subspan(count);
        }
        const auto [entry, is_new] = nodes_.try_emplace(text, nodes_.size());
        if (is_new) {
            lines_.add("DEFINE node${} := {};", entry->second, text);
        }
        return fmt::format("node${}", entry->second);
    }

    const generate::SmvPlan& plan_;
    generate::Lines& lines_;
    absl::flat_hash_map<std::string, std::size_t> nodes_;
};

/// The values that the artifact's variables should have in each state of the reference.
std::vector<Tuple> valuations(const Reference& reference, const generate::Machine& machine) {
    const lts::Graph& graph = reference.graph();
    std::vector<Tuple> all;
    for (lts::StateId state = 0; state < graph.states(); ++state) {
        checkpoint();
        std::vector<lts::LabelId> pending;
        for (auto edges = graph.edges(state); !edges.empty(); edges = graph.edges(edges.front().target)) {
            const lts::Label& label = graph.labels()[edges.front().label];
            if (label.direction != lts::Direction::output) {
                break;
            }
            pending.push_back(machine.labels().find(label.text).value());
        }
        std::ranges::copy(machine.values_for(pending), std::back_inserter(all.emplace_back(reference.values(state))));
    }
    return all;
}

/// Properties that say that the artifact has the reference's state space, label by label. NuSMV decides CTL only in
/// states that have an endless fair path. So `is-stuck`, which holds only if there is no such state, must fail.
std::string monitor(const Reference& reference, const generate::SmvPlan& plan) {
    const lts::Graph& graph = reference.graph();
    const std::vector<Tuple> values = valuations(reference, plan.machine);
    std::vector<Diagrams::Column> now;
    std::vector<Diagrams::Column> both;
    for (std::size_t i = 0; i < values.front().size(); ++i) {
        both.push_back(now.emplace_back(plan.names.value().variable(i), plan.machine.model().variables[i].type));
        both.push_back({"next(" + now.back().expression + ")", now.back().type});
    }
    std::map<std::string, std::vector<std::pair<lts::StateId, lts::StateId>>> transitions;
    for (lts::StateId state = 0; state < graph.states(); ++state) {
        if (graph.edges(state).empty()) {
            transitions["stay"].emplace_back(state, state);
        }
        for (const lts::Edge edge : graph.edges(state)) {
            const lts::LabelId label = plan.machine.labels().find(graph.labels()[edge.label].text).value();
            transitions[plan.steps[label]].emplace_back(state, edge.target);
        }
    }

    generate::Lines lines;
    Diagrams diagrams(plan, lines);
    std::vector<std::string> allowed;
    std::vector<std::string> required;
    for (const auto& [step, pairs] : transitions) {
        std::vector<Tuple> sources;
        std::vector<Tuple> changes;
        for (const auto& [source, target] : pairs) {
            Tuple& change = changes.emplace_back();
            for (std::size_t i = 0; i < now.size(); ++i) {
                change.insert(change.end(), {values[source][i], values[target][i]});
            }
            sources.push_back(values[source]);
        }
        allowed.push_back(fmt::format("step = {} & {}", step, diagrams.of(std::move(changes), both)));
        required.push_back(fmt::format("({} -> EX last$ = {})", diagrams.of(std::move(sources), now), step));
    }
    lines.add("VAR last$ : {{{}{}stay}}; right$ : boolean;", fmt::join(plan.steps, ", "),
              plan.steps.empty() ? "" : ", ");
    const std::string start = diagrams.of({values.front()}, now);
    lines.open("ASSIGN init(last$) := stay; next(last$) := case");
    std::ranges::for_each(plan.steps, [&](const std::string& step) { lines.add("step = {0} : {0};", step); });
    lines.close("TRUE : stay; esac;");
    lines.add("init(right$) := {}; next(right$) := {};", start, fmt::join(allowed, " | "));
    lines.add("CTLSPEC NAME is-stuck := FALSE");
    lines.add("INVARSPEC NAME is-allowed := right$");
    lines.add("CTLSPEC NAME is-required := AG ({})", fmt::join(required, " & "));
    return lines.take();
}

struct Answer {
    bool holds = false;
    lts::Trace steps;  // of the counterexample
};

/// The answers of NuSMV for the properties with these names.
std::map<std::string, Answer> ask(const std::string& model, const std::vector<std::string>& names, Budget& budget) {
    const Scratch scratch;
    std::string script = "set on_failure_script_quits\nset default_trace_plugin 1\ngo\n";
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

}  // namespace

Judgement judge_by_nusmv(const Hearing& hearing) {
    if (hearing.job == nullptr) {
        return {std::nullopt, "the model has no variables to hold those of the artifact against"};
    }
    Budget& budget = hearing.reference.budget();
    const generate::SmvPlan plan(*hearing.job);
    const std::string text(Source::from_file(hearing.path)->text());
    std::map<std::string, Answer> answers =
        ask(text + "\n" + monitor(hearing.reference, plan), {"is-allowed", "is-stuck", "is-required"}, budget);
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
            answers = ask(text, names, budget);
        }
        return answers.at(claim.name).holds;
    });
    return judgement;
}

}  // namespace lockstep::crosscheck
