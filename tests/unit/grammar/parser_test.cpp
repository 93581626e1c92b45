#include <absl/strings/str_join.h>
#include <gmock/gmock.h>

#include <array>

#include "grammar/twin.hpp"
#include "notations/custom/model_text.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

/// The term of a model, or else its errors.
std::string read(const custom::Language& language, const std::string& text) {
    rules::Terms terms;
    try {
        const custom::Tree tree = custom::parse_model(language, Source::from_text("model", text), terms);
        return terms.show(terms.list(std::array{tree.root()}), language.program);
    } catch (const InputError& error) {
        std::string errors;
        for (const Diagnostic& one : error.diagnostics()) {
            const Position position = one.location.position();
            errors += absl::StrCat(position.line, ":", position.column, ": ", one.message, " | ", one.hint, "\n");
        }
        return errors;
    }
}

TEST(ModelParser, AgreesWithTryingEveryReading) {
    std::array<int, 3> counts{};
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        Random random(seed);
        const custom::Language language = random_grammar(random);
        for (int round = 0; round < 8; ++round) {
            const std::vector<std::string> tokens = random_sentence(language.grammar, random);
            if (tokens.size() > 11) {
                continue;
            }
            const std::string text = absl::StrJoin(tokens, " ");
            SCOPED_TRACE(absl::StrCat("seed ", seed, ": ", text));
            const std::set<std::string> readings = naive_readings(language, tokens);
            ++counts[readings.size()];
            if (readings.size() == 1) {
                ASSERT_EQ(read(language, text), "[" + *readings.begin() + "]");
            } else {
                ASSERT_THAT(read(language, text), HasSubstr(readings.empty() ? ": expected " : "can be read as"));
            }
        }
    }
    EXPECT_THAT(counts, testing::Each(testing::Gt(200)));
}

}  // namespace
}  // namespace lockstep::test
