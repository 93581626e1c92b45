#include "notations/pedal/simplify.hpp"

#include <fmt/format.h>

#include <array>

#include "notations/pedal/parser.hpp"
#include "notations/pedal/vocabulary.hpp"

namespace lockstep::pedal {
namespace {

using data::Expr;
using data::Op;
using Statements = std::vector<Statement>;

Syntax parsed(const std::string& text) {
    Diagnostics diagnostics;
    Syntax syntax = parse(Source::from_text("model", text), diagnostics);
    diagnostics.throw_if_errors();
    return syntax;
}

std::string print(const Expr& expr) {
    constexpr std::array signs{" and ", " or ", " implies ", " == ", " != "};
    std::vector<std::string> parts;
    parts.reserve(expr.operands.size());
    for (const Expr& operand : expr.operands) {
        parts.push_back(operand.operands.empty() ? operand.name : "(" + print(operand) + ")");
    }
    if (parts.size() < 2) {
        return parts.empty() ? expr.name : "not " + parts.front();
    }
    return fmt::format("{}", fmt::join(parts, signs[static_cast<int>(expr.op) - static_cast<int>(Op::conjunction)]));
}

std::string print(const Statements& statements, const std::string& indent) {
    std::string text;
    for (const Statement& statement : statements) {
        if (statement.kind == Statement::Kind::assignment) {
            text += fmt::format("{}{} := {};\n", indent, statement.target.name, print(statement.value));
            continue;
        }
        text += fmt::format("{}if {} then\n{}", indent, print(statement.value),
                            print(statement.then_branch, indent + "    "));
        text += statement.else_branch.empty() ? "" : indent + "else\n" + print(statement.else_branch, indent + "    ");
        text += indent + "fi\n";
    }
    return text;
}

std::string print(std::string_view heading, const std::vector<data::Name>& names) {
    std::string text;
    std::ranges::for_each(names, [&](const data::Name& name) { text += " " + name.text; });
    return names.empty() ? "" : fmt::format("{}:{}\n", heading, text);
}

std::string print(const Syntax& syntax) {
    std::string text = print("InActions", syntax.actions) + print("Boolean variables", syntax.booleans) +
                       print("Plane variables", syntax.planes) + (syntax.init.empty() ? "" : "Init:\n") +
                       print(syntax.init, "    ");
    for (const Rule& rule : syntax.rules) {
        text +=
            fmt::format("Rule: {} guard: {} do:\n{}", rule.action.text, print(rule.guard), print(rule.body, "    "));
    }
    for (const logic::Property& property : syntax.properties) {
        text += fmt::format("property {}: {}\n", property.name, property.text);
    }
    return text;
}

void replace(Expr& expr, const std::string& variable, const std::string& value) {
    expr.name = expr.name == variable ? value : expr.name;
    std::ranges::for_each(expr.operands, [&](Expr& operand) { replace(operand, variable, value); });
}

void replace(Statements& statements, const std::string& variable, const std::string& value) {
    std::erase_if(statements, [&](const Statement& statement) { return statement.target.name == variable; });
    for (Statement& statement : statements) {
        replace(statement.value, variable, value);
        replace(statement.then_branch, variable, value);
        replace(statement.else_branch, variable, value);
    }
}

/// Makes each change in the tree, prints the whole, and takes the change back.
class Simplifier {
  public:
    explicit Simplifier(Syntax syntax) : syntax_(std::move(syntax)) {}

    std::vector<std::string> all() {
        with(syntax_.properties, {});
        drop_each(syntax_.properties);
        for (const Rule& rule : syntax_.rules) {
            Syntax fewer = syntax_;
            std::erase_if(fewer.rules, [&](const Rule& other) { return other.action.text == rule.action.text; });
            std::erase_if(fewer.actions, [&](const data::Name& other) { return other.text == rule.action.text; });
            texts_.push_back(print(fewer));
        }
        std::ranges::for_each(syntax_.rules, [&](Rule& rule) { simplify(rule.body); });
        drop_variables(&Syntax::booleans, data::boolean_type());
        drop_variables(&Syntax::planes, plane_type());
        for (Rule& rule : syntax_.rules) {
            simplify(rule.guard);
            simplify_values(rule.body);
        }
        simplify_values(syntax_.init);
        return std::move(texts_);
    }

  private:
    template <class Part>
    void with(Part& part, Part other) {
        std::swap(part, other);
        texts_.push_back(print(syntax_));
        std::swap(part, other);
    }

    template <class Item>
    void drop_each(std::vector<Item>& items) {
        for (std::size_t i = 0; i < items.size(); ++i) {
            std::vector<Item> fewer = items;
            fewer.erase(fewer.begin() + i);
            with(items, std::move(fewer));
        }
    }

    void drop_variables(std::vector<data::Name> Syntax::* list, const data::TypePtr& type) {
        for (std::size_t i = 0; i < (syntax_.*list).size(); ++i) {
            for (const std::string& value : type->names) {
                Syntax fewer = syntax_;
                const std::string& name = (syntax_.*list)[i].text;
                (fewer.*list).erase((fewer.*list).begin() + i);
                replace(fewer.init, name, value);
                for (Rule& rule : fewer.rules) {
                    replace(rule.guard, name, value);
                    replace(rule.body, name, value);
                }
                texts_.push_back(print(fewer));
            }
        }
    }

    void simplify(Statements& statements) {
        drop_each(statements);
        for (std::size_t i = 0; i < statements.size(); ++i) {
            for (Statements* branch : {&statements[i].then_branch, &statements[i].else_branch}) {
                if (!branch->empty()) {
                    Statements flat = statements;
                    flat.insert(flat.erase(flat.begin() + i), branch->begin(), branch->end());
                    with(statements, std::move(flat));
                    simplify(*branch);
                }
            }
        }
    }

    void simplify_values(Statements& statements) {
        for (Statement& statement : statements) {
            simplify(statement.value);
            simplify_values(statement.then_branch);
            simplify_values(statement.else_branch);
        }
    }

    void simplify(Expr& expr) {
        for (const char* constant : {"true", "false"}) {
            with(expr, {.name = constant});
        }
        for (const Expr& operand : Expr(expr).operands) {
            with(expr, operand);
        }
        if (expr.operands.size() > 2) {
            drop_each(expr.operands);
        }
        std::ranges::for_each(expr.operands, [&](Expr& operand) { simplify(operand); });
    }

    Syntax syntax_;
    std::vector<std::string> texts_;
};

}  // namespace

std::string reprinted(const std::string& text) { return print(parsed(text)); }
std::vector<std::string> simplified(const std::string& text) { return Simplifier(parsed(text)).all(); }

}  // namespace lockstep::pedal
