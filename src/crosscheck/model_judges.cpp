#include <map>

#include "base/text.hpp"
#include "crosscheck/judges.hpp"
#include "notations/custom/load.hpp"
#include "notations/file_types.hpp"

namespace lockstep::crosscheck {
namespace {

using equivalence::Relation;
using Claim = generate::Artifact::Claim;

std::string beside(const Hearing& hearing, const std::string& path) {
    const std::filesystem::path model = std::filesystem::absolute(hearing.path);
    return path.empty() ? model : model.parent_path() / path;
}

/// Our mCRL2 for a lowered model has no internal steps of its own. Other artifacts may take as many as they like.
Relation relation_for(const Hearing& hearing) {
    return hearing.is_ours && hearing.job != nullptr && hearing.path.ends_with(".mcrl2") ? Relation::strong
                                                                                         : Relation::branching;
}

notations::Model load(const std::string& path, Budget& budget) {
    Diagnostics unheard;
    return notations::load_model(path, budget, unheard);
}

}  // namespace

Judgement judge_by_reading(const Hearing& hearing) {
    Budget& budget = hearing.reference.budget();
    Diagnostics unheard;
    Judgement judgement = hearing.reference.compare(
        hearing.language ? custom::load(hearing.language, hearing.path, budget, unheard) : load(hearing.path, budget),
        relation_for(hearing), hearing.restoration);
    std::map<std::string, bool> truths;
    hearing.reference.compare_claims(judgement, hearing.claims, [&](const Claim& asked) {
        if (!truths.contains(asked.name)) {  // one search serves all claims on the same model
            std::vector<Claim> claims;
            std::vector<std::string> paths;
            for (const Claim& claim : hearing.claims) {
                if (claim.model == asked.model) {
                    paths.push_back(beside(hearing, claims.emplace_back(claim).name));
                }
            }
            const notations::Model model = load(beside(hearing, asked.model), budget);
            const std::vector<bool> found =
                truths_of(*model.system, notations::load_properties(model, paths, {}, unheard), budget);
            for (std::size_t i = 0; i < claims.size(); ++i) {
                truths[claims[i].name] = found[i];
            }
        }
        return truths.at(asked.name);
    });
    return judgement;
}

Judgement judge_compiled(const Reference& reference, const std::shared_ptr<const lts::System>& compiled) {
    Judgement judgement = reference.compare({.semantics = compiled, .system = compiled}, Relation::strong, {});
    for (lts::StateId state = 0; judgement.verdict == Verdict::pass && state < reference.graph().states(); ++state) {
        checkpoint();
        const auto values = compiled->picture(reference.state(state)).values;
        const auto wanted = reference.model().semantics->picture(reference.state(state)).values;
        if (const auto differs = std::ranges::mismatch(values, wanted).in1; differs != values.end()) {
            return {Verdict::fail, "they differ on the value of " + in_quotes(differs->first)};
        }
    }
    return judgement;
}

Judgement judge_by_mcrl2(const Hearing& hearing) {
    Budget& budget = hearing.reference.budget();
    const Scratch scratch;
    std::map<std::string, std::string> linear;
    const auto linearised = [&](const std::string& model) {
        const auto [entry, is_new] = linear.try_emplace(model, std::to_string(linear.size()) + ".lps");
        if (is_new) {
            // Both steps can take exponential time, and neither changes the behaviour.
            run_tool({"mcrl22lps", "--no-rewrite", "--no-cluster", beside(hearing, model), entry->second},
                     scratch.path(), budget);
        }
        return entry->second;
    };
    run_tool({"lps2lts", linearised(""), "states.aut"}, scratch.path(), budget);
    Judgement judgement =
        hearing.reference.compare(load(scratch / "states.aut", budget), relation_for(hearing), hearing.restoration);
    hearing.reference.compare_claims(judgement, hearing.claims, [&](const Claim& claim) {
        run_tool({"lps2pbes", "-f", beside(hearing, claim.name), linearised(claim.model), "claim.pbes"}, scratch.path(),
                 budget);
        std::string answer;
        const std::string log = run_tool({"pbessolve", "claim.pbes"}, scratch.path(), budget,
                                         [&](std::string_view line) { answer = trimmed(line); });
        if (answer != "true" && answer != "false") {
            throw ToolFailure("pbessolve gave no verdict", log);
        }
        return answer == "true";
    });
    return judgement;
}

}  // namespace lockstep::crosscheck
