#include "generate/relation_text.hpp"

#include <fmt/format.h>

namespace lockstep::generate {
namespace {

using TermOp = symbolic::Op;
using symbolic::Terms;

constexpr std::size_t longest_repeated = 40;
constexpr std::size_t longest_unnamed = 160;

bool is_enumeration(const data::TypePtr& type) { return type && !type->is_integer() && type != data::boolean_type(); }

}  // namespace

RelationText::RelationText(const symbolic::Relation& relation, std::vector<Term> further, Style style)
    : terms_(relation.terms), style_(std::move(style)), facts_(terms_.size()), changes_(relation.cells()) {
    for (const symbolic::Step& step : relation.steps) {
        further.push_back(step.guard);
        std::ranges::transform(step.updates, std::back_inserter(further), &symbolic::Update::value);
    }
    std::ranges::for_each(further, [&](Term root) { ++facts_[root].uses; });
    std::ranges::for_each(terms_.parts_of(further), [&](Term part) { study(part); });
}

void RelationText::study(Term term) {
    const Terms::Node node = terms_[term];
    Facts& facts = facts_[term];
    if (node.op == TermOp::variable) {
        facts.enumeration = is_enumeration(style_.types[node.value]) ? style_.types[node.value] : nullptr;
    }
    for (const Term operand : node.operands()) {
        facts_[operand].uses += node.op == TermOp::within ? 2 : 1;
        if (node.op == TermOp::conditional && !facts.enumeration) {
            facts.enumeration = facts_[operand].enumeration;
        }
    }
    const bool is_product = node.op == TermOp::multiply && terms_[node.slots[1]].op != TermOp::constant;
    is_linear_ = is_linear_ && !is_product && node.op != TermOp::divide && node.op != TermOp::modulo;
}

/// Only a constant, and a choice that may end in one, reads differently for each enumeration.
RelationText::Key RelationText::key_of(Term term, const data::TypePtr& wanted) const {
    const Terms::Node node = terms_[term];
    const bool is_typed = node.op == TermOp::conditional || node.op == TermOp::constant;
    const bool fits = is_enumeration(wanted) && wanted->contains(node.low) && wanted->contains(node.high);
    return {term, is_typed && fits && !node.is_boolean ? wanted : nullptr};
}

std::vector<RelationText::Key> RelationText::operands_of(const Key& key) const {
    const Terms::Node node = terms_[key.first];
    data::TypePtr wanted = key.second;
    if (node.op == TermOp::equal) {
        wanted = facts_[node.slots[facts_[node.slots[0]].enumeration ? 0 : 1]].enumeration;
    }
    std::vector<Key> operands(node.arity);
    std::ranges::transform(node.operands(), operands.begin(), [&](Term operand) { return key_of(operand, wanted); });
    return operands;
}

std::string RelationText::spell(const Key& key, std::span<const Key> operands) const {
    const Terms::Node node = terms_[key.first];
    const auto number = [&](data::Value value) { return style_.constant(data::integer_type(0, 0), value); };
    if (node.op == TermOp::variable) {
        return style_.variables[node.value];
    }
    if (node.op == TermOp::constant) {
        return node.is_boolean ? style_.constant(data::boolean_type(), node.value)
               : key.second    ? style_.constant(key.second, node.value)
                               : number(node.value);
    }
    const std::string_view format = style_.formats[static_cast<int>(node.op) - static_cast<int>(TermOp::negation)];
    const std::string_view opening = format.substr(0, format.find('{'));
    std::array<std::string, 3> parts;
    if (node.op == TermOp::within) {
        parts = {"", number(node.low), number(node.high)};
    }
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const std::string& text = texts_.at(operands[i]);
        const bool goes_on = (node.op == TermOp::conjunction || node.op == TermOp::disjunction) &&
                             terms_[operands[i].first].op == node.op && text.starts_with(opening);
        parts[i] = goes_on ? text.substr(opening.size(), text.size() - opening.size() - 1) : text;
    }
    return fmt::format(fmt::runtime(format), parts[0], parts[1], parts[2]);
}

std::string RelationText::of(Term root, const data::TypePtr& wanted) {
    for (std::vector<Key> stack{key_of(root, wanted)}; !stack.empty();) {
        checkpoint();
        const Key key = stack.back();
        if (texts_.contains(key)) {
            stack.pop_back();
            continue;
        }
        const std::vector<Key> operands = operands_of(key);
        const auto missing = std::ranges::find_if(operands, [&](const Key& part) { return !texts_.contains(part); });
        if (missing != operands.end()) {
            stack.push_back(*missing);
            continue;
        }
        const Facts& facts = facts_[key.first];
        const std::string text = spell(key, operands);
        const bool is_named = !operands.empty() && text.size() > (facts.uses > 1 ? longest_repeated : longest_unnamed);
        texts_[key] = text;
        if (is_named) {
            const std::string wish = fmt::format("{}_{}", owner_, ++defined_[owner_]);
            texts_[key] = style_.define(wish, text, terms_[key.first].is_boolean);
        }
    }
    return texts_.at(key_of(root, wanted));
}

void RelationText::add_updates(const symbolic::Step& step, const std::string& name) {
    for (const auto [cell, value] : step.updates) {
        const auto [entry, is_new] = change_numbers_.try_emplace({cell, value}, changes_[cell].size());
        if (is_new) {
            changes_[cell].push_back({of(value, style_.types[cell])});
        }
        changes_[cell][entry->second].steps.push_back(name);
    }
}

}  // namespace lockstep::generate
