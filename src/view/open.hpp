#pragma once

#include <memory>

#include "view/origin.hpp"
#include "view/subject.hpp"

namespace lockstep::view {

struct Opened {
    std::shared_ptr<const Origin> origin;
    std::shared_ptr<Subject> subject;
};

/// Loads the kind of subject that the model's name tells, from texts that the origin keeps. Bad input gives a subject
/// that describes itself as "broken". Throws `Stopped`.
Opened open_subject(const Inputs& inputs, Budget& budget);

/// For a subject to throw when it has no such question.
InputError unknown_question(std::string_view question);

}  // namespace lockstep::view
