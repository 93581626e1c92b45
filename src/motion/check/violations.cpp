#include "motion/check/violations.hpp"

#include <algorithm>

namespace lockstep::motion {
namespace {

Formula divides_by_zero(std::size_t number, Moment& now) {
    Formulas& f = now.formulas();
    const Limit& limit = now.model().limits[number];
    const Restriction& restriction = now.model().restrictions[limit.restriction];
    const Formula in_deactivation =
        restriction.deactivation ? f.all({f.negation(now.switches_on(limit.restriction)),
                                          now.was_active(limit.restriction), now.undefined(*restriction.deactivation)})
                                 : Formulas::no;
    return f.any({now.undefined(restriction.activation), in_deactivation,
                  f.all({now.applies(number), now.undefined(limit.value)})});
}

}  // namespace

Closer::Closer(Moment& now, std::size_t sensor)
    : amount(now.formulas().real("closer by")),
      moment(
          now.dependencies(), now.formulas(),
          [&now, by = amount, &pair = now.dependencies().pair_of(sensor)](std::size_t other) {
              return std::ranges::count(pair, other) > 0 ? now.formulas().subtract(now.reading(other), by)
                                                         : now.reading(other);
          },
          [&now](std::size_t restriction) { return now.was_active(restriction); }) {}

Formula Closer::possible(const Slice& slice) {
    Formulas& f = moment.formulas();
    return f.all({f.less(f.number(0), amount), moment.possible(slice)});
}

Formula is_to_blame(Pattern pattern, std::size_t limit, const Numbers& rivals, Moment& now, Closer* closer) {
    if (pattern == Pattern::defined) {
        return divides_by_zero(limit, now);
    }
    Formulas& f = now.formulas();
    const Formula value = now.limit(limit);
    const Formula is_negative = f.less(value, f.number(0));
    const Formula is_wrong =
        pattern == Pattern::absolute_range   ? is_negative
        : pattern == Pattern::relative_range ? f.any({is_negative, f.less(f.number(1), value)})
        : pattern == Pattern::deadlock
            ? f.less_equal(value, f.number(0))
            : f.negation(closer->moment.some_below(rivals, now.model().limits[limit].kind, value, true));
    return f.all({is_wrong, now.is_least(limit, rivals)});
}

bool concerns(Pattern pattern, Kind kind) {
    return pattern != (kind == Kind::absolute ? Pattern::relative_range : Pattern::absolute_range);
}

Numbers pairs_read_by(std::size_t limit, const Dependencies& dependencies) {
    Numbers pairs;
    for (const std::size_t sensor : dependencies.read_for(limit)) {
        if (!dependencies.pair_of(sensor).empty()) {
            pairs.push_back(dependencies.pair_of(sensor).front());
        }
    }
    return as_set(std::move(pairs));
}

Moment with_choice(Moment& now, const Moment::Leaves& choice) {
    return {now.dependencies(), now.formulas(),
            [&now, choice](std::size_t sensor) {
                return now.model().is_user_dependent(sensor) ? choice(sensor) : now.reading(sensor);
            },
            [&now](std::size_t restriction) { return now.was_active(restriction); }};
}

Formula stops(Moment& moment, const Numbers& limits) {
    Formulas& f = moment.formulas();
    return f.any({moment.some_below(limits, Kind::absolute, f.number(0), true),
                  moment.some_below(limits, Kind::relative, f.number(0), true)});
}

}  // namespace lockstep::motion
