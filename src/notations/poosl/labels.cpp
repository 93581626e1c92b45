#include "notations/poosl/labels.hpp"

#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/poosl/value_sets.hpp"

namespace lockstep::poosl {
namespace {

constexpr std::size_t max_labels = 100'000;
constexpr std::size_t max_guessed = 10'000;  // for one send

enum Use : std::uint8_t { input, output, between };

void make_key(const Edge& edge, Partner partner, std::span<const Value> values, std::vector<Value>& key) {
    key.assign({edge.gate, partner == Partner::process ? between : edge.sends() ? output : input});
    key.insert(key.end(), values.begin(), values.end());
}

[[noreturn]] void refuse_labels(const Edge& edge) {
    throw InputError(edge.message->name.location,
                     "with this message the model has more than " + counted(max_labels, "label"),
                     "each combination of values is a label; keep the values in a smaller range");
}

}  // namespace

Labels::Labels(const Program& program) : program_(program) {
    alphabet_.add({"tau", lts::Direction::internal});
    for (const Point& point : program.points) {
        for (const Edge& edge : point.edges) {
            if (edge.message != nullptr && program.gates[edge.gate].open) {
                add_all(edge, Partner::environment);
            } else if (edge.sends() && !program.gates[edge.gate].between.empty()) {
                add_all(edge, Partner::process);
            }
        }
    }
    // An input that is declared and never taken is one that the model refuses, rather than one that it does not know.
    for (const Process& process : program.processes) {
        for (std::size_t i = 0; i < process.gates.size(); ++i) {
            const Message& message = process.type->messages[i];
            if (!message.sent && message.types.empty() && program.gates[process.gates[i]].open) {
                add({process.gates[i], input});
            }
        }
    }
}

void Labels::add_all(const Edge& edge, Partner partner) {
    std::vector<std::vector<Value>> lists = edge.offers;
    double count = 1;
    for (std::size_t i = 0; i < edge.values.size(); ++i) {
        if (edge.sends()) {
            const ValueSet set = values_of(program_, edge.values[i]);
            count *= set.any_integer ? max_guessed + 1 : 1;
            lists.push_back(set.any_integer ? std::vector{nil} : set.listed);
        }
        count *= static_cast<double>(lists[i].size());
    }
    if (edge.sends() && count > max_guessed) {
        open_ended_ = edge.message;
        return;
    }
    if (count > max_labels || ids_.size() > max_labels) {
        refuse_labels(edge);
    }
    std::vector<Value> values;
    std::vector<Value> key;
    for_each_choice(lists, values, [&] {
        make_key(edge, partner, values, key);
        add(key);
    });
}

void Labels::add(const std::vector<Value>& key) {
    checkpoint();
    if (ids_.contains(key)) {
        return;
    }
    std::vector<std::string> arguments;
    for (const Value value : std::span(key).subspan(2)) {
        arguments.push_back(spell(value, program_.syntax->strings));
    }
    const Gate& gate = program_.gates[key[0]];
    const std::string& name = key[1] == input ? gate.input : key[1] == output ? gate.output : gate.between;
    ids_[key] = alphabet_.add(
        {lts::spell_label(name, arguments), key[1] == input ? lts::Direction::input : lts::Direction::output});
}

void Labels::complete() {
    for (const std::vector<Value>& key : std::exchange(noted_, {})) {
        add(key);
    }
    open_ended_ = nullptr;
}

lts::LabelId Labels::find(const Edge& edge, Partner partner, std::span<const Value> values,
                          std::vector<Value>& key) const {
    if (partner == Partner::process && program_.gates[edge.gate].between.empty()) {
        return tau;
    }
    make_key(edge, partner, values, key);
    if (const auto entry = ids_.find(key); entry != ids_.end()) {
        return entry->second;
    }
    if (open_ended_ == nullptr) {
        throw std::logic_error("a POOSL model sent a value that its analysis ruled out");
    }
    const std::lock_guard lock(mutex_);
    noted_.insert(key);
    if (noted_.size() > max_labels) {
        refuse_labels(edge);
    }
    return tau;
}

}  // namespace lockstep::poosl
