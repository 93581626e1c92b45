#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "rules/terms.hpp"

namespace lockstep::rules::machine {

/// What goes wrong in a built-in operation, which the machine gives a place.
class Refusal : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// The operations that are not jumps. They throw `Refusal`.
class Builtins {
  public:
    Builtins(const Program& program, Terms& terms) : program_(program), terms_(terms) {}

    Term apply(Builtin builtin, std::span<const Term> operands);

    /// Whether the map has the key. `cell` is a guess at its place, which is then put right.
    bool locate(Term map, Term key, std::uint32_t& cell) const { return locate(terms_.children(map), key, cell); }
    Term lookup(Term map, Term key, std::uint32_t& cell) const {
        if (!locate(map, key, cell)) {
            refuse_key(map, key);
        }
        return terms_.child(map, cell + 1);
    }

    /// Of keys and values in turn, in any order.
    Term map_of(std::span<const Term> cells);

    /// Changes several entries of a map, and builds only the result.
    void open_map(Term map);
    void put(Term key, Term value, std::uint32_t& cell);
    Term close_map() { return is_changed_ ? terms_.make(symbol::map, buffer_) : open_map_; }

  private:
    Term calculate(Builtin builtin, std::int64_t a, std::int64_t b);
    Term on_list(Builtin builtin, std::span<const Term> operands);
    Term range(std::int64_t low, std::int64_t high);
    Term entries(Term map);

    /// The cell of the key, or else the number of cells.
    std::size_t find(std::span<const Term> cells, Term key) const;
    std::size_t lower_bound(std::span<const Term> cells, Term key) const;
    bool locate(std::span<const Term> cells, Term key, std::uint32_t& cell) const {
        if (cell >= cells.size() || cells[cell] != key) {
            cell = find(cells, key);
        }
        return cell < cells.size();
    }
    [[noreturn]] void refuse_key(Term map, Term key) const;
    Term erase(Term map, Term key);
    Term join(std::span<const Term> parts, const std::string& separator);
    bool less(Term a, Term b) const { return terms_.compare(a, b) < 0; }

    const Program& program_;
    Terms& terms_;
    std::vector<Term> buffer_;
    Term open_map_ = Terms::none;
    bool is_changed_ = false;
};

}  // namespace lockstep::rules::machine
