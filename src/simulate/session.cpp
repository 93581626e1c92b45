#include "simulate/session.hpp"

#include "data/expr_parser.hpp"

namespace lockstep::simulate {

Session::Session(const lts::System& system, Budget& budget)
    : system_(system),
      budget_(budget),
      walker_(system),
      scope_(system.signature().variables),
      run_{system.initial(), {}} {
    refresh();
}

void Session::choose(std::size_t choice) {
    run_.moves.push_back(choices_[choice]);
    lts::take_forced_moves(run_, system_, walker_, budget_);
    refresh();
}

bool Session::undo() {
    if (run_.moves.empty()) {
        return false;
    }
    do {
        run_.moves.pop_back();
        refresh();
    } while (!run_.moves.empty() && lts::is_forced(choices_, system_.signature().labels));
    return true;
}

void Session::restart() {
    run_.moves.clear();
    refresh();
}

std::size_t Session::load(std::span<const Location> trace) {
    const lts::Alphabet& alphabet = system_.signature().labels;
    const std::vector<lts::LabelId> labels = lts::resolve_labels(trace, alphabet);
    // Of the runs that a complete trace stands for, one into a deadlock is what `check` would have reported.
    lts::Replay replay =
        lts::replay(system_, labels, budget_, [this](const lts::State& end) { return walker_.moves(end).empty(); });
    const bool complete = replay.followed == labels.size() && replay.run.moves.size() == labels.size();
    if (!complete && walker_.moves(replay.run.last()).empty()) {
        replay = lts::replay(system_, labels, budget_);
    }
    run_ = std::move(replay.run);
    // A refused input is best seen beside the inputs that are possible, and a refused output beside the one due.
    if (replay.followed < labels.size() ? alphabet[labels[replay.followed]].direction != lts::Direction::output
                                        : run_.moves.size() > labels.size()) {
        lts::take_forced_moves(run_, system_, walker_, budget_);
    }
    refresh();
    return replay.followed;
}

std::string Session::evaluate(const Location& expression) const {
    Diagnostics diagnostics;
    data::Parser parser(expression, diagnostics);
    data::Expr expr = data::parse_expression(parser);
    parser.expect_end();
    diagnostics.throw_if_errors();
    scope_.check(expr, diagnostics);
    diagnostics.throw_if_errors();
    return expr.type->spell(data::evaluate(expr, system_.values(run_.last())));
}

}  // namespace lockstep::simulate
