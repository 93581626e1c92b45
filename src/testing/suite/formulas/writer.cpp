#include "testing/suite/formulas/writer.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "testing/suite/formulas/reader.hpp"

namespace lockstep::testing::formulas {
namespace {

std::string preamble_lines(const Preamble& preamble) {
    std::string text = fmt::format("{}\n", formula_suite_heading);
    if (preamble.starts != std::vector<Answer>(1)) {
        for (const Answer& start : preamble.starts) {
            text += start.empty() ? "start\n" : fmt::format("start {}\n", spell_labels(start));
        }
    }
    return text + (preamble.tick == 0 ? "\n" : fmt::format("tick {}\n\n", preamble.tick));
}

std::string allowance_line(const Node& node, std::size_t number) {
    std::string text = node.allowed.has_own ? " or " + spell_event(node.input, node.answer) : "";
    for (const Answer& other : node.allowed.others) {
        text += " or " + spell_event(node.input, other);
    }
    text += node.allowed.may_refuse ? " or refused" : "";
    return fmt::format("  at {}{}\n", number, text.substr(sizeof("or")));
}

}  // namespace

SuiteWriter::SuiteWriter(lts::Subject& subject, bool is_plain, Put put) : subject_(subject), put_(std::move(put)) {
    if (!is_plain) {
        put_(preamble_lines(oracle_.emplace(subject).preamble()));
    }
}

const SuiteWriter::Written& SuiteWriter::as_written(const intentions::Event& event) {
    if (event.number >= written_.size()) {
        written_.resize(event.number + 1);
        is_as_given_.resize(event.number + 1);
    }
    Written& written = written_[event.number];
    if (std::string& text = written.event.text; text.empty()) {
        const lts::Subject::Signature& signature = subject_.signature();
        const std::string input = intentions::spell(subject_, signature.inputs, event.input);
        Answer answer(event.outputs.size());
        std::ranges::transform(event.outputs, answer.begin(), [&](const lts::Subject::Call& output) {
            return intentions::spell(subject_, signature.outputs, output);
        });
        text = spell_event(input, answer);
        if (text.find_first_of("\r\n") != std::string::npos) {
            throw InputError::in_usage("the event " + in_quotes(text) + " has a line end",
                                       "a label is one line of the adapter protocol");
        }
        written.is_respelled = text != event.text;
        is_as_given_[event.number] = written.is_respelled ? 0 : 1;
        if (oracle_) {
            oracle_->note_input(input, event.input);
        }
    }
    return written;
}

/// Adds the test's own text, if it is known that nothing in it has to change.
bool SuiteWriter::add_as_given(const intentions::Test& test) {
    std::uint64_t events = 0;
    for (const intentions::Symbol symbol : test.formula) {
        if (symbol.event == nullptr) {
            continue;
        }
        if (symbol.event->number >= is_as_given_.size() || is_as_given_[symbol.event->number] == 0) {
            return false;
        }
        ++events;
    }
    events_ += events;
    text_.append(test.text);
    return true;
}

void SuiteWriter::add_formula(const intentions::Test& test) {
    if (test.is_positive && add_as_given(test)) {
        return;
    }
    bool is_respelled = false;
    symbols_.assign(test.is_positive ? 0 : 1, {intentions::Symbol::Kind::negation});
    for (intentions::Symbol symbol : test.formula) {
        if (symbol.event != nullptr) {
            const Written& written = as_written(*symbol.event);
            symbol.event = &written.event;
            is_respelled = is_respelled || written.is_respelled;
            ++events_;
        }
        symbols_.push_back(symbol);
    }
    is_respelled || !test.is_positive ? text_.append(intentions::to_text(symbols_)) : text_.append(test.text);
}

void SuiteWriter::add(const intentions::Test& test) {
    text_.clear();
    if (oracle_) {
        in_intention_ = test.intention == intention_ ? in_intention_ + 1 : 1;
        intention_ = test.intention;
        text_ += fmt::format("test {}.{} ", intention_, in_intention_);
    }
    const std::size_t start = text_.size();
    add_formula(test);
    Test written;
    if (oracle_) {
        LineParser(intention_, std::string_view(text_).substr(start), 1).formula(written);
        oracle_->fill(written);
    }
    text_ += '\n';
    for (std::size_t number = 0; const Node& node : written.nodes) {
        number += node.is_event ? 1 : 0;
        if (!node.allowed.is_plain()) {
            text_ += allowance_line(node, number);
        }
    }
    if (text_.size() > max_test_bytes) {
        throw Stopped("because a test takes over " + format_bytes(max_test_bytes));
    }
    put_(text_);
    ++tests_;
}

void SuiteWriter::finish() {
    if (oracle_) {
        put_("\nend\n");
    }
}

}  // namespace lockstep::testing::formulas
