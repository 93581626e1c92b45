#pragma once

#include <absl/container/flat_hash_map.h>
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

/// One of the model's names, with nothing in it that could end a comment.
std::string remark_on(std::string_view name);

/// The sentence that heads each file.
std::string banner_of(const Job& job);

/// What a target does not take as a name.
struct Reserved {
    std::string_view words;                    // with spaces between them
    bool (*has_shape)(std::string_view) = {};  // such a name gets `x` in front
    std::size_t most_values = SIZE_MAX;        // of all enumerations together; further ones are spelled as numbers
};

/// A model's names in one target, all different. A name is only changed if it has to be.
class Names {
  public:
    /// `further` are expressions that the target writes besides the model's.
    Names(const kernel::Model& model, const Reserved& reserved, std::span<const data::Expr> further = {});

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

    /// A value of any type, as an operand.
    std::string constant(const data::TypePtr& type, data::Value value) const;
    bool is_numbered(const data::TypePtr& type) const { return !types_.contains(type.get()); }

    /// The types that are neither Boolean nor numbered, in the order in which the model mentions them.
    const std::vector<data::TypePtr>& enumerations() const { return enumerations_; }

    /// For a target that spells labels as Lockstep does, but with these names.
    const lts::Relabelling& restoration() const { return restoration_; }

  private:
    bool is_free(const std::string& name) const;
    void add_type(const data::TypePtr& type);
    void restore_labels(const kernel::Model& model);

    bool (*has_reserved_shape_)(std::string_view);
    std::size_t values_left_;
    absl::flat_hash_map<std::string, std::size_t> suffixes_;  // the last that was tried, for each stem
    absl::flat_hash_set<std::string> taken_;
    std::vector<std::string> variables_;
    std::vector<std::string> actions_;
    std::vector<data::TypePtr> enumerations_;
    std::map<const data::Type*, std::vector<std::string>> types_;  // the type's name, and then its values
    lts::Relabelling restoration_;
};

}  // namespace lockstep::generate
