#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <vector>

#include "testing/intentions/chart.hpp"

namespace lockstep::testing::intentions {

/// Makes one state of a chart: it runs items until each has to read a letter.
class Chart::Closure {
  public:
    explicit Closure(Chart& chart) : chart_(chart), module_(chart.module_), evaluator_(chart.evaluator_) {}

    /// Starts the axioms of a goal.
    void predict(const Goal& goal, Id callers);

    /// Goes on with an item of the state before, if it takes the letter.
    void read(Item item, Letter letter, bool is_real, std::uint64_t way);

    State finish();

  private:
    struct Call {
        std::vector<Item> callers;
        std::vector<Item> finished;  // without a letter read
    };

    void start_axioms(std::size_t intention, Item item);
    void add(Item item);
    void pass(Item item);
    void run(Item item);
    void choose(const Item& item, const Step& step);
    void await(Item item, const Step& step);
    Outline part_to_copy(Outline whole, const Item& item, const Step& step);
    void start_copy(Item item, const Step& step);
    void call(Item item, const Step& step);
    void jump(Item item, const Step& step);
    void complete(const Item& item);
    void resume(Item caller, const Item& finished);
    bool is_kept(const Item& item, std::size_t hypothesis);
    void mark(Item& item, std::size_t hypothesis);
    Tuple tuple_of(const Item& item, std::size_t hypothesis) const;
    void append(Item& item, const Outline& more);

    Chart& chart_;
    const Module& module_;
    Evaluator& evaluator_;
    absl::flat_hash_set<Item> seen_;
    std::vector<Item> pending_;
    std::vector<Item> readers_;
    std::vector<Id> marks_;
    absl::flat_hash_map<Id, Call> calls_;
};

/// The limit that an axiom's conditions put on one of its formula variables.
Limit limit_of(const Variable& variable);

/// A polynomial hash of a sequence of ways, which does not depend on how the sequence was put together.
std::uint64_t joined_ways(std::uint64_t first, std::uint64_t second, std::int32_t events_of_second);

}  // namespace lockstep::testing::intentions
