#include <absl/strings/str_replace.h>

#include <algorithm>
#include <set>

#include "base/budget_use.hpp"
#include "editing/format.hpp"
#include "editing/notations.hpp"
#include "lsp/features/features.hpp"
#include "lsp/features/kinds.hpp"

namespace lockstep::lsp {
namespace {

/// Takes the tokens of a text in order.
class ColourEncoder {
  public:
    ColourEncoder(std::string_view text, Point start) : text_(text), point_(start) {}

    void add(const Piece& piece, std::string_view colour, std::uint32_t modifiers = 0) {
        const auto type = static_cast<std::size_t>(std::ranges::find(colour_names, colour) - colour_names.begin());
        for (std::size_t begin = piece.begin; begin < piece.end();) {
            const std::string_view rest = piece.text.substr(begin - piece.begin);
            const std::string_view part = rest.substr(0, rest.find('\n'));
            move_to(begin);
            if (!part.empty()) {
                const std::size_t lines = point_.line - last_.line;
                for (const std::size_t number : {lines, point_.character - (lines == 0 ? last_.character : 0),
                                                 utf16_length(part), type, std::size_t{modifiers}}) {
                    numbers.push_back(static_cast<std::uint32_t>(number));
                }
                last_ = point_;
            }
            begin += part.size() + 1;
        }
    }

    std::vector<std::uint32_t> numbers;

  private:
    void move_to(std::size_t offset) {
        std::string_view passed = text_.substr(offset_, offset - offset_);
        if (const std::size_t line_end = passed.rfind('\n'); line_end != std::string_view::npos) {
            point_ = {point_.line + std::ranges::count(passed, '\n'), 0};
            passed.remove_prefix(line_end + 1);
        }
        point_.character += utf16_length(passed);
        offset_ = offset;
    }

    std::string_view text_;
    std::size_t offset_ = 0;
    Point point_;
    Point last_;
};

}  // namespace

std::vector<std::uint32_t> colours(Project& project, Document& document) {
    if (editing::notation_of(document.path).form == editing::Notation::Form::other) {
        return {};
    }
    const Reading& reading = project.read(document);
    const std::shared_ptr<const Source> source = document.source();
    const std::set<std::string_view> keywords(reading.analysis().keywords.begin(), reading.analysis().keywords.end());
    ColourEncoder encoder(source->text(), project.place_of({source, 0, 0}).range.start);
    for (const Piece& piece : reading.pieces(*source)) {
        if (piece.kind == Piece::Kind::word) {
            const std::span<const Occurrence> at = reading.at(piece.begin);
            if (!at.empty() && at.front().name.end > piece.begin) {
                const SymbolKind kind = at.front().symbol->kind;
                encoder.add(piece, names_of(kind).colour,
                            (at.front().declares ? 1 : 0) | (kind == SymbolKind::constant ? 2 : 0));
            } else if (keywords.contains(piece.text)) {
                encoder.add(piece, "keyword");
            }
        } else if (piece.kind == Piece::Kind::comment) {
            encoder.add(piece, "comment");
        } else if (piece.kind != Piece::Kind::symbol) {
            encoder.add(piece, piece.kind == Piece::Kind::string ? "string" : "number");
        }
    }
    return std::move(encoder.numbers);
}

std::vector<Edit> format(Project& project, Document& document) {
    if (project.read(document, false).count(Severity::error) > 0) {
        return {};
    }
    const FileOverlay overlay(project.texts());
    const std::shared_ptr<const Source> source = document.source();
    const std::string wanted = editing::formatted(source, project.workspace, *budget_in_use());
    const std::string_view old = source->text();
    if (wanted == old) {
        return {};
    }
    // Only the lines from the first to the last that differ, so that the cursor and marks elsewhere stay.
    const std::size_t begin = line_around(source, std::ranges::mismatch(old, wanted).in1 - old.begin()).begin;
    const std::string_view rest = std::string_view(wanted).substr(begin);
    const std::size_t same =
        std::mismatch(rest.rbegin(), rest.rend(), old.rbegin(), old.rend() - begin).first - rest.rbegin();
    const std::size_t end = line_around(source, old.size() - same).end;
    std::string text(rest.substr(0, rest.size() - (old.size() - end)));
    if (document.text->find("\r\n") != std::string::npos) {
        absl::StrReplaceAll({{"\n", "\r\n"}}, &text);
    }
    return {{project.place_of({source, begin, end}).range, std::move(text)}};
}

}  // namespace lockstep::lsp
