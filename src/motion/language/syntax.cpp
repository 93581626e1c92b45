#include "motion/language/syntax.hpp"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "motion/language/words.hpp"

namespace lockstep::motion::syntax {
namespace {

using data::TokenKind;
using Form = Term::Form;

const std::vector<std::string> declaration_words{"object", "model",  "function", "constant",
                                                 "define", "assume", "property", "restriction"};

/// From the loosest to the tightest.
enum class Level : std::uint8_t { implication, disjunction, conjunction, comparison, sum, product, operand };

struct Operator {
    std::string_view written;
    std::string_view symbol;
    Level level;
};

constexpr std::array<Operator, 16> operators{{
    {"=>", "=>", Level::implication},
    {"implies", "=>", Level::implication},
    {"||", "||", Level::disjunction},
    {"or", "||", Level::disjunction},
    {"&&", "&&", Level::conjunction},
    {"and", "&&", Level::conjunction},
    {"<", "<", Level::comparison},
    {"<=", "<=", Level::comparison},
    {">", ">", Level::comparison},
    {">=", ">=", Level::comparison},
    {"==", "==", Level::comparison},
    {"!=", "!=", Level::comparison},
    {"+", "+", Level::sum},
    {"-", "-", Level::sum},
    {"*", "*", Level::product},
    {"/", "/", Level::product},
}};

std::vector<std::string_view> keywords() {
    std::vector<std::string_view> words{"activation", "deactivation", "effect", "absolute", "relative"};
    words.insert(words.end(), declaration_words.begin(), declaration_words.end());
    return words;
}

class Reader : public data::Parser {
  public:
    Reader(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics)
        : Parser(all_of(source), diagnostics, keywords()) {}

    File file() {
        File file;
        while (!at_end()) {
            declaration(file);
            recover([this] { return at_declaration(); });
        }
        return file;
    }

    Property property(bool is_named) {
        Property property;
        if (is_named) {
            property.name = expect_name("the name of the property");
            expect(":");
        }
        const Location start = here();
        property.is_goal = at("reachable");
        if (!accept_any({"always", "reachable"})) {
            fail_expected("'always' or 'reachable'", "other forms of property are not supported for .motion files");
        }
        property.condition = term();
        property.text = on_one_line(since(start));
        note_declaration(property.name.location, SymbolKind::property, {}, since(property.name.location));
        if (!is_named) {
            property.name = {property.text, since(start)};
        }
        return property;
    }

  private:
    bool at_declaration() { return std::ranges::count(declaration_words, peek().text) > 0; }

    Name take_name() {
        const data::Token token = take();
        return {std::string(token.text), location_of(token)};
    }

    /// Without comments, and with one space wherever there was any.
    static std::string on_one_line(const Location& part) {
        Diagnostics reported_before;
        data::Lexer lexer(part, reported_before);
        std::string text;
        std::size_t end = part.begin;
        for (data::Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
            text.append(token.offset > end ? " " : "").append(token.text);
            end = token.end();
        }
        return text;
    }

    void declaration(File& file) {
        const Location start = here();
        const auto note = [&](const Name& name, SymbolKind kind) {
            note_declaration(name.location, kind, {}, since(start));
        };
        if (accept("object")) {
            file.objects.push_back(expect_name("the name of the object"));
            note(file.objects.back(), SymbolKind::member);
        } else if (accept("model")) {
            file.geometries.push_back({expect_name("the name of the model"), at("userdependent")});
            if (!accept_any({"predefined", "userdependent"})) {
                fail_expected("'predefined' or 'userdependent'", "as in: model Actuals predefined");
            }
            note(file.geometries.back().name, SymbolKind::type);
        } else if (accept("function")) {
            file.functions.push_back(function());
            note(file.functions.back().name, SymbolKind::function);
        } else if (at_any({"constant", "define"})) {
            const bool is_constant = take().text == "constant";
            Name name = expect_name("a name");
            expect("=", "as in: constant Margin = 35 mm");
            file.definitions.push_back({std::move(name), is_constant, term()});
            note(file.definitions.back().name, is_constant ? SymbolKind::constant : SymbolKind::variable);
        } else if (accept("assume")) {
            Name name = expect_name("the name of the assumption");
            expect(":", "an assumption has a name, as in: assume Apart: Distance[Actuals](Table, Wall) > 1 m");
            file.assumptions.push_back({std::move(name), term()});
            note(file.assumptions.back().name, SymbolKind::property);
        } else if (accept("property")) {
            file.properties.push_back(property(true));
        } else if (accept("restriction")) {
            file.restrictions.push_back(restriction());
            note(file.restrictions.back().name, SymbolKind::rule);
        } else {
            fail_expected("a declaration", suggestion(peek().text, declaration_words,
                                                      "one starts with " + listed(declaration_words, "or")));
        }
    }

    Function function() {
        constexpr const char* example = "as in: function Angle(1): dg in [-180 dg, 180 dg]";
        Function function{.name = expect_name("the name of the function")};
        expect("(", example);
        if (peek().kind != TokenKind::number) {
            fail_expected("the number of objects that the function takes", example);
        }
        function.arity = term();
        expect(")", example);
        function.is_symmetric = accept("symmetric");
        if (accept(":")) {
            function.unit = expect_name("a unit");
        }
        if (accept("in")) {
            expect("[", example);
            function.low = accept("*") ? std::nullopt : std::optional(term());
            expect(",", example);
            function.high = accept("*") ? std::nullopt : std::optional(term());
            expect("]", example);
        }
        return function;
    }

    Restriction restriction() {
        constexpr const char* order = "a restriction has 'activation', perhaps 'deactivation', and then 'effect'";
        Restriction restriction{.name = expect_name("the name of the restriction")};
        expect("activation", order);
        restriction.activation = term();
        if (accept("deactivation")) {
            restriction.deactivation = term();
        }
        expect("effect", order);
        do {
            restriction.limits.push_back(limit());
        } while (at_any({"absolute", "relative"}));
        return restriction;
    }

    Limit limit() {
        constexpr const char* example = "as in: absolute limit CArm[Rotation] at 10 dgps";
        Limit limit{here(), at("absolute") ? Kind::absolute : Kind::relative};
        if (!accept_any({"absolute", "relative"})) {
            fail_expected("'absolute' or 'relative'", example);
        }
        expect("limit", example);
        do {
            limit.targets.push_back(reference("an object"));
        } while (accept(","));
        expect("at", example);
        limit.value = term();
        limit.location = since(limit.location);
        return limit;
    }

    const Operator* next_operator() {
        if (at_any({"=", "&", "|"})) {
            fail(here(), in_quotes(peek().text) + " is not an operator",
                 "write " + in_quotes(std::string(2, peek().text.front())));
        }
        const auto* const found = std::ranges::find(operators, peek().text, &Operator::written);
        return found == operators.end() ? nullptr : found;
    }

    /// With the operators from that level on.
    Term term(Level loosest = Level::implication) {
        const Location start = here();
        Term result = operand();
        for (const Operator* next = next_operator(); next != nullptr && next->level >= loosest;) {
            const Nesting nesting(*this);
            const Level level = next->level;
            Term chain{.form = Form::chain};
            chain.parts.push_back(std::move(result));
            for (; next != nullptr && next->level == level; next = next_operator()) {
                if (level == Level::comparison && !chain.operators.empty()) {
                    fail(here(), "comparisons cannot be chained", "join them with '&&'");
                }
                chain.operators.push_back({std::string(next->symbol), location_of(take())});
                chain.parts.push_back(term(static_cast<Level>(static_cast<int>(level) + 1)));
            }
            chain.location = since(start);
            result = std::move(chain);
        }
        return result;
    }

    Term operand() {
        const Nesting nesting(*this);
        const Location start = here();
        Term result;
        if (accept("(")) {
            result = term();
            expect(")");
            return result;
        }
        if (at_any({"!", "not", "-"})) {
            result = {.form = Form::prefix, .head = take_name()};
            result.parts.push_back(term(result.head.text == "-" ? Level::operand : Level::comparison));
        } else if (at_any({"true", "false"})) {
            result = {.form = Form::truth, .head = take_name()};
        } else if (at_any({"absolute", "relative"}) && at("limit", 1)) {
            result = {.form = Form::limit, .head = take_name()};
            take();
            result.parts.push_back(reference("an object"));
        } else if (peek().kind == TokenKind::number) {
            result = number();
        } else if (at_name()) {
            result = reference("a name");
            arguments(result);
        } else {
            fail_expected("a number or a condition", at(".") ? "a number starts with a digit, as in 0.5" : "");
        }
        result.location = since(start);
        return result;
    }

    Term reference(std::string_view what) {
        Term reference{.form = Form::reference, .head = expect_name(what)};
        if (accept("[")) {
            reference.index = expect_name("a model or a movement");
            expect("]");
        }
        reference.location = since(reference.head.location);
        return reference;
    }

    void arguments(Term& reference) {
        if (accept("(")) {
            reference.form = Form::call;
            do {
                reference.parts.push_back(term());
            } while (accept(","));
            expect(")");
        }
    }

    /// The lexer cuts `2.5mm` into `2`, `.` and `5mm`.
    Term number() {
        Location digits = location_of(take());
        if (at(".") && peek(1).kind == TokenKind::number && peek(1).offset == digits.end + 1) {
            take();
            digits.end = take().end();
        }
        Location unit = digits;
        digits.end = digits.begin + std::min(digits.text().find_first_not_of("0123456789."), digits.text().size());
        unit.begin = digits.end;
        if (unit.text().empty() && at_name()) {
            // A word on a later line is more likely a misspelt keyword than a misspelt unit.
            const std::string_view between = Location{unit.source, unit.end, peek().offset}.text();
            if (find_unit(peek().text) != nullptr || between.find('\n') == std::string_view::npos) {
                unit = location_of(take());
            }
        }
        const std::optional<Number> value = read_number(digits.text());
        if (!value) {
            fail(digits, "this number is too long", "the limit is 2,000 digits");
            return {};
        }
        return {.form = Form::number,
                .head = {std::string(unit.text()), unit},
                .number = std::make_shared<const Number>(*value)};
    }
};

}  // namespace

File parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    return Reader(source, diagnostics).file();
}

std::vector<Property> parse_properties(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    Reader reader(source, diagnostics);
    std::vector<Property> properties;
    if (!absl::EndsWithIgnoreCase(source->name(), ".props")) {
        properties.push_back(reader.property(reader.accept("property") || reader.at(":", 1)));
        reader.expect_end("give each property its own --property");
        return properties;
    }
    do {
        reader.expect("property", "a .props file holds lines such as: property Safe: always still(Table)");
        properties.push_back(reader.property(true));
        reader.recover([&] { return reader.at("property"); });
    } while (!reader.at_end());
    return properties;
}

}  // namespace lockstep::motion::syntax
