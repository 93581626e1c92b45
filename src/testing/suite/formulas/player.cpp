#include "testing/suite/formulas/player.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "lts/clock.hpp"

namespace lockstep::testing::formulas {
namespace {

constexpr std::size_t widest_window = 512;
constexpr std::size_t longest_free_answer = 1000;

bool has(std::span<const Answer* const> answers, const Answer& answer) {
    return std::ranges::any_of(answers, [&](const Answer* other) { return is_same(*other, answer); });
}

}  // namespace

Player::Player(const Connection& connection, Preamble preamble, std::uint64_t most_inputs, Budget& budget)
    : program_(connection), preamble_(std::move(preamble)), most_inputs_(most_inputs), budget_(budget) {
    std::ranges::transform(preamble_.starts, std::back_inserter(starts_), [](const Answer& start) { return &start; });
}

void Player::add_rounds(const std::shared_ptr<Job>& job, std::size_t rounds) {
    const std::vector<std::size_t> ends = job->trial.ends();
    for (std::size_t round = 0; round < rounds; ++round) {
        for (const std::size_t end : ends) {
            checkpoint();
            runs_.push_back({job, job->trial.path_to(end)});
        }
    }
    job->rounds += rounds;
    job->open_runs += rounds * ends.size();
}

bool Player::may_send(const Run& run) const {
    const bool waits = run.sent > std::max<std::size_t>(run.heard, 1) &&
                       !run.job->trial.test().nodes[run.path[run.sent - 2]].allowed.is_plain();
    return open_turns_ == 0 || (!waits && open_turns_ < window_ && inputs_ + open_turns_ < most_inputs_);
}

void Player::send_turn(Run& run) {
    const std::vector<Node>& nodes = run.job->trial.test().nodes;
    const auto tick_at = [&](std::size_t event) {
        const std::uint64_t time = lts::elapsed_in(nodes[event].input).value_or(0);
        return preamble_.takes_any_tick || time == preamble_.tick ? time : 0;
    };
    if (run.sent == 0) {
        program_.reset();
        const auto timed = program_.is_synced() ? run.path.end() : std::ranges::find_if(run.path, tick_at);
        const std::uint64_t tick = timed != run.path.end() ? tick_at(*timed) : preamble_.tick;
        wall_clock_ = program_.is_synced() || tick == 0 ? std::nullopt : std::optional<WallClock>(tick);
        if (wall_clock_) {
            wall_clock_->restart();
        }
    } else if (inputs_ >= most_inputs_) {
        throw Stopped("at the limit of " + counted(most_inputs_, "input"));
    } else {
        const std::size_t event = run.path[run.sent - 1];
        const std::uint64_t tick = tick_at(event);
        if (wall_clock_) {
            wall_clock_->note_moment(true);
            tick > 0 ? wall_clock_->wait_for_tick() : wall_clock_->note_input();
        }
        tick > 0 ? program_.elapse(tick) : program_.send(nodes[event].input);
    }
    ++run.sent;
    ++open_turns_;
}

void Player::send_ahead(const Source& source) {
    while (open_turns_ < window_) {
        if (sent_runs_ == runs_.size()) {
            std::optional<Test> test = source();
            if (!test) {
                return;
            }
            add_rounds(std::make_shared<Job>(Job{{std::move(*test), program_.is_synced()}}), 1);
        }
        Run& run = runs_[sent_runs_];
        if (run.is_sent() || run.job->is_done) {
            ++sent_runs_;
        } else if (!may_send(run)) {
            return;
        } else {
            if (run.sent == 0 && !program_.is_synced() && !program_.is_start_known()) {
                learn_start(run);
            }
            send_turn(run);
        }
    }
}

/// What was sent ahead is to be sent again.
void Player::stop_program() {
    program_.stop();
    for (std::size_t i = 0; i < std::min(sent_runs_ + 1, runs_.size()); ++i) {
        runs_[i].sent = runs_[i].heard = 0;
    }
    sent_runs_ = open_turns_ = 0;
    window_ = 1;
}

/// Until the program has written a line, each silence must outlast the start-up time. So it is first asked for one.
void Player::learn_start(const Run& run) {
    const std::vector<Node>& nodes = run.job->trial.test().nodes;
    const auto has_output = [&](std::size_t event) {
        const Node& node = nodes[event];
        return node.allowed.has_own ? !node.answer.empty()
                                    : !node.allowed.others.empty() && !node.allowed.others[0].empty();
    };
    const auto last = std::ranges::find_if(run.path, [&](std::size_t event) {
        return has_output(event) || !nodes[event].allowed.is_plain() || lts::elapsed_in(nodes[event].input);
    });
    if (last == run.path.end() || !has_output(*last) || lts::elapsed_in(nodes[*last].input) ||
        !std::ranges::all_of(starts_, &Answer::empty)) {
        return;
    }
    program_.reset();
    std::for_each(run.path.begin(), last + 1, [&](std::size_t event) { program_.send(nodes[event].input); });
    try {
        program_.next_output(Program::Output::due);
    } catch (const ProgramFault&) {
        program_.stop();  // the test itself will meet that again
    }
}

/// Listens until silence, or without `sync` until no allowed answer is left. `hoped` is waited for longer.
Answer Player::hear(std::span<const Answer* const> allowed, const Answer* hoped, std::string& fault) {
    Answer answer;
    const auto goes_on = [&](const Answer* whole) {
        return whole->size() > answer.size() && starts_with(*whole, answer);
    };
    try {
        while (true) {
            bool is_due = false;
            if (!program_.is_synced()) {
                is_due = !has(allowed, answer) &&
                         (std::ranges::any_of(allowed, goes_on) || (hoped != nullptr && goes_on(hoped)));
                if (!allowed.empty() && !is_due && !has(allowed, answer)) {
                    return answer;
                }
            }
            std::optional<std::string> line =
                program_.next_output(is_due ? Program::Output::due : Program::Output::possible);
            if (!line) {
                return answer;
            }
            answer.push_back(std::move(*line));
            if (answer.size() > longest_free_answer && allowed.empty() && !program_.is_synced()) {
                throw ProgramFault("wrote more than " + counted(longest_free_answer, "output") + " without a pause");
            }
        }
    } catch (const ProgramFault& problem) {
        fault = problem.what();
    }
    return answer;
}

Result Player::result_at(const Trial& trial, Verdict verdict, std::size_t event) {
    const Test& test = trial.test();
    Result result{test.name, test.line, verdict};
    if (verdict != Verdict::pass) {
        result.formula = test.text;
        result.knows_model = test.knows_model;
        for (const std::size_t earlier : trial.path_to(event)) {
            result.events.emplace_back(test.nodes[earlier].input, test.nodes[earlier].answer);
        }
        result.error_output = verdict == Verdict::fail ? program_.error_output() : "";
    }
    return result;
}

/// Returns a result if the turn ends the test.
std::optional<Result> Player::hear_turn(Run& run) {
    Trial& trial = run.job->trial;
    const std::size_t event = run.heard == 0 ? Node::none : run.path[run.heard - 1];
    const Node* const node = run.heard == 0 ? nullptr : &trial.test().nodes[event];
    const std::vector<const Answer*> allowed = node != nullptr ? trial.allowed(event) : starts_;
    const bool is_hoped = node != nullptr && !trial.test().knows_model && !node->is_denied;
    std::string fault;
    Answer answer = hear(allowed, is_hoped ? &node->answer : nullptr, fault);
    ++run.heard;
    --open_turns_;
    ++(node != nullptr ? inputs_ : resets_);
    const bool is_own = node == nullptr || is_same(answer, node->answer);
    const bool is_wrong = !allowed.empty() && !has(allowed, answer);
    if (wall_clock_ && (is_wrong || (!is_own && allowed.empty()))) {
        wall_clock_->note_moment(true);
    }
    const bool is_late = wall_clock_ && wall_clock_->may_be_ahead() && (is_wrong || (!is_own && allowed.empty()));
    if (!fault.empty() || is_wrong || is_late) {
        Result result = result_at(trial, fault.empty() && is_late ? Verdict::inconclusive : Verdict::fail, event);
        std::ranges::transform(allowed, std::back_inserter(result.expected), [](const Answer* one) { return *one; });
        result.expected.insert(result.expected.end(), is_hoped ? 1 : 0, is_hoped ? node->answer : Answer());
        result.observed = std::move(answer);
        result.fault = std::move(fault);
        result.doubt =
            is_late ? "a timer may have fired while the test was listening (use --sync, or shorter time-outs)" : "";
        stop_program();
        return result;
    }
    if (node != nullptr) {
        trial.note(event, answer);
    }
    run.is_left = !is_own;
    window_ = program_.is_synced() ? std::min(window_ + 1, widest_window) : 1;
    // A bare formula is sent ahead on trust. What comes of that after another answer says nothing about it.
    for (; run.is_left && run.heard < run.sent && fault.empty(); ++run.heard, --open_turns_) {
        hear({}, nullptr, fault);
    }
    if (!fault.empty()) {
        stop_program();
    }
    return std::nullopt;
}

/// After the last run of a round. Returns nothing if more rounds are to come.
std::optional<Result> Player::conclude(const std::shared_ptr<Job>& job) {
    const Trial& trial = job->trial;
    const Judgement judgement = trial.judge();
    if (const std::size_t rounds = trial.rounds(judgement); job->rounds < rounds) {
        add_rounds(job, judgement.verdict == Verdict::pass ? rounds - job->rounds : 1);
        return std::nullopt;
    }
    Result result = result_at(trial, judgement.verdict, judgement.event);
    if (judgement.verdict != Verdict::pass && judgement.event != Node::none) {
        result.observed = trial.answer_at(judgement.event);
        const Answer& own = trial.test().nodes[judgement.event].answer;
        result.expected.insert(result.expected.end(), is_same(own, result.observed) ? 0 : 1, own);
        result.doubt = judgement.verdict == Verdict::fail ? "" : describe(judgement.doubt);
    }
    return result;
}

void Player::play(const Source& source, const Sink& sink) {
    while (true) {
        budget_.poll(
            [&] { return fmt::format("ran {}, with {}", counted(results_, "test"), counted(inputs_, "input")); });
        if (2 * open_turns_ <= window_) {
            send_ahead(source);
        }
        if (runs_.empty()) {
            return;
        }
        Run& run = runs_.front();
        const std::shared_ptr<Job> job = run.job;
        std::optional<Result> result = job->is_done ? std::nullopt : hear_turn(run);
        if (result || job->is_done || run.is_left || run.heard > run.path.size()) {
            runs_.pop_front();
            sent_runs_ -= sent_runs_ > 0 ? 1 : 0;
            if (!result && !job->is_done && --job->open_runs == 0) {
                result = conclude(job);
            }
        }
        if (result) {
            job->is_done = true;
            ++results_;
            if (!sink(std::move(*result), job->trial.test())) {
                return;
            }
        }
    }
}

}  // namespace lockstep::testing::formulas
