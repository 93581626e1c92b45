#include "notations/poosl/checker.hpp"

#include <fmt/core.h>

#include <set>

#include "base/budget.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::poosl {
namespace {

using Kind = Statement::Kind;

std::string key_of(const Name& method, std::size_t inputs, std::size_t outputs) {
    return fmt::format("{} with {} and {}", in_quotes(method.text), counted(inputs, "input"),
                       counted(outputs, "output"));
}

std::string key_of(const Name& port, bool sent, const Name& message, std::size_t values) {
    return fmt::format("'{}{}{}' with {}", port.text, sent ? '!' : '?', message.text, counted(values, "value"));
}

/// Declarations of one kind, by the words that name them in a message.
class Table {
  public:
    Table(const char* what, Diagnostics& diagnostics) : what_(what), diagnostics_(diagnostics) {}

    void add(const Name& name) { add(in_quotes(name.text), name); }
    void add(const std::string& key, const Name& name) {
        checkpoint();
        // `in_quotes` shortens long names, so the full name is part of what is looked up.
        if (!places_.try_emplace(name.text + key, keys_.size()).second) {
            diagnostics_.error(name.location, fmt::format("the {} {} is declared twice", what_, key),
                               "remove or rename one of them");
        }
        keys_.push_back(key);
        locations_.push_back(name.location);
    }

    std::optional<std::size_t> find(const Name& name) const { return find(in_quotes(name.text), name); }
    std::optional<std::size_t> find(const std::string& key, const Name& name) const {
        checkpoint();
        if (const auto entry = places_.find(name.text + key); entry != places_.end()) {
            note_use(name.location, locations_[entry->second]);
            return entry->second;
        }
        diagnostics_.error(name.location, fmt::format("unknown {} {}", what_, key),
                           keys_.empty() ? "none is declared here" : "declared here: " + listed(keys_, "and"));
        return std::nullopt;
    }

    bool has(const Name& name) const { return places_.contains(name.text + in_quotes(name.text)); }
    std::size_t size() const { return keys_.size(); }

  private:
    const char* what_;
    Diagnostics& diagnostics_;
    std::unordered_map<std::string, std::size_t> places_;
    std::vector<std::string> keys_;
    std::vector<Location> locations_;
};

Table table_of(const char* what, std::span<const Name> names, Diagnostics& diagnostics) {
    Table table(what, diagnostics);
    for (const Name& name : names) {
        table.add(name);
    }
    return table;
}

class ClassChecker {
  public:
    ClassChecker(Class& type, Diagnostics& diagnostics)
        : type_(type),
          diagnostics_(diagnostics),
          ports_(table_of("port", type.ports, diagnostics)),
          variables_(table_of("variable", type.variables, diagnostics)),
          messages_("message", diagnostics),
          methods_("method", diagnostics) {}

    void check_process() {
        for (const Message& message : type_.messages) {
            ports_.find(message.port);
            messages_.add(key_of(message.port, message.sent, message.name, message.types.size()), message.name);
        }
        for (const Method& method : type_.methods) {
            methods_.add(key_of(method.name, method.inputs, method.outputs), method.name);
        }
        check(type_.init);
        for (Method& method : type_.methods) {
            locals_.emplace(table_of("variable", method.variables, diagnostics_));
            check(method.body);
        }
    }

    void check_cluster(const Syntax& syntax, const Table& classes) {
        Table instances("instance", diagnostics_);
        std::vector<const Class*> types;
        for (Instance& instance : type_.instances) {
            instances.add(instance.name);
            const auto place = classes.find(instance.type);
            types.push_back(place ? &syntax.classes[*place] : nullptr);
            if (place) {
                check_arguments(instance, *types.back());
            }
        }
        std::set<std::pair<std::string, std::string>> connected;
        for (const auto& channel : type_.channels) {
            for (const Endpoint& end : channel) {
                if (end.instance.text.empty()) {
                    ports_.find(end.port);
                } else if (const auto place = instances.find(end.instance); place && types[*place] != nullptr) {
                    table_of("port", types[*place]->ports, diagnostics_).find(end.port);
                }
                if (!connected.emplace(end.instance.text, end.port.text).second) {
                    diagnostics_.error(end.port.location, "this port is on a channel already",
                                       "a port is on one channel, which may join any number of ports");
                }
            }
        }
    }

  private:
    void check_arguments(Instance& instance, const Class& type) {
        const auto declared = std::span(type.variables).first(type.parameters);
        const Table parameters = table_of("parameter", declared, diagnostics_);
        Table given("value of", diagnostics_);
        for (auto& [name, value] : instance.arguments) {
            parameters.find(name);
            given.add(name);
            check(value, "the parameter of an instance");
        }
        for (const Name& name : declared) {
            if (!given.has(name)) {
                diagnostics_.error(instance.type.location, "the parameter " + in_quotes(name.text) + " has no value",
                                   fmt::format("write {}({} := ...)", type.name.text, name.text));
            }
        }
    }

    /// `pure` names the place, if it is one that is evaluated any number of times and so may change nothing.
    void check(Expr& expr, const char* pure = nullptr) {
        if (expr.op == Op::variable) {
            const Name name{std::string(expr.location.text()), expr.location};
            expr.value = locals_ && locals_->has(name) ? variables_.size() + locals_->find(name).value()
                                                       : variables_.find(name).value_or(0);
        } else if (expr.op == Op::assign && pure != nullptr) {
            diagnostics_.error(expr.location,
                               fmt::format("an assignment in {} is outside the supported subset of POOSL", pure),
                               "assign in a statement of its own; to compare, write '='");
        }
        for (Expr& operand : expr.operands) {
            check(operand, pure);
        }
    }

    void check(Statement& statement) {
        const Kind kind = statement.kind;
        const char* const pure = kind == Kind::guard     ? "a guard"
                                 : kind == Kind::receive ? "a receive condition"
                                 : kind == Kind::send    ? "the values of a message"
                                 : kind == Kind::call    ? "the inputs of a call"
                                 : kind == Kind::switch_ ? "the cases of a 'switch'"
                                                         : nullptr;
        for (Expr& value : statement.values) {
            check(value, pure);
        }
        for (Expr& variable : statement.variables) {
            check(variable);
        }
        if (statement.after) {
            check(*statement.after);
        }
        const Name& name = statement.name;
        if (kind == Kind::call) {
            const std::string key = key_of(name, statement.values.size(), statement.variables.size());
            statement.target = methods_.find(key, name).value_or(0);
        } else if (const bool sent = kind == Kind::send; sent || kind == Kind::receive) {
            if (ports_.has(statement.port)) {
                ports_.find(statement.port);
            }
            const std::size_t count = (sent ? statement.values : statement.variables).size();
            statement.target = messages_.find(key_of(statement.port, sent, name, count), name).value_or(0);
        }
        for (Statement& part : statement.parts) {
            check(part);
        }
    }

    Class& type_;
    Diagnostics& diagnostics_;
    Table ports_;
    Table variables_;
    Table messages_;
    Table methods_;
    std::optional<Table> locals_;
};

}  // namespace

void check(Syntax& syntax, Diagnostics& diagnostics) {
    Table classes("class", diagnostics);
    for (const Class& type : syntax.classes) {
        classes.add(type.name);
    }
    for (Class& type : syntax.classes) {
        ClassChecker checker(type, diagnostics);
        if (type.is_process) {
            checker.check_process();
        } else {
            checker.check_cluster(syntax, classes);
        }
        if (type.name.text == "system" && type.parameters > 0) {
            diagnostics.error(type.variables.front().location, "nothing gives the system's parameters a value",
                              "make this a cluster class, and give the system one instance of it");
        }
    }
}

}  // namespace lockstep::poosl
