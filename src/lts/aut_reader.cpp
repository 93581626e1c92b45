#include "lts/aut_reader.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/input_file.hpp"
#include "base/team.hpp"
#include "base/text.hpp"
#include "lts/aut_syntax.hpp"
#include "lts/trace.hpp"
#include "lts/transition_list.hpp"

namespace lockstep::lts {
namespace {

using aut::is_blank;
using aut::is_digit;

struct Transition {
    StateId source;
    std::uint32_t spelling;
    StateId target;
};

/// The spellings of labels that one thread has met. Each is parsed once, however often it occurs.
class alignas(64) Spellings {
  public:
    static constexpr std::uint32_t invalid = UINT32_MAX;

    std::uint32_t number_of(std::string_view spelling) {
        const auto entry = numbers_.find(absl::string_view(spelling.data(), spelling.size()));
        return entry != numbers_.end() ? entry->second : add(spelling);
    }

    std::size_t size() const { return numbers_.size(); }

    /// Gives the first `count` spellings their labels in the alphabet.
    void publish(std::size_t count, Alphabet& alphabet) {
        for (; ids_.size() < count; unpublished_.pop_front()) {
            ids_.push_back(alphabet.add(std::move(unpublished_.front())));
        }
    }

    LabelId label(std::uint32_t number) const { return ids_[number]; }

  private:
    std::uint32_t add(std::string_view spelling) {
        std::optional<Label> label = aut::parse_label(spelling);
        if (!label) {
            return invalid;
        }
        unpublished_.push_back(std::move(*label));
        return numbers_.emplace(spelling, numbers_.size()).first->second;
    }

    absl::flat_hash_map<std::string, std::uint32_t> numbers_;
    std::deque<Label> unpublished_;
    std::vector<LabelId> ids_;
};

/// Some whole lines of the file, and what was found in them.
struct alignas(64) Piece {
    std::string text;
    bool unfinished = false;  // the file did not end its last line

    std::vector<Transition> transitions;
    std::size_t lines = 0;               // those that were understood
    std::size_t bytes = 0;               // their length; if there is more text, it starts with a mistake
    Spellings* spellings = nullptr;      // of the thread that scanned it
    std::size_t known_spellings = 0;     // how many it had by then
    std::uint64_t first_transition = 0;  // in the whole file

    /// The line that starts at `offset`.
    std::string_view line_at(std::size_t offset) const {
        const std::string_view line = std::string_view(text).substr(offset, text.find('\n', offset) - offset);
        return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
    }
};

/// Cuts a file into pieces at line ends. It reads from front to back, so the file may be a pipe.
class Cutter {
  public:
    explicit Cutter(const std::string& path) : file_(path) {}

    bool done() const { return done_ && rest_.empty(); }

    /// Makes these lines the start of the next piece.
    void put_back(std::string_view lines) { rest_.insert(0, lines); }

    /// Gives the piece its text, which ends in `\n`. After a line that is too long, nothing more is read.
    void cut(Piece& piece) {
        constexpr std::size_t wanted_bytes = std::size_t{1} << 17;
        std::string& text = piece.text;
        text = rest_;
        rest_.clear();
        while (!done_) {
            done_ = !file_.read_more(text);
            if (!done_ && text.size() >= wanted_bytes) {
                // A `\r` at the very end may be half of a line end.
                const std::size_t end = text.find_last_of("\r\n", text.size() - (text.back() == '\r' ? 2 : 1));
                if (end != std::string::npos) {
                    rest_.assign(text, end + 1);
                    text.resize(end + 1);
                    break;
                }
                done_ = text.size() > 2 * aut::max_line_bytes;
            }
        }
        piece.unfinished = !text.ends_with('\n') && !text.ends_with('\r');
        if (!text.ends_with('\n')) {
            text += '\n';
        }
    }

  private:
    InputFile file_;
    std::string rest_;
    bool done_ = false;
};

/// Turns each `\r` that ends a line on its own into `\n`.
void unify_line_ends(std::string& text) {
    for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
        if (text[at + 1] != '\n') {
            text[at] = '\n';
        }
    }
}

const char* skip_blanks(const char* at) {
    while (is_blank(*at)) {
        ++at;
    }
    return at;
}

const char* skip_blanks_back(const char* end) {
    while (is_blank(end[-1])) {
        --end;
    }
    return end;
}

/// Moves past a number, which must be below `states`.
inline bool scan_state(const char*& at, std::uint64_t states, StateId& state) {
    const char* const begin = at;
    std::uint64_t value = 0;
    for (; is_digit(*at) && value < states; ++at) {
        value = value * 10 + (*at - '0');
    }
    state = value;
    return at != begin && value < states;
}

/// Reads the source from the front of a line and the target from its back; whatever is left between them is the
/// label. The `\n` at `end` stops each forward loop, and the first comma each backward one.
bool scan_transition(const char* at, const char* end, std::uint64_t states, Spellings& spellings, Transition& found) {
    if (*at != '(') {
        return false;
    }
    at = skip_blanks(at + 1);
    if (!scan_state(at, states, found.source)) {
        return false;
    }
    at = skip_blanks(at);
    end = skip_blanks_back(end);
    if (*at++ != ',' || end[-1] != ')') {
        return false;
    }
    end = skip_blanks_back(end - 1);
    while (is_digit(end[-1])) {
        --end;
    }
    const char* const comma = skip_blanks_back(end) - 1;
    if (!scan_state(end, states, found.target) || *comma != ',' || comma < at) {
        return false;
    }
    found.spelling = spellings.number_of({at, comma});
    return found.spelling != Spellings::invalid;
}

/// Collects the transitions of a piece up to its first mistake, or until there are `most` and another follows.
void scan(Piece& piece, std::uint64_t states, std::uint64_t most, Spellings& spellings) {
    piece.transitions.clear();
    piece.lines = 0;
    const char* line = piece.text.data();
    for (const char* const last = line + piece.text.size(); line != last; ++piece.lines) {
        const auto* const end = static_cast<const char*>(std::memchr(line, '\n', last - line));
        if (const std::size_t length = end - line;
            length > aut::max_line_bytes && length - (end[-1] == '\r' ? 1 : 0) > aut::max_line_bytes) {
            break;
        }
        if (const char* const start = skip_blanks(line); start != end) {
            Transition found{};
            if (piece.transitions.size() == most || !scan_transition(start, end, states, spellings, found)) {
                break;
            }
            piece.transitions.push_back(found);
        }
        line = end + 1;
    }
    piece.bytes = line - piece.text.data();
    piece.spellings = &spellings;
    piece.known_spellings = spellings.size();
}

/// Works in rounds. Threads take turns to read a piece and scan it on their own; then the pieces are accepted in the
/// order of the file, which is what numbers the labels and finds the first mistake.
class Reader {
  public:
    Reader(const std::string& path, Budget& budget)
        : path_(path), budget_(budget), cutter_(path), team_(budget.limits().threads), spellings_(team_.size()) {}

    Graph read() {
        read_header();
        const std::size_t most_pieces = std::min<std::size_t>(16 * std::size_t{team_.size()}, 128);
        while (!cutter_.done()) {
            pieces_.resize(std::min(2 * pieces_.size() + 1, most_pieces));  // a small file starts no threads
            read_round();
        }
        if (list_.edges.size() < header_.transitions) {
            throw InputError(header_.transitions_at,
                             fmt::format("the header declares {}, but the file has {}",
                                         counted(header_.transitions, "transition"), format_count(list_.edges.size())),
                             "the file may have been cut short; if it is whole, correct this number");
        }
        require_distinct_in_traces(list_.labels, path_);
        pieces_.clear();
        spellings_.clear();
        list_.initial = header_.initial;
        list_.states = header_.states;
        return to_graph(std::move(list_), team_, budget_);
    }

  private:
    aut::Line line_at(const Piece& piece, std::size_t offset, std::size_t number) const {
        const bool is_last = piece.text.find('\n', offset) + 1 == piece.text.size();
        return {path_, piece.line_at(offset), number, piece.unfinished && is_last};
    }

    void read_header() {
        Piece piece;
        while (!cutter_.done()) {
            budget_.poll();
            cutter_.cut(piece);
            unify_line_ends(piece.text);
            std::string_view rest = lines_ == 0 ? without_byte_order_mark(piece.text) : piece.text;
            while (!rest.empty()) {
                const std::string_view line = piece.line_at(piece.text.size() - rest.size());
                rest.remove_prefix(rest.find('\n') + 1);
                ++lines_;
                if (line.size() > aut::max_line_bytes || !std::ranges::all_of(line, is_blank)) {
                    header_ = aut::parse_header({path_, line, lines_});
                    cutter_.put_back(rest.substr(0, rest.size() - (piece.unfinished && !rest.empty() ? 1 : 0)));
                    return;
                }
            }
        }
        throw InputError(aut::Line{path_, "", 1}.location(), "the file is empty", aut::header_form);
    }

    void read_round() {
        std::mutex mutex;
        std::size_t count = 0;
        team_.for_each(pieces_.size(), [&](unsigned member, std::size_t) {
            budget_.poll([this] { return progress(); });
            std::unique_lock lock(mutex);
            if (cutter_.done()) {
                return;
            }
            Piece& piece = pieces_[count++];
            cutter_.cut(piece);
            lock.unlock();
            unify_line_ends(piece.text);
            scan(piece, header_.states, UINT64_MAX, spellings_[member]);
        });
        for (std::size_t i = 0; i < count; ++i) {
            accept(pieces_[i]);
        }
        team_.for_each(count, [&](unsigned, std::size_t i) { store(pieces_[i]); });
    }

    void accept(Piece& piece) {
        budget_.poll();
        piece.first_transition = list_.edges.size();
        if (const std::uint64_t room = header_.transitions - piece.first_transition; piece.transitions.size() > room) {
            scan(piece, header_.states, room, *piece.spellings);
            throw InputError(line_at(piece, piece.bytes, lines_ + piece.lines + 1).location(),
                             fmt::format("the header declares {}, but the file has more",
                                         counted(header_.transitions, "transition")),
                             "this is the first one too many; the header is 'des (INITIAL, TRANSITIONS, STATES)'");
        }
        lines_ += piece.lines;
        if (piece.bytes < piece.text.size()) {
            aut::refuse_transition(line_at(piece, piece.bytes, lines_ + 1), header_);
        }
        piece.spellings->publish(piece.known_spellings, list_.labels);
        list_.sources.grow(piece.first_transition + piece.transitions.size());
        list_.edges.grow(list_.sources.size());
    }

    void store(const Piece& piece) {
        StateId* source = list_.sources.data() + piece.first_transition;
        Edge* edge = list_.edges.data() + piece.first_transition;
        for (const Transition& transition : piece.transitions) {
            *source++ = transition.source;
            *edge++ = {piece.spellings->label(transition.spelling), transition.target};
        }
    }

    std::string progress() const {
        return fmt::format("reading, {} of {}", format_count(list_.edges.size()),
                           counted(header_.transitions, "transition"));
    }

    const std::string& path_;
    Budget& budget_;
    Cutter cutter_;
    Team team_;
    std::vector<Spellings> spellings_;  // for each member of the team
    std::vector<Piece> pieces_;
    aut::Header header_;
    std::size_t lines_ = 0;  // before the next piece to accept
    TransitionList list_;
};

}  // namespace

Graph read_aut(const std::string& path, Budget& budget) { return Reader(path, budget).read(); }

}  // namespace lockstep::lts
