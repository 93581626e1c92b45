#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <ranges>
#include <set>

#include "base/file_overlay.hpp"
#include "editing/companion.hpp"
#include "editing/notations.hpp"
#include "editing/rename.hpp"
#include "editing/symbol_table.hpp"
#include "editing/words.hpp"
#include "motion/random/random_models.hpp"
#include "notations/file_types.hpp"

namespace lockstep::editing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Symbols : public ::testing::Test {
  protected:
    void SetUp() override {
        std::string name = ::testing::TempDir() + "symbols XXXXXX";
        folder = mkdtemp(name.data());
    }
    void TearDown() override { std::filesystem::remove_all(folder); }

    std::string save(const std::string& name, const std::string& text) {
        std::ofstream(folder / name) << text;
        return folder / name;
    }

    Analysis analysed(const std::string& path) { return analyse(path, {}, budget); }

    std::vector<std::string> errors_in(const std::string& path) {
        std::vector<std::string> all;
        for (const Diagnostic& one : analysed(path).diagnostics) {
            if (one.severity == Severity::error) {
                all.push_back(one.message);
            }
        }
        return all;
    }

    /// The texts with `$` in front of each name that renaming the first declared `name` changes, or else the obstacle.
    std::string marked(const std::string& path, std::string_view name, const std::string& new_name = "fresh") {
        const Analysis analysis = analysed(path);
        const auto found =
            std::ranges::find(analysis.declarations, name, [](const auto& one) { return one.name.text(); });
        if (found == analysis.declarations.end()) {
            return "undeclared";
        }
        const Occurrences all = renaming(found->name, new_name, path, {}, budget);
        std::map<std::string, std::string> texts;
        for (const Location& place : all.places | std::views::reverse) {
            texts.try_emplace(place.source->name(), place.source->text()).first->second.insert(place.begin, "$");
        }
        std::string joined;
        for (const auto& [file, text] : texts) {
            joined += text;
        }
        return all.obstacle.empty() ? joined : all.obstacle;
    }

    /// Each text has a `$` where the symbol stands.
    void expect_renamed(std::string_view name, const std::map<std::string, std::string>& files) {
        std::string expected;
        std::vector<std::string> paths;
        for (auto [file, text] : files) {
            expected += text.find('$') == std::string::npos ? "" : text;
            std::erase(text, '$');
            paths.push_back(save(file, text));
        }
        EXPECT_THAT(errors_in(paths.front()), IsEmpty());
        EXPECT_EQ(marked(paths.front(), name), expected);
        std::ranges::for_each(paths, [](const std::string& path) { std::filesystem::remove(path); });
    }

    /// Every word is explained, and each `stride`th symbol can be renamed. Returns the obstacles.
    std::vector<std::string> expect_all_known(const std::string& path, std::size_t stride) {
        SCOPED_TRACE(path);
        const Analysis analysis = analysed(path);
        EXPECT_EQ(analysis.obstacle, "");
        EXPECT_EQ(analyse(path, {}, budget, false).diagnostics.size(), analysis.diagnostics.size());
        const std::shared_ptr<const Source> source = Source::from_file(path);
        std::vector<std::string> unexplained;
        bool is_in_semantics = false;
        for_each_token(source, [&](const data::Token& token) {
            const Location place{source, token.offset, token.end()};
            const std::string_view line = source->line_at(token.offset);
            is_in_semantics = token.text == "semantics" ? line.find('{') != std::string::npos
                                                        : is_in_semantics && !line.starts_with('}');
            const auto has = [&](const auto& words) { return std::ranges::count(words, token.text) > 0; };
            const bool is_known =
                has_symbol_at(analysis, place) && !std::ranges::count(analysis.guesses, place.begin, &Location::begin);
            if (token.kind == data::TokenKind::word && !is_known && !has(analysis.keywords) &&
                !has(analysis.built_ins) && token.text != "_" && !is_in_semantics && !line.starts_with("semantics") &&
                notation_of(path).form == Notation::Form::words) {
                unexplained.push_back(std::string(token.text) + " in: " + std::string(line));
            }
        });
        if (std::ranges::none_of(analysis.files, [](const std::string& file) { return file.ends_with(".ecore"); })) {
            EXPECT_THAT(unexplained, IsEmpty());
        }
        std::vector<std::string> obstacles;
        for (std::size_t count = 0; const SymbolLog::Declaration& declaration : analysis.declarations) {
            const auto spells = [&](const auto& words) {
                return std::ranges::count(words, declaration.name.text()) > 0;
            };
            ++count;
            if (count % stride == 0 && declaration.name.source->name() == path && !spells(analysis.keywords) &&
                !spells(analysis.built_ins)) {
                const std::string name = std::string(declaration.name.text()) + "_fresh";
                obstacles.push_back(renaming(declaration.name, name, path, {}, budget).obstacle);
            }
        }
        std::erase(obstacles, "");
        return obstacles;
    }

    /// `LOCKSTEP_MODELS` asks for more models, and for each symbol in them.
    static std::size_t effort() {
        const char* const count = std::getenv("LOCKSTEP_MODELS");
        return count == nullptr ? 0 : std::stoul(count);
    }

    std::filesystem::path folder;
    Budget budget;
};

/// A rename that is refused for another reason than these would have missed a use.
auto is_expected_obstacle() {
    return ::testing::AnyOf(HasSubstr("has a meaning in every language"), HasSubstr("names are not followed"),
                            HasSubstr("it is not known whether"), HasSubstr("hall.lang gives"),
                            HasSubstr("is not bound"), HasSubstr("does not stand for this name alone"));
}

TEST_F(Symbols, ExamplesAreExplainedAndCanBeRenamed) {
    std::set<std::string_view> seen;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(LOCKSTEP_EXAMPLES)) {
        const std::string path = entry.path();
        const Notation& notation = notation_of(path);
        if (entry.is_regular_file() && (notation.form != Notation::Form::custom || !language_for(path, {}).empty())) {
            seen.insert(notation.name);
            const std::vector<std::string> obstacles = expect_all_known(path, effort() > 0 ? 1 : 41);
            EXPECT_THAT(obstacles, ::testing::Each(is_expected_obstacle())) << path;
        }
    }
    EXPECT_GE(seen.size(), 14);
}

TEST_F(Symbols, RandomModelsAreExplainedAndCanBeRenamed) {
    for (const notations::RandomNotation& notation :
         {notations::random_notation("machine"), notations::random_notation("pedal"), motion::random_notation()}) {
        for (std::uint64_t seed = 0; seed < std::max<std::size_t>(effort(), 10); ++seed) {
            Random random(seed);
            const std::string text = notation.draw(random).text;
            SCOPED_TRACE(text);
            ASSERT_THAT(expect_all_known(save("random" + notation.extension, text), effort() > 0 ? 1 : 3),
                        ::testing::Each(HasSubstr("does not stand for this name alone")));
        }
    }
}

TEST_F(Symbols, FollowScopesInMachines) {
    expect_renamed("n", {{"a.machine", R"(input go(0..3) var $n: 0..3
        function f(n: 0..3) = n + 1
        function unused = $n > 1
        state A { var n: bool on go(k) when n and (forall n in 0..1: n < 2) goto B }
        state B { on go(_) when false and $n == 1 { if false { $n := 2 } $n += f($n) - 1 } }
        property p: always $n < 3 or A.n)"},
                         {"a.props", "property q: reachable ($n == 2)\nproperty r: mcf <true*> val($n == 1)"}});
    expect_renamed("Idle",
                   {{"a.machine",
                     "import \"b.machine\" input go parallel { state l[i: 0..1] = L }\n"
                     "property p: always l[0].$Idle or l[1].Busy"},
                    {"b.machine", "component L { state $Idle { on go goto Busy } state Busy { on go goto $Idle } }"}});
    expect_renamed("x", {{"a.machine",
                          "type P = record { $x: bool } var p: P var q: record { $x: bool } = {$x: true}\n"
                          "var x: bool input go state A { on go when q.$x or x { p := q } }"}});
    expect_renamed("door.open", {{"a.machine", "input $door.open, door.shut state A { on $door.open goto A }"},
                                 {"a.mcf", "[\"door.shut\"] true"},
                                 {"a.props", "property p: $door.open leads to A"}});
}

TEST_F(Symbols, FollowScopesElsewhere) {
    expect_renamed("X", {{"a.mcf", "nu $X . [true] $X && (mu X . <true> X || true)"},
                         {"a.pedal", "InActions: a Rule: a guard: true do:"}});
    expect_renamed("n", {{"a.mcrl2",
                          "act a: Nat; proc P($n: Nat) = a($n) . P($n = 1) + sum n: Bool . n -> a(0) . P(2);\n"
                          "init P(0);"}});
    expect_renamed("n", {{"a.mcrl2", "act a: Bool; proc P($n: Bool) = sum $n: Bool . a($n) . P(); init P(true);"}});
    expect_renamed("next", {{"a.metamodel", "package A class Cell { $next: Cell }"},
                            {"a.rules",
                             "input \"a.metamodel\" output \"a.metamodel\" layer L\n"
                             "rule R: match next: Cell, Cell: Cell, next -$next-> Cell create c: Cell"}});
    expect_renamed("Inner",
                   {{"a.hall", "input go component Outer { on go when $Inner is On component $Inner { states On } }"},
                    {"a.props", "property p: always $Inner == On"},
                    {"hall.lang", std::string(Source::from_file(LOCKSTEP_EXAMPLES "/hall/hall.lang")->text())}});
    expect_renamed("x", {{"a.lang", "function f(Int): Text\n f($x) = \"{$x} x\";\nfunction g(Int): Int\n g(x) = x;"}});
}

TEST_F(Symbols, RefuseARenameThatWouldChangeTheMeaning) {
    const std::string path = save("a.machine",
                                  "input go, stop var n: 0..3 var m: 0..3 component Idle { on stop { } }\n"
                                  "state A { on go when exists i in 0..3: i == n { m := 1 } }");
    EXPECT_THAT(marked(path, "n", "i"), HasSubstr("would mean something else"));
    EXPECT_THAT(marked(path, "n", "m"), HasSubstr("is taken"));
    EXPECT_THAT(marked(path, "n", "goto"), HasSubstr("expected the name of a variable"));
    EXPECT_THAT(marked(path, "stop"), HasSubstr("not known whether 'stop' at"));
    save("a.props", "property p: always n <");
    EXPECT_THAT(marked(path, "n"), HasSubstr("a.props has errors"));
}

TEST_F(Symbols, OutliveASyntaxError) {
    const Analysis analysis = analysed(save("a.machine", "input go\nstate A { on go goto }\nstate B { on go goto A }"));
    std::vector<std::string> found;
    found.reserve(analysis.uses.size());
    for (const SymbolLog::Use& use : analysis.uses) {
        found.push_back(std::string(use.name.text()) + std::to_string(use.declaration.position().line));
    }
    EXPECT_THAT(found, ElementsAre("go1", "go1", "A2"));
    EXPECT_EQ(analysis.declarations.size(), 3);
    EXPECT_THAT(analysis.obstacle, HasSubstr("has errors"));
}

TEST_F(Symbols, SurviveEachCutOfTheExamples) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(LOCKSTEP_EXAMPLES)) {
        if (entry.is_regular_file() && notation_of(entry.path()).form == Notation::Form::words) {
            const std::string text(Source::from_file(entry.path())->text());
            Random random(text.size());
            for (std::size_t round = 0; round < std::max<std::size_t>(effort(), 5); ++round) {
                const std::string cut =
                    std::string(text).erase(random.between(0, text.size() - 1), random.between(1, 12));
                const FileOverlay overlay({{plain_path(entry.path()), std::make_shared<const std::string>(cut)}});
                const Analysis analysis = analysed(entry.path());
                for (const SymbolLog::Use& use : analysis.uses) {
                    ASSERT_TRUE(std::ranges::binary_search(analysis.declarations, order_of(use.declaration), {},
                                                           [](const auto& one) { return order_of(one.name); }))
                        << use.name.text() << " in " << cut;
                }
            }
        }
    }
}

TEST_F(Symbols, FindTheCompanion) {
    const std::string props = save("safety.props", "property p: always lamp\n");
    EXPECT_THAT(errors_in(props), IsEmpty());
    save("other.machine", "var horn: bool state A");
    EXPECT_EQ(companion_of(props, {}), "");
    const std::string fitting = save("panel.machine", "var lamp: bool state A");
    EXPECT_EQ(companion_of(props, {}), fitting);
    const std::string namesake = save("safety.machine", "var lamps: bool state A");
    EXPECT_EQ(companion_of(props, {}), namesake);
    EXPECT_THAT(errors_in(props), ElementsAre("unknown name 'lamp'"));
    save("safety.machine", "state");
    EXPECT_THAT(errors_in(props), IsEmpty());

    const std::string model = save("a.hall", "component");
    const Workspace workspace{{LOCKSTEP_EXAMPLES "/hall/hall.lang"}};
    EXPECT_THAT(errors_in(model), IsEmpty());
    EXPECT_EQ(analyse(model, workspace, budget).diagnostics.size(), 1);
}

TEST_F(Symbols, HoldAnXmiFileOnlyToItsOwnMetamodel) {
    const std::string path = save("a.xmi", R"(<s:Shop xmlns:s="Shops" size="1"/>)");
    save("other.metamodel", "package Malls class Shop");
    EXPECT_THAT(errors_in(path), IsEmpty());
    save("a.metamodel", "package Shops class Shop");
    EXPECT_THAT(errors_in(path), ElementsAre(HasSubstr("size")));
}

TEST_F(Symbols, CheckAnImportedMachineWhereItIsImported) {
    const std::string part = save("part.machine", "type Id = 0..N component C { state A { on gone goto A } }");
    save("whole.machine", "const N = 2 input go import \"part.machine\" state c = C");
    EXPECT_THAT(errors_in(part), ElementsAre("unknown event 'gone'"));
}

TEST_F(Symbols, EveryNotationReportsAMistakeInItsOwnFile) {
    for (const Notation& notation : all_notations().first(all_notations().size() - 1)) {
        const std::string path = save("wrong" + std::string(notation.ending), "\n ) (");
        const Analysis analysis = analysed(path);
        ASSERT_FALSE(analysis.diagnostics.empty()) << path;
        EXPECT_EQ(analysis.diagnostics.front().file, path);
        std::filesystem::remove(path);
    }
}

}  // namespace
}  // namespace lockstep::editing
