#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "notations/mcrl2/syntax.hpp"

namespace lockstep::mcrl2 {

/// Two sorts are the same if they are the same object.
struct Sort {
    /// `unknown` is the sort of the elements of `[]`.
    enum class Kind : std::uint8_t { unknown, boolean, positive, natural, integer, structure, list, function };

    struct Constructor {
        Value function;
        std::vector<const Sort*> fields;
    };

    Kind kind = Kind::unknown;
    std::string name;
    std::vector<const Sort*> parts;         // a list's element, or a function's arguments and then its result
    std::vector<Constructor> constructors;  // whose functions have consecutive numbers
    bool is_enumeration = false;            // a `struct` without fields
    std::size_t id = 0;

    // From `Sorts::measure`
    Value size = infinity;
    bool has_function = false;  // known only for a finite sort
    bool is_table = false;      // a function sort whose values are kept as tables

    bool is_number() const { return kind >= Kind::positive && kind <= Kind::integer; }
    std::span<const Sort* const> arguments() const { return std::span(parts).first(parts.size() - 1); }
    Value lowest() const { return kind == Kind::positive ? 1 : kind == Kind::natural ? 0 : -infinity; }
    const std::vector<const Sort*>& fields(Value function) const {
        return constructors[function - constructors.front().function].fields;
    }
};

/// A function is kept as a table if it has at most this many combinations of arguments, and none holds a function.
constexpr Value max_table = 1024;

/// The number of combinations of their values, up to `infinity`.
Value size_of_product(std::span<const Sort* const> sorts);

/// Whether every value of `sort` is one of `wanted`, and has the same form there.
bool fits(const Sort* sort, const Sort* wanted);

/// The one of the two that the other fits, or null.
inline const Sort* wider(const Sort* a, const Sort* b) { return fits(a, b) ? b : fits(b, a) ? a : nullptr; }

/// The sorts of a specification.
class Sorts {
  public:
    Sorts();

    const Sort* basic(Sort::Kind kind) const { return &all_[static_cast<std::size_t>(kind)]; }
    const Sort* list(const Sort* element);
    const Sort* function(std::vector<const Sort*> parts);

    /// Gives a sort its name. Returns the sort if it is a new `struct`, for the caller to add the constructors.
    Sort* declare(const Node& declaration);

    /// The sort that the text means. Throws `InputError`.
    const Sort* resolve(const Node& text, std::size_t depth = 0);

    /// Finds the sizes, once all constructors are known.
    void measure();

    std::size_t count() const { return all_.size(); }

  private:
    Sort* add(Sort sort);
    const Sort* compound(Sort::Kind kind, std::vector<const Sort*> parts, const std::string& name);

    std::deque<Sort> all_;
    std::map<std::string, const Sort*> named_;
    std::map<std::string, const Node*> aliases_;
    std::map<std::vector<const Sort*>, const Sort*> compounds_;
};

/// "A # B"
std::string spell_product(const std::vector<const Sort*>& sorts);

}  // namespace lockstep::mcrl2
