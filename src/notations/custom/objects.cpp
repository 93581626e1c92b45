// Turns the objects of an XMI file into terms.

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "data/type.hpp"
#include "metamodel/files.hpp"
#include "notations/custom/model_text.hpp"

namespace lockstep::custom {
namespace {

using metamodel::FeatureId;
using metamodel::ObjectId;
using rules::Term;

/// A view must fit in one map.
constexpr std::size_t max_objects = rules::Terms::max_arity / 2;

class ObjectTerms {
  public:
    ObjectTerms(const AbstractSyntax& syntax, const metamodel::Model& model, const std::string& path,
                rules::Terms& terms, Diagnostics& diagnostics)
        : syntax_(syntax),
          metamodel_(*syntax.metamodel),
          model_(model),
          path_(path),
          terms_(terms),
          diagnostics_(diagnostics),
          order_(metamodel::document_order(model)),
          objects_(model.size()) {}

    Tree tree() {
        for (std::size_t number = order_.size(); number-- > 0;) {
            objects_[order_[number]] = construct(order_[number], number);
        }
        diagnostics_.throw_if_errors();
        std::vector<Term> cells;
        for (const View& view : syntax_.views) {
            cells.push_back(terms_.number(std::ssize(cells) / 2));
            cells.push_back(contents(view));
        }
        return with_places(terms_.make(rules::symbol::map, cells));
    }

  private:
    /// What it contains must have its term already.
    Term construct(ObjectId object, std::size_t number) {
        checkpoint();
        std::vector<Term> parts{terms_.number(static_cast<std::int64_t>(number))};
        for (const FeatureId feature : features_of(object)) {
            if (is_field(metamodel_.features[feature])) {
                parts.push_back(value(object, feature));
            }
        }
        return terms_.make(syntax_.constructors[model_.class_of(object)], parts);
    }

    const std::vector<FeatureId>& features_of(ObjectId object) const {
        return metamodel_.classes[model_.class_of(object)].features;
    }

    Term value(ObjectId object, FeatureId feature) {
        const std::vector<Term> all = elements(object, feature);
        return is_list(metamodel_.features[feature]) ? terms_.list(all) : all.at(0);
    }

    std::vector<Term> elements(ObjectId object, FeatureId id) {
        const metamodel::Feature& feature = metamodel_.features[id];
        std::vector<Term> all;
        if (feature.is_reference) {
            std::ranges::transform(model_.targets(object, id), std::back_inserter(all),
                                   [&](ObjectId target) { return objects_[target]; });
        } else if (feature.upper != 1) {
            std::ranges::transform(model_.values(object, id), std::back_inserter(all),
                                   [&](std::string_view text) { return datum(object, id, text); });
        } else if (const auto text = model_.value(object, id); text || has_texts(feature)) {
            all.push_back(datum(object, id, text.value_or("")));
        }
        return all;
    }

    Term datum(ObjectId object, FeatureId id, std::string_view text) {
        const metamodel::Feature& feature = metamodel_.features[id];
        if (has_texts(feature)) {
            return terms_.text(text);
        }
        if (feature.type.kind == metamodel::ValueKind::boolean) {
            return rules::Terms::truth(text == "true");
        }
        if (feature.type.kind == metamodel::ValueKind::enumeration) {
            const auto place = std::ranges::find(feature.type.literals, text) - feature.type.literals.begin();
            return terms_.make(syntax_.first_literals[id] + static_cast<rules::Symbol>(place), {});
        }
        std::int64_t number = 0;
        if (!absl::SimpleAtoi(std::string(text), &number) || number < -data::max_magnitude ||
            number > data::max_magnitude) {
            diagnostics_.error(model_.location_of(object),
                               fmt::format("the {} of {} is too large for rules", in_quotes(feature.name),
                                           metamodel::describe(model_, object)),
                               fmt::format("the limit is {} either way", format_count(data::max_magnitude)));
        }
        return terms_.number(number);
    }

    Term contents(const View& view) {
        if (view.kind == View::Kind::root) {
            return objects_[root(view.type)];
        }
        std::vector<std::pair<Term, Term>> entries;
        for (const ObjectId object : order_) {
            checkpoint();
            const auto is_owned = [&](FeatureId feature) { return is_a(object, metamodel_.features[feature].owner); };
            if (const auto feature = std::ranges::find_if(view.features, is_owned); feature != view.features.end()) {
                entries.emplace_back(objects_[object], value(object, *feature));
            } else if (view.kind != View::Kind::feature && is_a(object, view.type)) {
                entries.emplace_back(objects_[object], rules::Terms::yes);
            }
        }
        if (view.kind != View::Kind::objects) {
            std::ranges::sort(entries, [&](auto a, auto b) { return terms_.compare(a.first, b.first) < 0; });
        }
        std::vector<Term> cells;
        for (const auto& [object, held] : entries) {
            cells.push_back(object);
            if (view.kind != View::Kind::objects) {
                cells.push_back(held);
            }
        }
        return view.kind == View::Kind::objects ? terms_.list(cells) : terms_.make(rules::symbol::map, cells);
    }

    bool is_a(ObjectId object, metamodel::ClassId type) const { return metamodel_.is_a(model_.class_of(object), type); }

    ObjectId root(metamodel::ClassId type) const {
        const std::string name = in_quotes(metamodel_.classes[type].name);
        const std::string hint = "the language's 'start' asks for exactly one";
        std::optional<ObjectId> found;
        for (const ObjectId object : order_) {
            const Location location = model_.location_of(object);
            if (!model_.container(object) && is_a(object, type) && location.source == model_.location_of(0).source &&
                std::exchange(found, object)) {
                throw InputError(location, "this is a second root of the class " + name, hint);
            }
        }
        if (!found) {
            const std::string message = "the model has no root of the class " + name;
            throw order_.empty() ? InputError::in_file(path_, message, hint)
                                 : InputError(model_.location_of(order_.front()), message, hint);
        }
        return *found;
    }

    /// The parts of an object are its values, which have its place, and then the objects that it contains.
    Tree with_places(Term whole) {
        Tree tree{.source = Source::from_text(path_, "")};
        const auto add = [&](Term term, std::size_t parent, const Location& location) {
            tree.nodes.push_back({.term = term, .parent = parent, .after = tree.nodes.size() + 1});
            tree.places.push_back(location);
        };
        add(whole, 0, order_.empty() ? all_of(tree.source) : model_.location_of(order_.front()));
        std::vector<std::size_t> nodes(model_.size());
        for (const ObjectId object : order_) {
            checkpoint();
            const Location location = model_.location_of(object);
            const std::optional<ObjectId> container = model_.container(object);
            nodes[object] = tree.nodes.size();
            add(objects_[object], container ? nodes[*container] : 0, location);
            for (const FeatureId id : features_of(object)) {
                if (const metamodel::Feature& feature = metamodel_.features[id];
                    feature.is_kept && !feature.is_reference) {
                    std::ranges::for_each(elements(object, id), [&](Term term) { add(term, nodes[object], location); });
                }
            }
        }
        for (const Tree::Node& node : std::views::reverse(tree.nodes)) {
            tree.nodes[node.parent].after = std::max(tree.nodes[node.parent].after, node.after);
        }
        return tree;
    }

    const AbstractSyntax& syntax_;
    const metamodel::Metamodel& metamodel_;
    const metamodel::Model& model_;
    const std::string& path_;
    rules::Terms& terms_;
    Diagnostics& diagnostics_;
    std::vector<ObjectId> order_;
    std::vector<Term> objects_;
};

}  // namespace

Tree read_objects(const AbstractSyntax& syntax, const std::string& path, rules::Terms& terms, Budget& budget,
                  Diagnostics& diagnostics) {
    metamodel::Model model(syntax.metamodel);
    metamodel::read_xmi(path, model, diagnostics, budget);
    if (model.size() > max_objects) {
        throw InputError::in_file(path, fmt::format("the model has more than {} objects", format_count(max_objects)),
                                  "that is the limit for a model that rules run on");
    }
    if (!model.uris().empty()) {
        throw InputError::in_file(path, "the model refers to " + in_quotes(model.uris().begin()->second),
                                  "rules run only on objects that are in local files");
    }
    return ObjectTerms(syntax, model, path, terms, diagnostics).tree();
}

}  // namespace lockstep::custom
