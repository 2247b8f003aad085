// Every limit of the bytecode format. The verifier enforces them, and docs/limits.md lists them.
#pragma once

#include <cstdint>

namespace bhv::vm {

inline constexpr uint32_t kMaxFileSize = 64 << 20;
inline constexpr uint32_t kMaxInstructions = 4'000'000;
inline constexpr uint32_t kMaxAgentSize = 64 << 10;
inline constexpr uint32_t kMaxKinds = 65'535;
inline constexpr uint32_t kMaxActions = 65'535;
inline constexpr uint32_t kMaxExternNetworks = 8;
inline constexpr uint32_t kMaxTags = 64;  // of one network
inline constexpr uint32_t kMaxParameters = 32;
inline constexpr uint32_t kMaxTypeDepth = 256;
inline constexpr uint32_t kMaxRegisters = 4'096;    // of one function
inline constexpr uint32_t kMaxStackWords = 32'768;  // the registers along one chain of calls
inline constexpr uint32_t kMaxCallDepth = 1'024;
inline constexpr uint32_t kMaxScopeDepth = 4'096;

// The scopes and slots that a walk over one agent can meet.
inline constexpr uint32_t kMaxScopeWalk = 1 << 22;

// Of one kind's wait table: its points, and the tags that are read to find an agent's point. The compiler
// cuts a table off at these limits, so no program is refused for them.
inline constexpr uint32_t kMaxWaitPoints = 1 << 16;
inline constexpr uint32_t kMaxWaitDepth = 16;

// The memory of a loaded program. The other limits keep real programs below this.
inline constexpr uint32_t kMaxProgramMemory = 1792U << 20;

// The instructions that can run, calls included, with no Burn among them.
inline constexpr uint32_t kMaxUnmeteredPath = 1 << 20;

// The strings, and the lists, that a program keeps for saves although its source lacks them.
inline constexpr uint32_t kMaxKeptValues = 1 << 16;
inline constexpr uint32_t kMaxKeptBytes = 64 << 20;

// The bytes of one type. The words are those of one type, and of all the parameters of one declaration.
inline constexpr uint32_t kMaxValueSize = 8'192;
inline constexpr uint32_t kMaxValueWords = kMaxValueSize / 8;
// The types in one type, with all those inside it written out.
inline constexpr uint32_t kMaxTypeParts = 8'192;
// A record with more scalars is indirect.
inline constexpr uint32_t kMaxDirectScalars = 8;
// The registers of all the parameters of one declaration, and the results of one function.
inline constexpr uint32_t kMaxPassedRegisters = kMaxParameters * kMaxDirectScalars;
// The longest list of operands is that of a send: the receiver, the message and its fields.
inline constexpr uint32_t kMaxOperandWords = kMaxPassedRegisters + 2;

// The bytes that one Copy moves, and the temporaries along one chain of calls.
inline constexpr uint32_t kMaxCopySize = 64;
inline constexpr uint32_t kMaxTemporarySize = 16 << 20;

}  // namespace bhv::vm
