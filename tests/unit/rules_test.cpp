#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>

#include "base/random.hpp"
#include "notations/custom/language.hpp"
#include "rules/interpreter.hpp"
#include "rules/machine.hpp"

namespace lockstep::rules {
namespace {

using ::testing::HasSubstr;

std::shared_ptr<const custom::Language> language_with(const std::string& text) {
    Diagnostics diagnostics;
    return custom::read_language(Source::from_text("test.lang", R"(language Test
        syntax Model = Model: Number
        function initial(): Int initial() = 0;
        relation step(Int) -> (Label, Int) rule Stay: step(n) -> (Tau, n)
        type Tree = Leaf | Tip(Int) | Fork(Tree, Tree)
        )" + text),
                                 diagnostics);
}

/// One of the two evaluators, with terms of its own.
class Runner {
  public:
    Runner(const Program& program, bool is_compiled, unsigned warm_up = 100)
        : program_(program),
          evaluator_(is_compiled ? compile(program, terms_, Terms::nil, warm_up)
                                 : interpret(program, terms_, Terms::nil)) {}

    /// The value, or the answers in the order of their texts. Every input is a number.
    std::string ask(const std::string& name, std::int64_t input) {
        const auto definition = std::ranges::find(program_.definitions, name, &Definition::name);
        const auto id = static_cast<DefinitionId>(definition - program_.definitions.begin());
        const std::vector<Term> inputs(definition->inputs, terms_.number(input));
        if (definition->is_function) {
            return terms_.show(evaluator_->apply(id, inputs), program_);
        }
        const Answers answers = evaluator_->solve(id, inputs);
        std::multiset<std::string> rows;
        for (std::size_t row = 0; row < answers.count; ++row) {
            rows.insert("(" + terms_.show_all(answers[row], program_, 1000) + ")");
        }
        return fmt::format("{}", fmt::join(rows, " "));
    }

    std::string answer_or_fault(const std::string& name, std::int64_t input) {
        try {
            return ask(name, input);
        } catch (const InputError& fault) {
            return std::string("fault: ") + fault.what();
        }
    }

  private:
    const Program& program_;
    Terms terms_;
    std::unique_ptr<Evaluator> evaluator_;
};

/// Relations on the numbers 0 to 4 that use each other freely, and functions that use the relations and earlier
/// functions.
class RandomProgram {
  public:
    static constexpr std::size_t definitions = 4;

    explicit RandomProgram(std::uint64_t seed) : random_(seed) {}

    std::string text() {
        std::string text = walkers();
        for (current_ = 0; current_ < definitions; ++current_) {
            text += fmt::format("relation r{0}(Int) -> Int\nrelation p{0}(Tree, Int) -> (Int, Tree)\n", current_);
            for (std::size_t rule = random_.between(1, 4); rule > 0; --rule) {
                text += number_rule(rule) + tree_rule(rule);
            }
            text += fmt::format("function f{}(Int): (Int, [Int], Tree, {{Int: Int}}, Text)\n", current_);
            text += equation(true) + equation(true) + equation(false);
        }
        return text;
    }

  private:
    enum class Sort : std::uint8_t { number, tree };

    /// Like the rules of a language: they take a tree apart, and carry a store along.
    static std::string walkers() {
        return R"(
            function weigh(Tree, {Int: Int}): Int
              weigh(Tip(k), m) = m[k] if k in m, m[k] != 2;
              weigh(Fork(a, b), m) = weigh(a, m[1 := 4]) - weigh(b, m);
              weigh(_, m) = length(m);
            function holds(Tree, {Int: Int}): Bool
              holds(Leaf, m) = 3 in m;
              holds(Tip(k), m) = k < 2 or weigh(Tip(k), m) > 1;
              holds(Fork(a, b), m) = holds(a, m) and not holds(b, m);
            relation run([Tree], {Int: Int}) -> {Int: Int}
            rule Done: run([], m) -> m
            rule Set: run(rest, m[k := weigh(Tip(k + 1), m)][2 := k]) -> n --- run([Tip(k) | rest], m) -> n
            rule Skip: holds(Leaf, m), run(rest, m) -> n --- run([Leaf | rest], m) -> n
            rule Either: t in [a, b], run([t], m) -> n, run(rest, n) -> o --- run([Fork(a, b) | rest], m) -> o
            function outcomes([Tree], {Int: Int}): [Int]
              outcomes(ts, m) = [k + 7 * v for run(ts, m) -> n, (k, v) in n];
        )";
    }

    void start() {
        variables_.clear();
        in_rule_ = true;
    }

    std::string number_rule(std::size_t rule) {
        start();
        const std::string head = pattern(Sort::number);
        const std::string body = premises(2);
        return fmt::format("rule R{0}_{1}: {2} --- r{0}({3}) -> {4}\n", current_, rule, body, head, small(1));
    }

    std::string tree_rule(std::size_t rule) {
        start();
        const std::string shape = pattern(Sort::tree);
        const std::string count = pattern(Sort::number);
        const std::string body = premises(1);
        const std::string result = small(1);
        return fmt::format("rule P{0}_{1}: {2} --- p{0}({3}, {4}) -> ({5}, {6})\n", current_, rule, body, shape, count,
                           result, small_tree());
    }

    std::string equation(bool is_conditional) {
        start();
        in_rule_ = false;
        const std::string head = is_conditional ? pattern(Sort::number) : bind(Sort::number);
        const std::string body = is_conditional ? " if " + premises(2) : "";
        const std::vector parts{number(3), list(3), tree(2), map(2)};
        return fmt::format("f{}({}) = ({}, \"{{{}}}!\"){};\n", current_, head, fmt::join(parts, ", "), variable(),
                           body);
    }

    std::string bind(Sort sort) {
        variables_.emplace_back(fmt::format("v{}", ++names_), sort);
        return variables_.back().first;
    }

    std::string variable(Sort sort = Sort::number) {
        std::vector<std::string> names{sort == Sort::number ? digit() : "Leaf"};
        for (const auto& [name, its_sort] : variables_) {
            names.insert(names.end(), its_sort == sort ? 3 : 0, name);
        }
        return random_.pick(names);
    }

    std::string digit() { return std::to_string(random_.below(5)); }
    std::string other(const char* name) { return name + std::to_string(random_.below(definitions)); }

    std::string pattern(Sort sort) {
        const std::size_t choice = random_.below(8);
        if (choice < 4) {
            return choice == 0 ? variable(sort) : bind(sort);
        }
        if (sort == Sort::number) {
            return choice == 4 ? "_" : choice == 5 ? digit() : bind(sort);
        }
        if (choice < 7) {
            return choice == 4 ? "Leaf" : "Tip(" + pattern(Sort::number) + ")";
        }
        const std::string left = pattern(Sort::tree);
        return fmt::format("Fork({}, {})", left, bind(Sort::tree));
    }

    std::string premises(std::size_t depth) {
        std::string text = premise(depth);
        while (random_.percent(45)) {
            text += ", " + premise(depth);
        }
        return text;
    }

    std::string premise(std::size_t depth) {
        switch (random_.below(7)) {
            case 0:
                return truth(depth);
            case 1:
            case 2: {
                const std::string elements = list(depth);
                return bind(Sort::number) + " in " + elements;
            }
            case 3: {
                const std::vector inputs{small_tree(), small(0)};
                const std::string count = pattern(Sort::number);
                const std::string shape = pattern(Sort::tree);
                return fmt::format("{}({}) -> ({}, {})", other("p"), fmt::join(inputs, ", "), count, shape);
            }
            default: {
                const std::string goal = other("r") + "(" + small(0);
                return goal + ") -> " + pattern(Sort::number);
            }
        }
    }

    /// The variables of the premises are seen by `rest` alone.
    std::string scoped(const char* form, std::size_t depth, std::string (RandomProgram::*rest)(std::size_t)) {
        const std::size_t outer = variables_.size();
        const std::string body = premises(depth);
        const std::string result = (this->*rest)(depth);
        variables_.resize(outer);
        return fmt::format(fmt::runtime(form), result, body);
    }

    /// In a form, `#`, `?`, `$`, `@` and `&` stand for a number, a Boolean, a list, a map and a tree.
    std::string fill(std::size_t depth, const std::vector<std::string_view>& forms) {
        std::string text;
        for (const char c : random_.pick(forms)) {
            text += c == '#'   ? number(depth - 1)
                    : c == '?' ? truth(depth - 1)
                    : c == '$' ? list(depth - 1)
                    : c == '@' ? map(depth - 1)
                    : c == '&' ? tree(depth - 1)
                               : std::string(1, c);
        }
        return text;
    }

    std::string small(std::size_t depth) { return "(" + number(depth) + " % 5)"; }
    std::string small_tree() {
        return random_.percent(50) ? variable(Sort::tree) : fill(1, {"Tip(# % 5)", "Fork(Leaf, Tip(# % 2))"});
    }
    bool may_search() { return random_.percent(in_rule_ ? 4 : 30); }

    std::string number(std::size_t depth) {
        if (depth == 0 || random_.percent(30)) {
            return variable();
        }
        if (current_ > 0 && !in_rule_ && random_.percent(10)) {
            return fmt::format("length([1 for (_, [_ | _], _, _, _) = f{}({})])", random_.below(current_), small(0));
        }
        return fill(depth, {"(# + #)", "(# - #)", "(# * #)", "(# / 3)", "(# % 4)", "(- #)", "(if ? then # else #)",
                            "length($)", "(# + 1073741822)", "(@[3 := #])[3]", "[#, # | $][1]", "weigh(&, @)",
                            "weigh(Fork(Tip(1), Fork(&, Tip(3))), @)"});
    }

    std::string truth(std::size_t depth) {
        if (depth > 0 && may_search()) {
            return scoped("exists({1}, {0})", depth - 1, &RandomProgram::truth);
        }
        return depth == 0 ? fill(1, {"true", "false", "(# < #)", "(# == #)", "(# != #)"})
                          : fill(depth, {"(# <= #)", "(# > #)", "(& < &)", "(& == &)", "($ >= $)", "(? and ?)",
                                         "(? or ?)", "(not ?)", "(if ? then ? else ?)", "(# in $)", "(# not in @)",
                                         "(? == ?)", "holds(Fork(Tip(2), Fork(Leaf, &)), @)"});
    }

    std::string list(std::size_t depth) {
        if (depth > 0 && may_search()) {
            return scoped("[{} for {}]", depth - 1, &RandomProgram::number);
        }
        return depth == 0 ? fill(1, {"[#]", "[#, #, #]", "(# % 5 .. 3)"})
                          : fill(depth, {"($ ++ $)", "reverse($)", "sort($)", "[# | $]", "(if ? then $ else $)",
                                         "outcomes([Tip(1), Tip(2), Leaf, Tip(1), &, Tip(0)], @)"});
    }

    std::string map(std::size_t depth) {
        if (depth > 0 && may_search()) {
            return scoped("{{{0} % 3: {0} for {1}}}", depth - 1, &RandomProgram::number);
        }
        return depth == 0 ? fill(1, {"{#: #}", "{#: 1, #: 2, #: 3}"}) : fill(depth, {"@[# := #]", "erase(@, #)"});
    }

    std::string tree(std::size_t depth) {
        return depth == 0 ? variable(Sort::tree) : fill(depth, {"Tip(#)", "Fork(&, &)"});
    }

    Random random_;
    std::vector<std::pair<std::string, Sort>> variables_;
    std::size_t names_ = 0;
    std::size_t current_ = 0;
    bool in_rule_ = false;
};

TEST(Rules, CompiledCodeAgreesWithTheInterpreterOnRandomPrograms) {
    const char* const asked = std::getenv("LOCKSTEP_MODELS");
    const std::uint64_t programs = asked != nullptr ? std::stoull(asked) : 400;
    std::map<char, std::size_t> with_answers;
    for (std::uint64_t seed = 0; seed < programs; ++seed) {
        const std::string text = RandomProgram(seed).text();
        SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
        const auto language = language_with(text);
        Runner compiled(language->program, true, seed % 3);
        Runner direct(language->program, false);
        for (std::size_t question = 0; question < 10 * RandomProgram::definitions; ++question) {
            const std::string name = fmt::format("{}{}", question % 2 == 0 ? 'r' : 'f', question / 10);
            const auto input = static_cast<std::int64_t>(question % 5);
            const std::string wanted = direct.answer_or_fault(name, input);
            const std::string got = compiled.answer_or_fault(name, input);
            if (!wanted.starts_with("fault") || !got.starts_with("fault")) {
                ASSERT_EQ(got, wanted) << name << "(" << input << ")";
                with_answers[name[0]] += got.empty() ? 0 : 1;
            }
        }
    }
    EXPECT_GT(with_answers['r'], 5 * programs);
    EXPECT_GT(with_answers['f'], 10 * programs);
}

TEST(Rules, LeftRecursionOverALongCycleTakesFewRounds) {
    const auto language = language_with(R"(
        relation reach(Int) -> Int
        rule Here: reach(n) -> n
        rule Further: reach(n) -> m --- reach(n) -> (m + 1) % 50000
        function reached(Int): Int reached(n) = length([m for reach(n) -> m]);)");
    EXPECT_EQ(Runner(language->program, true).ask("reached", 7), "50000");
    EXPECT_EQ(Runner(language->program, false).ask("reached", 7), "50000");
}

TEST(Rules, SharedCallsAreNotRepeated) {
    const auto language = language_with(R"(
        function paths(Int): Int paths(n) = if n < 2 then 1 else (paths(n - 1) + paths(n - 2)) % 1000;
        relation down(Int) -> Int
        rule Bottom: down(0) -> 0
        rule Twice: n > 0, down(n - 1) -> a, down(n - 1) -> b --- down(n) -> (a + b + 1) % 7)");
    Runner compiled(language->program, true);
    EXPECT_EQ(compiled.ask("paths", 30), "269");
    EXPECT_EQ(compiled.ask("paths", 50'000), Runner(language->program, false).ask("paths", 50'000));
    EXPECT_EQ(compiled.ask("down", 50'000), "(3)");
}

TEST(Rules, WhatDoesNotEndNamesItsRule) {
    const auto language = language_with(R"(
        relation deep(Int) -> Int rule Deeper: deep(n + 1) -> m --- deep(n) -> m
        relation wide(Int) -> Int rule Wider: all = 1 .. 5000, x in all, y in all, x == 0 --- wide(_) -> y
        relation liar(Int) rule Lie: not liar(n) --- liar(n)
        function same(Int): Int same(n) = same(n);
        function double(Int): Int double(n) = 2 * n;)");
    Runner compiled(language->program, true);
    for (const auto& [name, culprit] :
         std::map<std::string, std::string>{{"deep", "Deeper"}, {"wide", "Wider"}, {"liar", "Lie"}, {"same", "same"}}) {
        EXPECT_THAT(compiled.answer_or_fault(name, 1), HasSubstr("'" + culprit + "'"));
        EXPECT_EQ(compiled.ask("double", 21), "42");
    }
}

TEST(Terms, DeepOnesAreComparedAndShown) {
    Terms terms;
    const Program program{.constructors = {{"Succ", 1}}};
    Term a = terms.number(1);
    Term b = terms.number(std::int64_t{1} << 40);
    for (int i = 0; i < 1'000'000; ++i) {
        a = terms.make(first_constructor, {a});
        b = terms.make(first_constructor, {b});
    }
    EXPECT_TRUE(terms.compare(a, b) < 0);
    EXPECT_EQ(terms.show(a, program, 12), "Succ(Succ(Su...");
    EXPECT_EQ(terms.show(terms.text("caf\u00e9"), program, 4), "caf...");
}

}  // namespace
}  // namespace lockstep::rules
