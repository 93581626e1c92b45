#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <bit>
#include <charconv>

#include "base/output_file.hpp"
#include "crosscheck/judges.hpp"
#include "lts/transition_list.hpp"

namespace lockstep::crosscheck {
namespace {

std::optional<std::uint64_t> number_after(std::string_view text, std::string_view start) {
    const std::size_t at = text.find(start);
    std::uint64_t number = 0;
    const bool is_there =
        at != std::string_view::npos &&
        std::from_chars(text.data() + at + start.size(), text.data() + text.size(), number).ec == std::errc();
    return is_there ? std::optional(number) : std::nullopt;
}

/// Rebuilds the state space from what SPIN's verifier tells of its depth-first search when it is compiled with CHECK
/// and PRINTF. Each line that the model prints is a label, and a step that prints none is internal.
class SearchLog {
  public:
    void take(std::string_view line) {
        has_ended_ = has_ended_ || line.starts_with("(Spin Version");
        if (has_ended_ || line.empty()) {
            return;
        }
        if (line.starts_with('\t') && line.find(" state ") != std::string_view::npos) {
            arrive(number_after(line, " state "));
        } else if (absl::ascii_isdigit(line.front()) && line.find(": Down") != std::string_view::npos) {
            arrive(std::nullopt);
            depth_ = number_after(line, "");
            way_in_ = std::exchange(printed_, {});
        } else if (absl::ascii_isalpha(line.front()) && line.find_first_of(":=") == std::string_view::npos) {
            printed_.emplace_back(line);
        }
    }

    lts::Graph graph(Budget& budget) {
        arrive(std::nullopt);
        list_.states = std::max<std::uint64_t>(1, states_);
        Team team(1);
        return lts::to_graph(std::move(list_), team, budget);
    }

  private:
    /// Ends the step down, if one is open. Within an `atomic` the verifier gives a state no number.
    void arrive(std::optional<std::uint64_t> number) {
        if (!depth_) {
            return;
        }
        if (number && *number >= numbered_.size()) {
            numbered_.resize(*number + 1, states_++);
        }
        const lts::StateId target = number ? numbered_[*number] : states_++;
        path_.resize(*std::exchange(depth_, std::nullopt));
        if (!path_.empty()) {
            lts::StateId source = path_.back();
            for (std::size_t i = 0; i < std::max<std::size_t>(1, way_in_.size()); ++i) {
                const lts::Label label =
                    way_in_.empty() ? lts::Label{"tau", lts::Direction::internal} : lts::Label{way_in_[i]};
                list_.sources.push_back(source);
                source = i + 1 < way_in_.size() ? states_++ : target;
                list_.edges.push_back({list_.labels.add(label), source});
            }
        }
        path_.push_back(target);
    }

    lts::TransitionList list_;
    lts::StateId states_ = 0;
    std::vector<lts::StateId> numbered_;
    std::vector<lts::StateId> path_;
    std::optional<std::uint64_t> depth_;
    std::vector<std::string> way_in_;
    std::vector<std::string> printed_;
    bool has_ended_ = false;
};

/// Runs the verifier ever deeper until its search is whole, and returns how many errors it found.
std::uint64_t verify(const Hearing& hearing, const Scratch& scratch, const std::vector<std::string>& command,
                     SearchLog* search) {
    const std::uint64_t states = hearing.reference.graph().states();
    for (std::uint64_t depth = 4 * states + 1000; depth < INT32_MAX; depth *= 8) {
        std::vector<std::string> words = command;
        words.insert(words.end(), {"-n", fmt::format("-m{}", depth), fmt::format("-w{}", std::bit_width(depth))});
        bool is_too_shallow = false;
        bool is_cut_short = false;
        SearchLog log;
        const std::string output =
            run_tool(words, scratch.path(), hearing.reference.budget(), [&](std::string_view line) {
                is_too_shallow = is_too_shallow || line.ends_with("max search depth too small");
                is_cut_short = is_cut_short || line.starts_with("pan: out of memory") || line.starts_with("pan: error");
                if (search != nullptr) {
                    log.take(line);
                }
            });
        const std::optional<std::uint64_t> errors = number_after(output, ", errors: ");
        if (is_cut_short) {
            throw Stopped("because SPIN could not finish its search");
        }
        if (!errors || (search != nullptr && errors != 0)) {
            throw ToolFailure("SPIN found an error in the model", output);
        }
        if (!is_too_shallow) {
            if (search != nullptr) {
                *search = std::move(log);
            }
            return *errors;
        }
    }
    throw Stopped("because SPIN's search is too deep");
}

}  // namespace

Judgement judge_by_spin(const Hearing& hearing) {
    Budget& budget = hearing.reference.budget();
    const Scratch scratch;
    write_file(scratch / "model.pml",
               Source::from_file(hearing.path)->text());  // SPIN puts the name into a shell command
    const std::string complaints = run_tool({"spin", "-a", "model.pml"}, scratch.path(), budget);
    if (complaints.find("Error:") != std::string::npos || !std::filesystem::exists(scratch / "pan.c")) {
        throw ToolFailure("SPIN does not accept the model", complaints);
    }
    run_tool({"cc", "-w", "-DCHECK", "-DPRINTF", "-DNOREDUCE", "-DSAFETY", "-DNOCLAIM", "-o", "list", "pan.c"},
             scratch.path(), budget);
    SearchLog search;
    verify(hearing, scratch, {scratch / "list", "-E"}, &search);
    Judgement judgement = hearing.reference.compare(notations::as_model(search.graph(budget)),
                                                    equivalence::Relation::branching, hearing.restoration);
    hearing.reference.compare_claims(judgement, hearing.claims, [&](const generate::Artifact::Claim& claim) {
        if (&claim == &hearing.claims.front()) {
            run_tool({"cc", "-w", "-DNOREDUCE", "-o", "pan", "pan.c"}, scratch.path(), budget);
        }
        return verify(hearing, scratch, {scratch / "pan", "-a", "-N", claim.name}, nullptr) == 0;
    });
    return judgement;
}

}  // namespace lockstep::crosscheck
