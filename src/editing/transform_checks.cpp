#include <optional>

#include "editing/checks.hpp"
#include "metamodel/files.hpp"
#include "metamodel/xml/document.hpp"
#include "transform/load.hpp"
#include "transform/text/read.hpp"

namespace lockstep::editing {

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
        metamodel::Model model(types);
        metamodel::read_xmi(job.path, model, job.diagnostics, job.budget);
    } else {
        xml::Document::from_file(job.path);
    }
}

}  // namespace lockstep::editing
