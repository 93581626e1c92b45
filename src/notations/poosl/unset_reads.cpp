#include "notations/poosl/unset_reads.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::poosl {
namespace {

using Do = Instruction::Kind;

/// For each slot, whether it surely has been stored. A thread clears only locals that no other can still read, so each
/// can be followed by itself.
using Known = std::vector<std::uint8_t>;

class Flow {
  public:
    explicit Flow(Program& program) : program_(program), at_(program.points.size()), ended_(program.threads.size()) {}

    void solve() {
        Known initial(program_.slots.size() + 1);  // empty stands for a place that is not reached yet
        run(program_.start, initial);
        while (std::exchange(changed_, false)) {
            for (Id point = 0; point < at_.size(); ++point) {
                for (const Edge& edge : program_.points[point].edges) {
                    if (!at_[point].empty()) {
                        follow(edge, at_[point]);
                    }
                }
            }
        }
    }

  private:
    void follow(const Edge& edge, Known known) {
        checkpoint();
        run(edge.before, known);
        for (const Id value : edge.values) {
            if (edge.sends()) {
                read(value, known);
            } else {
                known[value] = 1;
            }
        }
        run(edge.after, known);
    }

    void meet(Known& target, const Known& known) {
        Known both = known;
        std::ranges::transform(target, known, both.begin(), std::bit_and());
        changed_ = changed_ || both != target;
        target = std::move(both);
    }

    void run(const Code& code, Known& known) {
        for (const auto& [kind, id, node] : code) {
            if (kind == Do::require || kind == Do::refute || kind == Do::evaluate) {
                read(id, known);
            } else if (kind == Do::store) {
                read(node, known);
                known[id] = 1;
            } else if (kind == Do::clear) {
                known[id] = 0;
            } else if (kind == Do::go || kind == Do::end) {
                meet((kind == Do::go ? at_ : ended_)[id], known);
            } else if (kind == Do::joined) {
                for (const Id thread : program_.points[id].threads) {
                    if (ended_[thread].empty()) {
                        return;
                    }
                    std::ranges::transform(ended_[thread], known, known.begin(), std::bit_or());
                }
            }
        }
    }

    void read(Id id, Known& known) {
        Node& node = program_.nodes[id];
        if (node.op == Op::variable) {
            node.may_be_unset = node.may_be_unset || known[node.value] == 0;
        } else if (node.op == Op::assign) {
            read(node.first + 1, known);
            known[program_.nodes[node.first].value] = 1;
        } else if (node.op == Op::if_ || node.op == Op::while_) {
            read(node.first, known);
            Known taken = known;
            read(node.first + 1, taken);
            if (node.op == Op::if_) {
                read(node.first + 2, known);
                std::ranges::transform(taken, known, known.begin(), std::bit_and());
            }
        } else {
            for (Id i = 0; i < node.count; ++i) {
                read(node.first + i, known);
            }
        }
    }

    Program& program_;
    std::vector<Known> at_;     // for each point
    std::vector<Known> ended_;  // for each thread
    bool changed_ = false;
};

}  // namespace

void mark_unset_reads(Program& program) { Flow(program).solve(); }

}  // namespace lockstep::poosl
