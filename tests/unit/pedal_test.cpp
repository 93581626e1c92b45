#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "notations/pedal/load.hpp"
#include "report/text.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Each error, or else each warning, as "line:column message (hint)".
std::vector<std::string> complaints(const std::string& text) {
    std::vector<Diagnostic> found;
    try {
        Diagnostics diagnostics;
        pedal::load(Source::from_text("model.pedal", text), diagnostics);
        found = diagnostics.take();
    } catch (const InputError& error) {
        found = error.diagnostics();
    }
    std::vector<std::string> lines;
    for (const Diagnostic& diagnostic : found) {
        const Position at = diagnostic.location.position();
        EXPECT_THAT(report::describe(diagnostic, {}), HasSubstr("^"));
        lines.push_back(fmt::format("{}:{} {} ({})", at.line, at.column, diagnostic.message, diagnostic.hint));
    }
    return lines;
}

/// A model whose second line is this.
std::string with(const std::string& line) {
    return "InActions: Go Boolean variables: Ready Plane variables: Tube Init: Ready := true; Tube := FR;\n" + line;
}

TEST(Pedal, EachMistakeGivesOneLocatedMessage) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {with("Rule: Go guard: Redy do:"), "2:17 unknown name 'Redy' (did you mean 'Ready'?)"},
        {with("Rule: Go guard: Tube == None do:"), "2:25 unknown name 'None' (did you mean 'NONE'?)"},
        {with("Rule: Go guard: Tube do:"), "2:17 'Tube' has type Plane, but a guard needs Boolean"},
        {with("Rule: Go guard: true do: Tube := Fluo;"), "2:34 'Fluo' has type XRay, but 'Tube' needs Plane"},
        {with("Rule: Go guard: Tube == Ready do:"), "2:25 'Ready' has type Boolean, but a comparison with 'Tube'"},
        {with("Rule: Go guard: true do: FR := LT;"), "2:26 'FR' is a value, not a variable"},
        {with("Rule: Go guard: true do: Rule: Go guard: true do:"), "2:32 a second rule for 'Go'"},
        {with("Rule: Go guard: true do: Rule: go guard: true do:"), "2:32 unknown action 'go' (did you mean 'Go'?)"},
        {with(""), "1:12 no rule for 'Go'"},
        {with("Ready := false; Rule: Go guard: true do:"), "2:1 'Ready' has a second initial value"},
        {with("OutputType := Fluo; Rule: Go guard: true do:"), "2:1 'OutputType' cannot be set in 'Init'"},
        {with("Rule: Go guard: Ready = true do:"), "2:23 '=' is not an operator (compare with '==')"},
        {with("Rule: Go guard: true do: Ready = true;"), "2:32 expected ':=', found '='"},
        {with("Rule: Go guard: true do: Ready := true\nTube := FR;"), "2:39 expected ';' after the assignment"},
        {with("Rule: Go guard: true do: if Ready then"), "2:39 expected 'fi', found the end (the 'if' on line 2"},
        {with("Rule: Go guard: true do: fi"), "2:26 'fi' has no 'if'"},
        {with("Rule: Go guard: (Ready do:"), "2:24 expected ')', found 'do'"},
        {with("Rule: Go guard: Ready == true == true do:"), "2:31 comparisons cannot be chained"},
        {with("Rule: Go guard: Ready == 1 do:"), "2:26 numbers are not supported"},
        {with("rule: Go guard: true do:"), "2:1 expected a section, found 'rule' (did you mean 'Rule'?)"},
        {with("Integer variables: n"), "2:1 'Integer variables' are not supported"},
        {with("Rule: Go guard: true do: /* é"), "2:26 this comment never ends"},
        {with("Rule: Go guard: true do: /* é */ # no"), "2:34 unexpected character '#'"},
        {with("// R\xF6ntgen"), "2:5 this text is not UTF-8"},
        {with("Rule: Go guard: true do: property p: always true property p: always true"), "2:59 a second property"},
        {"InActions: Go Go", "1:15 'Go' is declared twice"},
        {"InActions: Go Boolean variables: Fluo", "1:34 'Fluo' is built in"},
        {"InActions: tau", "1:12 'tau' has a meaning of its own"},
        {"InActions: Go Boolean variables: A Rule: Go guard: A do:", "1:34 'A' has no initial value"},
        {"InActions: Go Boolean variables: A Init: A := A; Rule: Go guard: A do:", "1:47 'A' is read before"},
        {"", "1:1 the model has no input action"},
        {with("Rule: Go guard: Ready do: Tube := LT;"), "1:57 'Tube' is never read"},
    };
    for (const auto& [text, message] : cases) {
        EXPECT_THAT(complaints(text), ElementsAre(::testing::StartsWith(message))) << text;
    }
}

TEST(Pedal, ReportsSeveralErrorsInOneRun) {
    EXPECT_THAT(complaints(with("Rule: Go guard: true do: Ready := ;\nif Ready then Tube = FR; fi\nRule: guard:")),
                ElementsAre(HasSubstr("2:35"), HasSubstr("3:20"), HasSubstr("4:7")));
}

std::string repeated(const std::string& text, std::size_t count) {
    std::string all;
    while (count-- > 0) {
        all += text;
    }
    return all;
}

TEST(Pedal, NestingWorksUpToTheLimitAndIsRefusedPastIt) {
    for (const auto& [open, close] : {std::pair{"(", ")"}, {"not ", ""}, {"Ready implies ", ""}, {"Ready == !", ""}}) {
        const auto nested = [open, close](std::size_t depth) {
            return with("Rule: Go guard: " + repeated(open, depth) + "Tube == FR" + repeated(close, depth) +
                        " and Ready do:");
        };
        EXPECT_THAT(complaints(nested(1000)), ElementsAre());
        EXPECT_THAT(complaints(nested(100'000)), ElementsAre(HasSubstr("nested more than 1000")));
    }
    EXPECT_THAT(complaints(with("Rule: Go guard: true do: " + repeated("if Ready then ", 100'000))),
                ElementsAre(HasSubstr("nested more than 1000")));
}

TEST(Pedal, LongChainsAndBodiesAreNotDeep) {
    const notations::Model model = pedal_model(with("Rule: Go guard: true" + repeated(" and Tube != BI", 100'000) +
                                                    " do: " + repeated("Ready := not Ready;", 100'001)));
    EXPECT_EQ(NaiveSpace(*model.system).values.size(), 4);
}

TEST(Pedal, OperatorsBindAsTheManualSays) {
    for (const auto& [guard, holds] : {std::pair{"true or true and false", true},
                                       {"not false and false", false},
                                       {"not Tube == LT", true},
                                       {"false implies false implies false", true},
                                       {"true or false implies false", false},
                                       {"false == not true and false", false},
                                       {"!Ready || Tube != NONE && Ready", true}}) {
        const notations::Model model = pedal_model(with(fmt::format("Rule: Go guard: {} do:", guard)));
        EXPECT_EQ(NaiveSpace(*model.semantics).transitions.size(), holds ? 2 : 0) << guard;
    }
}

TEST(Pedal, DamagedModelsLoadOrAreRefused) {
    std::size_t refused = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        Random random(seed);
        std::string text = random_pedal(seed);
        for (int edits = 0; edits < 3; ++edits) {
            const std::string piece = text.substr(random.below(text.size()), random.below(12));
            const std::size_t at = random.below(text.size());
            text.replace(at, random.below(12), piece);
        }
        refused += complaints(text).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 900);
}

}  // namespace
}  // namespace lockstep::test
