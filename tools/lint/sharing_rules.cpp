// The rules about what agents and the game share: messages, boards and descriptors.
#include <algorithm>
#include <map>

#include "compiler/front/model/naming.h"
#include "tools/lint/context.h"

namespace bhv::lint {
namespace {

using namespace sema;

// Of the combinations of values that one variant is for, no more are tried.
constexpr size_t kMostCombinations = 256;

// The same list of `Uses`, from all of some declarations.
template <typename Item, typename Declarations>
std::set<Item> gather(const Survey& survey, const Declarations& declarations,
                      std::vector<Item> Uses::* list) {
  std::set<Item> all;
  for (const Declaration* each : declarations) {
    const std::vector<Item>& items = survey.uses_of(*each).*list;
    all.insert(items.begin(), items.end());
  }
  return all;
}

bool goes_to_self(const stmt::Send& send) {
  const auto* call = std::get_if<expr::BuiltinCall>(&send.receiver->node);
  return call != nullptr && call->builtin == Builtin::Self;
}

class MessageChecker {
 public:
  explicit MessageChecker(Context& context)
      : context_(context),
        survey_(context.survey),
        noticed_(gather(survey_, survey_.order(), &Uses::noticed)) {}

  void run() {
    std::vector<const Declaration*> agents;
    for (const AgentKind& kind : context_.program.agents) {
      has_listener_ |= kind.activity == nullptr;
      if (!kind.is_private) agents.push_back(&kind);
    }
    const Survey::Declarations running = survey_.reached_from(std::move(agents));
    for (const Declaration* owner : survey_.order()) {
      for (const Stmt* statement : survey_.uses_of(*owner).sends)
        check_send(*statement, *owner, running.contains(owner));
    }
    const std::set<const Message*> taken = gather(survey_, survey_.order(), &Uses::taken);
    for (const Message& message : context_.program.messages) {
      if (!message.is_queued || taken.contains(&message) || reported_.contains(&message) ||
          !context_.are_all_uses_known(message) || may_game_receive(message))
        continue;
      context_
          .warn(Code::UntakenMessage, message.range,
                "{} is `queued`, but no rule takes it and nothing discards it", quote(message.name))
          .note("an agent's own `on` handler and `pending` see a message without taking it")
          .with_help("take it with an `on` rule of a state or behavior, or remove `queued`");
    }
  }

 private:
  // The game listens through an agent of a kind with an empty body.
  bool may_game_receive(const Message& message) const {
    return context_.may_game_use(message) && (has_listener_ || context_.has_game_list());
  }

  void check_send(const Stmt& statement, const Declaration& owner, bool is_run) {
    const auto& send = std::get<stmt::Send>(statement.node);
    const Message& message = *send.message;
    const bool is_listed = context_.has_game_list() && context_.may_game_use(message);
    if (is_listed || (!is_run && !message.is_private)) return;
    if (noticed_.contains(&message)) {
      if (!goes_to_self(send) || owner.kind != DeclarationKind::Agent || may_notice(owner, message)) return;
      context_.warn(Code::UnreceivedMessage, statement.range,
                    "{} sends {} to itself, but only other kinds receive it", quote(owner.name),
                    quote(message.name));
    } else if (goes_to_self(send) || (context_.are_all_uses_known(message) && !may_game_receive(message))) {
      reported_.insert(&message);
      context_.warn(Code::UnreceivedMessage, statement.range, "nothing receives {}", quote(message.name))
          .with_help(
              "add an `on` handler or rule for it; if the game receives it, list it under `game-uses` in "
              "bhv.toml");
    }
  }

  bool may_notice(const Declaration& kind, const Message& message) {
    const auto [entry, is_new] = noticed_by_kind_.try_emplace(&kind);
    if (is_new) {
      const Survey::Declarations code = survey_.reached_from({&kind});
      entry->second = {gather(survey_, code, &Uses::noticed),
                       std::ranges::any_of(code, [&](const Declaration* each) {
                         return survey_.uses_of(*each).manages_tasks;
                       })};
    }
    const auto& [own, manages_tasks] = entry->second;
    return own.contains(&message) || (manages_tasks && noticed_by_tasks().contains(&message));
  }

  // The game may give an agent any personality or script.
  const std::set<const Message*>& noticed_by_tasks() {
    if (!noticed_by_tasks_) {
      std::vector<const Declaration*> roots = survey_.order();
      std::erase_if(roots, [](const Declaration* each) {
        return each->kind != DeclarationKind::Personality && each->kind != DeclarationKind::Script;
      });
      noticed_by_tasks_ = gather(survey_, survey_.reached_from(std::move(roots)), &Uses::noticed);
    }
    return *noticed_by_tasks_;
  }

  Context& context_;
  const Survey& survey_;
  std::set<const Message*> noticed_;
  std::set<const Message*> reported_;
  std::map<const Declaration*, std::pair<std::set<const Message*>, bool>> noticed_by_kind_;
  std::optional<std::set<const Message*>> noticed_by_tasks_;
  bool has_listener_ = false;
};

// The boards that some value has as its type. Through one, the game or another file may reach a private
// board.
std::set<const Declaration*> find_passed_boards(const Program& program) {
  std::set<const Declaration*> boards;
  const auto add = [&](const Type* type) {
    while (type->element != nullptr) type = type->element;
    if (type->kind == TypeKind::Board) boards.insert(type->declaration);
  };
  for (const Local& local : program.locals) add(local.type);
  for (const NamedConstant& constant : program.constants) add(constant.type);
  for (const Variable& variable : program.variables) add(variable.type);
  for (const Function& function : program.functions) add(function.result);
  for (const Board& board : program.boards) {
    for (const BoardField& field : board.fields) add(field.type);
  }
  return boards;
}

void check_fields(Context& context) {
  const Survey& survey = context.survey;
  // Those that are written, and then also those that have been judged.
  std::set<const BoardField*> settled = gather(survey, survey.order(), &Uses::written_fields);
  const std::set<const Declaration*> passed = find_passed_boards(context.program);
  for (const Declaration* owner : survey.order()) {
    for (const Expr* read : survey.uses_of(*owner).fields) {
      const auto& [of, field] = std::get<expr::Field>(read->node);
      const Declaration& board = *of->type->declaration;
      if (!settled.insert(field).second || !context.are_all_uses_known(board) ||
          context.may_game_use(board, field->name))
        continue;
      if (board.is_private && passed.contains(&board) && (context.is_library() || !context.has_game_list()))
        continue;
      context
          .warn(Code::UnwrittenField, field->range, "{} is read, but never written",
                quote(board.name + "." + field->name))
          .note(read->range, "it is read here")
          .with_help(
              "write it, or make it a `const`; if the game writes it, list it under `game-uses` in bhv.toml");
    }
  }
}

bool is_at_or_below(uint32_t value, const DescriptorValue& upper) {
  return upper.index <= value && value < upper.descriptor->values[upper.index].end;
}

class VariantChecker {
 public:
  explicit VariantChecker(Context& context) : context_(context) {
    const auto add = [&](const std::vector<DescriptorValue>& values) {
      for (const DescriptorValue& value : values) given_[value.descriptor].insert(value.index);
    };
    for (const AgentKind& kind : context.program.agents) add(kind.descriptors);
    for (const Declaration* owner : context.survey.order()) add(context.survey.uses_of(*owner).becomes);
  }

  void check(const Behavior& behavior, const Variant& variant) {
    // Every agent starts at the roots, so a descriptor that the variant leaves out is taken to be there.
    std::vector<std::vector<uint32_t>> combinations{{}};
    for (const DescriptorValue& wanted : variant.when) {
      const std::vector<uint32_t> values = possible_values(wanted);
      if (values.empty()) {
        report(variant, fmt::format("no agent is ever `{}`", display_name(wanted)));
        return;
      }
      if (combinations.size() * values.size() > kMostCombinations) return;
      std::vector<std::vector<uint32_t>> longer;
      for (const std::vector<uint32_t>& combination : combinations) {
        for (const uint32_t value : values) longer.emplace_back(combination).push_back(value);
      }
      combinations = std::move(longer);
    }
    for (const std::vector<uint32_t>& combination : combinations) {
      const auto fits = [&](const DescriptorValue& wanted) {
        const auto place = std::ranges::find(variant.when, wanted.descriptor, &DescriptorValue::descriptor);
        return place != variant.when.end() &&
               is_at_or_below(combination[size_t(place - variant.when.begin())], wanted);
      };
      const auto matches = [&](const Variant& each) { return std::ranges::all_of(each.when, fits); };
      if (&*std::ranges::find_if(behavior.variants, matches) == &variant) return;
    }
    report(variant, "every agent that it fits gets a more specific variant");
  }

 private:
  std::vector<uint32_t> possible_values(const DescriptorValue& wanted) {
    const Descriptor& descriptor = *wanted.descriptor;
    // With exactly its own values, an agent gets the variant.
    if (!context_.are_all_uses_known(descriptor) || context_.may_game_use(descriptor)) return {wanted.index};
    const std::set<uint32_t>& given = given_[&descriptor];
    return {given.lower_bound(wanted.index), given.lower_bound(descriptor.values[wanted.index].end)};
  }

  void report(const Variant& variant, std::string cause) {
    context_
        .warn(Code::UnreachableVariant, variant.range, "this variant of {} is never chosen",
              quote(variant.behavior->name))
        .note(std::move(cause))
        .with_help(
            "give the value with `as` or `become`; if the game sets it, list the descriptor under "
            "`game-uses` in bhv.toml");
  }

  Context& context_;
  std::map<const Descriptor*, std::set<uint32_t>> given_;
};

}  // namespace

void check_sharing(Context& context) {
  MessageChecker(context).run();
  check_fields(context);
  VariantChecker variants(context);
  for (const Behavior& behavior : context.program.behaviors) {
    for (const Variant& variant : behavior.variants) variants.check(behavior, variant);
  }
}

}  // namespace bhv::lint
