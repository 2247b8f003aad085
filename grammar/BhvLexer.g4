// The tokens of bhv. The text has "\n" for every line end by the time it gets here.
//
// Every character is part of some token, so the lexer never fails. What is wrong becomes a token that
// the parser grammar does not use, and is explained where it turns up.
lexer grammar BhvLexer;

// Reserved words.
AND_WORD: 'and';
BREAK_WORD: 'break';
CONTINUE_WORD: 'continue';
ELSE_WORD: 'else';
FALSE_WORD: 'false';
FOR_WORD: 'for';
IF_WORD: 'if';
IN_WORD: 'in';
IS_WORD: 'is';
LET_WORD: 'let';
NONE_WORD: 'none';
NOT_WORD: 'not';
OR_WORD: 'or';
RETURN_WORD: 'return';
SELF_WORD: 'self';
TRUE_WORD: 'true';
VAR_WORD: 'var';

// Keywords that can also be names. Each must stand in the parser's rule `name`.
ACTION_WORD: 'action';
ACTIVITY_WORD: 'activity';
AFTER_WORD: 'after';
AGENT_WORD: 'agent';
ALL_WORD: 'all';
AS_WORD: 'as';
AT_WORD: 'at';
ATOMIC_WORD: 'atomic';
BECOME_WORD: 'become';
BEHAVIOR_WORD: 'behavior';
BOARD_WORD: 'board';
CATCH_WORD: 'catch';
CONST_WORD: 'const';
COOLDOWN_WORD: 'cooldown';
DESCRIPTOR_WORD: 'descriptor';
DESPAWN_WORD: 'despawn';
DISCARD_WORD: 'discard';
DO_WORD: 'do';
DOING_WORD: 'doing';
DRIVE_WORD: 'drive';
ENTER_WORD: 'enter';
ENUM_WORD: 'enum';
EVERY_WORD: 'every';
EXIT_WORD: 'exit';
EXPECT_WORD: 'expect';
EXTERN_WORD: 'extern';
FAILS_WORD: 'fails';
FALLBACK_WORD: 'fallback';
FAULT_WORD: 'fault';
FN_WORD: 'fn';
GROUP_WORD: 'group';
HIGH_WORD: 'high';
IMPORT_WORD: 'import';
INPUT_WORD: 'input';
INTERRUPT_WORD: 'interrupt';
INTERRUPTIBLE_WORD: 'interruptible';
LOOP_WORD: 'loop';
LOW_WORD: 'low';
MAILBOX_WORD: 'mailbox';
MAP_WORD: 'map';
MATCH_WORD: 'match';
MEDIUM_WORD: 'medium';
MESSAGE_WORD: 'message';
NETWORK_WORD: 'network';
NEW_WORD: 'new';
NODE_WORD: 'node';
ON_WORD: 'on';
ONCE_WORD: 'once';
PARENT_WORD: 'parent';
PATCH_WORD: 'patch';
PERSONALITY_WORD: 'personality';
PLACE_WORD: 'place';
PRECEDENCE_WORD: 'precedence';
PRIORITY_WORD: 'priority';
PRIVATE_WORD: 'private';
QUEUED_WORD: 'queued';
RACE_WORD: 'race';
REMOVE_WORD: 'remove';
RESTART_WORD: 'restart';
RUN_WORD: 'run';
RUNS_WORD: 'runs';
SCRIPT_WORD: 'script';
SEED_WORD: 'seed';
SEND_WORD: 'send';
SEQUENCE_WORD: 'sequence';
SPAWN_WORD: 'spawn';
STATE_WORD: 'state';
STEP_WORD: 'step';
STOP_WORD: 'stop';
STRUCT_WORD: 'struct';
STUB_WORD: 'stub';
TAG_WORD: 'tag';
TAKES_WORD: 'takes';
TARGET_WORD: 'target';
TASKS_WORD: 'tasks';
TEST_WORD: 'test';
TICK_WORD: 'tick';
TO_WORD: 'to';
TRAIT_WORD: 'trait';
TRY_WORD: 'try';
TYPE_WORD: 'type';
UNTIL_WORD: 'until';
URGENT_WORD: 'urgent';
USE_WORD: 'use';
WAS_WORD: 'was';
WEIGHT_WORD: 'weight';
WHEN_WORD: 'when';
WHILE_WORD: 'while';
WITH_WORD: 'with';
WITHIN_WORD: 'within';

NAME: LETTER NAME_PART*;

// An int, float or duration. Any letters are taken along, so that `2sec` is one wrong literal.
NUMBER: DIGITS ('.' DIGITS)? ([eE] [+\-] DIGITS)? NAME_PART*;

STRING: '"' STRING_PART* '"';

OPEN_PAREN: '(';
CLOSE_PAREN: ')';
OPEN_BRACKET: '[';
CLOSE_BRACKET: ']';
OPEN_BRACE: '{';
CLOSE_BRACE: '}';
COMMA: ',';
COLON: ':';
SEMICOLON: ';';
DOT: '.';
RANGE: '..';
ARROW: '->';
PLUS: '+';
MINUS: '-';
STAR: '*';
SLASH: '/';
PERCENT: '%';
AMPERSAND: '&';
BAR: '|';
CARET: '^';
TILDE: '~';
SHIFT_LEFT: '<<';  // `>>` is two tokens, since it can also close two types
ASSIGN: '=';
PLUS_ASSIGN: '+=';
MINUS_ASSIGN: '-=';
STAR_ASSIGN: '*=';
SLASH_ASSIGN: '/=';
AMPERSAND_ASSIGN: '&=';
BAR_ASSIGN: '|=';
CARET_ASSIGN: '^=';
SHIFT_LEFT_ASSIGN: '<<=';
SHIFT_RIGHT_ASSIGN: '>>=';
EQUAL: '==';
NOT_EQUAL: '!=';
LESS: '<';
LESS_EQUAL: '<=';
GREATER: '>';
GREATER_EQUAL: '>=';

NL: '\n';
SPACE: [ \t]+ -> skip;
LINE_COMMENT: '//' ~'\n'* -> channel(HIDDEN);
BLOCK_COMMENT: '/*' COMMENT_PART* '*'+ '/' -> channel(HIDDEN);

UNCLOSED_STRING: '"' STRING_PART* '\\'?;
UNCLOSED_COMMENT: '/*' COMMENT_PART* '*'*;
FOREIGN_OPERATOR: '&&' | '||' | '++' | '%=' | '=>' | '===' | '!==' | '::';
STRAY_CHARACTER: .;

fragment LETTER: [\p{L}_];
fragment NAME_PART: [\p{L}\p{M}\p{Nd}_];
fragment DIGITS: [0-9] [0-9_]*;
fragment STRING_PART: ~["\\\n] | '\\' ~'\n';
fragment COMMENT_PART: ~'*' | '*'+ ~[*/];
