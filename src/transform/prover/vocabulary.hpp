#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "transform/prover/sentence.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform::prover {

constexpr Sort empty_sort = 0;

/// What the sentences about one transformation's inputs speak of. A sort is a set of classes. The relations are the
/// references, under their own numbers, and then those that are added.
class Vocabulary {
  public:
    explicit Vocabulary(const Transformation& transformation);

    const Transformation& transformation() const { return transformation_; }
    const metamodel::Metamodel& metamodel() const { return *transformation_.metamodel; }

    /// `classes` is sorted.
    Sort sort_of(std::vector<ClassId> classes);
    Sort sort_of(const Node& node);

    /// The classes that an input may have: those below `type`, or all.
    Sort instances(std::optional<ClassId> type) const { return type ? instances_[*type] : anything_; }
    Sort anything() const { return anything_; }
    Sort meet(Sort left, Sort right);
    Sort join(Sort left, Sort right);
    const std::vector<ClassId>& classes(Sort sort) const { return sorts_[sort]; }
    bool has(Sort sort, ClassId type) const { return std::ranges::binary_search(sorts_[sort], type); }

    /// It holds only of objects of these sorts.
    Relation add_relation(std::vector<Sort> signature);
    const std::vector<Sort>& signature(Relation relation) const { return signatures_[relation]; }
    std::size_t relation_count() const { return signatures_.size(); }

    /// A reference and its opposite are one relation.
    Atom link(Variable source, FeatureId reference, Variable target) const;

    /// The first object contains the second, at some depth.
    Relation encloses() const { return encloses_; }

    /// The first object stands before the second in their file.
    Relation precedes() const { return encloses_ + 1; }

    /// Only used where there are several ports.
    Relation in_port(PortId port) const { return encloses_ + 2 + port; }

  private:
    const Transformation& transformation_;
    std::vector<std::vector<ClassId>> sorts_;
    std::map<std::vector<ClassId>, Sort> numbers_;
    std::map<std::pair<Sort, Sort>, Sort> meets_;
    std::vector<Sort> instances_;
    std::vector<Sort> descendants_;  // with the abstract ones, which only rules can make
    Sort anything_ = empty_sort;
    std::vector<std::vector<Sort>> signatures_;
    Relation encloses_ = 0;
};

}  // namespace lockstep::transform::prover
