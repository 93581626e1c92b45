#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>

#include "base/diagnostic.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "explore/search.hpp"
#include "lts/aut_reader.hpp"
#include "lts/aut_syntax.hpp"
#include "lts/graph_file.hpp"
#include "lts/graph_system.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Aut : public ::testing::Test {
  protected:
    void TearDown() override { std::filesystem::remove(path); }

    lts::Graph read(const std::string& text, unsigned threads = 1) const {
        std::ofstream(path, std::ios::binary) << text;
        Budget budget(with_threads(threads));
        return lts::read_aut(path, budget);
    }

    /// "LINE:COLUMN: MESSAGE", or nothing if the text is read.
    std::string mistake(const std::string& text, unsigned threads = 1) const {
        try {
            read(text, threads);
            return {};
        } catch (const InputError& error) {
            const Diagnostic& first = error.diagnostics().front();
            EXPECT_NE(first.hint, "");
            const Position position = first.location ? first.location.position() : Position{};
            return fmt::format("{}:{}: {}", position.line, position.column, first.message);
        }
    }

    std::string path = fmt::format("{}lockstep-{}.aut", ::testing::TempDir(), getpid());
};

/// The twin of the reader: regular expressions, a line at a time. Nothing for a text that is not an `.aut` file.
std::optional<std::vector<Transition>> naive_read(std::string text) {
    static const std::regex header_line(R"(\s*des\s*\(\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*\)\s*)");
    static const std::regex transition_line(R"(\s*\(\s*(\d+)\s*,(.*),\s*(\d+)\s*\)\s*)");
    std::ranges::replace(text, '\r', '\n');
    std::istringstream stream(std::string(without_byte_order_mark(text)));
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) {
        if (!trimmed(line).empty()) {
            lines.push_back(line);
        }
    }
    std::smatch match;
    if (lines.empty() || !std::regex_match(lines[0], match, header_line)) {
        return std::nullopt;
    }
    const std::uint64_t initial = std::stoull(match[1]);
    const std::uint64_t count = std::stoull(match[2]);
    const std::uint64_t states = std::stoull(match[3]);
    if (count != lines.size() - 1 || initial >= states || states > lts::aut::max_declared_states) {
        return std::nullopt;
    }
    std::map<std::uint64_t, lts::StateId> met{{initial, 0}};
    const auto number = [&](std::uint64_t state) -> lts::StateId {
        if (states > 2 * count + 1) {
            return met.try_emplace(state, met.size()).first->second;
        }
        return state == initial ? 0 : state == 0 ? initial : state;
    };
    std::map<std::string, std::string> texts;
    std::set<Transition> seen;
    std::vector<Transition> transitions;
    for (const std::string& line : std::span(lines).subspan(1)) {
        if (!std::regex_match(line, match, transition_line) ||
            std::max(std::stoull(match[1]), std::stoull(match[3])) >= states) {
            return std::nullopt;
        }
        std::string label(trimmed(match.str(2)));
        if (label == "i") {
            label = "tau";
        } else if (label.starts_with('"')) {
            label = label.ends_with('"') ? std::string(trimmed(label.substr(1, label.size() - 2))) : "";
        }
        if (label.empty()) {
            return std::nullopt;
        }
        const Transition transition{number(std::stoull(match[1])),
                                    texts.try_emplace(lts::label_key(label), label).first->second,
                                    number(std::stoull(match[3]))};
        if (seen.insert(transition).second) {
            transitions.push_back(transition);
        }
    }
    std::ranges::stable_sort(transitions, {}, [](const Transition& t) { return std::get<0>(t); });
    return transitions;
}

std::string random_aut(Random& random, std::size_t count) {
    constexpr std::array labels{"a",      "i",        "tau",      "?a",        "!a", "f(1,2)", "f (1, 2 )", "a|b(x)",
                                "x,1),2", "G !\"s\"", "[1, {2}]", "two words", "#",  "-1",     "7",         "?"};
    constexpr std::array ends{"\n", "\r\n", "\r"};
    const bool loose = random.percent(60);
    const auto gap = [&] { return loose ? random.pick(std::array{"", "", " ", "\t", "   "}) : ""; };
    const char* const usual_end = random.pick(ends);
    const auto end = [&] {
        return fmt::format("{}{}{}", gap(), usual_end, loose && random.percent(10) ? random.pick(ends) : "");
    };
    const std::size_t used = random.between(1, random.percent(30) ? 3 : count + 1);
    const std::uint64_t stride = random.percent(25) ? lts::aut::max_declared_states / used : 1;
    const auto state = [&](std::size_t n) {
        return fmt::format("{}{}{}{}", gap(), loose && random.percent(5) ? "00" : "", n * stride, gap());
    };
    const bool sorted = random.percent(50);
    std::string text =
        fmt::format("{}{}des{}({},{}{},{}{})", random.percent(20) ? "\uFEFF" : "", loose ? end() : "", gap(),
                    state(random.percent(50) ? 0 : random.below(used)), gap(), count, used * stride, gap());
    for (std::size_t i = 0; i < count; ++i) {
        const std::string label = random.percent(5) ? fmt::format("n({})", random.below(count)) : random.pick(labels);
        const char* const quote = random.percent(60) ? "\"" : "";
        text +=
            fmt::format("{}{}({},{}{}{}{}{},{})", end(), gap(), state(sorted ? i * used / count : random.below(used)),
                        gap(), quote, label, quote, gap(), state(random.below(used)));
    }
    return random.percent(70) ? text + end() : text;
}

TEST_F(Aut, AgreesWithItsTwin) {
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        Random random(seed);
        const std::string text = random_aut(random, random.below(40));
        ASSERT_EQ(transitions_of(read(text)), naive_read(text).value()) << text;
    }
}

TEST_F(Aut, RefusesWhatItsTwinRefuses) {
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        Random random(seed);
        std::string text(without_byte_order_mark(random_aut(random, random.below(5))));
        text.replace(random.below(text.size()), random.percent(10) ? text.size() : random.below(2), random.below(2),
                     random.pick(std::string_view("(),\"09 x\n\r/-")));
        if (const auto expected = naive_read(text)) {
            ASSERT_EQ(transitions_of(read(text)), *expected) << text;
        } else {
            ASSERT_THAT(mistake(text), ::testing::MatchesRegex("[1-9].*")) << text;
            ASSERT_THAT(mistake(text), ::testing::Not(HasSubstr("invisible"))) << text;
        }
    }
}

TEST_F(Aut, ThreadsChangeNeitherTheGraphNorTheFirstMistake) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const std::string text = random_aut(random, 60'000);
        const std::vector<Transition> expected = naive_read(text).value();
        const std::vector<std::string> labels = read(text).labels().texts();

        std::string broken = text;
        const std::size_t first = broken.find_first_of("\r\n", random.between(1000, text.size() / 2));
        broken.insert(broken.find_first_of("\r\n", first + text.size() / 4), "\nlater");
        broken.insert(first, "\nfirst");
        const auto before = Source::from_text("", broken.substr(0, first));
        const std::size_t line = before->position(before->text().size()).line + 1;
        for (const unsigned threads : {1, 2, 5}) {
            const lts::Graph graph = read(text, threads);
            EXPECT_TRUE(transitions_of(graph) == expected);
            EXPECT_EQ(graph.transitions(), expected.size());
            EXPECT_EQ(graph.labels().texts(), labels);
            EXPECT_EQ(mistake(broken, threads), fmt::format("{}:1: expected '(', found 'f'", line));
            EXPECT_THAT(mistake(text + "\n(0,a,0)\noops", threads), HasSubstr("but the file has more"));
        }
    }
}

TEST_F(Aut, LabelsHaveDirections) {
    const lts::Graph graph =
        read("des (0,7,1)\n(0,i,0)\n(0,\"tau\",0)\n(0,\"i\",0)\n(0,?a,0)\n(0,\"!a\",0)\n(0,!,0)\n(0,é,0)");
    EXPECT_THAT(graph.labels().texts(), ::testing::ElementsAre("tau", "i", "?a", "!a", "!", "é"));
    using enum lts::Direction;
    const std::array expected{internal, none, input, output, none, none};
    for (lts::LabelId label = 0; label < expected.size(); ++label) {
        EXPECT_EQ(graph.labels()[label].direction, expected[label]) << label;
    }
}

TEST_F(Aut, MistakesAreLocatedAndNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "1:1: the file is empty"},
        {"\n(0,a,1)\n", "2:1: expected 'des'"},
        {"des (0,0,0)", "1:10: the header declares no states"},
        {"des (2,0,2)", "1:6: the state 2 is out of range"},
        {"des (0,0,4294967297)", "1:10: the header declares too many states"},
        {"des (0,99999999999999999999,1)", "1:8: this number is too large"},
        {"des (0,9999999999999999999,4000000000)\n(0,a,1)\n", "1:8: the header declares 9,999"},
        {"des (0 1/2 1,0,2)", "1:6: probabilistic"},
        {"des (0,1,2)\n(0,\"a\",0 1/2 1)\n", "2:8: probabilistic"},
        {"des (0,1,2)\n(0,a,1)\n\n(1,a,0)\n", "4:1: the header declares 1 transition, but the file has more"},
        {"des (0,1,2)\r(2,a,1)\r", "2:2: the state 2 is out of range"},
        {"des (0,1,2)\r\n(0,a,4294967297)\r\n", "2:6: the state 4294967297 is out of range"},
        {"des (0,1,2)\n(0,a,18446744073709551617)\n", "2:6: this number is too large"},
        {"des (0,1,2)\n(0,a,-1)\n", "2:6: expected the number of a state"},
        {"des (0,1,2)\n(0,1)\n", "2:4: expected a label"},
        {"des (0,1,2)\n(0,\"a,1)\n", "2:4: this label does not end with its closing quote"},
        {"des (0,1,2)\n(0,\"\",1)\n", "2:4: an empty label"},
        {"des (0,1,2)\n(0,a\x1b,1)\n", "2:4: a control character"},
        {"des (0,1,2)\n(0,\"caf\xe9\",1)\n", "2:8: this text is not UTF-8"},
        {"des (0,2,2)\n(0,a,1)\n(1,\"b", "3:6: the file ends in the middle of a transition"},
        {"des (0,2,1)\n(0,#a,0)\n(0,\"\"#a\"\",0)\n", "0:0: a trace could not tell"},
    };
    for (const auto& [text, expected] : cases) {
        EXPECT_THAT(mistake(text), StartsWith(expected)) << text;
    }
}

TEST_F(Aut, ALineHasALimit) {
    const auto with_line_of = [](std::size_t bytes) {
        return "des (0,1,1)\r\n(0," + std::string(bytes - 6, 'x') + ",0)\r\n";
    };
    EXPECT_EQ(mistake(with_line_of(lts::aut::max_line_bytes)), "");
    for (const std::size_t bytes : {lts::aut::max_line_bytes + 1, 5 * lts::aut::max_line_bytes}) {
        EXPECT_EQ(mistake(with_line_of(bytes)), "2:1: this line is longer than 1 MiB");
    }
}

TEST_F(Aut, StatesThatOnlyTheHeaderMentionsCostNothing) {
    EXPECT_EQ(read("des (3999999999,2,4000000000)\n(3999999999,a,7)\n(7,b,3000000000)\n").states(), 3);
}

TEST_F(Aut, AWrittenGraphReadsBackAsTheSameSystem) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Budget budget;
        const lts::Graph graph = explore::build_graph(*pedal_model(random_pedal(seed)).system, budget);
        lts::write_graph(graph, path, budget);
        const auto system = lts::as_system(std::make_shared<const lts::Graph>(lts::read_aut(path, budget)));
        EXPECT_EQ(NaiveSpace(*system).transitions, transitions_of(graph)) << seed;
        EXPECT_EQ(transitions_of(explore::build_graph(*system, budget)), transitions_of(graph)) << seed;
    }
}

TEST(Steps, ThoseThatCouldBeMisreadAreQuoted) {
    for (const std::string label : {"#a", "-a", "--", "++", "%%", "[a, b]", "{}", "12"}) {
        EXPECT_EQ(lts::spell_step(label), '"' + label + '"');
    }
    EXPECT_EQ(lts::spell_step("?a(-1)"), "?a(-1)");
}

}  // namespace
}  // namespace lockstep::test
