#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "metamodel/metamodel.hpp"
#include "metamodel/text/text.hpp"
#include "metamodel/uri.hpp"

namespace lockstep::metamodel {

/// Something in an Ecore file that a URI can point at.
struct Declared {
    enum class Kind : std::uint8_t { any_object, a_class, data_type, feature, type_parameter };

    Kind kind = Kind::any_object;
    std::uint32_t id = 0;  // of a class, a feature or one of `Declarations::types`
    xml::Element element;
};

/// Ecore files with everything in them named and numbered, but with no reference followed yet.
class Declarations {
  public:
    static constexpr std::size_t max_package_depth = 100;

    Declarations(Metamodel& metamodel, std::vector<DeclaredType>& named_types, Diagnostics& diagnostics)
        : metamodel_(metamodel), named_types_(named_types), diagnostics_(diagnostics) {}

    /// Adds a file's packages, classes and features to the metamodel, the first time. Returns its packages.
    std::vector<PackageId> add_file(const std::string& path) { return file_at(path).packages; }

    /// Adds the file that it points into, if need be. Reports an error if it points at nothing.
    std::optional<Declared> find(const Uri& uri);

    /// The classes and the features, as they were added.
    std::deque<Declared> members;
    std::deque<ValueType> types;

  private:
    /// The two ways to point at an element: `/0/Name` and `/0/@eClassifiers.3`.
    struct Keys {
        std::string named;
        std::string numbered;
    };

    struct File {
        xml::Document document;
        std::string name;
        std::vector<PackageId> packages;
        absl::flat_hash_map<std::string, Declared> declared;             // by key and by `xmi:id`
        std::map<std::string, std::pair<File*, std::string>> stand_ins;  // for roots that another file gave first
    };

    File& file_at(const std::string& path);
    File& add(xml::Document document, const std::string& name);
    File* file_of(const Uri& uri);
    void add_package(File& file, const xml::Element& element, const Keys& keys, const std::string& outer,
                     std::size_t depth);
    void add_classifier(File& file, const xml::Element& element, const Keys& keys, PackageId package);
    void add_feature(File& file, const xml::Element& element, const Keys& keys, ClassId owner);
    Declared add_type(ValueType type, const xml::Element& element = {});
    std::vector<std::pair<xml::Element, Keys>> parts(const xml::Element& element, const Keys& keys,
                                                     std::string_view known);
    static void enter(File& file, const Keys& keys, const Declared& declared);
    std::optional<std::string> setting(const xml::Element& element, std::string_view name, std::string_view type);
    bool flag(const xml::Element& element, std::string_view name, bool otherwise = false);

    Metamodel& metamodel_;
    std::vector<DeclaredType>& named_types_;
    Diagnostics& diagnostics_;
    std::deque<File> files_;
    std::map<std::string, File*, std::less<>> by_name_;  // as written, and by identity
    std::map<std::string, File*, std::less<>> by_namespace_;
    std::map<std::pair<std::string, std::string>, std::pair<File*, std::string>> roots_;  // by namespace and name
};

/// The `name` of an element, or else its tag.
Location name_place(const xml::Element& element);

}  // namespace lockstep::metamodel
