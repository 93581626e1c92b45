#include "view/results/footprint.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "lts/pilot.hpp"
#include "notations/machine/interpreter/interpreter.hpp"

namespace lockstep::view {
namespace {

using lts::Direction;

bool is_unseen(const TestLabels& labels, const lts::Move& move) {
    return labels.seen()[labels.seen_as(move.label)].direction == Direction::internal;
}

/// The product of the model and the tested steps. A pair is refuted if the model must go on from it in a way that the
/// test did not see, or is silent where the test only saw outputs.
class TestedProduct {
  public:
    TestedProduct(std::span<const TestedStep> steps, Behaviour& behaviour, const TestLabels& labels)
        : behaviour_(behaviour), labels_(labels) {
        for (const TestedStep& step : steps) {
            Node& node = nodes_[step.from];
            node.has_outputs |= step.direction == Direction::output;
            if (step.direction == Direction::none) {
                node.after_silence = step.to;
            } else if (const auto label = labels.find(step.label, step.direction)) {
                node.steps.insert({*label, {step.to}});
                if (step.direction == Direction::output) {
                    outputs_.insert(*label);
                }
            } else {
                ++unknown_labels_;
            }
        }
    }

    Footprint footprint(Budget& budget) {
        number_of(behaviour_.system().initial(), 0);
        std::size_t expanded = 0;
        for (; expanded < pairs_.size() && expanded < Footprint::max_pairs; ++expanded) {
            budget.poll([&] { return "following the test: " + counted(expanded, "state"); });
            expand(expanded);
        }
        refute();
        Footprint footprint = collect();
        footprint.is_whole = expanded == pairs_.size();
        footprint.foreign_steps = unknown_labels_;
        for (const auto& [number, node] : nodes_) {
            footprint.foreign_steps += std::ranges::count_if(
                node.steps, [&](const auto& step) { return footprint.is_whole && !step.second.is_followed; });
        }
        return footprint;
    }

  private:
    struct Target {
        std::uint64_t node;
        bool is_followed = false;
    };

    struct Node {
        std::multimap<lts::LabelId, Target> steps;
        std::optional<std::uint64_t> after_silence;
        bool has_outputs = false;
    };

    struct Link {
        std::size_t target;
        std::optional<lts::LabelId> label;  // none for a silence
        std::vector<std::size_t> rules;
    };

    struct Pair {
        const lts::State* state;
        std::uint64_t node;
        std::vector<Link> links;
        std::vector<std::size_t> sources;
        std::size_t support = 0;  // its links to pairs that are not refuted, and one more if it may rest
    };

    std::size_t number_of(const lts::State& state, std::uint64_t node) {
        const auto [entry, is_new] = numbers_.try_emplace({state, node}, pairs_.size());
        if (is_new) {
            pairs_.push_back({&entry->first.first, node});
        }
        return entry->second;
    }

    void link(std::size_t from, Link link) {
        pairs_[link.target].sources.push_back(from);
        ++pairs_[from].support;
        pairs_[from].links.push_back(std::move(link));
    }

    void take(std::size_t from, const Behaviour::Step& step, std::uint64_t node) {
        const bool has_plain_rule = !behaviour_.model().chart && step.rule != lts::no_rule;
        link(from, {number_of(step.target, node), step.label,
                    has_plain_rule ? std::vector<std::size_t>{step.rule} : step.transitions});
    }

    void expand(std::size_t from) {
        const lts::State& state = *pairs_[from].state;
        const std::uint64_t at = pairs_[from].node;
        Node& node = nodes_[at];
        const std::vector<Behaviour::Step>& steps = behaviour_.steps(state);
        const auto is_output = [&](const lts::Move& move) {
            const lts::LabelId label = labels_.seen_as(move.label);
            return labels_.seen()[label].direction == Direction::output || outputs_.contains(label);
        };
        const bool is_busy = std::ranges::any_of(
            steps, [&](const lts::Move& move) { return is_unseen(labels_, move) && move.target != state; });
        for (const Behaviour::Step& step : steps) {
            if (is_unseen(labels_, step) && step.target != state) {
                take(from, step, at);
            }
            const auto [first, last] = node.steps.equal_range(labels_.seen_as(step.label));
            for (auto& [label, target] : std::ranges::subrange(first, last)) {
                target.is_followed = true;
                if (!is_busy || is_output(step)) {  // a test waits for rest before an input
                    take(from, step, target.node);
                }
            }
        }
        if (!is_busy && std::ranges::none_of(steps, is_output)) {
            if (node.after_silence) {
                link(from, {number_of(state, *node.after_silence)});
            }
            pairs_[from].support += node.has_outputs ? 0 : 1;
        }
    }

    void refute() {
        std::vector<std::size_t> refuted;
        for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
            if (pairs_[pair].support == 0) {
                refuted.push_back(pair);
            }
        }
        while (!refuted.empty()) {
            const Pair& pair = pairs_[refuted.back()];
            refuted.pop_back();
            for (const std::size_t source : pair.sources) {
                --pairs_[source].support;
                if (pairs_[source].support == 0) {
                    refuted.push_back(source);
                }
            }
        }
    }

    /// What follows a refuted pair is only exercised if another way leads there too.
    Footprint collect() const {
        const auto* const machine = dynamic_cast<const machine::DirectSystem*>(&behaviour_.system());
        Footprint footprint;
        std::vector<bool> is_seen(pairs_.size());
        for (std::vector<std::size_t> open(pairs_.front().support > 0 ? 1 : 0); !open.empty();) {
            const Pair& pair = pairs_[open.back()];
            open.pop_back();
            if (machine != nullptr && !lts::has_failed(*machine, *pair.state)) {
                const auto& active = machine->snapshot_of(*pair.state).cs;
                footprint.states.insert(active.begin(), active.end());
            }
            for (const Link& link : pair.links) {
                if (pairs_[link.target].support > 0 && link.label) {
                    footprint.labels.insert(*link.label);
                    footprint.rules.insert(link.rules.begin(), link.rules.end());
                }
                if (pairs_[link.target].support > 0 && !is_seen[link.target]) {
                    is_seen[link.target] = true;
                    open.push_back(link.target);
                }
            }
        }
        return footprint;
    }

    Behaviour& behaviour_;
    const TestLabels& labels_;
    std::map<std::uint64_t, Node> nodes_;
    std::set<lts::LabelId> outputs_;  // a model may leave it to the test to say which they are
    std::size_t unknown_labels_ = 0;
    std::map<std::pair<lts::State, std::uint64_t>, std::size_t> numbers_;
    std::vector<Pair> pairs_;
};

}  // namespace

TestLabels::TestLabels(const lts::Alphabet& own, const lts::Relabelling& relabelling) : seen_as_(own.size()) {
    for (lts::LabelId label = 0; label < own.size(); ++label) {
        seen_as_[label] = seen_.add(relabelling.apply(own[label]));
    }
}

std::optional<lts::LabelId> TestLabels::find(const std::string& text, Direction direction) const {
    const auto marked =
        direction == Direction::none ? std::nullopt : seen_.find((direction == Direction::input ? "?" : "!") + text);
    const auto plain = text.starts_with('?') || text.starts_with('!') ? seen_.find(text.substr(1)) : std::nullopt;
    const auto exact = seen_.find(text);
    return marked ? marked : exact ? exact : plain;
}

Footprint footprint_of(std::span<const TestedStep> steps, Behaviour& behaviour, const TestLabels& labels,
                       Budget& budget) {
    return steps.empty() ? Footprint() : TestedProduct(steps, behaviour, labels).footprint(budget);
}

lts::Replay run_along(const lts::Trace& trace, Behaviour& behaviour, const TestLabels& labels) {
    struct Visit {
        lts::Move move;
        std::size_t followed = 0;
        std::size_t parent = 0;
    };
    const auto past_silence = [&](std::size_t followed) {
        while (followed < trace.size() && trace[followed] == "delta") {
            ++followed;
        }
        return followed;
    };
    std::vector<Visit> visits{{{.target = behaviour.system().initial()}, past_silence(0)}};
    std::set<std::pair<std::size_t, lts::State>> seen;
    std::size_t best = 0;
    for (std::size_t i = 0; i < visits.size() && visits[best].followed < trace.size(); ++i) {
        poll_current_budget();
        const std::size_t followed = visits[i].followed;
        best = followed > visits[best].followed ? i : best;
        const auto wanted = followed < trace.size() ? labels.find(trace[followed]) : std::nullopt;
        for (const lts::Move& move : behaviour.steps(visits[i].move.target)) {
            const bool is_wanted = labels.seen_as(move.label) == wanted;
            const std::size_t next = is_wanted ? past_silence(followed + 1) : followed;
            if ((is_wanted || is_unseen(labels, move)) && seen.emplace(next, move.target).second) {
                visits.push_back({move, next, i});
            }
        }
    }
    lts::Replay replay{{visits.front().move.target, {}}, visits[best].followed};
    for (; best != 0; best = visits[best].parent) {
        replay.run.moves.push_back(visits[best].move);
    }
    std::ranges::reverse(replay.run.moves);
    for (std::set<lts::State> passed{replay.run.last()};;) {
        poll_current_budget();
        const std::vector<Behaviour::Step>& steps = behaviour.steps(replay.run.last());
        if (steps.size() != 1 || !is_unseen(labels, steps.front()) || !passed.insert(steps.front().target).second) {
            return replay;
        }
        replay.run.moves.push_back(steps.front());
    }
}

}  // namespace lockstep::view
