#include "metamodel/files.hpp"
#include "metamodel/text/text.hpp"
#include "readers.hpp"
#include "transform/engine/run.hpp"
#include "transform/load.hpp"
#include "transform/text/convert.hpp"
#include "transform/text/read.hpp"

namespace lockstep::fuzz {
namespace {

std::vector<std::string> metamodels_of(const Input& input) { return input.with({".ecore", ".metamodel"}); }

std::vector<std::string> rules_of(const Input& input) { return input.with({".dsltrans", ".rules"}); }

/// Runs the rules and the contracts on the models that the input names.
void run(const transform::Transformation& rules, const transform::Contracts& contracts, const Input& input) {
    const std::vector<std::string> models = input.with({".xmi"});
    if (models.size() != rules.ports.size()) {
        return;
    }
    briefly([&](Budget& budget) {
        transform::Inputs inputs{metamodel::Model(rules.metamodel)};
        for (const std::string& model : models) {
            read_xmi(model, inputs.model, input.diagnostics, budget);
            inputs.ends.push_back(static_cast<metamodel::ObjectId>(inputs.model.size()));
        }
        const transform::Run result(rules, inputs, budget);
        for (const transform::Contract& contract : contracts.contracts) {
            breaches(contract, result, 1, budget);
        }
    });
}

}  // namespace

void read_metamodel(const Input& input) {
    const auto types = metamodel::load_metamodel({&input.path, 1}, input.diagnostics);
    for (const auto& form :
         {std::pair{input.path + ".metamodel", to_text(*types)}, std::pair{input.path + ".ecore", to_ecore(*types)}}) {
        require_readable(form.first, form.second, [&] {
            const auto again = metamodel::load_metamodel({&form.first, 1}, input.diagnostics);
            require(again->classes.size() == types->classes.size() && again->features.size() == types->features.size(),
                    "a converted metamodel has the same classes and features", form.second);
        });
    }
}

void read_objects(const Input& input) {
    const std::vector<std::string> rules = rules_of(input);
    const auto types =
        rules.empty()
            ? metamodel::load_metamodel(metamodels_of(input), input.diagnostics)
            : transform::load_transformation(rules.front(), metamodels_of(input), input.diagnostics).metamodel;
    metamodel::Model model(types);
    read_xmi(input.path, model, input.diagnostics, input.budget);
    const std::string saved = to_xmi(model);
    require_readable(input.path, saved, [&] {
        metamodel::Model again(types);
        read_xmi(input.path, again, input.diagnostics, input.budget);
        require(to_xmi(again) == saved, "a saved model is saved the same again", saved);
    });
}

void read_rules(const Input& input) {
    const auto rules = transform::load_transformation(input.path, metamodels_of(input), input.diagnostics);
    run(rules, {}, input);
    if (input.path.ends_with(".dsltrans")) {
        const std::string path = input.path + ".rules";
        require_readable(path, transform::convert_rules(input.path, metamodels_of(input), path, input.diagnostics),
                         [&] { transform::load_transformation(path, metamodels_of(input), input.diagnostics); });
    }
}

void read_contracts(const Input& input) {
    if (rules_of(input).empty()) {
        transform::read_contracts(input.path, input.diagnostics);
        return;
    }
    const auto rules = transform::load_transformation(rules_of(input).front(), metamodels_of(input), input.diagnostics);
    const bool is_file = input.path.ends_with(".contracts") || input.path.ends_with(".syvolt");
    run(rules,
        is_file ? load_contracts({&input.path, 1}, {}, rules, input.diagnostics)
                : load_contracts(input.with({".contracts", ".syvolt"}), {&input.text, 1}, rules, input.diagnostics),
        input);
    if (input.path.ends_with(".syvolt")) {
        const std::string path = input.path + ".contracts";
        require_readable(path, transform::convert_contracts(input.path, {}, *rules.metamodel, input.diagnostics),
                         [&] { load_contracts({&path, 1}, {}, rules, input.diagnostics); });
    }
}

}  // namespace lockstep::fuzz
