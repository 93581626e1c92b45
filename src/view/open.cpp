#include "view/open.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "motion/language/read.hpp"
#include "view/behaviour_subject.hpp"
#include "view/motion/motion_subject.hpp"
#include "view/transform/transform_subject.hpp"

namespace lockstep::view {
namespace {

class BrokenSubject final : public Subject {
  public:
    BrokenSubject(std::shared_ptr<const Origin> origin, std::vector<Diagnostic> errors)
        : origin_(std::move(origin)), errors_(std::move(errors)) {}

    Json answer(std::string_view question, const Json& /*request*/, Budget& /*budget*/) override {
        if (question != "describe") {
            throw InputError(errors_);
        }
        return origin_->description("broken", errors_);
    }

  private:
    std::shared_ptr<const Origin> origin_;
    std::vector<Diagnostic> errors_;
};

std::shared_ptr<Subject> choose_subject(const std::shared_ptr<const Origin>& origin, Budget& budget) {
    if (motion::is_motion_file(origin->inputs().model)) {
        return open_motion(origin, budget);
    }
    if (is_transformation(origin->inputs().model)) {
        return open_transformation(origin);
    }
    return open_behaviour(origin, budget);
}

}  // namespace

Opened open_subject(const Inputs& inputs, Budget& budget) {
    const auto origin = std::make_shared<Origin>(inputs);
    // Only loading tells what a file imports. It is loaded again once the origin has those texts too.
    while (true) {
        std::shared_ptr<Subject> subject;
        std::vector<std::string> files_read;
        {
            const FileOverlay overlay(origin->texts());
            try {
                subject = choose_subject(origin, budget);
            } catch (const InputError& error) {
                subject = std::make_shared<BrokenSubject>(origin, error.diagnostics());
            }
            files_read = overlay.files_read();
        }
        if (!origin->add(files_read)) {
            return {origin, subject};
        }
    }
}

InputError unknown_question(std::string_view question) {
    return InputError::in_usage("there is no question " + in_quotes(question) + " for this kind of file");
}

}  // namespace lockstep::view
