#include "editing/words.hpp"

#include <utf8.h>

#include "data/characters.hpp"
#include "editing/notations.hpp"

namespace lockstep::editing {

void for_each_token(const std::shared_ptr<const Source>& source, const std::function<void(const data::Token&)>& visit) {
    Diagnostics unheard;
    const std::size_t end = std::min(source->text().find('\0'), source->text().size());
    data::Lexer lexer({source, 0, end}, unheard);
    lexer.set_dialect(notation_of(source->name()).dialect);
    for (data::Token token = lexer.next(); token.kind != data::TokenKind::end; token = lexer.next()) {
        visit(token);
        if (unheard.has_errors()) {
            unheard.take();  // a lexer gives up when they are full
        }
    }
}

void for_each_word(std::string_view text, const std::function<void(std::string_view)>& visit) {
    const char* const end = text.data() + text.size();
    const char* start = text.data();
    for (const char* at = start; at < end;) {
        const char* const before = at;
        const bool is_letter = data::is_letter_or_digit(utf8::unchecked::next(at));
        if (const char* const stop = is_letter ? at : before; start < stop && (!is_letter || at == end)) {
            visit({start, stop});
        }
        start = is_letter ? start : at;
    }
}

}  // namespace lockstep::editing
