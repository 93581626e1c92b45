#include <fmt/core.h>

#include <bit>
#include <charconv>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "crosscheck/judges.hpp"
#include "generate/shape.hpp"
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

/// What follows "12: " in a line of the verifier.
std::string_view after_depth(std::string_view line) {
    line = trimmed(line);
    const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
    return digits > 0 && line.substr(digits).starts_with(": ") ? line.substr(digits + 2) : "";
}

/// Rebuilds the state space from what SPIN's verifier tells of its depth-first search when it is compiled with CHECK
/// and PRINTF. Each line that the model prints is a label, and a step that prints none is internal.
class SearchLog {
  public:
    /// With `joins_atomic`, each way through an `atomic` is one step, however many choices it makes.
    explicit SearchLog(bool joins_atomic) : joins_atomic_(joins_atomic) {}

    void take(std::string_view line) {
        has_ended_ = has_ended_ || line.starts_with("(Spin Version");
        if (has_ended_ || line.empty()) {
            return;
        }
        const std::string_view event = after_depth(line);
        if (line.starts_with("\tNew state ") || line.starts_with("\tOld state ") ||
            line.starts_with("\tStack state ")) {
            arrive(number_after(line, " state "));
        } else if (event.starts_with("Down - ")) {
            arrive(std::nullopt);
            depth_ = number_after(trimmed(line), "");
            way_in_ = std::exchange(printed_, {});
        } else if (!event.starts_with("Up - ") && !event.starts_with("proc ") && !line.starts_with("Depth=") &&
                   !line.starts_with("pan: resizing hashtable")) {
            printed_.emplace_back(printable(line));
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
        path_.resize(*std::exchange(depth_, std::nullopt));
        Place from = path_.empty() ? Place() : path_.back();
        std::ranges::move(way_in_, std::back_inserter(from.printed));
        if (!number && joins_atomic_ && !path_.empty()) {
            path_.push_back(std::move(from));
            return;
        }
        const lts::StateId target = number ? numbered_[*number] : states_++;
        for (std::size_t i = 0; !path_.empty() && i < std::max<std::size_t>(1, from.printed.size()); ++i) {
            const lts::Label label =
                from.printed.empty() ? lts::Label{"tau", lts::Direction::internal} : lts::Label{from.printed[i]};
            list_.sources.push_back(from.state);
            from.state = i + 1 < from.printed.size() ? states_++ : target;
            list_.edges.push_back({list_.labels.add(label), from.state});
        }
        path_.push_back({target});
    }

    /// A state, or a point within a step out of it.
    struct Place {
        lts::StateId state = 0;
        std::vector<std::string> printed;
    };

    bool joins_atomic_;
    lts::TransitionList list_;
    lts::StateId states_ = 0;
    std::vector<lts::StateId> numbered_;
    std::vector<Place> path_;
    std::optional<std::uint64_t> depth_;
    std::vector<std::string> way_in_;
    std::vector<std::string> printed_;
    bool has_ended_ = false;
};

bool is_machine(const Hearing& hearing) { return hearing.job != nullptr && !generate::is_handler(hearing.job->model); }

/// Runs the verifier ever deeper until its search is whole, and returns how many errors it found.
std::uint64_t verify(const Hearing& hearing, const Scratch& scratch, const std::vector<std::string>& command,
                     SearchLog* search) {
    const std::uint64_t states = hearing.reference.graph().states();
    for (std::uint64_t depth = 4 * states + 1000; depth < INT32_MAX; depth *= 8) {
        std::vector<std::string> words = command;
        words.insert(words.end(), {"-n", fmt::format("-m{}", depth), fmt::format("-w{}", std::bit_width(depth))});
        bool is_too_shallow = false;
        bool is_cut_short = false;
        SearchLog log(is_machine(hearing));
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
    const std::string room = "-DVECTORSZ=65000";
    run_tool({"cc", "-w", room, "-DCHECK", "-DPRINTF", "-DNOREDUCE", "-DSAFETY", "-DNOCLAIM", "-o", "list", "pan.c"},
             scratch.path(), budget);
    SearchLog search(is_machine(hearing));
    verify(hearing, scratch, {"./list", "-E"}, &search);
    Judgement judgement = hearing.reference.compare(
        notations::as_model(search.graph(budget)),
        hearing.is_ours && is_machine(hearing) ? equivalence::Relation::strong : equivalence::Relation::branching,
        hearing.restoration);
    hearing.reference.compare_claims(judgement, hearing.claims, [&](const generate::Artifact::Claim& claim) {
        if (&claim == &hearing.claims.front()) {
            run_tool({"cc", "-w", room, "-DNOREDUCE", "-o", "pan", "pan.c"}, scratch.path(), budget);
        }
        return verify(hearing, scratch, {"./pan", "-a", "-N", claim.name}, nullptr) == 0;
    });
    return judgement;
}

}  // namespace lockstep::crosscheck
