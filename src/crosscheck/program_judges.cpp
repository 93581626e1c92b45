#include <ranges>

#include "crosscheck/judges.hpp"
#include "generate/program.hpp"
#include "generate/shape.hpp"
#include "lts/components.hpp"

namespace lockstep::crosscheck {
namespace {

Judgement build_and_test(const Hearing& hearing, bool is_c) {
    const bool has_promises = hearing.is_ours && hearing.reference.is_stored();
    std::vector<std::string> options;
    if (has_promises) {
        options.push_back(fmt::format("-D{}={}", generate::step_limit_macro, hearing.reference.promises().step_limit));
    }
    const Scratch scratch;
    build_program(hearing.path, is_c, hearing.is_ours, options, scratch, hearing.reference.budget());
    Judgement judgement = has_promises ? hearing.reference.test_promises(scratch / "program")
                                       : hearing.reference.test({scratch / "program"}, {});
    if (hearing.is_ours && !has_promises && judgement.log.find("may never end") != std::string::npos) {
        throw Stopped(
            "because the program broke off a long run of internal steps, and the model is too large to tell whether it "
            "may");
    }
    return judgement;
}

/// Whether an output lies on a cycle without inputs. In a lowered model it is the only step out of its state.
bool has_endless_outputs(const lts::Graph& graph, Budget& budget) {
    const auto direction = [&](lts::Edge edge) { return graph.labels()[edge.label].direction; };
    const auto edges = [&](lts::StateId state) { return graph.edges(state); };
    const auto follow = [&](lts::Edge edge) {
        return direction(edge) == lts::Direction::input ? lts::ComponentFinder::none : edge.target;
    };
    const auto sends = [&](lts::StateId state) {
        return std::ranges::count(edges(state), lts::Direction::output, direction) > 0;
    };
    bool found = false;
    lts::ComponentFinder(graph.states(), budget)
        .find(std::views::iota(lts::StateId{0}, graph.states()), edges, follow,
              [&](std::span<const lts::StateId> members) {
                  found = found || (members.size() > 1 && std::ranges::any_of(members, sends));
              });
    return found;
}

}  // namespace

Judgement judge_c(const Hearing& hearing) { return build_and_test(hearing, true); }
Judgement judge_cpp(const Hearing& hearing) { return build_and_test(hearing, false); }

Judgement judge_by_running(const Hearing& hearing) {
    if (hearing.job != nullptr && !generate::is_handler(hearing.job->model)) {
        hearing.reference.require_stored();
    }
    if (hearing.job != nullptr && hearing.reference.is_stored() &&
        has_endless_outputs(hearing.reference.graph(), hearing.reference.budget())) {
        return {std::nullopt, "the model's outputs can go on for ever, and an answer to #sync would be silence"};
    }
    return hearing.reference.test({hearing.lockstep, "run", std::filesystem::absolute(hearing.path)},
                                  hearing.restoration);
}

}  // namespace lockstep::crosscheck
