#include "handler.h"

namespace xray {
namespace {

// The first expiry is only a warning.
constexpr int expiries_to_cut_off = 2;

constexpr unsigned bit(Condition condition) { return 1U << static_cast<unsigned>(condition); }

constexpr unsigned conditions_that_forbid(Mode mode) {
    constexpr unsigned interlocks = bit(Condition::door_open) | bit(Condition::emergency_stop);
    return mode == Mode::fluoroscopy ? interlocks : interlocks | bit(Condition::tube_hot) | bit(Condition::disk_full);
}

}  // namespace

void Handler::press_fluoroscopy(Plane plane) {
    wanted_fluoroscopy_ = plane;
    offer_fluoroscopy();
}

void Handler::release_fluoroscopy(Plane plane) {
    if (wanted_fluoroscopy_ == plane) {
        wanted_fluoroscopy_.reset();
    }
    if (beam_ == Beam{Mode::fluoroscopy, plane}) {
        beam_.reset();
    }
}

void Handler::press_high_dose(Mode mode) {
    if (++high_dose_pedals_ > 1) {
        // The pedal that came first counts, so this request is turned down.
        if (three_pedal_fault_ && mode == Mode::series) {
            high_dose_has_priority_ = false;  // The mistake: the priority belongs to the shot.
        }
        return;
    }
    high_dose_has_priority_ = true;
    beam_.reset();  // Fluoroscopy ends even if the request is refused.
    if (permits(mode)) {
        beam_ = Beam{mode, selected_plane_};
        saving_ |= mode == Mode::series;
    }
}

void Handler::release_high_dose(Mode mode) {
    high_dose_has_priority_ = --high_dose_pedals_ > 0;
    if (!is_running(mode)) {
        return;
    }
    beam_.reset();
    // After a series the monitors replay it, so fluoroscopy goes on only after a shot.
    if (mode == Mode::single_shot) {
        offer_fluoroscopy();
    }
}

void Handler::new_patient() {
    select_plane(Plane::frontal);
    reset_timer();
}

void Handler::raise(Condition condition) {
    conditions_ |= bit(condition);
    const bool has_its_space = condition == Condition::disk_full && is_running(Mode::single_shot);
    if (beam_ && (conditions_that_forbid(beam_->mode) & bit(condition)) != 0 && !has_its_space) {
        beam_.reset();
    }
}

void Handler::clear(Condition condition) { conditions_ &= ~bit(condition); }

void Handler::timer_expired() {
    if (++expiries_ >= expiries_to_cut_off) {
        beam_.reset();
    }
}

bool Handler::permits(Mode mode) const {
    if ((conditions_ & conditions_that_forbid(mode)) != 0) {
        return false;
    }
    if (mode == Mode::fluoroscopy) {
        return !high_dose_has_priority_ && expiries_ < expiries_to_cut_off;
    }
    return mode == Mode::single_shot || !saving_;
}

void Handler::offer_fluoroscopy() {
    if (wanted_fluoroscopy_ && permits(Mode::fluoroscopy)) {
        beam_ = Beam{Mode::fluoroscopy, *wanted_fluoroscopy_};
    }
}

}  // namespace xray
