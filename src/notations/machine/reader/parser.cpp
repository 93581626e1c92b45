#include "notations/machine/reader/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/file_overlay.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/expr_parser.hpp"
#include "data/spelling.hpp"
#include "logic/property_parser.hpp"
#include "notations/machine/reader/behaviour_parser.hpp"

namespace lockstep::machine {
namespace {

namespace fs = std::filesystem;
using data::Parser;
using data::TokenKind;

constexpr std::size_t max_import_depth = 100;

const std::map<std::string_view, Kind> state_words{{"state", Kind::basic},
                                                   {"final", Kind::final},
                                                   {"history", Kind::shallow_history},
                                                   {"deep", Kind::deep_history},
                                                   {"interrupt", Kind::interrupt},
                                                   {"sequence", Kind::sequence},
                                                   {"choice", Kind::choice},
                                                   {"parallel", Kind::parallel},
                                                   {"simultaneous", Kind::simultaneous},
                                                   {"independent", Kind::independent},
                                                   {"ordered", Kind::ordered},
                                                   {"cascade", Kind::cascade},
                                                   {"interleave", Kind::interleave},
                                                   {"alternate", Kind::alternate},
                                                   {"sync", Kind::sync},
                                                   {"rendezvous", Kind::rendezvous}};

const std::set<std::string_view> declaring_words{"semantics", "import",    "const",    "type",        "function",
                                                 "input",     "output",    "internal", "environment", "var",
                                                 "initial",   "component", "property"};

bool declares(std::string_view word) { return state_words.contains(word) || declaring_words.contains(word); }

/// Where a property stops at the latest: before the next line that declares something. Without that bound, the `X` of
/// `always mode == X` would take the first word of that line for its operand.
std::size_t end_of_property(const Location& keyword) {
    static const std::set<std::string_view> infixes{"and",      "or",      "implies",  "in",   "is",  "leads",
                                                    "precedes", "between", "assuming", "then", "else"};
    const std::shared_ptr<const Source>& source = keyword.source;
    Diagnostics unheard;
    data::Lexer lexer({source, keyword.end, source->text().size()}, unheard);
    for (data::Token token = lexer.next(); token.kind != TokenKind::end;) {
        if (token.text == "mcf") {
            lexer.set_dialect(data::Dialect::mcrl2);
        }
        const data::Token next = lexer.next();
        const bool names = next.kind == TokenKind::string || next.text == "{" ||
                           (next.kind == TokenKind::word && !infixes.contains(next.text));
        if (token.text == "property" ||
            (declares(token.text) && names && data::starts_line(source->text(), token.offset))) {
            return token.offset;
        }
        token = next;
    }
    return source->text().size();
}

/// The files that are being read, and those that have been.
struct Imports {
    std::vector<fs::path> open;
    std::set<fs::path> seen;
};

class FileParser {
  public:
    FileParser(std::shared_ptr<const Source> source, syntax::File& file, Imports& imports, Diagnostics& diagnostics)
        : source_(std::move(source)), file_(file), imports_(imports), diagnostics_(diagnostics) {}

    void run() {
        std::error_code ignored;
        imports_.seen.insert(imports_.open.emplace_back(fs::weakly_canonical(source_->name(), ignored)));
        resume_at(0);
        while (!in_->at_end()) {
            if (in_->at("property") && !is_imported()) {
                property();
            } else {
                parse_item(*in_, [this] { member(file_.body, true); }, [this] { return at_member_line(); });
            }
        }
        imports_.open.pop_back();
    }

  private:
    void resume_at(std::size_t offset) {
        in_.emplace(Location{source_, offset, source_->text().size()}, diagnostics_,
                    std::vector<std::string_view>{"goto", "when", "if", "then", "else"});
    }

    bool is_imported() const { return imports_.open.size() > 1; }
    bool at_member_line() {
        return (declares(in_->peek().text) || at_behaviour(*in_)) && data::starts_line(in_->here());
    }

    void property() {
        const std::size_t end = end_of_property(in_->here());
        Parser part({source_, in_->peek().offset, end}, diagnostics_);
        file_.properties.push_back(logic::parse_declaration(part));
        resume_at(part.failed() || part.at_end() ? end : part.peek().offset);
    }

    void member(syntax::Body& body, bool is_top) {
        Parser& in = *in_;
        const std::string_view word = in.peek().text;
        const bool is_state = state_words.contains(word) || word == "initial";
        if (!is_top && in.at_any({"semantics", "import", "input", "output", "environment", "property"})) {
            in.fail(in.here(), in_quotes(word) + " cannot stand in a state or a component",
                    "move it to the top level, or close the state before it with '}'");
        } else if (is_top && is_imported() && (is_state || at_behaviour(in) || in.at_any({"semantics", "property"}))) {
            in.fail(in.here(), in_quotes(word) + " cannot stand at the top of an imported file",
                    "such a file holds declarations and components");
        } else if (is_state) {
            const Location start = in.here();
            const data::Name& name = body.states.emplace_back(state()).name;
            note_declaration(name.text.empty() ? Location() : name.location, SymbolKind::state, {}, in.since(start));
        } else if (at_behaviour(in)) {
            body.behaviours.push_back(parse_behaviour(in));
        } else if (in.at_any({"const", "type", "function"})) {
            body.declarations.emplace_back(declaration());
        } else if (in.at_any({"var", "environment"})) {
            variables(body);
        } else if (in.at_any({"input", "output", "internal"})) {
            events(body);
        } else if (in.at("component")) {
            body.components.push_back(component());
        } else if (in.at("semantics")) {
            semantics();
        } else if (in.accept("import")) {
            import_file();
        } else {
            refuse_member(is_top);
        }
    }

    void refuse_member(bool is_top) {
        std::vector<std::string> words{"on", "after", "when", "goto", "entry", "exit", "defer", "for"};
        words.insert(words.end(), declaring_words.begin(), declaring_words.end());
        std::ranges::transform(state_words, std::back_inserter(words),
                               [](const auto& entry) { return std::string(entry.first); });
        in_->fail_expected(is_top ? "a state or a declaration" : "a state, a transition or a declaration",
                           suggestion(in_->peek().text, words,
                                      is_top ? "as in 'state Idle', 'input start' or 'var n: 0..9'"
                                             : "as in 'state Idle', 'on start goto Busy' or 'entry { ... }'"));
    }

    data::Name unreserved(data::Name name) {
        static const std::set<std::string_view> reserved{"tau", "delta", "elapse", "runtime_error", "stable", "_"};
        if (reserved.contains(name.text)) {
            diagnostics_.error(name.location, "the name " + in_quotes(name.text) + " is reserved",
                               "it has a meaning in every machine; choose another");
        }
        return name;
    }

    data::Declaration declaration() {
        data::Declaration result = data::parse_declaration(*in_);
        unreserved(result.name);
        for (const data::Declaration::Constructor& constructor : result.constructors) {
            unreserved(constructor.name);
        }
        return result;
    }

    void variables(syntax::Body& body) {
        Parser& in = *in_;
        syntax::Variable variable{.is_environment = in.take().text == "environment"};
        std::vector<data::Name> names;
        do {
            names.push_back(unreserved(in.expect_name("the name of a variable")));
            note_declaration(names.back().location, SymbolKind::variable);
        } while (in.accept(","));
        in.expect(":", "a variable has a type, as in 'var n: 0..9 = 0'");
        variable.type = data::ExprParser(in).type();
        if (in.at(":=")) {
            in.fail_expected("'='", "an initial value is written 'var n: 0..9 = 0'");
        }
        if (in.accept("=")) {
            variable.value = data::parse_expression(in);
        }
        for (data::Name& name : names) {
            variable.name = std::move(name);
            body.declarations.emplace_back(variable);
        }
    }

    /// A type, which may have a name before it for the reader's sake.
    data::Expr labelled_type() {
        if (in_->at_name() && in_->at(":", 1)) {
            note_declaration(in_->location_of(in_->take()), SymbolKind::parameter);
            in_->take();
        }
        return data::ExprParser(*in_).type();
    }

    void events(syntax::Body& body) {
        Parser& in = *in_;
        const std::string_view word = in.take().text;
        do {
            syntax::Event event{unreserved(parse_event_name(in)), word == "input"    ? Event::Role::input
                                                                  : word == "output" ? Event::Role::output
                                                                                     : Event::Role::internal};
            note_declaration(event.name.location, SymbolKind::event);
            while (in.accept("[")) {
                event.indices.push_back(labelled_type());
                in.expect("]");
            }
            if (in.accept("(") && !in.accept(")")) {
                do {
                    event.data.push_back(labelled_type());
                } while (in.accept(","));
                in.expect(")");
            }
            body.declarations.emplace_back(std::move(event));
        } while (in.accept(","));
    }

    void members(syntax::Body& body) {
        parse_block(*in_, [&] { member(body, false); }, [this] { return at_member_line(); });
    }

    syntax::Component component() {
        const Location start = in_->location_of(in_->take());
        syntax::Component result{.name = in_->expect_name("the name of a component")};
        if (in_->at("(")) {
            result.parameters = data::parse_parameters(*in_);
        }
        members(result.body);
        note_declaration(result.name.location, SymbolKind::module, {}, in_->since(start));
        for (const data::Parameter& parameter : result.parameters) {
            note_declaration(parameter.name.location, SymbolKind::parameter);
        }
        return result;
    }

    syntax::State state() {
        Parser& in = *in_;
        syntax::State result{.is_initial = in.accept("initial")};
        const auto found = state_words.find(in.peek().text);
        if (found == state_words.end()) {
            in.fail_expected("'state'", "mark the state where it is declared, as in 'initial state Idle'");
            return result;
        }
        result.kind = found->second;
        result.keyword = result.name.location = in.location_of(in.take());
        if (result.kind == Kind::deep_history) {
            in.expect("history");
        }
        const bool is_operator = result.kind > Kind::compound;
        const bool has_events = result.kind == Kind::sync || result.kind == Kind::rendezvous;
        if (!is_operator || !(in.at("{") || (has_events && in.at("on") && in.at_name(1)))) {
            result.name = unreserved(in.expect_name("the name of a state"));
        }
        if (is_history(result.kind)) {
            history_default(result);
            return result;
        }
        while (in.accept("[")) {
            data::Name name = in.expect_name("the name of an index");
            note_declaration(name.location, SymbolKind::parameter);
            in.expect(":", "as in 'state lift[i: 0..2]'");
            result.indices.push_back({std::move(name), data::ExprParser(in).type()});
            in.expect("]");
        }
        if (result.kind == Kind::rendezvous || (has_events && in.at("on"))) {
            in.expect("on", "a rendezvous names its events, as in 'rendezvous on give, take { ... }'");
            result.events = parse_event_list(in);
        }
        if (!result.name.text.empty() && in.accept("=")) {
            instance(result);
        } else if (is_operator || in.at("{")) {
            members(result.body);
        }
        return result;
    }

    void history_default(syntax::State& history) {
        Parser& in = *in_;
        if (in.at("goto") && data::starts_line(in.here())) {
            in.fail(in.here(), "this 'goto' could be the default of the history state, or a transition",
                    "put a default on the line of the history state, or else end that line with ';'");
        } else if (in.at("goto")) {
            history.targets = parse_targets(in);
        }
    }

    void instance(syntax::State& state) {
        Parser& in = *in_;
        state.component = in.expect_name("a component");
        if (in.at("(")) {
            state.arguments = data::ExprParser(in).arguments();
        }
        if (in.at("{")) {
            in.fail(in.here(), "an instance has the body of its component, and no other",
                    "put it in a state of its own, and give that state the transitions");
        }
    }

    void semantics() {
        Parser& in = *in_;
        const Location keyword = in.location_of(in.take());
        if (file_.semantics) {
            diagnostics_.error(keyword, "the semantics is given twice",
                               fmt::format("the first is on line {}", file_.semantics.position().line));
        }
        const Location start = in.here();
        if (!in.at("{")) {
            in.expect_name("a preset or '{'");
        }
        for (std::size_t depth = 0; (depth > 0 || in.at("{")) && !in.failed(); in.take()) {
            depth += in.at("{") ? 1 : 0;
            depth -= in.at("}") ? 1 : 0;
            if (in.at_end()) {
                in.fail(keyword, "this block never ends", "close it with '}'");
            }
        }
        file_.semantics = in.since(start);
    }

    void import_file() {
        Parser& in = *in_;
        if (in.peek().kind != TokenKind::string) {
            return in.fail_expected("the name of a file", "as in 'import \"parts.machine\"'");
        }
        const Location location = in.here();
        const fs::path path = fs::path(source_->name()).parent_path() / in.take().unquoted();
        FileOverlay::open(path.string());  // noted even if it is missing, for whoever waits for it to change
        std::error_code problem;
        const fs::path identity = fs::canonical(path, problem);
        if (problem || !fs::is_regular_file(identity, problem)) {
            diagnostics_.error(location, "cannot import it: " + (problem ? problem.message() : "it is not a file"),
                               "the name counts from the folder of this file");
        } else if (std::ranges::count(imports_.open, identity) > 0) {
            diagnostics_.error(location, "this import leads back to a file that is being read",
                               "move what both files need to a third");
        } else if (imports_.open.size() > max_import_depth) {
            diagnostics_.error(location, fmt::format("imports are nested more than {} deep", max_import_depth),
                               "import the files side by side");
        } else if (!imports_.seen.contains(identity)) {
            FileParser(Source::from_file(path.string()), file_, imports_, diagnostics_).run();
        }
    }

    std::shared_ptr<const Source> source_;
    syntax::File& file_;
    Imports& imports_;
    Diagnostics& diagnostics_;
    std::optional<Parser> in_;  // made anew after each property
};

}  // namespace

syntax::File parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    syntax::File file;
    Imports imports;
    FileParser(source, file, imports, diagnostics).run();
    return file;
}

}  // namespace lockstep::machine
