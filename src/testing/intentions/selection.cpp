#include "testing/intentions/selection.hpp"

#include "base/random.hpp"
#include "base/text.hpp"
#include "testing/intentions/intentions.hpp"
#include "testing/intentions/odometer.hpp"
#include "testing/intentions/walk.hpp"

namespace lockstep::testing::intentions {
namespace {

class Selector {
  public:
    Selector(const Module& module, std::uint64_t seed, Budget& budget)
        : module_(module),
          seed_(seed),
          budget_(budget),
          selection_{std::vector<Selection::Kept>(module.hypotheses.size())},
          chart_(module, selection_),
          oracle_(*module.vocabulary) {}

    /// First one value for each hypothesis, since those not yet looked at make the search wide. A value kept for one
    /// may open a way for another, so the rounds go on until none finds more.
    Selection run() {
        for (bool has_found = true; has_found; is_first_round_ = false) {
            has_found = is_first_round_;
            for (std::size_t hypothesis = 0; hypothesis < module_.hypotheses.size(); ++hypothesis) {
                has_found = extend(hypothesis) || has_found;
            }
        }
        for (Selection::Kept& kept : selection_.kept) {
            // Values that give no positive test may still give a negative one.
            if (kept.tuples.empty() && kept.first_seen) {
                kept.tuples.insert(*kept.first_seen);
            }
        }
        selection_.sought.reset();
        selection_.trial.reset();
        return std::move(selection_);
    }

  private:
    bool has_enough(std::size_t hypothesis) const {
        return !selection_.kept[hypothesis].tuples.empty() &&
               (is_first_round_ || !module_.hypotheses[hypothesis].by_ways);
    }

    /// The domains of its variables, if it is the tester who chooses their values.
    std::optional<std::vector<std::vector<Value>>> domains(std::size_t hypothesis) const {
        const Axiom& axiom = module_.axioms[module_.hypotheses[hypothesis].axiom];
        Random random(seed_ + hypothesis);
        std::vector<std::vector<Value>> all;
        for (const std::size_t variable : module_.hypotheses[hypothesis].variables) {
            const std::optional<std::vector<Value>>& domain = axiom.variables[variable].domain;
            const auto chooses = [&](const Step& step) {
                return step.kind == Step::Kind::choose && step.index == variable;
            };
            if (!domain || std::ranges::none_of(axiom.steps, chooses)) {
                return std::nullopt;
            }
            std::vector<Value>& values = all.emplace_back(*domain);
            for (std::size_t left = values.size(); seed_ != 0 && left > 1; --left) {
                std::swap(values[left - 1], values[random.below(left)]);
            }
        }
        return all;
    }

    bool extend(std::size_t hypothesis) {
        const std::size_t before = selection_.kept[hypothesis].ways.size();
        selection_.sought = hypothesis;
        selection_.trial.reset();
        wish_ = {.marked = true, .ways = module_.hypotheses[hypothesis].by_ways};
        for (std::size_t number = 0; number < module_.intentions.size(); ++number) {
            const Intention& intention = module_.intentions[number];
            if (!intention.is_helper &&
                intention.uses[module_.axioms[module_.hypotheses[hypothesis].axiom].intention]) {
                wish_.intentions.push_back(number);
            }
        }
        if (has_enough(hypothesis) || wish_.intentions.empty()) {
            return false;
        }
        if (const auto columns = domains(hypothesis)) {
            for_each_row(*columns, [&](const std::vector<Value>& row) {
                Tuple& trial = selection_.trial.emplace();
                std::ranges::for_each(row, [&](Value value) { trial.push_back({value}); });
                search(hypothesis);
                return !has_enough(hypothesis);
            });
        } else {
            search(hypothesis);
        }
        selection_.kept[hypothesis].is_open = false;
        return selection_.kept[hypothesis].ways.size() > before;
    }

    /// A test has one mark, which may hide others, so it looks again while it finds any.
    void search(std::size_t hypothesis) {
        Selection::Kept& kept = selection_.kept[hypothesis];
        const Intention& owner = module_.intentions[module_.axioms[module_.hypotheses[hypothesis].axiom].intention];
        const auto describe = [&] { return "choosing values for " + in_quotes(owner.name); };
        for (bool has_found = true; has_found && !has_enough(hypothesis);) {
            has_found = false;
            const auto keep = [&](const Walk::Found& found) {
                for (const auto& [tuple, way] : chart_.marks(found.state)) {
                    if (!has_enough(hypothesis) && kept.ways.insert(way).second) {
                        kept.tuples.insert(tuple);
                        has_found = true;
                    }
                }
                return !has_enough(hypothesis);
            };
            budget_.poll(describe);
            chart_.clear();
            Walk(module_, chart_, oracle_, wish_, budget_, Options{}.cache_bytes).run(keep, describe);
        }
    }

    const Module& module_;
    std::uint64_t seed_;
    Budget& budget_;
    Selection selection_;
    Chart chart_;
    Oracle oracle_;
    Wish wish_;
    bool is_first_round_ = true;
};

}  // namespace

Selection select_values(const Module& module, std::uint64_t seed, Budget& budget) {
    return module.hypotheses.empty() ? Selection{} : Selector(module, seed, budget).run();
}

}  // namespace lockstep::testing::intentions
