#include "notations/machine/random/random_tree.hpp"

#include <fmt/core.h>

#include <array>

namespace lockstep::machine {
namespace {

class Grower {
  public:
    Grower(Chart& chart, Random& random)
        : chart_(chart),
          random_(random),
          is_flat_(chart.semantics.next_cs == Semantics::NextStates::dest),
          nestings_(random.between(0, 4)) {}

    void run() {
        chart_.states.push_back({.kind = Kind::compound});
        if (is_flat_ || random_.percent(65)) {
            add(0, operator_kind());
        } else {
            ++nestings_;
            fill(0);
        }
        chart_.link();
    }

  private:
    Kind operator_kind() {
        static constexpr std::array kinds{Kind::parallel,   Kind::parallel,    Kind::parallel, Kind::simultaneous,
                                          Kind::ordered,    Kind::independent, Kind::cascade,  Kind::interleave,
                                          Kind::alternate,  Kind::sync,        Kind::sync,     Kind::rendezvous,
                                          Kind::rendezvous, Kind::choice,      Kind::sequence, Kind::interrupt};
        const Kind kind = random_.pick(kinds);
        const bool is_refused =
            kind == Kind::rendezvous ? chart_.semantics.selects_by_document : is_flat_ && is_exclusive(kind);
        return is_refused ? Kind::parallel : kind;
    }

    bool nests(unsigned percent) {
        const bool does = nestings_ > 0 && random_.percent(percent);
        nestings_ -= does ? 1 : 0;
        return does;
    }

    void add(StateId parent, Kind kind) {
        const StateId id = chart_.states.size();
        chart_.states.push_back({.name = fmt::format("S{}", id), .kind = kind, .parent = parent});
        if (kind >= Kind::compound) {
            fill(id);
        }
    }

    void fill(StateId id) {
        const Kind kind = chart_.states[id].kind;
        const std::size_t count = random_.percent(75) ? 2 : kind != Kind::choice && random_.percent(15) ? 1 : 3;
        for (std::size_t i = 0; i < count; ++i) {
            if (kind != Kind::compound) {
                add(id, nests(45)                            ? operator_kind()
                        : random_.percent(compound_percent_) ? Kind::compound
                                                             : Kind::basic);
            } else if (!is_flat_ && nests(id == 0 ? 60 : 20)) {
                add(id, random_.percent(40) ? Kind::compound : operator_kind());
            } else {
                const bool hands_over = chart_.states[chart_.states[id].parent].kind == Kind::sequence;
                add(id, i == count - 1 && random_.percent(hands_over ? 90 : 15) ? Kind::final : Kind::basic);
            }
        }
        while (!is_flat_ && id != 0 && random_.percent(chart_.states[id].parent == 0 && id == 1 ? 15 : 25)) {
            add(id, random_.percent(50) ? Kind::shallow_history : Kind::deep_history);
        }
    }

    Chart& chart_;
    Random& random_;
    bool is_flat_;
    std::size_t nestings_;  // how many more states may have states in them, beyond the operands of an operator
    unsigned compound_percent_ = nestings_ > 2 ? 45 : 85;
};

}  // namespace

void draw_states(Chart& chart, Random& random) { Grower(chart, random).run(); }

std::string_view keyword_of(Kind kind) {
    static constexpr std::array words{"state",    "final",      "history",   "deep history", "state",       "interrupt",
                                      "sequence", "choice",     "parallel",  "simultaneous", "independent", "ordered",
                                      "cascade",  "interleave", "alternate", "sync",         "rendezvous"};
    return words.at(static_cast<std::size_t>(kind));
}

}  // namespace lockstep::machine
