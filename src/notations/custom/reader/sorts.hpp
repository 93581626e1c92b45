#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace lockstep::custom::reader {

/// A place in a `Sorts`.
using Sort = std::size_t;

/// Sorts, with unknowns that unification fills in. Each is stored once, so aliases of aliases take no more room than
/// their text.
class Sorts {
  public:
    enum class Kind : std::uint8_t { broken, unknown, named, list, tuple, map };

    /// The sort of what has been reported as wrong. It agrees with every sort, so that one mistake gives one message.
    static constexpr Sort broken = 0;
    static constexpr Sort truth = 1;
    static constexpr Sort number = 2;
    static constexpr Sort text = 3;
    static constexpr Sort label = 4;
    static constexpr Sort domain = 5;

    Sorts();

    /// Each call gives a new one.
    Sort unknown() { return add({.kind = Kind::unknown, .is_open = true}); }
    Sort named(std::string name) { return add({.kind = Kind::named, .name = std::move(name)}); }

    Sort compound(Kind kind, std::vector<Sort> parts);
    Sort list(Sort element) { return compound(Kind::list, {element}); }
    Sort tuple(std::vector<Sort> parts) { return compound(Kind::tuple, std::move(parts)); }
    Sort map(Sort key, Sort value) { return compound(Kind::map, {key, value}); }

    Kind kind(Sort sort) { return nodes_[find(sort)].kind; }
    std::vector<Sort> parts(Sort sort) { return nodes_[find(sort)].parts; }

    /// Fills in unknowns to make the two equal. False if that cannot be done.
    bool unify(Sort a, Sort b);

    /// As it is written, with `_` for an unknown. A long one is cut short.
    std::string show(Sort sort);

  private:
    struct Node {
        Kind kind = Kind::broken;
        bool is_open = false;  // it had an unknown or a broken part when it was made
        Sort same = 0;         // itself, unless it is an unknown that has been filled in
        std::string name;
        std::vector<Sort> parts;
    };

    Sort add(Node node);
    Sort find(Sort sort);
    bool occurs(Sort unknown, Sort within);
    void write(Sort sort, std::string& out);

    std::vector<Node> nodes_;
    std::map<std::pair<Kind, std::vector<Sort>>, Sort> compounds_;
};

}  // namespace lockstep::custom::reader
