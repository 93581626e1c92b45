#include "view/motion/motion_subject.hpp"

#include <mutex>

#include <nlohmann/json.hpp>

#include "motion/language/read.hpp"
#include "report/motion/advice_report.hpp"
#include "view/motion/checks.hpp"
#include "view/open.hpp"
#include "view/page.hpp"

namespace lockstep::view {
namespace {

Json describe_motion(const Gauges& gauges, const Origin& origin, std::span<const Diagnostic> warnings) {
    Json json = origin.description("motion", warnings);
    json.update(gauges.description());
    return json;
}

motion::Model read_motion(const Inputs& inputs, std::vector<Diagnostic>& warnings) {
    if (!inputs.formulas.empty() || !inputs.metamodels.empty()) {
        throw InputError::in_file(inputs.model, "--formula and --metamodel are not supported for .motion files",
                                  "they are for transformations");
    }
    Diagnostics diagnostics;
    motion::Model model =
        motion::read_model(Source::from_file(inputs.model), diagnostics, motion::read_property_files(inputs.files));
    warnings = diagnostics.take();
    return model;
}

class MotionSubject final : public Subject {
  public:
    MotionSubject(std::shared_ptr<const Origin> origin, Budget& budget)
        : origin_(std::move(origin)),
          model_(read_motion(origin_->inputs(), warnings_)),
          gauges_(model_, *origin_, budget) {}

    Json answer(std::string_view question, const Json& request, Budget& budget) override {
        if (question == "describe") {
            return describe_motion(gauges_, *origin_, warnings_);
        }
        if (question == "step") {
            return gauges_.step(request, budget);
        }
        if (question == "curves") {
            return gauges_.curves(request);
        }
        if (question == "check") {
            return check(budget);
        }
        if (question == "overview") {
            return motion_overview(gauges_, {gauges_.target_in(request)}, last_check()->violations, budget);
        }
        throw unknown_question(question);
    }

  private:
    struct Checked {
        motion::Findings findings;
        std::vector<motion::Violation> violations;  // they point into the findings
    };

    Json check(Budget& budget) {
        const bool only_own = !origin_->inputs().files.empty();
        const auto checked = std::make_shared<Checked>();
        checked->findings = motion::check(model_, budget, only_own);
        const motion::Advice advice{.repairs = find_repairs(model_, checked->findings, budget),
                                    .idleness = only_own ? motion::Idleness() : motion::find_idle(model_, budget)};
        checked->violations = report::with_hints(group_violations(model_, checked->findings), model_, advice);
        if (const std::scoped_lock lock(mutex_); !checked->findings.stopped || checked_->violations.empty()) {
            checked_ = checked;
        }
        return motion_checks(gauges_, *origin_, checked->findings, checked->violations, advice.idleness);
    }

    std::shared_ptr<const Checked> last_check() {
        const std::scoped_lock lock(mutex_);
        return checked_;
    }

    std::shared_ptr<const Origin> origin_;
    std::vector<Diagnostic> warnings_;
    motion::Model model_;
    Gauges gauges_;
    std::mutex mutex_;
    std::shared_ptr<const Checked> checked_ = std::make_shared<Checked>();
};

}  // namespace

std::shared_ptr<Subject> open_motion(std::shared_ptr<const Origin> origin, Budget& budget) {
    return std::make_shared<MotionSubject>(std::move(origin), budget);
}

std::string motion_page(const Gauges& gauges, const Origin& origin, const motion::Findings& findings,
                        const std::vector<motion::Violation>& violations, const motion::Idleness& idleness,
                        Budget& budget) {
    std::vector<motion::Target> targets(gauges.dependencies().model().targets());
    for (std::size_t number = 0; number < targets.size(); ++number) {
        targets[number] = motion::Target::numbered(number);
    }
    return saved_page(describe_motion(gauges, origin, {}), "check",
                      {{"checks", motion_checks(gauges, origin, findings, violations, idleness)},
                       {"overview", motion_overview(gauges, targets, violations, budget)}});
}

}  // namespace lockstep::view
