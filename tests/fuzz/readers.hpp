#pragma once

#include "input.hpp"

namespace lockstep::fuzz {

// Each reads an input as the commands do, and may throw only `InputError` and `Stopped`.

// models.cpp
void read_model(const Input& input);
void read_language(const Input& input);
void read_settings(const Input& input);
void read_properties(const Input& input);
void read_lone_property(const Input& input);
void read_intentions(const Input& input);

// transformations.cpp
void read_metamodel(const Input& input);
void read_objects(const Input& input);
void read_rules(const Input& input);
void read_contracts(const Input& input);

// runs.cpp
void read_trace(const Input& input);
void read_suite(const Input& input);
void read_stimuli(const Input& input);
void read_answers(const Input& input);
void read_option(const Input& input);
void read_artifact(const Input& input);

// checkpoints.cpp
void read_manifest(const Input& input);
void read_journal(const Input& input);

// editors.cpp
void read_document(const Input& input);
void read_frames(const Input& input);
void read_messages(const Input& input);
void read_questions(const Input& input);

}  // namespace lockstep::fuzz
