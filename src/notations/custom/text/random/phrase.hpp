#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "notations/custom/grammar.hpp"

namespace lockstep::custom::text {

/// What an item of a grammar stands for in one model. Unlike a term it knows its spelling. It has no brackets.
struct Phrase {
    const Item* item = nullptr;
    const Production* production = nullptr;  // for a sort
    std::string text;                        // of a name, a number or a string; empty while it is to be chosen

    /// One for each item of the production or the sequence, the one of a choice, or the elements of a list.
    std::vector<Phrase> parts;

    /// Whether it is on trial, or else whether it made the model livelier when it came.
    enum class Standing : std::uint8_t { on_trial, idle, lively };
    Standing standing = Standing::on_trial;

    /// For a name or a string: where it was taken from, and whether a check has objected.
    const void* source = nullptr;
    bool is_blamed = false;

    bool is_list() const { return item->kind == Item::Kind::option || item->kind == Item::Kind::repeat; }
    bool is_name() const { return item->kind == Item::Kind::name || item->kind == Item::Kind::string; }
    bool can_grow() const { return is_list() && (item->kind == Item::Kind::repeat || parts.empty()); }
    bool can_shrink() const { return is_list() && parts.size() > (item->kind == Item::Kind::repeat ? item->least : 0); }
};

/// A phrase and all those in it, each before its parts. A change to the parts of one spoils those below it.
class Outline {
  public:
    explicit Outline(Phrase& root) { add(root, 0); }

    std::size_t size() const { return places_.size(); }
    Phrase& operator[](std::size_t at) const { return *places_[at].phrase; }
    std::size_t parent(std::size_t at) const { return places_[at].parent; }

    /// The first phrase that is not this one or in it.
    std::size_t after(std::size_t at) const { return places_[at].after; }

    /// The nearest element at or around the phrase that its list can do without, or else 0.
    std::size_t optional_around(std::size_t at) const {
        while (at != 0 && !(*this)[parent(at)].can_shrink()) {
            at = parent(at);
        }
        return at;
    }

    /// Takes an element out of its list.
    void erase(std::size_t at) const {
        std::vector<Phrase>& elements = (*this)[parent(at)].parts;
        elements.erase(elements.begin() + (places_[at].phrase - elements.data()));
    }

  private:
    struct Place {
        Phrase* phrase;
        std::size_t parent;
        std::size_t after;
    };

    void add(Phrase& phrase, std::size_t parent) {
        const std::size_t at = places_.size();
        places_.push_back({&phrase, parent, 0});
        for (Phrase& part : phrase.parts) {
            add(part, at);
        }
        places_[at].after = places_.size();
    }

    std::vector<Place> places_;
};

}  // namespace lockstep::custom::text
