#include "report/transform/proof_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"
#include "metamodel/files.hpp"
#include "report/fields.hpp"
#include "report/junit.hpp"
#include "report/transform/breach_report.hpp"
#include "transform/ports.hpp"

namespace lockstep::report {
namespace {

using Roles = std::vector<transform::Explanation::Role>;

std::string role_lines(std::string_view heading, const Roles& roles, const transform::Transformation& transformation) {
    std::string text = roles.empty() ? "" : fmt::format("  {}:\n", heading);
    for (const auto& [rule, has_fired] : roles) {
        text += fmt::format("    {} ({})\n", printable(rule_of(transformation, rule).name),
                            has_fired ? "fired" : "did not fire");
    }
    return text;
}

std::string refutation_text(const ProofResult& result) {
    const Refutation& refutation = *result.refutation;
    const transform::Transformation& transformation = refutation.run->transformation();
    std::vector<std::string> files = refutation.files;
    if (!refutation.drawing.empty()) {
        files.push_back(refutation.drawing);
    }
    return BreachReport(*refutation.run).text(*result.contract, refutation.breach) + to_outline(refutation.picture) +
           role_lines("Good rules", refutation.explanation.good, transformation) +
           role_lines("Bad rules", refutation.explanation.bad, transformation) +
           fmt::format("  Saved: {}\n  Replay: {}\n", printable(listed(files, "and")), printable(refutation.replay));
}

std::vector<Json> roles_json(const Roles& roles, const transform::Transformation& transformation) {
    std::vector<Json> all;
    for (const auto& [rule, has_fired] : roles) {
        all.emplace_back().text("name", rule_of(transformation, rule).name).flag("fired", has_fired);
    }
    return all;
}

}  // namespace

std::string remark_on(const ProofResult& result) {
    const transform::Proof& proof = result.proof;
    if (proof.verdict == Verdict::inconclusive) {
        return proof.reason +
               (proof.safe_size > 0 ? "; no input of up to " + counted(*proof.safe_size, "object") + " breaks it" : "");
    }
    if (result.is_expected_to_fail) {
        return proof.verdict == Verdict::fail ? "it fails, as expected" : "it holds, but was expected to fail";
    }
    return proof.verdict == Verdict::fail
               ? "broken by an input of " + counted(proof.counterexample->model.size(), "object")
           : proof.is_vacuous ? "no input meets its precondition"
                              : fmt::format("{} over {}", counted(proof.path_conditions, "path condition"),
                                            counted(proof.slice.size(), "rule"));
}

std::unique_ptr<Refutation> refute(const ProofResult& result, const transform::Transformation& transformation,
                                   const std::function<std::string(std::size_t, const std::string&)>& save) {
    auto refutation = std::make_unique<Refutation>();
    const transform::Inputs& found = *result.proof.counterexample;
    transform::Inputs inputs{metamodel::Model(transformation.metamodel)};
    Budget unlimited;  // a small model's evidence is given even after a limit
    Diagnostics diagnostics;
    for (std::size_t port = 0; port < found.ends.size(); ++port) {
        const std::string& text = refutation->texts.emplace_back(to_xmi(transform::input_of(found, port)));
        read_xmi(refutation->files.emplace_back(save(port, text)), inputs.model, diagnostics, unlimited);
        inputs.ends.push_back(inputs.model.size());
    }
    refutation->inputs = std::make_unique<const transform::Inputs>(std::move(inputs));
    refutation->run = std::make_unique<const transform::Run>(transformation, *refutation->inputs, unlimited);
    const std::vector<transform::Breach> first = breaches(*result.contract, *refutation->run, 1, unlimited);
    if (first.empty()) {
        throw std::logic_error("the saved counterexample does not break " + in_quotes(result.contract->name));
    }
    refutation->breach = first.front();
    refutation->explanation = explain(*result.contract, result.proof, *refutation->run, refutation->breach);
    refutation->picture = picture_of(*refutation->run, *result.contract, refutation->breach);
    return refutation;
}

Verdict ProofResult::verdict() const {
    if (!is_expected_to_fail || proof.verdict == Verdict::inconclusive) {
        return proof.verdict;
    }
    return proof.verdict == Verdict::fail ? Verdict::pass : Verdict::fail;
}

Verdict ProofReport::verdict() const {
    for (const Verdict worst : {Verdict::fail, Verdict::inconclusive}) {
        if (std::ranges::count(results, worst, &ProofResult::verdict) > 0) {
            return worst;
        }
    }
    return Verdict::pass;
}

std::string ProofReport::text(const Style& style) const {
    std::string text;
    for (const ProofResult& result : results) {
        text += fmt::format("{}  {}  {}\n", style.verdict(result.verdict()), printable(result.contract->name),
                            style.faint("(" + remark_on(result) + ")"));
    }
    for (const ProofResult& result : results) {
        if (result.refutation && !result.is_expected_to_fail) {
            text += fmt::format("\n{} is broken:\n{}", style.bold(printable(result.contract->name)),
                                refutation_text(result));
        }
    }
    std::vector<std::string> counts;
    for (const auto& [verdict, word] :
         {std::pair{Verdict::pass, "passed"}, std::pair{Verdict::inconclusive, "undecided"},
          std::pair{Verdict::fail, "failed"}}) {
        if (const std::size_t count = std::ranges::count(results, verdict, &ProofResult::verdict); count > 0) {
            counts.push_back(fmt::format("{} {}", format_count(count), word));
        }
    }
    return text + fmt::format("\n{}: {}{}\n", style.verdict(verdict()), fmt::join(counts, ", "),
                              assumptions > 0 ? ", under " + counted(assumptions, "assumption") : "");
}

Json ProofReport::json() const {
    std::vector<Json> all;
    for (const ProofResult& result : results) {
        const transform::Proof& proof = result.proof;
        std::vector<std::string> rules(proof.slice.size());
        std::ranges::transform(proof.slice, rules.begin(),
                               [&](transform::RuleId rule) { return rule_of(transformation, rule).name; });
        Json& json = all.emplace_back();
        json.text("name", result.contract->name).text("verdict", name_of(result.verdict())).null("counterexample");
        json.count("path_conditions", proof.path_conditions).texts("rules", rules).flag("vacuous", proof.is_vacuous);
        if (result.is_expected_to_fail) {
            json.flag("expected_to_fail", true);
        }
        if (proof.verdict == Verdict::inconclusive) {
            json.text("reason", remark_on(result));
        }
        if (proof.verdict == Verdict::inconclusive && proof.safe_size) {
            json.count("safe_size", *proof.safe_size);
        }
        if (const Refutation* const refutation = result.refutation.get()) {
            json.text("counterexample", refutation->files.front()).texts("files", refutation->files);
            json.count("size", refutation->inputs->model.size()).text("replay", refutation->replay);
            json.merge(BreachReport(*refutation->run).json(*result.contract, refutation->breach));
            json.objects("good_rules", roles_json(refutation->explanation.good, transformation));
            json.objects("bad_rules", roles_json(refutation->explanation.bad, transformation));
        }
    }
    Json json;
    json.objects("results", std::move(all));
    if (verdict() == Verdict::inconclusive) {
        const ProofResult& open = *std::ranges::find(results, Verdict::inconclusive, &ProofResult::verdict);
        json.text("reason", undecided(open.contract->name, remark_on(open)));
    }
    return json;
}

std::string ProofReport::junit(double seconds) const {
    std::vector<TestCase> cases;
    cases.reserve(results.size());
    for (const ProofResult& result : results) {
        cases.push_back({result.contract->name, result.contract->location, result.verdict(), remark_on(result),
                         result.refutation ? refutation_text(result) : ""});
    }
    return junit_suite(name, cases, seconds);
}

}  // namespace lockstep::report
