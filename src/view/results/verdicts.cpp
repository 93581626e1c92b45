#include <algorithm>
#include <set>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "engines/engines.hpp"
#include "logic/implicit.hpp"
#include "lts/choices.hpp"
#include "notations/file_types.hpp"
#include "report/check_report.hpp"
#include "report/text.hpp"
#include "view/results/answers.hpp"
#include "view/simulation.hpp"

namespace lockstep::view {
namespace {

constexpr std::size_t max_branch_steps = 150;
constexpr std::chrono::duration<double> time_for_a_glance{1};

/// Its states are numbered breadth first, so the first steps form a connected part.
Json branches_json(const lts::Graph& graph) {
    Json steps = Json::array();
    for (lts::StateId state = 0; state < graph.states() && steps.size() < max_branch_steps; ++state) {
        const std::span<const lts::Edge> edges = graph.edges(state);
        for (const lts::Edge& edge : edges.first(std::min(edges.size(), max_branch_steps - steps.size()))) {
            steps.push_back({state, graph.labels()[edge.label].text, edge.target});
        }
    }
    return {{"states", graph.states()}, {"transitions", graph.transitions()}, {"steps", std::move(steps)}};
}

lts::Run in_own_labels(lts::Run run, Behaviour& behaviour, const lts::Alphabet& searched,
                       const lts::Relabelling& relabelling) {
    const lts::Alphabet& own = behaviour.system().signature().labels;
    for (std::size_t i = 0; !relabelling.empty() && i < run.moves.size(); ++i) {
        const std::vector<Behaviour::Step>& steps = behaviour.steps(run.after(i));
        const auto step = std::ranges::find_if(steps, [&](const lts::Move& move) {
            return move.target == run.moves[i].target &&
                   searched.find(relabelling.apply(own[move.label]).text) == run.moves[i].label;
        });
        if (step == steps.end()) {
            throw std::logic_error("a relabelled run has a step that the model lacks");
        }
        run.moves[i] = *step;
    }
    return run;
}

/// The model's own and those of the files. A file with errors is left out, and they are added to `problems`.
std::vector<logic::Property> known_properties(const Behaviour& behaviour, Diagnostics& diagnostics,
                                              std::vector<Diagnostic>& problems) {
    const notations::Model& model = behaviour.model();
    std::vector<logic::Property> all = notations::load_properties(model, {}, {}, diagnostics);
    for (const std::string& file : behaviour.origin().inputs().files) {
        try {
            Diagnostics own;
            std::ranges::move(notations::load_properties(model, {&file, 1}, {}, own), std::back_inserter(all));
            std::ranges::move(own.take(), std::back_inserter(problems));
        } catch (const InputError& error) {
            std::ranges::copy(error.diagnostics(), std::back_inserter(problems));
        }
    }
    std::ranges::move(logic::implicit_properties(model.system->signature()), std::back_inserter(all));
    return all;
}

/// What a limit leaves open is undecided.
logic::Findings decide(const notations::Model& model, std::span<const logic::Property> properties, const Json& request,
                       Budget& budget, Diagnostics& diagnostics) {
    std::optional<Budget> brief;
    if (request.value("glance", false)) {
        Limits limits = budget.limits();
        limits.timeout = std::min(limits.timeout.value_or(time_for_a_glance), time_for_a_glance);
        brief.emplace(limits);
    }
    const engines::Request how = request.value("whole", false)
                                     ? engines::Request{.engine = Engine::explicit_, .slices = false}
                                     : engines::Request{};
    logic::Findings findings;
    if (const auto stopped = until_stopped([&] {
            findings = engines::check({model.system, model.semantics, model.kernel}, properties, how,
                                      brief ? *brief : budget, diagnostics);
        })) {
        findings.extent.stopped = stopped;
        for (const logic::Property& property : properties) {
            findings.results.push_back({.property = &property});
        }
    }
    return findings;
}

}  // namespace

Json evidence_json(Behaviour& behaviour, lts::Run run, std::optional<std::size_t> loop) {
    const lts::System& system = behaviour.system();
    const std::size_t length = run.moves.size();
    const std::string trace =
        lts::spell_trace(lts::trace_of(run, system.signature().labels), loop) + lts::spell_choices(run, system);
    run.moves.resize(std::min(length, max_run_steps));
    return {{"run", behaviour.run(run, length == run.moves.size() ? loop : std::nullopt)},
            {"omitted", length - run.moves.size()},
            {"trace", trace}};
}

Json check_json(Behaviour& behaviour, const logic::Findings& findings, const lts::System& searched,
                const lts::Relabelling& relabelling) {
    const report::CheckReport report{
        {}, searched, findings, std::vector<report::CheckReport::Handover>(findings.results.size())};
    Json results = Json::array();
    for (const logic::Result& result : findings.results) {
        const std::size_t i = results.size();
        const logic::Property& property = *result.property;
        Json evidence;
        if (result.run) {
            evidence = evidence_json(behaviour,
                                     in_own_labels(*result.run, behaviour, searched.signature().labels, relabelling),
                                     result.loop);
        }
        results.push_back({{"number", i},
                           {"name", property.name},
                           {"text", property.text},
                           {"place", behaviour.origin().place(property.location)},
                           {"verdict", name_of(result.verdict())},
                           {"holds", result.holds ? Json(*result.holds) : Json()},
                           {"remark", report.remark(i)},
                           {"ending", result.run && !result.is_branching ? std::string(trimmed(report.ending(i))) : ""},
                           {"evidence", std::move(evidence)},
                           {"is_branching", result.is_branching},
                           {"branches", result.branches ? branches_json(*result.branches) : Json()}});
    }
    return {
        {"results", std::move(results)}, {"extent", report::describe(findings.extent)}, {"diagnostics", Json::array()}};
}

Json answer_check(const std::shared_ptr<const Origin>& origin, const Json& request, Budget& budget) {
    Behaviour behaviour(origin, semantics_in(request), budget);
    Diagnostics diagnostics;
    std::vector<Diagnostic> problems;
    std::vector<logic::Property> all;
    if (request.contains("property")) {
        const std::string text = request["property"];
        all = notations::load_properties(behaviour.model(), {}, {&text, 1}, diagnostics);
    } else {
        all = known_properties(behaviour, diagnostics, problems);
    }
    const auto only = request.value("only", std::set<std::size_t>());
    std::vector<logic::Property> chosen;
    std::vector<std::size_t> numbers;
    for (std::size_t number = 0; number < all.size(); ++number) {
        if (only.empty() || only.contains(number)) {
            chosen.push_back(std::move(all[number]));
            numbers.push_back(number);
        }
    }
    const logic::Findings findings = decide(behaviour.model(), chosen, request, budget, diagnostics);

    // What was decided before the time ran out is still to be told.
    const Budget unspent({.max_memory = budget.limits().max_memory});
    Json check = check_json(behaviour, findings, behaviour.system(), {});
    for (std::size_t i = 0; i < findings.results.size(); ++i) {
        check["results"][i]["number"] = numbers.at(findings.results[i].property - chosen.data());
    }
    std::ranges::move(diagnostics.take(), std::back_inserter(problems));
    check["diagnostics"] = origin->diagnostics(problems);
    return check;
}

}  // namespace lockstep::view
