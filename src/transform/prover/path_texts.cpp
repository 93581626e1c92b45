#include "transform/prover/path_texts.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::transform::prover {
namespace {

/// A text where the guard holds. The guards of a term's readings exclude each other and leave nothing out.
struct Reading {
    Sentence guard;
    Text text;
};

using Readings = std::vector<Reading>;

class TermReader {
  public:
    TermReader(const Path& path, const metamodel::Metamodel& metamodel) : path_(path), metamodel_(metamodel) {}

    bool is_complete() const { return is_complete_; }

    Readings read(const Term& term, Path::Frame frame) {
        Readings readings(1);
        for (const Piece& piece : term) {
            Readings longer;
            std::size_t letters = 0;
            for (const Reading& end : read(piece, frame)) {
                for (Reading reading : readings) {
                    reading.guard.add(end.guard);
                    reading.text.insert(reading.text.end(), end.text.begin(), end.text.end());
                    letters += reading.text.size() + 1;
                    require_few_letters(letters);
                    longer.push_back(std::move(reading));
                }
            }
            readings = std::move(longer);
        }
        return readings;
    }

    /// The input object that has the attribute, unless a rule assigns it.
    std::optional<Variable> holder(const Piece& piece, Path::Frame frame) {
        const std::uint32_t slot = path_.at(frame, piece.node);
        if (!(*frame.nodes)[piece.node].is_output) {
            return slot;
        }
        const std::optional<Path::Origin>& origin = path_.origin(slot);
        is_complete_ &= origin.has_value();
        return origin && origin->creation->copy_of && piece.attribute != tag ? std::optional(path_.original(*origin))
                                                                             : std::nullopt;
    }

    std::optional<std::string> default_of(FeatureId attribute) const {
        return attribute == tag ? std::nullopt : metamodel_.features[attribute].default_value;
    }

  private:
    Readings read(const Piece& piece, Path::Frame frame) {
        if (piece.kind != Piece::Kind::attribute) {
            return {{.text = piece.kind == Piece::Kind::literal ? text_of(piece.text) : Text{wildcard}}};
        }
        if (const std::optional<Variable> object = holder(piece, frame)) {
            return {{.text = {{*object, piece.attribute}}}};
        }
        Readings readings(1);
        if (const auto& origin = path_.origin(path_.at(frame, piece.node)); origin && !origin->inner) {
            const std::vector<Assignment>& assignments = origin->creation->assignments;
            const auto found = std::ranges::find(assignments, piece.attribute, &Assignment::attribute);
            if (found != assignments.end()) {
                readings = read(found->term, path_.firing(origin->firing).frame);
            }
        }
        const Text fallback = text_of(default_of(piece.attribute).value_or(""));
        for (std::size_t index = 0, count = fallback.empty() ? 0 : readings.size(); index < count; ++index) {
            const Atom is_empty = equal_texts({readings[index].text, {}});
            readings.push_back({readings[index].guard, fallback});
            readings.back().guard.add(is_empty);
            readings[index].guard.add(!is_empty);
        }
        std::erase_if(readings, [](const Reading& reading) { return reading.guard.is_false(); });
        return readings;
    }

    const Path& path_;
    const metamodel::Metamodel& metamodel_;
    bool is_complete_ = true;
};

}  // namespace

std::optional<Sentence> on_input(const Condition& condition, Path::Frame frame, const Path& path,
                                 const metamodel::Metamodel& metamodel) {
    using Kind = Condition::Kind;
    TermReader reader(path, metamodel);
    const auto equal = [&](const Term& other) {
        std::vector<Sentence> cases;
        const Readings rights = reader.read(other, frame);
        for (const Reading& left : reader.read(condition.left, frame)) {
            for (const Reading& right : rights) {
                checkpoint();
                cases.push_back(conjunction({left.guard, right.guard}));
                cases.back().add(equal_texts({left.text, right.text}));
            }
        }
        return disjunction(std::move(cases));
    };

    Sentence sentence;
    if (condition.kind == Kind::equal || condition.kind == Kind::differ) {
        sentence = equal(condition.right);
    } else if (const std::optional<Variable> object = reader.holder(condition.left[0], frame)) {
        sentence.add(Atom{Atom::Kind::set, condition.left[0].attribute, {*object}});
    } else if (!reader.default_of(condition.left[0].attribute)) {
        sentence = !equal({});
    }
    if (!reader.is_complete()) {
        return std::nullopt;
    }
    return conjunction({condition.kind == Kind::equal || condition.kind == Kind::set ? sentence : !sentence});
}

}  // namespace lockstep::transform::prover
