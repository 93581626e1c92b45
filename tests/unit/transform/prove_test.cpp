#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "transform/naive.hpp"
#include "transform/prover/prove.hpp"
#include "transform/samples.hpp"

namespace lockstep::transform::twin {
namespace {

/// What runs have shown of one contract.
struct Evidence {
    std::optional<Inputs> breaker;  // the smallest
    std::optional<Inputs> meets_precondition;
};

bool is_assumed(const Sample& sample, const NaiveRun& run) {
    return std::ranges::all_of(sample.contracts.assumptions, [&](const Contract& c) { return run.holds(c); });
}

/// Runs all inputs, a size at a time until there are too many, and then larger random ones.
std::vector<Evidence> gather_evidence(Sample& sample, std::size_t& complete_size) {
    std::vector<Evidence> all(sample.contracts.contracts.size());
    const auto visit = [&](const Inputs& inputs) {
        try {
            const NaiveRun run(sample.transformation, inputs, 10000);
            for (std::size_t index = is_assumed(sample, run) ? 0 : all.size(); index < all.size(); ++index) {
                const Contract& contract = sample.contracts.contracts[index];
                auto& [breaker, meets_precondition] = all[index];
                if ((!breaker || breaker->model.size() > inputs.model.size()) && !run.holds(contract)) {
                    breaker = inputs;
                }
                if (!meets_precondition && contract.formula.kind == Formula::Kind::every &&
                    !run.occurrences(contract.nodes, contract.formula.pattern, Binding(contract.nodes.size(), unbound))
                         .empty()) {
                    meets_precondition = inputs;
                }
            }
        } catch (const TooSlow&) {
            complete_size = std::min(complete_size, inputs.model.size() - 1);
        }
    };
    complete_size = 5;
    for (std::size_t size = 0; size <= complete_size; ++size) {
        if (!each_input(sample, size, 1000, visit)) {
            complete_size = size - 1;
        }
    }
    for (std::size_t count = 0; count < 240; ++count) {
        if (const auto inputs = random_input(sample.transformation, 1 + count % 6, sample.random)) {
            visit(*inputs);
        }
    }
    return all;
}

/// What is wrong with a proof, or nothing.
std::string objection_to(const Proof& proof, const Sample& sample, const Contract& contract, const Evidence& evidence) {
    if (proof.verdict == Verdict::fail) {
        const Inputs& inputs = *proof.counterexample;
        if (const std::string flaw = flaw_of(sample.transformation, inputs); !flaw.empty()) {
            return "the counterexample is not valid: " + flaw + '\n' + show(inputs);
        }
        const NaiveRun run(sample.transformation, inputs);
        return is_assumed(sample, run) && !run.holds(contract) ? "" : "this is no counterexample:\n" + show(inputs);
    }
    if (proof.verdict == Verdict::pass && evidence.breaker) {
        return "it passes, but this breaks it:\n" + show(*evidence.breaker);
    }
    if (proof.verdict == Verdict::pass) {
        return proof.is_vacuous && evidence.meets_precondition
                   ? "it is called vacuous, but this meets it:\n" + show(*evidence.meets_precondition)
                   : "";
    }
    if (proof.safe_size && evidence.breaker && evidence.breaker->model.size() <= *proof.safe_size) {
        return "it is called safe up to " + std::to_string(*proof.safe_size) + ", but this breaks it:\n" +
               show(*evidence.breaker);
    }
    return proof.reason.empty() ? "it is inconclusive for no reason" : "";
}

std::string context_of(const Sample& sample, const Contract& contract) {
    return show(sample) + show(*sample.transformation.metamodel, contract);
}

void note_if_open(const Proof& proof, const Sample& sample, const Contract& contract, const Evidence& evidence,
                  bool in_full) {
    if (proof.verdict == Verdict::inconclusive) {
        std::cout << "seed " << sample.seed << ", " << contract.name << (evidence.breaker ? " fails: " : ": ")
                  << proof.reason << '\n'
                  << (in_full ? context_of(sample, contract) : "")
                  << (in_full && evidence.breaker ? show(*evidence.breaker) : "");
    }
}

std::vector<Proof> proofs_of(const Sample& sample, bool prunes, unsigned threads) {
    Budget budget({.threads = threads});
    return prove(sample.transformation, sample.contracts, {.prunes = prunes, .effort = 200}, budget);
}

TEST(TransformTwin, TheProverAgreesWithRunningEverySmallInput) {
    std::map<std::string, std::size_t> seen;
    const std::vector<std::uint64_t> all_seeds = seeds(75);
    for (const std::uint64_t seed : all_seeds) {
        Sample sample(seed);
        std::size_t complete_size = 0;
        const std::vector<Evidence> evidence = gather_evidence(sample, complete_size);
        const std::vector<Proof> usual = proofs_of(sample, true, 1);
        const bool prunes = seed % 3 == 0;
        const std::vector<Proof> other = proofs_of(sample, prunes, seed % 3 == 1 ? 1 : 3);
        for (std::size_t index = 0; index < evidence.size(); ++index) {
            const Contract& contract = sample.contracts.contracts[index];
            const Proof& proof = usual.at(index);
            const Proof& second = other.at(index);
            const std::string objection = objection_to(proof, sample, contract, evidence[index]);
            EXPECT_TRUE(objection.empty()) << context_of(sample, contract) << objection;
            const std::string another =
                objection.empty() ? objection_to(second, sample, contract, evidence[index]) : "";
            EXPECT_TRUE(another.empty()) << context_of(sample, contract) << "with other settings " << another;
            if (proof.verdict != second.verdict) {
                // Pruning changes how far the effort goes, and nothing else may change a verdict.
                EXPECT_TRUE(!prunes &&
                            (proof.verdict == Verdict::inconclusive || second.verdict == Verdict::inconclusive))
                    << context_of(sample, contract) << "other settings turn " << name_of(proof.verdict) << " into "
                    << name_of(second.verdict);
                ++seen["decided only with pruning or only without"];
            }

            const std::optional<Inputs>& breaker = evidence[index].breaker;
            note_if_open(proof, sample, contract, evidence[index], all_seeds.size() == 1);
            ++seen["all"];
            ++seen[proof.is_vacuous ? "vacuous" : std::string(name_of(proof.verdict))];
            seen["enumerated up to 3 objects"] += complete_size >= 3 ? 1 : 0;
            seen["broken only by 3 objects or more"] += breaker && breaker->model.size() >= 3 ? 1 : 0;
            seen["missed"] += proof.verdict == Verdict::inconclusive && breaker ? 1 : 0;
        }
    }
    for (const auto& [outcome, count] : seen) {
        std::cout << outcome << ": " << count << '\n';
    }
    const std::size_t all = seen["all"];
    if (all >= 400) {
        EXPECT_LE(seen["missed"], all / 50);
        EXPECT_LE(seen["decided only with pruning or only without"], all / 50);
        EXPECT_GE(seen["pass"], all / 5);
        EXPECT_GE(seen["fail"], all / 5);
        EXPECT_GE(seen["vacuous"], all / 100);
        EXPECT_GE(seen["enumerated up to 3 objects"], all / 5);
        EXPECT_GE(seen["broken only by 3 objects or more"], all / 50);
        EXPECT_LE(seen["inconclusive"], all / 10);
    }
}

TEST(TransformTwin, TheProverPassesNoContractThatWasMadeToFail) {
    std::size_t all = 0;
    std::size_t missed = 0;
    const std::vector<std::uint64_t> all_seeds = seeds(250);
    for (const std::uint64_t seed : all_seeds) {
        Sample sample(seed);
        const Evidence evidence{random_input(sample.transformation, 3 + seed % 4, sample.random), {}};
        if (!evidence.breaker) {
            continue;
        }
        try {
            const NaiveRun run(sample.transformation, *evidence.breaker, 300000);
            sample.contracts = contracts_broken_by(run, sample.random);
        } catch (const TooSlow&) {
            continue;
        }
        const std::vector<Proof> proofs = proofs_of(sample, true, 1);
        for (std::size_t index = 0; index < proofs.size(); ++index) {
            const Contract& contract = sample.contracts.contracts[index];
            const Proof& proof = proofs[index];
            const std::string objection = objection_to(proof, sample, contract, evidence);
            EXPECT_TRUE(objection.empty()) << context_of(sample, contract) << objection;
            note_if_open(proof, sample, contract, evidence, all_seeds.size() == 1);
            ++all;
            missed += proof.verdict == Verdict::inconclusive ? 1 : 0;
        }
    }
    std::cout << "all: " << all << "\nmissed: " << missed << '\n';
    if (all_seeds.size() >= 60) {
        EXPECT_GE(all, 2 * all_seeds.size());
        EXPECT_LE(missed, all / 20);
    }
}

}  // namespace
}  // namespace lockstep::transform::twin
