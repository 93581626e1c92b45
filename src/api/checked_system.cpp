#include "api/checked_system.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "api/lockstep.hpp"
#include "base/text.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::api {
namespace {

template <class... Arguments>
[[noreturn]] void breach(fmt::format_string<Arguments...> what, Arguments&&... arguments) {
    throw Error("the system breaks its contract: " + fmt::format(what, std::forward<Arguments>(arguments)...));
}

void require_sound_label(const lts::Label& label) {
    const std::string& text = label.text;
    if (text.empty() || text != trimmed(text) || text != printable(text) || text.starts_with('#')) {
        breach("{} is no label", in_quotes(text));
    }
    if ((text == "tau") != (label.direction == lts::Direction::internal)) {
        breach("'tau', and no other label, has the direction 'internal'; see {}", in_quotes(text));
    }
    if (text != "tau" && lts::is_reserved_action(lts::split_application(lts::unmarked(label)).name)) {
        breach("the label {} is reserved", in_quotes(text));
    }
}

class CheckedSystem final : public lts::System {
  public:
    explicit CheckedSystem(std::shared_ptr<const lts::System> system) : system_(std::move(system)) {
        const lts::Signature& given = system_->signature();
        signature_ = {.bits = given.bits, .labels = given.labels, .variables = given.variables};
        require_sound(signature_.variables);
        for (lts::LabelId label = 0; label < signature_.labels.size(); ++label) {
            require_sound_label(signature_.labels[label]);
        }
        initial_ = system_->initial();
        require_state(initial_);
        require_fitting(system_->values(initial_), signature_.variables);
    }

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return initial_; }

    std::vector<data::Value> values(lts::StateView state) const override {
        std::vector<data::Value> values = system_->values(state);
        require_fitting(values, signature_.variables);
        return values;
    }

    lts::Stepper stepper() const override {
        return [this, theirs = system_->stepper(), given = lts::Steps(signature_.width())](
                   std::span<const lts::Word> batch, lts::Steps& steps) mutable {
            given.clear();
            theirs(batch, given);
            pass_on(given, batch.size() / signature_.width(), steps);
        };
    }

  private:
    void require_state(lts::StateView state) const {
        if (state.size() != signature_.width()) {
            breach("a state has {}, and not {}", counted(state.size(), "word"), signature_.width());
        }
        const std::size_t bits_of_last = signature_.bits - (64 * (state.size() - 1));
        if (bits_of_last < 64 && state.back() >> bits_of_last != 0) {
            breach("a state has more than the signature's {}", counted(signature_.bits, "bit"));
        }
    }

    /// In order, and each once.
    void pass_on(const lts::Steps& given, std::size_t sources, lts::Steps& steps) const {
        const auto head = [&](std::size_t i) { return std::pair(given.sources()[i], given.labels()[i]); };
        const auto is_before = [&](std::size_t a, std::size_t b) {
            return head(a) != head(b) ? head(a) < head(b)
                                      : std::ranges::lexicographical_compare(given.target(a), given.target(b));
        };
        std::vector<std::size_t> order(given.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, is_before);
        order.erase(std::unique(order.begin(), order.end(), std::not_fn(is_before)), order.end());
        for (const std::size_t i : order) {
            const auto [source, label] = head(i);
            if (source >= sources) {
                breach("a step leaves state {} of a batch of {}", source, sources);
            }
            if (label >= signature_.labels.size()) {
                breach("a step has label {}, and there are only {}", label, signature_.labels.size());
            }
            require_state(given.target(i));
            steps.add(source, label, lts::no_rule, given.target(i));
        }
    }

    std::shared_ptr<const lts::System> system_;
    lts::Signature signature_;
    lts::State initial_;
};

}  // namespace

std::shared_ptr<const lts::System> checked(std::shared_ptr<const lts::System> system) {
    if (!system) {
        breach("it is null");
    }
    return std::make_shared<const CheckedSystem>(std::move(system));
}

void require_sound(std::span<const data::Variable> variables) {
    std::set<std::string> names;
    for (const auto& [name, type, location] : variables) {
        if (name.empty() || !names.insert(name).second) {
            breach("the name {} does not tell one variable from the others", in_quotes(name));
        }
        if (!type || !type->is_scalar() || type->low > type->high || type->low < -data::max_magnitude ||
            type->high > data::max_magnitude) {
            breach("{} needs a Boolean, enumerated or integer type that has values, all within 61 bits",
                   in_quotes(name));
        }
    }
}

void require_fitting(std::span<const data::Value> values, std::span<const data::Variable> variables) {
    if (values.size() != variables.size()) {
        breach("a state has {} for {}", counted(values.size(), "value"), counted(variables.size(), "variable"));
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (const data::Type& type = *variables[i].type; !type.contains(values[i])) {
            breach("{} is {}, outside {}..{}", in_quotes(variables[i].name), values[i], type.low, type.high);
        }
    }
}

}  // namespace lockstep::api
