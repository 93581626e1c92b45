#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "testing/intentions/passes.hpp"

namespace lockstep::testing::intentions {
namespace {

using Kind = Term::Kind;

/// Why the model does not bind the output variables, which then need domains.
enum class Listing : std::uint8_t { none, negative, negation, apart };

/// An intention, and what is known where it is used.
struct Use {
    std::size_t intention = 0;
    bool bounds_events = false;
    bool bounds_depth = false;
    bool is_sequence = false;
    bool is_positive = false;
    Listing listing = Listing::none;
    bool only_reads = false;  // a given formula is tested for membership
    bool is_blind = false;    // its formulas go to a place where the model is not asked for their outputs

    auto operator<=>(const Use&) const = default;
};

/// A formula variable through which one use leads to another, with no event that brings a bound nearer.
struct Link {
    std::size_t target = 0;
    const Variable* variable = nullptr;
    bool grows = false;
};

/// An intention has infinitely many formulas if it has a cycle of links of which one adds something to the formula.
class Ending {
  public:
    Ending(Module& module, Diagnostics& diagnostics) : module_(module), diagnostics_(diagnostics) {}

    void check(std::size_t intention, bool negative) {
        root_ = &module_.intentions[intention];
        const std::size_t first = nodes_.size();
        reach({.intention = intention, .listing = negative ? Listing::negative : Listing::none}, nullptr);
        for (std::size_t node = first; node < nodes_.size(); ++node) {
            for (const std::size_t axiom : module_.intentions[nodes_[node].use.intention].axioms) {
                follow(node, module_.axioms[axiom]);
            }
        }
        for (std::size_t node = first; node < nodes_.size(); ++node) {
            const std::set<std::size_t> before = leading_to(node);
            for (const Link& link : nodes_[node].links) {
                if (link.grows && before.contains(link.target)) {
                    return refuse(nodes_[node], *link.variable);
                }
            }
        }
    }

  private:
    struct Node {
        Use use;
        const Variable* entry = nullptr;  // the user's variable that led here from outside the recursion
        std::vector<Link> links;
        std::vector<std::size_t> sources;
    };

    std::size_t reach(const Use& use, const Variable* entry) {
        const auto [place, is_new] = numbers_.try_emplace(use, nodes_.size());
        if (is_new) {
            nodes_.push_back({use, entry});
        }
        return place->second;
    }

    std::set<std::size_t> leading_to(std::size_t node) const {
        std::set<std::size_t> all;
        for (std::vector<std::size_t> pending{node}; !pending.empty();) {
            checkpoint();
            const std::size_t next = pending.back();
            pending.pop_back();
            if (all.insert(next).second) {
                pending.insert(pending.end(), nodes_[next].sources.begin(), nodes_[next].sources.end());
            }
        }
        return all;
    }

    static Use use_of(const Variable& variable, Use outer) {
        outer.intention = variable.source;
        outer.bounds_events |= variable.range.high <= max_events;
        outer.bounds_depth |= variable.depth.high <= max_events;
        outer.is_sequence |= variable.is_sequence;
        outer.is_positive |= variable.is_positive;
        return outer;
    }

    static Listing listing_at(const Step& step, const Use& use) {
        const bool is_negated = step.is_negated && !use.is_positive && !use.only_reads;
        return use.listing == Listing::none && is_negated ? Listing::negation : use.listing;
    }

    /// Whether a variable gets its value under a `not`, and stands in the formula again.
    static bool is_repeated_after_not(const Axiom& axiom, const Step& step, std::size_t variable, const Use& use) {
        return step.is_negated && !use.is_positive && !use.only_reads &&
               std::ranges::count(variables_of(axiom.formula), variable) > 1;
    }

    static Link link_of(const Axiom& axiom, const Step& step, const Use& use, std::size_t target) {
        Link link{target, &axiom.variables[step.index]};
        const bool is_bounded = use.bounds_events || use.bounds_depth;
        bool has_passed_it = false;
        for (const Term& piece : axiom.formula.operands) {
            if (piece.kind != Kind::variable) {
                link.grows = true;
            } else if (piece.index() != step.index || std::exchange(has_passed_it, true)) {
                const Shape& shape = axiom.variables[piece.index()].shape;
                link.grows |=
                    (shape.idles && !(use.is_sequence && use.is_positive)) || (!is_bounded && shape.has_events);
            }
        }
        return link;
    }

    void call(std::size_t node, const Axiom& axiom, const Step& step) {
        const Use outer = nodes_[node].use;
        const Variable& variable = axiom.variables[step.index];
        Use use = use_of(variable, outer);
        use.listing = listing_at(step, outer);
        use.is_blind |= is_repeated_after_not(axiom, step, step.index, outer);
        const bool is_inner = module_.intentions[outer.intention].is_built_in ||
                              module_.intentions[variable.source].uses[outer.intention];
        const std::size_t target = reach(use, is_inner ? nodes_[node].entry : &variable);
        const bool spends_events = axiom.shape.least_events > variable.shape.least_events;
        const bool spends_depth = step.depth_before + step.depth_after > 0;
        if (!use.only_reads && !(use.bounds_events && spends_events) && !(use.bounds_depth && spends_depth)) {
            nodes_[node].links.push_back(link_of(axiom, step, use, target));
            nodes_[target].sources.push_back(node);
        }
    }

    void follow(std::size_t node, Axiom& axiom) {
        const Use use = nodes_[node].use;
        if (axiom.shape.least_events == Range::far || (use.is_sequence && axiom.formula.has(Kind::conjunction)) ||
            (use.is_positive && axiom.formula.has(Kind::negation))) {
            return;
        }
        for (const Step& step : axiom.steps) {
            checkpoint();
            if (step.kind == Step::Kind::call || step.kind == Step::Kind::jump) {
                call(node, axiom, step);
            } else if (step.kind == Step::Kind::choose &&
                       axiom.variables[step.index].type.kind == Type::Kind::formula) {
                list_formulas(use, axiom, axiom.variables[step.index]);
            } else if (step.kind == Step::Kind::choose) {
                list(node, axiom.variables[step.index], Listing::none);
                warn_of_several_outputs(node, axiom.variables[step.index]);
            }
            for_each_part(step.term, [&](const Term& part) {
                if (part.kind == Kind::member) {
                    reach({.intention = part.index(), .only_reads = true}, nullptr);
                } else if (part.kind == Kind::binder && listing_at(step, use) != Listing::none) {
                    list(node, axiom.variables[part.index()], listing_at(step, use));
                    if (use.is_blind || is_repeated_after_not(axiom, step, part.index(), use)) {
                        warn_of_several_outputs(node, axiom.variables[part.index()]);
                    }
                }
            });
        }
    }

    void list_formulas(const Use& outer, const Axiom& axiom, const Variable& variable) {
        const Intention& source = module_.intentions[variable.source];
        Use use{.listing = Listing::apart, .is_blind = true};
        if (source.uses[axiom.intention]) {
            use.bounds_events = outer.bounds_events;
            use.is_sequence = outer.is_sequence;
            use.is_positive = outer.is_positive;
        }
        use = use_of(variable, use);
        if (source.uses[axiom.intention] && !use.bounds_events) {
            return diagnostics_.error(
                variable.location,
                fmt::format("{} must be listed, and no 'nbEvents' bounds the recursion of {}", in_quotes(variable.name),
                            in_quotes(source.name)),
                fmt::format("add 'nbEvents({0}) <= 5' here or where {1} is used; with 'sequence({0})' it may need no "
                            "listing",
                            variable.name, in_quotes(source.name)));
        }
        reach(use, &variable);
    }

    void warn_of_several_outputs(std::size_t node, const Variable& variable) {
        if (!variable.lacks_several_outputs) {
            return;
        }
        const Variable* const entry = nodes_[node].entry;
        const bool is_inner = module_.intentions[nodes_[node].use.intention].is_built_in && entry != nullptr;
        const Variable& shown = is_inner ? *entry : variable;
        std::string hint =
            is_inner ? fmt::format("draw it from a helper, with '{} in NAME'", shown.name) : "write the outputs out";
        if (entry != nullptr && nodes_[node].use.listing == Listing::apart && entry->shape.branches) {
            hint += fmt::format("; or add 'sequence({})', if it is listed because something follows it", entry->name);
        }
        diagnostics_.warning(shown.location,
                             fmt::format("tests with several outputs in {} may be missing: the model cannot give "
                                         "its value, so only no output and each single one are tried",
                                         in_quotes(shown.name)),
                             hint);
    }

    void list(std::size_t node, Variable& variable, Listing listing) {
        constexpr std::array remarks{"", ", and negative tests would try them all", ", and 'not' would try them all",
                                     ", and a formula variable that is listed without the model would try them all"};
        const char* const remark = remarks[static_cast<std::size_t>(listing)];
        const std::optional<Diagnostic> problem = list_domain(variable, module_);
        if (!problem) {
            return;
        }
        const Variable* const entry = nodes_[node].entry;
        if (module_.intentions[nodes_[node].use.intention].is_built_in && entry != nullptr) {
            const bool is_output = variable.type.kind == Type::Kind::answer;
            diagnostics_.error(
                entry->location,
                fmt::format("{} cannot end: the {}s in {} have {}{}", in_quotes(root_->name),
                            is_output ? "output" : "input", in_quotes(entry->name), problem->message, remark),
                fmt::format("draw it from a helper, with '{} in NAME'{}", entry->name,
                            is_output && !entry->is_positive ? ", or add 'trace(" + entry->name + ")'" : ""));
        } else {
            diagnostics_.error(problem->location,
                               fmt::format("{} cannot end: {} has {}{}", in_quotes(root_->name),
                                           in_quotes(variable.name), problem->message, remark),
                               problem->hint);
        }
    }

    void refuse(const Node& node, const Variable& inner) {
        const Intention& recursive = module_.intentions[node.use.intention];
        const Variable& variable = node.entry == nullptr ? inner : *node.entry;
        std::string hint = fmt::format("add a condition such as 'nbEvents({}) <= 5'", variable.name);
        if (node.use.bounds_events) {
            hint = fmt::format("it can grow without events; add 'trace({})', or an event in each round", variable.name);
        } else if (variable.range.high < Range::far) {
            hint = "a bound may be at most " + format_count(max_events);
        } else if (node.use.bounds_depth) {
            hint += ", since 'depth' leaves 'and' and 'not' unbounded";
        } else if (node.entry == nullptr) {
            hint += fmt::format(", or declare 'helper {};' and bound it where it is used", root_->name);
        }
        const std::string what =
            recursive.is_built_in
                ? "the formula " + in_quotes(variable.name)
                : fmt::format("the recursion of {} in {}", in_quotes(recursive.name), in_quotes(variable.name));
        diagnostics_.error(variable.location,
                           fmt::format("{} cannot end: nothing bounds {}", in_quotes(root_->name), what), hint);
    }

    Module& module_;
    Diagnostics& diagnostics_;
    const Intention* root_ = nullptr;
    std::map<Use, std::size_t> numbers_;
    std::vector<Node> nodes_;
};

}  // namespace

void check_ending(Module& module, bool negative, Diagnostics& diagnostics) {
    Ending ending(module, diagnostics);
    for (std::size_t number = 0; number < module.intentions.size(); ++number) {
        const Intention& intention = module.intentions[number];
        if (intention.is_helper) {
            continue;
        }
        ending.check(number, negative);
        for (const std::size_t axiom : intention.axioms) {
            const Value least = module.axioms[axiom].shape.least_length;
            if (least > max_events && least < Range::far) {
                diagnostics.error(module.axioms[axiom].formula.location,
                                  "these tests have more than " + format_count(max_events) + " operators",
                                  "that is the limit");
            }
        }
    }
}

}  // namespace lockstep::testing::intentions
