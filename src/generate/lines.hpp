#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

namespace lockstep::generate {

/// Indented text.
class Lines {
  public:
    template <class... Arguments>
    void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        put(fmt::format(format, std::forward<Arguments>(arguments)...));
    }

    /// Adds a line, and indents those after it.
    template <class... Arguments>
    void open(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        add(format, std::forward<Arguments>(arguments)...);
        ++depth_;
    }

    /// Ends the indentation, with a last line unless that is empty.
    void close(std::string_view line = {}) {
        --depth_;
        if (!line.empty()) {
            put(line);
        }
    }

    void between(std::string_view line) {
        close(line);
        ++depth_;
    }

    void put(std::string_view line) { text_.append(4 * depth_, ' ').append(line) += '\n'; }
    void blank() { text_ += '\n'; }
    std::string take() { return std::exchange(text_, {}); }

  private:
    std::string text_;
    std::size_t depth_ = 0;
};

}  // namespace lockstep::generate
