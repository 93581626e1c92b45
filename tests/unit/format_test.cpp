#include "editing/format.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "base/file_overlay.hpp"
#include "data/lexer.hpp"
#include "logic/check.hpp"
#include "motion/generate/targets.hpp"
#include "motion/language/read.hpp"
#include "motion/random/random_models.hpp"
#include "notations/custom/text/random/random_models.hpp"
#include "notations/file_types.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

constexpr const char* counter_language = R"lang(
language Counters
comment "//"
comment "/*" "*/"
syntax Model = Model: Line+
syntax Line = Show: "show" Expr ";" | Block: "{" Line* "}" | If: "if" Expr "then" Line* ("else" Line*)? "fi"
syntax Expr
  = Sub: Expr "-" Expr left
  > Minus: "-" Expr | Less: "--" Expr
  > Faculty: Expr "!"
  > Call: "f" "(" {Expr ","}* ")" | Lit: Number | "(" Expr ")"
function initial(): [Line]
  initial() = lines if Model(lines) = model;
relation step([Line]) -> (Label, [Line])
rule Show: step([line | rest]) -> (Output("{line}"), rest)
)lang";

enum class Mess : std::uint8_t { spacing, lines_and_comments };

/// The same tokens with other gaps. Symbols and numbers that touch may be one token, and stay together.
std::string messed_up(const std::string& text, Mess mess, Random& random) {
    constexpr std::array spaces{"", "", " ", "  ", "\t", " \t   "};
    constexpr std::array extras{
        "\n", "\n\n\n", " // a\n", " /* b */ ", "\n  // c\n\n", " /* d\n  * e\n */ ", " /* f\n g */\n"};
    const auto source = Source::from_text("text", text);
    Diagnostics unheard;
    data::Lexer lexer(all_of(source), unheard);
    std::string result;
    data::Token last;
    for (data::Token token = lexer.next(); token.kind != data::TokenKind::end; token = lexer.next()) {
        const std::string gap = text.substr(last.end(), token.offset - last.end());
        const auto is_mark = [](const data::Token& one) { return one.text.find_first_of("()[]{},;") == 0; };
        const bool is_free = is_mark(last) || is_mark(token) ||
                             ((last.kind == data::TokenKind::symbol) != (token.kind == data::TokenKind::symbol) &&
                              last.text != "." && token.text != ".");
        if (gap.find('\n') != std::string::npos) {
            result += gap;
        } else if (!is_free && !gap.empty()) {
            result += ' ';
        }
        if (is_free || !gap.empty()) {
            // A `%` must not start a line.
            const bool is_extra = mess == Mess::lines_and_comments && token.text != "%" && random.percent(10);
            result += is_extra ? random.pick(extras) : random.pick(spaces);
        }
        result += token.text;
        last = token;
    }
    return result;
}

class Format : public ::testing::Test {
  protected:
    /// Formats random models, as drawn and messed up, and holds the meanings against each other.
    template <class Meaning>
    void try_models(const notations::RandomNotation& notation, std::uint64_t usual, const Meaning& meaning) {
        const char* const asked = std::getenv("LOCKSTEP_MODELS");
        const std::uint64_t count = asked != nullptr ? std::stoull(asked) : usual;
        path = "/no such folder/m" + notation.extension;
        std::uint64_t with_comments = 0;
        for (std::uint64_t seed = 0; seed < count; ++seed) {
            Random random(seed);
            const std::string drawn = notation.draw(random).text;
            SCOPED_TRACE(drawn);
            const std::string clean = format(drawn);
            ASSERT_EQ(format(clean), clean);
            ASSERT_EQ(format(messed_up(drawn, Mess::spacing, random)), clean);

            // A line break is an error in a few places, as before the default of a history state.
            const std::string messy = messed_up(drawn, Mess::lines_and_comments, random);
            SCOPED_TRACE(messy);
            if (with_text(messy, [&] {
                    return editing::analyse(path, workspace, budget).obstacle;
                }).ends_with("errors")) {
                continue;
            }
            const std::string tidy = format(messy);
            ASSERT_EQ(format(tidy), tidy);
            ASSERT_EQ(with_text(tidy, meaning), with_text(messy, meaning));
            ++with_comments;
        }
        EXPECT_GT(with_comments, count / 2);
    }

    void try_systems(const notations::RandomNotation& notation, std::uint64_t count) {
        try_models(notation, count, [&] {
            Diagnostics unheard;
            const notations::Model model =
                notations::load_model(path, budget, unheard, {.languages = workspace.languages});
            std::vector<std::optional<bool>> verdicts;
            for (const logic::Result& result :
                 logic::check(*model.system, *model.semantics, model.properties, budget, unheard).results) {
                verdicts.push_back(result.holds);
            }
            return std::pair(NaiveSpace(*model.system).transitions, verdicts);
        });
    }

    std::string format(const std::string& text) {
        return editing::formatted(Source::from_text(path, text), workspace, budget);
    }

    template <class Work>
    std::invoke_result_t<Work> with_text(const std::string& text, const Work& work) {
        const FileOverlay overlay({{path, std::make_shared<std::string>(text)}});
        return work();
    }

    Budget budget;
    editing::Workspace workspace;
    std::string path;
};

TEST_F(Format, KeepsTheMeaningOfPedalModels) { try_systems(notations::random_notation("pedal"), 30); }

TEST_F(Format, KeepsTheMeaningOfMachines) { try_systems(notations::random_notation("machine"), 12); }

TEST_F(Format, KeepsTheMeaningOfModelsInAUsersLanguage) {
    workspace.languages = {"/no such folder/counters.lang"};
    const FileOverlay overlay({{workspace.languages.front(), std::make_shared<std::string>(counter_language)}});
    Diagnostics unheard;
    try_systems(custom::random_notation(custom::read_language(Source::from_file(workspace.languages.front()), unheard)),
                8);
}

TEST_F(Format, KeepsTheMeaningOfMotionModels) {
    try_models(motion::random_notation(), 60, [&] {
        Diagnostics unheard;
        // The formulas that `check` asks about have line numbers in their names.
        const std::string text(Source::from_file(path)->text());
        const std::string dense = absl::StrJoin(absl::StrSplit(text, '\n', absl::SkipWhitespace()), "\n");
        return motion::to_queries(motion::read_model(Source::from_text(path, dense), unheard)).files.front().text;
    });
}

}  // namespace
}  // namespace lockstep::test
