#include "transform/prover/counterexample.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/minimise.hpp"
#include "metamodel/files.hpp"
#include "transform/ports.hpp"

namespace lockstep::transform::prover {
namespace {

struct Edge {
    Element source = 0;
    FeatureId reference = 0;
    Element target = 0;

    auto operator<=>(const Edge&) const = default;
};

/// One for each tuple of a reference.
std::vector<Edge> edges_of(const Candidate& candidate) {
    std::vector<Edge> edges;
    for (FeatureId reference = 0; reference < candidate.vocabulary->encloses(); ++reference) {
        const std::vector<Element>& ends = candidate.tuples[reference];
        for (std::size_t first = 0; first < ends.size(); first += 2) {
            edges.push_back({ends[first], reference, ends[first + 1]});
        }
    }
    return edges;
}

Candidate with_edges(Candidate candidate, const std::vector<Edge>& edges) {
    std::for_each_n(candidate.tuples.begin(), candidate.vocabulary->encloses(), [](auto& ends) { ends.clear(); });
    for (const Edge& edge : edges) {
        candidate.tuples[edge.reference].push_back(edge.source);
        candidate.tuples[edge.reference].push_back(edge.target);
    }
    return candidate;
}

/// A candidate's links in both directions, and its containment tree.
class Layout {
  public:
    explicit Layout(const Candidate& candidate) : candidate_(candidate), metamodel_(candidate.vocabulary->metamodel()) {
        for (const Edge& edge : edges_of(candidate)) {
            add(edge);
            if (const std::optional<FeatureId> back = metamodel_.features[edge.reference].opposite) {
                add({edge.target, *back, edge.source});
            }
        }
        // That one object precedes another is a matter of the two branches of the tree on which they are.
        const std::vector<Element>& order = candidate.tuples[candidate.vocabulary->precedes()];
        for (std::size_t first = 0; first < order.size(); first += 2) {
            const std::vector<Element> earlier = line_to(order[first]);
            const std::vector<Element> later = line_to(order[first + 1]);
            const auto fork = std::ranges::mismatch(earlier, later);
            if (fork.in1 != earlier.end() && fork.in2 != later.end()) {
                precedes_.emplace(*fork.in1, *fork.in2);
            }
        }
    }

    bool is_root(Element element) const { return !containers_.contains(element); }

    std::vector<Element> targets(Element source, FeatureId reference) const {
        std::vector<Element> targets;
        for (auto edge = edges_.lower_bound({source, reference, 0});
             edge != edges_.end() && edge->source == source && edge->reference == reference; ++edge) {
            targets.push_back(edge->target);
        }
        return in_order(std::move(targets));
    }

    /// Appends them and all that they contain, in document order.
    void list(std::vector<Element> siblings, std::vector<Element>& document) const {
        for (const Element element : in_order(std::move(siblings))) {
            document.push_back(element);
            for (const FeatureId feature : metamodel_.classes[candidate_.classes[element]].features) {
                if (metamodel_.features[feature].is_containment) {
                    list(targets(element, feature), document);
                }
            }
        }
    }

  private:
    void add(const Edge& edge) {
        edges_.insert(edge);
        if (metamodel_.features[edge.reference].is_containment) {
            containers_[edge.target] = edge.source;
        }
    }

    std::vector<Element> line_to(Element element) const {
        std::vector<Element> line{element};
        while (!is_root(line.front())) {
            line.insert(line.begin(), containers_.at(line.front()));
        }
        return line;
    }

    std::vector<Element> in_order(std::vector<Element> siblings) const {
        for (auto next = siblings.begin(); next != siblings.end(); ++next) {
            const auto first = std::find_if(next, siblings.end(), [&](Element one) {
                return std::none_of(next, siblings.end(),
                                    [&](Element other) { return precedes_.contains({other, one}); });
            });
            if (first != siblings.end()) {
                std::rotate(next, first, first + 1);
            }
        }
        return siblings;
    }

    const Candidate& candidate_;
    const metamodel::Metamodel& metamodel_;
    std::set<Edge> edges_;
    std::map<Element, Element> containers_;
    std::set<std::pair<Element, Element>> precedes_;
};

void add_values(const Candidate& candidate, Letter unknown, bool is_read, metamodel::Model& model, ObjectId object) {
    const metamodel::Feature& feature = model.metamodel().features[unknown.symbol];
    if (feature.upper != 1) {
        for (std::size_t variant = 0; variant < feature.lower; ++variant) {
            model.add_value(object, unknown.symbol, spelled(candidate.sample(unknown, variant)));
        }
    } else if (is_read ? candidate.is_set(unknown) : !feature.default_value && feature.lower > 0) {
        if (const std::string text = spelled(candidate.value(unknown)); text != feature.default_value) {
            model.add_value(object, unknown.symbol, text);
        }
    }
}

Inputs inputs_of(const Candidate& candidate, const std::set<FeatureId>& attributes) {
    const Transformation& transformation = candidate.vocabulary->transformation();
    const Layout layout(candidate);
    Inputs inputs{metamodel::Model(transformation.metamodel)};
    std::vector<Element> document;
    for (PortId port = 0; port < transformation.ports.size(); ++port) {
        std::vector<Element> roots = candidate.elements;
        std::erase_if(roots, [&](Element element) {
            return !layout.is_root(element) || (transformation.ports.size() > 1 &&
                                                !candidate.has(candidate.vocabulary->in_port(port), {{element}}));
        });
        layout.list(std::move(roots), document);
        inputs.ends.push_back(document.size());
    }
    std::vector<ObjectId> objects(candidate.classes.size());
    for (const Element element : document) {
        objects[element] = inputs.model.add(candidate.classes[element]);
    }
    for (const Element element : document) {
        for (const FeatureId id : transformation.metamodel->classes[candidate.classes[element]].features) {
            const metamodel::Feature& feature = transformation.metamodel->features[id];
            if (!feature.is_reference && feature.is_kept) {
                add_values(candidate, {element, id}, attributes.contains(id), inputs.model, objects[element]);
            }
            // A list that need not be unique can reach its lower bound by repeats.
            const std::vector<Element> targets = layout.targets(element, id);
            const std::size_t count = std::max<std::size_t>(targets.size(), feature.is_unique ? 0 : feature.lower);
            for (std::size_t index = 0; !targets.empty() && index < count; ++index) {
                inputs.model.add_target(objects[element], id, objects[targets[index % targets.size()]]);
            }
        }
    }
    return inputs;
}

bool is_valid(const Inputs& inputs) {
    Diagnostics diagnostics;
    if (inputs.ends.size() == 1) {
        metamodel::validate(inputs.model, diagnostics);
    }
    for (PortId port = 0; inputs.ends.size() > 1 && port < inputs.ends.size(); ++port) {
        metamodel::validate(input_of(inputs, port), diagnostics);
    }
    return !diagnostics.has_errors();
}

}  // namespace

std::shared_ptr<const Inputs> Confirmation::confirmed(const Candidate& candidate) const {
    const auto inputs = std::make_shared<const Inputs>(inputs_of(candidate, attributes_));
    if (!is_valid(*inputs)) {
        return nullptr;
    }
    const Run run(candidate.vocabulary->transformation(), *inputs, budget_);
    const auto holds = [&](const Contract& contract) { return breaches(contract, run, 1, budget_).empty(); };
    return !holds(contract_) && std::ranges::all_of(contracts_.assumptions, holds) ? inputs : nullptr;
}

Candidate Confirmation::shrunk(Candidate candidate) const {
    const Layout layout(candidate);
    const auto with_elements = [&](const std::vector<Element>& elements) {
        std::vector<Edge> edges = edges_of(candidate);
        std::erase_if(edges, [&](const Edge& edge) {
            return std::ranges::count(elements, edge.source) == 0 || std::ranges::count(elements, edge.target) == 0;
        });
        Candidate smaller = with_edges(candidate, edges);
        smaller.elements = elements;
        return smaller;
    };
    const auto will_do = [&](const Candidate& smaller) {
        const Layout now(smaller);
        return std::ranges::all_of(smaller.elements,
                                   [&](Element element) { return now.is_root(element) == layout.is_root(element); }) &&
               confirmed(smaller) != nullptr;
    };
    candidate = with_elements(
        minimise(candidate.elements, [&](const std::vector<Element>& some) { return will_do(with_elements(some)); }));
    const auto edges_will_do = [&](const std::vector<Edge>& some) { return will_do(with_edges(candidate, some)); };
    candidate = with_edges(candidate, minimise(edges_of(candidate), edges_will_do));

    // Made-up names are easier to follow if they are numbered as the objects are.
    std::vector<Element> roots = candidate.elements;
    std::erase_if(roots, [&](Element element) { return !layout.is_root(element); });
    Candidate renamed = candidate;
    renamed.elements.clear();
    Layout(candidate).list(std::move(roots), renamed.elements);
    return confirmed(renamed) ? renamed : candidate;
}

}  // namespace lockstep::transform::prover
