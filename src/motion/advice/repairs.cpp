// A changed limit is judged alone. Rivals can only take violations away, so it is then not to blame in the whole model
// either. Only a deadlock can come of several limits together, so that is judged with the other limits of each target.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "motion/advice/advice.hpp"
#include "motion/advice/drafts.hpp"
#include "motion/check/blame.hpp"
#include "motion/check/deadlock.hpp"

namespace lockstep::motion {
namespace {

/// A pattern and a limit that is to blame for it.
using Charge = std::pair<Pattern, std::size_t>;

struct Case {
    std::vector<std::pair<const Result*, const Witness*>> evidence;
    Draft draft;
};

class Verifier {
  public:
    Verifier(const Model& model, Budget& budget)
        : dependencies_(model), solver_(budget), explorer_(dependencies_, solver_), blame_(explorer_) {}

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
            return leaves_no_deadlock(about, charge.second, limit);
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

    /// A way out of the stops on all targets together is one for each, and that is a single question.
    bool leaves_no_deadlock(const Case& about, std::size_t old, std::size_t changed) {
        std::set<Numbers> for_each_target;
        Numbers all;
        for (const auto& [result, witness] : about.evidence) {
            Numbers stoppers = stoppers_beside(*result, *witness, old);
            stoppers.push_back(changed);
            all.insert(all.end(), stoppers.begin(), stoppers.end());
            for_each_target.insert(std::move(stoppers));
        }
        const auto has_way_out = [&](const Numbers& stoppers) {
            bool has_deadlock = false;
            find_deadlocks(explorer_, about.evidence.front().first->target, stoppers, stoppers,
                           [&](const Witness& /*witness*/) { has_deadlock = true; });
            return !has_deadlock;
        };
        return surely([&] { return has_way_out(as_set(all)); }) ||
               (for_each_target.size() > 1 && std::ranges::all_of(for_each_target, has_way_out));
    }

    /// The limits that other witnesses blame are left out, since each of those needs its own repair.
    Numbers stoppers_beside(const Result& result, const Witness& witness, std::size_t old) {
        Numbers stoppers = dependencies_.limits_on(result.target);
        for (const Witness& other : result.witnesses) {
            std::erase_if(stoppers, [&](std::size_t limit) {
                return &other == &witness ? limit == old : std::ranges::count(other.limits, limit) > 0;
            });
        }
        std::erase_if(stoppers, [&](std::size_t limit) { return !blame_.can_stop(limit); });
        return stoppers;
    }

    Dependencies dependencies_;
    Solver solver_;
    Formulas& f_ = solver_.formulas;
    Explorer explorer_;
    Blame blame_;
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
                cases[{result.pattern, limit}].evidence.emplace_back(&result, &witness);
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
            about.draft = drafts.draft(charge.first, charge.second, *about.evidence.front().second);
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
