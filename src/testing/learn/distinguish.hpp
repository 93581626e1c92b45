#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "testing/learn/hypothesis.hpp"
#include "testing/learn/teacher.hpp"

// Adaptive distinguishing sequences, in the tree or in a hypothesis. `step(place, input)` gives the next place and the
// reply, which is `no_reply` where it is not known.
namespace lockstep::testing::learn {

/// Where a state that the program may have been in has got to, and how likely it is to be the right one.
struct Suspect {
    std::uint32_t place;
    double weight;
    Reply reply = no_reply;  // the last one
};

struct Choice {
    Input input = 0;
    double gain = 0;  // how many suspects are expected to be ruled out
};

/// The first input of the best sequence of at most `lookahead` inputs.
template <class Step>
Choice best_input(std::span<const Suspect> suspects, const Step& step, Input inputs, int lookahead) {
    constexpr double discount = 0.85;  // of what is gained one input later
    Choice best;
    std::vector<Suspect> next;
    for (Input input = 0; suspects.size() > 1 && lookahead > 0 && input < inputs; ++input) {
        next.clear();
        double total = 0;
        for (const Suspect& suspect : suspects) {
            if (const auto [place, reply] = step(suspect.place, input); reply != no_reply) {
                next.push_back({place, suspect.weight, reply});
                total += suspect.weight;
            }
        }
        // A step after which all are where they were, with the same reply, leads nowhere.
        const auto is_idle = [&](const Suspect& before, const Suspect& after) {
            return before.place == after.place && after.reply == next.front().reply;
        };
        if (std::ranges::equal(suspects, next, is_idle)) {
            continue;
        }
        std::ranges::sort(next, {}, [](const Suspect& suspect) { return std::pair(suspect.reply, suspect.place); });
        double gain = 0;
        for (std::size_t begin = 0, end = 0; begin < next.size(); begin = end) {
            double weight = 0;
            for (; end < next.size() && next[end].reply == next[begin].reply; ++end) {
                weight += next[end].weight;
            }
            const auto alike = std::span<const Suspect>(next).subspan(begin, end - begin);
            const bool have_merged = alike.front().place == alike.back().place;
            const double later = have_merged ? 0 : best_input(alike, step, inputs, lookahead - 1).gain;
            gain += weight / total * (static_cast<double>(next.size() - alike.size()) + discount * later);
        }
        if (gain > best.gain) {
            best = {input, gain};
        }
    }
    return best;
}

/// Goes on from the node with at most `length` inputs that tell the suspects apart. Tells whether one was ruled out.
template <class Step>
bool distinguish(Teacher& teacher, Node at, std::vector<Suspect> suspects, const Step& step, int lookahead,
                 int length) {
    const ObservationTree& tree = teacher.tree();
    bool has_ruled_out = false;
    for (; length > 0; --length) {
        const Choice choice = best_input(suspects, step, tree.inputs(), std::min(lookahead, length));
        if (choice.gain <= 0) {
            break;
        }
        at = teacher.ask(at, choice.input);
        for (Suspect& suspect : suspects) {
            std::tie(suspect.place, suspect.reply) = step(suspect.place, choice.input);
            has_ruled_out = has_ruled_out || (suspect.reply != no_reply && suspect.reply != tree.reply(at));
        }
        std::erase_if(suspects, [&](const Suspect& suspect) { return suspect.reply != tree.reply(at); });
    }
    return has_ruled_out;
}

}  // namespace lockstep::testing::learn
