#include "testing/learn/teacher.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace lockstep::testing::learn {

Teacher::Teacher(Program& program, Labels inputs, std::optional<std::uint64_t> max_inputs, Budget& budget)
    : program_(program), inputs_(std::move(inputs)), max_inputs_(max_inputs), budget_(budget), tree_(inputs_.size()) {}

/// The outputs of the oldest open turn, which must be the expected ones if there are any.
Labels Teacher::listen(const Labels* expected) {
    Labels heard;
    const auto expectation = [&] {
        if (expected == nullptr || heard.size() > expected->size() ||
            !std::equal(heard.begin(), heard.end(), expected->begin())) {
            return Program::Output::possible;
        }
        return heard.size() < expected->size() ? Program::Output::due : Program::Output::ruled_out;
    };
    while (std::optional<std::string> output = program_.next_output(expectation())) {
        run_.push_back("!" + *output);
        heard.push_back(std::move(*output));
    }
    if (expected != nullptr && heard != *expected) {
        Labels earlier(run_.begin(), run_.end() - heard.size());
        for (const std::string& output : *expected) {
            earlier.push_back("!" + output);
        }
        throw Nondeterminism(std::move(earlier), run_);
    }
    return heard;
}

/// Repeats known steps and then sends `next`, whose turn is left open.
void Teacher::replay(bool must_reset, std::span<const Node> steps, Input next) {
    if (must_reset) {
        run_.clear();
        program_.reset();
    }
    const bool is_pipelined = program_.is_synced();
    if (is_pipelined) {
        for (const Node step : steps) {
            program_.send(name(tree_.input(step)));
        }
        program_.send(name(next));
    }
    if (must_reset) {
        initial_outputs_ = listen(initial_outputs_ ? &*initial_outputs_ : nullptr);
    }
    const auto begin_turn = [&](Input input) {
        run_.push_back("?" + name(input));
        if (!is_pipelined) {
            program_.send(name(input));
        }
    };
    for (const Node step : steps) {
        begin_turn(tree_.input(step));
        listen(&outputs(tree_.reply(step)));
    }
    begin_turn(next);
}

Node Teacher::ask(Node from, Input input) {
    if (const Node known = tree_.child(from, input); known != ObservationTree::none) {
        return known;
    }
    budget_.poll([this] { return "learning, " + counted(program_.inputs(), "input"); });
    std::vector<Node> steps;
    Node start = from;
    for (; start != current_ && start != ObservationTree::root; start = tree_.parent(start)) {
        steps.push_back(start);
    }
    std::ranges::reverse(steps);
    if (max_inputs_ && program_.inputs() + steps.size() >= *max_inputs_) {
        throw Stopped("at the budget of " + counted(*max_inputs_, "input"));
    }
    replay(start != current_, steps, input);
    const auto [entry, is_new] = reply_numbers_.try_emplace(listen(nullptr), replies_.size());
    if (is_new) {
        replies_.push_back(entry->first);
    }
    current_ = tree_.add(from, input, entry->second);
    return current_;
}

Node Teacher::ask(Node from, std::span<const Input> word) {
    for (const Input input : word) {
        from = ask(from, input);
    }
    return from;
}

}  // namespace lockstep::testing::learn
