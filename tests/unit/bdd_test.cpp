#include <gtest/gtest.h>

#include <set>

#include "notations/file_types.hpp"
#include "samples.hpp"
#include "support.hpp"
#include "symbolic/bdd/counting.hpp"
#include "symbolic/bdd/decide.hpp"
#include "twins/subjects.hpp"
#include "twins/temporal.hpp"
#include "twins/temporal_twin.hpp"

namespace lockstep::symbolic::bdd {
namespace {

constexpr Slot table_slots = 3;
constexpr int table_variables = 2 * table_slots;

/// The function whose value for an assignment is that bit of the table.
Bdd from_table(std::uint64_t table) {
    Bdd set = bddfalse;
    for (int row = 0; row < 1 << table_variables; ++row) {
        Bdd point = (table >> row & 1) != 0 ? bddtrue : bddfalse;
        for (int variable = 0; variable < table_variables; ++variable) {
            point &= (row >> variable & 1) != 0 ? bdd_ithvar(variable) : bdd_nithvar(variable);
        }
        set |= point;
    }
    return set;
}

TEST(Bdds, CountAndMeetAsTablesDo) {
    Budget budget;
    const Package package(table_slots, budget);
    Random random(1);
    const auto sparse_table = [&] {
        std::uint64_t table = 0;
        for (std::size_t rows = random.below(12); rows > 0; --rows) {
            table |= std::uint64_t{1} << random.below(64);
        }
        return table;
    };
    for (int round = 0; round < 300; ++round) {
        const std::uint64_t a = sparse_table();
        const std::uint64_t b = random.percent(20) ? ~sparse_table() : sparse_table();
        EXPECT_EQ(count(from_table(b), table_variables), std::popcount(b));
        EXPECT_EQ(intersects(from_table(a), from_table(b)), (a & b) != 0);
        EXPECT_TRUE(same(without(from_table(a), from_table(b)), from_table(a & ~b)));
    }
}

/// Two words that are equal, with one far above the other.
void build_huge_diagram(Slot bits) {
    Bdd equal = bddtrue;
    for (Slot bit = 0; bit < bits; ++bit) {
        equal &= bdd_biimp(bdd_ithvar(now(bit)), bdd_ithvar(now(bits + bit)));
    }
}

TEST(Bdds, StopWithinAnOperationAndCanBeUsedAgain) {
    constexpr Slot bits = 40;
    for (const bool lacks_memory : {false, true}) {
        Budget budget({.max_memory = lacks_memory ? std::optional<std::uint64_t>(1) : std::nullopt});
        const auto run = [&] {
            const Package package(2 * bits, budget);
            if (!lacks_memory) {
                budget.cancel();
            }
            build_huge_diagram(bits);
        };
        EXPECT_THROW(run(), Stopped);
    }
    Budget budget;
    const Package package(table_slots, budget);
    EXPECT_EQ(count(from_table(0b1011), table_variables), 3);
}

TEST(Bdds, RefuseTooManyBits) {
    Budget budget;
    EXPECT_THROW(Package(Package::max_slots + 1, budget), Stopped);
}

/// The ways of working that only large models call for.
struct Strain {
    std::optional<std::size_t> largest_gate;
    bool reorders = false;

    void finish(Space& space) const {
        space.advance(1);
        if (reorders && !space.is_complete()) {
            space.reorder();
        }
        space.finish();
    }
};

const std::array<Strain, 3> strains{{{.largest_gate = 2}, {.reorders = true}, {.largest_gate = 12, .reorders = true}}};

TEST(BddSpace, CountsAsAPlainSearchDoesUnderStrain) {
    for (const std::string& notation : test::lowered_notations) {
        for (std::uint64_t seed = 0, compared = 0; compared < 12; ++seed) {
            Random random(seed);
            const test::Sample sample = test::random_sample(notation, random);
            if (twin::space_of(*sample.model.system, 200).size() == 0) {
                continue;
            }
            SCOPED_TRACE(sample.text);
            const test::NaiveSpace naive(*sample.model.system);
            Budget budget;
            Relation relation(*sample.model.kernel);
            const Strain& strain = strains[compared++ % strains.size()];
            Space space(relation, budget, strain.largest_gate);
            strain.finish(space);
            ASSERT_EQ(count_states(space), Count(naive.values.size()));
            ASSERT_EQ(count_transitions(space),
                      Count(std::set(naive.transitions.begin(), naive.transitions.end()).size()));
        }
    }
}

TEST(BddSpace, DecidesAsTheTwinDoesUnderStrain) {
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        Random random(seed);
        const twin::Subject subject = twin::small_pedal(random);
        const bool is_ltl = random.percent(50);
        const twin::Logic logic = is_ltl ? twin::Logic::ltl : twin::Logic::ctl;
        const twin::Temporal formula = twin::random_formula(logic, subject.space, random, 5);
        const std::string text = (is_ltl ? "ltl " : "ctl ") + twin::print(formula, subject.space, random);
        SCOPED_TRACE(subject.text + text);
        Diagnostics diagnostics;
        const logic::Property property = notations::load_properties(subject.model, {}, {&text, 1}, diagnostics).front();
        Budget budget;
        Relation relation(*subject.model.kernel);
        const Strain& strain = strains[seed % strains.size()];
        Space space(relation, budget, strain.largest_gate);
        strain.finish(space);
        ASSERT_EQ((is_ltl ? decide_ltl : decide_ctl)(*property.temporal, space, logic::Evidence::wanted).answer.holds,
                  twin::holds(logic, formula, {}, twin::all_paths(subject.space)));
    }
}

}  // namespace
}  // namespace lockstep::symbolic::bdd
