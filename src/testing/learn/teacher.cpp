#include "testing/learn/teacher.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace lockstep::testing::learn {

Teacher::Teacher(Program& program, Journal* journal, Labels inputs, std::optional<std::uint64_t> max_inputs,
                 Budget& budget)
    : program_(program),
      journal_(journal),
      inputs_(std::move(inputs)),
      max_inputs_(max_inputs),
      budget_(budget),
      tree_(inputs_.size()),
      initial_outputs_(journal != nullptr ? journal->earlier().initial_outputs : std::nullopt) {}

/// The outputs of the oldest open turn. If that leads to a known node, they must be those heard before.
Labels Teacher::listen(std::optional<Node> known) {
    const Labels* expected = nullptr;
    if (known) {
        expected = *known == ObservationTree::root ? &*initial_outputs_ : &outputs(tree_.reply(*known));
    }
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
        const bool is_from_earlier_run = journal_ != nullptr && journal_->earlier().initial_outputs &&
                                         journal_numbers_[*known] <= journal_->earlier().answers.size();
        throw Nondeterminism(
            is_from_earlier_run ? "has changed since the checkpoint, or is not deterministic" : "is not deterministic",
            std::move(earlier), run_);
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
        initial_outputs_ = listen(initial_outputs_ ? std::optional(ObservationTree::root) : std::nullopt);
    }
    const auto begin_turn = [&](Input input) {
        run_.push_back("?" + name(input));
        if (!is_pipelined) {
            program_.send(name(input));
        }
    };
    for (const Node step : steps) {
        begin_turn(tree_.input(step));
        listen(step);
    }
    begin_turn(next);
}

const Recording::Answer* Teacher::recorded(Node from, Input input) const {
    if (journal_ == nullptr) {
        return nullptr;
    }
    const auto& answers = journal_->earlier().answers;
    const auto found = answers.find(std::pair(journal_numbers_[from], input));
    return found == answers.end() ? nullptr : &found->second;
}

Node Teacher::add(Node from, Input input, const Labels& outputs) {
    const auto [entry, is_new] = reply_numbers_.try_emplace(outputs, replies_.size());
    if (is_new) {
        replies_.push_back(outputs);
    }
    current_ = tree_.add(from, input, entry->second);
    return current_;
}

Node Teacher::ask(Node from, Input input) {
    if (const Node known = tree_.child(from, input); known != ObservationTree::none) {
        return known;
    }
    budget_.poll([this] { return "learning, " + counted(inputs_spent(), "input"); });
    std::vector<Node> steps;
    Node start = from;
    for (; start != current_ && start != ObservationTree::root; start = tree_.parent(start)) {
        steps.push_back(start);
    }
    std::ranges::reverse(steps);
    if (max_inputs_ && inputs_spent() + steps.size() >= *max_inputs_) {
        throw Stopped("at the budget of " + counted(*max_inputs_, "input"));
    }
    bool must_reset = start != current_;
    if (const Recording::Answer* const answer = recorded(from, input)) {
        inputs_saved_ += steps.size() + 1;
        resets_saved_ += must_reset ? 1 : 0;
        is_program_behind_ = true;
        journal_numbers_.push_back(answer->number);
        return add(from, input, journal_->earlier().replies[answer->reply]);
    }
    if (std::exchange(is_program_behind_, false) && !must_reset) {
        // The current run was only recalled, so it is paid for now.
        must_reset = true;
        steps = tree_.path(from);
        inputs_saved_ -= tree_.depth(start);
        --resets_saved_;
    }
    replay(must_reset, steps, input);
    const Labels heard = listen(std::nullopt);
    if (journal_ != nullptr) {
        journal_numbers_.push_back(journal_->add(*initial_outputs_, journal_numbers_[from], input, heard));
    }
    return add(from, input, heard);
}

Node Teacher::ask(Node from, std::span<const Input> word) {
    for (const Input input : word) {
        from = ask(from, input);
    }
    return from;
}

}  // namespace lockstep::testing::learn
