#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <optional>
#include <string>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "metamodel/xmi/fragments.hpp"
#include "metamodel/xml/document.hpp"

namespace lockstep::metamodel {

/// Links that wait until all objects are there.
struct WrittenLinks {
    ObjectId source = 0;
    FeatureId reference = 0;
    xml::Attribute uris;
    std::optional<ObjectId> part;  // in their stead, one that must keep its place behind such links
};

/// An XMI file whose objects are in a model, with their values and with the parts that are written in them.
struct XmiFile {
    xml::Document document;
    Fragments fragments;
    std::deque<WrittenLinks> links;
};

/// Makes the objects of XMI files.
class ObjectReader {
  public:
    ObjectReader(Model& model, Diagnostics& diagnostics, Budget& budget);

    XmiFile read(const std::string& path);
    std::optional<ClassId> find_class(std::string_view uri, std::string_view name) const;

    bool takes(FeatureId reference, ClassId type) const {
        return metamodel_.is_a(type, metamodel_.features[reference].target.value_or(type));
    }
    void report_misfit(FeatureId reference, ClassId type, const Location& place);

  private:
    struct OpenObject {
        ObjectId object = 0;
        std::vector<xml::Element> children;
        std::size_t next = 0;
        std::vector<FeatureId> waiting;  // containments that have written links
    };

    std::optional<ClassId> class_named(const xml::Name& name, const Location& place);
    std::optional<FeatureId> feature_named(ObjectId object, std::string_view name, const Location& place);
    ObjectId open(XmiFile& file, const xml::Element& element, ClassId type);
    void read_attribute(XmiFile& file, const xml::Attribute& attribute);
    void read_child(XmiFile& file, const xml::Element& child);
    void read_part(XmiFile& file, const xml::Element& child, FeatureId reference);
    void add_links(XmiFile& file, FeatureId reference, const xml::Attribute& uris);
    void add_value(XmiFile& file, FeatureId attribute, std::string_view text, const Location& place);

    Model& model_;
    const Metamodel& metamodel_;
    Diagnostics& diagnostics_;
    Ticker tick_;
    FeatureNames names_;
    absl::flat_hash_map<std::pair<std::string_view, std::string_view>, ClassId> classes_;  // by namespace and name
    std::vector<OpenObject> open_;
};

}  // namespace lockstep::metamodel
