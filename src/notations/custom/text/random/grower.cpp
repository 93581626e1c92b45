#include "notations/custom/text/random/grower.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::custom::text {
namespace {

constexpr std::size_t tries_per_seed = 40;
constexpr std::size_t tries_per_change = 12;
constexpr std::size_t draws_for_novelty = 10;
constexpr std::size_t most_wild_changes = 6;

/// In phrases. A larger one is not drawn again as a whole, and a model does not grow past the other.
constexpr std::size_t small_phrase = 12;
constexpr std::size_t large_model = 2 * Drafter::max_size;

/// Trials share their terms, which saves setting up a store for each, until this room is half used.
constexpr std::size_t most_cells = 1 << 20;

/// Options for the odds, which know them by their addresses.
enum Remedy : std::uint8_t { rename, replace, remove, enliven };
constexpr std::array remedies{rename, replace, remove, enliven};

/// The phrases of a model that stand for one item.
struct Sites {
    const Item* item;
    std::vector<std::size_t> places;
};

template <class Wanted>
std::vector<Sites> sites_in(const Outline& outline, const Wanted& wanted) {
    std::vector<Sites> all;
    for (std::size_t at = 0; at < outline.size(); ++at) {
        if (outline[at].item->has_value && wanted(at)) {
            const auto sites = std::ranges::find(all, outline[at].item, &Sites::item);
            (sites != all.end() ? *sites : all.emplace_back(Sites{outline[at].item})).places.push_back(at);
        }
    }
    return all;
}

template <class Wanted>
std::vector<Phrase*> phrases_in(Phrase& whole, const Wanted& wanted) {
    std::vector<Phrase*> found;
    const Outline outline(whole);
    for (std::size_t at = 0; at < outline.size(); ++at) {
        if (std::invoke(wanted, outline[at])) {
            found.push_back(&outline[at]);
        }
    }
    return found;
}

std::size_t productions_in(Phrase& model) {
    std::set<const Production*> productions;
    for (const Phrase* phrase : phrases_in(model, &Phrase::production)) {
        productions.insert(phrase->production);
    }
    return productions.size();
}

/// How many productions a model has, and how many pairs of an item and what its names refer to.
std::size_t variety_of(const Outline& outline, const Namer& namer, const Odds& odds) {
    std::set<std::pair<const void*, const void*>> features;
    for (std::size_t at = 0; at < outline.size(); ++at) {
        const Phrase& phrase = outline[at];
        features.emplace(phrase.production, nullptr);
        if (phrase.is_name()) {
            features.emplace(phrase.item, namer.seems_to_declare(*phrase.item, odds) ? nullptr : phrase.source);
        }
    }
    return features.size();
}

}  // namespace

Grower::Draft Grower::judged(Phrase model) {
    poll_current_budget();
    if (!terms_ || terms_->cells() > most_cells / 2) {
        terms_ = std::make_unique<rules::Terms>(most_cells);
    }
    workshop_.namer.fill(model, odds_, random_);
    Trial trial = try_model(*workshop_.language, workshop_.tables, workshop_.printer.print(model), *terms_);
    const Outline outline(model);
    for (const Trial::Complaint& complaint : trial.complaints) {
        const std::vector<Phrase*> names = phrases_in(outline[complaint.phrase], &Phrase::is_name);
        if (!names.empty() &&
            (names.size() == 1 || outline.after(complaint.phrase) - complaint.phrase <= small_phrase) &&
            names.front()->standing == Phrase::Standing::on_trial && !std::exchange(names.front()->is_blamed, true)) {
            odds_.note(names.front()->item, names.front()->source, false);
        }
    }
    const std::size_t variety = variety_of(outline, workshop_.namer, odds_);
    return {std::move(model), std::move(trial), variety};
}

void Grower::settle(Phrase& model, bool is_valid, bool is_livelier, bool is_gain) {
    for (Phrase* phrase :
         phrases_in(model, [](const Phrase& one) { return one.standing == Phrase::Standing::on_trial; })) {
        phrase->standing = is_livelier ? Phrase::Standing::lively : Phrase::Standing::idle;
        if (phrase->production != nullptr) {
            odds_.note(phrase->item, phrase->production, is_gain);
        } else if (phrase->source != nullptr && is_valid) {
            odds_.note(phrase->item, phrase->source, true);
        }
    }
}

Phrase& Grower::insert_into(Phrase& list, int depth) {
    const std::size_t place = random_.percent(50) ? list.parts.size() : random_.below(list.parts.size() + 1);
    return *list.parts.insert(list.parts.begin() + static_cast<std::ptrdiff_t>(place),
                              draw(list.item->parts.front(), depth));
}

/// What was there may become a part of the new phrase.
void Grower::redraw(Phrase& phrase, int depth) {
    Phrase old = std::exchange(phrase, draw(*phrase.item, depth));
    const std::vector<Phrase*> holes = phrases_in(phrase, [&](const Phrase& part) {
        return &part != &phrase && part.production != nullptr && old.production != nullptr &&
               part.item->sort == old.item->sort;
    });
    if (!holes.empty() && random_.percent(70)) {
        Phrase& hole = *random_.pick(holes);
        old.item = hole.item;
        hole = std::move(old);
    }
}

/// Returns the option that it took: a remedy, or the item of a list that gets a new element.
const void* Grower::mend(Phrase& model, std::size_t complaint, bool may_undo) {
    const Outline outline(model);
    const std::vector<Phrase*> names = phrases_in(outline[complaint], &Phrase::is_name);
    const std::size_t optional = outline.optional_around(complaint);
    const std::vector<Sites> lists = sites_in(outline, [&](std::size_t at) {
        return outline[at].can_grow() && workshop_.drafter.can_draw(outline[at].item->parts.front());
    });
    std::size_t sort = complaint;
    while (sort != 0 && (outline[sort].production == nullptr || (may_undo && random_.percent(20)))) {
        sort = outline.parent(sort);
    }
    const bool is_operand = sort != 0 && outline[outline.parent(sort)].item->kind != Item::Kind::repeat;
    const auto weight = [&](const void* option) {
        const std::uint64_t rate = odds_.rate(outline[complaint].item, option);
        return rate * rate;
    };
    std::vector<std::uint64_t> weights{names.empty() ? 0 : 4 * weight(&remedies[rename]),
                                       may_undo || is_operand ? weight(&remedies[replace]) : 1,
                                       may_undo && optional != 0 ? weight(&remedies[remove]) : 0};
    std::ranges::transform(lists, std::back_inserter(weights), [&](const Sites& list) { return weight(list.item); });

    const std::size_t picked = pick_weighted(weights, random_);
    if (picked == rename) {
        Phrase& name = *random_.pick(names);
        name = {name.item};
    } else if (picked == replace) {
        outline[sort] = draw(*outline[sort].item, static_cast<int>(random_.below(2)));
    } else if (picked == remove) {
        outline.erase(optional);
    } else {
        // What is missing is often a declaration of the name, or a definition for it.
        const Sites& list = lists[picked - enliven];
        const std::string name = names.empty() ? "" : names.front()->text;
        const std::vector<Phrase*> holes =
            phrases_in(insert_into(outline[random_.pick(list.places)], 1), &Phrase::is_name);
        if (!holes.empty() && complaint != 0) {
            (random_.percent(75) ? holes.front() : random_.pick(holes))->text = name;
        }
        return list.item;
    }
    return &remedies[picked];
}

bool Grower::repair(Draft& draft, std::size_t tries) {
    for (std::size_t done = 0; !draft.trial.complaints.empty() && done < tries; ++done) {
        Phrase model = draft.model;
        const Trial::Complaint complaint = random_.pick(draft.trial.complaints);
        const Item* place = Outline(model)[complaint.phrase].item;
        const void* option = mend(model, complaint.phrase, 3 * done >= 2 * tries_per_change);
        Draft next = judged(std::move(model));
        const std::vector<Trial::Complaint>& left = next.trial.complaints;
        const std::size_t before = draft.trial.complaints.size();

        // A new element that meets the complaint is progress, even if it brings a few of its own.
        const bool is_addition = std::ranges::none_of(remedies, [&](const Remedy& one) { return &one == option; });
        const bool has_helped = is_addition
                                    ? std::ranges::count(left, complaint.message, &Trial::Complaint::message) == 0 &&
                                          left.size() <= before + 1
                                    : left.size() < before;
        odds_.note(place, option, has_helped);
        if (has_helped || (!is_addition && left.size() == before)) {
            draft = std::move(next);
        }
    }
    if (!draft.trial.complaints.empty()) {
        last_complaint_ = draft.trial.complaints.front().message;
    }
    return draft.trial.complaints.empty();
}

std::optional<Phrase> Grower::sow(std::size_t tries) {
    std::optional<Phrase> wild;
    for (std::size_t round = 0, wild_ones = 0; round * tries_per_seed < tries && wild_ones < most_wild_changes;
         ++round) {
        Draft draft = judged(draw(workshop_.drafter.start(), static_cast<int>(round % 3)));
        if (repair(draft, tries_per_seed)) {
            settle(draft.model, true, true, true);
            if (!draft.trial.is_wild) {
                return std::move(draft.model);
            }
            wild = std::move(draft.model);
            ++wild_ones;
        }
    }
    return wild;
}

/// Returns the item at which it changed something, if there is any.
const Item* Grower::change(Phrase& model, Aim aim) {
    const Outline outline(model);
    const std::vector<Sites> all = sites_in(outline, [&](std::size_t at) {
        const Phrase& phrase = outline[at];
        return phrase.is_list() ? phrase.can_grow() && workshop_.drafter.can_draw(phrase.item->parts.front())
                                : outline.after(at) - at <= small_phrase || phrase.production != nullptr;
    });
    if (all.empty() || outline.size() > large_model) {
        return nullptr;
    }
    std::vector<std::uint64_t> weights;
    weights.reserve(all.size());
    const auto is_empty = [&](std::size_t at) { return outline[at].parts.empty(); };
    const auto is_lively = [&](std::size_t at) { return outline[at].standing == Phrase::Standing::lively; };
    for (const Sites& sites : all) {
        const std::uint64_t kind = !outline[sites.places.front()].is_list()      ? 1
                                   : std::ranges::all_of(sites.places, is_empty) ? 8
                                                                                 : 3;
        weights.push_back(kind * (std::ranges::any_of(sites.places, is_lively) ? 2 : 1) *
                          (aim == Aim::variety ? 1 : 2 + odds_.rate(sites.item, &remedies[enliven])));
    }
    const Sites& sites = all[pick_weighted(weights, random_)];
    weights.clear();
    std::ranges::transform(sites.places, std::back_inserter(weights),
                           [&](std::size_t at) { return is_lively(at) ? 6 : 1; });
    Phrase& phrase = outline[sites.places[pick_weighted(weights, random_)]];
    const int depth = static_cast<int>(random_.between(1, 2));
    if (phrase.is_list()) {
        insert_into(phrase, depth);
    } else {
        redraw(phrase, depth);
    }
    return sites.item;
}

/// Drawing is cheap next to a trial, so for variety it draws until it has a production that the model lacks.
const Item* Grower::change(Phrase& model, Phrase& changed, Aim aim) {
    const std::size_t known = productions_in(model);
    for (std::size_t draws = aim == Aim::variety ? draws_for_novelty : 1;;) {
        changed = model;
        const Item* place = change(changed, aim);
        if (--draws == 0 || place == nullptr || productions_in(changed) > known) {
            return place;
        }
    }
}

Phrase Grower::grow(Phrase model, std::size_t changes, std::size_t states) {
    Draft best = judged(std::move(model));
    for (std::size_t wild_ones = 0; changes > 0 && wild_ones < most_wild_changes; --changes) {
        const Aim aim = random_.percent(best.trial.states < 3 ? 10 : 50) ? Aim::variety : Aim::life;
        Phrase changed;
        const Item* place = change(best.model, changed, aim);
        if (place == nullptr || (!best.trial.is_wild && best.trial.states >= states)) {
            break;
        }
        Draft draft = judged(std::move(changed));
        const bool is_valid = repair(draft, tries_per_change);
        const bool is_livelier = !draft.trial.is_wild && draft.trial.liveliness > best.trial.liveliness;
        const bool is_harmless = is_valid && !draft.trial.is_wild && draft.trial.liveliness >= best.trial.liveliness;
        const bool is_gain = is_livelier || (is_harmless && draft.variety > best.variety);
        odds_.note(place, &remedies[enliven], is_livelier);
        settle(draft.model, is_valid, is_livelier, is_gain);
        if (draft.trial.is_wild) {
            // A few are let through, so that larger models are tried too, and faults in the rules come to light.
            if (random_.percent(3)) {
                return std::move(draft.model);
            }
            ++wild_ones;
        } else if (is_gain || (is_valid && best.trial.is_wild) ||
                   (is_harmless && draft.variety == best.variety && random_.percent(5))) {
            // An idle change may be what a later one builds on, but many of them leave little that runs.
            best = std::move(draft);
        }
    }
    return std::move(best.model);
}

}  // namespace lockstep::custom::text
