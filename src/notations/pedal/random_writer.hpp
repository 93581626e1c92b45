#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "data/type.hpp"
#include "notations/pedal/vocabulary.hpp"

// No expression here draws twice: compilers order operands differently, and a seed must give one model everywhere.

namespace lockstep::pedal::drawing {

using data::TypePtr;
using data::Variable;
using Scope = std::vector<Variable>;

/// How tightly an expression binds, from loose to tight.
enum class Level : std::uint8_t { implication, disjunction, conjunction, negation, comparison, primary };

inline bool is_boolean(const Variable& variable) { return variable.type == data::boolean_type(); }

/// std::shuffle differs between standard libraries.
template <class Item>
void shuffle(std::vector<Item>& items, Random& random) {
    for (std::size_t count = items.size(); count > 1; --count) {
        std::swap(items[count - 1], items[random.below(count)]);
    }
}

/// Writes random tokens, expressions and statements.
class Writer {
  public:
    Writer(Random& random, bool has_constant_tests) : random_(random), has_constant_tests_(has_constant_tests) {}

    /// What was written since the last call.
    std::string take_text() { return std::exchange(text_, {}); }

    /// The variables assigned since the last call.
    std::set<std::string> take_assigned() { return std::exchange(assigned_, {}); }

    void put(std::string_view token) {
        const bool tight = text_.empty() || std::string_view(" \n(!").find(text_.back()) != std::string_view::npos ||
                           token == ")" || token == ";" || token == ",";
        if (random_.below(200) == 0) {
            text_ += random_.percent(50) ? " /* fi; // à\n * Rule: */" : " // then /* Init:\n";
        } else if (!tight) {
            text_ += ' ';
        }
        text_ += token;
    }

    void put_any(std::initializer_list<std::string_view> spellings) {
        put(*(spellings.begin() + random_.below(spellings.size())));
    }

    void new_line(std::size_t indent) { text_ += '\n' + std::string(4 * indent, ' '); }

    /// A Boolean expression that can stand where the grammar asks for `context`.
    void condition(const Scope& scope, std::size_t depth, Level context = Level::implication) {
        if (depth == 0 || random_.percent(25)) {
            test(scope, context);
            return;
        }
        const auto level = static_cast<Level>(random_.below(static_cast<std::size_t>(Level::primary)));
        bracket(level, context, [&] { operation(scope, depth - 1, level); });
    }

    void expression(const Scope& scope, const TypePtr& type) {
        if (type == data::boolean_type() && random_.percent(70)) {
            condition(scope, 2);
        } else {
            leaf(scope, type);
        }
    }

    void assignment(const Variable& target, const Scope& scope) {
        start_assignment(target);
        expression(scope, target.type);
        put(";");
    }

    /// A statement that is likely to change `target`. With random ones alone, many models stay in a few states.
    void change(const Variable& target, const Scope& scope) {
        if (is_boolean(target)) {
            start_assignment(target);
            put_any({"not", "!"});
            put(target.name);
            put(";");
            return;
        }
        put("if " + target.name + " ==");
        constant(target.type);
        put("then");
        assignment(target, scope);
        put("else");
        assignment(target, scope);
        put("fi");
    }

    void statements(const Scope& targets, const Scope& scope, std::size_t indent) {
        constexpr std::size_t deepest = 4;
        for (std::size_t count = random_.below(3); count > 0; --count) {
            new_line(indent);
            if (indent < deepest && random_.percent(35)) {
                conditional(targets, scope, indent);
            } else {
                assignment(random_.pick(targets), scope);
            }
        }
    }

  private:
    template <class Write>
    void bracket(Level level, Level context, const Write& write) {
        const bool brackets = level < context || random_.percent(6);
        if (brackets) {
            put("(");
        }
        write();
        if (brackets) {
            put(")");
        }
    }

    void constant(const TypePtr& type) { put(type->spell(static_cast<data::Value>(random_.below(type->size())))); }

    void leaf(const Scope& scope, const TypePtr& type) {
        const Variable& variable = random_.pick(scope);
        bracket(Level::primary, Level::primary, [&] {
            if (variable.type == type) {
                put(variable.name);
            } else {
                constant(type);
            }
        });
    }

    /// A condition on one variable.
    void test(const Scope& scope, Level context) {
        if (has_constant_tests_ && random_.percent(5)) {
            constant(data::boolean_type());
            return;
        }
        const Variable& variable = random_.pick(scope);
        if (is_boolean(variable) && random_.percent(70)) {
            bracket(Level::primary, context, [&] { put(variable.name); });
            return;
        }
        bracket(Level::comparison, context, [&] {
            if (random_.percent(80)) {
                put(variable.name);
            } else {
                leaf(scope, variable.type);
            }
            put_any({"==", "!="});
            leaf(scope, variable.type);
        });
    }

    void operation(const Scope& scope, std::size_t depth, Level level) {
        if (level == Level::implication) {
            condition(scope, depth, Level::disjunction);
            put_any({"implies", "=>", "->"});
            condition(scope, depth, Level::implication);
        } else if (level == Level::disjunction) {
            chain(scope, depth, {"or", "||"}, Level::conjunction);
        } else if (level == Level::conjunction) {
            chain(scope, depth, {"and", "&&"}, Level::negation);
        } else if (level == Level::negation) {
            negation(scope, depth);
        } else {
            condition(scope, depth, Level::primary);
            put_any({"==", "!="});
            if (random_.percent(30)) {
                negation(scope, depth);
            } else {
                condition(scope, depth, Level::primary);
            }
        }
    }

    void chain(const Scope& scope, std::size_t depth, std::initializer_list<std::string_view> spellings, Level level) {
        condition(scope, depth, level);
        do {
            put_any(spellings);
            condition(scope, depth, level);
        } while (random_.percent(20));
    }

    void negation(const Scope& scope, std::size_t depth) {
        put_any({"not", "!"});
        condition(scope, depth, Level::negation);
    }

    void start_assignment(const Variable& target) {
        assigned_.insert(target.name);
        put(target.name);
        put(":=");
    }

    void conditional(const Scope& targets, const Scope& scope, std::size_t indent) {
        put("if");
        condition(scope, 2);
        put("then");
        statements(targets, scope, indent + 1);
        if (random_.percent(50)) {
            new_line(indent);
            put("else");
            statements(targets, scope, indent + 1);
        }
        new_line(indent);
        put_any({"fi", "fi;"});
    }

    Random& random_;
    bool has_constant_tests_;
    std::string text_;
    std::set<std::string> assigned_;
};

}  // namespace lockstep::pedal::drawing
