#include "motion/random/phrase.hpp"

#include <algorithm>

namespace lockstep::motion {
namespace {

void write(const Phrase& phrase, notations::RandomModel& model) {
    std::string_view rest = phrase.form;
    for (const Phrase& part : phrase.parts) {
        const std::size_t hole = std::min(rest.find("{}"), rest.size());
        model.text += rest.substr(0, hole);
        rest.remove_prefix(std::min(hole + 2, rest.size()));
        write(part, model);
    }
    model.text += rest;
    if (!phrase.construct.empty()) {
        model.productions.insert(phrase.construct);
    }
}

/// Each has one change, and the large changes come first.
std::vector<Phrase> simpler(const Phrase& phrase) {
    std::vector<Phrase> all;
    if (phrase.is_optional && !phrase.form.empty()) {
        all.emplace_back();
    }
    if (!phrase.simplest.empty() && phrase.form != phrase.simplest) {
        all.push_back({.form = phrase.simplest, .simplest = phrase.simplest});
        std::ranges::copy_if(phrase.parts, std::back_inserter(all),
                             [&](const Phrase& part) { return part.simplest == phrase.simplest; });
    }
    for (std::size_t i = 0; i < phrase.parts.size(); ++i) {
        for (Phrase& other : simpler(phrase.parts[i])) {
            all.emplace_back(phrase).parts[i] = std::move(other);
        }
    }
    return all;
}

}  // namespace

notations::RandomModel as_model(const Phrase& whole) {
    notations::RandomModel model;
    write(whole, model);
    model.simplified = [whole] {
        std::vector<notations::RandomModel> all;
        std::ranges::transform(simpler(whole), std::back_inserter(all), as_model);
        return all;
    };
    return model;
}

}  // namespace lockstep::motion
