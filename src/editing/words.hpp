#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <tuple>

#include "base/source.hpp"
#include "data/lexer.hpp"

namespace lockstep::editing {

/// Visits the tokens of a source in the dialect that its name tells, and passes over what belongs to none.
void for_each_token(const std::shared_ptr<const Source>& source, const std::function<void(const data::Token&)>& visit);

/// Visits the runs of letters and digits in UTF-8 text, also those in comments and quotes.
void for_each_word(std::string_view text, const std::function<void(std::string_view)>& visit);

/// The order of places: by the name of the file, and then by where they begin.
inline std::tuple<const std::string&, std::size_t> order_of(const Location& place) {
    return {place.source->name(), place.begin};
}

}  // namespace lockstep::editing
