#include "testing/suite/formulas/oracle.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "equivalence/graphs.hpp"
#include "lts/clock.hpp"
#include "lts/label_parts.hpp"
#include "testing/intentions/formula.hpp"
#include "testing/subject/sorts.hpp"
#include "testing/suite/script.hpp"

namespace lockstep::testing::formulas {
namespace {

using lts::Subject;

void require_few(std::size_t answers) {
    if (answers > most_answers) {
        throw InputError::in_usage(fmt::format("the model has over {} to one input", counted(most_answers, "answer")),
                                   "a suite lists them all; 'lockstep test' tests the model on the fly");
    }
}

/// As for `lts::Clock`.
std::uint64_t tick_of(Subject& subject) {
    const Subject::Signature& signature = subject.signature();
    for (std::size_t i = 0; i < signature.inputs.size(); ++i) {
        const Subject::Event& input = signature.inputs[i];
        if (input.name == "elapse" && input.parameters.size() == 1 && !subject.value(input.parameters.front(), 1)) {
            const std::optional<Subject::Value> only = subject.value(input.parameters.front(), 0);
            return only ? lts::elapsed_in(intentions::spell(subject, signature.inputs, {i, {*only}})).value_or(0) : 0;
        }
    }
    return 0;
}

}  // namespace

Oracle::Oracle(Subject& subject)
    : subject_(subject), preamble_{.tick = tick_of(subject)}, values_(subject.signature().sorts.size()) {
    for (const Subject::Reaction& reaction : subject.start()) {
        preamble_.starts.push_back(answer_of(reaction));
        start_.push_back(reaction.target);
    }
    equivalence::sort_uniquely(preamble_.starts);
    require_few(preamble_.starts.size());
}

Oracle::Belief Oracle::belief_of(std::vector<Subject::State> states) {
    equivalence::sort_uniquely(states);
    return beliefs_.intern(states);
}

Answer Oracle::answer_of(const Subject::Reaction& reaction) const {
    Answer answer(reaction.outputs.size());
    std::ranges::transform(reaction.outputs, answer.begin(), [&](const Subject::Call& output) {
        return intentions::spell(subject_, subject_.signature().outputs, output);
    });
    return answer;
}

std::optional<Subject::Value> Oracle::find_value(Subject::SortId sort, std::string_view text) {
    constexpr std::size_t most_tried = 1'000'000;
    if (subject_.signature().sorts[sort].kind == Subject::Sort::Kind::number) {
        const std::optional<std::int64_t> number = numeral_in(text);
        return number ? subject_.numeral(sort, *number) : std::nullopt;
    }
    const std::string key = lts::label_key(text);
    for (auto& [known, tried] = values_[sort]; !known.contains(key); ++tried) {
        checkpoint();
        const std::optional<Subject::Value> value = tried < most_tried ? subject_.value(sort, tried) : std::nullopt;
        if (!value) {
            return std::nullopt;
        }
        known.try_emplace(lts::label_key(subject_.spell(sort, *value)), *value);
    }
    return values_[sort].first.at(key);
}

const std::optional<Subject::Call>& Oracle::find_input(const std::string& text) {
    const auto [entry, is_new] = inputs_.try_emplace(text);
    const std::vector<Subject::Event>& events = subject_.signature().inputs;
    const lts::Application wanted = is_new ? lts::split_application(text) : lts::Application();
    for (std::size_t event = 0; is_new && event < events.size() && !entry->second; ++event) {
        const std::vector<Subject::SortId>& sorts = events[event].parameters;
        if (events[event].name != wanted.name || sorts.size() != wanted.arguments.size()) {
            continue;
        }
        Subject::Call call{event};
        for (std::size_t i = 0; i < sorts.size(); ++i) {
            if (const std::optional<Subject::Value> value = find_value(sorts[i], wanted.arguments[i])) {
                call.arguments.push_back(*value);
            }
        }
        entry->second = call.arguments.size() == sorts.size() ? std::optional(std::move(call)) : std::nullopt;
    }
    return entry->second;
}

/// A state that does not take the input stays among those that silence leads to, since a program may ignore it there.
const Oracle::Reply& Oracle::reply(Belief belief, const Subject::Call& input) {
    if (const auto known = replies_.find(std::pair(belief, &input)); known != replies_.end()) {
        return known->second;
    }
    std::map<Answer, std::vector<Subject::State>> targets;
    std::vector<Subject::State> refusing;
    for (const Subject::State state : beliefs_[belief]) {
        checkpoint();
        const std::vector<Subject::Reaction> reactions = subject_.step(state, input);
        refusing.insert(refusing.end(), reactions.empty() ? 1 : 0, state);
        for (const Subject::Reaction& reaction : reactions) {
            targets[answer_of(reaction)].push_back(reaction.target);
        }
        require_few(targets.size());
    }
    Reply reply{.may_refuse = targets.empty() || !refusing.empty()};
    for (auto& [answer, states] : targets) {
        states.insert(states.end(), refusing.begin(), answer.empty() ? refusing.end() : refusing.begin());
        reply.answers.emplace_back(answer, belief_of(std::move(states)));
    }
    return replies_[{belief, &input}] = std::move(reply);
}

std::optional<std::size_t> Oracle::fill(Test& test) {
    constexpr std::size_t most_remembered = 100'000;
    if (replies_.size() > most_remembered) {
        replies_.clear();
        beliefs_.clear();
    }
    const Belief start = belief_of(start_);
    std::vector<Belief> after(test.nodes.size(), belief_of({}));
    for (std::size_t i = 0; i < test.nodes.size(); ++i) {
        Node& node = test.nodes[i];
        if (!node.is_event) {
            continue;
        }
        const std::optional<Subject::Call>& input = find_input(node.input);
        if (!input) {
            return i;
        }
        const Reply& found = reply(node.previous == Node::none ? start : after[node.previous], *input);
        node.allowed = {.has_own = false, .may_refuse = found.may_refuse};
        for (const auto& [answer, belief] : found.answers) {
            if (is_same(answer, node.answer)) {
                node.allowed.has_own = true;
                after[i] = belief;
            } else {
                node.allowed.others.push_back(answer);
            }
        }
    }
    test.knows_model = true;
    return std::nullopt;
}

}  // namespace lockstep::testing::formulas
