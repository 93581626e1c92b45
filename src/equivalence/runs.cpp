#include "equivalence/runs.hpp"

#include <absl/container/flat_hash_set.h>

#include <stdexcept>

namespace lockstep::equivalence {
namespace {

/// Follows joint labels through a model's semantics.
class Follower {
  public:
    Follower(const lts::System& semantics, const lts::Alphabet& searched, std::span<const LabelId> joint,
             const JointLabels& labels)
        : semantics_(semantics), walker_(semantics), labels_(labels) {
        for (const std::string& text : semantics.signature().labels.texts()) {
            // A lowering drops the label of an error that cannot happen.
            const std::optional<LabelId> label = searched.find(text);
            joint_.push_back(label ? joint[*label] : unknown);
        }
    }

    /// With `refused`, the run must end in a stable state that has none of those labels.
    lts::Run follow(std::span<const LabelId> trace, bool weak, const std::vector<LabelId>* refused, Budget& budget) {
        Ticker tick(budget, "replaying the difference");
        add({0, 0, false, {.target = semantics_.initial()}});
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            tick();
            const std::size_t done = nodes_[i].done;
            const std::vector<lts::Move> moves = walker_.moves(nodes_[i].move.target);
            if (std::ranges::any_of(moves, [&](const lts::Move& move) { return joint_[move.label] == unknown; })) {
                throw std::logic_error("a model's semantics has a step whose label its lowering lacks");
            }
            const auto is_refused = [&](const lts::Move& move) {
                return joint_[move.label] == tau || std::ranges::binary_search(*refused, joint_[move.label]);
            };
            if (done == trace.size() && (refused == nullptr || std::ranges::none_of(moves, is_refused))) {
                return run_to(i);
            }
            const auto is_input = [&](const lts::Move& move) {
                return labels_.directions[joint_[move.label]] == lts::Direction::input;
            };
            if (done < trace.size() && trace[done] == delta && std::ranges::all_of(moves, is_input)) {
                add({i, done + 1, false, nodes_[i].move});
            }
            for (const lts::Move& move : moves) {
                const bool is_unseen = weak && joint_[move.label] == tau;
                if (is_unseen || (done < trace.size() && joint_[move.label] == trace[done])) {
                    add({i, is_unseen ? done : done + 1, true, move});
                }
            }
        }
        throw std::logic_error("the comparison found a trace that a model's semantics does not confirm");
    }

  private:
    static constexpr LabelId unknown = delta - 1;

    struct Node {
        std::size_t parent;
        std::size_t done;  // labels of the trace
        bool has_moved;
        lts::Move move;
    };

    void add(Node node) {
        if (seen_.emplace(node.done, node.move.target).second) {
            nodes_.push_back(std::move(node));
        }
    }

    lts::Run run_to(std::size_t node) {
        lts::Run run{semantics_.initial(), {}};
        for (; node != 0; node = nodes_[node].parent) {
            if (nodes_[node].has_moved) {
                run.moves.push_back(std::move(nodes_[node].move));
            }
        }
        std::ranges::reverse(run.moves);
        return run;
    }

    const lts::System& semantics_;
    lts::Walker walker_;
    const JointLabels& labels_;
    std::vector<LabelId> joint_;
    std::vector<Node> nodes_;
    absl::flat_hash_set<std::pair<std::size_t, lts::State>> seen_;
};

}  // namespace

lts::Run follow(std::span<const LabelId> trace, const notations::Model& model, const JointLabels& labels,
                Budget& budget) {
    return Follower(*model.semantics, model.system->signature().labels, labels.of_model.front(), labels)
        .follow(trace, true, nullptr, budget);
}

TraceDifference confirm(const Discrepancy& discrepancy, const std::vector<const notations::Model*>& models,
                        const JointLabels& labels, bool weak, Budget& budget) {
    using Ending = TraceDifference::Ending;
    const auto spell = [&](const std::vector<LabelId>& ids) {
        std::vector<std::string> texts(ids.size());
        std::ranges::transform(ids, texts.begin(),
                               [&](LabelId id) { return id == delta ? "delta" : labels.alphabet[id].text; });
        return texts;
    };
    TraceDifference difference{discrepancy.ending, discrepancy.side, spell(discrepancy.trace)};
    (discrepancy.ending == Ending::refusal ? difference.refused : difference.allowed) = spell(discrepancy.offers);
    for (const Side side : {left, right}) {
        const bool is_able = side == discrepancy.side;
        const std::size_t length = discrepancy.trace.size() - (discrepancy.ending == Ending::step && !is_able ? 1 : 0);
        difference.runs[side] =
            Follower(*models[side]->semantics, models[side]->system->signature().labels, labels.of_model[side], labels)
                .follow(std::span(discrepancy.trace).first(length), weak,
                        discrepancy.ending == Ending::refusal && is_able ? &discrepancy.offers : nullptr, budget);
    }
    return difference;
}

}  // namespace lockstep::equivalence
