#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "metamodel/metamodel.hpp"
#include "metamodel/xml/characters.hpp"

namespace lockstep::metamodel {
namespace {

using MaybeText = std::optional<std::string>;

struct JavaType {
    std::string_view ecore_name;
    std::string_view java_name;
    ValueKind kind = ValueKind::other;
    std::int64_t least = 0;  // with `most`, the range of an integer that has one
    std::int64_t most = 0;
};

constexpr auto java_types = std::to_array<JavaType>({
    {"EString", "java.lang.String", ValueKind::text},
    {"EBoolean", "boolean", ValueKind::boolean},
    {"EBooleanObject", "java.lang.Boolean", ValueKind::boolean},
    {"EByte", "byte", ValueKind::integer, INT8_MIN, INT8_MAX},
    {"EByteObject", "java.lang.Byte", ValueKind::integer, INT8_MIN, INT8_MAX},
    {"EShort", "short", ValueKind::integer, INT16_MIN, INT16_MAX},
    {"EShortObject", "java.lang.Short", ValueKind::integer, INT16_MIN, INT16_MAX},
    {"EInt", "int", ValueKind::integer, INT32_MIN, INT32_MAX},
    {"EIntegerObject", "java.lang.Integer", ValueKind::integer, INT32_MIN, INT32_MAX},
    {"ELong", "long", ValueKind::integer, INT64_MIN, INT64_MAX},
    {"ELongObject", "java.lang.Long", ValueKind::integer, INT64_MIN, INT64_MAX},
    {"EChar", "char", ValueKind::integer, 0, UINT16_MAX},  // EMF saves its code
    {"ECharacterObject", "java.lang.Character", ValueKind::integer, 0, UINT16_MAX},
    {"EBigInteger", "java.math.BigInteger", ValueKind::integer},
    {"EFloat", "float", ValueKind::real},
    {"EFloatObject", "java.lang.Float", ValueKind::real},
    {"EDouble", "double", ValueKind::real},
    {"EDoubleObject", "java.lang.Double", ValueKind::real},
    {"EBigDecimal", "java.math.BigDecimal", ValueKind::real},
    {"EByteArray", "byte[]"},
    {"EDate", "java.util.Date"},
    {"EJavaClass", "java.lang.Class"},
    {"EJavaObject", "java.lang.Object"},
    {"EMap", "java.util.Map"},
    {"EInvocationTargetException", "java.lang.reflect.InvocationTargetException"},
    {"EDiagnosticChain", "org.eclipse.emf.common.util.DiagnosticChain"},
    {"EEList", "org.eclipse.emf.common.util.EList"},
    {"EEnumerator", "org.eclipse.emf.common.util.Enumerator"},
    {"ETreeIterator", "org.eclipse.emf.common.util.TreeIterator"},
    {"EFeatureMap", "org.eclipse.emf.ecore.util.FeatureMap"},
    {"EFeatureMapEntry", "org.eclipse.emf.ecore.util.FeatureMap$Entry"},
    {"EResource", "org.eclipse.emf.ecore.resource.Resource"},
    {"EResourceSet", "org.eclipse.emf.ecore.resource.ResourceSet"},
});

JavaType java_type(std::string_view java_name) {
    const auto* found = std::ranges::find(java_types, java_name, &JavaType::java_name);
    return found == java_types.end() ? JavaType() : *found;
}

template <class Number>
bool reads_as(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

std::string_view unsigned_part(std::string_view text) {
    return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

MaybeText canonical_integer(std::string_view written, const JavaType& type = {}) {
    std::string_view digits = unsigned_part(written);
    if (digits.empty() || !std::ranges::all_of(digits, absl::ascii_isdigit)) {
        return std::nullopt;
    }
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
    std::string text = (written.starts_with('-') && digits != "0" ? "-" : "") + std::string(digits);
    std::int64_t number = 0;
    if (type.most != 0 && !(reads_as(text, number) && number >= type.least && number <= type.most)) {
        return std::nullopt;
    }
    return text;
}

/// `digits` with a point after the first `whole` of them, and zeros where they fall short.
std::string with_point(std::string digits, std::int64_t whole) {
    if (whole <= 0) {
        return "0." + std::string(-whole, '0') + digits;
    }
    digits.resize(std::max<std::size_t>(digits.size(), whole + 1), '0');
    return digits.insert(whole, ".");
}

/// As Java prints a float or a double.
template <class Real>
MaybeText canonical_real(std::string_view written) {
    const std::string_view body = unsigned_part(written);
    const std::string sign = written.starts_with('-') ? "-" : "";
    if (body == "NaN" || body == "Infinity" || body == "INF") {
        return body == "NaN" ? "NaN" : sign + "Infinity";
    }
    Real number = 0;
    if (body.starts_with('-') || !reads_as(body, number) || !std::isfinite(number)) {
        return std::nullopt;
    }
    std::array<char, 32> buffer{};
    std::string digits(buffer.data(),
                       std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::scientific).ptr);
    const int exponent = std::stoi(digits.substr(digits.find('e') + 1));
    digits.resize(digits.find('e'));
    std::erase(digits, '.');
    return exponent >= -3 && exponent < 7 ? sign + with_point(digits, exponent + 1)
                                          : sign + with_point(digits, 1) + "E" + std::to_string(exponent);
}

/// As Java prints a `BigDecimal`, for which 1.0 and 1.00 differ.
MaybeText canonical_decimal(std::string_view written) {
    const std::size_t mark = written.find_first_of("eE");
    std::string mantissa(written.substr(0, mark));
    std::int64_t scale = 0;
    if (const std::size_t point = mantissa.find('.'); point != std::string::npos) {
        mantissa.erase(point, 1);
        scale = static_cast<std::int64_t>(mantissa.size() - point);
    }
    const MaybeText unscaled = canonical_integer(mantissa);
    const MaybeText power = mark == std::string_view::npos ? "0" : canonical_integer(written.substr(mark + 1));
    std::int64_t shift = 0;
    if (!unscaled || !power || written.starts_with(".-") || written.starts_with(".+") || !reads_as(*power, shift) ||
        shift < INT32_MIN || shift > INT32_MAX) {
        return std::nullopt;
    }
    scale -= shift;
    const std::string sign = unscaled->starts_with('-') ? "-" : "";
    const std::string digits(unsigned_part(*unscaled));
    const std::int64_t exponent = std::ssize(digits) - 1 - scale;
    if (scale >= 0 && exponent >= -6) {
        return sign + (scale == 0 ? digits : with_point(digits, exponent + 1));
    }
    if (exponent < INT32_MIN || exponent > INT32_MAX) {
        return std::nullopt;
    }
    return sign + (digits.size() == 1 ? digits : with_point(digits, 1)) + (exponent < 0 ? "E" : "E+") +
           std::to_string(exponent);
}

}  // namespace

MaybeText ValueType::canonical(std::string_view written) const {
    switch (kind) {
        case ValueKind::integer:
            return canonical_integer(written, java_type(java_name));
        case ValueKind::real:
            return java_name == "java.math.BigDecimal"                      ? canonical_decimal(written)
                   : java_name == "float" || java_name == "java.lang.Float" ? canonical_real<float>(written)
                                                                            : canonical_real<double>(written);
        case ValueKind::boolean: {
            const std::string word = absl::AsciiStrToLower(std::string(written));
            return word == "true" || word == "false" ? MaybeText(word) : std::nullopt;
        }
        case ValueKind::enumeration:
            return std::ranges::find(literals, written) != literals.end() ? MaybeText(written) : std::nullopt;
        default:
            return xml::can_hold(written) ? MaybeText(written) : std::nullopt;
    }
}

MaybeText ValueType::implied_default() const {
    if (kind == ValueKind::enumeration) {
        return literals.empty() ? std::nullopt : MaybeText(literals.front());
    }
    const bool is_primitive = java_type(java_name).kind != ValueKind::other && !java_name.starts_with("java.");
    return is_primitive ? canonical(kind == ValueKind::boolean ? "false" : "0") : std::nullopt;
}

ValueType data_type(std::string_view name, std::string_view java_name) {
    return {java_type(java_name).kind, std::string(name), std::string(java_name)};
}

std::optional<ValueType> ecore_type(std::string_view name) {
    const auto* found = std::ranges::find(java_types, name, &JavaType::ecore_name);
    return found == java_types.end() ? std::nullopt : std::optional(data_type(name, found->java_name));
}

ValueType schema_type(std::string_view name) {
    const std::string twin = name == "Decimal"                                           ? "EBigDecimal"
                             : name == "IntObject"                                       ? "EIntegerObject"
                             : name.ends_with("Integer") || name.starts_with("Unsigned") ? "EBigInteger"
                                                                                         : "E" + std::string(name);
    return data_type(name, ecore_type(twin).value_or(ValueType()).java_name);
}

}  // namespace lockstep::metamodel
