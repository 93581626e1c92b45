#include "base/budget.hpp"
#include "editing/format/styles.hpp"

namespace lockstep::editing::layout {
namespace {

/// Such as `G` and `AGEF`.
bool is_temporal_prefix(std::string_view word) {
    return word.find_first_not_of("AEXFG") == std::string_view::npos && !word.ends_with('A') && !word.ends_with('E');
}

bool starts_operand(const Token& token) {
    return token.is_symbol() ? token.is({"(", "[", "{", "!", "-", "#"}) : !token.text.empty();
}

/// Tells operands, operators and brackets apart, from whether an operand has just ended.
class Marker {
  public:
    Marker(Text& text, const Style& style) : text_(text), style_(style) { leave_property(); }

    void run() {
        for (at_ = 0; at_ < text_.tokens.size(); ++at_) {
            checkpoint();
            Token& token = text_.tokens[at_];
            token.within = open_.empty() ? nowhere : open_.back().token;
            if (style_.extension == ".machine" && starts_member(token)) {
                leave_property();
            }
            if (token.is_word()) {
                word(token);
            } else if (!token.is_symbol()) {
                token.ends_operand = true;
            } else if (token.opens() || (token.text == "<" && opens_modality())) {
                open(token);
            } else if (!open_.empty() && (token.closes() || (token.text == ">" && text_[token.within].text == "<"))) {
                close(token);
            } else {
                symbol(token);
            }
            token.keeps_gap = is_in_argument();
        }
    }

  private:
    enum class Logic : std::uint8_t { none, temporal, mu };

    struct Bracket {
        std::size_t token = 0;
        bool holds_data = false;  // it is in the arguments of a call, or starts them
        bool is_modality = false;
    };

    const Token& before() const { return text_[at_ - 1]; }
    const Token& next() const { return text_[at_ + 1]; }
    bool in_data() const { return !open_.empty() && open_.back().holds_data; }
    bool in_formula() const { return logic_ == Logic::mu && !in_data(); }
    void leave_property() { logic_ = style_.extension == ".mcf" ? Logic::mu : Logic::none; }

    /// Whether the token cannot be part of a machine's property before it.
    bool starts_member(const Token& token) const {
        return open_.empty() && before().ends_operand &&
               (token.text == "{" || (token.is_word() && token.starts_line && !is_keyword(token)));
    }

    bool opens_modality() const {
        return (in_formula() && !before().ends_operand) || (style_.has_modalities && !in_data() && closes_later()) ||
               (logic_ == Logic::temporal && next().text == ">");
    }

    /// Whether a `>` follows before the condition that a `<` would be a comparison in has ended.
    bool closes_later() const {
        std::size_t depth = 0;
        for (std::size_t at = at_ + 1; at < text_.tokens.size(); ++at) {
            const Token& token = text_[at];
            if (depth == 0 && (token.is({">", "with"}) || token.closes() ||
                               token.is({"<", ",", ";", "=>", "->", "and", "or", "&&", "||", "implies"}))) {
                return token.is({">", "with"});
            }
            depth = depth + (token.opens() ? 1 : 0) - (token.closes() ? 1 : 0);
        }
        return false;
    }

    /// In a file of properties an action's argument is compared with labels as text, spaces and all.
    bool is_in_argument() const {
        const auto is_edge = [](const Token& token) { return token.opens() || token.closes() || token.text == ","; };
        return style_.extension == ".props" && logic_ == Logic::temporal && in_data() && !is_edge(text_[at_]) &&
               !is_edge(before());
    }

    bool is_temporal_keyword(const Token& token) const {
        const Token& last = before();
        if (last.ends_operand) {
            return token.is({"U", "W", "R", "leads", "precedes", "between", "assuming", "in", "is"});
        }
        if (is_temporal_prefix(token.text)) {
            const bool is_last = next().starts_line && has(style_.declarations, next());
            return !is_last && !last.is({"==", "!="}) && next().text != "-" &&
                   (next().text == "[" ? text_[at_ + 2].text == "]" : starts_operand(next()) || next().text == "<");
        }
        if (token.is({"weak", "strong", "often"})) {
            return open_.empty() && last.is({"assuming", ",", "and"}) && starts_operand(next());
        }
        return (token.text == "to" && last.text == "leads") || (token.text == "fail" && last.text == "expect") ||
               (last.is({":", "fail", "always"}) &&
                token.is({"expect", "always", "never", "eventually", "reachable", "recoverable", "ltl", "ctl", "no"}));
    }

    bool is_keyword(const Token& token) const {
        if (logic_ == Logic::mu) {
            return token.is({"forall", "exists", "mu", "nu", "lambda", "form", "not", "and", "or", "implies"}) ||
                   (before().ends_operand && token.is({"in", "div", "mod"}));
        }
        return has(style_.keywords, token) || (before().ends_operand && has(style_.infixes, token)) ||
               (logic_ == Logic::temporal && !in_data() && is_temporal_keyword(token));
    }

    /// Where such words are not reserved, they declare only between two items.
    bool declares(const Token& token) const {
        const bool follows_item = at_ == 0 || before().ends_operand || before().text == ";";
        return has(style_.declarations, token) && next().text != "->" &&
               (style_.extension != ".machine" || token.text == "property" || (follows_item && next().is_word()));
    }

    void word(Token& token) {
        const bool is_member = before().text == "." && before().is_tight_after;
        if (!is_member && open_.empty() && declares(token)) {
            token.make_head(1);
            leave_property();
        }
        if (style_.has_properties && token.text == "property") {
            logic_ = Logic::temporal;
        }
        if (style_.has_properties && starts_formula(text_, at_)) {
            logic_ = Logic::mu;
        } else {
            token.ends_operand = is_member || (token.rank == 0 && !is_keyword(token));
        }
    }

    void open(Token& token) {
        const Token& last = before();
        const bool is_applied = token.is({"(", "["}) && last.ends_operand && (last.is_word() || last.is({")", "]"})) &&
                                !(token.text == "[" && next().text == "]");
        const bool is_box = token.text == "[" && (in_formula() || (logic_ == Logic::temporal && next().text == "]"));
        const bool is_path = logic_ == Logic::temporal && last.is({"A", "E", "enabled"});
        const bool is_block = token.text == "{" && !style_.has_tight_braces && logic_ != Logic::mu;
        token.role = is_block ? Role::block : Role::bracket;
        token.is_tight_before = is_applied;
        token.is_tight_after = !is_block || next().text == "}";
        const bool is_value = before().is({"==", "!=", "in"});
        open_.push_back({at_, in_data() || (is_applied && !is_path), token.text == "<" || (is_box && !is_value)});
    }

    void close(Token& token) {
        token.role = Role::close;
        token.is_tight_before = text_[token.within].role != Role::block;
        token.ends_operand = !open_.back().is_modality;
        open_.pop_back();
    }

    void symbol(Token& token) const {
        const bool follows_operand = before().ends_operand;
        if (token.is({",", ";", ":"})) {
            token.is_tight_before = true;
        } else if (token.text == ".") {
            token.make_tight(logic_ != Logic::mu && style_.dialect != data::Dialect::mcrl2);
        } else if (token.is({"..", "?"})) {
            token.make_tight();
        } else if (token.text == "!" || (!follows_operand && token.is({"-", "+", "#", "@"}))) {
            token.is_tight_after = true;
        } else if (token.is({"*", "+"}) && in_formula() && !starts_operand(next())) {
            token.is_tight_before = token.ends_operand = true;
        } else if (token.text == "*" && !follows_operand) {
            token.ends_operand = true;
        }
    }

    Text& text_;
    const Style& style_;
    std::size_t at_ = 0;
    std::vector<Bracket> open_;
    Logic logic_ = Logic::none;
};

}  // namespace

void mark(Text& text, const std::shared_ptr<const Source>& source, const Style& style) {
    Marker(text, style).run();
    if (style.finish != nullptr) {
        style.finish(text, source);
    }
}

}  // namespace lockstep::editing::layout
