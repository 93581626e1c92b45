#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace lockstep::xml {

/// The text of an XML file, in the encoding that its byte order mark or its declaration names. Throws `InputError`.
std::shared_ptr<const Source> decoded_file(const std::string& path, std::size_t max_bytes);

/// Throws `InputError` at a character or a reference that XML does not have, which pugixml would let through.
void check_characters(const std::shared_ptr<const Source>& source);

/// Whether this is UTF-8 with only such characters as XML 1.0 has.
bool can_hold(std::string_view text);

/// Whether an element or an attribute without a prefix can have this name.
bool is_name(std::string_view text);

/// Appends text that can stand in an element or between double quotes.
void append_escaped(std::string& out, std::string_view text);

}  // namespace lockstep::xml
