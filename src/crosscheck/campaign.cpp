#include "crosscheck/campaign.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <map>
#include <variant>

#include "base/budget_use.hpp"
#include "base/child.hpp"
#include "base/machine.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "crosscheck/crosscheck.hpp"
#include "crosscheck/motion_court.hpp"
#include "crosscheck/trial.hpp"
#include "motion/language/read.hpp"
#include "notations/custom/load.hpp"

namespace lockstep::crosscheck {
namespace {

bool has_failed(const Row& row) { return row.judgement.verdict == Verdict::fail; }

std::vector<Row> judge_generator(Proceedings& court, const std::string& command, const std::string& model,
                                 Budget& budget) {
    const Scratch out;
    std::vector<std::string> words = split_command(command);
    for (std::string& word : words) {
        word = absl::StrReplaceAll(word, {{"{model}", model}, {"{out}", out.path().string()}});
    }
    Judgement broken{.verdict = Verdict::fail, .is_unusable = true};
    try {
        broken.log = run_tool(words, "", budget);
    } catch (const ToolFailure& failure) {
        broken.detail = failure.what();
        broken.log = failure.output;
        return {{"generator", "none", false, broken}};
    }
    try {
        std::vector<Row> rows = court.judge_file(out.path(), true);
        std::ranges::for_each(rows, [](Row& row) { row.name = "generator"; });
        return rows;
    } catch (const InputError& error) {
        broken.detail = error.what();
        return {{"generator", "none", false, broken}};
    }
}

class Runner {
  public:
    Runner(const CampaignPlan& plan, Budget& budget, Ranks& ranks)
        : plan_(plan),
          budget_(budget),
          ranks_(ranks),
          path_(scratch_ / ("model" + plan.notation.extension)),
          campaign_{Constructs(plan.notation)} {}

    Campaign run() {
        const std::optional<std::string> lost = until_stopped([&] { try_models(); });
        const std::optional<std::string> late = until_stopped([&] {
            // After a stop there may be gaps, and a failure beyond one counts too.
            for (auto next = waiting_.begin(); next != waiting_.end() && !campaign_.failing_model; ++next) {
                enter(next->second);
            }
        });
        if (late || campaign_.failing_model) {
            campaign_.stopped = late;  // a failure ends the campaign, so only a stop in shrinking it is news
        } else if (!campaign_.stopped) {
            campaign_.stopped = lost;
        }
        for (Row& row : campaign_.rows) {
            if (const std::uint64_t passes = passes_[{row.name, row.judge}]; passes > 0 && !has_failed(row)) {
                row.judgement = {Verdict::pass, "on " + counted(passes, "model")};
            }
        }
        return std::move(campaign_);
    }

  private:
    using AnyModel = std::variant<notations::Model, motion::Model>;

    /// With neither a model nor a fault, it is too large.
    struct Loading {
        std::optional<AnyModel> model;
        std::string fault;
    };

    Loading load(const std::string& text) {
        write_file(path_, text);
        try {
            Diagnostics unheard;
            if (motion::is_motion_file(path_)) {
                return {motion::read_model(Source::from_file(path_), unheard)};
            }
            return {plan_.notation.language ? load_if_small() : notations::load_model(path_, budget_, unheard)};
        } catch (const InputError& error) {
            const Location& at = error.diagnostics().front().location;
            const bool is_in_rules = at && at.source->name() != path_;
            return {std::nullopt, is_in_rules
                                      ? fmt::format("{}:{}: {}", at.source->name(), at.position().line, error.what())
                                      : error.what()};
        }
    }

    std::optional<notations::Model> load_if_small() {
        Limits limits = budget_.limits();
        limits.max_states = limits.max_states.value_or(most_states_drawn);
        limits.max_memory = limits.max_memory.value_or(resident_bytes() + most_bytes_drawn);
        Budget limited(budget_, limits, {});
        std::optional<notations::Model> model;
        const std::optional<std::string> stopped = until_stopped([&] {
            const BudgetUse use(limited);
            Diagnostics unheard;
            model = custom::load(plan_.notation.language, path_, limited, unheard);
            explore::Search search(*model->semantics, limited, {}, explore::Keep::graph);
            search.finish();
            for (lts::StateId state = 0; state < search.graph().states(); ++state) {
                model->semantics->picture(search.state(state));  // which may meet a fault too
            }
        });
        budget_.poll();
        return stopped ? std::nullopt : model;
    }

    /// The model that was loaded last, for all targets or for the one with this name.
    std::vector<Row> judge(const AnyModel& any, std::string_view only = {}) {
        if (const auto* const model = std::get_if<motion::Model>(&any)) {
            MotionCourt court(*model, {.seed = plan_.seed, .skips_undecided = true}, budget_);
            is_trivial_ = model->sensors.empty();
            return judge(court, {}, only);
        }
        const auto& model = std::get<notations::Model>(any);
        Diagnostics unheard;
        const std::vector<logic::Property> properties =
            generate::with_implicit(model, notations::load_properties(model, {}, {}, unheard));
        Court court(model, path_, properties, plan_.lockstep, budget_);
        is_trivial_ = court.reference().is_stored() && court.reference().graph().transitions() < 2;
        const bool judges_rules = model.language && plan_.generator.empty();
        return judge(court, judges_rules ? std::vector{court.judge_rules()} : std::vector<Row>(), only);
    }

    std::vector<Row> judge(Proceedings& court, std::vector<Row> rows, std::string_view only) {
        if (!plan_.generator.empty()) {
            rows = judge_generator(court, plan_.generator, path_, budget_);
        }
        for (const generate::Target target : plan_.targets) {
            if (only.empty() || only == name_of(target)) {
                std::ranges::move(court.judge_target(target), std::back_inserter(rows));
            }
        }
        for (const Row& row : rows) {
            if (row.judgement.verdict == Verdict::inconclusive && std::ranges::none_of(rows, has_failed)) {
                throw Stopped(row.judgement.detail.substr(row.judgement.detail.find(' ') + 1));
            }
        }
        return rows;
    }

    Row& total_for(const Row& row) {
        const auto is_same = [&](const Row& other) { return other.name == row.name && other.judge == row.judge; };
        const auto found = std::ranges::find_if(campaign_.rows, is_same);
        return found != campaign_.rows.end() ? *found : campaign_.rows.emplace_back(row.name, row.judge, row.is_proof);
    }

    /// Each rank takes every so many models, and they tell each other what they found at ever longer intervals.
    void try_models() {
        constexpr double longest_turn = 5;
        std::uint64_t next = ranks_.rank();
        std::uint64_t end = plan_.models;
        for (double turn = 0; campaign_.drawn() < end; turn = std::min(2 * turn + 0.1, longest_turn)) {
            const double turn_end = ranks_.size() > 1 ? budget_.seconds() + turn : 0;
            Packer own;
            for (bool goes_on = true; goes_on && next < end; next += ranks_.size()) {
                const Trial trial = try_model(next);
                pack(trial, own);
                goes_on = !trial.ends_campaign() && budget_.seconds() < turn_end;
            }
            for (const PacketView packet : ranks_.gather(std::move(own.packet))) {
                for (Unpacker in(packet); !in.is_at_end();) {
                    Trial trial = unpack_trial(in);
                    end = trial.ends_campaign() ? std::min(end, trial.number) : end;
                    waiting_[trial.number] = std::move(trial);
                }
            }
            while (campaign_.drawn() < end && waiting_.contains(campaign_.drawn())) {
                enter(waiting_.extract(campaign_.drawn()).mapped());
            }
        }
    }

    notations::RandomModel draw(std::uint64_t number) const {
        Random random(plan_.seed + number);
        return plan_.notation.draw(random);
    }

    Trial try_model(std::uint64_t number) {
        Trial trial{number};
        const std::optional<std::string> stopped = until_stopped([&] {
            budget_.poll([&] { return "crosschecking, " + counted(campaign_.models, "model"); });
            const notations::RandomModel drawn = draw(number);
            const Loading loading = load(drawn.text);
            if (!loading.model && plan_.notation.language) {
                trial = {number, loading.fault.empty() ? Trial::End::too_large : Trial::End::faulty, loading.fault};
                return;
            }
            const AnyModel& model = loading.model.value();
            trial.rows = judge(model);
            trial.is_trivial = is_trivial_;
            trial.constructs = campaign_.constructs.of(drawn, std::get_if<notations::Model>(&model));
        });
        return stopped ? Trial{number, Trial::End::stopped, *stopped} : trial;
    }

    void enter(const Trial& trial) {
        const std::uint64_t seed = plan_.seed + trial.number;
        if (trial.end == Trial::End::stopped) {
            campaign_.stopped = campaign_.stopped.value_or(trial.cause);
            return;
        }
        if (trial.end != Trial::End::judged) {
            ++(trial.end == Trial::End::too_large ? campaign_.too_large : campaign_.faulty);
            if (campaign_.first_fault.empty() && trial.end == Trial::End::faulty) {
                campaign_.first_fault = fmt::format("{}, on the model of seed {}", trial.cause, seed);
                campaign_.faulty_model = draw(trial.number).text;
            }
            return;
        }
        campaign_.constructs.add(trial.constructs);
        ++campaign_.models;
        campaign_.non_trivial += trial.is_trivial ? 0 : 1;
        for (const Row& row : trial.rows) {
            Row& total = total_for(row);
            total.seconds += row.seconds;
            total.judgement = row.judgement;
            passes_[{row.name, row.judge}] += row.judgement.verdict == Verdict::pass ? 1 : 0;
        }
        if (const Row* const failed = trial.failure()) {
            const notations::RandomModel drawn = draw(trial.number);
            campaign_.failing_seed = seed;
            std::string& text = campaign_.failing_model.emplace(drawn.text);
            if (ranks_.is_first()) {
                shrink(drawn, text, total_for(*failed));
            }
        }
    }

    /// Keeps both up to date, so that they still fit if a limit comes. A failure must stay of its kind.
    void shrink(const notations::RandomModel& drawn, std::string& text, Row& failed) {
        const auto is_alike = [&](const Row& row) {
            return has_failed(row) && row.judge == failed.judge &&
                   row.judgement.is_unusable == failed.judgement.is_unusable;
        };
        std::vector<notations::RandomModel> candidates = drawn.simplified();
        for (std::size_t next = 0, tried = 0; tried < candidates.size(); ++tried, ++next) {
            budget_.poll([&] { return "shrinking a model of " + counted(text.size(), "byte"); });
            const notations::RandomModel& candidate = candidates[next %= candidates.size()];
            const std::optional<AnyModel> model =
                candidate.text.size() < text.size() ? load(candidate.text).model : std::nullopt;
            const std::vector<Row> rows = model ? judge(*model, failed.name) : std::vector<Row>();
            if (const auto again = std::ranges::find_if(rows, is_alike); again != rows.end()) {
                failed.judgement = again->judgement;
                text = candidate.text;
                candidates = candidate.simplified();
                --next;  // another candidate has taken its place
                tried = SIZE_MAX;
            }
        }
    }

    const CampaignPlan& plan_;
    Budget& budget_;
    Ranks& ranks_;
    std::map<std::uint64_t, Trial> waiting_;  // for those with lower numbers
    Scratch scratch_;
    std::string path_;
    Campaign campaign_;
    bool is_trivial_ = false;                                              // the model that was judged last
    std::map<std::pair<std::string, std::string>, std::uint64_t> passes_;  // for each artifact and judge
};

}  // namespace

Campaign run_campaign(const CampaignPlan& plan, Budget& budget, Ranks* ranks) {
    Ranks alone;
    return Runner(plan, budget, ranks != nullptr ? *ranks : alone).run();
}

}  // namespace lockstep::crosscheck
