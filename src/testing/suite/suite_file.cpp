#include "testing/suite/suite_file.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/text.hpp"
#include "lts/trace.hpp"
#include "lts/transition_list.hpp"

namespace lockstep::testing {
namespace {

std::vector<std::string> words_in(std::string_view text) {
    return absl::StrSplit(std::string(text), absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

void require_heading(const Location& line) {
    const std::vector<std::string> words = words_in(line.text());
    if (words.size() != 3 || words[0] != "lockstep" || words[1] != "suite") {
        throw InputError(line, "this is not a suite", fmt::format("a suite starts with '{}'", suite_heading));
    }
    if (words != words_in(suite_heading)) {
        throw InputError(line, "unknown version " + in_quotes(words[2]) + " of the suite format",
                         "a newer Lockstep may read it");
    }
}

/// What follows the first `size` bytes of a line.
Location rest_of(const Location& line, std::size_t size, const char* what) {
    const std::string_view rest = trimmed(line.text().substr(size));
    if (rest.empty()) {
        throw InputError(line, fmt::format("expected {} after {}", what, in_quotes(line.text())),
                         "write it on this line");
    }
    return {line.source, line.end - rest.size(), line.end};
}

}  // namespace

Suite read_suite(const std::shared_ptr<const Source>& file) {
    const std::vector<Location> lines = lts::labels_in(file);
    require_heading(lines.empty() ? Location{file} : lines.front());
    Suite suite;
    absl::flat_hash_set<std::string_view> names;
    for (const Location& line : std::span(lines).subspan(1)) {
        checkpoint();
        const std::string_view text = line.text();
        if (text == "end" && &line != &lines.back()) {
            throw InputError(line, "'end' before the end of the suite", "a test ends where the next one starts");
        }
        if (text == "end") {
            return suite;
        }
        const std::string_view word = text.substr(0, text.find_first_of(" \t"));
        if (word == "tolerance" && &line == &lines[1]) {
            suite.tolerance = rest_of(line, word.size(), "a number");
        } else if (word == "test") {
            const Location name = rest_of(line, 4, "a name");
            if (!names.insert(name.text()).second) {
                throw InputError(name, "a second test named " + in_quotes(name.text()), "give it another name");
            }
            suite.tests.push_back({{{name, {{}}}}});
        } else if (suite.tests.empty()) {
            throw InputError(line, "expected a test", "start one with 'test NAME'");
        } else if (std::vector<Suite::Turn>& turns = suite.tests.back().turns; text.starts_with('?')) {
            turns.push_back({rest_of(line, 1, "an input"), {{}}});
        } else if (text.starts_with('!')) {
            turns.back().answers.back().push_back(rest_of(line, 1, "an output"));
        } else if (text == "or") {
            turns.back().answers.emplace_back();
        } else {
            throw InputError(line, "unexpected " + in_quotes(text),
                             "a line is 'test NAME', '? INPUT', '! OUTPUT', 'or' or 'end'");
        }
    }
    throw InputError(lines.back(), "the suite stops without 'end'", "has the file been cut short?");
}

notations::Model model_of(const Suite& suite, Budget& budget) {
    using lts::Direction;
    lts::TransitionList tree;
    absl::flat_hash_map<std::pair<lts::StateId, lts::LabelId>, lts::StateId> children;
    const auto child = [&](lts::StateId parent, std::string text, Direction direction) {
        checkpoint();
        const lts::LabelId label = tree.labels.add({std::move(text), direction});
        const auto [entry, is_new] = children.try_emplace({parent, label}, tree.states);
        if (is_new) {
            tree.sources.push_back(parent);
            tree.edges.push_back({label, static_cast<lts::StateId>(tree.states++)});
        }
        return entry->second;
    };
    for (const Suite::Test& test : suite.tests) {
        lts::StateId at = 0;
        for (const Suite::Turn& turn : test.turns) {
            const lts::StateId given =
                &turn == &test.turns.front() ? 0 : child(at, fmt::format("?{}", turn.input.text()), Direction::input);
            for (const Suite::Answer& answer : turn.answers) {
                lts::StateId end = given;
                for (const Location& output : answer) {
                    end = child(end, fmt::format("!{}", output.text()), Direction::output);
                }
                // One answer may be the start of another, and then it takes a step of its own to fall silent.
                end = turn.answers.size() > 1 ? child(end, "tau", Direction::internal) : end;
                at = &answer == &turn.answers.front() ? end : at;
            }
        }
    }
    Team team(1);
    return notations::as_model(lts::to_graph(std::move(tree), team, budget));
}

}  // namespace lockstep::testing
