#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/random.hpp"

namespace lockstep::machine {

/// Draws types, and the text of expressions that have them. Few of those have an error.
class RandomData {
  public:
    struct Sort {
        enum class Kind : std::uint8_t { boolean, number, enumeration, record, array, list, variant };

        Kind kind = Kind::boolean;
        std::string name = "bool";
        int low = 0;
        int high = 1;             // of a number; the capacity of a list; the last constructor
        std::vector<Sort> parts;  // the fields; or the element, and then the index

        std::string constructor(int number) const { return name + static_cast<char>('a' + number); }
        bool operator==(const Sort& other) const { return name == other.name; }
    };

    struct Value {
        std::string text;
        Sort sort;
        std::string needs;  // a condition without which it has an error, unless it is empty
    };

    explicit RandomData(Random& random) : random_(random) {}

    /// A type with at most some tens of values, or with a few.
    Sort sort(bool is_small);
    std::string literal(const Sort& sort);
    std::string value(const Sort& sort, int depth = 2);
    std::string condition(int depth = 2) { return value(Sort(), depth); }

    /// One of the variables, or a part of it that can be assigned.
    Value place(const std::vector<Value>& variables);

    /// Declares a function over what is readable now.
    void add_function();

    std::vector<std::string> declarations;  // of the constants, types and functions that were drawn
    std::vector<Value> readable;
    std::vector<std::string> states;
    bool has_old_values = false;

  private:
    struct Function {
        std::string name;
        Sort parameter;
        Sort result;
    };

    Sort scalar();
    Sort declared(Sort sort, const std::string& definition);
    std::string built(const Sort& sort, const std::function<std::string(const Sort&)>& part);
    std::string number(int depth);
    std::string fitted(const Sort& sort, int depth);
    std::string comparison(int depth);
    std::string quantified(std::string_view word, const Sort& domain, const std::function<std::string()>& body);
    std::string on_list(const Sort& sort, int depth);
    void add_parts(const Value& whole, bool is_place, int depth, std::vector<Value>& all);
    std::vector<Value> reads(int depth, const std::function<bool(const Sort&)>& fits);
    std::string guarded(const Value& value, const std::string& otherwise);
    std::string expand(std::string_view pattern, const Sort& sort, int depth);

    Random& random_;
    std::vector<Sort> sorts_;
    std::vector<Function> functions_;
    int names_ = 0;
};

}  // namespace lockstep::machine
