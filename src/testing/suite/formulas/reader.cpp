#include "testing/suite/formulas/reader.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "testing/suite/formulas/trial.hpp"

namespace lockstep::testing::formulas {
namespace {

constexpr const char* write_anew = "if the model has changed, write the suite anew";

/// A carriage return on its own ends a line too.
void end_lines_with_newlines(std::string& text, std::size_t from) {
    for (std::size_t at = text.find('\r', from); at != std::string::npos; at = text.find('\r', at + 1)) {
        text[at] = at + 1 < text.size() && text[at + 1] != '\n' ? '\n' : '\r';
    }
}

bool have_same_answers(std::span<const Answer> some, std::span<const Answer> others) {
    const auto includes = [](std::span<const Answer> all, std::span<const Answer> part) {
        return std::ranges::all_of(part, [&](const Answer& answer) {
            return std::ranges::any_of(all, [&](const Answer& other) { return is_same(answer, other); });
        });
    };
    return std::ranges::equal(some, others) || (includes(some, others) && includes(others, some));
}

bool is_same(const Allowance& a, const Allowance& b) {
    return a.has_own == b.has_own && a.may_refuse == b.may_refuse && have_same_answers(a.others, b.others);
}

std::string describe(const Node& node) {
    std::vector<std::string> all(node.allowed.has_own ? 1 : 0, formulas::describe(node.answer));
    std::ranges::transform(node.allowed.others, std::back_inserter(all),
                           [](const Answer& other) { return formulas::describe(other); });
    all.insert(all.end(), node.allowed.may_refuse ? 1 : 0, "a refusal");
    return listed(all, "or");
}

}  // namespace

SuiteReader::SuiteReader(std::string path) : path_(std::move(path)), file_(path_) {
    advance();
    LineParser first = parser();
    if (first.accept("<") || first.accept("(") || first.accept("not") || first.accept("T")) {
        kind_ = Kind::bare;
        preamble_.takes_any_tick = true;
    } else if (first.accept("lockstep") && first.accept("formulas")) {
        if (LineParser version = first; !version.accept("1") || !version.at_end()) {
            first.at_end();
            first.fail("unknown version of the format", "a newer Lockstep may read it");
        }
        kind_ = Kind::named;
    }
    keeps_all_ = !has_formulas();
    if (kind_ == Kind::named) {
        read_preamble();
    }
}

std::shared_ptr<const Source> SuiteReader::as_source() {
    while (buffer_.size() <= Source::max_file_bytes && file_.read_more(buffer_)) {
    }
    if (buffer_.size() > Source::max_file_bytes) {
        throw InputError::in_file(path_, "the file is larger than " + format_bytes(Source::max_file_bytes),
                                  "only a suite of formulas may have any size");
    }
    return Source::from_text(path_, buffer_);
}

void SuiteReader::advance() {
    for (line_ = {}; trimmed(line_).empty() || trimmed(line_).starts_with('#'); ++number_) {
        checkpoint();
        std::size_t end = buffer_.find('\n', unread_);
        while (end == std::string::npos) {
            if (!keeps_all_) {
                buffer_.erase(0, std::exchange(unread_, 0));
            }
            const std::size_t searched = buffer_.size();
            if (searched > max_test_bytes) {
                throw InputError::in_file(
                    path_,
                    fmt::format("line {} is not within {} of the last test", number_ + 1, format_bytes(max_test_bytes)),
                    "is this a suite?");
            }
            const bool has_more = file_.read_more(buffer_);
            const std::size_t first = std::max(searched, unread_ + 1) - 1;
            end_lines_with_newlines(buffer_, first);
            end = has_more ? buffer_.find('\n', first) : searched;
        }
        if (unread_ == buffer_.size()) {
            line_ = {};
            return;
        }
        line_ = without_byte_order_mark(std::string_view(buffer_).substr(unread_, end - unread_));
        line_.remove_suffix(line_.ends_with('\r') ? 1 : 0);
        unread_ = std::min(end + 1, buffer_.size());
    }
    if (!keeps_all_ && !utf8::is_valid(line_)) {
        Source::from_text(path_, line_, number_);  // which says where
    }
}

void SuiteReader::read_preamble() {
    for (advance();; advance()) {
        LineParser in = parser();
        if (in.accept("start")) {
            preamble_.starts.push_back(in.at_end() ? Answer() : in.labels());
        } else if (in.accept("tick")) {
            preamble_.tick = in.positive_number("the length of a tick, in milliseconds");
        } else {
            break;
        }
        in.expect_end("write 'start OUTPUT, OUTPUT' or 'tick MILLISECONDS'");
    }
    preamble_.starts.resize(std::max<std::size_t>(preamble_.starts.size(), 1));
}

void SuiteReader::hold_to(Oracle& oracle) {
    const Preamble& own = oracle.preamble();
    if (kind_ == Kind::named && (own.tick != preamble_.tick || !have_same_answers(own.starts, preamble_.starts))) {
        throw InputError::in_file(
            path_, own.tick != preamble_.tick ? "the model has another tick" : "the model starts with other outputs",
            write_anew);
    }
    oracle_ = &oracle;
    preamble_ = own;
}

void SuiteReader::read_allowance(Test& test, std::size_t& node, std::uint64_t& events_before) {
    LineParser in = parser();
    in.accept("at");
    LineParser at_number = in;
    const std::uint64_t number = in.positive_number("the number of an event");
    const bool is_in_order = number > events_before;
    for (; node < test.nodes.size() && events_before < number; ++node) {
        events_before += test.nodes[node].is_event ? 1 : 0;
    }
    if (!is_in_order || events_before != number) {
        at_number.at_end();
        at_number.fail(
            is_in_order ? "the test has only " + counted(events_before, "event") : "this line is out of order",
            "the lines after a test go through its events from the left");
    }
    Node& event = test.nodes[node - 1];
    event.allowed = {.has_own = false};
    do {
        if (in.accept("refused")) {
            event.allowed.may_refuse = true;
            continue;
        }
        LineParser at_event = in;
        at_event.at_end();
        Node other = in.event();
        if (!is_same_label(other.input, event.input)) {
            at_event.fail(fmt::format("event {} has the input {}", number, in_quotes(event.input)),
                          "this line lists the answers that the model allows to it");
        }
        if (formulas::is_same(other.answer, event.answer)) {
            event.allowed.has_own = true;
        } else {
            event.allowed.others.push_back(std::move(other.answer));
        }
    } while (in.accept("or"));
    in.expect_end("write 'at NUMBER EVENT or EVENT or refused'");
}

void SuiteReader::check(Test& test) {
    const auto fail = [&](const std::string& message, const char* hint) {
        const std::string line = (kind_ == Kind::named ? "test " + test.name + " " : "") + test.text;
        throw InputError(all_of(Source::from_text(path_, line, test.line)), message, hint);
    };
    if (oracle_ != nullptr) {
        const std::vector<Node> written = test.knows_model ? test.nodes : std::vector<Node>();
        if (const std::optional<std::size_t> unknown = oracle_->fill(test)) {
            fail("the model has no input " + in_quotes(test.nodes[*unknown].input), write_anew);
        }
        for (std::size_t i = 0; i < written.size(); ++i) {
            if (!is_same(written[i].allowed, test.nodes[i].allowed)) {
                fail(fmt::format("after {} the test expects {}, but the model expects {}", in_quotes(written[i].input),
                                 describe(written[i]), describe(test.nodes[i])),
                     write_anew);
            }
        }
    }
    if (test.knows_model && contradicts_itself(test)) {
        fail("the model does not satisfy this test",
             oracle_ != nullptr ? write_anew : "a line 'at NUMBER EVENT' gives the model's own answer to an event");
    }
}

/// Nothing for a test that is skipped.
std::optional<Test> SuiteReader::read_test() {
    LineParser in = parser();
    Test test{.line = number_, .knows_model = kind_ == Kind::named};
    if (kind_ == Kind::named && !in.accept("test")) {
        in.fail("expected a test", "a line is 'test NAME FORMULA', 'at NUMBER EVENT or ...' or 'end'");
    }
    test.name = kind_ == Kind::named ? std::string(in.word("a name")) : std::to_string(number_);
    const bool is_wanted = !only_ || test.name == *only_ || test.name.starts_with(*only_ + ".");
    if (is_wanted) {
        in.formula(test);
    }
    std::size_t node = 0;
    std::uint64_t events = 0;
    for (advance(); kind_ == Kind::named && parser().accept("at"); advance()) {
        if (is_wanted) {
            read_allowance(test, node, events);
        }
    }
    if (!is_wanted) {
        return std::nullopt;
    }
    check(test);
    return test;
}

std::optional<Test> SuiteReader::next() {
    std::vector<Diagnostic> mistakes;
    while (!line_.empty() && mistakes.size() < Diagnostics::max_reported) {
        const std::size_t first_line = number_;
        try {
            if (has_ended_) {
                parser().fail("the suite goes on after 'end'", "a test ends where the next one starts");
            } else if (kind_ == Kind::named && trimmed(line_) == "end") {
                has_ended_ = true;
                advance();
            } else if (std::optional<Test> test = read_test(); test && mistakes.empty()) {
                return test;
            }
        } catch (const InputError& error) {
            mistakes.push_back(error.diagnostics().front());
            if (has_ended_ || !mistakes.back().location || !utf8::is_valid(line_)) {
                break;
            }
            while (!line_.empty() && (number_ == first_line || parser().accept("at"))) {
                advance();
            }
        }
    }
    if (!mistakes.empty()) {
        throw InputError(std::move(mistakes));
    }
    if (kind_ == Kind::named && !has_ended_) {
        throw InputError::in_file(path_, "the suite stops without 'end'", "has the file been cut short?");
    }
    return std::nullopt;
}

}  // namespace lockstep::testing::formulas
