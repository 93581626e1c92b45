#pragma once

#include <memory>
#include <string>

#include "report/transform/proof_report.hpp"
#include "view/origin.hpp"

namespace lockstep::view {

/// Whether its name is that of a file with rules.
bool is_transformation(const std::string& path);

/// Rules and their contracts, with the questions of web/src/api/transform.ts. Throws `InputError`.
std::shared_ptr<Subject> open_transformation(std::shared_ptr<const Origin> origin);

/// What `prove` has found, as one HTML file.
std::string proof_page(const Origin& origin, const transform::Contracts& contracts, const report::ProofReport& report);

}  // namespace lockstep::view
