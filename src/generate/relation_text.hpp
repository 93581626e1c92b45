#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "symbolic/relation.hpp"

namespace lockstep::generate {

using symbolic::Term;

/// Writes the terms of a relation. One that is long or needed twice gets a name, so the text grows with the number of
/// terms and not with that of the paths through them.
class RelationText {
  public:
    struct Style {
        /// For each operation from `negation` on, how it reads as an operand. `within` gets its bounds as well.
        std::array<std::string_view, 12> formats;

        /// For each variable of the terms. A constant that meets one of an enumeration is spelled as its value.
        std::vector<std::string> variables;
        std::vector<data::TypePtr> types;

        std::function<std::string(const data::TypePtr&, data::Value)> constant;

        /// Writes a definition with a name like `wish`, and returns what stands for it.
        std::function<std::string(const std::string& wish, const std::string& text, bool is_boolean)> define;
    };

    /// One value that a cell can get.
    struct Change {
        std::string value;
        std::vector<std::string> steps;
    };

    /// `further` are the terms that will be asked for besides guards and updates.
    RelationText(const symbolic::Relation& relation, std::vector<Term> further, Style style);

    /// The definitions that follow are named `owner_1`, `owner_2` and so on.
    void name_after(const std::string& owner) { owner_ = owner; }

    /// As an operand. `wanted` is the type of what it is compared with or assigned to.
    std::string of(Term root, const data::TypePtr& wanted = nullptr);

    /// Adds the step's updates to `changes`, with `name` standing for the step.
    void add_updates(const symbolic::Step& step, const std::string& name);
    std::span<const Change> changes(std::size_t cell) const { return changes_[cell]; }

    /// False if a part divides, or multiplies two variables.
    bool is_linear() const { return is_linear_; }

  private:
    using Key = std::pair<Term, data::TypePtr>;

    struct Facts {
        std::size_t uses = 0;
        data::TypePtr enumeration;  // that its value comes from
    };

    void study(Term term);
    Key key_of(Term term, const data::TypePtr& wanted) const;
    std::vector<Key> operands_of(const Key& key) const;
    std::string spell(const Key& key, std::span<const Key> operands) const;

    const symbolic::Terms& terms_;
    Style style_;
    std::vector<Facts> facts_;
    absl::flat_hash_map<Key, std::string> texts_;
    std::vector<std::vector<Change>> changes_;
    absl::flat_hash_map<std::pair<std::size_t, Term>, std::size_t> change_numbers_;
    std::string owner_;
    absl::flat_hash_map<std::string, std::size_t> defined_;  // how many, for each owner
    bool is_linear_ = true;
};

}  // namespace lockstep::generate
