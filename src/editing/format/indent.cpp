#include "base/budget.hpp"
#include "editing/format/text.hpp"

namespace lockstep::editing::layout {
namespace {

class Indenter {
  public:
    explicit Indenter(Text& text) : text_(text) {}

    void run() {
        for (std::size_t at = 0; at < text_.tokens.size(); ++at) {
            checkpoint();
            Token& token = text_.tokens[at];
            while (frames_.back().is_item && has_ended(text_[frames_.back().token], at)) {
                frames_.pop_back();
            }
            place(token);
            line_ = token.starts_line ? token.indent : line_;
            open(at);
        }
    }

  private:
    /// An item, a bracket or a block that is under way.
    struct Frame {
        std::size_t token = nowhere;
        bool is_item = false;
        Indent outer;
        Indent inner;
        bool is_on_first_line = true;  // of a block, or of its latest part
    };

    bool has_ended(const Token& head, std::size_t at) const {
        const Token& token = text_[at];
        return at >= head.end || token.role == Role::close || (token.rank != 0 && head.rank >= token.rank) ||
               (token.role == Role::middle && head.rank != 0);
    }

    void place(Token& token) {
        Frame& frame = frames_.back();
        frame.is_on_first_line = token.starts_line ? token.role == Role::middle : frame.is_on_first_line;
        token.indent = token.comment_indent = frame.inner;
        if (token.role == Role::close || token.role == Role::middle) {
            token.indent = frame.outer;
        } else if (is_body(token)) {
            token.indent = token.comment_indent = frame.outer;
        } else if (text_[frame.token].text == "=" && token.is({"+", "|", ">"})) {
            token.indent = token.comment_indent = {frame.token};  // alternatives stand under their `=`
        }
        if (token.role == Role::close && frames_.size() > 1) {
            frames_.pop_back();
        }
    }

    /// Whether it is a brace that opens the body of the item under way.
    bool is_body(const Token& token) const {
        const Frame& frame = frames_.back();
        return token.role == Role::block && token.text == "{" && token.rank == 0 && token.end == nowhere &&
               frame.is_item && frame.inner.token == frame.outer.token;
    }

    void open(std::size_t at) {
        const Token& token = text_[at];
        Indent outer = is_body(token) ? frames_.back().outer : line_;
        if (token.rank != 0 || token.end != nowhere) {
            // Blocks that open on one line are indented once.
            const Frame& frame = frames_.back();
            const bool is_nested = !frame.is_item && text_[frame.token].role == Role::block && frame.is_on_first_line;
            outer = token.rank == 0 ? line_ : is_nested ? frame.outer : token.indent;
            frames_.push_back({at, true, outer, hanging(at, token.hang, outer)});
        }
        if (token.role == Role::bracket) {
            frames_.push_back({at, false, line_, hanging(at, 1, line_)});
        } else if (token.role == Role::block) {
            frames_.push_back({at, false, outer, outer + text_.step});
        }
    }

    Indent hanging(std::size_t at, std::size_t ahead, Indent otherwise) const {
        bool hangs = ahead > 0 && at + ahead < text_.tokens.size();
        for (std::size_t next = at + 1; hangs && next <= at + ahead; ++next) {
            hangs = !text_[next].starts_line;
        }
        return hangs ? Indent{at + ahead} : otherwise + text_.step;
    }

    Text& text_;
    std::vector<Frame> frames_{Frame{}};
    Indent line_;  // of the latest line
};

}  // namespace

void indent(Text& text) { Indenter(text).run(); }

}  // namespace lockstep::editing::layout
