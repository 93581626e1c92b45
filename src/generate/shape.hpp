#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "kernel/model.hpp"

// What a generator asks of a kernel model before it writes it, and how it makes one easier to write.

namespace lockstep::generate {

/// Whether it has only Booleans and enumerations, no locals and no internal steps, and one command for each input,
/// which has no parameters. Targets have a plainer form for such a model.
bool is_handler(const kernel::Model& model);

/// The same behaviour with no `Meet`, no local that is never read, and no value of one type where another is wanted.
kernel::Model tidied(kernel::Model model);

/// The same for a condition that the model does not have itself.
data::Expr tidied(data::Expr condition);

/// Calls `visit` on an expression and on each of its parts, or so for each expression of a command.
void for_each_part(const data::Expr& expr, const std::function<void(const data::Expr&)>& visit);
void for_each_part(const kernel::Command& command, const std::function<void(const data::Expr&)>& visit);

/// The values that an integer expression can have even where it is of no use, as after an error.
data::TypePtr widest_range(const data::Expr& expr);

/// Leaves out the least 32-bit integer, which some targets cannot write.
inline bool fits_32_bits(const data::Type& type) { return type.low >= -INT32_MAX && type.high <= INT32_MAX; }

/// The first integer variable, argument or expression that does not, in the model or in `further`.
std::optional<Location> wide_part(const kernel::Model& model, std::span<const data::Expr> further);

/// Puts expressions in the place of the locals for which `value_of` gives one, and simplifies.
data::Expr substituted(const data::Expr& expr, const std::function<const data::Expr*(std::size_t local)>& value_of);

/// A guard with its prelude written out in it. Throws `InputError` if that grows too long.
data::Expr written_out(const data::Expr& guard, std::span<const kernel::Let> prelude, const Location& location);

data::Expr local_of(std::span<const data::TypePtr> locals, std::size_t number);

inline kernel::Assign assign(const data::Expr& variable, data::Expr value) {
    return {static_cast<std::size_t>(variable.value), std::move(value)};
}

/// Whether a block, or one within it, has a statement of this kind.
template <class Kind>
bool contains(const kernel::Block& block) {
    bool found = false;
    kernel::for_each_statement(
        block, [&](const kernel::Statement& statement) { found = found || std::holds_alternative<Kind>(statement); });
    return found;
}

/// Throws the `InputError` that says that a target cannot express a construct.
[[noreturn]] void refuse(const Location& location, std::string_view target, std::string_view construct,
                         std::string hint);

}  // namespace lockstep::generate
