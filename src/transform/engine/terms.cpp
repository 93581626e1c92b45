#include "transform/engine/terms.hpp"

#include <algorithm>

namespace lockstep::transform {

std::optional<std::string_view> TermReader::value(const Piece& piece) const {
    if (piece.kind != Piece::Kind::attribute) {
        return piece.text;
    }
    const ObjectId object = binding[piece.node];
    return nodes[piece.node].is_output ? run.value(object, piece.attribute)
                                       : run.inputs().model.value(object, piece.attribute);
}

std::string_view TermReader::text(std::span<const Piece> term, std::string& buffer) const {
    if (term.size() == 1) {
        return value(term.front()).value_or("");
    }
    buffer.clear();
    for (const Piece& piece : term) {
        buffer += value(piece).value_or("");
    }
    return buffer;
}

bool TermReader::matches(std::string_view subject, std::span<const Piece> term) const {
    std::string buffer;
    for (bool is_first = true;; is_first = false) {
        const std::size_t count = std::ranges::find(term, Piece::Kind::wildcard, &Piece::kind) - term.begin();
        const std::string_view fixed = text(term.first(count), buffer);
        if (count == term.size()) {
            return is_first ? subject == fixed : subject.ends_with(fixed);
        }
        const std::size_t place = subject.find(fixed);
        if (is_first ? place != 0 : place == std::string_view::npos) {
            return false;
        }
        subject.remove_prefix(place + fixed.size());
        term = term.subspan(count + 1);
    }
}

bool TermReader::holds(const Condition& condition) const {
    if (condition.kind == Condition::Kind::set || condition.kind == Condition::Kind::unset) {
        return value(condition.left.front()).has_value() == (condition.kind == Condition::Kind::set);
    }
    std::string buffer;
    return matches(text(condition.left, buffer), condition.right) == (condition.kind == Condition::Kind::equal);
}

}  // namespace lockstep::transform
