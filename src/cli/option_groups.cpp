#include "cli/option_groups.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "cli/quantities.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::cli {

CLI::App& add_command(CLI::App& app, Options& options, const char* name, Answer (*command)(Context&),
                      const char* summary, const char* examples) {
    CLI::App& sub = *app.add_subcommand(name, summary);
    sub.callback([&options, command] { options.command = command; });
    sub.footer(fmt::format("Examples:\n{}\n\nExit status: 0 pass, 1 fail, 2 error, 3 inconclusive.", examples));
    sub.add_flag("--json", options.json, "Print one JSON object instead of text");
    add_quantity(sub, "--timeout", "TIME", options.limits.timeout, parse_time, "Stop after this long, as in 10s or 5m");
    add_quantity(sub, "--max-memory", "SIZE", options.limits.max_memory, parse_size,
                 "Stop at this much memory, as in 4G (default: most of what is free)");
    return sub;
}

void add_model(CLI::App& command, Options& options) {
    command.add_option("MODEL", options.model, "The model")->required()->type_name("");
    add_settings(command, options);
}

CLI::Option* add_seed(CLI::App& command, Options& options) {
    return command.add_option("--seed", options.seed, "Seed for random choices (default 0)")
        ->check([](const std::string& seed) { return seed.starts_with('-') ? "cannot be negative" : ""; })
        ->type_name("N");
}

CLI::Validator number_between(std::size_t least, std::size_t most) {
    const auto check = [=](const std::string& text) {
        std::size_t number = 0;
        return absl::SimpleAtoi(text, &number) && number >= least && number <= most
                   ? std::string()
                   : fmt::format("needs a number from {} to {}, not {}", least, most, in_quotes(text));
    };
    return {check, ""};
}

void add_languages(CLI::App& command, Options& options) {
    add_repeated(command, "--language", "FILE", options.languages, "A .lang file that defines a notation");
}

void add_settings(CLI::App& command, Options& options) {
    constexpr const char* group = "State machines";
    command.add_option("--semantics", options.semantics, "A preset, parameters or both, as in 'UML, queue_size = 2'")
        ->allow_extra_args(false)
        ->type_name("TEXT")
        ->group(group);
    add_repeated(command, "--set", "NAME=VALUE", options.constants, "Give a constant another value")->group(group);
    add_repeated(command, "--range", "NAME=LOW..HIGH", options.ranges, "The range of a variable in an .scxml file")
        ->group(group);
    add_languages(command, options);
}

void add_junit(CLI::App& command, Options& options) {
    command.add_option("--junit", options.junit, "Write a JUnit report, for CI")->type_name("FILE");
}

void add_reports(CLI::App& command, Options& options) {
    add_junit(command, options);
    command.add_option("--html", options.html, "Write the result with its pictures as one page")->type_name("FILE");
}

void add_max_states(CLI::App& command, Options& options) {
    add_quantity(command, "--max-states", "N", options.limits.max_states, parse_count,
                 "Stop past this many states, as in 1000 or 2M");
}

CLI::Option* add_repeated(CLI::App& command, const char* name, const char* type, std::vector<std::string>& values,
                          const std::string& help) {
    return command.add_option(name, values, help + "; may be repeated")->allow_extra_args(false)->type_name(type);
}

void add_threads(CLI::App& command, Options& options) {
    command.add_option("--threads", options.limits.threads, "Threads to use (default: one for each processor)")
        ->check(number_between(1, max_threads))
        ->type_name("N");
}

namespace {

/// `--max-states`, `--threads`, and `--engine` for the first `count` engines, which it returns.
CLI::Option* add_engines(CLI::App& command, Options& options, std::size_t count) {
    add_max_states(command, options);
    add_threads(command, options);
    std::vector<std::string> names(engine_names.begin(), engine_names.begin() + count);
    names.emplace_back("auto");
    const auto choose = [&options, names, name = command.get_name()](const std::string& engine) {
        if (std::ranges::count(engine_names, engine) > std::ranges::count(names, engine)) {
            throw InputError::in_usage(fmt::format("the engine {} is not supported by '{}'", in_quotes(engine), name),
                                       "choose " + listed(names, "or"));
        }
        const std::size_t place =
            choice_among(std::vector<std::string_view>(names.begin(), names.end()), engine, "engine");
        options.engine = place + 1 < names.size() ? std::optional(static_cast<Engine>(place)) : std::nullopt;
    };
    return command.add_option_function<std::string>("--engine", choose, "How to search: " + listed(names, "or"))
        ->type_name("NAME");
}

}  // namespace

CLI::Option* add_checkpoint(CLI::App& command, Options& options) {
    CLI::Option* const folder =
        command.add_option("--checkpoint", options.checkpoint, "Keep the work done so far in this folder")
            ->type_name("DIR");
    command.add_flag("--resume", options.resume, "Go on from what that folder holds, if anything")->needs(folder);
    return folder;
}

void add_search_options(CLI::App& command, Options& options) { add_engines(command, options, 1); }

void add_engine_choice(CLI::App& command, Options& options, Engine last, Answer (*answer)(Context&)) {
    const CLI::Option* const engine = add_engines(command, options, static_cast<std::size_t>(last) + 1);
    CLI::Option* const checkpoint = add_checkpoint(command, options);
    const auto set_interval = [&options](const std::string& text) {
        options.checkpoint_every = parse_time("--checkpoint-every", text);
    };
    command
        .add_option_function<std::string>("--checkpoint-every", set_interval,
                                          "How often to write there; 10s by default")
        ->needs(checkpoint)
        ->type_name("TIME");
    command.callback([&options, engine, answer] {
        options.command = answer;
        const auto needs = [&](Engine wanted, const char* option, bool is_given, bool suits_auto) {
            if (is_given && engine->empty() && !options.engine) {
                options.engine = wanted;
            }
            if (is_given && (options.engine ? options.engine != wanted : !suits_auto)) {
                throw InputError::in_usage(
                    fmt::format("{} needs the engine '{}'", option, name_of(wanted)),
                    suits_auto ? "leave it out, or give --engine auto" : "leave it out, or give --engine explicit");
            }
        };
        needs(Engine::explicit_, "--output", !options.output.empty(), false);
        needs(Engine::explicit_, "--save-graph", !options.save_graph.empty(), false);
        needs(Engine::explicit_, "--checkpoint", !options.checkpoint.empty(), false);
        if (engine->empty() && options.limits.max_states) {
            options.engine = Engine::explicit_;
        }
        needs(Engine::smt, "--depth", options.depth.has_value(), true);
    });
}

void add_list(CLI::App& command, const std::string& name, const char* type, const char* help,
              const std::function<void(std::string_view)>& take) {
    command.add_option(name)->description(help)->type_name(type)->take_all()->each(
        [name, take](const std::string& list) {
            for (const std::string_view item : lts::split_outside_brackets(list, ',')) {
                if (item.empty()) {
                    throw InputError::in_usage(name + " has an empty name", "separate names by single commas");
                }
                take(item);
            }
        });
}

void add_relabelling(CLI::App& command, Options& options) {
    add_list(
        command, "--rename", "OLD=NEW,...", "Respell these labels, actions or arguments",
        [&options](std::string_view item) {
            const std::vector<std::string_view> names = lts::split_outside_brackets(item, '=');
            if (names.size() != 2 || names[0].empty() || names[1].empty()) {
                throw InputError::in_usage("--rename needs OLD=NEW, not " + in_quotes(item),
                                           "for example --rename None=NONE");
            }
            if (options.relabelling.renamed.try_emplace(std::string(names[0]), names[1]).first->second != names[1]) {
                throw InputError::in_usage("--rename has two new names for " + in_quotes(names[0]), "keep one");
            }
        });
    add_list(command, "--hide", "NAME,...", "Make these actions internal",
             [&options](std::string_view name) { options.relabelling.hidden.emplace(name); });
    add_list(command, "--keep", "NAME,...", "Make all actions but these internal",
             [&options](std::string_view name) { options.relabelling.kept.emplace(name); });
}

void add_properties(CLI::App& command, Options& options) {
    command.add_option("FILE", options.property_files, "Properties, as .props or .mcf")->type_name("");
    add_repeated(command, "--property", "TEXT", options.properties, "A property, or the name of one in the model");
}

void add_outputs(CLI::App& command, Options& options) {
    add_list(command, "--outputs", "NAME,...", "For ioco: the outputs among the actions without a direction",
             [&options](std::string_view name) { options.outputs.emplace(name); });
}

CLI::Option* add_trace(CLI::App& command, Options& options) {
    CLI::Option* const trace =
        command.add_option("--trace", options.trace, "Replay this file, which has a label a line")->type_name("FILE");
    const auto keep = [&options](const std::vector<std::string>& steps) { options.steps = steps; };
    return command.add_option_function<std::vector<std::string>>("--steps", keep, "Replay these labels")
        ->excludes(trace)
        ->type_name("LABEL");
}

std::size_t choice_among(std::span<const std::string_view> names, const std::string& value, std::string_view what) {
    const auto found = std::ranges::find(names, value);
    if (found == names.end()) {
        const std::vector<std::string> all(names.begin(), names.end());
        throw InputError::in_usage(fmt::format("unknown {} {}", what, in_quotes(value)),
                                   suggestion(value, all, "choose " + listed(all, "or")));
    }
    return found - names.begin();
}

}  // namespace lockstep::cli
