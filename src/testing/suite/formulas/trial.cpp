#include "testing/suite/formulas/trial.hpp"

#include <algorithm>
#include <array>

namespace lockstep::testing::formulas {
namespace {

const Answer silence;

}  // namespace

enum class Truth : std::uint8_t { no, unknown, yes };

std::string_view describe(Doubt doubt) {
    return std::array{
        "the program gave other answers that the model allows",
        "the model has a choice here, so no number of runs shows that a behaviour is absent",
        "the model has choices in two branches, and a replay may not come back to the same state",
        "the program was silent, which may be its answer or its way to refuse the input",
        "the program was silent until a time-out, which is no refusal (use --sync)",
        "the program answers the same inputs in different ways",
    }[static_cast<int>(doubt)];
}

/// The value of a part of the formula, in Kleene's logic.
struct Trial::Finding {
    Truth truth = Truth::yes;
    bool met_choice = false;  // so it is of a state that some run reached, and maybe not of another with the same past
    std::size_t event = Node::none;
    Doubt doubt = Doubt::not_chosen;

    Finding doubted(std::size_t where, Doubt why) const { return {Truth::unknown, met_choice, where, why}; }

    /// Adds an earlier operand of a conjunction. Only a reset is sure to bring back a state.
    void join(const Finding& other, bool is_at_start) {
        if (truth == Truth::yes && other.truth == Truth::yes && met_choice && other.met_choice && !is_at_start) {
            *this = doubted(other.event, Doubt::same_state);
        } else if (truth == Truth::yes && other.truth == Truth::yes) {
            met_choice = met_choice || other.met_choice;
            event = other.event == Node::none ? event : other.event;
        } else if (std::pair(other.truth, other.met_choice) <= std::pair(truth, met_choice)) {
            *this = other;
        }
    }
};

std::vector<std::size_t> Trial::ends() const {
    const std::vector<Node>& nodes = test_.nodes;
    std::vector<bool> is_open(nodes.size());  // a run can go on after it
    std::vector<std::size_t> all;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Node& node = nodes[i];
        if (node.is_event && (node.previous == Node::none || is_open[node.previous])) {
            is_open[i] = node.allowed.has_own || node.allowed.is_refusal();
            if (!all.empty() && all.back() == node.previous) {
                all.pop_back();
            }
            all.push_back(i);
        }
    }
    return all.empty() ? std::vector{Node::none} : all;
}

std::vector<std::size_t> Trial::path_to(std::size_t event) const {
    std::vector<std::size_t> path;
    for (; event != Node::none; event = test_.nodes[event].previous) {
        path.push_back(event);
    }
    std::ranges::reverse(path);
    return path;
}

std::vector<const Answer*> Trial::allowed(std::size_t event) const {
    const Node& node = test_.nodes[event];
    std::vector<const Answer*> all;
    if (!test_.knows_model || node.allowed.is_refusal()) {
        return all;
    }
    if (node.allowed.has_own) {
        all.push_back(&node.answer);
    }
    std::ranges::transform(node.allowed.others, std::back_inserter(all), [](const Answer& other) { return &other; });
    if (node.allowed.may_refuse && std::ranges::none_of(all, &Answer::empty)) {
        all.push_back(&silence);
    }
    return all;
}

void Trial::note(std::size_t event, const Answer& answer) {
    Seen& seen = seen_[event];
    if (is_same(answer, test_.nodes[event].answer)) {
        seen.has_own = true;
    } else if (!seen.other) {
        seen.other = answer;
    } else {
        seen.varies = seen.varies || !is_same(answer, *seen.other);
    }
    seen.varies = seen.varies || (seen.has_own && seen.other);
}

const Answer& Trial::answer_at(std::size_t event) const {
    const Seen& seen = seen_[event];
    return !seen.has_own && seen.other ? *seen.other : test_.nodes[event].answer;
}

/// `rest` is of the formula after the event.
Trial::Finding Trial::finding_at(std::size_t event, Finding rest) const {
    const Node& node = test_.nodes[event];
    const Seen& seen = seen_[event];
    const bool has_choice = node.allowed.count() > 1;
    // Of a bare formula, only the events that it asks for are known to be taken.
    const bool may_be_refused = test_.knows_model ? node.allowed.may_refuse && !node.allowed.has_own : node.is_denied;
    if (!seen.has_own) {
        rest = {Truth::no, false, event};
        if (!seen.other) {
            return rest.doubted(event, Doubt::not_chosen);
        }
        if (!is_synced_ && may_be_refused && starts_with(node.answer, *seen.other)) {
            return rest.doubted(event, Doubt::timed_out);
        }
    }
    if (rest.truth == Truth::no && (has_choice || rest.met_choice || seen.varies)) {
        return rest.doubted(has_choice || seen.varies ? event : rest.event, !has_choice && seen.varies ? Doubt::varies
                                                                            : !seen.has_own && !node.is_denied
                                                                                ? Doubt::not_chosen
                                                                                : Doubt::absence);
    }
    if (rest.truth == Truth::yes && may_be_refused && node.answer.empty()) {
        return rest.doubted(event, Doubt::ignored);
    }
    rest.met_choice = rest.met_choice || has_choice;
    rest.event = rest.event == Node::none ? event : rest.event;
    return rest;
}

Judgement Trial::judge() const {
    const std::vector<Node>& nodes = test_.nodes;
    if (const auto varied = std::ranges::find(seen_, true, &Seen::varies);
        !test_.knows_model && varied != seen_.end()) {
        return {Verdict::inconclusive, static_cast<std::size_t>(varied - seen_.begin()), Doubt::varies};
    }
    std::vector<Finding> operands(nodes.size());
    Finding whole;
    for (std::size_t i = nodes.size(); i-- > 0;) {
        Finding finding = nodes[i].is_event ? finding_at(i, operands[i]) : operands[i];
        if (!nodes[i].is_event && finding.truth != Truth::unknown) {
            finding.truth = finding.truth == Truth::yes ? Truth::no : Truth::yes;
        }
        (nodes[i].parent == Node::none ? whole : operands[nodes[i].parent])
            .join(finding, nodes[i].previous == Node::none);
    }
    if (whole.truth == Truth::no && whole.met_choice) {
        whole = whole.doubted(whole.event, Doubt::absence);
    }
    return {whole.truth == Truth::yes  ? Verdict::pass
            : whole.truth == Truth::no ? Verdict::fail
                                       : Verdict::inconclusive,
            whole.event, whole.doubt};
}

std::size_t Trial::rounds(const Judgement& judgement) const {
    constexpr std::size_t usual = 16;
    constexpr std::size_t slow = 3;
    constexpr std::size_t most = 256;
    const std::size_t repeats = is_synced_ ? usual : slow;
    if (judgement.verdict == Verdict::fail) {
        return test_.knows_model ? 1 : repeats;
    }
    if (judgement.verdict == Verdict::pass || judgement.doubt != Doubt::not_chosen) {
        const bool has_negation = !std::ranges::all_of(test_.nodes, &Node::is_event);
        return has_negation || judgement.verdict != Verdict::pass ? repeats : 1;
    }
    std::size_t tries = usual;
    for (const Node& node : test_.nodes) {
        tries = is_synced_ ? std::min(most, tries * node.allowed.count()) : tries;
    }
    return tries;
}

bool contradicts_itself(const Test& test) {
    if (std::ranges::all_of(test.nodes, [](const Node& node) { return node.is_event && node.allowed.has_own; })) {
        return false;
    }
    Test model = test;  // which gives no answer at all where it refuses
    std::ranges::for_each(
        model.nodes, [](Node& node) { node.allowed.may_refuse = node.allowed.may_refuse && node.allowed.has_own; });
    Trial trial(std::move(model), true);
    for (std::size_t i = 0; i < test.nodes.size(); ++i) {
        Answer answer = test.nodes[i].answer;
        answer.resize(answer.size() + (test.nodes[i].allowed.has_own ? 0 : 1));
        trial.note(i, answer);
    }
    return trial.judge().verdict == Verdict::fail;
}

}  // namespace lockstep::testing::formulas
