// The direct interpreter of rules finds least fixed points, explains them, and ends in a located fault otherwise.

#include "rules/interpreter.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <set>

#include "base/random.hpp"
#include "notations/custom/language.hpp"

namespace lockstep::rules {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Rules {
  public:
    explicit Rules(const std::string& text) {
        const std::string frame =
            "syntax M = M: Name function initial(): Int initial() = 0;\n"
            "relation step(Int) -> (Label, Int) rule Stay: step(s) -> (Tau, s)\n";
        Diagnostics diagnostics;
        language_ = custom::read_language(Source::from_text("t.lang", frame + text), diagnostics);
        interpreter_ = interpret(language_->program, terms, Terms::nil);
    }

    std::vector<std::int64_t> solve(const std::string& name, std::int64_t input) {
        std::vector<std::int64_t> numbers;
        for (const Term answer : interpreter_->solve(id_of(name), std::array{terms.number(input)}).cells) {
            numbers.push_back(terms.number_of(answer));
        }
        return numbers;
    }

    std::shared_ptr<const Derivation> derive(const std::string& name, std::int64_t input) {
        return interpreter_->derive(id_of(name), std::array{terms.number(input)}).at(0);
    }

    /// The line, the message and the hint.
    std::string fault(const std::string& name, std::int64_t input) {
        try {
            solve(name, input);
        } catch (const InputError& error) {
            const Diagnostic& first = error.diagnostics().front();
            return fmt::format("{}: {}; {}", first.location.position().line, first.message, first.hint);
        }
        return "none";
    }

    Terms terms;

  private:
    DefinitionId id_of(const std::string& name) const {
        const std::vector<Definition>& all = language_->program.definitions;
        return std::ranges::find(all, name, &Definition::name) - all.begin();
    }

    std::shared_ptr<const custom::Language> language_;
    std::unique_ptr<Interpreter> interpreter_;
};

constexpr int relations = 4;
constexpr int nodes = 6;

/// For each relation and input, its answers.
using Table = std::array<std::array<std::set<std::int64_t>, nodes>, relations>;

/// Each is a relation, and two others of which it holds the product.
using Products = std::vector<std::array<std::size_t, 3>>;

Table closure(Table table, const Products& products) {
    for (Table before; before != table;) {
        before = table;
        for (const auto& [whole, first, second] : products) {
            for (int x = 0; x < nodes; ++x) {
                for (const std::int64_t y : before[first][x]) {
                    table[whole][x].insert(before[second][y].begin(), before[second][y].end());
                }
            }
        }
    }
    return table;
}

TEST(RuleInterpreter, FindsTheLeastSetsOfMutuallyRecursiveRules) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        std::string text;
        Table facts;
        for (int r = 0; r < relations; ++r) {
            text += fmt::format("relation r{}(Int) -> Int\n", r);
        }
        Products products(1 + random.below(6));
        for (int i = 0; auto& product : products) {
            product = {random.below(relations), random.below(relations), random.below(relations)};
            text += fmt::format("rule P{}: r{}(x) -> y, r{}(y) -> z --- r{}(x) -> z\n", i++, product[1], product[2],
                                product[0]);
        }
        for (int i = 0; i < 12; ++i) {
            const std::array fact{random.below(nodes), random.below(nodes)};
            facts[i % relations][fact[0]].insert(static_cast<std::int64_t>(fact[1]));
            text += fmt::format("rule F{}: r{}({}) -> {}\n", i, i % relations, fact[0], fact[1]);
        }
        const Table expected = closure(facts, products);
        Rules rules(text);
        for (int r = 0; r < relations; ++r) {
            for (int x = 0; x < nodes; ++x) {
                ASSERT_THAT(rules.solve(fmt::format("r{}", r), x), ::testing::ElementsAreArray(expected[r][x])) << text;
            }
        }
    }
}

TEST(RuleInterpreter, RefusesACycleThroughAFunctionOrANegation) {
    Rules rules(
        "relation liar(Int) rule Lie: not liar(x) --- liar(x)\n"
        "relation r(Int) -> Int rule Count: r(x) -> size(x)\n"
        "function size(Int): Int size(x) = y if r(x) -> y;\n");
    EXPECT_THAT(rules.fault("liar", 1), AllOf(HasSubstr("3: liar(1) depends on itself"), HasSubstr("rule 'Lie'")));
    EXPECT_THAT(rules.fault("r", 2), AllOf(HasSubstr("5: r(2) depends on itself"), HasSubstr("function 'size'")));
}

TEST(RuleInterpreter, NamesTheClauseAndTheCallOfAFaultAndGoesOn) {
    Rules rules(
        "relation r(Int) -> Int rule Share: r(x) -> -7 / x + half(x)\n"
        "function half(Int): Int half(2) = 1;\n");
    EXPECT_EQ(rules.fault("r", 0), "3: the divisor 0 is not positive, in the rule 'Share'; the call was r(0)");
    EXPECT_EQ(rules.fault("r", 3), "4: no equation of the function 'half' applies; the call was half(3)");
    EXPECT_THAT(rules.solve("r", 2), ElementsAre(-3));
}

TEST(RuleInterpreter, GoesAsDeepAsItsLimitAndNoDeeper) {
    Rules rules("relation r(Int) -> Int rule Zero: r(0) -> 0 rule Down: x != 0, r(x - 1) -> y --- r(x) -> y + 1");
    constexpr std::int64_t deepest = max_call_depth - 1;
    EXPECT_EQ(rules.derive("r", deepest)->outputs, std::vector{rules.terms.number(deepest)});
    EXPECT_THAT(rules.fault("r", -1), HasSubstr("nested more than 100000 deep, in the rule 'Down'"));
}

TEST(RuleInterpreter, DerivesWithTheCallsThatTheSolutionNeeded) {
    Rules rules(
        "function f(Int): Int f(x) = x;\n"
        "relation r(Int) -> Int\n"
        "rule R: x in [1, 2, 3], f(x) == n --- r(n) -> length([f(y) for y in [4, 5, 6], f(10 * y) != 50])\n");
    const std::shared_ptr<const Derivation> whole = rules.derive("r", 2);
    std::vector<std::int64_t> calls;
    for (const auto& part : whole->parts) {
        calls.push_back(rules.terms.number_of(part->inputs[0]));
    }
    EXPECT_THAT(calls, ElementsAre(2, 40, 4, 60, 6));
    EXPECT_THAT(whole->bindings,
                ::testing::UnorderedElementsAre(rules.terms.number(2), rules.terms.number(2), Terms::none));
}

}  // namespace
}  // namespace lockstep::rules
