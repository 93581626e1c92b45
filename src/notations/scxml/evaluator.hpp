#pragma once

#include <optional>
#include <utility>

#include "notations/scxml/outline.hpp"
#include "notations/scxml/script.hpp"
#include "notations/scxml/value.hpp"
#include "notations/scxml/variables.hpp"

namespace lockstep::scxml {

/// Whether a document's expressions are ECMAScript. Those of the null data model are a part of it.
bool is_ecmascript(const Element& root);

/// The code in an attribute, where XML reads the end of a line as a space.
std::string code_in(const Text& attribute);

/// Gives the expressions of a document their values.
class Evaluator {
  public:
    Evaluator(const Outline& outline, const Variables& variables, Diagnostics& diagnostics)
        : outline_(outline), variables_(variables), diagnostics_(diagnostics) {}

    Value evaluate(const Text& attribute);
    Value evaluate(const Syntax& syntax, const Location& location);

    /// Whether something was evaluated, since the last call, of which it is not known whether it throws.
    bool take_risk() { return std::exchange(has_risk_, false); }

    /// The value of `_event.name`.
    Value event_name = just(Sort::unknown);

  private:
    Value risky();
    Value value_of(const Syntax& syntax);
    Value name(const std::string& word);
    Value member(const Syntax& syntax);
    Value call(const Syntax& syntax);
    Value is_active(const std::string& id);
    bool is_built_in(const Syntax& syntax, const std::string& word) const;

    const Outline& outline_;
    const Variables& variables_;
    Diagnostics& diagnostics_;
    Location location_;
    bool has_risk_ = false;
};

}  // namespace lockstep::scxml
