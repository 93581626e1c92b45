#include "notations/poosl/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "explore/search.hpp"
#include "notations/poosl/stepper.hpp"
#include "notations/poosl/to_mcrl2.hpp"

namespace lockstep::poosl {
namespace {

constexpr std::uint64_t max_searched = 5'000'000;

/// The type under which properties and traces see a variable, or null if it holds values of several.
data::TypePtr type_of(const ValueSet& set, const data::TypePtr& strings) {
    static const auto integers = std::make_shared<const data::Type>(data::Type{"Integer", -max_integer, max_integer});
    if (set.has(Sort::boolean)) {
        return set.has(Sort::integer) || set.has(Sort::string) ? nullptr : data::boolean_type();
    }
    return !set.has(Sort::integer) ? strings : set.has(Sort::string) ? nullptr : integers;
}

class System final : public lts::System {
  public:
    System(Program program, Budget& budget) : program_(std::move(program)), layout_(program_), labels_(program_) {
        signature_.bits = layout_.bits;
        add_variables();
        add_rules();
        Machine machine(program_, layout_);
        machine.run(program_.start);
        const lts::StateView state = machine.state(signature_.width());
        initial_.assign(state.begin(), state.end());
        if (labels_.open_ended() != nullptr) {
            search_for_labels(budget);
        }
        signature_.labels = labels_.alphabet();
    }

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return initial_; }

    lts::Stepper stepper() const override {
        return make_stepper(program_, layout_, labels_, rules_, signature_.width());
    }

    std::vector<data::Value> values(lts::StateView state) const override {
        std::vector<data::Value> all;
        all.reserve(shown_.size());
        for (const Field& field : shown_) {
            const Value value = field.get(state.data());
            const Sort sort = sort_of(value);
            all.push_back(sort == Sort::integer  ? number(value)
                          : sort == Sort::string ? static_cast<data::Value>(string_index(value)) + 1
                                                 : static_cast<data::Value>(value == boolean(true)));
        }
        return all;
    }

  private:
    void add_variables() {
        std::map<std::string, std::size_t> uses;
        for (const Slot& slot : program_.slots) {
            uses[slot.name.text] += slot.role == Slot::Role::variable ? 1 : 0;
        }
        std::vector<std::string> names{"nil"};
        for (std::size_t i = 0; i < program_.syntax->strings.size(); ++i) {
            const std::string name = spell(string_at(i), program_.syntax->strings);
            names.push_back(uses[name] > 0 ? '"' + name + '"' : name);  // the bare name means the variable
        }
        const data::TypePtr strings = data::enumeration("String", std::move(names));
        for (std::size_t i = 0; i < program_.slots.size(); ++i) {
            const Slot& slot = program_.slots[i];
            if (const auto type = type_of(slot.values, strings); type && slot.role == Slot::Role::variable) {
                std::string name = slot.name.text;
                if (uses[name] > 1) {
                    name.insert(0, program_.processes[slot.process].name + "_");
                    std::ranges::replace(name, '.', '_');
                }
                signature_.variables.push_back({name, type, slot.name.location});
                shown_.push_back(layout_.slots[i]);
            }
        }
    }

    /// A rule is a message of one process that gives visible steps.
    void add_rules() {
        std::map<std::pair<Id, std::size_t>, lts::RuleId> ids;
        for (const Point& point : program_.points) {
            const Id process = program_.threads[point.thread].process;
            std::vector<lts::RuleId>& rules = rules_.emplace_back();
            for (const Edge& edge : point.edges) {
                const Gate* const gate = edge.message == nullptr ? nullptr : &program_.gates[edge.gate];
                if (gate == nullptr || !(gate->open || (edge.sends() && !gate->between.empty()))) {
                    rules.push_back(lts::no_rule);
                    continue;
                }
                const Statement& message = *edge.message;
                const auto [entry, added] = ids.try_emplace({process, message.location.begin}, ids.size());
                if (added) {
                    signature_.rules.push_back(
                        {fmt::format("{}.{}{}{}", program_.processes[process].name, message.port.text,
                                     edge.sends() ? '!' : '?', message.name.text),
                         message.location});
                }
                rules.push_back(entry->second);
            }
        }
    }

    void search_for_labels(Budget& budget) {
        for (explore::Search search(*this, budget); !search.complete(); search.advance()) {
            if (search.states() > max_searched) {
                throw InputError(labels_.open_ended()->name.location,
                                 "the values of this message are not all known after " + counted(max_searched, "state"),
                                 "they are computed, so every state must be searched for them; make the model smaller");
            }
        }
        labels_.complete();
    }

    Program program_;
    Layout layout_;
    Labels labels_;
    Rules rules_;
    lts::Signature signature_;
    std::vector<Field> shown_;  // for each variable of the signature
    lts::State initial_;
};

}  // namespace

notations::Model load(const std::string& path, Budget& budget, Diagnostics& diagnostics) {
    const std::shared_ptr<const Source> source = Source::from_file(path);
    const auto system = std::make_shared<const System>(compile(source, diagnostics), budget);
    return {.semantics = system, .system = system, .as_mcrl2 = [source, &diagnostics] {
                return to_mcrl2(source, diagnostics);
            }};
}

}  // namespace lockstep::poosl
