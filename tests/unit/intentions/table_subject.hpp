#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "lts/subject.hpp"

namespace lockstep::test {

/// A subject with the inputs `a` and `set(N)` and the outputs `x` and `val(N)`, whose step is any function. The sort N
/// has the numbers below `size`, or all natural numbers. A value is its number plus 100, to catch a mix-up of the two.
class TableSubject : public lts::Subject {
  public:
    static constexpr Value zero = 100;

    explicit TableSubject(std::optional<Value> size) : size_(size) {
        signature_ = {{{"N", Sort::Kind::number, size.has_value()}},
                      {{"twice", {0}, 0}, {"-", {0, 0}, 0}},
                      {{"a", {}}, {"set", {0}}},
                      {{"x", {}}, {"val", {0}}}};
    }

    const Signature& signature() const override { return signature_; }
    std::optional<Value> value(SortId sort, std::size_t place) override {
        return numeral(sort, static_cast<Value>(place));
    }
    std::optional<Value> numeral(SortId, std::int64_t number) override {
        return number >= 0 && (!size_ || number < *size_) ? std::optional(zero + number) : std::nullopt;
    }
    std::string spell(SortId, Value value) override { return std::to_string(value - zero); }
    std::optional<Value> apply(std::size_t operation, std::span<const Value> arguments) override {
        return numeral(0, operation == 0 ? 2 * (arguments[0] - zero) : std::max<Value>(arguments[0] - arguments[1], 0));
    }
    std::vector<Reaction> start() override { return starts; }
    std::vector<Reaction> step(State state, const Call& input) override {
        ++steps;
        return reactions(state, input);
    }
    std::vector<std::uint64_t> ways(State state, const Call& input) override {
        return std::vector(reactions(state, input).size(), way(state, input));
    }

    std::vector<Reaction> starts{{}};
    std::function<std::vector<Reaction>(State, const Call&)> reactions;
    std::function<std::uint64_t(State, const Call&)> way = [](State, const Call&) { return 0; };
    std::size_t steps = 0;

  private:
    Signature signature_;
    std::optional<Value> size_;
};

}  // namespace lockstep::test
