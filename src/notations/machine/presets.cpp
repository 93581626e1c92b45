#include "notations/machine/presets.hpp"

#include <array>

namespace lockstep::machine {
namespace {

constexpr std::string_view base = R"(
    reset_CS = CS          next_CS = resumed
    reset_CSa = {}         next_CSa = {}
    reset_IE = {}          next_IE = {}
    reset_IEa = {}         next_IEa = {}
    reset_Ia = {}          next_Ia = {}
    reset_AV = AV + I      next_AV = AV + asn(AV)
    reset_AVa = none       next_AVa = AVa
    reset_O = {}           next_O = O ++ gen
    sensed = IE + Ia
    en_states = src in CS
    en_events = pos in sensed and neg & sensed == {}
    en_cond = cond(AV)
    macro = stable
    pri = number
    resolve = any
    regions = simultaneous
    selection = operators
    eventless_first = false
    unheard = keep
    unused_input = accept
    inputs = one
    spontaneous = false
    outputs = each_step
    queues = shared
    queue_size = 8
    completion = condition
    matching = exact
)";

constexpr std::string_view harel = R"(
    reset_CSa = CS         next_CSa = CSa - moved
    en_states = src in CSa
    next_IE = IE + gen
    reset_Ia = I           next_Ia = Ia
    next_AV = AV + asn(AVa)
    reset_AVa = AV + I
    en_cond = cond(AVa)
    next_O = O + gen
    outputs = when_stable
    regions = independent
    spontaneous = true
)";

constexpr std::string_view statemate = R"(
    next_IE = gen
    reset_Ia = I
    next_O = gen
    pri = [number, -rank(scope)]
)";

constexpr std::string_view rsml = R"(
    next_IE = gen & internal
    reset_Ia = I
    next_O = O + (gen & output)
    outputs = when_stable
)";

constexpr std::string_view uml = R"(
    reset_IE = IE ++ I
    next_IE = (if pos == {} then IE else tail(IE)) ++ (gen & internal)
    sensed = head(IE)
    next_AV = AV + run(AV)
    pri = [number, rank(src)]
    eventless_first = true
    unheard = drop
)";

constexpr std::string_view scxml = R"(
    next_IE = (if pos == {} then IE else tail(IE)) ++ (raised & internal)
    reset_Ia = Ia ++ I
    next_Ia = (if pos != {} and IE == {} then tail(Ia) else Ia) ++ (sent & internal)
    sensed = if IE != {} then head(IE) else head(Ia)
    next_AV = AV + run(AV)
    pri = [rank(src), number]
    resolve = last
    regions = ordered
    selection = document
    eventless_first = true
    unheard = drop
    queue_size = 16
    completion = event
    matching = prefix
)";

// CCS and LOTOS differ in their operators, and not in their steps.
constexpr std::string_view process_algebra = R"(
    reset_Ia = I
    en_events = pos == sensed
    next_AV = AV + run(AV)
    macro = simple
    regions = interleave
    unused_input = refuse
    spontaneous = true
)";

constexpr std::string_view csp = R"(
    reset_Ia = I           next_Ia = Ia + gen
    en_events = pos == sensed
    next_AV = AV + run(AV)
    macro = simple
    regions = interleave
    unused_input = refuse
    spontaneous = true
)";

constexpr std::string_view bts = R"(
    en_events = true
    macro = nondiligent
    regions = interleave
    unused_input = refuse
    spontaneous = true
)";

constexpr std::string_view sdl = R"(
    reset_Ia = Ia ++ I
    next_Ia = (if pos == {} then Ia else tail(Ia)) ++ (gen & internal)
    sensed = head(Ia)
    next_AV = AV + run(AV)
    unheard = drop
    queues = per_process
)";

constexpr std::string_view scr = R"(
    reset_CSa = CS         next_CSa = CSa - moved
    en_states = src in CSa
    reset_Ia = I           next_Ia = Ia
    reset_AVa = AV
    next_O = O + gen
    outputs = when_stable
    regions = cascade
)";

constexpr auto all = std::to_array<Preset>({
    {"Harel", harel},
    {"STATEMATE", statemate},
    {"RSML", rsml},
    {"UML", uml},
    {"SCXML", scxml},
    {"CCS", process_algebra},
    {"CSP", csp},
    {"LOTOS", process_algebra},
    {"BTS", bts},
    {"SDL", sdl},
    {"SCR", scr},
});

}  // namespace

std::string_view base_parameters() { return base; }

std::span<const Preset> presets() { return all; }

}  // namespace lockstep::machine
