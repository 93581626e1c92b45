#include "testing/intentions/selection.hpp"

#include <fmt/core.h>

#include <map>

#include "base/random.hpp"
#include "base/text.hpp"
#include "testing/intentions/intentions.hpp"
#include "testing/intentions/odometer.hpp"
#include "testing/intentions/walk.hpp"

namespace lockstep::testing::intentions {
namespace {

/// The intentions whose tests show an intention's formulas: itself, or for a helper those that use it.
std::vector<std::size_t> yielders(const Module& module, std::size_t intention) {
    if (!module.intentions[intention].is_helper) {
        return {intention};
    }
    std::vector<std::size_t> all;
    for (std::size_t number = 0; number < module.intentions.size(); ++number) {
        if (!module.intentions[number].is_helper && module.intentions[number].uses[intention]) {
            all.push_back(number);
        }
    }
    return all;
}

/// The axioms that draw a variable from the intention, or from one that uses it, and that lead to tests.
std::vector<std::size_t> drawing_axioms(const Module& module, std::size_t intention) {
    const auto draws = [&](const Variable& variable) {
        return variable.type.kind == Type::Kind::formula && module.intentions[variable.source].uses[intention];
    };
    std::vector<std::size_t> all;
    for (std::size_t number = 0; number < module.axioms.size(); ++number) {
        checkpoint();
        const Axiom& axiom = module.axioms[number];
        if (std::ranges::any_of(axiom.variables, draws) && !yielders(module, axiom.intention).empty()) {
            all.push_back(number);
        }
    }
    return all;
}

class Selector {
  public:
    Selector(const Module& module, std::uint64_t seed, Budget& budget)
        : module_(module),
          seed_(seed),
          budget_(budget),
          selection_{std::vector<Selection::Kept>(module.hypotheses.size())},
          chart_(module, selection_),
          oracle_(*module.vocabulary),
          users_(module.hypotheses.size()) {
        std::map<std::size_t, std::vector<std::size_t>> drawing;
        for (std::size_t hypothesis = 0; hypothesis < users_.size(); ++hypothesis) {
            const std::size_t own = module.hypotheses[hypothesis].axiom;
            const std::size_t intention = module.axioms[own].intention;
            if (!drawing.contains(intention)) {
                drawing[intention] = drawing_axioms(module, intention);
            }
            if (!yielders(module, intention).empty()) {
                users_[hypothesis].push_back({own});
            }
            for (const std::size_t axiom : drawing[intention]) {
                if (axiom != own) {
                    users_[hypothesis].push_back({axiom});
                }
            }
        }
    }

    /// First one value for each hypothesis, since those not yet looked at make the search wide. A value kept for one
    /// may open a way for another, so the rounds go on until none finds more.
    Selection run() {
        for (bool has_found = true; has_found; is_first_round_ = false) {
            has_found = is_first_round_;
            for (std::size_t hypothesis = 0; hypothesis < module_.hypotheses.size(); ++hypothesis) {
                has_found = extend(hypothesis) || has_found;
            }
        }
        for (std::size_t hypothesis = 0; hypothesis < users_.size(); ++hypothesis) {
            Selection::Kept& kept = selection_.kept[hypothesis];
            for (const User& user : users_[hypothesis]) {
                if (user.ways.empty()) {
                    kept.unserved.push_back(user.axiom);
                }
            }
            // Values that give no positive test may still give a negative one.
            if (kept.tuples.empty() && kept.first_seen) {
                kept.tuples.insert(*kept.first_seen);
            }
        }
        selection_.sought.reset();
        selection_.user.reset();
        selection_.trial.reset();
        return std::move(selection_);
    }

  private:
    struct User {
        std::size_t axiom = 0;
        std::set<std::uint64_t> ways;
    };

    bool has_enough(std::size_t hypothesis) const {
        return !selection_.ways.empty() && (is_first_round_ || !module_.hypotheses[hypothesis].by_ways);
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
        bool has_found = false;
        selection_.sought = hypothesis;
        for (User& user : users_[hypothesis]) {
            const std::size_t before = user.ways.size();
            selection_.user = user.axiom;
            selection_.ways = std::move(user.ways);
            serve(hypothesis, user.axiom);
            user.ways = std::exchange(selection_.ways, {});
            has_found = has_found || user.ways.size() > before;
        }
        selection_.kept[hypothesis].is_open = false;
        return has_found;
    }

    void serve(std::size_t hypothesis, std::size_t user) {
        if (has_enough(hypothesis)) {
            return;
        }
        wish_ = {.intentions = yielders(module_, module_.axioms[user].intention),
                 .marked = true,
                 .ways = module_.hypotheses[hypothesis].by_ways};
        selection_.trial.reset();
        if (user != module_.hypotheses[hypothesis].axiom && !selection_.kept[hypothesis].tuples.empty()) {
            selection_.tries_only_kept = true;
            search(hypothesis);
            selection_.tries_only_kept = false;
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
                    if (!has_enough(hypothesis) && selection_.ways.insert(way).second) {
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
    std::vector<std::vector<User>> users_;  // of each hypothesis, with its own axiom first
    Wish wish_;
    bool is_first_round_ = true;
};

}  // namespace

Selection select_values(const Module& module, std::uint64_t seed, Budget& budget) {
    return module.hypotheses.empty() ? Selection{} : Selector(module, seed, budget).run();
}

const Variable* sampled_variable(const Module& module, const Hypothesis& hypothesis) {
    const std::vector<Variable>& all = module.axioms[hypothesis.axiom].variables;
    const auto found = std::ranges::find_if(hypothesis.variables, [&](std::size_t one) { return all[one].is_sampled; });
    return found == hypothesis.variables.end() ? nullptr : &all[*found];
}

void warn_of_losses(const Module& module, const Selection& selection, Diagnostics& diagnostics) {
    for (std::size_t number = 0; number < module.hypotheses.size(); ++number) {
        const Hypothesis& hypothesis = module.hypotheses[number];
        const Axiom& own = module.axioms[hypothesis.axiom];
        const std::vector<std::size_t>& unserved = selection.kept[number].unserved;
        const char* const name = hypothesis.by_ways ? "subuniformity" : "uniformity";
        for (const std::size_t index : hypothesis.variables) {
            const Variable& variable = own.variables[index];
            if (variable.is_sampled && variable.domain && (hypothesis.by_ways || !unserved.empty())) {
                diagnostics.warning(
                    variable.location,
                    fmt::format("'{}' tried only {} of {}, and may have missed {}", name,
                                counted(variable.domain->size(), "value"), in_quotes(variable.name),
                                hypothesis.by_ways ? "a way" : "one that gives a test"),
                    fmt::format("bound it to at most {} values, and all are tried", format_count(max_values)));
            }
        }
        for (const std::size_t user : unserved) {
            if (user == hypothesis.axiom) {
                continue;
            }
            diagnostics.warning(module.axioms[user].formula.location,
                                fmt::format("this axiom gets no positive test from '{}({})' in {}", name,
                                            own.variables[hypothesis.variables[0]].name,
                                            in_quotes(module.intentions[own.intention].name)),
                                "values are tried one at a time; if it needs several together, drop the hypothesis");
        }
    }
}

}  // namespace lockstep::testing::intentions
