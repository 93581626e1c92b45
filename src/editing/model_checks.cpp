#include <algorithm>

#include "base/file_overlay.hpp"
#include "data/spelling.hpp"
#include "editing/checks.hpp"
#include "editing/companion.hpp"
#include "editing/words.hpp"
#include "logic/property_parser.hpp"
#include "lts/aut_reader.hpp"
#include "lts/mealy_file.hpp"
#include "motion/language/read.hpp"
#include "motion/language/syntax.hpp"
#include "notations/custom/instance.hpp"
#include "notations/custom/text/tables.hpp"
#include "notations/file_types.hpp"
#include "notations/machine/load.hpp"
#include "notations/machine/reader/read.hpp"
#include "notations/mcrl2/checker.hpp"
#include "notations/mcrl2/parser.hpp"
#include "notations/pedal/load.hpp"
#include "notations/poosl/checker.hpp"
#include "notations/poosl/parser.hpp"
#include "notations/scxml/reader.hpp"
#include "testing/intentions/passes.hpp"
#include "testing/intentions/syntax.hpp"
#include "testing/subject/model_subject.hpp"

namespace lockstep::editing {
namespace {

/// What a subject is loaded with. Its own mistakes are shown when it is open itself.
struct Loading {
    explicit Loading(const Job& job) : budget(job.budget, {.max_states = 20'000}, {}) {
        if (!job.analysis.language.empty()) {
            settings.languages = {job.analysis.language};
        }
    }

    std::shared_ptr<const lts::System> semantics(const std::string& path) {
        const std::string_view ending = notation_of(path).ending;
        if (ending == ".machine" || ending == ".scxml") {
            const auto read = ending == ".machine" ? machine::read : scxml::read;
            return machine::checked_model(read(Source::from_file(path), {}, unheard), unheard).semantics;
        }
        return ending == ".pedal" ? pedal::load_semantics(Source::from_file(path), unheard)
                                  : notations::load_model(path, budget, unheard, settings).semantics;
    }

    Budget budget;
    Diagnostics unheard;
    notations::Settings settings;
};

void check_against_subject(const Job& job, decltype(logic::parse_property_file) parse) {
    Loading loading(job);
    std::shared_ptr<const lts::System> system;
    read_subject(job, [&](const std::string& path) { system = loading.semantics(path); });
    std::vector<logic::Property> properties = parse(Source::from_file(job.path), job.diagnostics);
    if (system && !job.diagnostics.has_errors()) {
        logic::check_properties(properties, system->signature(), job.diagnostics);
    }
}

/// Runs `check` on a file that reads the job's, and keeps what it says about the job's.
template <class Check>
void check_within(const Job& job, const Check& check) {
    Diagnostics all;
    try {
        check(all);
    } catch (const InputError& error) {
        job.analysis.obstacle = error.diagnostics().front().file + " has errors";
    }
    for (const Diagnostic& one : all.take()) {
        if (plain_path(one.file) == plain_path(job.path)) {
            (job.diagnostics.*(one.severity == Severity::error ? &Diagnostics::error : &Diagnostics::warning))(
                one.location, one.message, one.hint);
        }
    }
}

}  // namespace

void check_pedal(const Job& job) { pedal::load_semantics(Source::from_file(job.path), job.diagnostics); }

/// A file without states is there to be imported, and may use the names of the file that imports it.
void check_machine(const Job& job) {
    const auto check_importer = [&] {
        const std::string importer = importer_of(job.path);
        if (!importer.empty()) {
            job.diagnostics.take();
            check_within(job, [&](Diagnostics& all) { machine::read(Source::from_file(importer), {}, all); });
        }
        return !importer.empty();
    };
    std::shared_ptr<machine::Chart> chart;
    try {
        chart = machine::read(Source::from_file(job.path), {}, job.diagnostics);
    } catch (const InputError&) {
        if (!check_importer() || (!job.diagnostics.has_errors() && !job.analysis.obstacle.empty())) {
            throw;
        }
        return;
    }
    if (chart->states.size() > 1) {
        machine::checked_model(chart, job.diagnostics);
    } else {
        check_importer();
    }
}

void check_scxml(const Job& job) {
    machine::checked_model(scxml::read(Source::from_file(job.path), {}, job.diagnostics), job.diagnostics);
}

void check_poosl(const Job& job) {
    poosl::Syntax syntax = poosl::parse(Source::from_file(job.path), job.diagnostics);
    job.diagnostics.throw_if_errors();
    poosl::check(syntax, job.diagnostics);
}

void check_mcrl2(const Job& job) {
    mcrl2::Syntax syntax = mcrl2::parse(Source::from_file(job.path), job.diagnostics);
    job.diagnostics.throw_if_errors();
    mcrl2::check(std::move(syntax), job.diagnostics);
}

void check_motion(const Job& job) { motion::read_model(Source::from_file(job.path), job.diagnostics); }

void check_aut(const Job& job) { lts::read_aut(job.path, job.budget); }

void check_dot(const Job& job) { lts::read_mealy(job.path); }

void check_language(const Job& job) { custom::read_language_or_library(Source::from_file(job.path), job.diagnostics); }

void check_users_model(const Job& job) {
    Analysis& analysis = job.analysis;
    if (analysis.language.empty()) {
        analysis.obstacle = "no language is for this type of file";
        return;
    }
    Diagnostics unheard;
    const auto language = custom::read_language(Source::from_file(analysis.language), unheard);
    if (!language->abstract_syntax) {
        analysis.keywords = custom::text::Tables(language->grammar).literals;
    }
    std::erase_if(analysis.keywords, [](const std::string& literal) { return !data::is_word(literal); });
    for (const custom::Comment& comment : language->grammar.comments) {
        if (comment.close.empty()) {
            analysis.line_comments.push_back(comment.open);
        }
    }
    const custom::Instance checked(language, job.path, job.budget, job.diagnostics);
}

void check_props(const Job& job) {
    const std::shared_ptr<const Source> source = Source::from_file(job.path);
    const std::string& subject = job.analysis.subject;
    if (motion::is_motion_file(subject)) {
        job.analysis.keywords = notation_of(subject).keywords();
        job.analysis.built_ins = notation_of(subject).built_ins();
        check_within(job, [&](Diagnostics& all) { motion::read_model(Source::from_file(subject), all, {&source, 1}); });
        return;
    }
    check_against_subject(job, logic::parse_property_file);
    if (subject.empty() && job.diagnostics.has_errors()) {
        Diagnostics as_motion;
        motion::syntax::parse_properties(source, as_motion);
        if (!as_motion.has_errors()) {
            job.diagnostics.take();
        }
    }
}

void check_mcf(const Job& job) { check_against_subject(job, logic::parse_formula_file); }

void check_satel(const Job& job) {
    Loading loading(job);
    std::unique_ptr<lts::Subject> subject;
    const auto load = [&](const std::string& path) {
        subject = notations::load_subject(path, loading.budget, loading.unheard, loading.settings);
        if (!subject) {
            subject =
                testing::subject_of(notations::load_model(path, loading.budget, loading.unheard, loading.settings), {},
                                    {}, loading.budget, loading.unheard);
        }
    };
    if (read_subject(job, load)) {
        testing::intentions::read_module(Source::from_file(job.path), *subject, job.diagnostics);
    } else {
        testing::intentions::parse(Source::from_file(job.path), job.diagnostics);
    }
}

}  // namespace lockstep::editing
