#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "motion/model.hpp"

namespace lockstep::motion {

/// A model that is put together from parts of others. Declarations with the same name are one. So are expressions,
/// restrictions and limits that are built the same, whatever they are called.
class Assembly {
  public:
    Model model;

    /// The model that the next parts come from. Each function takes a number there, and returns one in `model`.
    void take_from(const Model& from);

    std::size_t object(std::size_t number);
    std::size_t sensor(std::size_t number);
    ExprId expr(ExprId number);

    /// With its restriction, and without its targets.
    std::size_t limit(std::size_t number);

    /// In the numbers of the model that they came from.
    const std::set<std::size_t>& sensors_taken() const { return sensors_taken_; }

  private:
    using Names = std::map<std::string, std::size_t>;

    const Model* from_ = nullptr;
    std::map<ExprId, ExprId> taken_;
    std::set<std::size_t> sensors_taken_;
    Names objects_;
    Names geometries_;
    Names functions_;
    std::map<Sensor, std::size_t> sensors_;
    std::map<std::tuple<Expr::Op, std::vector<ExprId>, std::size_t, Number>, std::size_t> exprs_;
    std::map<std::pair<ExprId, std::optional<ExprId>>, std::size_t> restrictions_;
    std::map<std::tuple<std::size_t, Kind, ExprId>, std::size_t> limits_;
};

}  // namespace lockstep::motion
