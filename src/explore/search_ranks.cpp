// A search on several ranks. Each stores and expands the states that it owns. A layer takes rounds: in each a rank
// expands some batches, sends all successors to their owners, and stores those that it receives.

#include <algorithm>
#include <array>

#include "base/ranks.hpp"
#include "explore/search_worker.hpp"

namespace lockstep::explore {
namespace {

/// A round should be long enough to even out the ranks' delays, and short enough that its successors stay in the cache.
/// Each message should be worth its latency.
constexpr std::size_t words_a_thread = std::size_t{1} << 18;
constexpr std::size_t words_a_message = std::size_t{1} << 13;

/// What is stored in one go.
constexpr std::size_t states_a_lot = 2048;

/// It ends each message of a round.
enum Trailer : std::uint8_t { has_more, states_so_far, transitions_so_far, trailer_size };

}  // namespace

/// Returns a message for each rank.
std::vector<PacketView> Search::post_round(std::size_t& next_batch, bool storing) {
    const std::size_t batches = batches_in(expanded_layers());
    const std::size_t count = std::min(batches - next_batch, batches_a_round_ * team_.size());
    const std::uint64_t transitions_before = own_transitions();
    team_.for_each(count, [&](unsigned member, std::size_t i) {
        visit(worker(member), next_batch + i, [&](Worker& mine) {
            if (storing) {
                mine.outbox.post(mine.steps.targets());
            }
            return true;
        });
    });
    next_batch += count;

    const unsigned ranks = venue_.ranks->size();
    if (next_batch < batches) {
        const std::size_t words_a_batch = (own_transitions() - transitions_before) * width_ / count + 1;
        const std::size_t wanted = std::max(words_a_thread, words_a_message * ranks / team_.size());
        batches_a_round_ = std::clamp<std::size_t>(wanted / words_a_batch, 1, 2 * batches_a_round_);
    }
    const std::array<Word, trailer_size> trailer{next_batch < batches ? 1U : 0U, store_.size(), own_transitions()};
    Outbox& all = worker(0).outbox;
    std::vector<PacketView> messages(ranks);
    for (unsigned rank = 0; rank < ranks; ++rank) {
        for (const auto& member : std::span(workers_).subspan(1)) {
            all.append(rank, member ? member->outbox.words_for(rank) : PacketView());
        }
        all.append(rank, trailer);
        messages[rank] = all.words_for(rank);
    }
    return messages;
}

std::optional<std::string> Search::expand_layer_on_ranks() {
    std::optional<std::string> stopped;
    std::size_t next_batch = 0;
    batches_a_round_ = std::min<std::size_t>(batches_a_round_, 8);  // this layer's states may have far more steps
    for (bool is_last = false; !is_last;) {
        budget_.poll();
        const std::span<const PacketView> received =
            venue_.ranks->exchange(post_round(next_batch, has_room_for_more()));
        std::vector<PacketView> lots;
        std::uint64_t fullest = 0;
        is_last = true;
        elsewhere_ = {};
        for (unsigned rank = 0; rank < received.size(); ++rank) {
            const PacketView trailer = received[rank].last(trailer_size);
            is_last = is_last && trailer[has_more] == 0;
            fullest = std::max(fullest, trailer[states_so_far]);
            count_elsewhere(rank, {trailer[states_so_far], trailer[transitions_so_far]});
            for (PacketView rest = received[rank].first(received[rank].size() - trailer_size); !rest.empty();) {
                lots.push_back(rest.first(std::min(rest.size(), states_a_lot * width_)));
                rest = rest.subspan(lots.back().size());
            }
        }
        // All grow in the same round, and a little early, or each would wait while the others do.
        if (!stopped && fullest > store_.capacity() / 64 * 63) {
            stopped = until_stopped([&] { store_.grow(team_, budget_); });
        }
        with_room(lots.size(), stopped,
                  [&](Worker& mine, std::size_t i) { return stopped || store_.insert(lots[i], mine.insertion); });
        for (const auto& member : workers_) {
            if (member) {
                member->outbox.clear();
            }
        }
    }
    return stopped;
}

void Search::count_elsewhere(unsigned rank, Size size) {
    if (rank != venue_.ranks->rank()) {
        elsewhere_.states += size.states;
        elsewhere_.transitions += size.transitions;
    }
}

void Search::compare_notes(std::optional<std::string>& stopped, bool& saves) {
    Packer out;
    out.number(store_.size()).number(own_transitions()).text(stopped.value_or("")).number(saves ? 1 : 0);
    pack_usage(out);
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        out.words(take_sighted(goal));
    }
    const std::span<const PacketView> all = venue_.ranks->gather(std::move(out.packet));
    elsewhere_ = {};
    stopped.reset();
    for (unsigned rank = 0; rank < all.size(); ++rank) {
        Unpacker in(all[rank]);
        count_elsewhere(rank, {in.number(), in.number()});
        if (std::string reason = in.text(); !stopped && !reason.empty()) {
            stopped = std::move(reason);
        }
        saves = in.number() != 0 || saves;
        add_usage(in);
        for (lts::State& least : worker(0).sighted) {
            keep_least(least, in.words());
        }
    }
}

}  // namespace lockstep::explore
