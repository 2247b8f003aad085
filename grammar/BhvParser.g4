// The syntax of bhv.
//
// Line ends: the parser gets one NL for each run of them, and none where the innermost open bracket is
// `(` or `[`. Every other place where an item may go on in the next line is an `NL?` here.
//
// Chains (of operators, `else if`, `loop`) are loops and not recursion, so that the parser's stack grows
// only with brackets. Where an item can be read in two ways, the keyword's way stands first, and wins.
parser grammar BhvParser;

options { tokenVocab = BhvLexer; }

file: items+=declaration? ((NL | ';') items+=declaration?)* EOF;

// ---- Declarations

declaration
  : importDeclaration
  | precedenceDeclaration
  | testDeclaration
  | isPrivate='private'?
    ( dataDeclaration
    | enumDeclaration
    | structDeclaration
    | externDeclaration
    | functionDeclaration
    | actionDeclaration
    | messageDeclaration
    | groupDeclaration
    | cooldownDeclaration
    | boardDeclaration
    | descriptorDeclaration
    | networkDeclaration
    | behaviorDeclaration
    | tasksDeclaration
    | personalityDeclaration
    | scriptDeclaration
    | traitDeclaration
    | agentDeclaration
    )
  ;

importDeclaration: 'import' (path=STRING | parts+=name ('.' parts+=name)+);
precedenceDeclaration: 'precedence' names+=name (',' NL? names+=name)* ','?;
testDeclaration: 'test' title=STRING NL? block;

dataDeclaration
  : keyword='const' declaredName (':' typeName)? '=' expression
  | keyword=('input' | 'var' | 'drive') declaredName (':' typeName)? ('=' expression)?
  ;

enumDeclaration
  : 'enum' declaredName NL? '{' NL? (members+=enumMember (separator members+=enumMember)* separator?)? '}'
  ;
enumMember: declaredName parameters?;
structDeclaration: 'struct' declaredName NL? fields;
externDeclaration: 'extern' ('type' declaredName | 'fn' declaredName parameters ('->' typeName)?);
functionDeclaration: 'fn' declaredName parameters selection? ('->' typeName)? NL? block;
actionDeclaration: 'action' declaredName parameters outcome? ('for' expression)?;
messageDeclaration: isQueued='queued'? 'message' declaredName parameters?;
groupDeclaration: 'group' declaredName;
cooldownDeclaration: 'cooldown' declaredName;
boardDeclaration: 'board' declaredName NL? fields;
fields: '{' NL? (items+=parameter (separator items+=parameter)* separator?)? '}';

descriptorDeclaration: 'descriptor' declaredName NL? descriptorValues;
descriptorValues: '{' NL? (values+=descriptorValue (separator values+=descriptorValue)* separator?)? '}';
descriptorValue: declaredName (NL? descriptorValues)?;

networkDeclaration
  : isExtern='extern'? 'network' declaredName NL? '{' items+=networkItem? ((NL | ';') items+=networkItem?)* '}'
  ;
// What may stand in an extern network and what in another is left to the checker, which can say why.
networkItem
  : keyword='node' declaredName
    ('at' '(' coordinates+=expression ',' coordinates+=expression (',' (coordinates+=expression ','?)?)? ')')?
  | keyword='tag' declaredName
  | nodes+=name (links+=link NL? nodes+=name)+
  ;
link: '->' | '-' '-';

behaviorDeclaration
  : 'behavior' declaredName parameters selection? outcome? ('=' activity | NL? behaviorBody)
  ;
tasksDeclaration: 'tasks' declaredName NL? taskList;

personalityDeclaration
  : 'personality' declaredName '(' axes+=axis (',' axes+=axis)* ','? ')' NL?
    '{' entries+=cellEntry? ((NL | ';') entries+=cellEntry?)* '}'
  ;
axis: name ('medium' from=sum '..' to=sum)?;
cellEntry: ('else' | levels+=level (',' NL? levels+=level)* ','?) ':' entryList;
level: name band=('low' | 'medium' | 'high');

scriptDeclaration
  : kind=('parent' | 'target') 'script' title=declaredName 'on' network=name NL?
    '{' entries+=nodeEntry? ((NL | ';') entries+=nodeEntry?)* '}'
  ;
nodeEntry: nodes+=qualifiedName (',' NL? nodes+=qualifiedName)* ','? ':' entryList;

traitDeclaration: 'trait' declaredName NL? agentBody;
agentDeclaration
  : 'agent' declaredName parameters? ('with' traits+=name (',' NL? traits+=name)*)? selection? NL? agentBody
  ;
agentBody: '{' members+=agentMember? ((NL | ';') members+=agentMember?)* '}';

// With the names that it had in earlier versions of the program, for saves.
declaredName: name ('was' oldNames+=name ('or' NL? oldNames+=name)*)?;
parameters: '(' (items+=parameter (',' items+=parameter)* ','?)? ')';
parameter: declaredName ':' typeName ('=' expression)?;
outcome: '->' result=typeName ('fails' reason=typeName)? | 'fails' reason=typeName;
selection: 'as' values+=qualifiedName (',' NL? values+=qualifiedName)* ','?;
separator: (',' | ';') NL? | NL;

typeName
  : form='[' inner+=typeName (';' capacity=expression)? ']'
  | form='map' '<' inner+=typeName ',' NL? inner+=typeName ','? '>'
  | form='activity' '(' (inner+=typeName (',' inner+=typeName)* ','?)? ')'
  | name
  ;

// ---- Behaviors and agents

// The body of a state too. What may stand in which is left to the checker, which can say why.
behaviorBody: '{' members+=behaviorMember? ((NL | ';') members+=behaviorMember?)* '}';
behaviorMember
  : localDeclaration
  | keyword=('enter' | 'exit') NL? block
  | keyword='do' isOnce='once'? activity
  | keyword='state' declaredName parameters? NL? behaviorBody
  | every
  | behaviorRule
  ;

// `on success` and `on failure` are read as a messageTrigger, and `succeed` and `fail` as names.
behaviorRule
  : isUrgent='urgent'? isOnce='once'?
    ( guard transition
    | keyword='else' transition
    | keyword='after' expression guard? transition
    | messageTrigger (transition | NL? block)
    | keyword='interrupt' (guard | messageTrigger) 'do' activity
    )
  ;
every: 'every' ('tick' | expression) NL? block;
guard: 'when' expression;
messageTrigger: 'on' events+=name (bindings | ',' NL? events+=name)? guard?;
transition: '->' name arguments? block?;
bindings: '(' (names+=name (',' names+=name)* ','?)? ')';

agentMember
  : messageTrigger NL? block
  | every
  | keyword='do' isOnce='once'? activity
  | keyword='mailbox' expression
  | statement
  ;

// ---- Task lists

taskList: '{' items+=taskItem? ((NL | ';') items+=taskItem?)* '}';
taskItem: percent=NUMBER '%' task | 'weight' expression ':' task | statement;
task: isInterruptible='interruptible'? activity;
entryList: taskList | task;

// ---- Statements

block: '{' items+=statement? ((NL | ';') items+=statement?)* '}';

statement
  : localDeclaration
  | ifStatement
  | matchStatement
  | keyword='for' name 'in' first=expression ('..' second=expression)? NL? block
  | keyword=('break' | 'continue')
  | keyword='return' first=expression?
  | keyword='send' name arguments? 'to' first=expression
  | keyword='discard' name
  | keyword='become' qualifiedName
  | keyword='use' (slot='personality' | slot=('parent' | 'target') 'script') (name | 'none')
  | keyword='with' first=expression NL? block
  | keyword='place' first=expression 'at' second=expression ('on' name)?
  | keyword='tick' ('until' first=expression 'within' second=expression | first=expression)?
  | keyword='expect' 'fault' first=expression fault=STRING
  | keyword='patch' path=STRING
  | keyword=('remove' | 'seed' | 'step' | 'stop' | 'restart' | 'despawn' | 'expect') first=expression
  | stubStatement
  | placedSpawn
  | postfix (assign=('=' | '+=' | '-=' | '*=' | '/=' | '&=' | '|=' | '^=' | '<<=' | '>>=') first=expression)?
  ;

localDeclaration
  : keyword='let' declaredName (':' typeName)? '=' expression
  | keyword='var' declaredName (':' typeName)? ('=' expression)?
  ;
ifStatement
  : ifs+='if' conditions+=expression NL? blocks+=block
    (NL? 'else' ifs+='if' conditions+=expression NL? blocks+=block)* (NL? 'else' NL? blocks+=block)?
  ;
matchStatement: 'match' expression NL? '{' NL? arms+=statementArm (separator arms+=statementArm)* separator? '}';
statementArm: pattern ':' (block | statement);
pattern: 'else' | cases+=qualifiedName (bindings | (',' NL? cases+=qualifiedName)*);
stubStatement
  : 'stub' name bindings? ('takes' takes=expression)?
    ('=' answer=expression | end='fails' answer=expression? | end='runs')? block?
  ;

// ---- Activities
//
// An argument may be an activity or a value, and only its parameter tells which. So an activity may be
// any expression here, `wait(d)` and `loop (A)` are calls, `if` and `match` are expressions, and the checker
// sorts them out.

activity: tryActivity | limitedActivity;
tryActivity: prefixes+=('loop' | 'atomic')* keyword='try' parts+=tryPart NL? 'catch' parts+=tryPart;
tryPart: NL? braces | limitedActivity;
limitedActivity
  : ( blockActivity
    | prefixes+=('loop' | 'atomic')+ (blockActivity | ifExpression | matchExpression | reference)
    | value=expression
    )
    limits+=limit*
  ;
limit: ('for' | 'within' | 'cooldown' | 'while') expression | 'cooldown' name expression;
blockActivity
  : keyword='run' NL? block
  | keyword='tasks' NL? taskList
  | keyword=('sequence' | 'fallback' | 'all' | 'race' | 'priority') NL? braces
  | keyword=('all' | 'race') 'for' name 'in' first=expression NL? braces
  | keyword='for' name 'in' first=expression ('..' second=expression)? NL? braces
  ;
braces: '{' NL? (parts+=part (separator parts+=part)* separator?)? '}';
part: 'let' declaredName (':' typeName)? '=' activity | activity;

// ---- Expressions

expression
  : ifExpression
  | placedSpawn
  | operands+=conjunction (operators+='or' NL? operands+=conjunction)*
  ;
placedSpawn: 'spawn' kind=name arguments? ('at' sum ('on' network=name)? selection? | selection);
ifExpression
  : ifs+='if' conditions+=expression NL? branches+=braces
    (NL? 'else' ifs+='if' conditions+=expression NL? branches+=braces)* (NL? 'else' NL? branches+=braces)?
  ;
matchExpression: 'match' expression NL? '{' NL? arms+=arm (separator arms+=arm)* separator? '}';
arm: pattern ':' (braces | activity);
conjunction: operands+=comparison (operators+='and' NL? operands+=comparison)*;
comparison
  : nots+='not'* left=bits
    (op=('==' | '!=' | '<' | '<=' | '>' | '>=' | 'in') NL? right=bits | op=('is' | 'doing') NL? qualifiedName)?
  ;
// The builder of the syntax tree gives these operators their four levels.
bits: operands+=sum (operators+=bitOperator NL? operands+=sum)*;
bitOperator: '|' | '^' | '&' | '<<' | '>' '>';
sum: operands+=product (operators+=('+' | '-') NL? operands+=product)*;
product: operands+=unary (operators+=('*' | '/' | '%') NL? operands+=unary)*;
unary: signs+=('-' | '~')* (matchExpression | operand=postfix);
postfix: head=primary suffixes+=suffix*;
suffix: '.' name | '[' expression ']';
primary
  : token=(NUMBER | STRING | 'true' | 'false' | 'none' | 'self')
  | token='new' name
  | token='spawn' name arguments?
  | token='(' activity ')'
  | token='[' (elements+=element (',' elements+=element)* ','?)? ']'
  | owner=name '.' member=name arguments
  | named=reference
  ;
reference: word=name call=arguments?;
arguments: '(' (items+=argument (',' items+=argument)* ','?)? ')';
argument: (label=name ':')? value=activity;
element: value=activity;

qualifiedName: parts+=name ('.' parts+=name)?;
name
  : NAME
  | 'action' | 'activity' | 'after' | 'agent' | 'all' | 'as' | 'at' | 'atomic' | 'become' | 'behavior'
  | 'board' | 'catch' | 'const' | 'cooldown' | 'descriptor' | 'despawn' | 'discard' | 'do' | 'doing'
  | 'drive' | 'enter' | 'enum' | 'every' | 'exit' | 'expect' | 'extern' | 'fails' | 'fallback' | 'fault'
  | 'fn' | 'group' | 'high' | 'import' | 'input' | 'interrupt' | 'interruptible' | 'loop' | 'low'
  | 'mailbox' | 'map' | 'match' | 'medium' | 'message' | 'network' | 'new' | 'node' | 'on' | 'once'
  | 'parent' | 'patch' | 'personality' | 'place' | 'precedence' | 'priority' | 'private' | 'queued' | 'race'
  | 'remove' | 'restart' | 'run' | 'runs' | 'script' | 'seed' | 'send' | 'sequence' | 'spawn' | 'state'
  | 'step' | 'stop' | 'struct' | 'stub' | 'tag' | 'takes' | 'target' | 'tasks' | 'test' | 'tick' | 'to'
  | 'trait' | 'try' | 'type' | 'until' | 'urgent' | 'use' | 'was' | 'weight' | 'when' | 'while' | 'with'
  | 'within'
  ;
