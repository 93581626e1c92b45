#include "base/source.hpp"

#include <absl/strings/str_replace.h>
#include <utf8.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "base/whole_file.hpp"

namespace lockstep {
namespace {

constexpr std::size_t source_block_bytes = 256;

}  // namespace

std::shared_ptr<const Source> Source::from_text(std::string name, std::string_view bytes, std::size_t first_line) {
    auto source = std::make_shared<Source>();
    source->name_ = std::move(name);
    source->first_line_ = first_line;
    source->text_ = without_byte_order_mark(bytes);
    absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &source->text_);

    const std::size_t invalid = utf8::find_invalid(source->text_);
    if (invalid != std::string::npos) {
        source->text_ = utf8::replace_invalid(source->text_);
    }
    const std::string_view text = source->text_;
    source->line_starts_.push_back(0);
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
        source->line_starts_.push_back(end + 1);
    }
    for (std::size_t start = 0, characters = 0; start <= text.size(); start += source_block_bytes) {
        source->characters_before_block_.push_back(characters);
        characters += count_characters(text.substr(start, source_block_bytes));
    }
    if (invalid != std::string::npos) {
        throw InputError({source, invalid, invalid + 1}, "this text is not UTF-8",
                         "save it with the encoding UTF-8; it may be in UTF-16 or a Windows code page now");
    }
    return source;
}

std::shared_ptr<const Source> Source::from_file(const std::string& path) {
    return from_text(path, read_whole_file(path));
}

std::size_t Source::line_index(std::size_t offset) const {
    return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1;
}

Position Source::position(std::size_t offset) const {
    const std::size_t index = line_index(offset);
    const auto characters_before = [&](std::size_t at) {
        const std::size_t block = at / source_block_bytes;
        return characters_before_block_[block] +
               count_characters(text().substr(block * source_block_bytes, at % source_block_bytes));
    };
    return {index + first_line_,
            characters_before(std::min(offset, text_.size())) - characters_before(line_starts_[index]) + 1};
}

std::string_view Source::line_at(std::size_t offset) const {
    const std::string_view rest = text().substr(line_starts_[line_index(offset)]);
    return rest.substr(0, rest.find('\n'));
}

}  // namespace lockstep
