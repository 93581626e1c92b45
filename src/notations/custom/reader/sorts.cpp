#include "notations/custom/reader/sorts.hpp"

#include <set>

#include "base/budget.hpp"

namespace lockstep::custom::reader {

Sorts::Sorts() {
    add({.kind = Kind::broken, .is_open = true});
    for (const char* name : {"Bool", "Int", "Text", "Label", "Domain"}) {
        named(name);
    }
}

Sort Sorts::add(Node node) {
    node.same = nodes_.size();
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
}

Sort Sorts::compound(Kind kind, std::vector<Sort> parts) {
    bool is_open = false;
    for (Sort& part : parts) {
        part = find(part);
        is_open = is_open || nodes_[part].is_open;
    }
    const auto [entry, is_new] = compounds_.try_emplace({kind, parts}, nodes_.size());
    if (is_new) {
        add({.kind = kind, .is_open = is_open, .parts = std::move(parts)});
    }
    return entry->second;
}

Sort Sorts::find(Sort sort) {
    while (nodes_[sort].same != sort) {
        nodes_[sort].same = nodes_[nodes_[sort].same].same;
        sort = nodes_[sort].same;
    }
    return sort;
}

bool Sorts::occurs(Sort unknown, Sort within) {
    std::set<Sort> seen;
    for (std::vector<Sort> open{within}; !open.empty();) {
        checkpoint();
        const Sort sort = find(open.back());
        open.pop_back();
        if (sort == unknown) {
            return true;
        }
        if (nodes_[sort].is_open && seen.insert(sort).second) {
            open.insert(open.end(), nodes_[sort].parts.begin(), nodes_[sort].parts.end());
        }
    }
    return false;
}

bool Sorts::unify(Sort a, Sort b) {
    std::set<std::pair<Sort, Sort>> seen;
    for (std::vector<std::pair<Sort, Sort>> open{{a, b}}; !open.empty();) {
        checkpoint();
        Sort left = find(open.back().first);
        Sort right = find(open.back().second);
        open.pop_back();
        if (nodes_[right].kind == Kind::unknown) {
            std::swap(left, right);
        }
        if (left == right) {
            continue;
        }
        if (nodes_[left].kind == Kind::unknown) {
            if (occurs(left, right)) {
                return false;
            }
            nodes_[left].same = right;
        } else if (left != broken && right != broken && seen.emplace(left, right).second) {
            const Node& one = nodes_[left];
            const Node& other = nodes_[right];
            if (one.kind != other.kind || one.kind == Kind::named || one.parts.size() != other.parts.size()) {
                return false;
            }
            for (std::size_t place = 0; place < one.parts.size(); ++place) {
                open.emplace_back(one.parts[place], other.parts[place]);
            }
        }
    }
    return true;
}

std::string Sorts::show(Sort sort) {
    std::string out;
    write(sort, out);
    return out;
}

void Sorts::write(Sort sort, std::string& out) {
    constexpr std::size_t longest = 120;
    const Node& node = nodes_[find(sort)];
    if (node.parts.empty()) {
        out += node.kind == Kind::named ? node.name : "_";
        return;
    }
    const char* brackets = node.kind == Kind::list ? "[]" : node.kind == Kind::map ? "{}" : "()";
    out += brackets[0];
    for (std::size_t place = 0; place < node.parts.size(); ++place) {
        out += place == 0 ? "" : node.kind == Kind::map ? ": " : ", ";
        if (out.size() > longest) {
            out += "...";
            break;
        }
        write(node.parts[place], out);
    }
    out += brackets[1];
}

}  // namespace lockstep::custom::reader
