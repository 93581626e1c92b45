#include <algorithm>
#include <optional>

#include "editing/checks.hpp"
#include "metamodel/files.hpp"
#include "metamodel/uri.hpp"
#include "metamodel/xml/document.hpp"
#include "transform/load.hpp"
#include "transform/text/read.hpp"

namespace lockstep::editing {
namespace {

bool has_namespaces_of(const metamodel::Metamodel& types, const std::string& path) {
    const xml::Document document = xml::Document::from_file(path);
    return std::ranges::all_of(metamodel::roots_of(document), [&](const xml::Element& root) {
        return root.uri.empty() || std::ranges::count(types.packages, root.uri, &metamodel::Package::uri) > 0;
    });
}

}  // namespace

void check_rules(const Job& job) { transform::load_transformation(job.path, {}, job.diagnostics); }

void check_contracts(const Job& job) {
    Diagnostics unheard;
    std::optional<transform::Transformation> rules;
    read_subject(job, [&](const std::string& path) { rules = transform::load_transformation(path, {}, unheard); });
    if (rules) {
        transform::load_contracts({&job.path, 1}, {}, *rules, job.diagnostics);
    } else {
        transform::read_contracts(job.path, job.diagnostics);
    }
}

void check_metamodel(const Job& job) { metamodel::load_metamodel({&job.path, 1}, job.diagnostics); }

void check_xmi(const Job& job) {
    Diagnostics unheard;
    std::shared_ptr<const metamodel::Metamodel> types;
    if (read_subject(job, [&](const std::string& path) { types = metamodel::load_metamodel({&path, 1}, unheard); })) {
        try {
            metamodel::Model model(types);
            return metamodel::read_xmi(job.path, model, job.diagnostics, job.budget);
        } catch (const InputError&) {
            if (has_namespaces_of(*types, job.path)) {
                throw;
            }
            job.diagnostics.take();  // the best fit in the folder is not this model's metamodel
        }
    }
    xml::Document::from_file(job.path);
}

}  // namespace lockstep::editing
