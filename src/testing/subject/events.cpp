#include "testing/subject/events.hpp"

#include <fmt/core.h>

#include <map>
#include <ranges>

#include "base/budget.hpp"
#include "lts/label_parts.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::testing {
namespace {

using data::TypePtr;
using lts::LabelId;

/// One parameter of one event.
struct Column {
    std::string name;
    std::vector<std::string_view> spellings;
    TypePtr declared;
    std::optional<Sorts::SortId> sort;
    std::size_t leader = 0;  // an earlier column with which it shares a value, or else itself
};

/// The types of the parameters of each action, by its name.
std::map<std::string, std::vector<TypePtr>, std::less<>> declared_types(const notations::Model& model) {
    std::map<std::string, std::vector<TypePtr>, std::less<>> all;
    for (const kernel::Action& action :
         model.kernel ? std::span(model.kernel->actions) : std::span<const kernel::Action>()) {
        all[action.name] = action.parameters;
    }
    for (std::size_t i = 0; model.chart && i < model.chart->events.size(); ++i) {
        const machine::Event& event = model.chart->events[i];
        if (event.role != machine::Event::Role::internal) {  // the kernel has its data as scalars
            std::ranges::copy(event.data, all.at(event.name).begin() + event.indices.size());
        }
    }
    return all;
}

class Inference {
  public:
    Inference(const notations::Model& model, const equivalence::JointLabels& labels, Sorts& sorts)
        : model_(model), labels_(labels), sorts_(sorts), first_column_(labels.alphabet.size()) {}

    Events run() {
        events_.calls.resize(labels_.alphabet.size());
        for (const lts::Direction direction : {lts::Direction::input, lts::Direction::output}) {
            collect(direction);
        }
        note_declarations();
        std::ranges::for_each(columns_, [&](Column& column) { column.sort = known_sort(column); });
        add_sorts();
        for (LabelId label = 1; label < labels_.alphabet.size(); ++label) {
            checkpoint();
            lts::Subject::Call& call = events_.calls[label];
            std::vector<Sorts::SortId>& parameters = events(labels_.directions[label])[call.event].parameters;
            for (std::size_t i = 0; const std::string_view argument : parts_of(label).arguments) {
                parameters[i] = columns_[first_column_[label] + i].sort.value();
                call.arguments.push_back(sorts_.read(parameters[i++], argument).value());
            }
        }
        return std::move(events_);
    }

  private:
    lts::Application parts_of(LabelId label) const {
        return lts::split_application(lts::unmarked(labels_.alphabet[label]));
    }

    std::vector<lts::Subject::Event>& events(lts::Direction direction) {
        return direction == lts::Direction::input ? events_.inputs : events_.outputs;
    }

    void collect(lts::Direction direction) {
        std::map<std::pair<std::string_view, std::size_t>, LabelId> first_labels;
        for (LabelId label = 0; label < labels_.alphabet.size(); ++label) {
            checkpoint();
            if (labels_.directions[label] != direction) {
                continue;
            }
            const auto [name, arguments] = parts_of(label);
            const LabelId first = first_labels.try_emplace({name, arguments.size()}, label).first->second;
            events_.calls[label].event = first == label ? events(direction).size() : events_.calls[first].event;
            first_column_[label] = first == label ? columns_.size() : first_column_[first];
            if (first == label) {
                events(direction).push_back({std::string(name), std::vector<Sorts::SortId>(arguments.size())});
            }
            for (std::size_t i = 0; i < arguments.size(); ++i) {
                if (first == label) {
                    columns_.push_back({.name = fmt::format("{}_{}", name, i + 1), .leader = columns_.size()});
                }
                columns_[first_column_[label] + i].spellings.push_back(arguments[i]);
            }
        }
    }

    void note_declarations() {
        const auto declared = declared_types(model_);
        const lts::Alphabet& original = model_.system->signature().labels;
        for (LabelId label = 0; !declared.empty() && label < original.size(); ++label) {
            checkpoint();
            const LabelId joint = labels_.of_model.front()[label];
            const auto types = declared.find(lts::split_application(original[label].text).name);
            if (types != declared.end() && types->second.size() == parts_of(joint).arguments.size()) {
                for (std::size_t i = first_column_[joint]; const TypePtr& type : types->second) {
                    columns_[i++].declared = type;
                }
            }
        }
    }

    std::optional<Sorts::SortId> known_sort(const Column& column) {
        const auto fits = [&](const TypePtr& type) {
            const Sorts::SortId sort = sorts_.of(type);
            return std::ranges::all_of(column.spellings,
                                       [&](std::string_view text) { return sorts_.read(sort, text).has_value(); });
        };
        for (const TypePtr& type : {column.declared, data::boolean_type()}) {
            if (type && fits(type)) {
                return sorts_.of(type);
            }
        }
        TypePtr found;
        for (const data::Variable& variable : model_.system->signature().variables) {
            checkpoint();
            const TypePtr& type = variable.type;
            if (type != found && std::ranges::count(type->names, column.spellings.front()) > 0 && fits(type)) {
                if (std::exchange(found, type)) {
                    return std::nullopt;
                }
            }
        }
        return found ? std::optional(sorts_.of(found)) : std::nullopt;
    }

    std::size_t leader_of(std::size_t column) {
        while (columns_[column].leader != column) {
            column = columns_[column].leader = columns_[columns_[column].leader].leader;
        }
        return column;
    }

    void add_sorts() {
        absl::flat_hash_map<std::string, std::size_t> first_with;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            for (const std::string_view text : columns_[i].spellings) {
                checkpoint();
                if (!columns_[i].sort && !numeral_in(text)) {
                    const std::size_t other = leader_of(first_with.try_emplace(lts::label_key(text), i).first->second);
                    const std::size_t own = leader_of(i);
                    columns_[std::max(other, own)].leader = std::min(other, own);
                }
            }
        }
        std::vector<std::vector<std::string>> values(columns_.size());
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            std::vector<std::string>& shared = values[leader_of(i)];
            shared.insert(shared.end(), columns_[i].spellings.begin(), columns_[i].spellings.end());
        }
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (Column& column = columns_[i]; !column.sort) {
                column.sort =
                    leader_of(i) == i ? sorts_.add(column.name, std::move(values[i])) : columns_[leader_of(i)].sort;
            }
        }
    }

    const notations::Model& model_;
    const equivalence::JointLabels& labels_;
    Sorts& sorts_;
    std::vector<std::size_t> first_column_;  // of each label's event
    std::vector<Column> columns_;
    Events events_;
};

}  // namespace

Events events_of(const notations::Model& model, const equivalence::JointLabels& labels, Sorts& sorts) {
    return Inference(model, labels, sorts).run();
}

}  // namespace lockstep::testing
