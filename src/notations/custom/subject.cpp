#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "notations/custom/derivations.hpp"
#include "notations/custom/load.hpp"

namespace lockstep::custom {
namespace {

using rules::Term;

/// A sort that is not finite may have so many rounds without a value in a row.
constexpr std::int64_t most_empty_rounds = 1000;

/// A model, seen through what its language binds to the parameters of SATEL. Values and states are terms.
class ComposedSubject final : public lts::Subject {
  public:
    explicit ComposedSubject(std::unique_ptr<Instance> model)
        : model_(std::move(model)),
          terms_(model_->terms),
          holes_(*model_->language().satel),
          machine_(model_->apply(holes_.machine, {})),
          algebra_(model_->apply(holes_.algebra, {})) {
        for (const Term row : terms_.elements(model_->apply(holes_.sorts, {algebra_}))) {
            add_sort(row);
        }
        for (const Term row : terms_.elements(model_->apply(holes_.operations, {algebra_}))) {
            operations_.push_back(terms_.child(row, 0));
            signature_.operations.push_back({name_in(row), sorts_of(terms_.child(row, 2), holes_.operations),
                                             sort_of(terms_.child(row, 3), holes_.operations)});
        }
        inputs_ = read_events(holes_.inputs, signature_.inputs);
        for (const Term output : read_events(holes_.outputs, signature_.outputs)) {
            outputs_.try_emplace(output, outputs_.size());
        }
    }

    const Signature& signature() const override { return signature_; }

    std::optional<Value> value(SortId sort, std::size_t place) override {
        Listing& listing = sorts_[sort];
        for (std::int64_t empty = 0; place >= listing.values.size() && !listing.has_ended;) {
            const Term round = model_->apply(holes_.values, {algebra_, listing.sort, terms_.number(listing.rounds++)});
            std::ranges::copy(terms_.elements(round), std::back_inserter(listing.values));
            listing.has_ended = round == rules::Terms::nil && signature_.sorts[sort].is_finite;
            empty = round == rules::Terms::nil ? empty + 1 : 0;
            if (empty > most_empty_rounds) {
                model_->reject(holes_.values,
                               fmt::format("the sort {} has no new value in {}", in_quotes(signature_.sorts[sort].name),
                                           counted(most_empty_rounds, "round")),
                               "if it has no more, 'sorts' must call it finite");
            }
        }
        return place < listing.values.size() ? std::optional<Value>(listing.values[place]) : std::nullopt;
    }

    std::optional<Value> numeral(SortId sort, std::int64_t number) override {
        const rules::Answers answers =
            model_->solve(holes_.numeral, {algebra_, sorts_[sort].sort, terms_.number(number)});
        if (answers.count > 1) {
            model_->reject(holes_.numeral, fmt::format("the numeral {} has several values", number), "give it one");
        }
        return answers.count == 0 ? std::nullopt : std::optional<Value>(answers.cells.front());
    }

    std::string spell(SortId /*sort*/, Value value) override {
        const std::string& text = terms_.text_of(model_->apply(holes_.spelling, {static_cast<Term>(value)}));
        if (text.empty() || printable(text) != text) {
            model_->reject(holes_.spelling, in_quotes(text) + " cannot be the spelling of a value",
                           "it must be one line that is not empty");
        }
        return text;
    }

    std::optional<Value> apply(std::size_t operation, std::span<const Value> arguments) override {
        return model_->apply(holes_.apply, {algebra_, operations_[operation], list_of(arguments)});
    }

    std::vector<Reaction> start() override { return {{.target = model_->apply(holes_.start, {machine_})}}; }

    std::vector<Reaction> step(State state, const Call& input) override {
        std::vector<Reaction> reactions;
        for (const auto& [outputs, target] : answers_to(state, input)) {
            Reaction& reaction = reactions.emplace_back(Reaction{.target = target});
            for (const Term output : terms_.elements(outputs)) {
                reaction.outputs.push_back(output_of(output));
            }
        }
        return reactions;
    }

    std::vector<std::uint64_t> ways(State state, const Call& input) override {
        std::map<std::pair<Term, Term>, std::uint64_t> way_to;
        for (const auto& why : model_->derive(
                 holes_.oracle, {static_cast<Term>(state), inputs_[input.event], list_of(input.arguments)})) {
            way_to[{why->outputs[0], why->outputs[1]}] = way_of(*why, *model_);
        }
        std::vector<std::uint64_t> all;
        for (const std::pair<Term, Term>& answer : answers_to(state, input)) {
            all.push_back(way_to.at(answer));
        }
        return all;
    }

  private:
    struct Listing {
        Term sort = 0;
        std::vector<Term> values;
        std::int64_t rounds = 0;
        bool has_ended = false;
    };

    const std::string& name_in(Term row) const { return terms_.text_of(terms_.child(row, 1)); }

    Term list_of(std::span<const Value> values) { return terms_.list(std::vector<Term>(values.begin(), values.end())); }

    void add_sort(Term row) {
        const SortId sort = sorts_.size();
        sorts_.push_back({terms_.child(row, 0)});
        signature_.sorts.push_back({name_in(row), Sort::Kind::other, terms_.child(row, 2) == rules::Terms::yes});
        if (numeral(sort, 0) || numeral(sort, 1)) {
            signature_.sorts[sort].kind = Sort::Kind::number;
        } else if (signature_.sorts[sort].is_finite && value(sort, 1) && !value(sort, 2) &&
                   std::set{spell(sort, *value(sort, 0)), spell(sort, *value(sort, 1))} ==
                       std::set<std::string>{"false", "true"}) {
            signature_.sorts[sort].kind = Sort::Kind::boolean;
        }
    }

    SortId sort_of(Term sort, rules::DefinitionId user) const {
        const auto found = std::ranges::find(sorts_, sort, &Listing::sort);
        if (found == sorts_.end()) {
            model_->reject(user, fmt::format("{} is not among the sorts of the model", shown(sort)),
                           "add it to what SATEL's 'sorts' gives");
        }
        return found - sorts_.begin();
    }

    std::vector<SortId> sorts_of(Term list, rules::DefinitionId user) const {
        std::vector<SortId> sorts;
        for (const Term sort : terms_.elements(list)) {
            sorts.push_back(sort_of(sort, user));
        }
        return sorts;
    }

    std::vector<Term> read_events(rules::DefinitionId listing, std::vector<Event>& events) {
        std::vector<Term> all;
        std::set<Term> seen;
        for (const Term row : terms_.elements(model_->apply(listing, {machine_}))) {
            all.push_back(terms_.child(row, 0));
            events.push_back({name_in(row), sorts_of(terms_.child(row, 2), listing)});
            if (!seen.insert(all.back()).second) {
                model_->reject(listing, shown(all.back()) + " is listed twice", "list each event once");
            }
        }
        return all;
    }

    std::vector<std::pair<Term, Term>> answers_to(State state, const Call& input) {
        const rules::Answers answers =
            model_->solve(holes_.oracle, {static_cast<Term>(state), inputs_[input.event], list_of(input.arguments)});
        std::vector<std::pair<Term, Term>> pairs;
        pairs.reserve(answers.count);
        for (std::size_t row = 0; row < answers.count; ++row) {
            pairs.emplace_back(answers[row][0], answers[row][1]);
        }
        std::ranges::sort(pairs, [&](const auto& a, const auto& b) {
            return (a.first != b.first ? terms_.compare(a.first, b.first) : terms_.compare(a.second, b.second)) < 0;
        });
        return pairs;
    }

    Call output_of(Term pair) const {
        const auto event = outputs_.find(terms_.child(pair, 0));
        const std::vector<Term> arguments = terms_.elements(terms_.child(pair, 1));
        if (event == outputs_.end() || arguments.size() != signature_.outputs[event->second].parameters.size()) {
            model_->reject(holes_.oracle, fmt::format("{} is not an output of the model", shown(pair)),
                           "SATEL's 'outputs' must list it, with a sort for each argument");
        }
        return {event->second, {arguments.begin(), arguments.end()}};
    }

    std::string shown(Term term) const { return in_quotes(terms_.show(term, model_->language().program, 60)); }

    std::unique_ptr<Instance> model_;
    rules::Terms& terms_;
    const SatelBinding& holes_;
    Term machine_;
    Term algebra_;
    Signature signature_;
    std::vector<Listing> sorts_;
    std::vector<Term> operations_;
    std::vector<Term> inputs_;
    absl::flat_hash_map<Term, std::size_t> outputs_;
};

}  // namespace

std::unique_ptr<lts::Subject> load_subject(const std::shared_ptr<const Language>& language, const std::string& path,
                                           Budget& budget, Diagnostics& diagnostics) {
    return std::make_unique<ComposedSubject>(std::make_unique<Instance>(language, path, budget, diagnostics));
}

}  // namespace lockstep::custom
