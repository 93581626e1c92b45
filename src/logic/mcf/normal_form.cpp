#include "logic/mcf/normal_form.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::logic::mcf {
namespace {

using Id = NormalForm::Id;
using Part = NormalForm::Part;
using Form = NormalForm::Kind;

class Normaliser {
  public:
    explicit Normaliser(NormalForm& form) : form_(form), parts_(form.parts) {}

    Id state(const Node& node, bool positive) {
        switch (node.kind) {
            case Kind::negation:
                return state(node.operands.front(), !positive);
            case Kind::val:
                return add({Form::val, positive, &node.operands.front()});
            case Kind::forall:
            case Kind::exists:
                return add({Form::quantifier,
                            (node.kind == Kind::forall) == positive,
                            &node,
                            {state(node.operands.front(), positive)}});
            case Kind::box:
            case Kind::diamond: {
                const bool universal = (node.kind == Kind::box) == positive;
                boxes_ += universal ? 1 : 0;
                const Id body = state(node.operands.back(), positive);
                boxes_ -= universal ? 1 : 0;
                return regular(node.operands.front(), universal, body);
            }
            case Kind::mu:
            case Kind::nu:
                return fixpoint(node, positive);
            case Kind::recursion:
                return recursion(node);
            default:
                Part junction{Form::junction, (node.kind == Kind::conjunction || node.kind == Kind::truth) == positive};
                for (const Node& operand : node.operands) {
                    const bool flips = node.kind == Kind::implication && junction.parts.empty();
                    junction.parts.push_back(state(operand, positive != flips));
                }
                return add(std::move(junction));
        }
    }

  private:
    struct Open {
        const Node* source;
        Id id;
        std::size_t boxes;
    };

    Id add(Part part) {
        checkpoint();
        parts_.push_back(std::move(part));
        return parts_.size() - 1;
    }

    Id call(Id fixpoint, bool enters, std::span<const Node> arguments = {}) {
        Part part{.kind = Form::call, .parts = {fixpoint}, .enters = enters};
        for (const Node& argument : arguments) {
            part.arguments.push_back(&argument);
        }
        return add(std::move(part));
    }

    Id fixpoint(const Node& node, bool positive) {
        const bool greatest = (node.kind == Kind::nu) == positive;
        const Id id = add({Form::fixpoint, greatest, &node});
        const std::uint32_t outer = std::exchange(highest_, 1);
        open_.push_back({&node, id, boxes_});
        const Id body = state(node.operands.front(), positive);
        open_.pop_back();
        parts_[id].parts = {body};
        parts_[id].priority = highest_ + (highest_ % 2 == (greatest ? 0 : 1) ? 0 : 1);
        highest_ = std::max(outer, parts_[id].priority);
        return call(id, true, std::span(node.operands).subspan(1));
    }

    Id recursion(const Node& node) {
        const Open& open = *std::ranges::find_if(open_ | std::views::reverse,
                                                 [&](const Open& other) { return other.source->name == node.name; });
        form_.asks_progress = form_.asks_progress || (!parts_[open.id].universal && boxes_ > open.boxes);
        return call(open.id, false, node.operands);
    }

    /// Gives a formula a name, so that it is worked out once however often it is used, and only when it is needed.
    Id named(Id body) {
        const Part& part = parts_[body];
        const bool is_trivial = part.kind == Form::call || (part.kind == Form::junction && part.parts.empty());
        return is_trivial ? body : call(add({.kind = Form::fixpoint, .parts = {body}}), true);
    }

    Id regular(const Node& node, bool universal, Id rest) {
        constexpr std::size_t longest_stretch = 20;  // keeps recursion over a long sequence shallow
        if (node.kind == Kind::sequence) {
            for (std::size_t i = node.operands.size(); i-- > 0;) {
                rest = regular(node.operands[i], universal,
                               i % longest_stretch == longest_stretch - 1 ? named(rest) : rest);
            }
            return rest;
        }
        if (node.kind == Kind::choice) {
            Part junction{Form::junction, universal};
            rest = named(rest);
            for (const Node& operand : node.operands) {
                junction.parts.push_back(regular(operand, universal, rest));
            }
            return add(std::move(junction));
        }
        if (!node.is_regular()) {
            return add({Form::modality, universal, &node, {rest}});
        }
        // [R*]f is nu Z . f && [R]Z, and [R+]f is nu Z . [R](f && Z).
        const Id id = add({.kind = Form::fixpoint, .universal = universal, .priority = universal ? 2U : 1U});
        highest_ = std::max(highest_, parts_[id].priority);
        const Id again = call(id, false);
        const auto with_rest = [&](Id part) { return add({Form::junction, universal, nullptr, {rest, part}}); };
        const Id body = node.kind == Kind::star ? with_rest(regular(node.operands.front(), universal, again))
                                                : regular(node.operands.front(), universal, with_rest(again));
        parts_[id].parts = {body};
        return call(id, true);
    }

    NormalForm& form_;
    std::vector<Part>& parts_;
    std::vector<Open> open_;
    std::uint32_t highest_ = 1;  // of the priorities within the innermost open fixed point
    std::size_t boxes_ = 0;      // around the formula at hand
};

std::uint64_t slots_in(const Part& part, const std::vector<Part>& parts) {
    std::uint64_t slots = part.kind == Form::val || part.kind == Form::modality ? part.source->slots : 0;
    for (const Node* argument : part.arguments) {
        slots |= argument->slots;
    }
    for (const Id inner : part.parts) {
        slots |= parts[inner].slots;
    }
    if ((part.kind == Form::fixpoint || part.kind == Form::quantifier) && part.source != nullptr &&
        !part.source->binders.empty()) {
        slots &= (std::uint64_t{1} << part.source->binders.front().slot) - 1;
    }
    return slots;
}

}  // namespace

NormalForm::NormalForm(const Node& formula) {
    root = Normaliser(*this).state(formula, true);
    for (bool changed = true; changed;) {
        changed = false;
        for (Part& part : parts) {
            checkpoint();
            const std::uint64_t slots = slots_in(part, parts);
            changed = std::exchange(part.slots, slots) != slots || changed;
        }
    }
}

bool NormalForm::is_existential() const {
    return std::ranges::none_of(parts, [](const Part& part) { return part.kind == Kind::modality && part.universal; });
}

}  // namespace lockstep::logic::mcf
