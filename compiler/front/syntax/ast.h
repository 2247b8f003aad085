// The syntax tree: a file as it is written, with parentheses and comments, and no name resolved.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/front/source/source.h"

namespace bhv::ast {

// No tree is deeper, so whatever walks one may recurse.
inline constexpr size_t kMaxDepth = 200;

// A name, keyword or operator. One that may be left out has no text then.
struct Word {
  std::string text;
  SourceRange range;

  bool is_written() const { return !text.empty(); }
};

// `Role.Leader`, or just `Role`.
struct QualifiedName {
  Word first;
  Word second;
  SourceRange range;
};

struct Expr;

struct Type {
  enum class Kind { Named, List, Map, Activity };  // a bare `activity` is Named
  Kind kind = Kind::Named;
  SourceRange range;
  Word name;
  std::vector<Type> arguments;
  std::unique_ptr<Expr> capacity;  // the `N` of `[T; N]`
};

struct Placement;
struct Stmt;
struct TaskList;

struct Block {
  SourceRange range;
  std::vector<Stmt> statements;
};

// The head of an arm of `match`.
struct Pattern {
  SourceRange range;
  std::vector<QualifiedName> cases;  // empty for `else`
  std::vector<Word> bindings;
};

// An expression or an activity. Beside each kind stands what it uses.
struct Expr {
  enum class Kind {
    Invalid,   // a literal that was reported
    Bool,      // word
    Int,       // integer
    Bits,      // integer: a hexadecimal literal
    Float,     // real
    Duration,  // integer, in microseconds
    String,    // word, with its escapes replaced
    None,
    Self,
    Name,         // word
    List,         // operands
    Parentheses,  // one operand
    Unary,        // word is the operator; one operand
    Binary,       // word is the operator; two operands
    If,           // the condition, and one or two branches
    Match,        // the subject, and an operand for each of the patterns
    Call,         // word; operands
    CaseCall,     // `Order.Walk(1)`: name; operands
    Member,       // one operand; word
    Index,        // two operands
    Is,           // one operand; name
    Doing,        // one operand; name
    New,          // word
    Spawn,        // word; operands; placement, if it has one
    Run,          // block
    Tasks,        // tasks
    Combine,      // word is `sequence`, `fallback`, `all`, `race` or `priority`; operands
    Prefixed,     // word is `loop` or `atomic`; one operand
    Limited,      // word is `for`, `within`, `cooldown` or `while`; two operands; the name of a cooldown
    Braces,       // operands: none or several, where a branch has one as a rule
    For,          // word is the variable; what it runs over or the two ends of a range, and the body
    Spread,       // word is `all` or `race`; name is the variable; what it runs over, and the body
    Let,          // a part of a sequence: word; type; one operand
    Try,          // word is the `catch`; two operands
  };
  Kind kind = Kind::Invalid;
  SourceRange range;
  Word word;
  std::vector<Expr> operands;
  uint64_t integer = 0;
  float real = 0;
  std::unique_ptr<QualifiedName> name;
  std::unique_ptr<Block> block;
  std::unique_ptr<TaskList> tasks;
  std::unique_ptr<Type> type;
  std::unique_ptr<Placement> placement;
  std::vector<Pattern> patterns;
  std::unique_ptr<Word> label;  // the name that it is given as an argument
};
using ExprPtr = std::unique_ptr<Expr>;

// The end of `spawn Guard at vec3(1, 2, 0) on Yard as Role.Leader`.
struct Placement {
  ExprPtr where;
  Word network;
  std::vector<QualifiedName> selection;
};

// Beside each kind stands how it is written with the members below.
struct Stmt {
  enum class Kind {
    Let,          // let name: type = first
    Var,          // var name: type = first
    Assign,       // first word second
    Evaluate,     // first
    If,           // if first body else else_body; for `else if`, else_body holds one If and starts with it
    Match,        // match first { patterns: arms }
    For,          // for name in first..second body
    Break,        //
    Continue,     //
    Return,       // return first
    Send,         // send name(arguments) to first
    Discard,      // discard name
    Remove,       // remove first
    Become,       // become value
    Use,          // use word [script] name; `none` is a name here
    Seed,         // seed first
    Step,         // step first
    Stop,         // stop first
    Restart,      // restart first
    Despawn,      // despawn first
    With,         // with first body
    Place,        // place first at second on name
    Tick,         // tick first
    TickUntil,    // tick until first within second
    Expect,       // expect first
    ExpectFault,  // expect fault first second
    Patch,        // patch first
    Stub,         // stub name(bindings) takes first word second body; without a word, `= second`
  };
  Kind kind = Kind::Evaluate;
  SourceRange range;
  Word keyword;  // the first word, unless the statement starts with an expression
  Word name;
  Word word;
  std::unique_ptr<QualifiedName> value;
  std::unique_ptr<Type> type;
  ExprPtr first;
  ExprPtr second;
  std::vector<Expr> arguments;
  std::vector<Word> bindings;
  std::unique_ptr<Block> body;
  std::unique_ptr<Block> else_body;
  std::vector<Pattern> patterns;
  std::vector<Block> arms;
};

struct Task {
  SourceRange range;
  Word percent;  // the number as written
  ExprPtr weight;
  bool is_interruptible = false;
  Expr activity;
};

// The two lists may be mixed in the text; their ranges tell how.
struct TaskList {
  SourceRange range;
  std::vector<Stmt> statements;
  std::vector<Task> tasks;
};

// Of a behavior, state or agent.
struct Rule {
  enum class Trigger { When, Else, After, On };
  SourceRange head;  // up to the arrow, the `do` or the block
  Word urgent;
  Word once;
  Trigger trigger = Trigger::When;
  ExprPtr delay;
  Word event;         // a message, `success` or `failure`
  Word second_event;  // of `on success, failure`
  std::optional<std::vector<Word>> bindings;
  ExprPtr condition;
  Word target;
  std::vector<Expr> arguments;  // of the target
  ExprPtr handler;              // of an interrupt
  std::optional<Block> body;
};

// Also a field of a message, a board, a struct or a member of an enum.
struct Parameter {
  Word name;
  Type type;
  ExprPtr value;
};

// An item in the body of a behavior, state or agent.
struct Member {
  enum class Kind {
    Statement,  // statement
    Enter,      // body
    Exit,       // body
    Do,         // is_once; value
    State,      // name; parameters; members
    Rule,       // rule
    Every,      // value, which is null for `every tick`; body
    Mailbox,    // value
  };
  Kind kind = Kind::Statement;
  SourceRange range;
  Word keyword;
  Word name;
  bool is_once = false;
  ExprPtr value;
  Block body;
  std::unique_ptr<Stmt> statement;
  std::unique_ptr<Rule> rule;
  std::vector<Parameter> parameters;
  std::vector<Member> members;
};

// ---- Declarations

// A declaration of which a syntax error has left no more than its name, if that.
struct Unparsed {
  std::string keyword;  // empty if it starts with none
};

struct Import {
  bool is_module = false;
  Word path;  // the string's text, or `std.patrol`
};

struct Precedence {
  std::vector<Word> descriptors;
};

struct Test {
  Word title;
  Block body;
};

struct Data {
  enum class Kind { Const, Input, Var, Drive };
  Kind kind = Kind::Const;
  std::optional<Type> type;
  ExprPtr value;
};

struct Enum {
  struct Member {
    Word name;
    std::vector<Parameter> fields;
  };
  std::vector<Member> members;
};

struct Struct {
  std::vector<Parameter> fields;
};

struct ExternType {};

struct Function {
  std::vector<Parameter> parameters;
  std::optional<Type> result;
  std::optional<Block> body;  // empty for an extern fn
  std::vector<QualifiedName> selection;
};

// `-> result fails reason`
struct Outcome {
  std::optional<Type> result;
  std::optional<Type> reason;
};

struct Action {
  std::vector<Parameter> parameters;
  ExprPtr time_limit;
  Outcome outcome;
};

struct Message {
  bool is_queued = false;
  std::vector<Parameter> fields;
};

struct Group {};

struct Cooldown {};

struct Board {
  std::vector<Parameter> fields;
};

struct Descriptor {
  struct Value {
    Word name;
    std::vector<Value> values;
  };
  std::vector<Value> values;
};

struct Network {
  struct Node {
    Word name;
    std::vector<Expr> coordinates;
  };
  struct Link {
    Word from;
    Word to;
    bool is_one_way = false;
  };
  std::vector<Node> nodes;
  std::vector<Link> links;
  bool is_extern = false;
  std::vector<Word> tags;
};

struct Behavior {
  std::vector<Parameter> parameters;
  std::vector<QualifiedName> selection;  // what follows `as`
  ExprPtr activity;                      // of the short form
  std::vector<Member> members;
  Outcome outcome;
};

struct Tasks {
  TaskList list;
};

// A list in braces, or a single task.
using EntryList = std::variant<TaskList, Task>;

struct Personality {
  struct Axis {
    Word name;
    ExprPtr from;
    ExprPtr to;
  };
  struct Level {
    Word axis;
    Word band;
  };
  struct Entry {
    SourceRange head;
    std::vector<Level> levels;  // empty for `else`
    EntryList list;
  };
  std::vector<Axis> axes;
  std::vector<Entry> entries;
};

struct Script {
  struct Entry {
    SourceRange head;
    std::vector<QualifiedName> nodes;  // `all` is a name here
    EntryList list;
  };
  bool is_target_script = false;
  Word network;
  std::vector<Entry> entries;
};

struct Trait {
  std::vector<Member> members;
};

struct Agent {
  std::vector<Parameter> parameters;
  std::vector<Word> traits;
  std::vector<QualifiedName> selection;
  std::vector<Member> members;
};

// `coins was gold or money`
struct Rename {
  Word name;
  std::vector<Word> old_names;
  Word rival;  // another name of its sort in the same declaration, which is one of the old names
};

struct Declaration {
  SourceRange range;
  Word name;  // imports, `precedence` and tests have none
  std::string documentation;
  bool is_private = false;
  bool is_damaged = false;        // items with syntax errors are missing from it
  bool has_wrong_braces = false;  // so its other items may have ended up in the wrong block
  std::vector<Word> lost_words;   // the names and keywords of the missing items, in order
  std::vector<Rename> renames;    // of its own name, and of the names inside it
  std::variant<Unparsed, Import, Precedence, Test, Data, Enum, Struct, ExternType, Function, Action, Message,
               Group, Cooldown, Board, Descriptor, Network, Behavior, Tasks, Personality, Script, Trait,
               Agent>
      node;
};

struct File {
  std::vector<Declaration> declarations;
  std::vector<SourceRange> comments;
  size_t token_count = 0;
  bool is_truncated = false;  // an error hid its end
};

}  // namespace bhv::ast
