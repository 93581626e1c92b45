#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "editing/format/text.hpp"
#include "notations/custom/language.hpp"

namespace lockstep::editing::layout {

using Words = std::vector<std::string_view>;

inline bool has(const Words& words, const Token& token) { return std::ranges::count(words, token.text) != 0; }

/// How one of Lockstep's own notations is laid out.
struct Style {
    std::string_view extension;
    data::Dialect dialect = data::Dialect::lockstep;
    std::size_t step = 2;
    Words declarations;           // they start an item at the margin
    Words keywords;               // an operand follows them, so `(` starts no arguments and `-` is a sign
    Words infixes;                // the same, but only after an operand; elsewhere they are names
    Words joined;                 // symbols that the lexer cuts up, and that the parser wants without a gap
    bool has_properties = false;  // in the temporal logics and the mu-calculus
    bool has_tight_braces = false;
    bool has_modalities = false;  // `<` may be a bracket

    /// Marks what the lists above cannot say.
    void (*finish)(Text& text, const std::shared_ptr<const Source>& source) = nullptr;
};

const std::vector<Style>& styles();

/// The tokens and comments of a source without errors.
Text cut(const std::shared_ptr<const Source>& source, const Style& style);
Text cut(const std::shared_ptr<const Source>& source, const custom::Language& language);

/// Sets the spacing and the roles of the tokens that `cut` gave.
void mark(Text& text, const std::shared_ptr<const Source>& source, const Style& style);
void mark(Text& text, const std::shared_ptr<const Source>& source, const custom::Language& language);

/// Whether this token is the `mcf` that starts a property's formula.
bool starts_formula(const Text& text, std::size_t at);

// The `finish` of the two notations that need a longer one.
void finish_lang(Text& text, const std::shared_ptr<const Source>& source);
void finish_poosl(Text& text, const std::shared_ptr<const Source>& source);

}  // namespace lockstep::editing::layout
