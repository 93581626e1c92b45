#include "api/system.hpp"

#include <bit>

#include "api/checked_system.hpp"
#include "base/text.hpp"

namespace lockstep::api {
namespace {

/// Packs each variable into as few bits as it needs, within one word.
class ValueSystem final : public lts::System {
  public:
    ValueSystem(const std::vector<Variable>& variables, const std::vector<lts::Label>& labels,
                std::function<std::vector<Step>(const Values&)> steps)
        : steps_(std::move(steps)) {
        for (const lts::Label& label : labels) {
            if (signature_.labels[signature_.labels.add(label)].direction != label.direction) {
                throw Error("the label " + in_quotes(label.text) + " is given two directions");
            }
        }
        for (const Variable& variable : variables) {
            signature_.variables.push_back({variable.name, variable.type});
            initial_.push_back(variable.initial);
        }
        require_sound(signature_.variables);
        for (const Variable& variable : variables) {
            const auto bits = std::max<std::size_t>(1, std::bit_width(variable.type->size() - 1));
            const std::size_t room = 64 - (signature_.bits % 64);
            signature_.bits += bits > room ? room : 0;
            fields_.push_back({signature_.bits / 64, signature_.bits % 64, (lts::Word{1} << bits) - 1});
            signature_.bits += bits;
        }
    }

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return packed(initial_); }

    Values values(lts::StateView state) const override {
        Values all;
        all.reserve(fields_.size());
        for (const auto& [word, shift, mask] : fields_) {
            all.push_back(low_of(all.size()) + static_cast<data::Value>((state[word] >> shift) & mask));
        }
        return all;
    }

    lts::Stepper stepper() const override {
        return [this, width = signature_.width()](std::span<const lts::Word> batch, lts::Steps& steps) {
            for (std::uint32_t source = 0; source * width < batch.size(); ++source) {
                for (const Step& step : steps_(values(batch.subspan(source * width, width)))) {
                    const std::optional<lts::LabelId> label = signature_.labels.find(step.label);
                    if (!label) {
                        throw Error("a step has the label " + in_quotes(step.label) + ", which was not declared");
                    }
                    steps.add(source, *label, lts::no_rule, packed(step.next));
                }
            }
        };
    }

  private:
    struct Field {
        std::size_t word = 0;
        std::size_t shift = 0;
        lts::Word mask = 0;
    };

    data::Value low_of(std::size_t variable) const { return signature_.variables[variable].type->low; }

    lts::State packed(const Values& all) const {
        require_fitting(all, signature_.variables);
        lts::State state(signature_.width());
        for (std::size_t i = 0; i < fields_.size(); ++i) {
            state[fields_[i].word] |= static_cast<lts::Word>(all[i] - low_of(i)) << fields_[i].shift;
        }
        return state;
    }

    lts::Signature signature_;
    std::vector<Field> fields_;
    Values initial_;
    std::function<std::vector<Step>(const Values&)> steps_;
};

}  // namespace

std::shared_ptr<const lts::System> make_system(const std::vector<Variable>& variables,
                                               const std::vector<lts::Label>& labels,
                                               std::function<std::vector<Step>(const Values&)> steps) {
    return std::make_shared<const ValueSystem>(variables, labels, std::move(steps));
}

}  // namespace lockstep::api
