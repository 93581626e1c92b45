#include "testing/intentions/formula.hpp"

#include <algorithm>

namespace lockstep::testing::intentions {

Formula first_formula(Formula symbols) {
    std::size_t size = 0;
    for (std::size_t open = 1; open > 0; ++size) {
        open += symbols[size].kind == Symbol::Kind::conjunction ? 1 : 0;
        open -= symbols[size].kind == Symbol::Kind::truth ? 1 : 0;
    }
    return symbols.first(size);
}

bool is_trace(Formula formula) {
    return std::ranges::all_of(formula.first(formula.size() - 1),
                               [](const Symbol& symbol) { return symbol.kind == Symbol::Kind::next; });
}

std::string spell(lts::Subject& subject, std::span<const lts::Subject::Event> events, const lts::Subject::Call& call) {
    const lts::Subject::Event& event = events[call.event];
    std::string text = event.name;
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
        text += i == 0 ? "(" : ", ";
        text += subject.spell(event.parameters[i], call.arguments[i]);
    }
    return call.arguments.empty() ? text : text + ")";
}

std::string to_text(Formula formula) {
    using Kind = Symbol::Kind;
    enum class Place : std::uint8_t { whole, left, right, after_event, after_not };
    std::string text;
    std::vector<char> pending;  // what follows each unfinished operand: '&' for "and", or a bracket
    Place place = Place::whole;
    for (const Symbol& symbol : formula) {
        if (place == Place::after_not || (place == Place::after_event && symbol.kind != Kind::truth)) {
            text += ' ';
        }
        if (symbol.kind == Kind::next) {
            text += symbol.event->text;
            place = Place::after_event;
        } else if (symbol.kind == Kind::negation) {
            text += "not";
            place = Place::after_not;
        } else if (symbol.kind == Kind::conjunction) {
            if (place != Place::whole && place != Place::right) {
                text += '(';
                pending.push_back(')');
            }
            pending.push_back('&');
            place = Place::left;
        } else {
            text += place == Place::after_event ? "" : "T";
            for (; !pending.empty() && pending.back() == ')'; pending.pop_back()) {
                text += ')';
            }
            if (!pending.empty()) {
                pending.pop_back();
                text += " and ";
            }
            place = Place::right;
        }
    }
    return text;
}

}  // namespace lockstep::testing::intentions
