#include "transform/prover/axioms.hpp"

#include <algorithm>
#include <map>

#include "transform/ports.hpp"

namespace lockstep::transform::prover {
namespace {

using metamodel::Feature;

/// A higher bound is left to the check of each counterexample. That can only make a proof harder to find.
constexpr std::uint32_t max_bound = 8;

/// That no objects, of these sorts and numbered from 0, meet all the atoms and parts.
Sentence never(const std::vector<Sort>& sorts, std::vector<Atom> atoms, std::vector<Sentence> parts = {}) {
    Sentence sentence{.atoms = std::move(atoms)};
    for (const Sort sort : sorts) {
        sentence.variables.emplace_back(sentence.variables.size(), sort);
    }
    sentence.add(conjunction(std::move(parts)));
    return !std::move(sentence);
}

std::vector<FeatureId> containments_of(const Vocabulary& vocabulary) {
    std::vector<FeatureId> containments;
    for (FeatureId id = 0; id < vocabulary.metamodel().features.size(); ++id) {
        if (vocabulary.metamodel().features[id].is_containment && vocabulary.signature(id)[0] != empty_sort &&
            vocabulary.signature(id)[1] != empty_sort) {
            containments.push_back(id);
        }
    }
    return containments;
}

/// The classes that can be inside an object of `sort`, at any depth.
Sort reach_of(Sort sort, const std::vector<FeatureId>& containments, Vocabulary& vocabulary) {
    Sort reach = empty_sort;
    std::vector<Sort> open{sort};
    std::vector<bool> is_followed(containments.size());
    while (!open.empty()) {
        const Sort next = open.back();
        open.pop_back();
        for (std::size_t index = 0; index < containments.size(); ++index) {
            const std::vector<Sort>& ends = vocabulary.signature(containments[index]);
            if (!is_followed[index] && vocabulary.meet(next, ends[0]) != empty_sort) {
                is_followed[index] = true;
                open.push_back(ends[1]);
                reach = vocabulary.join(reach, ends[1]);
            }
        }
    }
    return reach;
}

/// That `known` is at one end of a containment link, 0 for the container, with `other` at the other, and `also` holds.
Sentence at_containment(Variable known, int end, Variable other, const Sentence& also, Vocabulary& vocabulary) {
    std::vector<Sentence> ways;
    for (const FeatureId id : containments_of(vocabulary)) {
        const std::vector<Sort>& ends = vocabulary.signature(id);
        Sentence link{{{other, ends[1 - end]}},
                      {end == 0 ? vocabulary.link(known, id, other) : vocabulary.link(other, id, known)}};
        link.add(also);
        ways.push_back({.atoms = {in_sort(known, ends[end])}, .parts = {std::move(link)}});
    }
    return disjunction(std::move(ways));
}

Sentence is_contained(Variable object, Vocabulary& vocabulary) {
    return at_containment(object, 1, object + 1, {}, vocabulary);
}

void add_bounds(FeatureId id, Vocabulary& vocabulary, std::vector<Sentence>& axioms) {
    const Feature& feature = vocabulary.metamodel().features[id];
    const Sort owner = vocabulary.instances(feature.owner);
    const Sort target = vocabulary.signature(id)[1];
    if (feature.lower > 0) {
        Sentence enough;
        for (Variable variable = 1; variable <= (feature.is_unique ? std::min(feature.lower, max_bound) : 1);
             ++variable) {
            enough.variables.emplace_back(variable, target);
            enough.add(vocabulary.link(0, id, variable));
            for (Variable earlier = 1; earlier < variable; ++earlier) {
                enough.add(!same(earlier, variable));
            }
        }
        axioms.push_back(never({owner}, {}, {!enough}));
    }
    if (feature.upper <= max_bound) {
        std::vector<Sort> sorts(feature.upper + 2, target);
        sorts[0] = owner;
        std::vector<Atom> atoms;
        for (Variable variable = 1; variable < sorts.size(); ++variable) {
            atoms.push_back(vocabulary.link(0, id, variable));
            if (variable > 1) {
                atoms.push_back({Atom::Kind::ascending, 0, {variable - 1, variable}});
            }
        }
        axioms.push_back(never(sorts, std::move(atoms)));
    }
    if (feature.opposite == id) {
        axioms.push_back(never({owner, target}, {related(id, {0, 1}), !related(id, {1, 0})}));
    }
}

void add_strict_order(Relation order, Sort any, std::vector<Sentence>& axioms) {
    axioms.push_back(never({any}, {related(order, {0, 0})}));
    axioms.push_back(never({any, any, any}, {related(order, {0, 1}), related(order, {1, 2}), !related(order, {0, 2})}));
}

void add_forest(Vocabulary& vocabulary, bool has_indirect_links, std::vector<Sentence>& axioms) {
    const Sort any = vocabulary.anything();
    const std::vector<FeatureId> containments = containments_of(vocabulary);
    for (const FeatureId one : containments) {
        const std::vector<Sort>& ends = vocabulary.signature(one);
        axioms.push_back(never({any, any, any}, {vocabulary.link(1, one, 0), vocabulary.link(2, one, 0), !same(1, 2)}));
        for (const FeatureId other : containments) {
            if (one < other && vocabulary.meet(ends[1], vocabulary.signature(other)[1]) != empty_sort) {
                axioms.push_back(never({any, any, any}, {vocabulary.link(1, one, 0), vocabulary.link(2, other, 0)}));
            }
        }
        const Sort below = vocabulary.join(ends[1], reach_of(ends[1], containments, vocabulary));
        if (has_indirect_links || vocabulary.meet(ends[0], below) != empty_sort) {
            axioms.push_back(never({any, any}, {vocabulary.link(0, one, 1), !related(vocabulary.encloses(), {0, 1})}));
        }
    }
    add_strict_order(vocabulary.encloses(), any, axioms);
}

/// With `add_forest`, these fit no other relation in a finite model.
void add_enclosure(Vocabulary& vocabulary, std::vector<Sentence>& axioms) {
    const Sort any = vocabulary.anything();
    const auto encloses = [&](Variable outer, Variable inner) {
        return related(vocabulary.encloses(), {outer, inner});
    };
    const auto is_or_encloses = [&](Variable outer, Variable inner) {
        return !Sentence{.atoms = {!same(outer, inner), !encloses(outer, inner)}};
    };
    axioms.push_back(never({any, any}, {encloses(0, 1)}, {!at_containment(1, 1, 2, is_or_encloses(0, 2), vocabulary)}));
    axioms.push_back(never({any, any}, {encloses(0, 1)}, {!at_containment(0, 0, 2, is_or_encloses(2, 1), vocabulary)}));
    axioms.push_back(
        never({any, any, any}, {encloses(0, 2), encloses(1, 2), !same(0, 1), !encloses(0, 1), !encloses(1, 0)}));

    // That every object is under a root would otherwise take induction.
    axioms.push_back(
        never({any}, {}, {!Sentence{{{1, any}}, {}, {is_or_encloses(1, 0), !is_contained(1, vocabulary)}}}));

    const std::vector<FeatureId> containments = containments_of(vocabulary);
    std::map<Sort, std::vector<ClassId>> by_reach;
    for (const ClassId type : std::vector(vocabulary.classes(any))) {
        by_reach[reach_of(vocabulary.sort_of(std::vector{type}), containments, vocabulary)].push_back(type);
    }
    for (const auto& [reach, classes] : by_reach) {
        axioms.push_back(never({vocabulary.sort_of(classes), any}, {encloses(0, 1), !in_sort(1, reach)}));
    }
}

void add_ports(Vocabulary& vocabulary, std::vector<Sentence>& axioms) {
    const Sort any = vocabulary.anything();
    std::vector<Atom> nowhere;
    for (PortId port = 0; port < vocabulary.transformation().ports.size(); ++port) {
        const Relation in_port = vocabulary.in_port(port);
        nowhere.push_back(!related(in_port, {0}));
        for (PortId earlier = 0; earlier < port; ++earlier) {
            axioms.push_back(never({any}, {related(in_port, {0}), related(vocabulary.in_port(earlier), {0})}));
        }
        // The references, and `encloses`.
        for (Relation link = 0; link <= vocabulary.encloses(); ++link) {
            axioms.push_back(never({any, any}, {related(link, {0, 1}), related(in_port, {0}), !related(in_port, {1})}));
        }
    }
    axioms.push_back(never({any}, std::move(nowhere)));
}

void add_unique_ids(Vocabulary& vocabulary, std::vector<Sentence>& axioms) {
    const std::vector<Feature>& features = vocabulary.metamodel().features;
    std::vector<FeatureId> ids;
    for (FeatureId id = 0; id < features.size(); ++id) {
        if (features[id].is_id && features[id].is_kept && features[id].upper == 1) {
            ids.push_back(id);
        }
    }
    const std::size_t ports = vocabulary.transformation().ports.size();
    for (const FeatureId one : ids) {
        for (const FeatureId other : ids) {
            // Each input has IDs of its own.
            for (PortId port = 0; one <= other && port < ports; ++port) {
                std::vector<Atom> atoms{!same(0, 1), Atom{Atom::Kind::set, one, {0}}, Atom{Atom::Kind::set, other, {1}},
                                        equal_texts({{{0, one}}, {{1, other}}})};
                for (Variable variable = 0; ports > 1 && variable < 2; ++variable) {
                    atoms.push_back(related(vocabulary.in_port(port), {variable}));
                }
                axioms.push_back(
                    never({vocabulary.instances(features[one].owner), vocabulary.instances(features[other].owner)},
                          std::move(atoms)));
            }
        }
    }
}

}  // namespace

std::vector<Sentence> input_axioms(Vocabulary& vocabulary, bool has_indirect_links) {
    std::vector<Sentence> axioms;
    const std::vector<Feature>& features = vocabulary.metamodel().features;
    for (FeatureId id = 0; id < features.size(); ++id) {
        if (features[id].is_reference && features[id].is_kept &&
            vocabulary.instances(features[id].owner) != empty_sort) {
            add_bounds(id, vocabulary, axioms);
        }
    }
    add_forest(vocabulary, has_indirect_links, axioms);
    if (has_indirect_links) {
        add_enclosure(vocabulary, axioms);
    }
    add_strict_order(vocabulary.precedes(), vocabulary.anything(), axioms);
    if (vocabulary.transformation().ports.size() > 1) {
        add_ports(vocabulary, axioms);
    }
    add_unique_ids(vocabulary, axioms);
    return axioms;
}

Sentence is_rooted_in(ClassId root, Variable first, Vocabulary& vocabulary) {
    Sentence another{{{first + 1, vocabulary.anything()}}, {!same(first, first + 1)}};
    another.add(!is_contained(first + 1, vocabulary));
    Sentence top{{{first, vocabulary.instances(root)}}};
    top.add(!is_contained(first, vocabulary));
    if (vocabulary.transformation().ports.size() > 1) {
        const Relation in_port = vocabulary.in_port(port_of(vocabulary.transformation(), root));
        top.add(related(in_port, {first}));
        another.add(related(in_port, {first + 1}));
    }
    top.add(!std::move(another));
    return top;
}

std::optional<Sentence> is_one_tree(Vocabulary& vocabulary) {
    const std::vector<Port>& ports = vocabulary.transformation().ports;
    const std::vector<FeatureId> containments = containments_of(vocabulary);
    const Sort containable = reach_of(vocabulary.anything(), containments, vocabulary);
    Sort root = empty_sort;
    Sort reach = empty_sort;
    for (const ClassId type : std::vector(vocabulary.classes(vocabulary.anything()))) {
        if (ports.size() == 1 && !vocabulary.has(containable, type) &&
            std::ranges::count(ports[0].packages, vocabulary.metamodel().classes[type].package) > 0) {
            const Sort sort = vocabulary.sort_of(std::vector{type});
            const Sort below = reach_of(sort, containments, vocabulary);
            if (vocabulary.classes(below).size() > vocabulary.classes(reach).size()) {
                root = sort;
                reach = below;
            }
        }
    }
    if (root == empty_sort) {
        return std::nullopt;
    }
    return conjunction({never({root, root}, {!same(0, 1)}), never({reach}, {}, {!is_contained(0, vocabulary)})});
}

}  // namespace lockstep::transform::prover
