// One statement of Fortran, with its continuation lines joined and its comment gone. SourceForm makes
// those of free and fixed form, and Construct nests them by the rules that start and end something.
//
// It is a subset: what it does not know is a run of expressions, or else an opaque statement. No
// keyword is reserved, so the order of the alternatives of `statement` matters.
grammar Fortran;

options { caseInsensitive = true; }

statement
    : (directive | label? (constructName ':')? (start | divider | ending | specification | action)) EOF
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
prefix : PURE | IMPURE | ELEMENTAL | RECURSIVE | MODULE | ATTRIBUTES arguments | typeSpec ;
suffix : name arguments ;

typeStart : TYPE ((',' attribute)* '::')? declared ;

blockStart
    : IF condition THEN
    | DO label? ','? (name '=' expression (',' expression)+ | name arguments tail | name '=')?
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
    | (CASE | CLASS) DEFAULT name?
    | (CASE | TYPE IS | CLASS IS) arguments name?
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
entity : declared arguments? ('[' argument (',' argument)* ']')? selector? initializer? ;
initializer : ('=' | '=>') expression ;
declared : name ;

binding : PROCEDURE (',' attribute)* '::'? entity (',' entity)* ;

attributeStatement : (ATTRIBUTE_WORD | MODULE PROCEDURE) '::'? (item (',' item)*)? ;
item : expression ('=>' expression)? ;

// Executable statements

action : assignment | call | logicalIf | other ;
assignment : reference ('=' | '=>') expression ;
call : CALL reference ;
logicalIf : (IF | WHERE | FORALL) arguments action ;

// Such as print, allocate, stop and data.
other : name tail ;
tail : (expression | ',' | '*' | '/' | '::' | ':' | '=' | '=>')* ;

// OpenMP and OpenACC

directive : SENTINEL constructWord+ arguments? (','? clause)* ;
constructWord
    : DIRECTIVE_WORD | END | DO | DATA | CRITICAL
    | {_input.LA(-1) == SENTINEL || _input.LA(-1) == END}? DIRECTIVE_OR_CLAUSE
    ;
clause : name arguments? ;

// Expressions. Their operators are not ranked, since a pass only ever keeps or drops an operand.

expression : operand (operator operand)* ;
operator : '+' | '-' | '*' | '/' | OPERATOR ;
operand : ('+' | '-' | OPERATOR)* (literal | reference | arguments | arrayConstructor) ;
literal : INTEGER | NUMBER | STRING | LOGICAL ;
reference : name arguments* ('%' name arguments*)* ;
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
    | THEN | TYPE | USE | WHERE
    ;

SENTINEL : '!$' ('omp' | 'acc') ;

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
INTERFACE : 'interface' ;
IS : 'is' ;
MODULE : 'module' ;
NONE : 'none' ;
ONLY : 'only' ;
PROCEDURE : 'procedure' ;
PROGRAM : 'program' ;
PURE : 'pure' ;
RECURSIVE : 'recursive' ;
SELECT : 'select' ;
SUBMODULE : 'submodule' ;
SUBROUTINE : 'subroutine' ;
THEN : 'then' ;
TYPE : 'type' ;
USE : 'use' ;
WHERE : 'where' ;

END_JOINED
    : 'end' ( 'do' | 'if' | 'select' | 'where' | 'forall' | 'block' | 'associate' | 'critical' | 'type' | 'enum'
            | 'interface' | 'subroutine' | 'function' | 'module' | 'submodule' | 'program' )
    ;
SELECT_JOINED : 'select' ('case' | 'type') ;
INTRINSIC_TYPE : 'integer' | 'real' | 'complex' | 'logical' | 'character' | 'doubleprecision' ;
ATTRIBUTE_WORD
    : 'public' | 'private' | 'protected' | 'save' | 'external' | 'intrinsic' | 'dimension' | 'allocatable'
    | 'pointer' | 'optional' | 'value' | 'volatile' | 'contiguous' | 'import'
    ;
DIRECTIVE_WORD
    : 'target' | 'teams' | 'distribute' | 'parallel' | 'simd' | 'loop' | 'kernels' | 'serial' | 'enter' | 'exit'
    | 'update' | 'declare' | 'atomic' | 'single' | 'master' | 'masked' | 'section' 's'? | 'workshare'
    | 'task' ('loop' | 'group' | 'wait' | 'yield')? | 'barrier' | 'routine' | 'host_data' | 'flush'
    | 'threadprivate' | 'requires' | 'scan' | 'cache' | 'cancel' 'lation'? | 'point' | 'scope' | 'workdistribute'
    | 'unroll' | 'metadirective' | 'dispatch' | 'depobj' | 'assume'
    ;

DIRECTIVE_OR_CLAUSE : 'ordered' | 'wait' | 'error' | 'nothing' ;

LOGICAL : '.' ('true' | 'false') '.' KIND? ;
OPERATOR : '.' [a-z]+ '.' | '**' | '//' | '==' | '/=' | '<' '='? | '>' '='? ;
INTEGER : [0-9]+ ;

// The point of 1.and.x is the operator's.
NUMBER : ([0-9]+ '.' {!Character.isLetter(_input.LA(1)) || !Character.isLetter(_input.LA(2))}? [0-9]* | '.'? [0-9]+) ([edq] [-+]? [0-9]+)? KIND? ;
STRING : ([bzo] | [a-z0-9]+ '_')? (('"' ~'"'* '"')+ | ('\'' ~'\''* '\'')+) ;
NAME : [a-z_] [a-z_0-9$]* ;
BLANK : [ \t\r\f]+ -> skip ;
UNKNOWN : . ;

fragment KIND : '_' [a-z_0-9]+ ;
