#include "subjects.hpp"

#include <fmt/format.h>

#include <set>

#include "../support.hpp"
#include "lts/graph_system.hpp"

namespace lockstep::twin {
namespace {

using Edges = std::vector<std::set<lts::Edge>>;

lts::Alphabet plain_labels() {
    lts::Alphabet labels;
    for (const char* text : {"a", "b", "c(0)", "c(1)", "c(2)", "d(-1, true)", "d(1, false)", "put(red)"}) {
        labels.add({text});
    }
    labels.add({"tau", lts::Direction::internal});
    labels.add({"?req", lts::Direction::input});
    labels.add({"!ack", lts::Direction::output});
    labels.add({"!c(1)", lts::Direction::output});
    return labels;
}

void connect(Edges& edges, std::size_t source, std::size_t label, std::size_t target) {
    edges[source].insert({static_cast<lts::LabelId>(label), static_cast<lts::StateId>(target)});
}

Subject subject_of(const lts::Alphabet& labels, const Edges& edges, std::string text) {
    auto graph = std::make_shared<lts::Graph>(labels, edges.size());
    for (const std::set<lts::Edge>& out : edges) {
        std::ranges::copy(out, graph->expand_next(out.size()).begin());
    }
    Subject subject{.model = model_of(graph), .text = std::move(text)};
    subject.space = space_of(*subject.model.semantics);
    return subject;
}

std::string aut_text(const lts::Alphabet& labels, const Edges& edges) {
    std::string lines;
    std::size_t count = 0;
    for (std::size_t source = 0; source < edges.size(); ++source) {
        for (const lts::Edge edge : edges[source]) {
            lines += fmt::format("({},\"{}\",{})\n", source, labels[edge.label].text, edge.target);
            ++count;
        }
    }
    return fmt::format("des (0,{},{})\n{}", count, edges.size(), lines);
}

Subject small_graph_over(const lts::Alphabet& labels, Random& random) {
    std::vector<std::size_t> used(random.between(2, 6));
    std::ranges::generate(used, [&] { return random.below(labels.size()); });
    Edges edges(random.between(1, 8));
    for (std::size_t target = 1; target < edges.size(); ++target) {
        const std::size_t source = random.percent(50) ? target - 1 : random.below(target);
        connect(edges, source, random.pick(used), target);
    }
    const bool may_deadlock = random.percent(40);
    for (std::size_t source = 0; source < edges.size(); ++source) {
        const std::size_t least = edges[source].empty() && !may_deadlock ? 1 : 0;
        for (std::size_t count = random.between(least, 2); count > 0; --count) {
            const std::size_t target = random.below(edges.size());
            connect(edges, source, random.pick(used), target);
        }
    }
    return subject_of(labels, edges, aut_text(labels, edges));
}

}  // namespace

notations::Model model_of(std::shared_ptr<const lts::Graph> graph) {
    notations::Model model;
    model.system = model.semantics = lts::as_system(std::move(graph));
    return model;
}

Subject small_graph(Random& random) {
    lts::Alphabet labels = plain_labels();
    for (const char* text : {"a|b", "c(1)|a", "SEND !1"}) {
        labels.add({text});
    }
    return small_graph_over(labels, random);
}

Subject plain_graph(Random& random) { return small_graph_over(plain_labels(), random); }

Subject large_graph(Random& random, std::size_t states) {
    const lts::Alphabet labels = plain_labels();
    std::vector<std::size_t> first_use(labels.size());
    std::generate(first_use.begin() + 1, first_use.end(), [&] { return random.below(states); });
    const auto label_at = [&](std::size_t source) {
        const std::size_t label = random.below(labels.size());
        return source >= first_use[label] ? label : 0;
    };

    // Steps lead a little way forward or, with this chance, back. That gives some dozens of layers.
    const std::size_t reach = states / random.between(5, 30);
    const unsigned back = random.pick(std::vector<unsigned>{0, 1, 30});
    const std::size_t first_deadlock = random.percent(50) ? random.between(states / 2, states) : states;
    Edges edges(states);
    for (std::size_t target = 1; target < states; ++target) {
        const std::size_t source = target - random.between(1, std::min(target, reach));
        connect(edges, source, label_at(source), target);
    }
    for (std::size_t source = 0; source < states; ++source) {
        if (source < first_deadlock || random.percent(99)) {
            const std::size_t distance = random.between(1, reach);
            const bool goes_back = random.percent(back) || source + distance >= states;
            const std::size_t target = goes_back ? source - std::min(source, distance) : source + distance;
            connect(edges, source, label_at(source), target);
        }
    }
    return subject_of(labels, edges, fmt::format("a graph of {} states", states));
}

Subject small_pedal(Random& random) {
    while (true) {
        Subject subject{.text = test::random_pedal(random.below(1'000'000))};
        subject.model = test::pedal_model(subject.text);
        subject.space = space_of(*subject.model.semantics, 100);
        if (subject.space.size() > 2) {
            return subject;
        }
    }
}

}  // namespace lockstep::twin
