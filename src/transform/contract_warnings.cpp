#include "transform/contract_warnings.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace lockstep::transform {
namespace {

using metamodel::ValueKind;
using metamodel::ValueType;

class TextWarner {
  public:
    TextWarner(const Contract& contract, const Transformation& transformation, Diagnostics& diagnostics)
        : contract_(contract), transformation_(transformation), diagnostics_(diagnostics) {}

    void visit(const Formula& formula) {
        for (const Condition& condition : formula.pattern.conditions) {
            if (condition.kind == Condition::Kind::equal || condition.kind == Condition::Kind::differ) {
                check_side(condition.left, condition.right, condition.location);
                check_side(condition.right, condition.left, condition.location);
            }
        }
        for (const Formula& part : formula.parts) {
            visit(part);
        }
    }

  private:
    const ValueType* type_of(const Piece& piece) const {
        return piece.kind == Piece::Kind::attribute && piece.attribute != tag
                   ? &transformation_.metamodel->features[piece.attribute].type
                   : nullptr;
    }

    bool is_numeric(const Piece& piece) const {
        const ValueType* const type = type_of(piece);
        return type != nullptr ? type->kind == ValueKind::integer || type->kind == ValueKind::real
                               : !piece.text.empty() && std::ranges::all_of(piece.text, absl::ascii_isdigit);
    }

    /// Whether saving leaves the term's text as it is, in an attribute of this type.
    bool is_saved_as_it_is(const Term& term, const ValueType& type) const {
        if (type.kind == ValueKind::text || type.kind == ValueKind::other || term.empty()) {
            return true;
        }
        const ValueType* const source = type_of(term[0]);
        return term.size() == 1 && (source != nullptr ? source->kind == type.kind && source->literals == type.literals
                                                      : type.canonical(term[0].text) == term[0].text);
    }

    void check_side(const Term& side, const Term& other, const Location& location) {
        if (side.size() > 1 && std::ranges::all_of(side, [this](const Piece& piece) { return is_numeric(piece); })) {
            diagnostics_.warning(location, "'+' joins these numbers as texts", "there is no arithmetic: 7 + 1 is 71");
        }
        for (const Piece& piece : side) {
            if (type_of(piece) == nullptr || !contract_.nodes[piece.node].is_output) {
                continue;
            }
            check_assignments(piece, location);
            if (side.size() == 1 && other.size() == 1 && other[0].kind == Piece::Kind::literal) {
                const std::string value = type_of(piece)->canonical(other[0].text).value_or(other[0].text);
                if (value != other[0].text) {
                    diagnostics_.warning(
                        location,
                        fmt::format("{} and {} are different texts", in_quotes(other[0].text), in_quotes(value)),
                        "a value that is copied from the input has the second form");
                }
            }
        }
    }

    void check_assignments(const Piece& piece, const Location& location) {
        const ClassId type = contract_.nodes[piece.node].type;
        for (const Layer& layer : transformation_.layers) {
            for (const Rule& rule : layer.rules) {
                for (const Creation& creation : rule.creations) {
                    const auto found = std::ranges::find(creation.assignments, piece.attribute, &Assignment::attribute);
                    if (found != creation.assignments.end() &&
                        transformation_.metamodel->is_a(rule.nodes[creation.node].type, type)) {
                        check_assignment(*found, rule, location);
                    }
                }
            }
        }
    }

    void check_assignment(const Assignment& assignment, const Rule& rule, const Location& location) {
        const metamodel::Feature& attribute = transformation_.metamodel->features[assignment.attribute];
        const bool counts = std::ranges::any_of(
            assignment.term, [](const Piece& piece) { return piece.text.find(sequencer_mark) != std::string::npos; });
        if (counts || !is_saved_as_it_is(assignment.term, attribute.type)) {
            diagnostics_.warning(
                location,
                fmt::format("the saved {} may differ from the text that this reads", in_quotes(attribute.name)),
                fmt::format("{} gives it {} only when the output is saved", in_quotes(rule.name),
                            counts ? "a counter, which gets its number" : "a text, which becomes a value of its type"));
        }
    }

    const Contract& contract_;
    const Transformation& transformation_;
    Diagnostics& diagnostics_;
};

}  // namespace

void warn_of_misleading_texts(const Contract& contract, const Transformation& transformation,
                              Diagnostics& diagnostics) {
    TextWarner(contract, transformation, diagnostics).visit(contract.formula);
}

}  // namespace lockstep::transform
