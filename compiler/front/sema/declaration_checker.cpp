#include "compiler/front/sema/declaration_checker.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/type_checker.h"
#include "vm/support/strict_float.h"

namespace bhv::sema {
namespace {

constexpr float kHighestDrive = 100;

// The names of constants and types that a declaration may need before it can be checked.
class Mentioned {
 public:
  std::vector<const ast::Word*> values;
  std::vector<const ast::Word*> types;

  explicit Mentioned(const ast::Declaration& syntax) {
    if (const auto* data = std::get_if<ast::Data>(&syntax.node)) {
      if (data->type) add(*data->type);
      add(*data->value);
    } else if (const auto* record = std::get_if<ast::Struct>(&syntax.node)) {
      add(record->fields);
    } else {
      for (const ast::Enum::Member& member : std::get<ast::Enum>(syntax.node).members) add(member.fields);
    }
  }

 private:
  void add(const ast::Expr& syntax) {
    if (syntax.kind == ast::Expr::Kind::Name || syntax.kind == ast::Expr::Kind::Call)
      values.push_back(&syntax.word);
    if (syntax.kind == ast::Expr::Kind::CaseCall) types.push_back(&syntax.name->first);
    for (const ast::Expr& operand : syntax.operands) add(operand);
  }
  void add(const ast::Type& syntax) {
    if (syntax.name.is_written()) types.push_back(&syntax.name);
    if (syntax.capacity) add(*syntax.capacity);
    for (const ast::Type& inner : syntax.arguments) add(inner);
  }
  void add(const std::vector<ast::Parameter>& fields) {
    for (const ast::Parameter& field : fields) {
      add(field.type);
      if (field.value) add(*field.value);
    }
  }
};

bool has_fields(const Symbol& symbol) {
  return symbol.is(DeclarationKind::Struct) ||
         (symbol.is(DeclarationKind::Enum) && !symbol.as<Enum>().fields.empty());
}

bool are_same(const std::vector<Parameter>& a, const std::vector<Parameter>& b) {
  return std::ranges::equal(a, b, [](const Parameter& x, const Parameter& y) {
    return x.local->name == y.local->name && x.local->type == y.local->type &&
           x.default_value.has_value() == y.default_value.has_value() &&
           (!x.default_value || are_identical(*x.default_value, *y.default_value, *x.local->type));
  });
}

bool are_same(const Variable& a, const Variable& b) {
  return a.type == b.type && are_identical(a.initial, b.initial, *a.type);
}
bool are_same(const Function& a, const Function& b) {
  return a.result == b.result && are_same(a.parameters, b.parameters);
}
bool are_same(const Message& a, const Message& b) {
  return a.is_queued == b.is_queued && are_same(a.fields, b.fields);
}
bool are_same(const Action& a, const Action& b) {
  return a.outcome.result == b.outcome.result && a.outcome.reason == b.outcome.reason &&
         a.time_limit.has_value() == b.time_limit.has_value() &&
         (!a.time_limit || a.time_limit->micros == b.time_limit->micros) &&
         are_same(a.parameters, b.parameters);
}

template <typename Node>
const Node& node_of(const Symbol& symbol) {
  return std::get<Node>(symbol.syntax->node);
}

}  // namespace

// Each is checked after those that it names, so that a long chain needs no recursion.
void DeclarationChecker::check_constants_and_types() {
  std::vector<Symbol*> all;
  std::unordered_map<const Symbol*, uint32_t> numbers;
  for (Symbol& symbol : symbols().all()) {
    if (!symbol.is(DeclarationKind::Constant) && !has_fields(symbol)) continue;
    numbers.emplace(&symbol, uint32_t(all.size()));
    all.push_back(&symbol);
  }
  Graph uses;
  for (const Symbol* symbol : all) {
    const auto add = [&, &edges = uses.emplace_back()](const Symbol* used) {
      if (numbers.contains(used) && !used->is_unusable) edges.push_back(numbers.at(used));
    };
    const Mentioned mentioned(*symbol->syntax);
    for (const ast::Word* name : mentioned.values) {
      // A member that several enums have takes its type from elsewhere.
      if (const Lookup found = names_.find_value(*name); found.rival == nullptr) add(found.symbol);
    }
    for (const ast::Word* name : mentioned.types) {
      const Symbol* used = symbols().find(name->text, name->range.file);
      if (used != nullptr && has_fields(*used)) add(used);
    }
  }
  Components components = find_components(uses);
  for (std::vector<uint32_t>& members : components.members) {
    std::ranges::sort(members);
    Symbol& symbol = *all[members[0]];
    if (members.size() > 1 || std::ranges::count(uses[members[0]], members[0]) > 0) {
      std::vector<Symbol*> cycle;
      cycle.reserve(members.size());
      for (const uint32_t number : members) cycle.push_back(all[number]);
      report_cycle(cycle);
    } else if (has_fields(symbol)) {
      written_types_.check_fields(symbol);
    } else {
      auto& constant = symbol.as<NamedConstant>();
      std::tie(constant.type, constant.value) =
          initial_value(symbol.syntax->name, node_of<ast::Data>(symbol));
    }
  }
}

void DeclarationChecker::report_cycle(const std::vector<Symbol*>& cycle) {
  const Declaration& first = *cycle.front()->declaration;
  const bool are_types = std::ranges::all_of(cycle, [](const Symbol* each) { return has_fields(*each); });
  Diagnostic& diagnostic = are_types
                               ? error(Code::Recursion, first.range, "{} contains itself", quote(first.name))
                               : error(Code::Recursion, first.range, "the {} {} depends on itself",
                                       has_fields(*cycle.front()) ? "type" : "value of", quote(first.name));
  if (cycle.size() > 1) {
    diagnostic.note(
        cycle.back()->declaration->range,
        fmt::format("this {} is part of the cycle", has_fields(*cycle.back()) ? "type" : "constant"));
  }
  if (are_types)
    diagnostic.with_help("a value has a fixed size; to link values, keep them in a list and store indices");
  for (Symbol* each : cycle) each->is_unusable |= has_fields(*each);
}

std::pair<const Type*, Constant> DeclarationChecker::initial_value(const ast::Word& name,
                                                                   const ast::Data& syntax) {
  const Type* stated = syntax.type ? written_types_.resolve(*syntax.type) : nullptr;
  if (syntax.kind == ast::Data::Kind::Drive) {
    if (stated != nullptr && stated->kind != TypeKind::Float && !is_error(stated))
      error(Code::InvalidType, syntax.type->range, "a drive is always a `float`");
    stated = type(TypeKind::Float);
  }
  ExprPtr initial = syntax.value ? expressions_.constant_expression(*syntax.value, stated) : nullptr;
  const Type* result = stated != nullptr ? stated : type_rules_.inferred_type(name, initial.get());
  if (!initial) return {result, expressions_.initial_value(result, name.range)};
  std::optional<Constant> value = evaluate(*type_rules_.convert(std::move(initial), result), diagnostics());
  if (value) return {result, std::move(*value)};
  // A made-up value would make further constants fault.
  return {syntax.kind == ast::Data::Kind::Const ? type(TypeKind::Error) : result, {}};
}

void DeclarationChecker::check_signature(Symbol& symbol) {
  if (symbol.declaration == nullptr) return;
  const ast::Declaration& syntax = *symbol.syntax;
  const size_t errors_before = diagnostics().error_count();
  switch (symbol.declaration->kind) {
    case DeclarationKind::Variable: signature(symbol.as<Variable>(), syntax); break;
    case DeclarationKind::Function: signature(symbol.as<Function>(), syntax); break;
    case DeclarationKind::Action: signature(symbol.as<Action>(), syntax); break;
    case DeclarationKind::Message: signature(symbol.as<Message>(), syntax); break;
    case DeclarationKind::Board: check_board(symbol); break;
    case DeclarationKind::Network: check_network(symbol); break;
    default: break;
  }
  if (diagnostics().error_count() == errors_before) check_repeats(symbol);
}

template <typename Kind>
bool DeclarationChecker::repeats_identically(const Symbol& symbol, const ast::Declaration& syntax) {
  const size_t errors_before = diagnostics().error_count();
  Kind repeat;
  signature(repeat, syntax);
  return diagnostics().error_count() != errors_before || are_same(symbol.as<Kind>(), repeat);
}

void DeclarationChecker::check_repeats(Symbol& symbol) {
  for (const ast::Declaration* other : symbol.others) {
    if (!selection_of(*other).empty()) continue;
    bool is_identical = true;
    if (symbol.is(DeclarationKind::Variable)) is_identical = repeats_identically<Variable>(symbol, *other);
    if (symbol.is(DeclarationKind::Function)) is_identical = repeats_identically<Function>(symbol, *other);
    if (symbol.is(DeclarationKind::Action)) is_identical = repeats_identically<Action>(symbol, *other);
    if (symbol.is(DeclarationKind::Message)) is_identical = repeats_identically<Message>(symbol, *other);
    if (is_identical) continue;
    error(Code::Duplicate, other->name.range, "{} is declared twice, and not identically",
          quote(symbol.name()))
        .note(symbol.declaration->range, "the first is here");
    symbol.is_unusable = true;
  }
}

void DeclarationChecker::signature(Variable& variable, const ast::Declaration& syntax) {
  std::tie(variable.type, variable.initial) = initial_value(syntax.name, std::get<ast::Data>(syntax.node));
  variable.states_initial = bool(std::get<ast::Data>(syntax.node).value);
  if (variable.storage != Storage::Drive) return;
  const float level = value_of<float>(variable.initial);
  variable.initial = {level > 0 ? std::min(level, kHighestDrive) : 0.0F};
}

void DeclarationChecker::signature(Function& function, const ast::Declaration& syntax) {
  const auto& written = std::get<ast::Function>(syntax.node);
  function.is_extern = !written.body;
  function.parameters = written_types_.parameters(written.parameters);
  if (function.is_extern) written_types_.limit_total_size(function.parameters);
  function.result = written.result ? written_types_.resolve(*written.result) : type(TypeKind::Void);
}

void DeclarationChecker::signature(Action& action, const ast::Declaration& syntax) {
  const auto& written = std::get<ast::Action>(syntax.node);
  action.parameters = written_types_.parameters(written.parameters);
  written_types_.limit_total_size(action.parameters);
  action.outcome = written_types_.outcome(written.outcome);
  if (!written.time_limit) return;
  action.time_limit = value_of<Duration>(
      expressions_.constant(*written.time_limit, type(TypeKind::Duration)).value_or(Constant{}));
  if (action.time_limit->micros < 0)
    error(Code::InvalidValue, written.time_limit->range, "a time limit cannot be negative");
}

void DeclarationChecker::signature(Message& message, const ast::Declaration& syntax) {
  const auto& written = std::get<ast::Message>(syntax.node);
  message.is_queued = written.is_queued;
  message.fields = written_types_.parameters(written.fields);
  written_types_.limit_total_size(message.fields);
}

void DeclarationChecker::check_board(Symbol& symbol) {
  for (const ast::Parameter& written : node_of<ast::Board>(symbol).fields) {
    BoardField& field = symbol.as<Board>().fields[symbol.members.at(written.name.text)];
    const Type* stated = written_types_.resolve(written.type, TypeUse::BoardField);
    field.type = field.type == nullptr ? stated : type(TypeKind::Error);
    if (!written.value) {
      field.initial = expressions_.initial_value(stated, written.name.range);
    } else if (stated->kind == TypeKind::Map) {
      error(Code::TypeMismatch, written.value->range, "a map starts empty, and takes no initial value");
    } else {
      field.initial = expressions_.constant(*written.value, stated).value_or(Constant{});
    }
  }
}

void DeclarationChecker::check_extern_network(const Network& network, const ast::Network& syntax) {
  if (++extern_networks_ == kMaxExternNetworks + 1)
    error(Code::TooLarge, network.range, "a program can have at most {} extern networks", kMaxExternNetworks);
  if (network.tags.size() > kMaxTags)
    error(Code::TooLarge, network.tags[kMaxTags].range, "a network can have at most {} tags", kMaxTags);
  for (const ast::Network::Node& node : syntax.nodes) {
    if (node.coordinates.empty()) continue;
    error(Code::Misplaced, node.coordinates[0].range, "the game places the nodes of an `extern network`")
        .with_help(fmt::format("write just `node {}`", node.name.text));
  }
  if (!syntax.links.empty()) {
    error(Code::Misplaced, syntax.links[0].from.range, "the game links the nodes of an `extern network`")
        .with_help("a test can link them with `add_link`");
  }
}

void DeclarationChecker::check_network(Symbol& symbol) {
  auto& network = symbol.as<Network>();
  const auto& syntax = node_of<ast::Network>(symbol);
  if (network.is_extern) return check_extern_network(network, syntax);
  for (const ast::Word& tag : syntax.tags)
    error(Code::Misplaced, tag.range, "only an `extern network` has tags")
        .with_help("list the nodes in a `const`");
  for (const ast::Network::Node& node : syntax.nodes) {
    if (node.coordinates.empty()) {
      error(Code::Syntax, node.name.range, "the node {} needs a place", quote(node.name.text))
          .with_help("add `at (x, y)`; if the game supplies the nodes, write `extern network`");
    }
    std::array<float, 3> at{};
    for (size_t i = 0; i < node.coordinates.size(); ++i) {
      at[i] = value_of<float>(
          expressions_.constant(node.coordinates[i], type(TypeKind::Float)).value_or(Constant{}));
      if (!vm::is_finite(at[i]))
        error(Code::InvalidValue, node.coordinates[i].range, "a node's place must be a finite number");
    }
    network.nodes[symbol.members.at(node.name.text)].position = {at[0], at[1], at[2]};
  }
  const ast::Word* last_name = nullptr;
  std::optional<uint32_t> to;
  for (const ast::Network::Link& link : syntax.links) {
    // In a chain, a node ends one link and starts the next.
    const bool is_chained = last_name != nullptr && last_name->range.begin == link.from.range.begin;
    const std::optional<uint32_t> from = is_chained ? to : names_.resolve_member(symbol, link.from);
    to = names_.resolve_member(symbol, link.to);
    last_name = &link.to;
    if (!from || !to) continue;
    network.links.push_back({*from, *to});
    if (!link.is_one_way) network.links.push_back({*to, *from});
  }
}

}  // namespace bhv::sema
