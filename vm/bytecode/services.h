// What bytecode asks of the runtime, through CallService. Each line gives a service's arguments and
// results as register letters (see opcodes.h); `*` is any number of further words. The bytecode is not
// trusted, so a service checks every handle and index that it is given. Files hold a service as its place in
// BHV_SERVICES, so new ones go at the end of that.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/bytecode/opcodes.h"

// clang-format off
#define BHV_RUNTIME_SERVICES(X)                                                                      \
  X(RemainderFloat, "ff", "f")                                                                       \
  X(Sine, "f", "f")                                                                                  \
  X(Cosine, "f", "f")                                                                                \
  X(ArcTangent, "ff", "f")                                                                           \
  X(DurationTimesInt, "li", "l")                                                                     \
  X(DurationTimesFloat, "lf", "l")                                                                   \
  X(DurationByInt, "li", "l")                                                                        \
  X(DurationByFloat, "lf", "l")                                                                      \
  X(DurationRatio, "ll", "f")                                                                        \
  X(DurationRemainder, "ll", "l")                                                                    \
  X(ListLength, "i", "i")                                                                            \
  X(ListElement, "iii", "x")     /* list, index, word */                                             \
  X(ListContains, "i*", "i")                                                                         \
  X(Log, "i*", "")               /* a type and a value; LogLine ends the line */                     \
  X(LogLine, "", "")                                                                                 \
  X(IsAlive, "l", "i")                                                                               \
  X(Here, "", "i")                                                                                   \
  X(NodeOf, "l", "i")                                                                                \
  X(PositionOfEntity, "l", "fff")                                                                    \
  X(PositionOfNode, "i", "fff")                                                                      \
  X(Nearest, "ifff", "i")                                                                            \
  X(NextHop, "ii", "i")                                                                              \
  X(PathLength, "ii", "f")                                                                           \
  X(Target, "", "l")                                                                                 \
  X(AddTarget, "lf", "")                                                                             \
  X(RemoveTarget, "l", "")                                                                           \
  X(NewGroup, "", "l")                                                                               \
  X(DestroyGroup, "l", "")                                                                           \
  X(IsGroupAlive, "l", "i")                                                                          \
  X(Join, "l", "")                                                                                   \
  X(Leave, "l", "")                                                                                  \
  X(GroupSize, "l", "i")                                                                             \
  X(IsMember, "ll", "i")         /* group, entity */                                                 \
  X(NewBoard, "i", "l")                                                                              \
  X(DestroyBoard, "l", "")                                                                           \
  X(IsBoardAlive, "l", "i")                                                                          \
  X(GetField, "lii", "x")        /* board, field, word */                                            \
  X(SetField, "liix", "")                                                                            \
  X(GetEntry, "lixi", "x")       /* board, field, key, word */                                       \
  X(SetEntry, "lixix", "")                                                                           \
  X(RemoveEntry, "lix", "")                                                                          \
  X(HasEntry, "lix", "i")                                                                            \
  X(MapSize, "li", "i")                                                                              \
  X(CopyTargets, "", "ii")       /* these three push onto the stack of copies, and give the range */ \
  X(CopyMembers, "l", "ii")                                                                          \
  X(CopyKeys, "li", "ii")                                                                            \
  X(CopiedItem, "i", "x")                                                                            \
  X(DropCopies, "i", "")         /* from this index on */                                            \
  X(SendToEntity, "li*", "")     /* receiver, message, fields */                                     \
  X(SendToGroup, "li*", "")                                                                          \
  X(NextArrival, "", "ii")       /* the next letter to arrive and its message, or -1 twice */        \
  X(AdmitArrival, "", "")        /* moves it into the mailbox */                                     \
  X(FindMessage, "ii", "i")       /* the oldest of a message from this letter on, or -1 */            \
  X(MessageWord, "ii", "x")       /* word 0 is the sender, and the fields follow */                   \
  X(TakeMessage, "i", "")                                                                             \
  X(CountMessages, "i", "i")                                                                          \
  X(DiscardMessages, "i", "")                                                                         \
  X(ExpireMessages, "i", "")      /* ends a turn; 1 keeps the plain messages */                    \
  X(Answer, "i", "")             /* hands a number to the runtime, which called this function */

// Served by whoever runs the program's tests. Anywhere else they fault.
#define BHV_TEST_SERVICES(X)                                                                         \
  X(TestLoad, "i", "x")          /* a test's locals live in cells, where its stubs see them too */   \
  X(TestStore, "ix", "")                                                                             \
  X(TestSeed, "l", "")                                                                               \
  X(TestStep, "l", "")                                                                               \
  X(TestSpawn, "i", "l")                                                                             \
  X(TestStop, "l", "")                                                                               \
  X(TestRestart, "l", "")                                                                            \
  X(TestDespawn, "l", "")                                                                            \
  X(TestWith, "il", "")          /* function, agent */                                               \
  X(TestSetInput, "i*", "")                                                                          \
  X(TestPlaceAtNode, "li", "")                                                                       \
  X(TestPlaceOnNetwork, "lifff", "")                                                                 \
  X(TestTick, "i", "")                                                                               \
  X(TestNote, "ii*", "")         /* for the report of a failure: a string, a type, a value */        \
  X(TestClearNotes, "", "")                                                                          \
  X(TestFail, "i", "")                                                                               \
  X(TestClaimFault, "li", "")                                                                        \
  X(TestStubAction, "iiiii", "") /* function, action, calls, last answer, first cell */              \
  X(TestStubExtern, "iii", "")   /* function, extern, first cell */                                  \
  X(TestIsIn, "lii", "i")        /* agent, behavior, the state's name or "" */                       \
  X(TestIsDoing, "li", "i")                                                                          \
  X(TestStarts, "li", "i")

#define BHV_SERVICES(X) BHV_RUNTIME_SERVICES(X) BHV_TEST_SERVICES(X)
// clang-format on

namespace bhv::vm {

enum class Service : uint8_t {
#define BHV_ENUMERATOR(name, arguments, results) name,
  BHV_SERVICES(BHV_ENUMERATOR)
#undef BHV_ENUMERATOR
};

struct ServiceInfo {
  Letters arguments;
  Letters results;

  constexpr bool accepts(size_t count) const {
    return std::string_view(arguments).ends_with('*') ? count + 1 >= arguments.size : count == arguments.size;
  }
};

inline constexpr ServiceInfo kServices[] = {
#define BHV_INFO(name, arguments, results) {BHV_LETTERS(arguments), BHV_LETTERS(results)},
    BHV_SERVICES(BHV_INFO)
#undef BHV_INFO
};

inline constexpr std::string_view kServiceNames[] = {
#define BHV_NAME(name, arguments, results) #name,
    BHV_SERVICES(BHV_NAME)
#undef BHV_NAME
};

constexpr bool is_for_tests(Service service) {
  return service >= Service::TestLoad && service <= Service::TestStarts;
}

// Whether agents of one kind could see each other's turns through it.
constexpr bool changes_shared_state(Service service) {
  using enum Service;
  switch (service) {
    case NewGroup:
    case DestroyGroup:
    case Join:
    case Leave:
    case NewBoard:
    case DestroyBoard:
    case SetField:
    case SetEntry:
    case RemoveEntry: return true;
    default: return is_for_tests(service);
  }
}

inline constexpr uint32_t kServiceCount = sizeof kServices / sizeof kServices[0];

}  // namespace bhv::vm
