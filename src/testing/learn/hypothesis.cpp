#include "testing/learn/hypothesis.hpp"

namespace lockstep::testing::learn {

Routes::Routes(const Hypothesis& hypothesis, State from)
    : distances_(hypothesis.nodes.size(), unreachable), arrivals_(hypothesis.nodes.size()) {
    distances_[from] = 0;
    std::vector<State> queue{from};
    for (std::size_t done = 0; done < queue.size(); ++done) {
        const State source = queue[done];
        for (Input input = 0; input < hypothesis.targets[source].size(); ++input) {
            const State target = hypothesis.targets[source][input];
            if (hypothesis.replies[source][input] != no_reply && distances_[target] == unreachable) {
                distances_[target] = distances_[source] + 1;
                arrivals_[target] = {source, input};
                queue.push_back(target);
            }
        }
    }
}

Word Routes::word(State to) const {
    Word inputs(distances_[to]);
    for (; distances_[to] > 0; to = arrivals_[to].source) {
        inputs[distances_[to] - 1] = arrivals_[to].input;
    }
    return inputs;
}

}  // namespace lockstep::testing::learn
