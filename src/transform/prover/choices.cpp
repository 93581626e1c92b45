#include "transform/prover/choices.hpp"

#include <algorithm>

namespace lockstep::transform::prover {

std::optional<std::size_t> position_of(Variable variable, const Sentence& sentence) {
    const auto found = std::ranges::find(sentence.variables, variable, &std::pair<Variable, Sort>::first);
    return found == sentence.variables.end() ? std::nullopt : std::optional(found - sentence.variables.begin());
}

Choices::Id Choices::add(const Sentence& sentence, Literal holds, const Binding& binding) {
    Site& site = sites_.emplace_back(Site{&sentence, binding, always, 1, choices_.size()});
    std::vector<Literal> conditions{holds};
    for (const Variable variable : sentence.free) {
        conditions.push_back(universe_.exists(binding[variable]));
        site.depth = std::max(site.depth, depths_[binding[variable]] + 1);
    }
    site.is_needed = sat_.all_of(std::move(conditions));
    choices_.resize(site.first + sentence.variables.size(), {.site = &site, .escape = site.is_needed});
    for (Id id = site.first; id < choices_.size(); ++id) {
        offer_newer(id);
    }
    return site.first;
}

std::optional<Choices::Option> Choices::taken(Id id) const {
    const std::vector<Option>& options = choices_[id].options;
    const auto found = std::ranges::find_if(options, [&](const Option& one) { return sat_.is_true(one.is_taken); });
    return found == options.end() ? std::nullopt : std::optional(*found);
}

std::vector<Literal> Choices::confinement() const {
    std::vector<Literal> literals;
    for (const Choice& choice : choices_) {
        if (choice.escape != -always) {
            literals.push_back(-choice.escape);
        }
    }
    return literals;
}

std::vector<Choices::Id> Choices::blamed() const {
    std::vector<Id> ids;
    for (Id id = 0; id < choices_.size(); ++id) {
        if (choices_[id].escape != -always && sat_.is_blamed(-choices_[id].escape)) {
            ids.push_back(id);
        }
    }
    return ids;
}

void Choices::widen(std::span<const Id> ids) {
    bool has_offered = false;
    for (const Id id : ids) {
        has_offered |= offer_newer(id);
    }
    if (has_offered) {
        return;
    }
    // In every model one of them escapes. Taking the nearest, the search cannot pass a finite model by.
    give_element(std::ranges::min(ids, {}, [this](Id id) { return choices_[id].site->depth; }));
    for (Id id = 0; id < choices_.size(); ++id) {
        if (choices_[id].escape != -always && !sat_.is_true(-choices_[id].site->is_needed)) {
            offer_newer(id);
        }
    }
}

bool Choices::offer_newer(Id id) {
    Choice& choice = choices_[id];
    const Sort sort = choice.site->sentence->variables[id - choice.site->first].second;
    std::vector<Literal> clause{-choice.escape};
    for (; choice.offered < universe_.size(); ++choice.offered) {
        if (universe_.may_be(choice.offered, sort)) {
            clause.push_back(sat_.add_variable());
            sat_.add({-clause.back(), universe_.is_in(choice.offered, sort)});
            add_option(id, {choice.offered, clause.back()});
        }
    }
    const bool has_offered = clause.size() > 1;
    if (has_offered || choice.escape == choice.site->is_needed) {
        choice.escape = clause.emplace_back(sat_.add_variable());
        sat_.add(clause);
    }
    return has_offered;
}

void Choices::give_element(Id id) {
    Choice& choice = choices_[id];
    const Element element = universe_.add(choice.site->sentence->variables[id - choice.site->first].second);
    depths_.push_back(choice.site->depth);
    const Literal escape = std::exchange(choice.escape, -always);
    sat_.add({-escape, universe_.exists(element)});
    add_option(id, {element, universe_.exists(element)});
}

/// What an atom asks of one or two variables is said at once, which saves many rounds.
void Choices::add_option(Id id, Option option) {
    Site& site = *choices_[id].site;
    const Sentence& sentence = *site.sentence;
    const Variable chosen = sentence.variables[id - site.first].first;
    choices_[id].options.push_back(option);
    sat_.add({-option.is_taken, site.is_needed});
    site.binding[chosen] = option.element;
    for (const Atom& atom : sentence.atoms) {
        std::vector<Variable> others = atom.arguments;
        if (atom.kind == Atom::Kind::text || std::erase(others, chosen) == 0) {
            continue;
        }
        std::erase_if(others, [&](Variable other) { return !position_of(other, sentence); });
        if (others.empty()) {
            sat_.add({-option.is_taken, universe_.literal_of(atom, site.binding)});
        } else if (others.size() == 1) {
            for (const Option& other : choices_[site.first + *position_of(others[0], sentence)].options) {
                site.binding[others[0]] = other.element;
                sat_.add({-option.is_taken, -other.is_taken, universe_.literal_of(atom, site.binding)});
            }
        }
    }
}

}  // namespace lockstep::transform::prover
