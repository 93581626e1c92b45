#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "notations/custom/language.hpp"
#include "notations/custom/reader/name_table.hpp"
#include "notations/custom/reader/sorts.hpp"

namespace lockstep::custom::reader {

/// What the name of a sort stands for.
struct SortEntry {
    ast::Name name;

    /// An alias has none until it is first asked for. A formal sort that is bound is an alias.
    std::optional<Sort> sort;
    const ast::Sort* alias = nullptr;
    UnitId unit = no_unit;  // in which the alias or the definition is written
    bool is_being_resolved = false;

    const ast::Syntax* syntax = nullptr;
    const ast::Type* type = nullptr;  // unless it is an alias

    /// What it is as an item of the grammar, if it can be one.
    std::optional<Item::Kind> item;
    std::size_t nonterminal = 0;
};

struct Signature {
    bool is_function = true;
    std::vector<Sort> inputs;
    std::vector<Sort> outputs;
};

struct Callable {
    UnitId unit = 0;
    const ast::Callable* declaration = nullptr;
    Signature signature;
    rules::DefinitionId definition = 0;  // of a formal that is bound, that of the effective one
};

struct Composition {
    UnitId unit = 0;
    UnitId target = 0;
    const ast::Use* use = nullptr;
};

/// The declarations of a file and of all that it names, and the language that is being made of them. The parameters of
/// that file, if it has any, stay open.
class Scope {
  public:
    /// Declares the names of all sorts.
    Scope(const Units& all, UnitId main, Diagnostics& reports);

    /// These three need the formal sorts to be bound.
    Sort resolve(UnitId unit, const ast::Sort& sort);
    void declare_types();
    void declare_callables();

    /// Throws `InputError` past the limit on constructors.
    rules::Symbol declare_constructor(UnitId unit, const ast::Name& name, std::vector<Sort> parts, Sort result,
                                      bool is_syntax);
    const Signature& signature_of(rules::Symbol constructor) const {
        return constructors_[constructor - rules::first_constructor];
    }

    /// The constructors of the sort of this one.
    const std::vector<rules::Symbol>& family_of(rules::Symbol constructor) const {
        return families_.at(signature_of(constructor).outputs.front());
    }

    bool agree(const Signature& a, const Signature& b);

    /// As it would be declared.
    std::string show(const std::string& name, const Signature& signature);

    const Units& units;
    const UnitId root;
    Diagnostics& diagnostics;
    std::vector<UnitId> members;            // the files that `root` sees, in order
    std::vector<Composition> compositions;  // each before those in its target

    Language language;
    Sorts sorts;
    Sort model_sort = Sorts::broken;
    NameTable sort_names;         // places in `sort_entries`
    NameTable constructor_names;  // symbols
    NameTable callable_names;     // places in `callables`
    std::vector<SortEntry> sort_entries;
    std::vector<Callable> callables;

    // If the language has a metamodel.
    const Classes* classes = nullptr;
    std::vector<Sort> class_sorts;
    std::vector<Sort> feature_sorts;
    std::optional<metamodel::ClassId> start_class;

  private:
    void declare_built_ins();
    void declare_sorts(UnitId unit);
    void add_sort(SortEntry entry, bool is_formal = false);
    void make_nonterminal(SortEntry& entry);
    std::vector<Sort> resolve(UnitId unit, const std::vector<ast::Sort>& row);
    Sort sort_of(SortEntry& entry);

    std::vector<Signature> constructors_;
    std::map<Sort, std::vector<rules::Symbol>> families_;
    std::size_t depth_ = 0;
};

}  // namespace lockstep::custom::reader
