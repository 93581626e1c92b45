#include "cli/placement.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/checkpoint_folder.hpp"
#include "base/checksum.hpp"
#include "base/launch.hpp"
#include "base/reading_sum.hpp"
#include "motion/language/read.hpp"
#include "notations/file_types.hpp"

namespace lockstep::cli {
namespace {

constexpr const char* states_in_table = "this notation keeps its states in a table that only one process can read";

/// Null if nothing speaks against it.
const char* obstacle_to_sharing(const Options& options) {
    if (options.command == crosscheck_command && options.random_models) {
        return nullptr;
    }
    if (options.command != check_command && options.command != explore_command) {
        return "ranks share only explore, check and crosscheck --random";
    }
    if (motion::is_motion_file(options.model) || options.depth ||
        options.engine.value_or(Engine::explicit_) != Engine::explicit_) {
        return "ranks share only the explicit engine";
    }
    if (!options.output.empty()) {
        return "a state space is written from one rank's memory";
    }
    return notations::has_plain_states(options.model, settings_of(options)) ? nullptr : states_in_table;
}

void work_alone(Context& context, const char* why) {
    std::exchange(context.ranks, nullptr)->leave();
    context.diagnostics.warning({}, "this job runs on one rank",
                                fmt::format("{}; without mpirun it gets the whole machine", why));
    context.show_warnings();
}

std::uint64_t checksum_of_model(const Options& options) {
    Packer out;
    out.number(ReadingSum::so_far());
    out.texts(options.semantics).texts(options.constants).texts(options.ranges);
    out.texts(options.relabelling.hidden).texts(options.relabelling.kept);
    for (const auto& [from, to] : options.relabelling.renamed) {
        out.text(from).text(to);
    }
    return checksum_of(out.packet);
}

std::uint64_t checksum_of_question(std::span<const logic::Property> properties, bool keeps_graph) {
    Packer out;
    out.number(keeps_graph ? 1 : 0);
    for (const logic::Property& property : properties) {
        out.text(property.text);
    }
    return checksum_of(out.packet);
}

}  // namespace

bool is_assistant() { return launch().rank != 0; }

void dismiss_idle_ranks(Context& context) {
    if (const char* const why = context.ranks != nullptr ? obstacle_to_sharing(context.options) : nullptr) {
        work_alone(context, why);
    }
}

void require_same_model(const Context& context, Packet description) {
    if (context.ranks != nullptr && !context.ranks->agree_on(std::move(description))) {
        throw InputError::in_file(context.options.model, "the ranks do not have the same model",
                                  "every machine needs the same files, and the same build of Lockstep");
    }
}

Placement::Placement(Context& context, const lts::System& system, std::span<const logic::Property> properties,
                     bool keeps_graph) {
    const Options& options = context.options;
    if (context.ranks != nullptr && keeps_graph) {
        work_alone(context, "temporal properties, and models with unknowns, need the whole graph in one place");
    }
    ranks_ = context.ranks;
    if (!has_work() || (ranks_ == nullptr && options.checkpoint.empty())) {
        return;
    }
    if (!notations::has_plain_states(options.model, settings_of(options))) {
        throw InputError::in_file(options.model, "--checkpoint is not supported for this model", states_in_table);
    }
    const explore::Identity identity{std::string(release()), checksum_of_model(options), explore::fingerprint(system),
                                     checksum_of_question(properties, keeps_graph)};
    Packer packed;
    identity.pack(packed);
    require_same_model(context, std::move(packed.packet));
    if (options.checkpoint.empty()) {
        return;
    }
    explore::Checkpoint::Plan plan{.folder = options.checkpoint, .resume = options.resume, .identity = identity};
    plan.interval = options.checkpoint_every.value_or(plan.interval);
    plan.warn = [&context](const Diagnostic& warning) {
        context.unshown.push_back(warning);
        context.show_warnings();
    };
    const std::size_t depth = checkpoint_.emplace(std::move(plan), ranks_, context.budget).layers();
    if (options.resume) {
        context.console.note(resuming_note(options.checkpoint, depth == 0 ? "" : fmt::format("depth {}", depth)));
    }
}

}  // namespace lockstep::cli
