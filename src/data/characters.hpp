#pragma once

namespace lockstep::data {

inline bool within(char32_t c, char32_t low, char32_t high) { return c >= low && c <= high; }
inline bool is_digit(char32_t c) { return within(c, '0', '9'); }

/// With the no-break and zero-width spaces that come with text pasted from a document.
inline bool is_space(char32_t c) {
    return c == ' ' || within(c, '\t', '\r') || c == 0xA0 || within(c, 0x2000, 0x200B) || c == 0x202F || c == 0x3000 ||
           c == 0xFEFF;
}

/// The letters of the Latin, Greek, Cyrillic and other alphabets with their accents, and those of East Asia.
inline bool is_letter(char32_t c) {
    return within(c, 'a', 'z') || within(c, 'A', 'Z') || c == '_' ||
           (within(c, 0xC0, 0x1FFF) && c != 0xD7 && c != 0xF7) || within(c, 0x3040, 0xD7A3);
}

inline bool is_letter_or_digit(char32_t c) { return is_letter(c) || is_digit(c); }

}  // namespace lockstep::data
