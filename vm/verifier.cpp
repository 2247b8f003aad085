// The module's tables. Functions are checked in code_verifier.cpp.
#include "vm/verifier.h"

#include "vm/agent.h"
#include "vm/code_verifier.h"

namespace bhv::vm {
namespace {

class TableVerifier {
 public:
  TableVerifier(const Module& module, const Allocator& allocator, std::span<Needs> needs, LoadError& error)
      : module_(module), allocator_(allocator), needs_(needs), error_(error) {}

  bool run() {
    // In this order, each step relies only on what those before it have checked.
    for (const auto step : {&TableVerifier::counts, &TableVerifier::types, &TableVerifier::declarations,
                            &TableVerifier::networks, &TableVerifier::frames, &TableVerifier::functions,
                            &TableVerifier::kinds}) {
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
    for (const Parameter& parameter : list) value_type(parameter.type);
  }

  void counts() {
    uint64_t instructions = 0;
    for (const Function& function : module_.functions) instructions += function.code.size();
    limit(instructions, kMaxInstructions, "instructions");
    limit(module_.kinds.size(), kMaxKinds, "kinds of agent");
    limit(module_.actions.size(), kMaxActions, "actions");
    require(!module_.strings.empty() && module_.strings[0].empty(), "no empty string");
    require(!module_.lists.empty() && module_.lists[0].words.empty(), "no empty list");
  }

  void types() {
    for (uint32_t index = 0; index < module_.types.size(); ++index) {
      const Type& each = module_.types[index];
      require(each.kind != TypeKind::Enum || !each.members.empty(), "an enum without members");
      if (each.kind != TypeKind::List) continue;
      if (!require(each.element < index, "a list type that contains itself") || !value_type(each.element))
        return;
      uint32_t depth = 0;
      for (const Type* inner = &each; inner->kind == TypeKind::List; inner = &module_.types[inner->element])
        ++depth;
      limit(depth, kMaxTypeDepth, "nested list types");
      if (!error_.ok()) return;
    }
  }

  void declarations() {
    for (const List& list : module_.lists) {
      if (!value_type(list.element)) return;
      require(list.words.size() % word_count(module_.kind_of(list.element)) == 0,
              "a list with half an element");
    }
    for (const Input& input : module_.inputs) value_type(input.type);
    for (const Table<Signature> table : {module_.actions, module_.externs}) {
      for (const Signature& signature : table) {
        parameters(signature.parameters);
        type(signature.result);
      }
    }
    for (const Message& message : module_.messages) parameters(message.fields);
    for (const Board& board : module_.boards) {
      for (const BoardField& field : board.fields) {
        value_type(field.type);
        type(field.key);
      }
    }
    for (const Descriptor& descriptor : module_.descriptors) {
      require(!descriptor.values.empty() && descriptor.values.size() <= 0x10000, "a descriptor's values");
      require(descriptor.offset >= sizeof(AgentHeader), "a descriptor in the agent's header");
      descriptors_end_ = std::max(descriptors_end_, uint64_t{descriptor.offset} + 2);
    }
    for (const Variable& variable : module_.variables) value_type(variable.type);
    for (const TracePoint& point : module_.trace_points) {
      type(point.value_type);
      location(point.location);
    }
  }

  void networks() {
    for (const Network& network : module_.networks) {
      for (const Node& node : network.nodes) {
        for (const uint32_t link : node.links)
          require(link < network.nodes.size(), "a link to an unknown node");
      }
    }
  }

  // Tags cannot be trusted to exclude each other, so whoever walks the scopes bounds its own work.
  void frames() {
    if (!frame_bytes_.resize(allocator_, module_.frames.size())) error_.out_of_memory();
    for (uint32_t frame = 0; frame < module_.frames.size() && error_.ok(); ++frame) {
      const Table<Scope> scopes = module_.frames[frame].scopes;
      uint64_t& bytes = frame_bytes_[frame];
      for (uint32_t index = 0; index < scopes.size(); ++index) {
        const Scope& scope = scopes[index];
        require(scope.end > index && scope.end <= scopes.size(), "a scope's extent");
        if (scope.kind != ScopeKind::Local) {
          bytes = std::max(bytes, uint64_t{scope.tag} + 2);
        } else if (value_type(scope.id)) {
          bytes = std::max(bytes, uint64_t{scope.offset} + value_size(module_.kind_of(scope.id)));
        }
        if (scope.kind == ScopeKind::Frame && require(scope.id < frame, "a frame that contains itself")) {
          bytes = std::max(bytes, scope.offset + frame_bytes_[scope.id]);
        }
      }
    }
  }

  void functions() {
    for (const Kind& kind : module_.kinds) {
      if (require(kind.turn < needs_.size(), "an unknown function")) needs_[kind.turn].is_turn = true;
    }
    for (uint32_t index = 0; index < module_.functions.size() && error_.ok(); ++index) {
      for (const Origin& origin : module_.functions[index].origins) location(origin.location);
      verify_function(module_, index, allocator_, needs_, error_);
    }
    for (const Test& test : module_.tests) require(test.function < needs_.size(), "an unknown function");
  }

  void kinds() {
    for (const Kind& kind : module_.kinds) {
      if (kind.lanes_offset + uint64_t{kind.lane_count} * sizeof(Lane) > kMaxAgentSize) {
        error_.fail(LoadProblem::TooLarge, "an agent of the kind %.80s is larger than %u bytes",
                    kind.name.data(), kMaxAgentSize);
        return;
      }
      require(kind.frame_offset >= descriptors_end_ && kind.frame_offset <= kind.lanes_offset &&
                  kind.lanes_offset % 8 == 0,
              "a kind's layout");
      require(kind.frame < frame_bytes_.size() &&
                  kind.frame_offset + frame_bytes_[kind.frame] <= kind.lanes_offset,
              "a scope outside its frame");
      require(kind.mailbox > 0, "a mailbox without room");
      if (kind.random_offset != 0) field(kind, kind.random_offset, 8);
      for (const uint32_t index : kind.variables) {
        if (!require(index < module_.variables.size(), "an unknown variable")) return;
        const Variable& variable = module_.variables[index];
        field(kind, variable.offset, value_size(module_.kind_of(variable.type)));
      }
      for (size_t i = 0; i < kind.mail.size(); ++i) {
        require(kind.mail[i].message < module_.messages.size() &&
                    (i == 0 || kind.mail[i - 1].message < kind.mail[i].message),
                "a kind's messages");
      }
      entry(kind, kind.turn, true);
      entry(kind, kind.spawn, false);
      entry(kind, kind.stop, false);
    }
  }

  void field(const Kind& kind, uint64_t offset, uint32_t size) {
    require(offset >= sizeof(AgentHeader) && offset + size <= kind.frame_offset, "a field outside its agent");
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
  uint64_t descriptors_end_ = sizeof(AgentHeader);
  Vector<uint64_t> frame_bytes_;
};

}  // namespace

bool verify(const Module& module, const Allocator& allocator, std::span<Needs> needs, LoadError& error) {
  return TableVerifier(module, allocator, needs, error).run();
}

bool is_entry_for(const Function& function, const Needs& needs, const Kind& kind) {
  return !needs.is_called && function.parameter_count == 0 && function.result_count == 0 &&
         needs.field_bytes <= kind.frame_offset &&
         uint64_t{kind.frame_offset} + needs.frame_bytes <= kind.lanes_offset &&
         needs.lanes <= kind.lane_count;
}

}  // namespace bhv::vm
