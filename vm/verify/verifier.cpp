// The module's tables. Functions are checked in code_verifier.cpp, and frames in frame_verifier.cpp.
#include "vm/verify/verifier.h"

#include "vm/verify/code_verifier.h"
#include "vm/verify/frame_verifier.h"
#include "vm/verify/wait_table_verifier.h"

namespace bhv::vm {
namespace {

class TableVerifier {
 public:
  TableVerifier(const Module& module, const Allocator& allocator, std::span<Needs> needs, LoadError& error)
      : module_(module), allocator_(allocator), needs_(needs), error_(error) {}

  bool run() {
    // In this order, each step relies only on what those before it have checked.
    // Static, or GCC puts the list into writable memory.
    static constexpr void (TableVerifier::* kSteps[])() = {
        &TableVerifier::counts,   &TableVerifier::declarations, &TableVerifier::networks,
        &TableVerifier::patterns, &TableVerifier::frames,       &TableVerifier::functions,
        &TableVerifier::kinds};
    for (const auto step : kSteps) {
      (this->*step)();
      if (!error_.ok()) return false;
    }
    return true;
  }

 private:
  bool require(bool holds, const char* what) {
    return holds || error_.fail(LoadProblem::Corrupt, "the bytecode is invalid: %s", what);
  }

  void limit(uint64_t count, uint32_t most, const char* what) {
    if (count > most) error_.fail(LoadProblem::TooLarge, "the program has more than %u %s", most, what);
  }

  bool type(uint32_t index) { return require(index < module_.types.size(), "an unknown type"); }

  bool value_type(uint32_t index) {
    return type(index) && require(module_.kind_of(index) != TypeKind::Void, "a value without a type");
  }

  void location(const Location& where) {
    require(where.line == 0 || where.file < module_.files.size(), "an unknown source file");
  }

  void parameters(Table<Parameter> list) {
    limit(list.size(), kMaxParameters, "parameters in one declaration");
    for (const Parameter& parameter : list) {
      if (!value_type(parameter.type)) return;
    }
    limit(module_.word_count_of(list), kMaxValueWords, "words in the parameters of one declaration");
  }

  bool initial_value(uint32_t type, Table<uint64_t> words) {
    return value_type(type) &&
           require(words.size() == module_.word_count_of(type), "an initial value of the wrong size");
  }

  void counts() {
    uint64_t instructions = 0;
    for (const Function& function : module_.functions) instructions += function.code.size();
    limit(instructions, kMaxInstructions, "instructions");
    limit(module_.kinds.size(), kMaxKinds, "kinds of agent");
    limit(module_.actions.size(), kMaxActions, "actions");
    limit(uint64_t{module_.temporary_words} * 8, kMaxTemporarySize, "bytes of temporary values");
    require(!module_.strings.empty() && module_.strings[0].empty(), "no empty string");
    require(!module_.lists.empty() && module_.lists[0].words.empty() && module_.lists[0].level == 0,
            "no empty list");
  }

  void declarations() {
    for (const List& list : module_.lists) {
      if (!value_type(list.element)) return;
      require(list.words.size() % module_.word_count_of(list.element) == 0, "a list with half an element");
    }
    for (const Input& input : module_.inputs) initial_value(input.type, input.initial);
    for (const Table<Signature> table : {module_.actions, module_.externs}) {
      for (const Signature& signature : table) {
        parameters(signature.parameters);
        type(signature.result);
        type(signature.reason);
      }
    }
    for (const Message& message : module_.messages) {
      parameters(message.fields);
      if (error_.ok() && !message.defaults.empty())
        require(message.defaults.size() == module_.word_count_of(message.fields),
                "defaults of the wrong size");
    }
    for (const Test& test : module_.tests) {
      for (const Slot& local : test.locals) value_type(local.type);
    }
    for (const Board& board : module_.boards) {
      for (const BoardField& field : board.fields) {
        initial_value(field.type, field.initial);
        if (type(field.key))
          require(module_.word_count_of(field.key) <= 1 && !module_.types[field.key].is_by_pointer,
                  "a map whose key is a record");
      }
    }
    for (const Field& each : module_.fields) field(each);
    for (const TracePoint& point : module_.trace_points) {
      type(point.value_type);
      location(point.location);
      require(point.cause_size <= point.text.size(), "a trace point whose cause is longer than its text");
    }
  }

  void networks() {
    size_t tag_counts[kMaxExternNetworks] = {};
    uint32_t levels = 0;
    for (const Network& network : module_.networks) {
      limit(network.tags.size(), kMaxTags, "tags in one network");
      if (network.is_extern) limit(levels + 1, kMaxExternNetworks, "extern networks");
      if (!error_.ok()) return;
      if (network.is_extern) tag_counts[levels++] = network.tags.size();
      require(network.is_extern || network.tags.empty(), "tags in a network that is not extern");
      for (const Node& node : network.nodes) {
        require(!network.is_extern || node.links.empty(), "links in an extern network");
        for (const uint32_t link : node.links)
          require(link < network.nodes.size(), "a link to an unknown node");
        require(std::is_sorted(node.links.begin(), node.links.end()), "links out of order");
      }
    }
    for (const List& list : module_.lists) {
      require(list.level == 0 ||
                  (list.level <= levels && list.tag <= tag_counts[list.level - 1] && list.words.empty() &&
                   error_.ok() && module_.kind_of(list.element) == TypeKind::Node),
              "a list of an unknown level");
    }
  }

  void patterns() {
    for (const Pattern& pattern : module_.patterns) {
      require(pattern.outline_names <= pattern.names.size(), "a pattern's outline");
      for (const uint32_t name : pattern.names) require(name < module_.name_hashes.size(), "an unknown name");
    }
  }

  void field(const Field& field) {
    require(module_.has_pattern(field.pattern), "an unknown pattern");
    if (!initial_value(field.type, field.initial)) return;
    const Type& held = module_.types[field.type];
    const auto fits = [&] {
      switch (field.role) {
        case FieldRole::Variable: return true;
        case FieldRole::Drive: return held.kind == TypeKind::Float;
        case FieldRole::Descriptor: return held.kind == TypeKind::Enum && held.members.size() <= 0x10000;
        case FieldRole::Personality:
        case FieldRole::ParentScript:
        case FieldRole::TargetScript: return held.kind == TypeKind::Enum;
        case FieldRole::OwnSwitches:
        case FieldRole::GameSwitches: return held.kind == TypeKind::Int;
        default: return held.kind == TypeKind::Duration;
      }
    };
    require(fits() && (!field.is_watched || field.role == FieldRole::Descriptor),
            "a field of the wrong type");
  }

  void frames() {
    if (!frame_needs_.resize(allocator_, module_.frames.size())) {
      error_.out_of_memory();
      return;
    }
    for (uint32_t frame = 0; frame < module_.frames.size() && error_.ok(); ++frame)
      verify_frame(module_, frame, {frame_needs_.data(), frame_needs_.size()}, error_);
  }

  void functions() {
    for (const Kind& kind : module_.kinds) {
      if (require(kind.turn < needs_.size(), "an unknown function"))
        require(!std::exchange(needs_[kind.turn].is_turn, true), "two kinds with one turn");
    }
    for (uint32_t index = 0; index < module_.functions.size() && error_.ok(); ++index) {
      for (const Origin& origin : module_.functions[index].origins) location(origin.location);
      verify_function(module_, index, allocator_, needs_, error_);
    }
    for (const Test& test : module_.tests) require(test.function < needs_.size(), "an unknown function");
  }

  void conditions(const Kind& kind) {
    require(kind.terms.size() <= kMaxTerms && kind.conditions.size() <= kMaxConditions &&
                kind.capture_count <= kMaxCaptures,
            "too many conditions");
    for (uint32_t index = 0; index < kind.terms.size(); ++index)
      require(is_valid(kind.terms[index], index, kind), "a term of a condition");
    for (const uint32_t term : kind.conditions) require(term < kind.terms.size(), "an unknown term");
  }

  bool is_valid(const Term& term, uint32_t index, const Kind& kind) const {
    if (has_operands(term.op)) return term.a < index && term.b < index;
    if (term.op != TermOp::Input) return term.op == TermOp::Constant || term.a < kind.capture_count;
    if (term.a >= module_.inputs.size() || term.c >= module_.types.size() ||
        module_.types[term.c].scalars.empty())
      return false;
    const uint32_t size = module_.types[term.c].scalars[0].size;
    return (size == 1 || size == 4) &&
           uint64_t{term.b} + size <= module_.size_of(module_.inputs[term.a].type);
  }

  void kinds() {
    for (const Kind& kind : module_.kinds) {
      if (kind.action_slots_offset + uint64_t{kind.action_slot_count} * kActionSlotSize > kMaxAgentSize) {
        error_.fail(LoadProblem::TooLarge, "an agent of the kind %.80s is larger than %u bytes",
                    kind.name.data(), kMaxAgentSize);
        return;
      }
      require(kind.frame_offset >= kAgentHeaderSize && kind.frame_offset <= kind.action_slots_offset &&
                  kind.action_slots_offset % 8 == 0,
              "a kind's layout");
      if (!require(kind.frame < frame_needs_.size(), "an unknown frame")) return;
      require(kind.frame_offset + frame_needs_[kind.frame].bytes <= kind.action_slots_offset &&
                  frame_needs_[kind.frame].action_slots <= kind.action_slot_count,
              "a scope outside its frame");
      require(kind.mailbox > 0, "a mailbox without room");
      for (size_t i = 0; i < kind.fields.size(); ++i) {
        if (!require(
                kind.fields[i] < module_.fields.size() && (i == 0 || kind.fields[i - 1] < kind.fields[i]),
                "a kind's fields"))
          return;
        const Field& each = module_.fields[kind.fields[i]];
        require(each.offset >= kAgentHeaderSize &&
                    uint64_t{each.offset} + module_.size_of(each) <= kind.frame_offset,
                "a field outside its agent");
      }
      arguments(kind);
      conditions(kind);
      require(kind.initial_preset_count <= kind.presets.size(), "a kind's presets");
      for (const Preset& preset : kind.presets)
        require(preset.field < module_.fields.size() &&
                    module_.kind_of(module_.fields[preset.field].type) == TypeKind::Enum,
                "an unknown field");
      for (size_t i = 0; i < kind.mail.size(); ++i) {
        require(kind.mail[i].message < module_.messages.size() &&
                    (i == 0 || kind.mail[i - 1].message < kind.mail[i].message),
                "a kind's messages");
      }
      entry(kind, kind.turn, true);
      entry(kind, kind.spawn, false);
      entry(kind, kind.stop, false);
      entry(kind, kind.active_list, false);
      if (kind.on_patched != 0) entry(kind, kind.on_patched - 1, false);
      // It may run inside an action's callback.
      if (error_.ok())
        require(needs_[kind.active_list].action_slots == 0, "an active list that runs actions");
      if (!error_.ok() || !verify_wait_table(module_, kind, error_)) return;
    }
  }

  void arguments(const Kind& kind) {
    parameters(kind.parameters);
    const Table<Slot> slots = module_.frames[kind.frame].scopes[0].slots;
    for (size_t i = 0; i < kind.parameters.size(); ++i)
      require(i < slots.size() && slots[i].type == kind.parameters[i].type, "a kind's parameter has no slot");
  }

  void entry(const Kind& kind, uint32_t function, bool is_turn) {
    require(function < needs_.size() && needs_[function].is_turn == is_turn &&
                is_entry_for(module_.functions[function], needs_[function], kind),
            "a function that does not fit its kind of agent");
  }

  const Module& module_;
  const Allocator& allocator_;
  std::span<Needs> needs_;
  LoadError& error_;
  Vector<FrameNeeds> frame_needs_;
};

}  // namespace

bool verify(const Module& module, const Allocator& allocator, std::span<Needs> needs, LoadError& error) {
  return TableVerifier(module, allocator, needs, error).run();
}

bool is_entry_for(const Function& function, const Needs& needs, const Kind& kind) {
  return !needs.is_called && !function.is_for_patches && function.parameter_count == 0 &&
         function.result_count == 0 && needs.field_bytes <= kind.frame_offset &&
         uint64_t{kind.frame_offset} + needs.frame_bytes <= kind.action_slots_offset &&
         needs.action_slots <= kind.action_slot_count;
}

}  // namespace bhv::vm
