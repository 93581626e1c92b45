#include "testing/intentions/intentions.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "testing/intentions/passes.hpp"
#include "testing/intentions/walk.hpp"

namespace lockstep::testing::intentions {
namespace {

void warn_of_unused_helpers(const Module& module, Diagnostics& diagnostics) {
    for (std::size_t number = 0; number < module.any_formula; ++number) {
        const auto uses_it = [&](const Intention& one) { return !one.is_helper && one.uses[number]; };
        if (std::ranges::none_of(module.intentions, uses_it)) {
            const Intention& helper = module.intentions[number];
            diagnostics.warning(helper.location, "no intention uses the helper " + in_quotes(helper.name),
                                "a helper yields no tests; 'intention' declares one that does");
        }
    }
}

/// A reason that shows without the model.
std::optional<std::string> why_no_formula(const Module& module, const Intention& intention) {
    if (intention.shape.least_events < Range::far) {
        return std::nullopt;
    }
    for (std::size_t number = 0; number < module.any_formula; ++number) {
        const Intention& used = module.intentions[number];
        if (intention.uses[number] && used.axioms.empty()) {
            return fmt::format("no axiom ends with 'in {};'", used.name);
        }
    }
    for (const std::size_t axiom : intention.axioms) {
        for (const Variable& variable : module.axioms[axiom].variables) {
            const Intention& source = module.intentions[variable.source];
            if (variable.type.kind == Type::Kind::formula && variable.shape.least_events == Range::far) {
                return source.shape.least_events < Range::far
                           ? fmt::format("no formula meets the bounds on {}", in_quotes(variable.name))
                           : fmt::format("{0} has no formula to start from; add an axiom such as 'T in {1};'",
                                         in_quotes(source.name), source.name);
            }
        }
    }
    return std::nullopt;
}

/// A reason that lies with a hypothesis.
std::optional<std::string> why_no_value(const Module& module, const Selection& selection, const Intention& intention) {
    for (std::size_t number = 0; number < module.hypotheses.size(); ++number) {
        const Variable* const sampled = sampled_variable(module, module.hypotheses[number]);
        const auto is_used = [&](std::size_t axiom) { return intention.uses[module.axioms[axiom].intention]; };
        if (sampled != nullptr && std::ranges::any_of(selection.kept[number].unserved, is_used)) {
            return fmt::format("the first values of {} give none, and the others were not tried",
                               in_quotes(sampled->name));
        }
    }
    return std::nullopt;
}

}  // namespace

Intentions::Intentions(const std::shared_ptr<const Source>& source, lts::Subject& subject, Options options,
                       Diagnostics& diagnostics)
    : options_(options) {
    Module module = read_module(source, subject, diagnostics);
    for (Axiom& axiom : module.axioms) {
        find_bounds(axiom, *module.vocabulary);
    }
    find_shapes(module);
    for (std::size_t axiom = 0; axiom < module.axioms.size(); ++axiom) {
        plan(module, axiom, diagnostics);
    }
    diagnostics.throw_if_errors();
    check_ending(module, options.negative, diagnostics);
    diagnostics.throw_if_errors();
    warn_of_unused_helpers(module, diagnostics);
    module_ = std::make_shared<const Module>(std::move(module));
}

Summary Intentions::generate(const Sink& sink, Budget& budget, Diagnostics& diagnostics) const {
    Selection selection = select_values(*module_, options_.seed, budget);
    warn_of_losses(*module_, selection, diagnostics);
    Chart chart(*module_, selection);
    Oracle oracle(*module_->vocabulary);
    Summary summary;
    Wish wish{.negative = options_.negative};
    for (std::size_t number = 0; wish.negative && number < module_->intentions.size(); ++number) {
        wish.all.insert(wish.all.end(), module_->intentions[number].is_helper ? 0 : 1, number);
    }
    for (std::size_t number = 0; number < module_->intentions.size(); ++number) {
        const Intention& intention = module_->intentions[number];
        if (intention.is_helper) {
            continue;
        }
        Yield yield{intention.name};
        wish.intentions = {number};
        Walk walk(*module_, chart, oracle, wish, budget, options_.cache_bytes);
        walk.run(
            [&](const Walk::Found& found) {
                ++(found.is_positive ? yield.positive : yield.negative);
                sink({intention.name, found.formula, found.text, found.is_positive});
                return true;
            },
            [&] {
                return fmt::format("{} tests of {}", format_count(yield.positive + yield.negative), yield.intention);
            });
        if (yield.positive + yield.negative == 0) {
            const std::string reason = why_no_value(*module_, selection, intention).value_or(walk.why_nothing());
            diagnostics.warning(intention.location, in_quotes(intention.name) + " yields no test",
                                why_no_formula(*module_, intention).value_or(reason));
        }
        wish.earlier.push_back(number);
        summary.prefixes += walk.prefixes();
        summary.yields.push_back(std::move(yield));
    }
    module_->vocabulary->warn_of_missing_numerals(diagnostics);
    return summary;
}

}  // namespace lockstep::testing::intentions
