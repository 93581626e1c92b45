#include "logic/findings.hpp"

#include <algorithm>

namespace lockstep::logic {

Verdict Result::verdict() const {
    return !holds ? Verdict::inconclusive : *holds != property->expected_to_fail ? Verdict::pass : Verdict::fail;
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
