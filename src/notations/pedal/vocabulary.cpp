#include "notations/pedal/vocabulary.hpp"

namespace lockstep::pedal {

const data::TypePtr& plane_type() {
    static const data::TypePtr type = data::enumeration("Plane", {"NONE", "FR", "LT", "BI"});
    return type;
}

const data::TypePtr& xray_type() {
    static const data::TypePtr type = data::enumeration("XRay", {"Standby", "Fluo", "SingleShot", "Series"});
    return type;
}

std::vector<data::Variable> variables_of(const Syntax& syntax) {
    std::vector<data::Variable> variables;
    variables.reserve(syntax.booleans.size() + syntax.planes.size() + 2);
    for (const data::Name& name : syntax.booleans) {
        variables.push_back({name.text, data::boolean_type(), name.location});
    }
    for (const data::Name& name : syntax.planes) {
        variables.push_back({name.text, plane_type(), name.location});
    }
    variables.push_back({"OutputType", xray_type(), {}});
    variables.push_back({"OutputPlane", plane_type(), {}});
    return variables;
}

}  // namespace lockstep::pedal
