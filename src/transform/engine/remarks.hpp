#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/engine/run.hpp"

namespace lockstep::transform {

/// For messages: an output object's class and name, as in `Man "Finn"`.
std::string describe_created(const Run& run, ObjectId object);

/// Where its rule creates it.
const Location& creation_of(const Run& run, ObjectId object);

/// Where its rule adds it.
const Location& creation_of(const Run& run, const OutputLink& link);

/// Warnings about a run. Those with the same place in the rules and the same hint become one, with their number.
class Remarks {
  public:
    /// `location` and `hint` must outlive this. The message is only made for the first of its kind.
    void add(const Location& location, std::string_view hint, absl::FunctionRef<std::string()> message);
    void report(Diagnostics& diagnostics) const;

  private:
    struct Remark {
        const Location* location = nullptr;
        std::string message;
        std::string_view hint;
        std::size_t others = 0;
    };

    std::vector<Remark> all_;
    std::map<std::pair<const Location*, std::string_view>, std::size_t> places_;
};

}  // namespace lockstep::transform
