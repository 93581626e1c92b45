#include "report/motion/chart.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "motion/language/words.hpp"

namespace lockstep::report {
namespace {

using motion::Dimension;
using motion::Model;
using motion::Number;
using motion::Plot;

// The area of the curves, within a picture of 360 by 200.
constexpr double left = 46;
constexpr double right = 346;
constexpr double top = 22;
constexpr double bottom = 166;

constexpr std::size_t colours = 6;

/// In the unit that the model has for a dimension.
class Axis {
  public:
    Axis(const Model& model, Dimension dimension) {
        const std::string one = spell(model, 1, dimension);
        const std::size_t space = std::min(one.find(' '), one.size());
        unit = one.substr(std::min(space + 1, one.size()));
        scale_ = motion::read_number(one.substr(0, space)).value_or(1);
    }

    std::string unit;

    double in_unit(const Number& value) const {
        constexpr double huge = 1e100;
        return std::clamp<Number>(value * scale_, -huge, huge).get_d();
    }

    /// With `is_rounded`, it goes on to the next ticks.
    void span(double low, double high, double from, double to, bool is_rounded) {
        const double width = high - low > 1e-9 * std::abs(high) + 1e-100 ? high - low : std::max(1.0, std::abs(high));
        const double power = std::pow(10, std::floor(std::log10(width / 6)));
        tick_ = power * (width <= 12 * power ? 2 : width <= 30 * power ? 5 : 10);
        low_ = is_rounded ? std::floor(low / tick_ + slack) * tick_ : low;
        high_ = is_rounded ? std::ceil((low + width) / tick_ - slack) * tick_ : low + width;
        from_ = from;
        to_ = to;
    }

    double at(double value) const {
        return from_ + (std::clamp(value, low_, high_) - low_) / (high_ - low_) * (to_ - from_);
    }
    double place(const Number& value) const { return at(in_unit(value)); }

    std::vector<double> ticks() const {
        std::vector<double> all;
        const double first = std::ceil(low_ / tick_ - slack);
        for (int count = 0; first + count <= high_ / tick_ + slack; ++count) {
            all.push_back((first + count) * tick_);
        }
        return all;
    }

  private:
    static constexpr double slack = 0.01;  // of a tick

    Number scale_;
    double low_ = 0;
    double high_ = 1;
    double tick_ = 1;
    double from_ = 0;
    double to_ = 1;
};

class Chart {
  public:
    Chart(const Plot& plot, motion::Target target, const Model& model)
        : plot_(plot),
          model_(model),
          x_(model, model.function_of(plot.sensor).dimension),
          y_(model, dimension_of(plot.kind, target.movement)) {
        x_.span(x_.in_unit(plot.falling.back().reading), x_.in_unit(plot.falling.front().reading), left, right, false);
        std::vector<double> values{0, plot.kind == motion::Kind::relative ? 1.0 : 0.0};
        const auto include = [&](const Plot::Point& point) { values.push_back(y_.in_unit(point.value.value_or(0))); };
        std::ranges::for_each(plot.falling, include);
        std::ranges::for_each(plot.rising, include);
        std::ranges::for_each(plot.marks, include, &Plot::Mark::point);
        y_.span(std::ranges::min(values), std::ranges::max(values), bottom, top, true);
    }

    std::string figure() {
        const std::string title = fmt::format("{} limit", motion::kind_names[static_cast<std::size_t>(plot_.kind)]);
        const std::string sensor = html_text(spell_sensor(model_, plot_.sensor));
        std::string svg = frame(title);
        svg += curve(plot_.rising, " back");
        svg += curve(plot_.falling, "");
        svg += markers();
        return fmt::format(
            "<figure><h4>{1}</h4><svg viewBox=\"0 0 360 200\" role=\"group\" aria-label=\"{0} against {1}\">{2}</svg>"
            "<figcaption>{3}</figcaption></figure>\n",
            title, sensor, svg, caption());
    }

  private:
    std::string frame(const std::string& title) const {
        const auto shaded = [&](double from, double to) {
            return to - from < 0.5 ? ""
                                   : fmt::format(R"(<rect class="out" x="{}" y="{:.1f}" width="{}" height="{:.1f}"/>)",
                                                 left, from, right - left, to - from);
        };
        std::string grid;
        std::string xs;
        std::string ys;
        for (const double tick : x_.ticks()) {
            grid += fmt::format("M{:.1f} {}V{}", x_.at(tick), top, bottom);
            xs += fmt::format(R"(<text x="{:.1f}" y="{}">{:g}</text>)", x_.at(tick), bottom + 15, tick + 0.0);
        }
        for (const double tick : y_.ticks()) {
            grid += fmt::format("M{} {:.1f}H{}", left, y_.at(tick), right);
            ys += fmt::format(R"(<text x="{}" y="{:.1f}">{:g}</text>)", left - 6, y_.at(tick) + 4, tick + 0.0);
        }
        return fmt::format(
            R"({}{}<path class="grid" d="{}"/><g text-anchor="middle">{}<text x="{}" y="196">{}</text></g>)"
            R"(<g text-anchor="end">{}</g><text x="{}" y="12">{}{}</text>)",
            shaded(y_.at(0), bottom), plot_.kind == motion::Kind::relative ? shaded(top, y_.at(1)) : "", grid, xs,
            (left + right) / 2, html_text(x_.unit), ys, left, title, y_.unit.empty() ? "" : ", " + html_text(y_.unit));
    }

    /// A stretch for each restriction that gives the minimum.
    std::string curve(const std::vector<Plot::Point>& points, std::string_view style) {
        std::string svg;
        for (auto first = points.begin(); first != points.end();) {
            const auto end = std::find_if(first, points.end(), [&](const Plot::Point& point) {
                return point.value.has_value() != first->value.has_value() || point.limit != first->limit;
            });
            std::string path;
            const auto line_to = [&](const Plot::Point& point) {
                path += fmt::format("{:.1f},{:.1f} ", x_.place(point.reading), y_.place(point.value.value_or(0)));
            };
            if (first->value) {
                std::for_each(first, end, line_to);
                line_to(end != points.end() && end->value ? *end : *(end - 1));
                const std::size_t restriction = model_.limits[first->limit].restriction;
                svg +=
                    fmt::format(R"(<polyline class="c{}{}" points="{}"><title>{}</title></polyline>)",
                                colour_of(restriction), style, path, html_text(model_.restrictions[restriction].name));
            }
            first = end;
        }
        return svg;
    }

    std::size_t colour_of(std::size_t restriction) {
        const std::size_t place = std::ranges::find(owners_, restriction) - owners_.begin();
        if (place == owners_.size()) {
            owners_.push_back(restriction);
        }
        return place % colours;
    }

    /// Each number stands off its point, towards the middle, and clear of the earlier ones.
    std::string markers() const {
        constexpr double room = 20;
        std::vector<std::pair<double, double>> taken;
        std::string pins;
        std::string numbers;
        for (const Plot::Mark& mark : plot_.marks) {
            const double x = x_.place(mark.point.reading);
            const double y = y_.place(mark.point.value.value_or(0));
            const double stride = x < (left + right) / 2 ? room : -room;
            double across = x + stride * 0.75;
            const double down = y + (y > (top + bottom) / 2 ? -room : room) * 1.25;
            while (std::ranges::any_of(taken, [&](const auto& other) {
                return std::hypot(other.first - across, other.second - down) < room - 1;
            })) {
                across += stride;
            }
            taken.emplace_back(across, down);
            pins += fmt::format(R"(<path class="pin" d="M{0:.1f} {1:.1f}L{2:.1f} {3:.1f}"/>)"
                                R"(<circle class="dot" cx="{0:.1f}" cy="{1:.1f}" r="3"/>)",
                                x, y, across, down);
            numbers += fmt::format(R"(<a class="mark" href="#v{0}"><circle cx="{1:.1f}" cy="{2:.1f}" r="9"/>)"
                                   R"(<text x="{1:.1f}" y="{3:.1f}">{0}</text></a>)",
                                   mark.violation + 1, across, down, down + 3.5);
        }
        return pins + numbers;
    }

    std::string caption() const {
        std::string text;
        for (std::size_t place = 0; place < owners_.size(); ++place) {
            text += fmt::format(R"(<span><i class="c{}"></i>{}</span> )", place % colours,
                                html_text(model_.restrictions[owners_[place]].name));
        }
        text += plot_.rising.empty() ? "" : R"(<span><i class="back"></i>on the way back up</span>)";
        std::vector<std::string> facts;
        facts.reserve(plot_.following.size());
        const auto amount = [&](std::size_t sensor, const Number& value) {
            return spell(model_, value, model_.function_of(sensor).dimension);
        };
        for (const auto& [sensor, offset] : plot_.following) {
            facts.push_back(
                spell_sensor(model_, sensor) +
                (offset == 0 ? " the same" : " " + amount(sensor, abs(offset)) + (offset < 0 ? " less" : " more")));
        }
        for (const auto& [sensor, value] : plot_.fixed) {
            facts.push_back(spell_sensor(model_, sensor) + " = " + amount(sensor, value));
        }
        return facts.empty() ? text : text + "<p>with " + html_text(listed(facts, "and")) + "</p>";
    }

    const Plot& plot_;
    const Model& model_;
    Axis x_;
    Axis y_;
    motion::Numbers owners_;
};

}  // namespace

std::string html_text(std::string_view text) {
    std::vector<std::string> lines = absl::StrSplit(std::string(text), '\n');
    std::ranges::transform(lines, lines.begin(), printable);
    return absl::StrReplaceAll(fmt::format("{}", fmt::join(lines, "\n")),
                               {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string figure_of(const Plot& plot, motion::Target target, const Model& model) {
    return Chart(plot, target, model).figure();
}

}  // namespace lockstep::report
