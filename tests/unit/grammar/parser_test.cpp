#include <absl/strings/str_join.h>
#include <gmock/gmock.h>

#include <array>

#include "grammar/twin.hpp"
#include "notations/custom/model_text.hpp"
#include "notations/custom/text/random/grower.hpp"
#include "rules/interpreter.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::shared_ptr<const custom::Language> language_with(const std::string& text) {
    Diagnostics unheard;
    return custom::read_language(
        Source::from_text("g.lang", text + "\nfunction initial(): Int initial() = 0;\n"
                                           "relation step(Int) -> (Label, Int) rule Stay: step(n) -> (Tau, n)"),
        unheard);
}

const std::string statements = R"g(comment "--" comment "(*" "*)"
syntax Model = Model: Statement*
syntax Statement = Set: Name ":=" Expr ";" | While: "while" Expr "do" Statement* "end-while" | Say: "-->" String
syntax Expr
  = And: Expr "and" Expr left
  > Not: "not" Expr
  > Equal: Expr "==" Expr nonassoc
  > Add: Expr "+" Expr left | Either: Expr "?" Expr
  > Power: Expr "^" Expr right
  > Var: Name | Lit: Number | Half: "0" "/" Number | "(" Expr ")"
)g";

std::string repeated(const std::string& text, std::size_t count) { return absl::StrJoin(std::vector(count, text), ""); }

std::string listing(const std::vector<Diagnostic>& diagnostics) {
    std::string text;
    for (const Diagnostic& one : diagnostics) {
        const Position position = one.location.position();
        text += absl::StrCat(position.line, ":", position.column, ": ", one.message, " | ", one.hint, "\n");
    }
    return text;
}

/// The term of a model, or else its errors.
std::string read(const custom::Language& language, const std::string& text) {
    rules::Terms terms;
    try {
        const custom::Tree tree = custom::parse_model(language, Source::from_text("model", text), terms);
        return terms.show(terms.list(std::array{tree.root()}), language.program);
    } catch (const InputError& error) {
        return listing(error.diagnostics());
    }
}

TEST(ModelParser, AgreesWithTryingEveryReading) {
    std::array<int, 3> counts{};
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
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
    EXPECT_THAT(counts, testing::Each(testing::Gt(100)));
}

/// The values of a phrase, as `Terms::show` gives them.
std::vector<std::string> values_of(const custom::text::Phrase& phrase, const rules::Program& program) {
    std::vector<std::string> values;
    for (const custom::text::Phrase& part : phrase.parts) {
        std::ranges::move(values_of(part, program), std::back_inserter(values));
    }
    const std::string all = absl::StrJoin(values, ", ");
    if (!phrase.item->has_value) {
        return {};
    }
    if (phrase.production != nullptr && phrase.production->constructor) {
        return {program.constructor(*phrase.production->constructor).name + (values.empty() ? "" : "(" + all + ")")};
    }
    return {phrase.is_name()    ? '"' + phrase.text + '"'
            : phrase.is_list()  ? "[" + all + "]"
            : values.size() > 1 ? "(" + all + ")"
                                : all};
}

TEST(ModelParser, ReadsWhatThePrinterWrites) {
    int unambiguous = 0;
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        Random random(seed);
        const auto language = std::make_shared<custom::Language>(random_grammar(random));
        for (std::size_t sort = 0; sort < language->grammar.sorts.size(); ++sort) {
            language->grammar.sorts[sort].productions.push_back(
                {.items = {{.text = "["},
                           {.kind = custom::Item::Kind::sort, .has_value = true, .sort = sort},
                           {.text = "]"}}});
        }
        const custom::text::Workshop workshop(language);
        custom::text::Phrase model = workshop.drafter.draw(workshop.drafter.start(), 3, {}, random);
        workshop.namer.fill(model, {}, random);
        const std::string text = workshop.printer.print(model).text;
        const std::string term = read(*language, text);
        if (term.find("can be read") == std::string::npos) {
            ASSERT_EQ(term, "[" + values_of(model, language->program).front() + "]") << seed << ": " << text;
            ++unambiguous;
        }
    }
    EXPECT_GT(unambiguous, 500);
}

TEST(ModelParser, TakesTheLongestToken) {
    EXPECT_EQ(read(*language_with(statements), "whileé := 0/0 + 0; (* ; *) --> \"a\\\"b\" -- c\nwhile x do end-while"),
              R"([Model([Set("whileé", Add(Half(0), Lit(0))), Say("a"b"), While(Var("x"), [])])])");
}

TEST(ModelParser, LetsALooserPrefixOperatorFollowATighterOne) {
    const auto language = language_with(statements);
    EXPECT_THAT(read(*language, "x := 1 == not 2 and 3;"), HasSubstr("And(Equal(Lit(1), Not(Lit(2))), Lit(3))"));
    EXPECT_THAT(read(*language, "x := 1 + not 2 == 3;"), HasSubstr("Add(Lit(1), Not(Equal(Lit(2), Lit(3))))"));
}

TEST(ModelParser, ExplainsMistakes) {
    const auto language = language_with(statements);
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"x := ;", "1:6: expected Expr, found ';' | the text can go on with a name, a number, 'not', '0' or '('"},
             {"x := 1\n", "1:7: expected ';', 'and', '==', '+', '?' or '^', found the end"},
             {"whlie x do", "1:7: expected ':=', found 'x' | 'whlie' was read as a name; did you mean 'while'?"},
             {"x := a adn b;", "1:8: expected ';', 'and', '==', '+', '?' or '^', found 'adn' | did you mean 'and'?"},
             {"do := 1;", "1:1: expected Statement or the end, found 'do' | 'do' is a keyword, and cannot be a name"},
             {"x := 1 == 2 == 3;", "1:13: expected ';', 'and', '+', '?' or '^', found '==' | '==' does not chain"},
             {"x := 2305843009213693952;", "1:6: this number is too large"},
             {"x = 1;", "1:3: unexpected character '=' (U+003D) | did you mean '=='?"},
             {"--> \"a\n", "1:5: this text has no closing quote"},
             {"(* a", "1:1: this comment never ends | close it with '*)'"},
             {"x := 1;\ny := 1 ? 2 ? 3;",
              "2:6: this can be read as Either(Either(Lit(1), Lit(2)), Lit(3)) and as Either(Lit(1), Either(Lit(2), "
              "Lit(3))) | the grammar is ambiguous at g.lang:8;"}}) {
        EXPECT_THAT(read(*language, text), StartsWith(message));
    }
}

TEST(ModelParser, ReportsEachMistakeOnce) {
    const std::string errors = read(*language_with(statements),
                                    "a := 1 b := 2; c := 3;\n"
                                    "whlie c do d := 4; end-while e := 5;\n"
                                    "f := ) ) + + do; g := 6; h := 7;\n"
                                    "i := (8; j := 9;");
    EXPECT_THAT(errors, testing::MatchesRegex("1:8:[^\n]*\n2:7:[^\n]*\n3:6:[^\n]*\n4:8:[^\n]*\n"));
}

// The parser counts its steps, and would refuse any of these if they took quadratic time.
TEST(ModelParser, TakesLongListsAndChains) {
    constexpr std::size_t count = 30'000;
    const auto language = language_with(statements);
    for (const std::string& text :
         {repeated("x := 1;", count), "x := 1" + repeated("+ 1", count) + ";", "x := 1" + repeated("^ 1", count) + ";",
          "x := " + repeated("not ", count) + "1;", "x := " + repeated("(", count) + "1" + repeated(")", count) + ";",
          repeated("while 1 do ", count) + repeated("end-while ", count)}) {
        EXPECT_THAT(read(*language, text), StartsWith("[Model("));
    }
    for (const std::string list : {"Cons: Name \";\" List | Last: Name", "Cons: Name (\";\" List)?",
                                   "Cons: Name Rest syntax Rest = More: \";\" List | None:"}) {
        EXPECT_THAT(read(*language_with("syntax Model = Model: List \";\" \".\" syntax List = " + list),
                         repeated("a;", count) + "."),
                    StartsWith("[Model("));
    }
}

TEST(ModelParser, GivesUpOnAVeryAmbiguousTextAndShowsWhy) {
    const std::string errors = read(*language_with(statements), "x := 1" + repeated("? 1", 5000) + ";");
    EXPECT_THAT(errors, StartsWith("1:6: this can be read as Either("));
    EXPECT_THAT(errors, HasSubstr("in too many ways"));
}

TEST(ModelChecks, FindTheNodesAroundAndThePlace) {
    const auto language = language_with(statements + R"(
check Var(x) within Set(y, _) within While(c, _) if x == y warning at c "{x} in {c}"
check Set(x, Lit(n)) error at n "{x} is {n}" hint "not {n}")");
    rules::Terms terms;
    const custom::Tree tree = custom::parse_model(
        *language,
        Source::from_text("m", "a := a;\nwhile 1 do while 2 do b := b; end-while c := c; end-while\nd := 2;"), terms);
    Diagnostics diagnostics;
    custom::check_model(*language, tree, terms, *rules::interpret(language->program, terms, tree.root()), diagnostics);
    EXPECT_EQ(listing(diagnostics.take()), "2:7: c in Lit(1) | \n2:18: b in Lit(2) | \n3:6: d is 2 | not 2\n");
}

}  // namespace
}  // namespace lockstep::test
