#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "transform/text/read.hpp"
#include "transform/xmi/read.hpp"

namespace lockstep::transform {
namespace {

syntax::Statement specified(const Specification& specification, const syntax::ContractsFile& file,
                            const std::string& path, Diagnostics& diagnostics) {
    using Kind = syntax::Formula::Kind;
    if (specification.kind == Specification::Kind::text) {
        const std::size_t line = specification.location ? specification.location.position().line : 1;
        return syntax::parse_statement(all_of(Source::from_text(path, specification.text, line)), diagnostics);
    }
    syntax::Formula formula{.kind = specification.kind == Specification::Kind::part     ? Kind::part
                                    : specification.kind == Specification::Kind::all_of ? Kind::all_of
                                    : specification.kind == Specification::Kind::any_of ? Kind::any_of
                                                                                        : Kind::implication,
                            .location = specification.location};
    if (formula.kind == Kind::part) {
        formula.name = {.name = file.parts[specification.part].name, .location = specification.location};
    }
    for (const Specification& operand : specification.operands) {
        formula.operands.push_back(specified(operand, file, path, diagnostics).formula);
    }
    return {.name = {{}, specification.location}, .formula = std::move(formula)};
}

syntax::ContractsFile syvolt_contracts(const std::string& path, Diagnostics& diagnostics) {
    SyvoltFile read = read_syvolt(path, diagnostics);
    syntax::ContractsFile file;
    std::set<std::string> names;
    for (draft::Rule& rule : read.parts) {
        const std::string wanted = rule.name.empty() ? std::filesystem::path(path).stem().string() : rule.name;
        for (rule.name = wanted; !names.insert(rule.name).second;) {
            rule.name = fmt::format("{}_{}", rule.name, file.parts.size() + 1);
        }
        file.parts.push_back(std::move(rule));
    }
    for (const Specification& specification : read.specifications) {
        file.statements.push_back(specified(specification, file, path, diagnostics));
    }
    return file;
}

}  // namespace

syntax::ContractsFile read_contracts(const std::string& path, Diagnostics& diagnostics) {
    const std::string ending = absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
    if (ending != ".syvolt" && ending != ".contracts") {
        throw InputError::in_file(path, "this is no file of contracts", "its name must end in .contracts or .syvolt");
    }
    syntax::ContractsFile file = ending == ".syvolt"
                                     ? syvolt_contracts(path, diagnostics)
                                     : syntax::parse_contracts(all_of(Source::from_file(path)), diagnostics);
    if (file.imports.empty() && file.parts.empty() && file.statements.empty() && !diagnostics.has_errors()) {
        throw InputError::in_file(path, "there is no contract in this file",
                                  ending == ".syvolt" ? "add a property" : "write 'contract Name: FORMULA'");
    }
    return file;
}

}  // namespace lockstep::transform
