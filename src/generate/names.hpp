#pragma once

#include <absl/container/flat_hash_set.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "generate/artifact.hpp"

namespace lockstep::generate {

/// The name in ASCII letters, digits and single underscores, starting with a letter.
std::string as_identifier(std::string_view name);

/// "handler.pedal:12", or the file alone, with nothing in it that could end a comment.
std::string origin_of(const Location& location);

/// The sentence that heads each file.
std::string banner_of(const Job& job);

/// What a target does not take as a name.
struct Reserved {
    std::string_view words;                    // with spaces between them
    bool (*has_shape)(std::string_view) = {};  // such a name gets `x` in front
};

/// A model's names in one target, all different. A name is only changed if it has to be.
class Names {
  public:
    Names(const kernel::Model& model, const Reserved& reserved);

    /// A further name, as near to the wanted one as can be.
    std::string fresh(std::string_view wanted);

    const std::string& variable(std::size_t number) const { return variables_[number]; }
    const std::string& action(std::size_t number) const { return actions_[number]; }
    const std::string& type(const data::TypePtr& type) const { return types_.at(type.get()).front(); }
    const std::string& value(const data::TypePtr& type, data::Value value) const {
        return types_.at(type.get())[value + 1];
    }

    /// All of a type's values.
    std::span<const std::string> values(const data::TypePtr& type) const {
        return std::span(types_.at(type.get())).subspan(1);
    }

    /// The types other than Boolean, in the order in which the model mentions them.
    const std::vector<data::TypePtr>& enumerations() const { return enumerations_; }

    /// For a target that spells labels as Lockstep does, but with these names.
    const lts::Relabelling& restoration() const { return restoration_; }

  private:
    bool is_free(const std::string& name) const;
    void add_type(const data::TypePtr& type);
    void add_types(const data::Expr& expr);
    void add_types(const kernel::Block& block);
    void restore_labels(const kernel::Model& model);

    bool (*has_reserved_shape_)(std::string_view);
    absl::flat_hash_set<std::string> taken_;
    std::vector<std::string> variables_;
    std::vector<std::string> actions_;
    std::vector<data::TypePtr> enumerations_;
    std::map<const data::Type*, std::vector<std::string>> types_;  // the type's name, and then its values
    lts::Relabelling restoration_;
};

/// Each choice of arguments, in the order of the action's labels.
std::vector<std::vector<data::Value>> all_arguments(const kernel::Action& action);

}  // namespace lockstep::generate
