#include "notations/custom/reader/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::custom::reader {
namespace {

using rules::Pattern;

/// What a pattern asks of the top of a term. Null if that is nothing, or only equality with a variable.
const Pattern* shape_of(const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::bind && !pattern.operands.empty()) {
        return shape_of(pattern.operands.front());
    }
    const bool is_open = pattern.kind == Pattern::Kind::any || pattern.kind == Pattern::Kind::bind ||
                         pattern.kind == Pattern::Kind::same;
    return is_open ? nullptr : &pattern;
}

bool compares(const Pattern& pattern) {
    return pattern.kind == Pattern::Kind::same || std::ranges::any_of(pattern.operands, compares);
}

/// Shapes, with the next column last.
using Row = std::vector<const Pattern*>;

void push_shapes(Row& row, const std::vector<Pattern>& patterns) {
    for (const Pattern& pattern : std::views::reverse(patterns)) {
        row.push_back(shape_of(pattern));
    }
}

/// The test of Maranget, "Warnings for pattern matching", which may take exponential time.
class Usefulness {
  public:
    explicit Usefulness(const Scope& scope) : scope_(scope) {}

    /// Whether some terms match `row` and none of `earlier`. Also true once the work is used up.
    bool is_useful(const std::vector<Row>& earlier, Row row, std::size_t depth = 0) {
        if (earlier.empty() || work_ > max_work || depth > ast::max_height) {
            return true;
        }
        if (row.empty()) {
            return false;
        }
        checkpoint();
        work_ += earlier.size();
        const auto is_useful_for = [&](const Pattern* top) {
            return is_useful(specialised(earlier, top), specialised({row}, top).front(), depth + 1);
        };
        if (row.back() != nullptr) {
            return is_useful_for(row.back());
        }
        std::map<rules::Symbol, const Pattern*> tops;
        for (const Row& other : earlier) {
            if (other.back() != nullptr && other.back()->kind == Pattern::Kind::construct) {
                tops.emplace(other.back()->symbol, other.back());
            }
        }
        if (tops.empty() || tops.size() < family_size(tops.begin()->first)) {
            return is_useful_for(nullptr);
        }
        return std::ranges::any_of(std::views::values(tops), is_useful_for);
    }

  private:
    static constexpr std::size_t max_work = 20'000'000;

    std::size_t family_size(rules::Symbol symbol) const {
        return symbol >= rules::first_constructor ? scope_.family_of(symbol).size()
               : symbol == rules::symbol::tuple   ? 1
                                                  : 2;
    }

    /// The rows that match a term with this top, with its parts in the place of their next column. Null stands for a
    /// top that no row names.
    std::vector<Row> specialised(const std::vector<Row>& rows, const Pattern* top) {
        std::vector<Row> result;
        for (const Row& row : rows) {
            const Pattern* own = row.back();
            ++work_;
            if (own != nullptr && (top == nullptr || own->symbol != top->symbol || own->number != top->number ||
                                   own->text != top->text)) {
                continue;
            }
            Row& rest = result.emplace_back(row.begin(), row.end() - 1);
            if (own != nullptr) {
                push_shapes(rest, own->operands);
            } else if (top != nullptr) {
                rest.resize(rest.size() + top->operands.size());
            }
            work_ += rest.size();
        }
        return result;
    }

    const Scope& scope_;
    std::size_t work_ = 0;
};

void report_hidden(Scope& scope, Usefulness& usefulness, const rules::Definition& function) {
    std::vector<Row> certain;  // of the equations that apply whenever their shapes match
    for (const rules::Clause& equation : function.clauses) {
        Row row;
        push_shapes(row, equation.inputs);
        if (!usefulness.is_useful(certain, row)) {
            scope.diagnostics.warning(equation.location, "this equation never applies",
                                      "those before it take all that it matches; put special cases first");
        } else if (equation.premises.empty() && std::ranges::none_of(equation.inputs, compares)) {
            certain.push_back(std::move(row));
        }
    }
}

/// A function on a few constructors is likely meant to be partial, so this needs three, and twice as many as it lacks.
void report_missing(Scope& scope, const rules::Definition& function, std::size_t column) {
    std::set<rules::Symbol> named;
    for (const rules::Clause& equation : function.clauses) {
        const Pattern* top = shape_of(equation.inputs[column]);
        if (top == nullptr || top->symbol < rules::first_constructor) {
            return;
        }
        named.insert(top->symbol);
    }
    if (named.size() < 3) {
        return;
    }
    const std::vector<rules::Symbol>& family = scope.family_of(*named.begin());
    if (named.size() == family.size() || 2 * (family.size() - named.size()) > named.size()) {
        return;
    }
    std::vector<std::string> missing;
    for (const rules::Symbol symbol : family) {
        if (!named.contains(symbol)) {
            missing.push_back(in_quotes(scope.language.program.constructor(symbol).name));
        }
    }
    scope.diagnostics.warning(function.location,
                              fmt::format("{} has no equation for {}", in_quotes(function.name), listed(missing, "or")),
                              R"(add one; if that case cannot happen, its value can be fail("..."))");
}

}  // namespace

void check_coverage(Scope& scope) {
    Usefulness usefulness(scope);
    for (const rules::Definition& definition : scope.language.program.definitions) {
        if (definition.is_function) {
            report_hidden(scope, usefulness, definition);
            for (std::size_t column = 0; column < definition.inputs; ++column) {
                report_missing(scope, definition, column);
            }
        }
    }
}

}  // namespace lockstep::custom::reader
