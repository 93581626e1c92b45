#include "notations/custom/variables.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::custom {

Variables::Variables(Instance& instance) : instance_(instance) {
    const std::optional<rules::DefinitionId> listing = instance.language().behaviour.variables;
    if (!listing) {
        return;
    }
    std::set<rules::Term> seen;
    for (const rules::Term pair : instance.terms.elements(instance.apply(*listing, {}))) {
        names_.push_back(instance.terms.child(pair, 0));
        const std::string& name = instance.terms.text_of(names_.back());
        if (!seen.insert(names_.back()).second) {
            instance.reject(*listing, fmt::format("the model has two variables called {}", in_quotes(name)),
                            "list each once, or rule this out with a static check", name);
        }
        data::TypePtr& type = types_[instance.terms.child(pair, 1)];
        type = type ? type : type_of(instance.terms.child(pair, 1), name);
        all_.push_back({name, type});
    }
}

data::TypePtr Variables::type_of(rules::Term domain, const std::string& name) {
    const rules::Terms& terms = instance_.terms;
    if (terms.symbol_of(domain) == known::booleans) {
        return data::boolean_type();
    }
    if (terms.symbol_of(domain) == known::integers) {
        const std::int64_t low = terms.number_of(terms.child(domain, 0));
        if (const std::int64_t high = terms.number_of(terms.child(domain, 1)); low <= high) {
            return data::integer_type(low, high);
        }
    } else if (terms.child(domain, 0) != rules::Terms::nil) {
        std::vector<std::string> words;
        for (const rules::Term word : terms.elements(terms.child(domain, 0))) {
            words.push_back(terms.text_of(word));
        }
        return data::enumeration("value of " + name, std::move(words));
    }
    instance_.reject(*instance_.language().behaviour.variables,
                     fmt::format("the domain of {} is empty", in_quotes(name)), "give it at least one value");
}

const std::string& Variables::text(rules::Term state, std::size_t variable, Instance::By by) {
    return instance_.terms.text_of(
        instance_.apply(*instance_.language().behaviour.value, {state, names_[variable]}, by));
}

data::Value Variables::value(rules::Term state, std::size_t variable, Instance::By by) {
    const rules::Term text = instance_.apply(*instance_.language().behaviour.value, {state, names_[variable]}, by);
    const std::pair key{all_[variable].type.get(), text};
    if (const auto known = values_.find(key); known != values_.end()) {
        return known->second;
    }
    return values_[key] = read(instance_.terms.text_of(text), all_[variable]);
}

data::Value Variables::read(const std::string& text, const data::Variable& variable) const {
    const data::Type& type = *variable.type;
    if (data::Value number = 0; type.is_integer() && absl::SimpleAtoi(text, &number)) {
        if (!type.contains(number)) {
            throw Stopped(fmt::format("where {} is {}, beyond the {}..{} that properties can speak of",
                                      in_quotes(variable.name), number, type.low, type.high));
        }
        return number;
    }
    if (const auto word = std::ranges::find(type.names, text); word != type.names.end()) {
        return word - type.names.begin();
    }
    instance_.reject(*instance_.language().behaviour.value,
                     fmt::format("{} is not in the domain of {}", in_quotes(text), in_quotes(variable.name)),
                     type.is_integer() ? "it has numbers" : "it has " + listed(type.names, "and"));
}

}  // namespace lockstep::custom
