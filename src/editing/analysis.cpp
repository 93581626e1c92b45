#include "editing/analysis.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "base/budget_use.hpp"
#include "base/file_overlay.hpp"
#include "editing/companion.hpp"
#include "editing/notations.hpp"
#include "editing/symbol_table.hpp"

namespace lockstep::editing {
namespace {

std::vector<Diagnostic> diagnostics_of(const Notation& notation, const Job& job) {
    std::vector<Diagnostic> thrown;
    try {
        notation.check(job);
    } catch (const InputError& error) {
        thrown = error.diagnostics();
    }
    std::vector<Diagnostic> all = job.diagnostics.take();
    for (Diagnostic& one : thrown) {
        const auto is_same = [&](const Diagnostic& other) {
            return other.file == one.file && other.location.begin == one.location.begin && other.message == one.message;
        };
        if (std::ranges::none_of(all, is_same)) {
            all.push_back(std::move(one));
        }
    }
    return all;
}

}  // namespace

Analysis analyse(const std::string& path, const Workspace& workspace, Budget& budget, bool with_symbols) {
    const BudgetUse polled(budget);
    const FileOverlay files;
    const Notation& notation = notation_of(path);
    Analysis analysis{.keywords = notation.keywords(), .built_ins = notation.built_ins()};
    if (notation.needs != Notation::Role::language) {
        analysis.subject = companion_of(path, workspace);
    }
    if (!analysis.subject.empty()) {
        const std::vector<std::string> own = std::exchange(analysis.built_ins, {});
        std::ranges::set_union(own, notation_of(analysis.subject).built_ins(), std::back_inserter(analysis.built_ins));
    }
    analysis.language = language_for(analysis.subject.empty() ? path : analysis.subject, workspace);
    if (notation.form == Notation::Form::words) {
        analysis.line_comments = {notation.dialect == data::Dialect::mcrl2 ? "%" : "//"};
    }

    std::optional<SymbolLog> log;
    if (with_symbols && notation.form != Notation::Form::other) {
        log.emplace();
    }
    Diagnostics diagnostics;
    analysis.diagnostics = diagnostics_of(notation, {path, workspace, budget, diagnostics, analysis});
    analysis.files = files.files_read();
    if (const auto error = std::ranges::find(analysis.diagnostics, Severity::error, &Diagnostic::severity);
        error != analysis.diagnostics.end()) {
        analysis.obstacle = error->file + " has errors";
    }
    if (log) {
        take_symbols(*log, analysis);
        guess_uses(path, analysis);
    }
    return analysis;
}

}  // namespace lockstep::editing
