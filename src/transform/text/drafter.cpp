#include "transform/text/drafter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::transform {
namespace {

class Drafter {
    using Where = Clause::Kind;
    using LinkKind = draft::Link::Kind;
    using EquationKind = syntax::Equation::Kind;

  public:
    Drafter(draft::Rule& rule, Diagnostics& diagnostics) : rule_(rule), diagnostics_(diagnostics) {}

    void declare(const Clause& clause) {
        clause_ = &clause;
        for (const syntax::Node& node : clause.pattern.nodes) {
            const Location& at = node.declared.location;
            if (rule_.nodes.size() == draft::max_nodes) {
                throw InputError(at, fmt::format("there are more than {} nodes here", draft::max_nodes),
                                 "that is the limit for a rule or a part");
            }
            require(ids_.try_emplace(node.declared.name, rule_.nodes.size()).second, at,
                    "there is a node " + in_quotes(node.declared.name) + " already", "give this one another name");
            rule_.nodes.push_back(drafted(node));
            homes_.push_back(&clause);
        }
    }

    void fill(const Clause& clause) {
        clause_ = &clause;
        for (const syntax::Link& link : clause.pattern.links) {
            add(link);
        }
        for (const syntax::Equation& equation : clause.pattern.equations) {
            add(equation);
        }
    }

  private:
    bool in(Where where) const { return clause_->kind == where; }
    bool in_contract() const { return in(Where::pre) || in(Where::post) || in(Where::quantifier); }
    bool is_output(NodeId node) const { return rule_.nodes[node].kind == draft::Node::Kind::apply; }
    bool is_own(NodeId node) const { return homes_[node]->kind == clause_->kind; }

    bool require(bool holds, const Location& location, std::string message, std::string hint) {
        if (!holds) {
            diagnostics_.error(location, std::move(message), std::move(hint));
        }
        return holds;
    }

    draft::Node drafted(const syntax::Node& written) {
        draft::Node node = written.declared;
        const Location& at = node.location;
        const bool is_reused = in(Where::reuse) || (in(Where::unless) && is_traced(clause_->pattern, node.name));
        const bool is_made =
            is_reused || in(Where::create) || in(Where::post) || (in(Where::quantifier) && written.is_output == true);
        require(node.kind != draft::Node::Kind::exists || in(Where::match), at, "'exists' is out of place on this node",
                "it marks a node of 'match'; in a contract it starts a formula, as in 'holds exists ...'");
        require(written.is_output.value_or(is_made) == is_made, at, "this node is on the wrong side",
                is_made ? "the nodes here are in the output" : "the nodes here are in the input");
        require(node.group.empty() || is_reused, at, "'group' is out of place on this node", "it is for reused nodes");
        require(!in(Where::reuse) || is_traced(clause_->pattern, node.name), at, "this reused node has no 'from'",
                "say which input object it was created from, as in 'q: Person from m'");
        require(node.pivots.empty() || in(Where::pre) || in(Where::post), at, "only the nodes of a part have pivots",
                "use the node's name instead");
        node.kind = is_made ? draft::Node::Kind::apply : in(Where::unless) ? draft::Node::Kind::negative : node.kind;
        node.model = clause_->model;
        return node;
    }

    std::optional<NodeId> find(const syntax::Name& name, bool is_link) {
        const auto found = ids_.find(name.text);
        if (found == ids_.end()) {
            std::vector<std::string> known;
            known.reserve(ids_.size());
            for (const auto& entry : ids_) {
                known.push_back(entry.first);
            }
            diagnostics_.error(
                name.location, "there is no node " + in_quotes(name.text),
                suggestion(name.text, known,
                           in(Where::quantifier) ? "a node is known in its pattern, and after its 'holds' or 'where'"
                                                 : "declare it with its class, as in 'a: A'"));
            return {};
        }
        note_use(name_in(name.location, name.text), name_in(rule_.nodes[found->second].location, name.text));
        const Clause& home = *homes_[found->second];
        const bool is_hidden =
            home.kind == Where::unless || (is_link && home.kind == Where::create) || home.kind == Where::post;
        const bool is_known = !is_hidden || (home.kind == clause_->kind && home.model == clause_->model);
        if (!require(is_known, name.location, in_quotes(name.text) + " is not known here",
                     "a node of 'unless', 'create' or 'post' is known in that clause alone")) {
            return {};
        }
        return found->second;
    }

    /// What is wrong with the link in this clause, if anything.
    std::string objection(const syntax::Link& link, NodeId source, NodeId target) const {
        if (link.is_difference || (link.kind == LinkKind::same && !in_contract())) {
            return "the nodes of one pattern differ, unless 'a may be b' says otherwise";
        }
        if (link.kind == LinkKind::backward || link.kind == LinkKind::import) {
            if (in(Where::create) != (link.kind == LinkKind::import)) {
                return "'from' is for objects that are there already, and 'copies' for those in 'create'";
            }
            if (is_output(source) || !is_output(target) || in(Where::match)) {
                return "an output node is 'from' an input node; in a rule, write it in 'reuse' or 'unless'";
            }
            return {};
        }
        if (is_output(source) != is_output(target)) {
            return "one end is in the input and one in the output; only 'from' joins the two";
        }
        if (link.kind == LinkKind::indirect && is_output(source)) {
            return "'contains' is for input nodes";
        }
        if (in(Where::quantifier) || (link.kind == LinkKind::may_be_same && !in_contract())) {
            return {};
        }
        if (is_output(source) != (in(Where::create) || in(Where::post))) {
            return in_contract() ? "a link between input nodes belongs in 'pre'"
                                 : "input links belong in 'match' or 'unless'; output links can only be created";
        }
        return {};
    }

    void add(const syntax::Link& link) {
        const auto source = find(link.source, true);
        const auto target = find(link.target, true);
        if (!source || !target) {
            return;
        }
        const std::string hint = objection(link, *source, *target);
        const bool is_negative = in(Where::unless) && link.kind != LinkKind::may_be_same;
        if (require(hint.empty(), link.location, "this is out of place", hint) &&
            require(!is_negative || rule_.nodes[*source].model == clause_->model, link.location,
                    "this speaks of another 'match'", "an 'unless' belongs to the 'match' before it")) {
            rule_.links.push_back({link.kind, is_negative, *source, *target, link.reference, link.location});
        }
    }

    std::optional<draft::Term> drafted(const syntax::Term& term, bool& has_own) {
        draft::Term result;
        result.reserve(term.size());
        for (const syntax::Piece& piece : term) {
            const std::optional<NodeId> node = piece.node ? find(*piece.node, false) : NodeId{0};
            if (!node) {
                return {};
            }
            has_own = has_own || (piece.kind == draft::Piece::Kind::attribute && is_own(*node));
            result.push_back({piece.kind, piece.text, *node, piece.location});
        }
        return result;
    }

    void add(const syntax::Equation& equation) {
        const Location& at = equation.location;
        bool has_own = false;
        auto left = drafted(equation.left, has_own);
        auto right = drafted(equation.right, has_own);
        const bool assigns = equation.kind == EquationKind::assign;
        const bool compares = equation.kind == EquationKind::equal || equation.kind == EquationKind::differ;
        if (!left || !right ||
            !require(assigns == in(Where::create), at,
                     assigns ? "nothing can be assigned here" : "'create' tests nothing",
                     "'=' assigns and '==' compares") ||
            !require(has_own || !(in(Where::post) || (in(Where::unless) && !compares)), at,
                     "this speaks of no node that its clause declares",
                     "write the condition, or its opposite, where its nodes are declared")) {
            return;
        }
        const bool is_own_attribute =
            left->size() == 1 && left->front().kind == draft::Piece::Kind::attribute && is_own(left->front().node);
        if (compares && (!is_own_attribute || equation.kind == EquationKind::differ)) {
            rule_.relations.push_back(
                {.is_equal = equation.kind == EquationKind::equal,
                 .left = std::move(*left),
                 .right = std::move(*right),
                 .location = at,
                 .forbidden_in = in(Where::unless) ? std::optional(clause_->model) : std::nullopt});
        } else if (require(is_own_attribute || (!assigns && homes_[left->front().node]->kind != Where::create), at,
                           assigns ? "this object is not created here" : "this object is new",
                           "the objects that a rule creates take values, and the others are tested")) {
            set_attribute(equation, left->front(), std::move(*right));
        }
    }

    void set_attribute(const syntax::Equation& equation, const draft::Piece& attribute, draft::Term term) {
        using Kind = draft::Attribute::Kind;
        const Kind kind = equation.kind == EquationKind::set     ? Kind::set
                          : equation.kind == EquationKind::unset ? Kind::unset
                                                                 : Kind::value;
        rule_.nodes[attribute.node].attributes.push_back({kind, attribute.text, std::move(term), equation.location});
    }

    draft::Rule& rule_;
    Diagnostics& diagnostics_;
    const Clause* clause_ = nullptr;
    std::map<std::string, NodeId> ids_;
    std::vector<const Clause*> homes_;  // by node
};

}  // namespace

bool is_traced(const syntax::Pattern& pattern, const std::string& node) {
    return std::ranges::any_of(pattern.links, [&](const syntax::Link& link) {
        return link.kind == draft::Link::Kind::backward && link.target.text == node;
    });
}

void fill_draft(const std::vector<Clause>& clauses, draft::Rule& rule, Diagnostics& diagnostics) {
    Drafter drafter(rule, diagnostics);
    for (const Clause& clause : clauses) {
        drafter.declare(clause);
    }
    for (const Clause& clause : clauses) {
        drafter.fill(clause);
    }
}

}  // namespace lockstep::transform
