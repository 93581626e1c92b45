#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "lts/alphabet.hpp"
#include "lts/system.hpp"

namespace lockstep::lts {

/// Renames actions, and then hides some.
struct Relabelling {
    /// From a whole label, an action's name or an argument to its new spelling.
    std::map<std::string, std::string> renamed;

    /// Actions by name, or whole labels. A label with nothing left becomes `tau`.
    std::set<std::string> hidden;

    /// If there are any, all other actions are hidden too.
    std::set<std::string> kept;

    bool empty() const { return renamed.empty() && hidden.empty() && kept.empty(); }
    Label apply(const Label& label) const;

    /// Warns of each name that applies to no label of any of the alphabets.
    void warn_of_unused_names(const std::vector<const Alphabet*>& alphabets, Diagnostics& diagnostics) const;
};

/// The system with its labels changed.
std::shared_ptr<const System> relabelled(std::shared_ptr<const System> system, const Relabelling& relabelling);

}  // namespace lockstep::lts
