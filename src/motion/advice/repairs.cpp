// A changed limit is judged alone. Rivals can only take violations away, so it is then not to blame in the whole model
// either. Only a deadlock can come of several limits together, so that is judged with those that shared the blame.

#include <algorithm>
#include <map>
#include <set>

#include "motion/advice/advice.hpp"
#include "motion/advice/drafts.hpp"
#include "motion/check/deadlock.hpp"
#include "motion/check/violations.hpp"

namespace lockstep::motion {
namespace {

/// A pattern and a limit that is to blame for it.
using Charge = std::pair<Pattern, std::size_t>;

struct Case {
    const Witness* witness = nullptr;
    std::set<Numbers> groups;  // of limits that are blamed together
    Draft draft;
};

class Verifier {
  public:
    Verifier(const Model& model, Budget& budget)
        : dependencies_(model), solver_(budget), explorer_(dependencies_, solver_) {}

    Repair repair(const Charge& charge, const Case& about) {
        Repair repair{charge.first, charge.second};
        const auto take_first = [&](const std::vector<Draft::Variant>& variants) {
            const auto found = std::ranges::find_if(
                variants, [&](const auto& variant) { return surely([&] { return works(charge, about, variant); }); });
            if (found != variants.end()) {
                repair.ways.push_back(found->edits);
            }
        };
        take_first(about.draft.variants);
        for (const Draft::Cause& cause : about.draft.causes) {
            if (surely([&] { return is_right(charge, cause); })) {
                repair.cause += (repair.cause.empty() ? "" : ", and ") + cause.text;
                take_first(cause.variants);
            }
        }
        return repair;
    }

  private:
    template <class Question>
    static bool surely(const Question& question) {
        try {
            return question();
        } catch (const Undecided&) {
            return false;
        }
    }

    bool can_be(std::size_t limit, Formula goal) {
        return explorer_.find(dependencies_.slice({limit}), goal).has_value();
    }

    bool is_right(const Charge& charge, const Draft::Cause& cause) {
        Moment& now = explorer_.now();
        const Formula counts = charge.first == Pattern::defined ? Formulas::yes : now.applies(charge.second);
        const auto can = [&](bool is_faulty, bool is_there) {
            return can_be(charge.second, f_.all({counts, f_.is(now.holds(cause.fault), is_faulty),
                                                 f_.is(now.holds(cause.where), is_there)}));
        };
        return can(true, true) && !can(true, false) && !can(false, true);
    }

    bool works(const Charge& charge, const Case& about, const Draft::Variant& variant) {
        Moment& now = explorer_.now();
        const std::size_t limit = variant.limit;
        if (!can_be(limit, now.applies(limit))) {
            return false;
        }
        if (charge.first == Pattern::deadlock) {
            return std::ranges::all_of(about.groups,
                                       [&](const Numbers& group) { return has_way_out(group, charge.second, limit); });
        }
        if (charge.first == Pattern::monotone) {
            return std::ranges::none_of(pairs_read_by(limit, dependencies_), [&](std::size_t pair) {
                Closer closer(now, pair);
                return can_be(limit, f_.all({is_to_blame(charge.first, limit, {limit}, now, &closer),
                                             closer.possible(dependencies_.slice({limit}))}));
            });
        }

        // A guard would change the sign of a divisor that can be negative.
        const auto changes_sign = [&](const Edit& edit) {
            return edit.part == Edit::Part::divisor &&
                   can_be(charge.second, f_.less(now.value(edit.expr), f_.number(0)));
        };
        return std::ranges::none_of(variant.edits, changes_sign) &&
               !can_be(limit, is_to_blame(charge.first, limit, {limit}, now));
    }

    /// With the limits that shared the blame. The target only counts for a witness, of which there must be none.
    bool has_way_out(Numbers limits, std::size_t old, std::size_t changed) {
        std::erase(limits, old);
        limits.push_back(changed);
        bool has_deadlock = false;
        find_deadlocks(explorer_, {}, limits, limits, [&](const Witness& /*witness*/) { has_deadlock = true; });
        return !has_deadlock;
    }

    Dependencies dependencies_;
    Solver solver_;
    Formulas& f_ = solver_.formulas;
    Explorer explorer_;
};

}  // namespace

std::vector<Repair> find_repairs(const Model& model, const Findings& findings, Budget& budget) {
    std::map<Charge, Case> cases;
    for (const Result& result : findings.results) {
        if (result.pattern == Pattern::own || result.verdict != Verdict::fail) {
            continue;
        }
        for (const Witness& witness : result.witnesses) {
            for (const std::size_t limit : witness.limits) {
                cases.try_emplace({result.pattern, limit}, Case{&witness}).first->second.groups.insert(witness.limits);
            }
        }
    }
    std::vector<Repair> repairs;
    if (cases.empty()) {
        return repairs;
    }
    until_stopped([&] {
        const Dependencies dependencies(model);
        Drafts drafts(dependencies);
        for (auto& [charge, about] : cases) {
            budget.poll();
            about.draft = drafts.draft(charge.first, charge.second, *about.witness);
        }
        try {
            Verifier verifier(drafts.model, budget);
            for (const auto& [charge, about] : cases) {
                budget.poll([] { return std::string("looking for repairs"); });
                if (Repair repair = verifier.repair(charge, about); !repair.cause.empty() || !repair.ways.empty()) {
                    repairs.push_back(std::move(repair));
                }
            }
        } catch (const Undecided& undecided) {
            throw Stopped(undecided.what());
        }
    });
    return repairs;
}

}  // namespace lockstep::motion
