#include "notations/custom/text/random/random_models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/custom/text/random/grower.hpp"
#include "notations/custom/text/random/simpler.hpp"

namespace lockstep::custom {
namespace {

using text::Phrase;

/// The odds are learnt once, on models from a seed of their own. Each draw starts from a copy.
constexpr std::size_t practice_models = 6;
constexpr std::size_t tries_for_first_model = 10'000;
constexpr std::size_t tries_for_later_model = 200;
constexpr std::size_t most_changes = 300;
constexpr std::size_t enough_states = 32;

class Nursery : public std::enable_shared_from_this<Nursery> {
  public:
    explicit Nursery(const std::shared_ptr<const Language>& language) : workshop_(language) {
        std::map<std::string, std::size_t> uses;
        for (const Nonterminal& sort : language->grammar.sorts) {
            for (const Production& production : sort.productions) {
                if (production.constructor) {
                    const std::string& name = language->program.constructor(*production.constructor).name;
                    const std::size_t use = ++uses[name];
                    names_[&production] = productions.emplace_back(use == 1 ? name : fmt::format("{} ({})", name, use));
                }
            }
        }
    }

    notations::RandomModel draw(Random& random) {
        const Phrase& fallback = first_ ? *first_ : practise();
        text::Odds odds = odds_;
        text::Grower grower(workshop_, odds, random);
        Phrase seed = grower.sow(tries_for_later_model).value_or(fallback);
        const std::size_t changes = random.between(most_changes / 5, most_changes);
        return offered(std::make_shared<const Phrase>(grower.grow(std::move(seed), changes, enough_states)),
                       [](Phrase&) {});
    }

    std::vector<std::string> productions;

  private:
    const Phrase& practise() {
        if (!workshop_.drafter.can_draw(workshop_.drafter.start())) {
            throw Stopped("because the smallest model of this grammar has more than " +
                          counted(text::Drafter::max_size, "part"));
        }
        Random random(UINT64_MAX);
        text::Grower grower(workshop_, odds_, random);
        std::optional<Phrase> first = grower.sow(tries_for_first_model);
        if (!first) {
            throw Stopped(fmt::format("because none of {} drawn passed the checks (the last complaint: {})",
                                      counted(tries_for_first_model, "model"), grower.last_complaint()));
        }
        for (std::size_t round = 0; round < practice_models; ++round) {
            grower.grow(*first, most_changes, enough_states);
        }
        return first_.emplace(std::move(*first));
    }

    notations::RandomModel offered(const std::shared_ptr<const Phrase>& original, const text::Edit& edit) const {
        Phrase model = *original;
        edit(model);
        notations::RandomModel result{workshop_.printer.print(model).text};
        const text::Outline outline(model);
        for (std::size_t at = 0; at < outline.size(); ++at) {
            if (const auto name = names_.find(outline[at].production); name != names_.end()) {
                result.productions.insert(name->second);
            }
        }
        result.simplified = [self = shared_from_this(), original, edit] { return self->simplified(*original, edit); };
        return result;
    }

    /// They share one tree, since there are about as many of them as it has phrases.
    std::vector<notations::RandomModel> simplified(Phrase model, const text::Edit& edit) const {
        edit(model);
        const auto shared = std::make_shared<const Phrase>(model);
        std::vector<notations::RandomModel> all;
        std::set<std::string> seen;
        for (const text::Edit& next : text::simplifications(text::Outline(model))) {
            poll_current_budget();
            if (!seen.insert(all.emplace_back(offered(shared, next)).text).second) {
                all.pop_back();
            }
        }
        return all;
    }

    text::Workshop workshop_;
    std::map<const Production*, std::string> names_;
    text::Odds odds_;
    std::optional<Phrase> first_;
};

}  // namespace

notations::RandomNotation random_notation(const std::shared_ptr<const Language>& language) {
    if (language->abstract_syntax) {
        throw InputError(language->location, "--random is not supported for a language with a metamodel",
                         "random models are drawn from a grammar; give crosscheck a model of your own");
    }
    const auto nursery = std::make_shared<Nursery>(language);
    return {language->extensions.empty() ? ".model" : language->extensions.front(),
            [nursery](Random& random) { return nursery->draw(random); }, language, nursery->productions};
}

}  // namespace lockstep::custom
