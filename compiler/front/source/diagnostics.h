// What the compiler has to say about a program, and how it is shown.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/front/source/source.h"

// The names are stable: scripts and editors match them. docs/diagnostics.md explains each.
#define BHV_ERROR_CODES(X)                        \
  X(ActivityAsStatement, "activity-as-statement") \
  X(AmbiguousName, "ambiguous-name")              \
  X(AmbiguousVariant, "ambiguous-variant")        \
  X(ArgumentCount, "argument-count")              \
  X(ConstantFault, "constant-fault")              \
  X(Duplicate, "duplicate")                       \
  X(Empty, "empty")                               \
  X(Encoding, "encoding")                         \
  X(ImportNotFound, "import-not-found")           \
  X(InvalidLiteral, "invalid-literal")            \
  X(InvalidType, "invalid-type")                  \
  X(InvalidValue, "invalid-value")                \
  X(Misplaced, "misplaced")                       \
  X(MissingCase, "missing-case")                  \
  X(MissingCell, "missing-cell")                  \
  X(MissingDefault, "missing-default")            \
  X(MissingReturn, "missing-return")              \
  X(MissingType, "missing-type")                  \
  X(MixedWeights, "mixed-weights")                \
  X(NeedsAgent, "needs-agent")                    \
  X(NotConstant, "not-constant")                  \
  X(PercentSum, "percent-sum")                    \
  X(ReadOnly, "read-only")                        \
  X(Recursion, "recursion")                       \
  X(ReservedName, "reserved-name")                \
  X(SaveLoss, "save-loss")                        \
  X(Syntax, "syntax")                             \
  X(TestOnly, "test-only")                        \
  X(TooDeep, "too-deep")                          \
  X(TooLarge, "too-large")                        \
  X(TypeMismatch, "type-mismatch")                \
  X(UnknownName, "unknown-name")                  \
  X(UnusedValue, "unused-value")                  \
  X(VariantSignature, "variant-signature")        \
  X(WrongNetwork, "wrong-network")

// What `bhv lint` finds in a program that has no error.
#define BHV_RULE_CODES(X)                      \
  X(BusyCycle, "busy-cycle")                   \
  X(ConstantCondition, "constant-condition")   \
  X(DeadEndState, "dead-end-state")            \
  X(EndlessInterrupt, "endless-interrupt")     \
  X(EndlessTask, "endless-task")               \
  X(ImplicitEnd, "implicit-end")               \
  X(InvalidSuppression, "invalid-suppression") \
  X(IsolatedNode, "isolated-node")             \
  X(MissedMessage, "missed-message")           \
  X(NeverDestroyed, "never-destroyed")         \
  X(ShadowedCell, "shadowed-cell")             \
  X(ShadowedRule, "shadowed-rule")             \
  X(SkippedFirstState, "skipped-first-state")  \
  X(StarvedRule, "starved-rule")               \
  X(UncheckedEntity, "unchecked-entity")       \
  X(UndoneTransition, "undone-transition")     \
  X(UnreachableNode, "unreachable-node")       \
  X(UnreachableState, "unreachable-state")     \
  X(UnreachableVariant, "unreachable-variant") \
  X(UnreceivedMessage, "unreceived-message")   \
  X(UntakenMessage, "untaken-message")         \
  X(UnusedDeclaration, "unused-declaration")   \
  X(UnusedImport, "unused-import")             \
  X(UnusedSuppression, "unused-suppression")   \
  X(UnwrittenField, "unwritten-field")         \
  X(ZeroShare, "zero-share")

#define BHV_DIAGNOSTIC_CODES(X) BHV_ERROR_CODES(X) BHV_RULE_CODES(X)

namespace bhv {

enum class Code {
#define BHV_ENUMERATOR(id, name) id,
  BHV_DIAGNOSTIC_CODES(BHV_ENUMERATOR)
#undef BHV_ENUMERATOR
};

std::string_view code_name(Code code);
std::optional<Code> find_code(std::string_view name);
std::span<const Code> all_codes();
std::span<const Code> rule_codes();
bool is_rule(Code code);

enum class Severity { Error, Warning };

struct Note {
  std::optional<SourceRange> range;
  std::string message;
};

// An edit that a tool may apply.
struct Replacement {
  SourceRange range;
  std::string text;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  Code code = Code::Syntax;
  SourceRange range;
  std::string message;
  std::vector<Note> notes;
  std::string help;
  std::optional<Replacement> replacement;

  Diagnostic& note(std::string text);
  Diagnostic& note(SourceRange where, std::string text);
  Diagnostic& with_help(std::string text);
  Diagnostic& with_fix(std::string help_text, SourceRange where, std::string new_text);
};

class Diagnostics {
 public:
  // The reference lasts until the next call of any member.
  Diagnostic& error(Code code, SourceRange range, std::string message);

  bool has_errors() const { return error_count_ != 0; }
  size_t error_count() const { return error_count_; }

  // By file, and then by position.
  const std::vector<Diagnostic>& all() const;

 private:
  mutable std::vector<Diagnostic> diagnostics_;
  mutable bool is_sorted_ = true;
  size_t error_count_ = 0;
};

// `path:line:column: error: message [code]`, the source line, a caret range, notes and help. Every line
// has its line end.
std::string render(const Diagnostic& diagnostic, const SourceSet& sources, bool color);

// `text` with every character that a terminal would act on or hide replaced by its number: `<U+001B>`.
std::string printable(std::string_view text);

}  // namespace bhv
