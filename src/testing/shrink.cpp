#include "testing/shrink.hpp"

#include <bit>

namespace lockstep::testing {
namespace {

using Inputs = std::vector<LabelId>;

Inputs shortest_inputs_to(Belief goal, Specification& specification) {
    Inputs inputs;
    const auto way =
        goal == specification.start()
            ? std::nullopt
            : specification.search(specification.start(), [&](Belief, Edge move) { return move.target == goal; }).found;
    for (const Edge move : way.value_or(std::vector<Edge>())) {
        if (specification.is_input(move.label)) {
            inputs.push_back(move.label);
        }
    }
    return inputs;
}

}  // namespace

bool shrink(Failure& failure, Specification& specification, Dialogue& dialogue) {
    constexpr int attempts_to_repeat = 3;
    const auto fails_on = [&](const Inputs& inputs) {
        std::optional<Failure> again = dialogue.run(inputs);
        if (again) {
            failure = std::move(*again);
        }
        return again.has_value();
    };
    const Inputs original = failure.inputs;
    Inputs by_last_input = original;
    if (!original.empty()) {
        by_last_input = shortest_inputs_to(failure.before_input, specification);
        by_last_input.push_back(original.back());
    }
    bool repeats = fails_on(shortest_inputs_to(failure.belief, specification)) || fails_on(by_last_input);
    for (int attempt = 0; attempt < attempts_to_repeat && !repeats; ++attempt) {
        repeats = fails_on(original);
    }

    for (std::size_t size = std::bit_floor(failure.inputs.size()); repeats && size > 0;) {
        const std::size_t before = failure.inputs.size();
        // Short stretches start anywhere, since a press and its release can only go together.
        for (std::size_t start = 0; start + size <= failure.inputs.size();) {
            Inputs fewer = failure.inputs;
            fewer.erase(fewer.begin() + start, fewer.begin() + start + size);
            start += fails_on(fewer) ? 0 : size <= 2 ? 1 : size / 2;
        }
        size = failure.inputs.size() < before && size == 1 ? 2 : size / 2;
    }
    return repeats;
}

}  // namespace lockstep::testing
