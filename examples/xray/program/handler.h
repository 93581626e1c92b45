// A pedal handler for a biplane X-ray system. It does no input or output: the caller reports each event, and then
// passes `request()` on to the tubes. ../handler.pedal is its specification.
#pragma once

#include <optional>

namespace xray {

enum class Plane { frontal, lateral, biplane };
enum class Mode { fluoroscopy, single_shot, series };

// What keeps the tubes from radiating. Raising one ends an X-ray that it forbids, and clearing one starts nothing.
enum class Condition { door_open, emergency_stop, tube_hot, disk_full };

struct Beam {
    Mode mode;
    Plane plane;

    bool operator==(const Beam&) const = default;
};

class Handler {
  public:
    // With `three_pedal_fault` it makes a design mistake, for a test to find.
    explicit Handler(bool three_pedal_fault = false) : three_pedal_fault_(three_pedal_fault) {}

    // Nothing means standby.
    std::optional<Beam> request() const { return beam_; }

    void press_fluoroscopy(Plane plane);
    void release_fluoroscopy(Plane plane);
    // `mode` names the pedal: single_shot or series.
    void press_high_dose(Mode mode);
    void release_high_dose(Mode mode);

    void select_plane(Plane plane) { selected_plane_ = plane; }
    void new_patient();
    void series_saved() { saving_ = false; }

    void raise(Condition condition);
    void clear(Condition condition);

    void timer_expired();
    void reset_timer() { expiries_ = 0; }

  private:
    bool permits(Mode mode) const;
    bool is_running(Mode mode) const { return beam_ && beam_->mode == mode; }
    void offer_fluoroscopy();

    bool three_pedal_fault_;
    std::optional<Beam> beam_;
    std::optional<Plane> wanted_fluoroscopy_;  // of the latest pedal, while that is down
    Plane selected_plane_ = Plane::frontal;
    int high_dose_pedals_ = 0;  // how many are down
    bool high_dose_has_priority_ = false;
    bool saving_ = false;
    unsigned conditions_ = 0;  // a bit for each that is raised
    int expiries_ = 0;         // of the fluoroscopy timer, since its reset
};

}  // namespace xray
