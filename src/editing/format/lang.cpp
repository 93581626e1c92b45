#include <span>

#include "base/budget.hpp"
#include "editing/format/styles.hpp"
#include "notations/custom/reader/tokens.hpp"

namespace lockstep::editing::layout {
namespace {

/// The words of a `.lang` file are not reserved, and a symbol means one thing in a grammar and another in a rule.
class LangMarker {
  public:
    explicit LangMarker(Text& text) : text_(text) {}

    void run() {
        for (at_ = 0; at_ < text_.tokens.size(); ++at_) {
            checkpoint();
            Token& token = text_.tokens[at_];
            if (token.within == nowhere && declares(token)) {
                end_declaration();
                declaration_ = token.text;
                start_ = at_;
                token.make_head(1);
            } else if (declaration_ == "syntax" || declaration_ == "type") {
                production(token);
            } else if (declaration_ != "compose") {
                clause(token);
            } else if (token.is({"syntax", "rules"}) && next().is_word()) {
                token.make_head(2, 1);
            }
        }
        end_declaration();
    }

  private:
    const Token& before() const { return text_[at_ - 1]; }
    const Token& next() const { return text_[at_ + 1]; }

    bool declares(const Token& token) const {
        const bool has_name = (next().is_word() && next().ends_operand) || next().kind == data::TokenKind::string;
        const bool is_part = (at_ == start_ + 1 && declaration_ == "parameter") ||
                             (at_ == start_ + 2 && declaration_ == "compose" && token.text == "syntax");
        return has_name && !is_part && (at_ == 0 || before().ends_operand || before().text == ";") &&
               std::ranges::count(custom::reader::declaration_words(), token.text) != 0;
    }

    void production(Token& token) {
        if (token.text == "=" && token.within == nowhere) {
            token.make_head(2, 1);
        }
        if (declaration_ == "type") {
            return;
        }
        if (token.is({"*", "+", "?"})) {
            token.is_tight_before = token.ends_operand = true;
            token.is_tight_after = false;
        } else if (token.text == "(") {
            token.is_tight_before = false;
        } else if (token.is({"left", "right", "nonassoc"})) {
            token.spaces = 2;
            token.tab = 2;
        }
        if (before().text == ":" && text_[at_ - 3].starts_line && text_[at_ - 3].is({"=", "|", ">"}) && is_alone()) {
            token.tab = 1;
        }
    }

    /// Whether no other production follows on this line.
    bool is_alone() const {
        for (std::size_t at = at_ + 1; at < text_.tokens.size() && !text_[at].starts_line; ++at) {
            if (text_[at].within == nowhere && text_[at].is({"|", ">"})) {
                return false;
            }
        }
        return true;
    }

    void clause(Token& token) {
        if (token.text == "..") {
            token.make_tight(false);
        } else if (token.text == "for" && token.within != nowhere) {
            token.make_head(1, 1);
        } else if (token.opens() && text_[at_ - 2].text == "at" && text_[at_ - 3].is({"error", "warning"})) {
            token.is_tight_before = text_.touches(at_);  // a part of the place, or the start of the message
        }
        if (token.within != nowhere) {
            return;
        }
        if (declaration_ == "rule") {
            rule(token);
        } else if (token.text == "if" && before().ends_operand) {
            token.make_head(Token::statement + 1, 1);
        } else if (declaration_ == "check" && token.is({"within", "error", "warning"}) && !token.ends_operand) {
            token.make_head(Token::statement + 1);
        } else if (declaration_ == "function") {
            equation(token);
        }
    }

    void equation(Token& token) {
        const bool is_first = token.text == text_[start_ + 1].text && before().ends_operand && next().text == "(";
        if (is_first || before().text == ";") {
            token.make_head(Token::statement);
            is_in_head_ = true;
        } else if (token.text == "=" && is_in_head_) {
            token.make_head(next().starts_line ? 0 : Token::statement + 1, 1);
            equals_.push_back(at_);
            is_in_head_ = false;
        }
    }

    /// Three or more equations of one line each make a table.
    void end_declaration() {
        const std::span tokens = std::span(text_.tokens).subspan(start_, at_ - start_);
        if (equals_.size() > 2 && std::ranges::count_if(tokens, &Token::starts_line) == std::ssize(equals_) + 1) {
            for (const std::size_t at : equals_) {
                text_.tokens[at].tab = 1;
            }
        }
        equals_.clear();
    }

    /// Rules of one line each make a table.
    void rule(Token& token) {
        const bool is_line = token.text.starts_with("---");
        if (token.starts_line && (is_line || before().is({":", ","}) || before().text.starts_with("---"))) {
            token.make_head(Token::statement);
        }
        if (is_line && !token.starts_line && !next().starts_line && !next().text.empty()) {
            token.spaces = text_.tokens[at_ + 1].spaces = 2;
            token.tab = 2;
            text_.tokens[std::min(start_ + 3, at_ - 1)].tab = 1;
        }
    }

    Text& text_;
    std::size_t at_ = 0;
    std::size_t start_ = 0;  // of the declaration
    std::string_view declaration_;
    bool is_in_head_ = false;          // of an equation
    std::vector<std::size_t> equals_;  // of the declaration's equations
};

}  // namespace

void finish_lang(Text& text, const std::shared_ptr<const Source>& /*source*/) { LangMarker(text).run(); }

}  // namespace lockstep::editing::layout
