#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "metamodel/files.hpp"
#include "metamodel/xml/characters.hpp"
#include "metamodel/xml/document.hpp"

namespace lockstep::metamodel {
namespace {

class XmiWriter {
  public:
    XmiWriter(const Model& model, const std::function<void(std::string_view)>& write)
        : model_(model),
          metamodel_(model.metamodel()),
          write_(write),
          paths_(model),
          forms_(metamodel_.classes.size()),
          prefixes_(metamodel_.packages.size()),
          depths_(model.size()) {
        for (const ObjectId object : document_order(model)) {
            survey(object);
        }
    }

    void write() {
        out_ = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
        const bool is_wrapped = paths_.roots().size() != 1;
        if (is_wrapped) {
            out_.append("<xmi:XMI").append(declarations()).append(">\n");
            margin_ = 1;
        }
        for (const ObjectId root : paths_.roots()) {
            open(root, form_of(root).name, is_wrapped ? "" : declarations());
            while (!open_.empty()) {
                advance();
            }
        }
        write_(out_.append(is_wrapped ? "</xmi:XMI>\n" : ""));
    }

  private:
    /// Past this depth lines are indented no further and objects get an `xmi:id`, so that a file grows linearly.
    static constexpr std::size_t deep = 40;
    static constexpr std::size_t piece_bytes = 1 << 16;

    /// How the objects of a class are written.
    struct Form {
        std::string name;
        std::vector<FeatureId> features;
        std::optional<FeatureId> id;
        std::vector<FeatureId> hidden;  // by an earlier one of the same name
    };

    struct OpenElement {
        ObjectId object;
        std::string_view tag;
        std::size_t feature = 0;
        std::size_t index = 0;
    };

    const Form& form_of(ObjectId object) const { return forms_[model_.class_of(object)]; }

    void survey(ObjectId object) {
        checkpoint();
        if (form_of(object).name.empty()) {
            forms_[model_.class_of(object)] = new_form(metamodel_.classes[model_.class_of(object)]);
        }
        if (const std::optional<Place> place = model_.place_of(object)) {
            depths_[object] = depths_[place->container] + 1;
            needs_xsi_ = needs_xsi_ || metamodel_.features[place->feature].target != model_.class_of(object);
        }
        for (const FeatureId id : form_of(object).hidden) {
            if (model_.count(object, id) > 0) {
                const Feature& feature = metamodel_.features[id];
                throw InputError(feature.location,
                                 fmt::format("XMI cannot hold what {} has in this feature", describe(model_, object)),
                                 "its class has an earlier feature of the same name; rename one");
            }
        }
        if (const std::string_view id = id_of(object); !id.empty()) {
            ++id_uses_[id];
        }
    }

    Form new_form(const Class& type) {
        Form form{fmt::format("{}:{}", prefix_of(type.package), type.name)};
        std::set<std::string_view> names;
        for (const FeatureId id : type.features) {
            const Feature& feature = metamodel_.features[id];
            const bool is_container = feature.opposite && metamodel_.features[*feature.opposite].is_containment;
            const bool is_hidden = !names.insert(feature.name).second;
            if (!feature.is_kept || is_container) {
                continue;
            }
            if (!is_hidden) {
                form.features.push_back(id);
                form.id = feature.is_id && !form.id ? id : form.id;
            } else if (!feature.opposite || feature.is_containment) {
                form.hidden.push_back(id);
            }
        }
        return form;
    }

    const std::string& prefix_of(PackageId id) {
        if (prefixes_[id].empty()) {
            const Package& package = metamodel_.packages[id];
            const std::string& given = package.prefix.empty() ? package.name : package.prefix;
            const std::string stem =
                xml::is_name(given) && !absl::AsciiStrToLower(given).starts_with("xml") ? given : "p";
            std::string prefix = stem;
            for (int number = 1; prefix == "xmi" || prefix == "xsi" || std::ranges::count(prefixes_, prefix) > 0;
                 ++number) {
                prefix = fmt::format("{}_{}", stem, number);
            }
            prefixes_[id] = prefix;
        }
        return prefixes_[id];
    }

    std::string declarations() const {
        std::string text = R"( xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI")";
        text += needs_xsi_ ? fmt::format(" xmlns:xsi=\"{}\"", xml::xsi_namespace) : "";
        for (PackageId id = 0; id < prefixes_.size(); ++id) {
            if (!prefixes_[id].empty()) {
                text.append(" xmlns:").append(prefixes_[id]).append("=\"");
                const Package& package = metamodel_.packages[id];
                xml::append_escaped(text, package.uri.empty() ? package.name : package.uri);
                text += '"';
            }
        }
        return text;
    }

    std::string_view id_of(ObjectId object) const {
        const std::optional<FeatureId> attribute = form_of(object).id;
        const auto id = attribute ? model_.value(object, *attribute) : std::nullopt;
        return id && id != metamodel_.features[*attribute].default_value ? *id : "";
    }

    bool is_known_by_id(ObjectId object) const {
        const std::string_view id = id_of(object);
        return !id.empty() && id.find_first_of(" \t\n\r#:/?%") == std::string_view::npos && id_uses_.at(id) == 1;
    }

    std::string made_up_id(ObjectId object) const {
        std::string id = fmt::format("_{}", object);
        while (id_uses_.contains(id)) {
            id += '_';
        }
        return id;
    }

    std::string reference_to(ObjectId object) const {
        if (model_.uris().contains(object)) {
            return fmt::format("{} {}", form_of(object).name, paths_.of(object));
        }
        return is_known_by_id(object)   ? std::string(id_of(object))
               : depths_[object] > deep ? made_up_id(object)
                                        : paths_.of(object);
    }

    void append_value(ObjectId object, std::string_view value) {
        if (!xml::can_hold(value)) {
            throw InputError(
                model_.location_of(object),
                fmt::format("XML cannot hold the value {} of {}", in_quotes(value), describe(model_, object)),
                "of the control characters, XML has tabs and line ends");
        }
        xml::append_escaped(out_, value);
    }

    void start_line() {
        checkpoint();
        if (out_.size() > piece_bytes) {
            write_(out_);
            out_.clear();
        }
        out_.append(2 * std::min(open_.size() + margin_, deep), ' ');
    }

    bool takes_elements(ObjectId object, FeatureId id) const {
        const Feature& feature = metamodel_.features[id];
        return feature.is_reference ? feature.is_containment : feature.upper > 1 || model_.count(object, id) > 1;
    }

    void open(ObjectId object, std::string_view tag, std::string_view extra) {
        start_line();
        out_.append("<").append(tag).append(extra);
        if (depths_[object] > deep && !is_known_by_id(object)) {
            out_.append(" xmi:id=\"").append(made_up_id(object)).append("\"");
        }
        bool has_content = false;
        for (const FeatureId id : form_of(object).features) {
            if (model_.count(object, id) == 0) {
                continue;
            }
            if (takes_elements(object, id)) {
                has_content = true;
            } else {
                append_attribute(object, id);
            }
        }
        out_ += has_content ? ">\n" : "/>\n";
        if (has_content) {
            open_.push_back({object, tag});
        }
    }

    void append_attribute(ObjectId object, FeatureId id) {
        const Feature& feature = metamodel_.features[id];
        if (feature.is_reference) {
            out_.append(" ").append(feature.name).append("=\"");
            for (const ObjectId target : model_.targets(object, id)) {
                xml::append_escaped(out_, reference_to(target));
                out_ += ' ';
            }
            out_.back() = '"';
        } else if (const auto value = model_.value(object, id); value && value != feature.default_value) {
            out_.append(" ").append(feature.name).append("=\"");
            append_value(object, *value);
            out_ += '"';
        }
    }

    /// Writes the next thing in the innermost open element.
    void advance() {
        OpenElement& top = open_.back();
        const std::vector<FeatureId>& features = form_of(top.object).features;
        if (top.feature == features.size()) {
            const std::string_view tag = top.tag;
            open_.pop_back();
            start_line();
            out_.append("</").append(tag).append(">\n");
            return;
        }
        const FeatureId id = features[top.feature];
        const Feature& feature = metamodel_.features[id];
        if (feature.is_containment && top.index < model_.count(top.object, id)) {
            const Place place{top.object, id, static_cast<std::uint32_t>(top.index)};
            const ObjectId part = model_.targets(top.object, id)[top.index];
            ++top.index;
            if (model_.place_of(part) == place) {
                open(
                    part, feature.name,
                    feature.target == model_.class_of(part) ? "" : fmt::format(" xsi:type=\"{}\"", form_of(part).name));
            }
            return;
        }
        if (!feature.is_reference && takes_elements(top.object, id)) {
            for (const std::string_view value : model_.values(top.object, id)) {
                start_line();
                out_.append("<").append(feature.name).append(">");
                append_value(top.object, value);
                out_.append("</").append(feature.name).append(">\n");
            }
        }
        ++top.feature;
        top.index = 0;
    }

    const Model& model_;
    const Metamodel& metamodel_;
    const std::function<void(std::string_view)>& write_;
    Paths paths_;
    std::vector<Form> forms_;            // of the classes in use
    std::vector<std::string> prefixes_;  // of the packages in use
    std::vector<std::uint32_t> depths_;
    absl::flat_hash_map<std::string_view, std::size_t> id_uses_;
    bool needs_xsi_ = false;
    std::size_t margin_ = 0;
    std::vector<OpenElement> open_;
    std::string out_;
};

}  // namespace

void write_xmi(const Model& model, const std::function<void(std::string_view)>& write) {
    XmiWriter(model, write).write();
}

std::string to_xmi(const Model& model) {
    std::string text;
    write_xmi(model, [&](std::string_view piece) { text += piece; });
    return text;
}

}  // namespace lockstep::metamodel
