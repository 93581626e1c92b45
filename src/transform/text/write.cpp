#include "transform/text/write.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

namespace lockstep::transform {
namespace {

using metamodel::as_string;
using metamodel::as_word;
using Keywords = std::span<const std::string_view>;

/// Sorts the elements of a rule or a part into clauses.
class ClauseWriter {
    using LinkKind = draft::Link::Kind;

    /// An element goes to the last of the clauses of its nodes.
    enum class Stage : std::uint8_t { match, reuse, unless, create };
    using Place = std::pair<Stage, std::size_t>;  // with a match model

  public:
    ClauseWriter(const draft::Rule& rule, bool is_part)
        : rule_(rule),
          is_part_(is_part),
          keywords_(is_part ? Keywords(syntax::contract_keywords) : Keywords(syntax::rule_keywords)) {
        for (NodeId node = 0; node < rule.nodes.size(); ++node) {
            places_.push_back(place_of(node));
            const std::string& name = rule.nodes[node].name;
            names_.push_back(as_word(name, keywords_) == name ? name : fmt::format("node_{}_", node + 1));
        }
        for (NodeId node = 0; node < rule.nodes.size(); ++node) {
            add_node(node);
        }
        for (const draft::Link& link : rule.links) {
            add_link(link);
        }
        for (const draft::Relation& relation : rule.relations) {
            Place place = std::max(place_of(relation.left), place_of(relation.right));
            if (relation.forbidden_in) {
                place = {Stage::unless, *relation.forbidden_in};
            }
            others_[place].push_back(fmt::format("{} {} {}", text_of(relation.left),
                                                 relation.is_equal ? "==" : "!=", text_of(relation.right)));
        }
    }

    std::string part_text() { return clause("  pre", {Stage::match, 0}) + clause("  post", {Stage::reuse, 0}); }

    std::string rule_text(const std::vector<draft::Source>& sources) {
        std::string text;
        for (std::size_t model = 0; model < rule_.models.size(); ++model) {
            const std::optional<std::size_t> port = rule_.models[model];
            const std::string head = port ? "    match in " + as_word(sources[*port].name, keywords_) : "    match";
            const std::string match = clause(head, {Stage::match, model});
            text += match.empty() ? head + '\n' : match;
            text += clause("    unless", {Stage::unless, model});
        }
        return text + clause("    reuse", {Stage::reuse, 0}) + clause("    create", {Stage::create, 0});
    }

  private:
    Place place_of(NodeId id) const {
        const draft::Node& node = rule_.nodes[id];
        if (is_part_) {
            return {node.kind == draft::Node::Kind::apply ? Stage::reuse : Stage::match, 0};
        }
        if (node.kind != draft::Node::Kind::apply) {
            return {node.kind == draft::Node::Kind::negative ? Stage::unless : Stage::match, node.model};
        }
        Place place{Stage::create, 0};
        for (const draft::Link& link : rule_.links) {
            if (link.kind == LinkKind::backward && link.target == id) {
                const draft::Node& source = rule_.nodes[link.source];
                const bool is_negative = link.is_negative || source.kind == draft::Node::Kind::negative;
                place = std::min(place, is_negative ? Place{Stage::unless, source.model} : Place{Stage::reuse, 0});
            }
        }
        return place;
    }

    Place place_of(const draft::Term& term) const {
        Place place{Stage::match, 0};
        for (const draft::Piece& piece : term) {
            if (piece.kind == draft::Piece::Kind::attribute && places_[piece.node].first != Stage::create) {
                place = std::max(place, places_[piece.node]);
            }
        }
        return place;
    }

    static std::string attribute_word(const std::string& name) { return name.empty() ? "@tag" : as_word(name); }

    std::string text_of(const draft::Piece& piece) const {
        switch (piece.kind) {
            case draft::Piece::Kind::attribute:
                return names_[piece.node] + '.' + attribute_word(piece.text);
            case draft::Piece::Kind::wildcard:
                return "*";
            case draft::Piece::Kind::class_name:
                return places_[piece.node].first == Stage::unless || is_part_ ? as_string(rule_.nodes[piece.node].type)
                                                                              : "class(" + names_[piece.node] + ')';
            case draft::Piece::Kind::type_name:
                return fmt::format("type({}.{})", names_[piece.node], attribute_word(piece.text));
            case draft::Piece::Kind::sequencer:
                return "counter";
            case draft::Piece::Kind::literal:
                break;
        }
        return as_string(piece.text);
    }

    std::string text_of(const draft::Term& term) const {
        std::vector<std::string> pieces(term.size());
        std::ranges::transform(term, pieces.begin(), [&](const draft::Piece& piece) { return text_of(piece); });
        return term.empty() ? as_string("") : fmt::to_string(fmt::join(pieces, " + "));
    }

    void add_node(NodeId id) {
        const draft::Node& node = rule_.nodes[id];
        const Place place = places_[id];
        std::string text = fmt::format(
            "{}{}: {}{}", node.kind == draft::Node::Kind::exists && !is_part_ ? "exists " : "", names_[id],
            node.is_exact ? "exact " : "",
            node.type == "exact" && node.package.empty() ? as_string(node.type)
                                                         : metamodel::as_qualified(node.package, node.type, keywords_));
        if (!node.group.empty() && !is_part_) {
            text += " group " + as_string(node.group);
        }
        for (const std::string& pivot : node.pivots) {
            text += " pivot ";
            text += as_word(pivot, keywords_);
        }
        std::vector<std::string> origins;
        for (const draft::Link& link : rule_.links) {
            if (link.target == id && link.kind == LinkKind::import) {
                text += " copies ";
                text += names_[link.source];
            } else if (link.target == id && link.kind == LinkKind::backward && place_of(link) == place) {
                origins.push_back(names_[link.source]);
            }
        }
        if (!origins.empty()) {
            text += origins.size() == 1 ? " from " + origins[0] : fmt::format(" from ({})", fmt::join(origins, ", "));
        }
        nodes_[place].push_back(text + attributes_text(id));
    }

    std::string attributes_text(NodeId id) {
        std::vector<std::string> texts;
        for (const draft::Attribute& attribute : rule_.nodes[id].attributes) {
            std::string text = attribute_word(attribute.name);
            if (attribute.kind == draft::Attribute::Kind::value) {
                text += places_[id].first == Stage::create ? " = " : " == ";
                text += text_of(attribute.term);
            } else {
                text += attribute.kind == draft::Attribute::Kind::set ? " is set" : " is unset";
            }
            if (is_part_ && place_of(attribute.term) > places_[id]) {
                others_[place_of(attribute.term)].push_back(fmt::format("{}.{}", names_[id], text));
            } else {
                texts.push_back(std::move(text));
            }
        }
        return texts.empty() ? "" : fmt::format(" {{ {} }}", fmt::join(texts, ", "));
    }

    Place place_of(const draft::Link& link) const {
        const Place place = std::max(places_[link.source], places_[link.target]);
        if (is_part_ || link.kind == LinkKind::may_be_same) {
            return place;
        }
        if (rule_.nodes[link.source].kind == draft::Node::Kind::apply) {
            return {Stage::create, 0};
        }
        return link.is_negative ? Place{Stage::unless, rule_.nodes[link.source].model} : place;
    }

    void add_link(const draft::Link& link) {
        if (is_part_ && (link.is_negative || link.kind == LinkKind::import)) {
            throw InputError(link.location, "this kind of link is not supported in a part");
        }
        const Place place = place_of(link);
        const Place least = std::min(places_[link.source], places_[link.target]);
        const std::string& source = names_[link.source];
        const std::string& target = names_[link.target];
        if (link.kind == LinkKind::direct) {
            others_[place].push_back(fmt::format("{} -{}-> {}", source, as_word(link.reference), target));
        } else if (link.kind == LinkKind::indirect || link.kind == LinkKind::same) {
            others_[place].push_back(source + (link.kind == LinkKind::same ? " == " : " contains ") + target);
        } else if (link.kind == LinkKind::backward && place != places_[link.target]) {
            others_[place].push_back(target + " from " + source);
        } else if (link.kind == LinkKind::may_be_same && place.first != Stage::create &&
                   (least.first != Stage::unless || least == place)) {
            others_[place].push_back(source + " may be " + target);
        }
    }

    /// Lines are filled up to a width.
    std::string clause(const std::string& head, Place place) {
        constexpr std::size_t width = 110;
        std::vector<std::string> items = nodes_[place];
        items.insert(items.end(), others_[place].begin(), others_[place].end());
        std::string text = head;
        std::size_t line = 0;
        for (const std::string& item : items) {
            const bool is_first = text.size() == head.size();
            text += is_first ? "" : ",";
            if (!is_first && text.size() - line + item.size() > width) {
                line = text.size() + 1;
                text += '\n';
                text.append(head.find_first_not_of(' ') + 3, ' ');
            }
            text += ' ';
            text += item;
        }
        return items.empty() ? "" : text + '\n';
    }

    const draft::Rule& rule_;
    bool is_part_;
    Keywords keywords_;
    std::vector<Place> places_;
    std::vector<std::string> names_;
    std::map<Place, std::vector<std::string>> nodes_;
    std::map<Place, std::vector<std::string>> others_;
};

std::string metamodel_words(const draft::Source& source) {
    return as_string(source.metamodel_path) +
           (source.metamodel_name == source.metamodel_path ? "" : " as " + as_string(source.metamodel_name));
}

std::string setting_text(std::string_view setting, const std::string& value) {
    return value.empty() ? "" : fmt::format(" {} {}", setting, as_string(value));
}

/// A formula from text is copied, and a tree of parts is spelt out.
std::string specification_text(const syntax::Formula& formula) {
    using Kind = syntax::Formula::Kind;
    if (formula.kind == Kind::part) {
        return as_word(formula.name.name, syntax::contract_keywords);
    }
    if (formula.kind != Kind::all_of && formula.kind != Kind::any_of && formula.kind != Kind::implication) {
        return std::string(formula.location.text());
    }
    std::vector<std::string> operands;
    for (const syntax::Formula& operand : formula.operands) {
        const bool is_tight =
            operand.kind == Kind::part || (operand.kind == Kind::negation && operand.operands[0].kind == Kind::part);
        operands.push_back(is_tight ? specification_text(operand) : fmt::format("({})", specification_text(operand)));
    }
    if (formula.kind == Kind::implication) {
        return fmt::format("if {} then {}", operands[0], operands[1]);
    }
    if (operands.empty()) {
        return formula.kind == Kind::all_of ? "true" : "false";
    }
    return fmt::to_string(fmt::join(operands, formula.kind == Kind::all_of ? " and " : " or "));
}

}  // namespace

std::string rules_text(const draft::Transformation& transformation) {
    const std::vector<draft::Source>& sources = transformation.sources;
    const auto name_of = [&](std::size_t source) { return as_word(sources[source].name, syntax::rule_keywords); };
    std::string text = transformation.is_lenient ? "lenient\n" : "";
    std::string output;
    for (std::size_t index = 0, last = 0; index < sources.size(); ++index) {
        const draft::Source& source = sources[index];
        if (source.is_port) {
            text += fmt::format("input {} {}{}\n", name_of(index), metamodel_words(source),
                                setting_text("reads", source.path));
            continue;
        }
        if (output != metamodel_words(source)) {
            text += output.empty() ? "" : "\n";
            output = metamodel_words(source);
            text += fmt::format("output {}\n", output);
        }
        std::vector<std::string> previous(source.previous.size());
        std::ranges::transform(source.previous, previous.begin(), name_of);
        text +=
            fmt::format("\nlayer {}{}{}{}\n", name_of(index),
                        source.previous == std::vector{last} ? "" : fmt::format(" after {}", fmt::join(previous, ", ")),
                        setting_text("group", source.group), setting_text("writes", source.path));
        last = index;
        for (const draft::Rule& rule : source.rules) {
            text +=
                fmt::format("{}  rule {}:\n{}", &rule == source.rules.data() ? "" : "\n",
                            as_word(rule.name, syntax::rule_keywords), ClauseWriter(rule, false).rule_text(sources));
        }
    }
    return text;
}

std::string contracts_text(const syntax::ContractsFile& file) {
    std::vector<std::string> blocks;
    blocks.reserve(file.parts.size() + file.statements.size());
    for (const draft::Rule& part : file.parts) {
        blocks.push_back(fmt::format("part {}:\n{}", as_word(part.name, syntax::contract_keywords),
                                     ClauseWriter(part, true).part_text()));
    }
    for (const syntax::Statement& statement : file.statements) {
        blocks.push_back(fmt::format("contract {}:\n  {}\n", as_word(statement.name.text, syntax::contract_keywords),
                                     specification_text(statement.formula)));
    }
    return fmt::to_string(fmt::join(blocks, "\n"));
}

}  // namespace lockstep::transform
