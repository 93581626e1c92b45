// Searches on several ranks and with checkpoints, against the search of one process. The ranks are threads here.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "base/random.hpp"
#include "base/ranks.hpp"
#include "crosscheck/tools.hpp"
#include "explore/checkpoint.hpp"
#include "logic/check.hpp"
#include "logic/implicit.hpp"
#include "notations/machine/load.hpp"
#include "notations/machine/random/random_machine.hpp"
#include "notations/machine/reader/read.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

struct Wires {
    std::mutex mutex;
    std::map<std::pair<unsigned, unsigned>, std::deque<Packet>> queues;
};

class ThreadTransport final : public Transport {
  public:
    ThreadTransport(Wires& wires, unsigned rank, unsigned size) : wires_(wires), rank_(rank), size_(size) {}

    unsigned rank() const override { return rank_; }
    unsigned size() const override { return size_; }
    void close() override {}

    void swap_parts(PacketView sent, std::span<std::uint64_t> received) override {
        const std::size_t part = sent.size() / size_;
        for (unsigned other = 0; other < size_; ++other) {
            send(other, sent.subspan(other * part, part));
            receive(other, received.subspan(other * part, part));
        }
    }

    void send(unsigned to, PacketView words) override {
        const std::scoped_lock lock(wires_.mutex);
        wires_.queues[{rank_, to}].emplace_back(words.begin(), words.end());
    }

    void receive(unsigned from, std::span<std::uint64_t> words) override { wanted_.emplace_back(from, words); }

    bool is_done() override {
        const std::scoped_lock lock(wires_.mutex);
        for (; !wanted_.empty(); wanted_.pop_back()) {
            std::deque<Packet>& queue = wires_.queues[{wanted_.back().first, rank_}];
            if (queue.empty()) {
                return false;
            }
            EXPECT_EQ(queue.front().size(), wanted_.back().second.size());
            std::ranges::copy(queue.front(), wanted_.back().second.begin());
            queue.pop_front();
        }
        return true;
    }

  private:
    Wires& wires_;
    unsigned rank_;
    unsigned size_;
    std::vector<std::pair<unsigned, std::span<std::uint64_t>>> wanted_;
};

void on_ranks(unsigned count, const std::function<void(Ranks*)>& work) {
    if (count == 1) {
        work(nullptr);
        return;
    }
    Wires wires;
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (unsigned rank = 0; rank < count; ++rank) {
        threads.emplace_back([&, rank] {
            Ranks ranks(std::make_unique<ThreadTransport>(wires, rank, count));
            work(&ranks);
            EXPECT_EQ(ranks.close(rank == 0 ? Verdict::fail : Verdict::pass), Verdict::fail);
        });
    }
}

/// All that a user is told.
struct Told {
    std::vector<std::pair<Verdict, std::optional<lts::Trace>>> results;
    std::string size;
    std::vector<std::string> warnings;

    bool operator==(const Told&) const = default;
};

Told told_of(const notations::Model& model, const logic::Findings& findings, Diagnostics& diagnostics) {
    Told told{.size = findings.extent.states->digits + " " + findings.extent.transitions->digits};
    for (const logic::Result& result : findings.results) {
        const lts::Alphabet& labels = model.semantics->signature().labels;
        told.results.emplace_back(result.verdict(),
                                  result.run ? std::optional(lts::trace_of(*result.run, labels)) : std::nullopt);
    }
    for (const Diagnostic& warning : diagnostics.take()) {
        told.warnings.push_back(warning.message);
    }
    return told;
}

Told told_alone(const notations::Model& model, const Limits& limits = {}) {
    Budget budget(limits);
    Diagnostics diagnostics;
    return told_of(model, logic::check(*model.system, *model.semantics, model.properties, budget, diagnostics),
                   diagnostics);
}

/// With a checkpoint, unless `folder` is empty. `resumed` is set to the layers that it held.
Told told_on_ranks(const notations::Model& model, unsigned count, const Limits& limits, const std::string& folder = {},
                   std::size_t* resumed = nullptr) {
    Told told;
    on_ranks(count, [&](Ranks* ranks) {
        Budget budget(limits);
        Diagnostics diagnostics;
        std::optional<explore::Checkpoint> checkpoint;
        if (!folder.empty()) {
            checkpoint.emplace(explore::Checkpoint::Plan{.folder = folder, .resume = true}, ranks, budget);
        }
        const logic::Findings findings = logic::check_at({ranks, checkpoint ? &*checkpoint : nullptr}, *model.system,
                                                         *model.semantics, model.properties, budget, diagnostics);
        if (ranks == nullptr || ranks->is_first()) {
            told = told_of(model, findings, diagnostics);
            if (resumed != nullptr) {
                *resumed = checkpoint->layers();
            }
        }
    });
    return told;
}

notations::Model pedal_with_deadlock_check(std::uint64_t seed, const std::string& more = {}) {
    return pedal_model(random_pedal(seed, seed % 5 == 0 ? 70 : 0) + "\nproperty live: no deadlock\n" + more);
}

TEST(Venue, RanksTellWhatOneProcessTells) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        const notations::Model model = pedal_with_deadlock_check(seed);
        Limits limits = with_threads(1 + seed % 3);
        ASSERT_EQ(told_on_ranks(model, 2 + seed % 4, limits), told_alone(model)) << seed;
        limits.max_states = 1 + seed % 20;
        ASSERT_EQ(told_on_ranks(model, 2 + seed % 4, limits), told_alone(model, limits)) << seed;
    }
}

TEST(Venue, RanksDecideWhetherMacroStepsEndAsTheGraphDoes) {
    std::array<int, 2> met{};  // models whose macro-steps all end, and others
    for (std::uint64_t seed = 0; seed < 1000 && (met[0] < 25 || met[1] < 2); ++seed) {
        Random random(seed);
        Diagnostics unheard;
        notations::Model model = machine::load(
            machine::read(Source::from_text("m.machine", machine::random_machine(random)), {}, unheard), unheard);
        model.properties = logic::implicit_properties(model.system->signature());
        if (!model.system->signature().traits.stable) {
            continue;
        }
        Limits limits;
        limits.max_states = 600;
        const auto wanted = told_alone(model, limits).results;
        const bool is_endless =
            !wanted.empty() && wanted.back().first == Verdict::fail && model.properties.size() == wanted.size();
        const bool is_open = std::ranges::count(wanted, Verdict::inconclusive, [](auto& r) { return r.first; }) > 0;
        if (!is_open && met[is_endless ? 1 : 0] < (is_endless ? 2 : 25)) {
            ++met[is_endless ? 1 : 0];
            ASSERT_EQ(told_on_ranks(model, 2, limits).results, wanted) << seed;
        }
    }
    EXPECT_EQ(met, (std::array{25, 2}));
}

TEST(Venue, ASearchResumedOnAnyNumberOfRanksTellsTheSame) {
    std::size_t resumed_in_all = 0;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const bool is_temporal = seed % 3 == 0;
        const notations::Model model = pedal_with_deadlock_check(
            seed, is_temporal
                      ? "property back: ctl AG EF OutputType == Standby\nproperty on: ltl G F OutputType == Fluo"
                      : "");
        const Told wanted = told_alone(model);
        const crosscheck::Scratch scratch;
        Random random(seed);
        const auto run = [&](std::optional<std::uint64_t> max_states) {
            Limits limits = with_threads(random.between(1, 3));
            limits.max_states = max_states;
            std::size_t resumed = 0;
            const Told told =
                told_on_ranks(model, is_temporal ? 1 : random.between(1, 4), limits, scratch / "kept", &resumed);
            resumed_in_all += resumed;
            return told;
        };
        for (const std::uint64_t max_states : {4, 15, 8}) {
            run(max_states);
        }
        ASSERT_EQ(run(std::nullopt), wanted) << seed;
        ASSERT_EQ(run(std::nullopt), wanted) << seed;
    }
    EXPECT_GT(resumed_in_all, 100);
}

TEST(Venue, TheOthersHearWhyARankLeft) {
    on_ranks(3, [](Ranks* ranks) {
        if (ranks->rank() == 2) {
            ranks->give_cause(
                InputError({Source::from_text("m.poosl", "a\nb / 0"), 2, 7}, "division by zero", "do not"));
            return;
        }
        try {
            ranks->gather({});
            ADD_FAILURE();
        } catch (const InputError& error) {
            EXPECT_STREQ(error.what(), "division by zero (on rank 2)");
            EXPECT_EQ(error.diagnostics().front().location.text(), "b / 0");
        }
        EXPECT_THROW(ranks->gather({}), Stopped);
    });
}

}  // namespace
}  // namespace lockstep::test
