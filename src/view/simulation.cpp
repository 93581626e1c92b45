#include "view/simulation.hpp"

#include <fmt/core.h>

#include <set>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "lts/choices.hpp"
#include "lts/pilot.hpp"
#include "simulate/session.hpp"

namespace lockstep::view {
namespace {

/// The run that one request asks for. Its methods return false once it has ended early.
class RequestedRun {
  public:
    RequestedRun(Behaviour& behaviour, Budget& budget)
        : behaviour_(behaviour),
          system_(behaviour.system()),
          labels_(system_.signature().labels),
          budget_(budget),
          run_{system_.initial(), {}} {
        if (lts::is_machine(system_)) {
            pilot_.emplace(system_, budget);
        }
    }

    bool follow_route(const Json& route) {
        return std::ranges::all_of(route.get_ref<const Json::array_t&>(), [&](const Json& step) {
            const std::string label = step.at(0);
            const std::optional<lts::LabelId> id = labels_.find(label);
            return has_room(1) && ((id && take_move(*id, step.at(1))) || refuse(label));
        });
    }

    bool follow_trace(const std::string& text) {
        const auto file = Source::from_text("the trace", text);
        const std::vector<Location> trace = lts::labels_in(file);
        if (!has_room(trace.size() + ticks_in(trace))) {
            return false;
        }
        const std::vector<std::size_t> choices = lts::choices_in(file);
        std::size_t followed = trace.size();
        // A session heeds the choices only for a machine.
        if (auto chosen = pilot_ || choices.empty()
                              ? std::nullopt
                              : lts::replay_with_choices(system_, lts::resolve_labels(trace, labels_), choices)) {
            run_ = std::move(*chosen);
        } else {
            simulate::Session session(system_, budget_, diagnostics_);
            followed = session.load(trace, choices);
            run_ = session.run();
        }
        if (followed == trace.size() && run_.moves.size() == followed) {
            loop_ = lts::loop_in(file);
        }
        return followed == trace.size() || refuse(trace[followed].text());
    }

    bool take(const std::string& text) {
        const std::vector<Location> label{all_of(Source::from_text("the label", text))};
        loop_.reset();
        if (!pilot_) {
            return has_room(1) && (take_move(lts::resolve_labels(label, labels_).front(), 0) || refuse(text));
        }
        if (!has_room(std::max<std::uint64_t>(1, ticks_in(label)))) {
            return false;
        }
        if (const auto id = lts::find_label(label.front(), labels_); id && take_move(*id, 0)) {
            return true;
        }
        // Several ticks, or a step that others must come before.
        std::optional<lts::Clock> clock = lts::Clock::of(labels_);
        const std::size_t before = run_.moves.size();
        if (pilot_->follow(run_, lts::resolve_cues(label, labels_, clock)).empty()) {
            run_.moves.resize(before);
            return refuse(text);
        }
        return true;
    }

    /// Takes outputs and internal steps while there is no other, and stops short of going round a cycle.
    void settle() {
        std::set<lts::State> seen{run_.last()};
        while (!loop_) {
            poll();
            const std::vector<Behaviour::Step>& steps = behaviour_.steps(run_.last());
            std::vector<lts::Move> moves(steps.begin(), steps.end());
            if (pilot_) {
                if (pilot_->phase(run_.last(), moves) == lts::Pilot::Phase::resting) {
                    return;
                }
                std::erase_if(moves, [&](const lts::Move& move) {
                    return labels_[move.label].direction == lts::Direction::input || pilot_->is_idle(run_.last(), move);
                });
            }
            if (!lts::is_forced(moves, labels_) || !seen.insert(moves.front().target).second || !has_room(1)) {
                return;
            }
            run_.moves.push_back(std::move(moves.front()));
        }
    }

    Json answer(std::string_view filter) {
        if (!has_room(0)) {
            run_.moves.resize(max_run_steps);
        }
        Json answer = behaviour_.run(run_, loop_);
        answer.update(behaviour_.successors(run_.last(), 0, filter));
        std::vector<Diagnostic> diagnostics = diagnostics_.take();
        std::vector<std::size_t> choices;
        for (std::size_t step = 0; step < run_.moves.size(); ++step) {
            poll();
            const lts::Move& move = run_.moves[step];
            if (std::ranges::count(behaviour_.steps(run_.after(step)), move.label, &lts::Move::label) > 1) {
                choices.push_back(answer["route"][step][1].get<std::size_t>() + 1);
            }
            if (lts::has_failed(system_, move.target)) {
                if (auto fault = system_.fault(run_.after(step), move.label)) {
                    diagnostics.push_back(std::move(*fault));
                }
            }
        }
        answer["trace"] = lts::spell_trace(lts::trace_of(run_, labels_), loop_) + lts::spell_choices(choices);
        answer["diagnostics"] = behaviour_.origin().diagnostics(diagnostics);
        return answer;
    }

  private:
    void poll() {
        budget_.poll([this] { return "simulating: " + counted(run_.moves.size(), "step"); });
    }

    bool take_move(lts::LabelId label, std::size_t choice) {
        poll();
        const std::vector<Behaviour::Step>& steps = behaviour_.steps(run_.last());
        const auto found = std::ranges::find_if(
            steps, [&](const Behaviour::Step& step) { return step.label == label && step.choice == choice; });
        if (found != steps.end()) {
            run_.moves.push_back(*found);
        }
        return found != steps.end();
    }

    /// How many steps the labels `elapse(N)` can stand for. Throws `InputError` if one falls between two ticks.
    std::uint64_t ticks_in(std::span<const Location> trace) const {
        const std::optional<lts::Clock> clock = pilot_ ? lts::Clock::of(labels_) : std::nullopt;
        std::uint64_t ticks = 0;
        for (const Location& label : clock ? trace : std::span<const Location>()) {
            const std::uint64_t milliseconds = lts::elapsed_in(label.text()).value_or(0);
            if (milliseconds % clock->tick() != 0) {
                throw InputError(label, fmt::format("time passes in ticks of {} ms here", clock->tick()),
                                 "give a multiple of that; 'lockstep simulate' replays a trace with any times");
            }
            ticks += milliseconds > clock->tick() ? std::min(milliseconds / clock->tick(), lts::max_ticks) : 0;
        }
        return ticks;
    }

    bool has_room(std::uint64_t steps) {
        const bool fits = run_.moves.size() + steps <= max_run_steps;
        if (!fits) {
            diagnostics_.warning({}, "the page shows runs of up to " + counted(max_run_steps, "step"),
                                 "each tick of time is a step; 'lockstep simulate' follows longer runs");
        }
        return fits;
    }

    bool refuse(std::string_view label) {
        diagnostics_.warning(
            {},
            fmt::format("the model does not allow {} after {}", in_quotes(label), counted(run_.moves.size(), "step")),
            "the run ends there");
        return false;
    }

    Behaviour& behaviour_;
    const lts::System& system_;
    const lts::Alphabet& labels_;
    Budget& budget_;
    std::optional<lts::Pilot> pilot_;
    Diagnostics diagnostics_;
    lts::Run run_;
    std::optional<std::size_t> loop_;
};

}  // namespace

Json simulation(Behaviour& behaviour, const Json& request, Budget& budget) {
    RequestedRun run(behaviour, budget);
    const bool is_whole = (request.contains("trace") ? run.follow_trace(request["trace"])
                                                     : run.follow_route(request.value("route", Json::array()))) &&
                          (!request.contains("take") || run.take(request["take"]));
    if (is_whole && request.value("settle", false)) {
        run.settle();
    }
    return run.answer(request.value("filter", ""));
}

}  // namespace lockstep::view
