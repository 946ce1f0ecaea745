// One statement of Fortran, with its continuation lines joined and its comment gone. LineReader makes
// those of free and fixed form, and Construct nests them by the rules that start and end something.
// Lexer finds the tokens, so the lexer rules here only name the type of a word or an operator.
//
// It is a subset: what it does not know is a run of expressions, or else an opaque statement. No
// keyword is reserved, so the order of the alternatives of `statement` matters.
grammar Fortran;

options { caseInsensitive = true; }

tokens { INTEGER, NUMBER, STRING }

statement
    : (directive | label? (constructName ':')? (divider | start | ending | specification | action)) EOF
    ;

label : INTEGER ;
constructName : name ;

// Program units and block constructs

start : unitStart | typeStart | blockStart ;

unitStart
    : (PROGRAM | MODULE | SUBMODULE arguments) declared
    | BLOCK DATA declared?
    | prefix* (SUBROUTINE | FUNCTION) declared arguments? suffix*
    ;
prefix : PURE | IMPURE | ELEMENTAL | RECURSIVE | MODULE | ATTRIBUTES arguments | typeSpec | PREFIX_WORD arguments? ;
suffix : name arguments ;

typeStart : TYPE ((',' attribute)* '::')? declared arguments? ;

blockStart
    : IF condition THEN
    | DO label? ','? (name '=' expression (',' expression)+ | name arguments clause* | name '=')?
    | (SELECT (CASE | TYPE | name) | SELECT_JOINED | ASSOCIATE | WHERE | FORALL) arguments
    | BLOCK
    | CRITICAL
    | ENUM (',' suffix)?
    | ABSTRACT? INTERFACE (declared arguments?)?
    ;
condition : '(' expression ')' ;

divider
    : CONTAINS
    | (ELSE IF | ELSEIF) condition THEN name?
    | (ELSE | ELSEWHERE) name? arguments?
    | (CASE | CLASS | RANK) DEFAULT name?
    | (CASE | RANK | TYPE IS | CLASS IS) arguments name?
    ;

ending : (END | END_JOINED) (name name? name? arguments?)? ;

// Declarations

specification : implicitNone | use | declaration | binding | attributeStatement ;

implicitNone : IMPLICIT NONE arguments? ;

use : USE (',' attribute)? '::'? moduleName (',' (ONLY ':')? (item (',' item)*)?)? ;
moduleName : name ;

declaration : typeSpec (',' attribute)* '::'? entity (',' entity)* ;
typeSpec
    : (INTRINSIC_TYPE | DOUBLE name) selector?
    | (TYPE | CLASS | PROCEDURE) arguments
    ;
selector : arguments | '*' (INTEGER | arguments) ;
attribute : name arguments? ;
entity : declared arguments? cosubscripts? selector? initializer? ;
initializer : ('=' | '=>') expression ;
declared : name ;

binding : PROCEDURE (',' attribute)* '::'? entity (',' entity)* ;

attributeStatement
    : (ATTRIBUTE_WORD | TARGET | (INTENT | ATTRIBUTES) arguments | MODULE PROCEDURE) '::'? (item (',' item)*)?
    | PARAMETER '(' entity (',' entity)* ')'
    ;
item : expression ('=>' expression)? ;

// Executable statements

action : assignment | call | logicalIf | other ;
assignment : reference ('=' | '=>') expression ;
call : CALL reference (launch arguments?)? ;

// CUDA Fortran's grid and block.
launch : '<<<' argument (',' argument)* '>>>' ;
logicalIf : (IF | WHERE | FORALL) arguments action ;

// Such as print, allocate, stop and data.
other : name tail ;
tail : (expression | ',' | '*' | '/' | '::' | ':' | '=' | '=>')* ;

// OpenMP, OpenACC and CUDA Fortran's kernel loops

directive : SENTINEL constructWord+ arguments? launch? (','? clause)* ;
constructWord
    : DIRECTIVE_WORD | TARGET | END | DO | DATA | CRITICAL
    | {_input.LA(-1) == SENTINEL || _input.LA(-1) == END}? DIRECTIVE_OR_CLAUSE
    ;
clause : name arguments? ;

// Expressions. Their operators are not ranked, since a pass only ever keeps or drops an operand.

expression : operand (operator operand)* ;
operator : '+' | '-' | '*' | '/' | OPERATOR ;
operand : ('+' | '-' | OPERATOR)* (literal | reference | arguments | arrayConstructor) ;
literal : INTEGER | NUMBER | STRING | LOGICAL ;
reference : name arguments* cosubscripts? ('%' name arguments* cosubscripts?)* ;
cosubscripts : '[' argument (',' argument)* ']' ;
arrayConstructor : '[' (typeSpec '::')? (argument (',' argument)*)? ']' | '(' '/' argument (',' argument)* '/' ')' ;
arguments : '(' (argument (',' argument)*)? ')' ;

// Also a keyword argument, a bound, a section, a loop's control and an item of a clause.
argument : (expression | ':' | '::' | '=' | '=>' | '*' | '+' | '-' | '..' | OPERATOR)+ | commonBlock | traitSet ;
commonBlock : '/' name '/' ;
traitSet : name '=' '{' (argument (',' argument)*)? '}' ;

name
    : NAME | ABSTRACT | ASSOCIATE | ATTRIBUTES | ATTRIBUTE_WORD | BLOCK | CALL | CASE | CLASS | CONTAINS
    | CRITICAL | DATA | DEFAULT | DIRECTIVE_OR_CLAUSE | DIRECTIVE_WORD | DO | DOUBLE | ELEMENTAL | ELSE | ELSEIF | ELSEWHERE | END
    | END_JOINED | ENUM | FORALL | FUNCTION | IF | IMPLICIT | IMPURE | INTERFACE | INTRINSIC_TYPE | IS | MODULE
    | NONE | ONLY | PROCEDURE | PROGRAM | PURE | RECURSIVE | SELECT | SELECT_JOINED | SUBMODULE | SUBROUTINE
    | THEN | TYPE | USE | WHERE | INTENT | PARAMETER | PREFIX_WORD | RANK | TARGET
    ;

SENTINEL : '!$' ('omp' | 'acc' | 'cuf') ;

ABSTRACT : 'abstract' ;
ASSOCIATE : 'associate' ;
ATTRIBUTES : 'attributes' ;
BLOCK : 'block' ;
CALL : 'call' ;
CASE : 'case' ;
CLASS : 'class' ;
CONTAINS : 'contains' ;
CRITICAL : 'critical' ;
DATA : 'data' ;
DEFAULT : 'default' ;
DO : 'do' ;
DOUBLE : 'double' ;
ELEMENTAL : 'elemental' ;
ELSE : 'else' ;
ELSEIF : 'elseif' ;
ELSEWHERE : 'elsewhere' ;
END : 'end' ;
ENUM : 'enum' ;
FORALL : 'forall' ;
FUNCTION : 'function' ;
IF : 'if' ;
IMPLICIT : 'implicit' ;
IMPURE : 'impure' ;
INTENT : 'intent' ;
INTERFACE : 'interface' ;
IS : 'is' ;
MODULE : 'module' ;
NONE : 'none' ;
ONLY : 'only' ;
PARAMETER : 'parameter' ;
PROCEDURE : 'procedure' ;
PROGRAM : 'program' ;
PURE : 'pure' ;
RANK : 'rank' ;
RECURSIVE : 'recursive' ;
SELECT : 'select' ;
SUBMODULE : 'submodule' ;
SUBROUTINE : 'subroutine' ;
TARGET : 'target' ;
THEN : 'then' ;
TYPE : 'type' ;
USE : 'use' ;
WHERE : 'where' ;

END_JOINED
    : 'end' ( 'do' | 'if' | 'select' | 'where' | 'forall' | 'block' | 'associate' | 'critical' | 'type' | 'enum'
            | 'interface' | 'subroutine' | 'function' | 'module' | 'submodule' | 'program' )
    ;
SELECT_JOINED : 'select' ('case' | 'type') ;
INTRINSIC_TYPE : 'integer' | 'real' | 'complex' | 'logical' | 'character' | 'doubleprecision' | 'byte' | 'enumerator' ;
PREFIX_WORD : 'non_recursive' | 'simple' | 'launch_bounds' | 'cluster_dims' ;
ATTRIBUTE_WORD
    : 'public' | 'private' | 'protected' | 'save' | 'external' | 'intrinsic' | 'dimension' | 'allocatable'
    | 'pointer' | 'optional' | 'value' | 'volatile' | 'contiguous' | 'asynchronous' | 'import'
    ;
DIRECTIVE_WORD
    : 'teams' | 'distribute' | 'parallel' | 'simd' | 'loop' | 'kernel' 's'? | 'serial' | 'enter' | 'exit'
    | 'update' | 'declare' | 'atomic' | 'single' | 'master' | 'masked' | 'section' 's'? | 'workshare'
    | 'task' ('loop' | 'group' | 'wait' | 'yield')? | 'barrier' | 'routine' | 'host_data' | 'flush'
    | 'threadprivate' | 'requires' | 'scan' | 'cache' | 'cancel' 'lation'? | 'point' | 'scope' | 'workdistribute'
    | 'unroll' | 'metadirective' | 'dispatch' | 'depobj' | 'assume'
    ;

DIRECTIVE_OR_CLAUSE : 'ordered' | 'wait' | 'error' | 'nothing' ;

LOGICAL : '.' ('true' | 'false') '.' ('_' [a-z_0-9]+)? ;
OPERATOR : '.' [a-z]+ '.' | '**' | '//' | '==' | '/=' | '<' '='? | '>' '='? ;
NAME : [a-z_] [a-z_0-9$]* ;
UNKNOWN : . ;
