#pragma once

#include "view/origin.hpp"

namespace lockstep::view {

/// `Behaviour.chart` of web/src/api/behaviour.ts. States and transitions keep their numbers.
Json chart_json(const machine::Chart& chart, const Origin& origin);

}  // namespace lockstep::view
