#include "testing/intentions/closure.hpp"

namespace lockstep::testing::intentions {

std::uint64_t joined_ways(std::uint64_t first, std::uint64_t second, std::int32_t events_of_second) {
    constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;
    const auto times = [](std::uint64_t a, std::uint64_t b) {
        return static_cast<std::uint64_t>(__uint128_t{a} * b % prime);
    };
    for (std::uint64_t base = 0x1E3779B97F4A7C15; first != 0 && events_of_second > 0; events_of_second /= 2) {
        first = events_of_second % 2 == 1 ? times(first, base) : first;
        base = times(base, base);
    }
    return (first + second % prime) % prime;
}

Tuple Chart::Closure::tuple_of(const Item& item, std::size_t hypothesis) const {
    Tuple tuple;
    for (const std::size_t variable : module_.hypotheses[hypothesis].variables) {
        if (module_.axioms[item.axiom].variables[variable].type.kind == Type::Kind::formula) {
            const std::vector<Letter>& word = evaluator_.word(evaluator_.outline(item.slots[variable]).word);
            tuple.emplace_back(word.begin(), word.end());
        } else {
            tuple.push_back({item.slots[variable]});
        }
    }
    return tuple;
}

bool Chart::Closure::is_kept(const Item& item, std::size_t hypothesis) {
    Selection& selection = chart_.selection_;
    Selection::Kept& kept = selection.kept[hypothesis];
    const Tuple tuple = tuple_of(item, hypothesis);
    if (selection.sought == hypothesis && !kept.first_seen) {
        kept.first_seen = tuple;
    }
    return selection.passes_all(hypothesis) || kept.tuples.contains(tuple) ||
           (selection.sought == hypothesis && selection.trial == tuple);
}

void Chart::Closure::mark(Item& item, std::size_t hypothesis) {
    const Selection& selection = chart_.selection_;
    if (selection.sought != hypothesis || item.mark != 0 || !item.limit.is_within_user) {
        return;
    }
    Mark mark{tuple_of(item, hypothesis), item.ways};
    for (const std::size_t variable : module_.hypotheses[hypothesis].variables) {
        if (module_.axioms[item.axiom].variables[variable].type.kind == Type::Kind::formula) {
            const Outline& outline = evaluator_.outline(item.slots[variable]);
            mark.second = joined_ways(mark.second, outline.ways, outline.events);
        }
    }
    if (selection.trial.value_or(mark.first) == mark.first && !selection.ways.contains(mark.second)) {
        item.mark = chart_.marks_.add(std::move(mark));
    }
}

}  // namespace lockstep::testing::intentions
