#include "engines/jobs.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "logic/mcf/syntax.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::engines {
namespace {

using kernel::Detail;
using kernel::Interest;
using Kind = logic::Property::Kind;

void add_reads(const data::Expr& expr, Interest& interest) {
    data::for_each_variable(expr, [&](const data::Expr& read) { interest.variables.push_back(read.value); });
}

void add_reads(const logic::temporal::Formula& formula, Interest& interest) {
    add_reads(formula.expr, interest);
    if (formula.action.arguments || formula.action.is_text) {
        interest.detail = Detail::labels;
    }
    for (const logic::temporal::Formula& operand : formula.operands) {
        add_reads(operand, interest);
    }
}

void add_reads(const logic::mcf::Node& node, Interest& interest) {
    if (node.kind == logic::mcf::Kind::variable) {
        interest.variables.push_back(node.index);
    }
    for (const logic::mcf::Node& operand : node.operands) {
        add_reads(operand, interest);
    }
}

Interest interest_of(const logic::Property& property, const Subject& subject) {
    Interest interest;
    if (property.kind == Kind::always || property.kind == Kind::reachable) {
        add_reads(property.condition, interest);
        return interest;
    }
    const bool is_relabelled = !subject.relabelling.empty();
    interest.detail = property.mcf || (property.temporal && is_relabelled) ? Detail::labels : Detail::steps;

    // Whether an input changes anything decides deadlock, and also whether it is a step once it is hidden.
    if (subject.kernel->traits.ignores_inputs && (property.kind == Kind::no_deadlock || is_relabelled)) {
        interest.variables.resize(subject.kernel->variables.size());
        std::iota(interest.variables.begin(), interest.variables.end(), 0);
    } else if (property.mcf) {
        add_reads(property.mcf->formula, interest);
    } else if (property.temporal) {
        add_reads(property.temporal->formula, interest);
        for (const logic::temporal::Fairness& pair : property.temporal->fairness) {
            add_reads(pair.request, interest);
            add_reads(pair.response, interest);
        }
    }
    return interest;
}

logic::Dropped dropped_by(const kernel::Slice& slice, const kernel::Model& whole) {
    logic::Dropped dropped;
    for (std::size_t i = 0; i < whole.variables.size() - whole.hidden; ++i) {
        if (slice.drops[i]) {
            dropped.variables.push_back(whole.variables[i].name);
        }
    }
    std::set<std::string> seen;
    for (const kernel::Command& command : slice.model->commands) {
        seen.insert(whole.actions[command.action].name);
    }
    for (const kernel::Command& command : whole.commands) {
        if (seen.insert(whole.actions[command.action].name).second) {
            dropped.actions.push_back(whole.actions[command.action].name);
        }
    }
    return dropped;
}

/// How large a slice may become by serving more questions, since one search is cheaper than several alike.
std::size_t room_for(std::size_t bits) { return bits + std::max<std::size_t>(2, bits / 4); }

/// Dropping a few bits of many saves little, and loses the count of states and the warnings about what is never used.
bool is_nearly_whole(std::size_t bits, std::size_t all) { return all - bits < std::min<std::size_t>(4, all / 8); }

}  // namespace

std::vector<logic::Property> Job::asked() const {
    std::vector<logic::Property> all(questions.size());
    std::ranges::transform(questions, all.begin(), &Question::asked);
    return all;
}

Job whole_job(const Subject& subject, std::vector<Question> questions) {
    return {kernel::unsliced(subject.kernel), nullptr, std::move(questions)};
}

std::vector<Job> plan_jobs(const Subject& subject, std::vector<Question> questions) {
    const kernel::Slicer slicer(subject.kernel);
    std::vector<Interest> interests;
    std::vector<std::pair<std::size_t, std::size_t>> order;  // the bits of a question's own slice, and its place
    interests.reserve(questions.size());
    order.reserve(questions.size());
    for (const Question& question : questions) {
        order.emplace_back(slicer.bits(interests.emplace_back(interest_of(question.asked, subject))), order.size());
    }
    std::ranges::sort(order);

    struct Group {
        Interest interest;
        std::size_t room;
        std::vector<Question> questions;
    };
    std::vector<Group> groups;
    for (const auto& [bits, place] : order) {
        const auto has_room = [&, bits = bits, place = place](const Group& group) {
            Interest both = group.interest;
            both.add(interests[place]);
            return bits <= group.room && slicer.bits(both) <= group.room;
        };
        const auto found = std::ranges::find_if(groups, has_room);
        Group& group = found != groups.end() ? *found : groups.emplace_back(Group{.room = room_for(bits)});
        group.interest.add(interests[place]);
        group.questions.push_back(std::move(questions[place]));
    }

    std::vector<Job> jobs;
    jobs.reserve(groups.size());
    for (Group& group : groups) {
        Job& job = jobs.emplace_back(whole_job(subject, std::move(group.questions)));
        if (!is_nearly_whole(slicer.bits(group.interest), slicer.bits())) {
            job.slice = slicer.slice(group.interest);
        }
        if (job.slice.model != subject.kernel) {
            logic::Dropped dropped = dropped_by(job.slice, *subject.kernel);
            dropped.bits = slicer.bits();
            dropped.kept_bits = slicer.bits(group.interest);
            job.dropped = std::make_shared<const logic::Dropped>(std::move(dropped));
        }
    }
    return jobs;
}

}  // namespace lockstep::engines
