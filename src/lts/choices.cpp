#include "lts/choices.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace lockstep::lts {
namespace {

constexpr std::string_view mark = "# choices ";

std::vector<Move> moves_with(Walker& walker, const State& state, LabelId label) {
    checkpoint();
    std::vector<Move> moves = walker.moves(state);
    std::erase_if(moves, [&](const Move& move) { return move.label != label; });
    return moves;
}

}  // namespace

std::string spell_choices(const Run& run, const System& system) {
    Walker walker(system);
    std::vector<std::size_t> choices;
    for (std::size_t step = 0; step < run.moves.size(); ++step) {
        const std::vector<Move> moves = moves_with(walker, run.after(step), run.moves[step].label);
        if (moves.size() > 1) {
            choices.push_back(std::ranges::find(moves, run.moves[step].target, &Move::target) - moves.begin() + 1);
        }
    }
    return spell_choices(choices);
}

std::string spell_choices(std::span<const std::size_t> choices) {
    return choices.empty() ? "" : fmt::format("{}{}\n", mark, fmt::join(choices, " "));
}

std::vector<std::size_t> choices_in(const std::shared_ptr<const Source>& file) {
    const std::size_t at = file->text().find(mark);
    const std::string_view line = at == std::string_view::npos ? "" : trimmed(file->line_at(at));
    std::vector<std::size_t> choices;
    if (line.starts_with(mark)) {
        const std::vector<std::string> words =
            absl::StrSplit(std::string(line.substr(mark.size())), ' ', absl::SkipEmpty());
        if (!std::ranges::all_of(
                words, [&](const std::string& word) { return absl::SimpleAtoi(word, &choices.emplace_back()); })) {
            choices.clear();  // an ordinary comment
        }
    }
    return choices;
}

std::optional<Run> replay_with_choices(const System& system, std::span<const LabelId> labels,
                                       std::span<const std::size_t> choices) {
    Walker walker(system);
    Run run{system.initial(), {}};
    auto next = choices.begin();
    for (const LabelId label : labels) {
        std::vector<Move> moves = moves_with(walker, run.last(), label);
        const std::size_t number = moves.size() <= 1 ? 1 : next != choices.end() ? *next++ : 0;
        if (number == 0 || number > moves.size()) {
            return std::nullopt;
        }
        run.moves.push_back(std::move(moves[number - 1]));
    }
    return run;
}

}  // namespace lockstep::lts
