#include "editing/notations.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "editing/checks.hpp"

namespace lockstep::editing {
namespace {

using Form = Notation::Form;
using Role = Notation::Role;
using data::Dialect;

constexpr std::string_view expression_words =
    "and or not implies true false if then else forall exists count sum for in is";
constexpr std::string_view property_words =
    "property always never eventually reachable recoverable no deadlock expect fail ltl ctl mcf leads to precedes "
    "between assuming weak strong often enabled";
constexpr std::string_view formula_words = "mu nu val forall exists true false tau sort struct form in div mod";
constexpr std::string_view machine_words =
    "semantics import const type function input output internal environment var component initial state final history "
    "deep interrupt sequence choice parallel simultaneous independent ordered cascade interleave alternate sync "
    "rendezvous on after when priority goto entry exit defer send raise record array list of";
constexpr std::string_view motion_words =
    "object model predefined userdependent function symmetric in constant define assume property always reachable "
    "restriction activation deactivation effect absolute relative limit at and or not implies true false";
constexpr std::string_view language_words =
    "language files comment start import compose rules parameter syntax left right nonassoc type function relation "
    "rule check within error warning at hint and or not if then else exists for in model true false";
constexpr std::string_view mcrl2_words =
    "sort map var eqn act proc init struct true false whr end lambda forall exists div mod in delta tau sum block "
    "allow "
    "hide rename comm";
constexpr std::string_view poosl_words =
    "process cluster class system ports messages variables init methods instances channels abort with and or case "
    "default do else false fi if les nil od par rap sel skip switch then true while";

constexpr std::string_view data_names = "bool min max abs len head tail append old now rises falls changes finished In";
constexpr std::string_view temporal_names =
    "A E F G X U W R AF AG AX EF EG EX GF FG elapse react runtime_error Bool Pos Nat Int List";
constexpr std::string_view mcrl2_names =
    "Bool Pos Nat Int List if min max abs succ pred exp head tail rhead rtail Int2Nat "
    "Int2Pos Nat2Pos Nat2Int Pos2Nat Pos2Int";

std::vector<std::string> all_words(std::span<const std::string_view> texts) {
    std::vector<std::string> words;
    for (const std::string_view text : texts) {
        std::ranges::move(std::vector<std::string>(absl::StrSplit(std::string(text), ' ', absl::SkipEmpty())),
                          std::back_inserter(words));
    }
    std::ranges::sort(words);
    words.erase(std::ranges::unique(words).begin(), words.end());
    return words;
}

constexpr std::array notation_table{
    Notation{"pedal",
             ".pedal",
             Form::words,
             check_pedal,
             Role::model,
             Role::none,
             Dialect::lockstep,
             {"InActions Boolean Plane variables Init Rule guard do if then else fi and or not implies", property_words,
              formula_words},
             {"XRay Plane OutputType OutputPlane Standby Fluo SingleShot Series NONE FR LT BI output", temporal_names}},
    Notation{"machine",
             ".machine",
             Form::words,
             check_machine,
             Role::model,
             Role::none,
             Dialect::lockstep,
             {machine_words, expression_words, property_words, formula_words},
             {"done stable ms s", data_names, temporal_names}},
    Notation{"poosl",
             ".poosl",
             Form::words,
             check_poosl,
             Role::model,
             Role::none,
             Dialect::poosl,
             {poosl_words},
             {"Boolean Integer String Object Nil min max abs"}},
    Notation{"mcrl2",
             ".mcrl2",
             Form::words,
             check_mcrl2,
             Role::model,
             Role::none,
             Dialect::mcrl2,
             {mcrl2_words},
             {mcrl2_names}},
    Notation{"motion",
             ".motion",
             Form::words,
             check_motion,
             Role::model,
             Role::none,
             Dialect::lockstep,
             {motion_words},
             {"Distance Rotation Translation min max abs active still um mm cm m dg s ms mmps cmps mps dgps"}},
    Notation{"props",
             ".props",
             Form::words,
             check_props,
             Role::none,
             Role::model,
             Dialect::lockstep,
             {expression_words, property_words, formula_words},
             {data_names, temporal_names}},
    Notation{
        "mcf", ".mcf", Form::words, check_mcf, Role::none, Role::model, Dialect::mcrl2, {formula_words}, {mcrl2_names}},
    Notation{"satel",
             ".satel",
             Form::words,
             check_satel,
             Role::none,
             Role::model,
             Dialect::lockstep,
             {"intention helper var with in if then else and or not implies true false"},
             {"T elapse formula input output integer boolean nbEvents depth sequence positive trace uniformity "
              "subuniformity"}},
    Notation{
        "lang",
        ".lang",
        Form::words,
        check_language,
        Role::language,
        Role::none,
        Dialect::lockstep,
        {language_words},
        {"Bool Int Text Label Domain Name Number String Input Output Action Tau Booleans Integers Words SATEL length "
         "reverse sort entries erase join fail objects is_a feature"}},
    Notation{"rules",
             ".rules",
             Form::words,
             check_rules,
             Role::rules,
             Role::none,
             Dialect::lockstep,
             {"import input output layer rule match create reuse unless exists lenient reads writes as after group "
              "exact from copies contains may be is set unset class type counter in and or not true false"}},
    Notation{"contracts",
             ".contracts",
             Form::words,
             check_contracts,
             Role::none,
             Role::rules,
             Dialect::lockstep,
             {"import part pre post contract assume rooted in for exists exactly no where holds all one exact pivot "
              "from contains may be is set unset class type input output if then "
              "and or not implies true false"}},
    Notation{"metamodel",
             ".metamodel",
             Form::words,
             check_metamodel,
             Role::metamodel,
             Role::none,
             Dialect::lockstep,
             {"import package abstract class extends contains enum datatype uri prefix opposite id repeats transient "
              "true false"},
             {"Text Int Real Bool EObject"}},
    Notation{"scxml", ".scxml", Form::other, check_scxml, Role::model},
    Notation{"aut", ".aut", Form::other, check_aut, Role::model},
    Notation{"dot", ".dot", Form::other, check_dot, Role::model},
    Notation{"dsltrans", ".dsltrans", Form::other, check_rules, Role::rules},
    Notation{"syvolt", ".syvolt", Form::other, check_contracts, Role::none, Role::rules},
    Notation{"ecore", ".ecore", Form::other, check_metamodel, Role::metamodel},
    Notation{"xmi", ".xmi", Form::other, check_xmi, Role::none, Role::metamodel},
    Notation{"custom", "", Form::custom, check_users_model, Role::model, Role::language},
};

}  // namespace

std::vector<std::string> Notation::keywords() const { return all_words(keyword_texts); }

std::vector<std::string> Notation::built_ins() const { return all_words(built_in_texts); }

std::span<const Notation> all_notations() { return notation_table; }

const Notation& notation_of(const std::string& path) {
    return *std::ranges::find_if(
        notation_table, [&](const Notation& one) { return absl::EndsWithIgnoreCase(path, std::string(one.ending)); });
}

}  // namespace lockstep::editing
