#include "symbolic/bdd/steps.hpp"

#include <algorithm>
#include <numeric>

namespace lockstep::symbolic::bdd {

Steps::Steps(Encoding& encoding) : encoding_(encoding), relation_(encoding.relation()) {
    std::vector<bool> is_written(relation_.cells());
    for (const Step& step : relation_.steps) {
        for (const Update& update : step.updates) {
            if (step.kind == Step::Kind::command) {
                is_written[update.cell] = true;
            }
        }
    }
    std::vector<Bdd> fixed;
    for (std::size_t cell = 0; cell < relation_.cells(); ++cell) {
        if (cell >= relation_.first_pending || !is_written[cell]) {
            fixed.push_back(encoding_.has_value(cell, cell < relation_.first_pending ? relation_.initial[cell] : 0));
        }
    }
    between_commands_ = stacked(std::move(fixed));
}

const Moves& Steps::moves(const Flags* labels, const Tags& tags) {
    if (labels != nullptr && std::ranges::find(*labels, 0) == labels->end()) {
        labels = nullptr;
    }
    return known_[{labels != nullptr ? *labels : Flags(), tags}].get(encoding_, [&] {
        std::vector<Move> others;
        std::optional<Move> sending;
        for (const Step& step : relation_.steps) {
            if (step.kind == Step::Kind::failure && !can_fail_) {
                continue;
            }
            for (Move& move : moves_of(step, labels, tags)) {
                if (is_settled_) {
                    move.confine_to(encoding_.confines());
                }
                step.kind == Step::Kind::send ? sending.emplace(std::move(move)) : others.emplace_back(std::move(move));
            }
        }
        return Moves(std::move(others), std::move(sending));
    });
}

void Steps::settle(bool can_fail) {
    known_.clear();
    is_settled_ = true;
    can_fail_ = can_fail;
}

Tags Steps::exact_tags() const {
    Tags tags(relation_.signature.labels.size());
    std::iota(tags.begin(), tags.end(), 0);
    return tags;
}

const std::vector<Flags>& Steps::bits_of(const Tags& tags) {
    const auto [entry, is_new] = tag_bits_.try_emplace(tags);
    for (std::size_t bit = 0; is_new && !tags.empty() && bit < encoding_.tag_slots().size(); ++bit) {
        Flags& flags = entry->second.emplace_back(tags.size());
        std::ranges::transform(tags, flags.begin(), [&](std::uint32_t tag) { return tag >> bit & 1; });
    }
    return entry->second;
}

std::vector<Move> Steps::moves_of(const Step& step, const Flags* labels, const Tags& tags) {
    const Term is_wanted = labels != nullptr ? relation_.has_label(step, *labels) : Terms::truth;
    std::vector<Move> moves;
    const auto add = [&](std::vector<Bdd> guard) {
        guard.push_back(encoding_.of(is_wanted));
        moves.push_back(move_of(step, std::move(guard), relation_.cells(), bits_of(tags), bddtrue));
    };
    if (is_wanted == Terms::falsity) {
        return moves;
    }
    if (step.kind != Step::Kind::failure) {
        add(encoding_.parts_of(step.guard, Op::conjunction));
        return moves;
    }
    for (const Bdd& cause : clustered(encoding_.parts_of(step.guard, Op::disjunction), bddop_or)) {
        add({cause});
    }
    return moves;
}

/// What is known is not read, so that the move starts as far down as it can.
Move Steps::whole_command(const Step& step) {
    return move_of(step, encoding_.parts_of(step.guard, Op::conjunction), relation_.first_pending, {},
                   between_commands_);
}

/// With the guard in `parts`, and the updates of the first `cells` cells.
Move Steps::move_of(const Step& step, std::vector<Bdd> parts, std::size_t cells, const std::vector<Flags>& tag_bits,
                    const Bdd& known) {
    for (const std::size_t input : step.inputs) {
        parts.push_back(encoding_.in_range(input));
    }
    std::map<Slot, Bdd> values;
    for (std::size_t bit = 0; bit < tag_bits.size(); ++bit) {
        values.emplace(encoding_.tag_slots()[bit], encoding_.of(relation_.has_label(step, tag_bits[bit])));
    }
    for (const Update& update : step.updates) {
        const std::vector<Bdd> bits = update.cell < cells ? encoding_.of(update) : std::vector<Bdd>();
        for (std::size_t bit = 0; bit < bits.size(); ++bit) {
            values.emplace(encoding_.slots_of(update.cell)[bit], bits[bit]);
        }
    }
    std::vector<Slot> written;
    for (const auto& [slot, value] : values) {
        if (!same(value, bdd_ithvar(now(slot)))) {
            written.push_back(slot);
            parts.push_back(bdd_biimp(bdd_ithvar(after(slot)), value));
        }
    }
    for (Bdd& part : parts) {
        part = bdd_restrict(part, known);
    }
    return {parts, std::move(written), encoding_};
}

}  // namespace lockstep::symbolic::bdd
