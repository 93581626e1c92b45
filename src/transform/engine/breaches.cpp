#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "transform/engine/run.hpp"
#include "transform/engine/search.hpp"
#include "transform/ports.hpp"

namespace lockstep::transform {
namespace {

/// Whether the formula is as wanted just if each of its parts is.
bool holds_part_by_part(const Formula& formula, bool wanted) {
    using enum Formula::Kind;
    return formula.kind == (wanted ? all_of : any_of) ||
           (formula.kind == (wanted ? any_of : all_of) && formula.parts.size() == 1);
}

class ContractJudge {
  public:
    ContractJudge(const Contract& contract, const Run& run, std::size_t limit, Budget& budget)
        : index_(run, budget), scene_(index_, contract.nodes, true), limit_(std::max<std::size_t>(limit, 1)) {}

    /// Collects the places where the formula is not as wanted. Returns whether there is room for more.
    bool blame(const Formula& formula, bool wanted) {
        using enum Formula::Kind;
        const auto blame_parts = [&] {
            return std::ranges::all_of(formula.parts, [&](const Formula& part) { return blame(part, wanted); });
        };
        const auto note = [&] {
            found_.push_back({scene_.binding, &formula, !wanted});
            return found_.size() < limit_;
        };
        if (formula.kind == negation) {
            return blame(formula.parts.front(), !wanted);
        }
        if (holds_part_by_part(formula, wanted)) {
            return blame_parts();
        }
        if (formula.kind == (wanted ? every : some)) {
            return wanted ? search_of(formula).each(blame_parts) : search_of(formula).each(note);
        }
        if (formula.kind == one && wanted) {
            std::size_t count = 0;
            search_of(formula).each([&] {
                ++count;
                if (count == 2) {
                    note();
                }
                return count < 2;
            });
            return count == 0 ? note() : found_.size() < limit_;
        }
        return holds(formula) == wanted || note();
    }

    std::vector<Breach> take() { return std::move(found_); }

  private:
    bool all_hold(const Formula& formula) {
        return std::ranges::all_of(formula.parts, [&](const Formula& part) { return holds(part); });
    }

    bool holds(const Formula& formula) {
        switch (formula.kind) {
            case Formula::Kind::all_of:
                return all_hold(formula);
            case Formula::Kind::any_of:
                return std::ranges::any_of(formula.parts, [&](const Formula& part) { return holds(part); });
            case Formula::Kind::negation:
                return !holds(formula.parts.front());
            case Formula::Kind::some:
                return search_of(formula).exists();
            case Formula::Kind::every:
                return !search_of(formula).exists();
            case Formula::Kind::one:
                return has_one_occurrence(formula);
            case Formula::Kind::rooted:
                return is_rooted(formula.root);
        }
        return false;
    }

    bool has_one_occurrence(const Formula& formula) {
        std::size_t count = 0;
        search_of(formula).each([&] {
            ++count;
            return count < 2;
        });
        return count == 1;
    }

    bool is_rooted(ClassId type) {
        const auto [known, is_new] = rooted_in_.try_emplace(type);
        if (is_new) {
            const auto& [model, ends] = index_.run().inputs();
            const PortId port = port_of(index_.run().transformation(), type);
            std::vector<ObjectId> roots;
            for (ObjectId object = port == 0 ? 0 : ends[port - 1]; object < ends[port] && roots.size() < 2; ++object) {
                if (!model.container(object)) {
                    roots.push_back(object);
                }
            }
            known->second = roots.size() == 1 && model.metamodel().is_a(model.class_of(roots.front()), type);
        }
        return known->second;
    }

    void add_free_nodes(const Formula& formula, NodeList& reads) const {
        for (const Formula& part : formula.parts) {
            add_free_nodes(part, reads);
        }
        add_reads(formula.pattern, scene_, reads);
        remove_reads(formula.pattern, reads);
    }

    /// Adds constraints which say that the formula is as wanted. Its links and equations become joins where they can.
    void require(const Formula& formula, bool wanted, std::vector<Constraint>& all) {
        using enum Formula::Kind;
        const Pattern& pattern = formula.pattern;
        const bool is_atom = formula.kind == some && pattern.nodes.empty();
        const bool is_one_item = is_atom && formula.parts.empty() && pattern.links.empty() &&
                                 pattern.conditions.size() + pattern.distinct.size() + pattern.same.size() == 1;
        if (formula.kind == negation) {
            require(formula.parts.front(), !wanted, all);
        } else if (holds_part_by_part(formula, wanted) || (is_atom && wanted)) {
            std::ranges::move(constraints_of(pattern, scene_), std::back_inserter(all));
            for (const Formula& part : formula.parts) {
                require(part, wanted, all);
            }
        } else if (is_one_item && !pattern.conditions.empty()) {
            all.emplace_back(pattern.conditions.front(), false);
        } else if (is_one_item && !pattern.distinct.empty() && !constraints_of(pattern, scene_).empty()) {
            all.emplace_back(pattern.distinct.front(), true);
        } else {
            NodeList reads;
            add_free_nodes(formula, reads);
            all.emplace_back(reads, [this, &formula, wanted] { return holds(formula) == wanted; });
        }
    }

    /// For the occurrences at which the parts hold; for `every`, at which they do not.
    Search& search_of(const Formula& formula) {
        if (const auto known = searches_.find(&formula); known != searches_.end()) {
            return known->second;
        }
        const bool wanted = formula.kind != Formula::Kind::every;
        std::vector<Constraint> tests;
        if (wanted || formula.parts.size() == 1) {
            for (const Formula& part : formula.parts) {
                require(part, wanted, tests);
            }
        } else {
            NodeList reads;
            for (const Formula& part : formula.parts) {
                add_free_nodes(part, reads);
            }
            tests.emplace_back(reads, [this, &formula] { return !all_hold(formula); });
        }
        return searches_.try_emplace(&formula, scene_, formula.pattern, std::move(tests)).first->second;
    }

    Index index_;
    Scene scene_;
    std::size_t limit_;
    std::map<const Formula*, Search> searches_;
    std::map<ClassId, bool> rooted_in_;
    std::vector<Breach> found_;
};

}  // namespace

std::vector<Breach> breaches(const Contract& contract, const Run& run, std::size_t limit, Budget& budget) {
    ContractJudge judge(contract, run, limit, budget);
    judge.blame(contract.formula, true);
    return judge.take();
}

}  // namespace lockstep::transform
