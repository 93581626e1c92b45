#pragma once

#include <functional>
#include <vector>

#include "base/budget.hpp"
#include "transform/prover/path.hpp"
#include "transform/prover/prove.hpp"

namespace lockstep::transform::prover {

/// Symbolic execution on demand, from the last layer back to the first: it finds all the ways in which rules can make
/// what a path asks for. Rules that can make none of it are never looked at.
class Execution {
  public:
    Execution(Vocabulary& vocabulary, const ProofSettings& settings, Budget& budget);

    /// Calls `visit` with extensions of `path` that have no goals left. Each real occurrence is an instance of one.
    void complete(Path path, const std::function<void(const Path&)>& visit);

  private:
    struct Maker {
        RuleId rule;
        const Creation* creation = nullptr;
        Sort sort = empty_sort;
    };

    /// The `source` and `target` nodes of a rule that adds a link.
    struct Linker {
        RuleId rule;
        NodeId source = 0;
        NodeId target = 0;
    };

    using Paths = std::vector<Path>;

    bool settle(Path& path) const;
    bool keeps_apart(const Path& path) const;
    Paths branch(Path& path);
    Paths by_trace(const Path& path, const Path::Goal& goal) const;
    Paths by_link(const Path& path, const Path::Goal& goal);
    void add_copied_links(const Path& path, const Path::Goal& goal, Paths& paths) const;
    Paths by_maker(const Path& path, const Path::Goal& goal) const;

    Vocabulary& vocabulary_;
    const Transformation& transformation_;
    bool prunes_;
    std::uint64_t steps_left_;
    Budget& budget_;
    std::vector<Maker> makers_;
    std::vector<std::vector<Linker>> linkers_;  // by reference
};

}  // namespace lockstep::transform::prover
