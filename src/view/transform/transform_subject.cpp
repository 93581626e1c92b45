#include "view/transform/transform_subject.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "transform/load.hpp"
#include "transform/text/print.hpp"
#include "view/open.hpp"
#include "view/page.hpp"
#include "view/transform/graphs.hpp"

namespace lockstep::view {
namespace {

using transform::Contract;
using transform::Contracts;
using transform::Transformation;

Json describe_transformation(const Origin& origin, const Transformation& transformation, const Contracts& contracts,
                             std::span<const Diagnostic> warnings) {
    const metamodel::Metamodel& metamodel = *transformation.metamodel;
    Json json = origin.description("transformation", warnings);
    json["layers"] = Json::array();
    for (const transform::Layer& layer : transformation.layers) {
        Json rules = Json::array();
        for (const transform::Rule& rule : layer.rules) {
            rules.push_back({{"name", rule.name},
                             {"place", origin.place(rule.location)},
                             {"graph", rule_graph(rule, metamodel, origin)}});
        }
        json["layers"].push_back({{"name", layer.name},
                                  {"place", origin.place(layer.location)},
                                  {"base", layer.base ? Json(*layer.base) : Json()},
                                  {"rules", std::move(rules)}});
    }
    const auto add = [&](const char* key, const std::vector<Contract>& all) {
        json[key] = Json::array();
        for (const Contract& contract : all) {
            json[key].push_back({{"name", contract.name},
                                 {"place", origin.place(contract.location)},
                                 {"text", to_text(contract.formula, contract.nodes, metamodel)},
                                 {"graph", contract_graph(contract, metamodel, origin)}});
        }
    };
    add("assumptions", contracts.assumptions);
    add("contracts", contracts.contracts);
    return json;
}

Json proof_json(const report::ProofResult& result, const Transformation& transformation, const Origin& origin) {
    std::vector<std::string> slice;
    slice.reserve(result.proof.slice.size());
    for (const transform::RuleId rule : result.proof.slice) {
        slice.push_back(rule_of(transformation, rule).name);
    }
    Json json{{"verdict", name_of(result.verdict())},
              {"remark", remark_on(result)},
              {"is_vacuous", result.proof.is_vacuous},
              {"rules", slice},
              {"counterexample", nullptr}};
    if (const report::Refutation* const refutation = result.refutation.get()) {
        const auto roles = [&](const std::vector<transform::Explanation::Role>& all) {
            Json list = Json::array();
            for (const auto& [rule, has_fired] : all) {
                list.push_back({{"name", rule_of(transformation, rule).name}, {"has_fired", has_fired}});
            }
            return list;
        };
        const Contract& contract = *result.contract;
        const transform::Formula& failed = *refutation->breach.failed;
        json["counterexample"] = {{"graph", counterexample_graph(*refutation, origin)},
                                  {"contract", contract_graph(contract, *transformation.metamodel, origin, &failed)},
                                  {"failed", to_text(failed, contract.nodes, *transformation.metamodel)},
                                  {"place", origin.place(failed.location)},
                                  {"is_negated", refutation->breach.is_negated},
                                  {"good", roles(refutation->explanation.good)},
                                  {"bad", roles(refutation->explanation.bad)},
                                  {"inputs", refutation->texts}};
    }
    return json;
}

class TransformSubject final : public Subject {
  public:
    explicit TransformSubject(std::shared_ptr<const Origin> origin) : origin_(std::move(origin)) {
        const Inputs& inputs = origin_->inputs();
        Diagnostics diagnostics;
        transformation_ = transform::load_transformation(inputs.model, inputs.metamodels, diagnostics);
        if (!inputs.files.empty() || !inputs.formulas.empty()) {
            contracts_ = load_contracts(inputs.files, inputs.formulas, transformation_, diagnostics);
        }
        warnings_ = diagnostics.take();
    }

    Json answer(std::string_view question, const Json& request, Budget& budget) override {
        if (question == "describe") {
            return describe_transformation(*origin_, transformation_, contracts_, warnings_);
        }
        if (question == "prove") {
            return prove(request.at("contract").get<std::size_t>(), budget);
        }
        throw unknown_question(question);
    }

  private:
    Json prove(std::size_t number, Budget& budget) const {
        if (number >= contracts_.contracts.size()) {
            throw InputError::in_usage("there is no such contract");
        }
        const Contracts one{contracts_.assumptions, {contracts_.contracts[number]}};
        report::ProofResult result{one.contracts.data(), transform::prove(transformation_, one, {}, budget).front()};
        if (result.proof.verdict == Verdict::fail) {
            std::optional<FileOverlay> unsaved;
            result.refutation = refute(result, transformation_, [&](std::size_t port, const std::string& text) {
                const std::string path = plain_path(fmt::format("counterexample.{}.xmi", port + 1));
                unsaved.emplace(FileOverlay::Texts{{path, std::make_shared<const std::string>(text)}});
                return path;
            });
        }
        return proof_json(result, transformation_, *origin_);
    }

    std::shared_ptr<const Origin> origin_;
    std::vector<Diagnostic> warnings_;
    Transformation transformation_;
    Contracts contracts_;
};

}  // namespace

bool is_transformation(const std::string& path) {
    return absl::EndsWithIgnoreCase(path, ".rules") || absl::EndsWithIgnoreCase(path, ".dsltrans");
}

std::shared_ptr<Subject> open_transformation(std::shared_ptr<const Origin> origin) {
    return std::make_shared<TransformSubject>(std::move(origin));
}

std::string proof_page(const Origin& origin, const Contracts& contracts, const report::ProofReport& report) {
    Json proofs = Json::array();
    for (const report::ProofResult& result : report.results) {
        proofs.push_back(proof_json(result, report.transformation, origin));
    }
    return saved_page(describe_transformation(origin, report.transformation, contracts, {}), "prove", proofs);
}

}  // namespace lockstep::view
