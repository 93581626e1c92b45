#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "base/random.hpp"
#include "intentions/naive.hpp"
#include "intentions/table_subject.hpp"
#include "testing/intentions/intentions.hpp"

namespace lockstep::test {
namespace {

using naive::Substitution;
using naive::Tree;
using Reaction = lts::Subject::Reaction;
namespace intentions = lockstep::testing::intentions;

constexpr int most_events = 3;
constexpr std::size_t helpers = 3;  // the first uses no other, and the two intentions after them yield tests

TableSubject random_subject(Random& random, bool has_long_answers) {
    std::vector<std::vector<lts::Subject::Call>> answers{{}, {}, {}, {{0, {}}}, {{1, {100}}}, {{1, {101}}}};
    if (has_long_answers) {
        answers.push_back({{0, {}}, {1, {101}}});
    }
    std::vector<std::vector<Reaction>> table(3 * 3);
    for (std::vector<Reaction>& reactions : table) {
        for (std::size_t count = random.pick(std::vector{0, 1, 1, 2, 2, 3}); count > 0; --count) {
            reactions.push_back({random.pick(answers), count - 1 == 0 ? random.below(3) : count - 1});
        }
    }
    TableSubject subject(2);
    subject.starts.resize(random.between(1, 2), {{}, 1});
    subject.starts[0].target = 0;
    subject.reactions = [table](lts::Subject::State state, const lts::Subject::Call& input) {
        return table[(3 * state) + (input.event == 0 ? 0 : 1 + input.arguments[0] - TableSubject::zero)];
    };
    return subject;
}

/// A random file, both as text and as naive axioms.
class RandomFile {
  public:
    RandomFile(Random& random, bool has_not, bool has_long_answers)
        : random_(random),
          has_not_(has_not),
          has_and_(!has_long_answers && random.percent(70)),
          has_long_answers_(has_long_answers) {
        for (std::size_t intention = 0; intention < helpers + 2; ++intention) {
            for (std::size_t count = 0, all = random.between(intention < helpers ? 2 : 1, 3); count < all; ++count) {
                add_axiom(intention, count == 0 && intention < helpers);
            }
        }
    }

    std::string text =
        "helper I0, I1, I2; intention I3, I4; var t, u: formula; var m, n: N; var i: input; var o: output;\n";
    std::vector<naive::Axiom> axioms;

  private:
    template <class T>
    using Both = std::pair<std::string, std::function<T(const Substitution&)>>;

    Both<std::string> value(const std::string& name, std::vector<std::string> domain) {
        axioms.back().domains[name] = std::move(domain);
        return {name, [=](const Substitution& s) { return s.values.at(name); }};
    }

    static Both<std::string> fixed(const std::string& text) {
        return {text, [=](const Substitution&) { return text; }};
    }

    Both<std::string> call(const std::string& name) {
        const auto argument = random_.percent(50) ? fixed(random_.percent(50) ? "0" : "1")
                                                  : value(random_.percent(60) ? "m" : "n", {"0", "1"});
        return {name + "(" + argument.first + ")",
                [=](const Substitution& s) { return name + "(" + argument.second(s) + ")"; }};
    }

    Both<Tree> event() {
        const auto input = random_.percent(55)   ? fixed("a")
                           : random_.percent(75) ? call("set")
                                                 : value("i", {"a", "set(0)", "set(1)"});
        std::vector<std::string> answers{"", "x", "val(0)", "val(1)", "x, val(1)"};
        answers.resize(has_long_answers_ ? 5 : 4);
        const auto output = random_.percent(55)   ? fixed("")
                            : random_.percent(45) ? value("o", answers)
                            : random_.percent(65) ? call("val")
                                                  : fixed(answers[random_.percent(50) ? 1 : answers.size() - 1]);
        const auto spelled = [](const std::string& in, const std::string& out) {
            return "<" + in + (out.empty() ? "" : " with ") + out + ">";
        };
        return {spelled(input.first, output.first),
                [=](const Substitution& s) { return Tree{spelled(input.second(s), output.second(s)), {Tree{}}}; }};
    }

    Both<Tree> formula(std::size_t size, bool is_base) {
        if (size > 1) {
            const std::size_t left = random_.between(1, size - 1);
            const Both<Tree> a = formula(left, is_base);
            const Both<Tree> b = formula(size - left, is_base);
            if (has_and_ && random_.percent(25)) {
                return {"(" + a.first + " and " + b.first + ")",
                        [=](const Substitution& s) { return Tree{"and", {a.second(s), b.second(s)}}; }};
            }
            return {"(" + a.first + (random_.percent(50) ? " . " : " ") + b.first + ")",
                    [=](const Substitution& s) { return a.second(s).then(b.second(s)); }};
        }
        if (has_not_ && random_.percent(15)) {
            const Both<Tree> a = formula(1, is_base);
            return {"(not " + a.first + ")", [=](const Substitution& s) { return Tree{"not", {a.second(s)}}; }};
        }
        if (!is_base && random_.percent(50)) {
            const std::string name = random_.percent(65) ? "t" : "u";
            axioms.back().sources.try_emplace(name, random_.below(axioms.back().intention == 0 ? 1 : helpers));
            return {name, [=](const Substitution& s) { return s.formulas.at(name); }};
        }
        return random_.percent(is_base ? 50 : 8) ? Both<Tree>{"T", [](const Substitution&) { return Tree{}; }}
                                                 : event();
    }

    void require(const std::string& written, std::function<bool(const Substitution&)> condition) {
        conditions_ += (conditions_.empty() ? "" : ", ") + written;
        axioms.back().conditions.push_back(std::move(condition));
    }

    void constrain(const std::string& name) {
        const int k = static_cast<int>(random_.between(0, 2));
        const auto on = [&](std::string_view form, const std::function<bool(const Tree&)>& test) {
            require(fmt::format(fmt::runtime(form), name, k),
                    [=](const Substitution& s) { return test(s.formulas.at(name)); });
        };
        const std::vector<std::function<void()>> all{
            [&] { on("nbEvents({}) <= {}", [=](const Tree& t) { return t.events() <= k; }); },
            [&] { on("nbEvents({}) >= {}", [=](const Tree& t) { return t.events() >= k; }); },
            [&] { on("nbEvents({}) % 2 == {} % 2", [=](const Tree& t) { return t.events() % 2 == k % 2; }); },
            [&] { on("depth({}) <= {}", [=](const Tree& t) { return t.depth() <= k; }); },
            [&] { on("not (depth({} . <a>) > {} + 1)", [=](const Tree& t) { return t.depth() <= k; }); },
            [&] { on("sequence({})", [](const Tree& t) { return !t.has("and"); }); },
            [&] { on("positive({})", [](const Tree& t) { return !t.has("not"); }); },
            [&] { on("trace({})", [](const Tree& t) { return !t.has("not") && !t.has("and"); }); },
            [&] { on("{} != <a>", [](const Tree& t) { return t.text() != "<a>"; }); },
            [&] {
                on("(not trace({0}) or nbEvents({0}) == {1})",
                   [=](const Tree& t) { return t.has("not") || t.has("and") || t.events() == k; });
            },
        };
        random_.pick(all)();
    }

    void add_conditions(naive::Axiom& axiom) {
        for (const auto& [variable, source] : axiom.sources) {
            const std::string name = variable;
            require(fmt::format("{} in I{}", name, source), [](const Substitution&) { return true; });
            if (axiom.intention >= helpers) {
                require(fmt::format("nbEvents({}) <= {}", name, most_events), [](const Substitution&) { return true; });
            }
            if (axiom.intention > 0 && random_.percent(10)) {
                require(name + " in I0",
                        [=](const Substitution& s) { return s.languages->at(0).contains(s.formulas.at(name)); });
            }
            while (random_.percent(35)) {
                constrain(name);
            }
        }
        if (axiom.sources.size() == 2 && random_.percent(30)) {
            require("t == u", [](const Substitution& s) { return s.formulas.at("t") == s.formulas.at("u"); });
        } else if (axiom.sources.size() == 2 && random_.percent(30)) {
            require("nbEvents(t) + nbEvents(u) < 3", [](const Substitution& s) {
                return s.formulas.at("t").events() + s.formulas.at("u").events() < 3;
            });
        }
        if (axiom.domains.contains("m") && random_.percent(40)) {
            value("n", {"0", "1"});
            const bool is_less = random_.percent(50);
            require(is_less ? "m < n" : "m + n == 1", [=](const Substitution& s) {
                return is_less ? s.values.at("m") < s.values.at("n") : s.values.at("m") != s.values.at("n");
            });
        }
        if (axiom.domains.contains("m") && axiom.sources.contains("t") && random_.percent(40)) {
            require("m == nbEvents(t)", [](const Substitution& s) {
                return s.values.at("m") == std::to_string(s.formulas.at("t").events());
            });
        }
        if (axiom.domains.contains("i") && random_.percent(30)) {
            require("i != set(0)", [](const Substitution& s) { return s.values.at("i") != "set(0)"; });
        }
        if (axiom.domains.contains("o") && random_.percent(30)) {
            require("o != []", [](const Substitution& s) { return !s.values.at("o").empty(); });
        }
    }

    void add_axiom(std::size_t intention, bool is_base) {
        axioms.push_back({intention});
        conditions_.clear();
        const Both<Tree> head = formula(is_base ? 1 : random_.between(1, 3), is_base);
        axioms.back().formula = head.second;
        add_conditions(axioms.back());
        text += fmt::format("{}{}{} in I{};\n", conditions_, conditions_.empty() ? "" : " => ", head.first, intention);
    }

    Random& random_;
    bool has_not_;
    bool has_and_;
    bool has_long_answers_;
    std::string conditions_;
};

/// Lines of an intention, a sign and a formula. Nothing if the file is refused, or yields very many tests.
std::optional<std::vector<std::string>> generated(const std::string& text, lts::Subject& subject,
                                                  intentions::Options options) {
    std::vector<std::string> lines;
    Diagnostics diagnostics;
    Budget budget;
    std::pair<std::string, std::size_t> last;
    try {
        const auto sink = [&](const intentions::Test& test) {
            EXPECT_EQ(test.text, to_text(test.formula));
            EXPECT_LE(last, (std::pair{std::string(test.intention), test.formula.size()}));
            last = {std::string(test.intention), test.formula.size()};
            lines.push_back(fmt::format("{} {} {}", test.intention, test.is_positive ? '+' : '-', test.text));
            EXPECT_LT(test.formula.size(), 1500U) << "an endless intention was not refused";
            if (lines.size() > 2000 || ::testing::Test::HasFailure()) {
                throw Stopped("enough");
            }
        };
        intentions::Intentions(Source::from_text("x.satel", text), subject, options, diagnostics)
            .generate(sink, budget, diagnostics);
    } catch (const InputError& error) {
        const std::string message = error.what();
        EXPECT_TRUE(message.find("nothing bounds") != std::string::npos ||
                    message.find("bounds the recursion") != std::string::npos ||
                    message.find("part of this recursion") != std::string::npos)
            << message;
        return std::nullopt;
    } catch (const Stopped&) {
        return std::nullopt;
    }
    return lines;
}

std::vector<std::string> expected(const std::vector<naive::Language>& languages, lts::Subject& subject, bool negative) {
    std::vector<std::string> lines;
    naive::Language seen;
    for (std::size_t intention = helpers; intention < languages.size(); ++intention) {
        for (const Tree& formula : languages[intention]) {
            const bool is_positive = naive::satisfies(subject, formula);
            const Tree test = is_positive ? formula : naive::cut(subject, formula);
            const Tree negated{"not", {test}};
            const bool is_new = !languages[helpers].contains(negated) && !languages[helpers + 1].contains(negated);
            if ((is_positive || (negative && is_new)) && seen.insert(test).second) {
                lines.push_back(fmt::format("I{} {} {}", intention, is_positive ? '+' : '-', test.text()));
            }
        }
    }
    std::ranges::sort(lines);
    return lines;
}

TEST(Intentions, AgreeWithTheirDefinitionOnRandomFilesAndSubjects) {
    const char* const asked = std::getenv("LOCKSTEP_SEEDS");
    const std::uint64_t seeds = asked == nullptr ? 300 : std::stoull(asked);
    std::uint64_t compared = 0;
    for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
        Random random(seed);
        const bool has_not = random.percent(40);
        const bool negative = random.percent(30);
        const bool has_long_answers = !has_not && !negative && random.percent(40);
        TableSubject subject = random_subject(random, has_long_answers);
        const RandomFile file(random, has_not, has_long_answers);
        SCOPED_TRACE(fmt::format("seed {}\n{}", seed, file.text));
        auto lines = generated(file.text, subject, {.negative = negative});
        const auto languages =
            lines ? naive::expand(file.axioms, {most_events, most_events, most_events, 1000, 1000}) : std::nullopt;
        if (lines && languages) {
            EXPECT_EQ(generated(file.text, subject, {.negative = negative, .cache_bytes = 0}), lines);
            std::ranges::sort(*lines);
            EXPECT_EQ(*lines, expected(*languages, subject, negative));
            compared += lines->empty() ? 0 : 1;
        }
    }
    EXPECT_GT(compared, seeds / 3);
}

}  // namespace
}  // namespace lockstep::test
