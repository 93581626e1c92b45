#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <utility>
#include <vector>

#include "notations/custom/text/tables.hpp"

namespace lockstep::custom::text {

/// Earley's recogniser, which keeps every way in which it came to each entry.
///
/// It looks one token ahead, steps over empty phrases as Aycock and Horspool do, and leaps up chains of right recursion
/// as Leo does. Rules that have taken no token yet are not entered: sets that predict the same share one list of them.
class Chart {
  public:
    using Id = std::uint32_t;
    static constexpr Id none = std::numeric_limits<Id>::max();

    /// The steps that a text may take, and those that each of its tokens adds.
    static constexpr std::uint64_t free_steps = 20'000'000;
    static constexpr std::uint64_t steps_per_token = 500;

    /// Thrown past them. The entries stay valid.
    struct Exhausted {};

    /// How an entry came about: from the one whose dot is a symbol earlier, and what that symbol stands for, which is a
    /// token or an entry at the end of its rule.
    struct Link {
        Id before = none;
        Id part = none;
    };

    /// The entry whose number is that of a dot stands for its rule up to there without any token, wherever that is.
    struct Entry {
        std::uint32_t dot = 0;
        std::uint32_t origin = none;  // its first token
        Link link;
    };

    explicit Chart(const Tables& tables);

    /// Takes the next token, if some text goes on with it.
    bool take(Terminal terminal);

    /// Forgets all but the first tokens.
    void rewind(std::size_t count);
    std::size_t taken() const { return sets_.size() - 1; }

    /// The dots that the tokens so far lead to, in rules that have taken some, and the terminals that may come next.
    std::pair<std::vector<std::uint32_t>, TerminalSet> expectations();

    /// Once the end is taken: the entry for the whole text before it.
    Id root() const { return scanned_.back().entry; }

    const Tables& tables() const { return tables_; }
    const Entry& operator[](Id entry) const { return entries_[entry]; }
    std::size_t size() const { return entries_.size(); }

    /// The first way to an entry whose dot is not at the start. These never form a cycle. No token may be taken after
    /// this or `other_links`.
    Link link(Id entry);
    std::vector<Link> other_links(Id entry);
    bool has_other_links() const { return !others_.empty(); }

    /// The entries that end before the last token taken, of which there must be one.
    std::vector<Id> last_entries() const;

  private:
    /// A rule under way, whether it has an entry of its own or is predicted.
    struct Waiting {
        Id entry;
        std::uint32_t origin;
    };

    struct Prediction {
        std::vector<std::uint32_t> before_choices;  // dots
        std::vector<std::uint32_t> before_terminals;
    };

    /// What is known between two tokens.
    struct Set {
        Id first_entry = 0;
        Id last_entry = 0;
        std::uint32_t first_scanned = 0;
        const Prediction* prediction = nullptr;
    };

    using Phrase = std::pair<std::uint32_t, std::uint32_t>;  // an origin, and a rule

    void link_empty_phrases();
    void fill_set(Terminal next);
    void advance(Waiting waiting, Link link);
    void complete(Id entry);
    void find_waiting(Phrase phrase);
    bool has_one_way_up() const;
    Waiting top_of_chain(Phrase phrase);
    const Prediction& predict();
    Link unfold(Id entry, Link link);
    void spend(std::size_t steps);
    std::uint32_t dot_of(Waiting waiting) const { return entries_[waiting.entry].dot; }
    Phrase phrase_of(Waiting waiting) const { return {waiting.origin, tables_.dots[dot_of(waiting)].rule}; }

    const Tables& tables_;
    std::vector<Entry> entries_;
    absl::flat_hash_map<Id, std::vector<Link>> others_;
    std::vector<Set> sets_;         // the last is not filled yet
    std::vector<Waiting> scanned_;  // for each set, what took the token before it
    std::deque<Prediction> predictions_;
    absl::flat_hash_map<std::vector<std::uint32_t>, const Prediction*> predicted_;
    absl::flat_hash_map<Phrase, Waiting> tops_;
    std::vector<std::pair<Phrase, std::size_t>> top_log_;  // with the tokens taken when each was found
    std::uint64_t steps_ = 0;
    std::size_t most_taken_ = 0;

    // Of the set that is being filled.
    Terminal next_ = terminal::any;
    absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, Id> entered_;
    std::vector<std::uint32_t> wanted_;
    std::vector<Waiting> waiting_;
    std::vector<Phrase> chain_;
};

}  // namespace lockstep::custom::text
