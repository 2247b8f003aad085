#include "compiler/back/codegen/disassembler.h"

#include <fmt/format.h>

#include "compiler/front/source/diagnostics.h"
#include "vm/abi/agent.h"
#include "vm/abi/values.h"
#include "vm/bytecode/format.h"
#include "vm/bytecode/services.h"

namespace bhv::codegen {
namespace {

class Disassembler {
 public:
  explicit Disassembler(const vm::Program& program) : program_(program), module_(program.module()) {}

  std::string run() {
    line("bhv bytecode, format {}", vm::kFormatVersion);
    declarations();
    for (const vm::Kind& each : module_.kinds) kind(each);
    for (uint32_t index = 0; index < module_.frames.size(); ++index) frame(index);
    for (uint32_t index = 0; index < module_.functions.size(); ++index) function(index);
    return std::move(text_);
  }

 private:
  // The names come from a file that anyone may have made.
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += printable(fmt::format(format, std::forward<Args>(args)...));
    text_ += '\n';
  }

  template <class Items, class Spell>
  static std::string join(const Items& items, const char* separator, Spell spell) {
    std::string text;
    const char* before = "";
    for (const auto& item : items) text += std::exchange(before, separator) + std::string(spell(item));
    return text;
  }

  vm::Text type(uint32_t index) const { return module_.types[index].name; }

  std::string parameters(vm::Table<vm::Parameter> list) const {
    return join(list, ", ",
                [&](const vm::Parameter& each) { return fmt::format("{}: {}", each.name, type(each.type)); });
  }

  void declarations() {
    for (const vm::Input& each : module_.inputs) line("input {}: {}", each.name, type(each.type));
    for (const vm::Signature& each : module_.actions)
      line("action {}({})", each.name, parameters(each.parameters));
    for (const vm::Signature& each : module_.externs) {
      const bool has_result = module_.kind_of(each.result) != vm::TypeKind::Void;
      line("extern fn {}({}){}{}", each.name, parameters(each.parameters), has_result ? " -> " : "",
           type(each.result));
    }
    for (const vm::Message& each : module_.messages) {
      line("{}message {}({})", each.is_queued ? "queued " : "", each.name, parameters(each.fields));
    }
    for (const vm::Group& each : module_.groups) line("group {}", each.name);
    for (const vm::Board& each : module_.boards) {
      line("board {} {{ {} }}", each.name,
           join(each.fields, ", ", [](const vm::BoardField& field) { return field.name; }));
    }
    for (const vm::Network& each : module_.networks)
      line("network {}: {} nodes", each.name, each.nodes.size());
    for (uint32_t index = 1; index < module_.strings.size(); ++index)
      line("string {} \"{}\"", index, module_.strings[index]);
    for (const vm::Test& each : module_.tests) line("test \"{}\": function {}", each.name, each.function);
  }

  std::string field(const vm::Field& field) const {
    switch (field.role) {
      case vm::FieldRole::Variable: return fmt::format("var {}: {}", field.name, type(field.type));
      case vm::FieldRole::Drive: return fmt::format("drive {}", field.name);
      case vm::FieldRole::Descriptor: return fmt::format("descriptor {}", field.name);
      case vm::FieldRole::Cooldown: return fmt::format("cooldown in {}", field.name);
      default: return std::string(field.name);
    }
  }

  void kind(const vm::Kind& kind) {
    line("");
    line("agent {}: {} bytes", kind.name, vm::agent_size(kind));
    line("  functions: spawn {}, turn {}, stop {}, active list {}", kind.spawn, kind.turn, kind.stop,
         kind.active_list);
    if (const vm::Needs& needs = program_.needs(kind.turn); needs.changes_shared_state) {
      const vm::Location at = program_.location(needs.changing_function, needs.changing_instruction);
      line("  always ticks in order: it changes a board or a group{}",
           at.line != 0 ? fmt::format(" at {}:{}:{}", module_.files[at.file], at.line, at.column) : "");
    } else {
      line("  can tick grouped and on threads");
    }
    for (const uint32_t index : kind.fields)
      line("  agent+{}: {}", module_.fields[index].offset, field(module_.fields[index]));
    line("  agent+{}: frame {}", kind.frame_offset, kind.frame);
    line("  agent+{}: action slots ({})", kind.action_slots_offset, kind.action_slot_count);
    wait_table(kind.waits);
  }

  void wait_table(const vm::WaitTable& table) {
    if (table.resume != vm::WaitTable::kNoResume) line("  its turn resumes at @{}", table.resume);
    std::vector<std::string> reached_from(table.tags.size());
    for (size_t index = 0; index < table.tags.size(); ++index) {
      const vm::WaitTag& tag = table.tags[index];
      const uint32_t end = tag.first_point + tag.point_count;
      line("  wait points {}..{}: by frame+{}{}", tag.first_point, end - 1, tag.offset, reached_from[index]);
      for (uint32_t point = tag.first_point; point < end; ++point) {
        if (const uint32_t next = table.points[point].next_tag; next != 0)
          reached_from[next] = fmt::format(", within point {}", point);
      }
    }
  }

  static std::string scope(const vm::Scope& scope) {
    static constexpr const char* kWords[] = {"behavior ", "state ",  "list ",  "action ", "cooldown", "",
                                             "point",     "restart", "branch", "handler", "frame"};
    std::string text = fmt::format("{}{}", kWords[size_t(scope.kind)], scope.name);
    if (!scope.variant.empty()) text += fmt::format(" as {}", scope.variant);
    if (scope.kind == vm::ScopeKind::Frame) text += fmt::format(" {} at frame+{}", scope.id, scope.offset);
    return fmt::format("{}{}while frame+{} is {}..{}", text, text.ends_with(' ') ? "" : " ", scope.tag,
                       scope.first_point, scope.last_point);
  }

  std::string slot(const vm::Slot& slot) const {
    if (slot.kind == vm::SlotKind::Local)
      return fmt::format("frame+{}: {}: {}", slot.offset, slot.name, type(slot.type));
    return fmt::format("frame+{}: ({})", slot.offset, slot.name);
  }

  void frame(uint32_t index) {
    constexpr size_t kDeepestIndent = 40;
    const vm::Table<vm::Scope> scopes = module_.frames[index].scopes;
    line("");
    line("frame {}", index);
    std::vector<uint32_t> ends;
    for (uint32_t at = 0; at < scopes.size(); ++at) {
      while (!ends.empty() && ends.back() <= at) ends.pop_back();
      ends.push_back(at + 1 + scopes[at].inner_count);
      const size_t indent = 2 * std::min(ends.size(), kDeepestIndent);
      line("{:{}}{}", "", indent, scope(scopes[at]));
      for (const vm::Slot& each : scopes[at].slots) line("{:{}}  {}", "", indent, slot(each));
    }
  }

  std::string operand(char letter, uint32_t value) const {
    if (vm::reads_register(letter) || vm::writes_register(letter)) return fmt::format("r{}", value);
    if (vm::is_target(letter)) return fmt::format("@{}", value);
    if (vm::is_slot(letter))
      return fmt::format("{}+{}", vm::is_field(value) ? "agent" : "frame", vm::slot_offset(value));
    switch (letter) {
      case 'n': return std::string(module_.inputs[value].name);
      case 'a': return std::string(module_.actions[value].name);
      case 'e': return std::string(module_.externs[value].name);
      case 's': return std::string(vm::kServiceNames[value]);
      case 'c': return fmt::format("{} ({})", value, module_.functions[value].name);
      case 'p': return fmt::format("\"{}\"", module_.trace_points[value].text);
      case 'w': return fmt::format("action slot {}", value);
      default: return fmt::format("{}", vm::as_int(value));
    }
  }

  std::string operands(const vm::Function& function, const vm::Instruction& instruction) const {
    const uint32_t* next = instruction.operands.data();
    std::string text = join(vm::signature_of(instruction.op), ", ", [&](char letter) {
      const uint32_t value = *next++;
      if (!vm::is_list(letter)) return operand(letter, value);
      return "[" + join(function.list(value), " ", [&](uint32_t item) { return operand(letter, item); }) +
             "]";
    });
    // Registers have no types here, but a constant this large is most likely a float.
    const int32_t bits = vm::as_int(instruction.operands[1]);
    if (instruction.op == vm::Op::Const32 && (bits > 1 << 24 || bits < -(1 << 24))) {
      text += fmt::format(" (float {})", vm::as_float(instruction.operands[1]));
    }
    return text;
  }

  void function(uint32_t index) {
    const vm::Function& function = module_.functions[index];
    line("");
    line("function {} ({}): {} parameters, {} results, {} registers", index, function.name,
         function.parameter_count, function.result_count, function.register_count);
    auto origin = function.origins.begin();
    for (uint32_t at = 0; at < function.code.size(); ++at) {
      const vm::Instruction& instruction = function.code[at];
      std::string text =
          fmt::format("{:<17} {}", vm::name_of(instruction.op), operands(function, instruction));
      while (origin != function.origins.end() && origin->instruction < at) ++origin;
      if (origin != function.origins.end() && origin->instruction == at && origin->location.line != 0) {
        text =
            fmt::format("{:<64} ; {}:{}", text, module_.files[origin->location.file], origin->location.line);
      }
      line("{:6}  {}", at, text.substr(0, text.find_last_not_of(' ') + 1));
    }
  }

  const vm::Program& program_;
  const vm::Module& module_;
  std::string text_;
};

}  // namespace

std::string disassemble(const vm::Program& program) { return Disassembler(program).run(); }

}  // namespace bhv::codegen
