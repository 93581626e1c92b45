#include "notations/machine/random/simplify.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string_view>

namespace lockstep::machine {
namespace {

/// The bytes [begin, end).
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

class Simplifier {
  public:
    explicit Simplifier(const std::string& text) : text_(text) {}

    std::vector<std::string> run() {
        cut_lines();
        cut_brackets();
        std::ranges::sort(all_, {},
                          [](const std::string& text) { return std::pair(text.size(), std::string_view(text)); });
        all_.erase(std::ranges::unique(all_).begin(), all_.end());
        return std::move(all_);
    }

  private:
    std::string_view at(Span span) const { return std::string_view(text_).substr(span.begin, span.end - span.begin); }

    void replace(Span span, std::string_view by) {
        if (by.size() < span.end - span.begin) {
            all_.push_back(std::string(text_).replace(span.begin, span.end - span.begin, by));
        }
    }

    /// A line goes alone. A block goes whole, or loses its first and last lines.
    void cut_lines() {
        std::vector<Span> open;
        for (Span line; line.end < text_.size();) {
            line = {line.end, std::min(text_.find('\n', line.end), text_.size() - 1) + 1};
            const std::string_view words = at(line).substr(std::min(at(line).find_first_not_of(' '), at(line).size()));
            const bool closes = words.starts_with('}') && !open.empty();
            const bool opens = words.ends_with("{\n");
            if (opens && !closes) {
                open.push_back(line);
            } else if (closes && !opens) {
                replace({open.back().begin, line.end}, "");
                replace({open.back().begin, line.end}, at({open.back().end, line.begin}));
                replace({open.back().end - 2, line.end}, "\n");
                open.pop_back();
            } else if (!closes) {
                replace(line, "");
            }
        }
    }

    /// A bracket or a call goes, or gives way to a constant or to a bracket in it.
    void cut_brackets() {
        std::vector<std::size_t> open;
        std::vector<Span> closed;
        for (std::size_t i = 0; i < text_.size(); ++i) {
            if (text_[i] == '(' || text_[i] == '[') {
                open.push_back(i);
            } else if ((text_[i] == ')' || text_[i] == ']') && !open.empty()) {
                Span span{open.back(), i + 1};
                open.pop_back();
                replace(span, "");
                while (span.begin > 0 && absl::ascii_isalnum(text_[span.begin - 1])) {
                    --span.begin;
                }
                for (const char* constant : {"0", "1", "true", "false"}) {
                    replace(span, constant);
                }
                for (; !closed.empty() && closed.back().begin > span.begin; closed.pop_back()) {
                    replace(span, at(closed.back()));
                }
                closed.push_back(span);
            }
        }
    }

    const std::string& text_;
    std::vector<std::string> all_;
};

}  // namespace

std::vector<std::string> simplified(const std::string& text) { return Simplifier(text).run(); }

}  // namespace lockstep::machine
