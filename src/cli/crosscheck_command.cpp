#include "base/output_file.hpp"
#include "base/reading_sum.hpp"
#include "cli/motion/commands.hpp"
#include "cli/placement.hpp"
#include "crosscheck/crosscheck.hpp"
#include "crosscheck/motion_court.hpp"
#include "motion/generate/targets.hpp"
#include "motion/random/random_models.hpp"
#include "notations/custom/text/random/random_models.hpp"
#include "report/crosscheck_report.hpp"

namespace lockstep::cli {
namespace {

notations::RandomNotation notation_of(Context& context) {
    const Options& options = context.options;
    if (options.languages.empty()) {
        return options.notation == "motion" ? motion::random_notation() : notations::random_notation(options.notation);
    }
    if (options.languages.size() > 1) {
        throw InputError::in_usage("--random takes one --language", "the models are drawn from its grammar");
    }
    if (!options.targets.empty()) {
        throw InputError::in_usage("--to is not supported for a language of your own",
                                   "Lockstep has no generators for it; --generator runs yours");
    }
    const auto language = custom::read_language(Source::from_file(options.languages.front()), context.diagnostics);
    context.show_warnings();
    return custom::random_notation(language);
}

/// For rows, or for a campaign.
template <class Findings>
Answer answer_with(const Context& context, const Findings& findings, Verdict verdict) {
    const auto describe = [&](const report::Style& style) { return report::describe(findings, style); };
    context.save_junit("crosscheck", verdict, describe);
    return {verdict, describe(context.console.style()), report::to_json(findings)};
}

Answer check_random_models(Context& context, std::uint64_t count) {
    const Options& options = context.options;
    crosscheck::CampaignPlan plan{notation_of(context),           count,          options.seed, options.targets,
                                  options.generator.value_or(""), options.program};
    if (options.generator &&
        (plan.generator.find("{model}") == std::string::npos || plan.generator.find("{out}") == std::string::npos)) {
        throw InputError::in_usage("the generator's command needs {model} and {out}",
                                   "they stand for the model's file and for the folder to write to");
    }
    if (plan.targets.empty() && !options.generator && !plan.notation.language) {
        plan.targets = options.notation == "motion" ? motion::all_targets() : generate::all_targets();
    }
    require_writable_results({is_assistant() ? "" : options.junit});
    if (context.ranks != nullptr) {
        require_same_model(context, {ReadingSum::so_far()});
    }
    const crosscheck::Campaign campaign = crosscheck::run_campaign(plan, context.budget, context.ranks);
    return answer_with(context, campaign, campaign.verdict());
}

Answer judge_all(Context& context, crosscheck::Proceedings& court, const std::vector<generate::Target>& targets,
                 std::vector<crosscheck::Row> rows) {
    if (!context.options.junit.empty()) {
        require_writable(context.options.junit, context.options.artifacts);
    }
    for (const std::string& path : context.options.artifacts) {
        std::ranges::move(court.judge_file(path), std::back_inserter(rows));
    }
    for (const generate::Target target : targets) {
        std::ranges::move(court.judge_target(target), std::back_inserter(rows));
    }
    return answer_with(context, rows, verdict_of(rows));
}

}  // namespace

Answer crosscheck_command(Context& context) {
    const Options& options = context.options;
    if (options.random_models) {
        return check_random_models(context, *options.random_models);
    }
    if (options.model.empty()) {
        throw InputError::in_usage("MODEL is required", "only --random can do without one");
    }
    const notations::Model model = context.load(options.model);
    const std::vector<logic::Property> properties = generate::with_implicit(
        model, notations::load_properties(model, options.property_files, options.properties, context.diagnostics));
    const bool wants_all = options.targets.empty() && options.artifacts.empty();
    const std::vector<generate::Target> targets =
        wants_all && !model.language ? generate::targets_for(model) : options.targets;
    crosscheck::Court court(model, options.model, properties, options.program, context.budget);
    std::vector<crosscheck::Row> rows;
    if (wants_all && model.language) {
        rows.push_back(court.judge_rules());
    }
    return judge_all(context, court, targets, std::move(rows));
}

Answer crosscheck_motion(Context& context) {
    const Options& options = context.options;
    std::ranges::for_each(options.targets, motion::require_supported);
    if (options.random_models) {
        return check_random_models(context, *options.random_models);
    }
    const motion::Model model = load_motion(context, options.model);
    crosscheck::MotionCourt court(model, {.seed = options.seed}, context.budget);
    const bool wants_all = options.targets.empty() && options.artifacts.empty();
    return judge_all(context, court, wants_all ? motion::all_targets() : options.targets, {});
}

}  // namespace lockstep::cli
