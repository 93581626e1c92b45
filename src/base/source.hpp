#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// A line and a column, both from 1. A column counts characters, not bytes.
struct Position {
    std::size_t line = 0;
    std::size_t column = 0;
};

/// Text that a user wrote: valid UTF-8, without a byte order mark, with `\n` as its only line end.
class Source {
  public:
    /// Throws `InputError` unless `bytes` is UTF-8. `first_line` numbers a text cut from a longer one.
    static std::shared_ptr<const Source> from_text(std::string name, std::string_view bytes,
                                                   std::size_t first_line = 1);

    /// Throws `InputError` if the file cannot be read, is too large or is not UTF-8.
    static std::shared_ptr<const Source> from_file(const std::string& path);

    static constexpr std::size_t max_file_bytes = std::size_t{64} << 20;

    const std::string& name() const { return name_; }
    std::string_view text() const { return text_; }
    Position position(std::size_t offset) const;

    /// The line that holds `offset`, without its end.
    std::string_view line_at(std::size_t offset) const;

  private:
    std::size_t line_index(std::size_t offset) const;

    std::string name_;
    std::string text_;
    std::size_t first_line_ = 1;
    std::vector<std::size_t> line_starts_;
    std::vector<std::size_t> characters_before_block_;  // or each position in one long line would cost its length
};

/// The bytes [begin, end) of a source. It has no source when the thing it describes has no place.
struct Location {
    std::shared_ptr<const Source> source;
    std::size_t begin = 0;
    std::size_t end = 0;

    explicit operator bool() const { return source != nullptr; }
    Position position() const { return source->position(begin); }
    std::string_view text() const { return source->text().substr(begin, end - begin); }
};

inline Location all_of(const std::shared_ptr<const Source>& source) { return {source, 0, source->text().size()}; }

}  // namespace lockstep
