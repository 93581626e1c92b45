#include "rules/interpreter_frame.hpp"

#include <fmt/format.h>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::rules::direct {
namespace {

constexpr std::size_t max_shown_bytes = 60;

/// A derivation may be far deeper than the stack, so the outermost call frees all parts in a loop.
void free_derivation(Derivation* derivation) {
    thread_local std::vector<Derivation*>* waiting = nullptr;
    if (waiting != nullptr) {
        waiting->push_back(derivation);
        return;
    }
    std::vector<Derivation*> work{derivation};
    for (waiting = &work; !work.empty();) {
        const std::unique_ptr<Derivation> next(work.back());
        work.pop_back();
    }
    waiting = nullptr;
}

}  // namespace

std::string shown(const Call& call, const Program& program, const Terms& terms) {
    std::string arguments;
    for (const Term argument : call.second) {
        const char* quote = terms.symbol_of(argument) == symbol::text ? "\"" : "";
        arguments += fmt::format("{}{}{}{}", arguments.empty() ? "" : ", ", quote,
                                 terms.show(argument, program, max_shown_bytes), quote);
    }
    return fmt::format("{}({})", program.definitions[call.first].name, arguments);
}

bool Frame::matches(std::span<const Pattern> patterns, std::span<const Term> row) {
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        if (!matches(patterns[i], row[i])) {
            return false;
        }
    }
    return true;
}

bool Frame::matches(const Pattern& pattern, Term term) {
    switch (pattern.kind) {
        case Pattern::Kind::any:
            return true;
        case Pattern::Kind::bind:
            bindings[pattern.slot] = term;
            return matches(pattern.operands, {&term, 1});
        case Pattern::Kind::same:
            return bindings[pattern.slot] == term;
        case Pattern::Kind::number:
            return terms.symbol_of(term) == symbol::number && terms.number_of(term) == pattern.number;
        case Pattern::Kind::text:
            return terms.symbol_of(term) == symbol::text && terms.text_of(term) == pattern.text;
        case Pattern::Kind::construct:
            break;
    }
    return terms.symbol_of(term) == pattern.symbol && terms.children(term).size() == pattern.operands.size() &&
           matches(pattern.operands, terms.children(term));
}

Proof Frame::proof(const Row& outputs) const {
    const auto& [definition, inputs] = call;
    return {new Derivation{
                definition, &clause, {inputs.begin(), inputs.end()}, {outputs.begin(), outputs.end()}, bindings, parts},
            free_derivation};
}

void Frame::fault(const Location& location, const std::string& what) const {
    const bool is_rule = !clause.name.empty();
    const std::string& name = is_rule ? clause.name : program.definitions[call.first].name;
    throw InputError(location, fmt::format("{}, in the {} {}", what, is_rule ? "rule" : "function", in_quotes(name)),
                     "the call was " + shown(call, program, terms));
}

}  // namespace lockstep::rules::direct
