#include "logic/findings.hpp"

#include <algorithm>

namespace lockstep::logic {

Verdict Result::verdict() const {
    return !holds ? Verdict::inconclusive : *holds != property->expected_to_fail ? Verdict::pass : Verdict::fail;
}

void Findings::drop_implicit_passes() {
    std::erase_if(results, [](const Result& result) { return result.property->is_implicit && result.holds == true; });
}

Verdict Findings::verdict() const {
    for (const Verdict worst : {Verdict::fail, Verdict::inconclusive}) {
        if (std::ranges::find(results, worst, &Result::verdict) != results.end()) {
            return worst;
        }
    }
    return Verdict::pass;
}

}  // namespace lockstep::logic
