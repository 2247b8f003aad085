#include "compiler/back/native/emitter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include "compiler/back/native/builder.h"
#include "compiler/back/native/function_emitter.h"
#include "compiler/back/native/resumption.h"
#include "compiler/back/native/stubs.h"

namespace bhv::native {
namespace {

using llvm::Constant;
using vm::AgentHeader;

// In instructions. A function above the second limit is not optimized at all.
constexpr ptrdiff_t kLargestSmall = 1'500;
constexpr ptrdiff_t kLargestOptimized = 20'000;

// A name for profilers. A test's title can hold anything, and linkers give a meaning to `@` and others.
std::string label(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(text, [](char each) { return !llvm::isAlnum(each) && each != '.'; }, '_');
  return text;
}

llvm::Function* declare_function(const vm::Function& source, bool is_turn, llvm::Module& module) {
  llvm::Type* word = llvm::Type::getInt64Ty(module.getContext());
  std::vector<llvm::Type*> parameters(kFirstParameter, llvm::PointerType::getUnqual(module.getContext()));
  parameters.resize(kFirstParameter + (is_turn ? 1 : source.parameter_count), word);
  std::vector<llvm::Type*> members(1 + source.result_count, word);
  members[0] = llvm::Type::getInt1Ty(module.getContext());
  llvm::Type* results = llvm::StructType::get(module.getContext(), members);
  // The prefix keeps a program's names apart from LLVM's and the C library's.
  llvm::Function* function =
      llvm::Function::Create(llvm::FunctionType::get(results, parameters, false),
                             llvm::Function::InternalLinkage, "bhv.fn." + label(source.name), module);
  function->setCallingConv(llvm::CallingConv::Fast);
  add_common_attributes(*function);
  const ptrdiff_t size = std::ranges::count_if(
      source.code, [](const vm::Instruction& each) { return each.op != vm::Op::Trace; });
  if (size > kLargestOptimized) function->addFnAttr(llvm::Attribute::OptimizeNone);
  if (size > kLargestSmall) {
    function->addFnAttr(kLargeAttribute);
    function->addFnAttr(llvm::Attribute::NoInline);
  } else if (is_turn) {
    function->addFnAttr(llvm::Attribute::AlwaysInline);
  }
  return function;
}

// As runtime::NativeFunction.
llvm::Function* declare_native_function(const llvm::Twine& name, llvm::Module& module) {
  llvm::Type* pointer = llvm::PointerType::getUnqual(module.getContext());
  auto* type =
      llvm::FunctionType::get(llvm::Type::getInt1Ty(module.getContext()), {pointer, pointer, pointer}, false);
  llvm::Function* function = llvm::Function::Create(type, llvm::Function::InternalLinkage, name, module);
  add_common_attributes(*function);
  function->addRetAttr(llvm::Attribute::ZExt);
  return function;
}

bool has_entry(const vm::Program& program, uint32_t function) {
  const vm::Needs& needs = program.needs(function);
  return !needs.is_called && !needs.is_turn && program.module().functions[function].parameter_count == 0;
}

void emit_entry(llvm::Function* callee, llvm::Function* function) {
  Builder b(function);
  b.CreateRet(b.run(callee, b.from_context(b.ptr, b.layout.agent), b.argument(1), b.argument(2)));
}

// Most turns have no mail, and a copy for them leaves out every test for it.
struct Turn {
  llvm::Function* any = nullptr;
  llvm::Function* without_mail = nullptr;  // null if there is no such copy
};

bool asks_for_mail(const vm::Function& function) {
  return std::ranges::any_of(function.code,
                             [](const vm::Instruction& each) { return each.op == vm::Op::IfMail; });
}

void emit_turns(const vm::Program& program, const vm::Kind& kind, std::optional<uint32_t> resumption,
                const Turn& turn, llvm::Function* function) {
  Builder b(function);
  BasicBlock* const test = b.block();
  BasicBlock* const next = b.block();
  BasicBlock* const done = b.block();
  BasicBlock* const faulted = b.block();
  const auto tag_of = [&](Value* agent) -> Value* {
    if (!resumption) return b.getInt64(0);
    const uint32_t slot = program.module().functions[kind.turn].code[*resumption].operands[0];
    return b.CreateZExt(b.load(b.i16, agent, kind.frame_offset + vm::slot_offset(slot)), b.i64);
  };
  Value* first = b.load(b.ptr, b.argument(1));
  b.require(b.CreateIsNotNull(first), done);
  Value* first_tag = tag_of(first);
  BasicBlock* const entry = b.GetInsertBlock();
  b.CreateBr(test);

  b.SetInsertPoint(test);
  llvm::PHINode* place = b.CreatePHI(b.ptr, 2);
  llvm::PHINode* tag = b.CreatePHI(b.i64, 2);
  place->addIncoming(b.argument(1), entry);
  tag->addIncoming(first_tag, entry);
  // Read again, since a callback may have shortened the list.
  Value* agent = b.load(b.ptr, place);
  b.require(b.CreateIsNotNull(agent), done);
  Value* coming = b.load(b.ptr, place, b.layout.pointer_size);
  tag->addIncoming(tag_of(b.CreateSelect(b.CreateIsNull(coming), agent, coming)), next);
  static_assert(vm::Life::Active == vm::Life(0));
  Value* life = b.load(b.i8, agent, offsetof(AgentHeader, life_and_starts));
  b.require(b.CreateIsNull(b.CreateAnd(life, AgentHeader::kLifeMask - AgentHeader::kNoMail)), next);
  b.to_context(agent, b.layout.agent);
  b.to_context(b.load(b.i64, agent, offsetof(AgentHeader, id)), b.layout.call_agent);
  b.to_context(b.load(b.i32, agent, offsetof(AgentHeader, row)), b.layout.call_row);
  const auto take_turn = [&](llvm::Function* code) {
    b.require(b.run(code, agent, b.at(agent, kind.frame_offset), b.at(agent, kind.action_slots_offset), tag),
              faulted);
    b.CreateBr(next);
  };
  if (turn.without_mail != nullptr) {
    BasicBlock* const with_mail = b.block();
    b.require(b.CreateNot(b.has_mail(agent)), with_mail);
    take_turn(turn.without_mail);
    b.SetInsertPoint(with_mail);
  }
  take_turn(turn.any);

  b.SetInsertPoint(next);
  place->addIncoming(b.at(place, b.layout.pointer_size), next);
  b.CreateBr(test);
  b.SetInsertPoint(done);
  b.CreateRet(b.getTrue());
  b.SetInsertPoint(faulted);
  b.CreateRet(b.getFalse());
}

Constant* define(Constant* value, llvm::GlobalValue::LinkageTypes linkage, const std::string& name,
                 llvm::Module& module) {
  auto* variable = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(name, value->getType()));
  variable->setInitializer(value);
  variable->setConstant(true);
  variable->setLinkage(linkage);
  return variable;
}

// As bhv_aot.
void emit_symbol(const EmitOptions& options, const std::vector<Constant*>& turns,
                 const std::vector<Constant*>& entries, llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  const auto number = [&](size_t value) {
    return llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value);
  };
  const auto hidden = [&](const char* name, Constant* value) {
    return define(value, llvm::GlobalValue::PrivateLinkage, name, module);
  };
  const auto table = [&](const std::vector<Constant*>& items) {
    return llvm::ConstantArray::get(llvm::ArrayType::get(llvm::PointerType::getUnqual(context), items.size()),
                                    items);
  };
  const llvm::ArrayRef<uint8_t> bytecode(options.bytecode.data(), options.bytecode.size());
  Constant* value = llvm::ConstantStruct::getAnon({
      number(runtime::kNativeMagic),
      number(vm::kNativeAbi),
      number(runtime::fingerprint(layout_for(module.getDataLayout().getPointerSize()))),
      number(bytecode.size()),
      hidden("bhv.bytecode", llvm::ConstantDataArray::get(context, bytecode)),
      hidden("bhv.turns", table(turns)),
      hidden("bhv.entries", table(entries)),
  });
  define(value, llvm::GlobalValue::ExternalLinkage, options.symbol, module);
}

}  // namespace

void add_common_attributes(llvm::Function& function) {
  const llvm::Triple triple(function.getParent()->getTargetTriple());
  function.setDoesNotThrow();
  if (!triple.isWasm()) function.setUWTableKind(llvm::UWTableKind::Default);
  if (triple.isOSDarwin() || triple.isAArch64()) function.addFnAttr("frame-pointer", "non-leaf");
}

void emit_program(const vm::Program& program, const EmitOptions& options, llvm::Module& module) {
  const vm::Module& source = program.module();
  std::vector<std::optional<uint32_t>> resumptions(source.functions.size());
  for (const vm::Kind& kind : source.kinds) resumptions[kind.turn] = find_resumption(program, kind);
  Stubs stubs(source, module);
  std::vector<llvm::Function*> functions;
  std::vector<Constant*> entries(source.functions.size(),
                                 Constant::getNullValue(llvm::PointerType::getUnqual(module.getContext())));
  for (uint32_t index = 0; index < source.functions.size(); ++index) {
    if (source.functions[index].is_for_patches && has_entry(program, index)) {
      functions.push_back(nullptr);
      continue;
    }
    functions.push_back(declare_function(source.functions[index], program.needs(index).is_turn, module));
    emit_function(program, index, functions, stubs, {resumptions[index], options.with_traces});
    if (!has_entry(program, index)) continue;
    llvm::Function* entry =
        declare_native_function("bhv.entry." + label(source.functions[index].name), module);
    emit_entry(functions[index], entry);
    entries[index] = entry;
  }
  std::vector<Constant*> turns;
  for (const vm::Kind& kind : source.kinds) {
    llvm::Function* function = declare_native_function("bhv.turns." + label(kind.name), module);
    Turn turn{functions[kind.turn]};
    if (!is_large(*turn.any) && asks_for_mail(source.functions[kind.turn])) {
      functions[kind.turn] = turn.without_mail = declare_function(source.functions[kind.turn], true, module);
      emit_function(program, kind.turn, functions, stubs,
                    {resumptions[kind.turn], options.with_traces, true});
      functions[kind.turn] = turn.any;
      turn.any->removeFnAttr(llvm::Attribute::AlwaysInline);
      turn.any->addFnAttr(llvm::Attribute::NoInline);
    }
    emit_turns(program, kind, resumptions[kind.turn], turn, function);
    turns.push_back(function);
  }
  emit_symbol(options, turns, entries, module);
}

}  // namespace bhv::native
