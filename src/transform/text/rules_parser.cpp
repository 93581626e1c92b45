#include <fmt/core.h>

#include <map>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "transform/text/drafter.hpp"
#include "transform/text/read.hpp"

namespace lockstep::transform {
namespace {

class RulesParser : syntax::PatternParser {
  public:
    RulesParser(const std::string& path, Diagnostics& diagnostics)
        : PatternParser(all_of(Source::from_file(path)), diagnostics,
                        {syntax::rule_keywords.begin(), syntax::rule_keywords.end()}),
          result_{.file = path, .location = here()} {}

    draft::Transformation file() {
        while (!at_end()) {
            declaration();
            recover([&] { return at_any({"input", "output", "layer", "rule"}); });
        }
        diagnostics().throw_if_errors();
        if (!layer_ || !port_) {
            throw InputError(result_.location, layer_ ? "this transformation has no input" : "there is no layer",
                             R"(a file reads: input "a.metamodel" output "b.metamodel" layer Name rule Name: ...)");
        }
        connect();
        diagnostics().throw_if_errors();
        return std::move(result_);
    }

  private:
    /// A name of an input or a layer: a predecessor of `source`, or else the port of one of its rules' match models.
    struct Mention {
        syntax::Name name;
        std::size_t source = 0;
        std::optional<std::pair<std::size_t, std::size_t>> model;
    };

    void declaration() {
        const Location start = here();
        if (accept("input")) {
            const syntax::Name name = at_name() || at_string(1) ? word("a name") : syntax::Name();
            note(name, SymbolKind::module);
            draft::Source port{.is_port = true, .name = name.text};
            metamodel_of(port);
            port.path = accept("reads") ? string("a file's name").text : "";
            port.location = since(start);
            port_ = port_.value_or(result_.sources.size());
            result_.sources.push_back(std::move(port));
        } else if (accept("output")) {
            metamodel_of(output_.emplace());
        } else if (accept("lenient")) {
            result_.is_lenient = true;
        } else if (accept("layer")) {
            layer(start);
        } else if (!accept("rule")) {
            fail_expected("a declaration or a clause",
                          "one starts with input, output, layer, rule, match, unless, reuse or create");
        } else if (!layer_) {
            fail(start, "this rule is in no layer", "write 'layer Name' above it");
        } else {
            rule(start);
        }
    }

    void metamodel_of(draft::Source& source) {
        const syntax::Name path = string("the file of a metamodel");
        source.metamodel_path = path.text;
        source.metamodel_location = path.location;
        source.metamodel_name = accept("as") ? string("a name for the metamodel").text : path.text;
    }

    void layer(const Location& start) {
        draft::Source layer = output_.value_or(draft::Source{});
        const syntax::Name name = word("a name for the layer");
        note(name, SymbolKind::module);
        layer.name = name.text;
        layer.location = since(start);
        if (!output_) {
            diagnostics().error(layer.location, "this layer has no metamodel", R"(write 'output "FILE"' above it)");
        }
        const std::size_t mentioned = mentions_.size();
        while (at_any({"after", "group", "writes"})) {
            if (accept("group")) {
                layer.group = shared_word("a name for the group").text;
            } else if (accept("writes")) {
                layer.path = string("a file's name").text;
            } else {
                for (bool more = accept("after"); more; more = accept(",")) {
                    mentions_.push_back({word("a layer or an input"), result_.sources.size(), {}});
                }
            }
        }
        accept(":");
        if (mentions_.size() == mentioned && layer_) {
            layer.previous.push_back(*layer_);
        } else if (mentions_.size() == mentioned) {
            head_ = result_.sources.size();
        }
        layer_ = result_.sources.size();
        result_.sources.push_back(std::move(layer));
    }

    void rule(const Location& start) {
        const syntax::Name name = word("a name for the rule");
        draft::Rule rule{.name = name.text, .location = since(start)};
        std::vector<draft::Rule>& rules = result_.sources[*layer_].rules;
        ++rules_;
        if (rules_ > draft::max_rules) {
            throw InputError(rule.location, fmt::format("there are more than {} rules", draft::max_rules),
                             "that is the limit");
        }
        expect(":");
        std::vector<Clause> clauses;
        for (bool has_unless = false; at_any({"match", "unless", "reuse", "create"});) {
            Clause clause;
            if (accept("match")) {
                if (at_word(1) && accept("in")) {
                    mentions_.push_back({word("an input"), *layer_, std::pair{rules.size(), rule.models.size()}});
                }
                rule.models.emplace_back();
                has_unless = false;
            } else if (at("unless")) {
                if (std::exchange(has_unless, true) || rule.models.empty()) {
                    fail(here(), "this 'unless' has no 'match' of its own",
                         "in DSLTrans each 'match' has at most one forbidden pattern, which follows it");
                }
                take();
                clause.kind = Clause::Kind::unless;
            } else {
                clause.kind = take().text == "reuse" ? Clause::Kind::reuse : Clause::Kind::create;
            }
            clause.model =
                clause.kind == Clause::Kind::match || clause.kind == Clause::Kind::unless ? rule.models.size() - 1 : 0;
            if (clause.kind != Clause::Kind::match ||
                !(at_end() || at_any({"match", "unless", "reuse", "create", "rule", "layer", "output"}))) {
                clause.pattern = pattern();
            }
            clauses.push_back(std::move(clause));
        }
        if (rule.models.empty()) {
            rule.models.emplace_back();
        }
        if (!failed()) {
            fill_draft(clauses, rule, diagnostics());
        }
        note(name, SymbolKind::rule);
        rules.push_back(std::move(rule));
    }

    void connect() {
        if (head_) {
            result_.sources[*head_].previous.push_back(*port_);
        }
        std::map<std::string, std::vector<std::size_t>> named;
        std::vector<std::string> names;
        for (const draft::Source& source : result_.sources) {
            named[source.name].push_back(names.size());
            names.push_back(source.name);
        }
        for (const auto& [name, source, model] : mentions_) {
            const std::vector<std::size_t>& found = named[name.text];
            note_use(name_in(name.location, name.text),
                     found.empty() ? Location() : name_in(result_.sources[found[0]].location, name.text));
            if (found.size() > 1) {
                diagnostics().error(name.location, "several inputs or layers are named " + in_quotes(name.text),
                                    "give each its own name");
            } else if (found.empty() && !diagnostics().full()) {
                diagnostics().error(name.location, "there is no input or layer " + in_quotes(name.text),
                                    suggestion(name.text, names, R"(an input gets its name by 'input Name "FILE"')"));
            } else if (!found.empty() && model) {
                result_.sources[source].rules[model->first].models[model->second] = found[0];
            } else if (!found.empty()) {
                result_.sources[source].previous.push_back(found[0]);
            }
        }
    }

    draft::Transformation result_;
    std::optional<draft::Source> output_;
    std::optional<std::size_t> port_;   // the first
    std::optional<std::size_t> head_;   // the layer that follows it without saying so
    std::optional<std::size_t> layer_;  // the last
    std::vector<Mention> mentions_;
    std::size_t rules_ = 0;
};

}  // namespace

draft::Transformation read_rules(const std::string& path, Diagnostics& diagnostics) {
    return RulesParser(path, diagnostics).file();
}

}  // namespace lockstep::transform
