#include "notations/custom/labels.hpp"

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::custom {

void Labels::list(rules::DefinitionId relation) {
    for (const rules::Term label : instance_.solve(relation, {}).cells) {
        checkpoint();
        id_of(label);
    }
    id_of(instance_.terms.make(known::tau, {}));
    close();
}

lts::Label Labels::label_of(rules::Term term) const {
    const rules::Symbol head = instance_.terms.symbol_of(term);
    if (head == known::tau) {
        return {"tau", lts::Direction::internal};
    }
    const std::string& text = instance_.terms.text_of(instance_.terms.child(term, 0));
    const std::string_view name = lts::split_application(text).name;
    if (text.empty() || trimmed(text) != text || printable(text) != text || text.find_first_of("#?!") == 0) {
        instance_.reject(instance_.language().behaviour.step, in_quotes(text) + " cannot be a label",
                         "a label is one line that does not start with a space, '#', '?' or '!'", name);
    }
    if (lts::is_reserved_action(name)) {
        instance_.reject(
            instance_.language().behaviour.step, in_quotes(name) + " has its own meaning as a label",
            name == "tau" ? "choose another name; the label of an internal step is Tau" : "choose another name", name);
    }
    return {text, head == known::input    ? lts::Direction::input
                  : head == known::output ? lts::Direction::output
                                          : lts::Direction::none};
}

lts::LabelId Labels::add(rules::Term term) {
    const lts::Label label = label_of(term);
    if (is_closed_ && !alphabet_.find(label.text)) {
        throw Stopped(fmt::format("at a step with the label {}, which is not among the 'labels' of {}",
                                  in_quotes(label.text), instance_.language().name));
    }
    const lts::LabelId id = is_closed_ ? *alphabet_.find(label.text) : alphabet_.add(label);
    if (alphabet_[id].direction != label.direction) {
        instance_.reject(instance_.language().behaviour.step,
                         fmt::format("the label {} has two directions", in_quotes(label.text)),
                         "use it with only one of Input, Output and Action", lts::split_application(label.text).name);
    }
    return ids_[term] = id;
}

}  // namespace lockstep::custom
