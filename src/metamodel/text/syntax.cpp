#include "metamodel/text/syntax.hpp"

#include <absl/strings/numbers.h>

#include <set>

#include "base/text.hpp"

namespace lockstep::metamodel::syntax {
namespace {

class FileParser : WordParser {
  public:
    FileParser(const std::string& path, Diagnostics& diagnostics)
        : WordParser(all_of(Source::from_file(path)), diagnostics, {keywords.begin(), keywords.end()}), path_(path) {}

    File file() {
        while (!at_end()) {
            declaration();
            recover([&] { return at_any({"abstract", "class", "datatype", "enum", "import", "package"}); });
        }
        if (file_.packages.empty() && !diagnostics().has_errors()) {
            fail_expected("'package'", "a metamodel starts with 'package Name'");
        }
        return std::move(file_);
    }

  private:
    void declaration() {
        if (accept("import")) {
            file_.imports.push_back(string("a file's name"));
        } else if (accept("package")) {
            package();
        } else if (!at_any({"abstract", "class", "datatype", "enum"})) {
            fail_expected("a declaration", "one starts with 'package', 'class', 'enum', 'datatype' or 'import'");
        } else if (file_.packages.empty()) {
            diagnostics().error(here(), "this is in no package", "start the file with 'package Name'");
            file_.packages.emplace_back();
        } else if (accept("enum")) {
            enumeration();
        } else if (accept("datatype")) {
            const data::Name name = word("a name for the type");
            note(name, SymbolKind::type);
            file_.packages.back().types.emplace_back(data_type(name.text, string("its Java class").text),
                                                     name.location);
        } else {
            file_.packages.back().classes.push_back(one_class());
        }
    }

    void package() {
        const QualifiedName name = qualified("a name for the package");
        metamodel::Package declared{.name = name.package.empty() ? name.name : name.package + '.' + name.name,
                                    .prefix = name.name,
                                    .file = path_,
                                    .location = name.location};
        declared.uri = declared.name;
        while (at_any({"uri", "prefix"})) {
            std::string& setting = take().text == "uri" ? declared.uri : declared.prefix;
            setting = string("a text").text;
        }
        note({name.name, name.location}, SymbolKind::module);
        file_.packages.push_back({.declared = std::move(declared)});
    }

    void enumeration() {
        const data::Name name = word("a name for the enumeration");
        ValueType type{.kind = ValueKind::enumeration, .name = name.text, .java_name = name.text};
        std::set<std::string> seen;
        expect("{");
        while (!at_end() && !at("}")) {
            const data::Name literal = any_word("a literal");
            if (!seen.insert(literal.text).second) {
                fail(literal.location, in_quotes(literal.text) + " is in this enumeration twice", "remove one");
            }
            type.literals.push_back(literal.text);
            note(literal, SymbolKind::member);
            if (!at("}")) {
                expect(",", "literals have commas between them");
            }
        }
        expect("}");
        note(name, SymbolKind::type);
        file_.packages.back().types.emplace_back(std::move(type), name.location);
    }

    Class one_class() {
        Class result{.is_abstract = accept("abstract")};
        expect("class");
        result.name = word("a name for the class");
        for (bool more = accept("extends"); more; more = accept(",")) {
            result.supertypes.push_back(qualified("a class"));
        }
        if (accept("{")) {
            while (at("contains") || at_word() || at(":", 1)) {
                result.features.push_back(feature());
                accept_any({",", ";"});
            }
            expect("}", "a feature reads like 'name: Text' or 'contains parts: Part[*]'");
        }
        note(result.name, SymbolKind::type);
        return result;
    }

    Feature feature() {
        Feature result;
        metamodel::Feature& declared = result.declared;
        declared.is_containment = !at(":", 1) && accept("contains");
        const data::Name name = any_word("a name for the feature");
        declared.name = name.text;
        declared.location = name.location;
        note(name, SymbolKind::field);
        expect(":", "a feature reads like 'name: Text'");
        result.type = qualified("a type");
        if (accept("[")) {
            declared.lower = at("*") ? 0 : bound();
            declared.upper = at("*") || accept("..") ? (accept("*") ? unbounded : bound()) : declared.lower;
            expect("]", "bounds read like [1], [0..2], [1..*] or [*]");
        }
        while (at("=") || (at_any({"opposite", "id", "repeats", "transient"}) && !at(":", 1))) {
            const std::string_view setting = take().text;
            if (setting == "=") {
                declared.default_value = (at_name() ? word("a literal") : literal()).text;
            } else if (setting == "opposite") {
                result.opposite = any_word("a reference");
            }
            declared.is_id = declared.is_id || setting == "id";
            declared.is_unique = declared.is_unique && setting != "repeats";
            declared.is_kept = declared.is_kept && setting != "transient";
        }
        return result;
    }

    std::uint32_t bound() {
        std::int32_t value = 0;
        if (!absl::SimpleAtoi(std::string(peek().text), &value)) {
            fail_expected("a bound", "a bound is a whole number up to 2147483647, or '*'");
        }
        take();
        return value;
    }

    std::string path_;
    File file_;
};

}  // namespace

File parse(const std::string& path, Diagnostics& diagnostics) {
    File file = FileParser(path, diagnostics).file();
    diagnostics.throw_if_errors();
    return file;
}

}  // namespace lockstep::metamodel::syntax
