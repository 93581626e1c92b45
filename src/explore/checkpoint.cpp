#include "explore/checkpoint.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "base/checkpoint_folder.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "base/whole_file.hpp"

namespace lockstep::explore {

Checkpoint::Checkpoint(Plan plan, Ranks* ranks, Budget& budget)
    : plan_(std::move(plan)), ranks_(ranks != nullptr ? *ranks : alone_), manifest_{plan_.identity} {
    const std::string bytes =
        Unpacker(ranks_.gather(Packer().text(ranks_.is_first() ? claim_folder() : "").packet).front()).text();
    if (!bytes.empty()) {
        manifest_ = read_manifest(manifest_path(), bytes);
        require_same_job(manifest_.identity);
    }
    for (std::size_t run = 0; run < manifest_.runs.size(); ++run) {
        old_layers_ += manifest_.runs[run].layers;
        for (PartReader& part : parts_to_read(run)) {
            part.verify(budget);
        }
    }
    written_layers_ = old_layers_;
    require_folder(plan_.folder);
    writer_.emplace(part_path(manifest_.runs.size(), ranks_.rank()));
    manifest_.runs.emplace_back();
}

std::string Checkpoint::part_path(std::size_t run, unsigned rank) const {
    return fmt::format("{}/run-{}-rank-{}.states", plan_.folder, run, rank);
}

/// Returns the manifest's bytes, if there is one.
std::string Checkpoint::claim_folder() {
    constexpr std::size_t max_manifest_bytes = std::size_t{256} << 20;
    lock_ = lock_checkpoint_folder(plan_.folder);
    if (!std::filesystem::exists(manifest_path())) {
        return {};
    }
    if (!plan_.resume) {
        throw checkpoint_exists(plan_.folder);
    }
    std::string bytes = read_whole_file(manifest_path(), max_manifest_bytes, "it is no checkpoint");
    if (bytes.empty()) {
        throw damaged_checkpoint(manifest_path(), "the file is empty");
    }
    return bytes;
}

void Checkpoint::require_same_job(const Identity& theirs) const {
    const auto require = [&](bool is_same, const std::string& how) {
        if (!is_same) {
            throw InputError::in_file(plan_.folder, "the checkpoint was made " + how,
                                      "resume it as it was started, or choose another folder");
        }
    };
    const Identity& ours = plan_.identity;
    require(theirs.release == ours.release, "by Lockstep " + printable(theirs.release));
    require(theirs.question == ours.question, "by another command, or for other properties");
    require(theirs.model == ours.model, "from other files, or with other settings");
    require(theirs.encoding == ours.encoding, "by a build of Lockstep that packs states otherwise");
}

std::vector<PartReader> Checkpoint::parts_to_read(std::size_t run) const {
    const std::vector<Part>& parts = manifest_.runs[run].parts;
    std::vector<PartReader> readers;
    for (unsigned rank = 0; rank < parts.size(); ++rank) {
        if (rank == ranks_.rank() || parts.size() != ranks_.size()) {
            readers.emplace_back(part_path(run, rank), parts[rank]);
        }
    }
    return readers;
}

void Checkpoint::read(std::size_t layer, const std::function<void(PartReader&, bool)>& take) {
    for (; layer >= readers_end_; ++next_run_) {
        readers_ = parts_to_read(next_run_);
        readers_end_ += manifest_.runs[next_run_].layers;
    }
    for (PartReader& reader : readers_) {
        take(reader, ranks_.size() == 1 || manifest_.runs[next_run_ - 1].parts.size() == ranks_.size());
    }
}

void Checkpoint::write(std::size_t layers, Packet notes, const std::function<void(std::size_t, PartWriter&)>& put) {
    Packer report;
    try {
        for (std::size_t layer = written_layers_; layer < layers; ++layer) {
            put(layer, *writer_);
        }
        const Part part = writer_->settle();
        written_layers_ = std::max(written_layers_, layers);
        report.text("").number(written_layers_).number(part.words).number(part.checksum);
    } catch (const InputError& error) {
        writer_->roll_back();
        report.text(error.what()).text(error.diagnostics().front().file);
    }
    const std::span<const PacketView> reports = ranks_.gather(std::move(report.packet));
    try {
        if (ranks_.is_first() && layers > old_layers_) {
            record(layers, std::move(notes), reports);
        }
        is_failing_ = false;
    } catch (const InputError& error) {
        if (!std::exchange(is_failing_, true)) {
            plan_.warn({.severity = Severity::warning,
                        .file = error.diagnostics().front().file,
                        .message = error.what(),
                        .hint = "what the folder held before stays usable, and the search is not affected"});
        }
    }
    written_at_ = Budget::Clock::now();
}

void Checkpoint::record(std::size_t layers, Packet notes, std::span<const PacketView> reports) {
    Manifest::Run run{layers - old_layers_};
    for (const PacketView report : reports) {
        Unpacker in(report);
        if (std::string problem = in.text(); !problem.empty()) {
            throw InputError::in_file(in.text(), std::move(problem));
        }
        if (in.number() != layers) {
            return;  // a stop came between two layers
        }
        run.parts.push_back({in.number(), in.number()});
    }
    manifest_.notes = std::move(notes);
    manifest_.runs.back() = std::move(run);
    replace_durably(manifest_path(), to_bytes(manifest_));
}

}  // namespace lockstep::explore
