#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "symbolic/smt/search.hpp"
#include "symbolic/smt/wiring.hpp"
#include "symbolic/task.hpp"

namespace lockstep::symbolic::smt {

/// The work on one property: the searches for each way in which a run can decide it.
class Inquiry {
  public:
    /// Throws `NotTaken` if the engine cannot decide such a property.
    Inquiry(Context& context, Wiring& wiring, const logic::Property& property, std::optional<std::size_t> depth);

    /// Gives each search about this much work, and calls `report` now and then. False if there is no more to do.
    bool work(Effort allowance, const std::function<void()>& report);

    /// The verdict, or else how far it has looked.
    Answer answer() const;

    /// Whether the property asks for something to happen on every path.
    bool asks_progress() const { return asks_progress_; }

  private:
    struct Way {
        std::unique_ptr<Search> search;
        std::optional<Term> inside_loop;  // if it looks for a lasso
        bool is_over = false;
    };

    Way way_to(Goal goal);
    void add_ways(const logic::temporal::Claim& claim);
    void conclude(const Way& way);
    Trail trail_of(const Way& way);

    Context& context_;
    Wiring& wiring_;
    logic::Property::Kind kind_;
    std::optional<std::size_t> depth_;
    bool asks_progress_ = false;
    std::vector<Way> ways_;
    Answer verdict_;
};

}  // namespace lockstep::symbolic::smt
