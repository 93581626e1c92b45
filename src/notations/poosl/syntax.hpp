#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/parser.hpp"
#include "notations/poosl/value.hpp"

namespace lockstep::poosl {

using data::Name;

struct Expr {
    Op op = Op::constant;
    Location location;  // for a variable, just its name
    std::vector<Expr> operands;

    /// A constant. For a variable, checking sets its place among those of the class and then those of the method.
    Value value = nil;
    std::size_t depth = 1;
    bool bracketed = false;
};

struct Statement {
    enum class Kind : std::uint8_t {
        evaluate,  // `values` has one expression, or none for `skip`
        send,      // `port`, `name`, `values`, `after`
        receive,   // `port`, `name`, `variables`, the condition in `values` if there is one, `after`
        call,      // `name`, `values`, `variables`
        sequence,
        guard,    // one condition, one part
        if_,      // one condition, one or two parts
        while_,   // one condition, one part
        switch_,  // a condition and a part for each case, and then perhaps the default part
        sel,
        par,
        abort,  // the body and the handler
    };

    Kind kind = Kind::evaluate;
    Location location;  // of its first token
    Name port;
    Name name;
    std::vector<Expr> values;
    std::vector<Expr> variables;
    std::optional<Expr> after;
    std::vector<Statement> parts;
    std::size_t target = 0;  // set by checking: the place of the method or the message in its class
};

struct Method {
    Name name;
    std::size_t inputs = 0;
    std::size_t outputs = 0;
    std::vector<Name> variables;  // the inputs, the outputs and the locals
    Statement body;
};

struct Message {
    Name port;
    bool sent = false;
    Name name;
    std::vector<Name> types;
};

struct Instance {
    Name name;
    Name type;
    std::vector<std::pair<Name, Expr>> arguments;
};

/// A port of an instance or, with no instance, of the cluster itself.
struct Endpoint {
    Name instance;
    Name port;
};

/// A process class, a cluster class or the system.
struct Class {
    Name name;
    bool is_process = false;
    std::size_t parameters = 0;
    std::vector<Name> variables;  // the parameters come first
    std::vector<Name> ports;

    std::vector<Message> messages;
    Statement init;
    std::vector<Method> methods;

    std::vector<Instance> instances;
    std::vector<std::vector<Endpoint>> channels;
};

struct Syntax {
    std::vector<Class> classes;  // the system is the one named `system`
    std::vector<std::string> strings;
};

/// The place of the first item with this name, or the number of items.
template <class Item>
std::size_t place_of(const std::vector<Item>& items, std::string_view name) {
    for (std::size_t place = 0; place < items.size(); ++place) {
        if constexpr (std::is_same_v<Item, Name>) {
            if (items[place].text == name) {
                return place;
            }
        } else if (items[place].name.text == name) {
            return place;
        }
    }
    return items.size();
}

}  // namespace lockstep::poosl
