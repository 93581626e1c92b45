#include "testing/shrink.hpp"

#include <bit>

#include "testing/way_finder.hpp"

namespace lockstep::testing {
namespace {

using Inputs = std::vector<LabelId>;

Inputs shortest_inputs_to(Belief goal, Specification& specification) {
    Inputs inputs;
    const auto arrives = [&](Belief, Edge move) { return move.target == goal; };
    const auto way =
        goal == Specification::start
            ? std::nullopt
            : WayFinder(specification)
                  .search(Specification::start, {arrives, {}, specification.graph() != nullptr ? SIZE_MAX : 100'000})
                  .found;
    for (const Edge move : way.value_or(Way())) {
        if (specification.is_input(move.label)) {
            inputs.push_back(move.label);
        }
    }
    return inputs;
}

// In these two, `fails_on` replaces `inputs` when it returns true.

void drop_stretches(const Inputs& inputs, const std::function<bool(const Inputs&)>& fails_on) {
    for (std::size_t size = std::bit_floor(inputs.size()); size > 0; size /= 2) {
        for (std::size_t start = 0; start + size <= inputs.size();) {
            Inputs fewer = inputs;
            fewer.erase(fewer.begin() + start, fewer.begin() + start + size);
            start += fails_on(fewer) ? 0 : (size + 1) / 2;
        }
    }
}

/// A press and its release can only go together.
void drop_a_pair(const Inputs& inputs, const std::function<bool(const Inputs&)>& fails_on) {
    constexpr std::size_t farthest = 16;
    for (std::size_t first = 0; first < inputs.size(); ++first) {
        for (std::size_t second = first + 1; second < std::min(inputs.size(), first + farthest); ++second) {
            Inputs fewer = inputs;
            fewer.erase(fewer.begin() + second);
            fewer.erase(fewer.begin() + first);
            if (fails_on(fewer)) {
                return;
            }
        }
    }
}

}  // namespace

bool shrink(Failure& failure, Specification& specification, Dialogue& dialogue) {
    constexpr int attempts_to_repeat = 3;
    const auto fails_on = [&](const Inputs& inputs) {
        poll_current_budget();
        std::optional<Failure> again = dialogue.run(inputs, Dialogue::IfForbidden::skip);
        if (again) {
            failure = std::move(*again);
        }
        return again.has_value();
    };
    const Failure original = failure;
    bool repeats = fails_on(shortest_inputs_to(original.belief, specification));
    // The fault may depend on how the program got there, so ever more of the last inputs are kept.
    for (std::size_t kept = 1; !repeats && kept < original.inputs.size(); kept += 1 + kept / 4) {
        Inputs inputs = shortest_inputs_to(original.before_inputs[original.inputs.size() - kept], specification);
        inputs.insert(inputs.end(), original.inputs.end() - kept, original.inputs.end());
        repeats = fails_on(inputs);
    }
    for (int attempt = 0; attempt < attempts_to_repeat && !repeats; ++attempt) {
        repeats = fails_on(original.inputs);
    }

    for (std::size_t before = SIZE_MAX; repeats && failure.inputs.size() < before;) {
        before = failure.inputs.size();
        drop_stretches(failure.inputs, fails_on);
        drop_a_pair(failure.inputs, fails_on);
    }
    return repeats;
}

}  // namespace lockstep::testing
