// A subset of C and C++, with GNU extensions, CUDA, HIP, OpenMP and OpenACC.
//
// The parser never sees a whole file. Brackets are matched first, and each bracketed group arrives
// as one token (PARENS, BRACES, ...). Each declaration, statement or list item is parsed by itself
// from one of the entry rules; GroupContents.java says which rule reads the inside of which group.
//
// A rule makes a tree node if its name, up to any underscore, is a constant of Kind.java. Other
// rules only group alternatives. The node of an infix or postfix rule also adopts the operand
// before it. Tokens come from Lexer.java, which works on bytes.
grammar Offload;

tokens {
  // Classes of words and operators: see TokenTypes.java.
  IDENTIFIER, CONSTANT, STRING, BUILTIN, QUALIFIER, STORAGE, CLASS_KEY, ACCESS, GNU_ATTRIBUTE,
  ALIGNAS, TYPEOF, NAMED_CAST, SIZEOF, ASM, COMPOUND_ASSIGN, COMPARISON, PREFIX, STEP, EXPORT, OTHER,
  // Groups. GroupClassifier.java tells apart those with the same brackets.
  PARENS, CAST_PARENS, DECLARATOR_PARENS, BRACKETS, DOUBLE_BRACKETS, BINDING_BRACKETS, BRACES,
  BODY, ANGLES, CHEVRONS, LINE, ATTACHED_LINE,
  // The colon after a constructor's parameters.
  INITIALIZERS_COLON,
  // Inside a preprocessor line.
  END_OF_LINE, API, CONSTRUCT_WORD, WORD
}

// ---- Entry rules

oneMember            : topLevel EOF ;
oneStatement         : statement EOF ;
oneParameter         : (parameter | parameter_variadic) EOF ;
oneTemplateParameter : (typeParameter | parameter) EOF ;
oneEnumerator        : enumerator EOF ;
oneType              : (typeId | expansion_type) EOF ;
oneValue             : (value expansion? | designated) EOF ;
oneExpression        : (expression | block) EOF ;
oneCondition         : declaration_condition EOF ;
oneSection           : (expression | initList)? (':' expression?)* EOF ;
oneCapture           : capture EOF ;
oneBinding           : name_simple EOF ;
oneAttribute         : attributeItem EOF ;
oneRequirement       : requirement EOF ;
oneAsm               : (STRING | IDENTIFIER | ':' | '::' | ',' | index | parentheses)* EOF ;
oneDeclarator        : declarator_inner EOF ;
onePragma            : API construct (','? clause)* EOF ;
oneClause            : (modifiers ':')? clauseItem (','? clauseItem | ':' clauseItem)* EOF ;

// ---- Declarations

topLevel    : namespace | linkage | label_access | directive | asmStatement | anywhere | concept
            | declaration ;
anywhere    : alias | alias_namespace | using | staticAssert ;

namespace       : EXPORT? STORAGE? 'namespace' attribute* name? attribute* members_body ;
linkage         : (EXPORT? 'extern' STRING | EXPORT) members_body ;
members_body    : BODY ;
label_access    : ACCESS ':' ;
alias           : ('__extension__' | EXPORT)? templateHead? 'using' name_simple attribute* '=' typeId ';' ;
alias_namespace : 'namespace' name_simple '=' name ';' ;
using           : EXPORT? 'using' ('namespace' | 'typename' | 'enum')? name '...'? attribute* ';' ;
staticAssert    : 'static_assert' arguments ';' ;
concept         : EXPORT? templateHead 'concept' name_simple '=' expression ';' ;

declaration
  : directive_attached* (specifier_extension? templateHead)* decoration* (type decoration*)?
    (declarator (functionBody | (',' declarator)* ';') | ';')
  ;
declaration_local     : decoration* type decoration* localDeclarators? ';' ;
declaration_condition : decoration* type decoration* localDeclarators ;
localDeclarators      : declarator_local (',' declarator_local)* ;

decoration          : specifier | attribute ;
specifier           : QUALIFIER | STORAGE | '__extension__' | 'typedef' | 'template' | EXPORT
                    | 'extern' STRING? | 'explicit' parentheses? ;
specifier_extension : '__extension__' | EXPORT ;
attribute           : GNU_ATTRIBUTE attributeList | attributeList_standard | ALIGNAS arguments ;
attributeList       : PARENS ;
attributeList_standard : DOUBLE_BRACKETS ;
attributeItem       : attributeWord ('::' attributeWord)? arguments? ;
attributeWord       : IDENTIFIER | QUALIFIER | STORAGE ;

functionBody       : memberInitializers? block_body
                   | 'try' memberInitializers? block ('catch' parameters (block | block_body))+ ;
block_body         : BODY ;
memberInitializers : INITIALIZERS_COLON memberInitializer (',' memberInitializer)* ;
memberInitializer  : name_type (arguments | initList) '...'? ;

// ---- Types

type        : specifier_concept? builtinType | namedType | classType | enumType ;
specifier_concept : name_type ;
builtinType : BUILTIN+ ;
namedType   : 'typename'? name_type ;
classType   : CLASS_KEY attribute* name_type? specifier_final? (bases? members)? ;
specifier_final : 'final' ;
bases       : ':' base (',' base)* ;
base        : specifier_base* namedType '...'? ;
specifier_base : ACCESS | STORAGE ;
members     : BRACES ;
enumType    : 'enum' CLASS_KEY? attribute* name_type? enumBase? enumerators? ;
enumBase    : ':' (builtinType | namedType) ;
enumerators : BRACES ;
enumerator  : name_simple attribute* initializer? ;

typeId         : decoration* type decoration* declarator_abstract ;
expansion_type : typeId '...' ;

// ---- Declarators

declarator : pointer* (name_declared | nested) suffix* (initializer | initializer_direct)? ;
declarator_local
  : pointer* (name_simple | nested parameters? | bindings)
    (dimension | attribute | specifier_label)* (initializer | initializer_local)?
  ;
declarator_abstract  : pointer* nested? suffix* ;
declarator_parameter : pointer* '...'? (name_simple | nested)? suffix* ;
declarator_inner     : attribute* pointer* '...'? (name_declared | nested)? suffix* ;

pointer   : ('*' | '&' | '&&' | '^' | name_type '::' '*') (specifier_pointer | attribute)* ;
specifier_pointer : QUALIFIER ;
nested    : DECLARATOR_PARENS ;
bindings  : BINDING_BRACKETS ;
suffix    : dimension | attribute | specifier_label
          | parameters specifier_function* trailingReturn? constraint? ;
dimension : BRACKETS ;
parameters : PARENS ;
specifier_label    : ASM arguments | 'override' | 'final' ;
specifier_function : QUALIFIER | '&' | '&&' | ('noexcept' | 'throw') parentheses? ;
trailingReturn     : '->' typeId ;
initializer        : '=' (value | 'default' | 'delete') ;
initializer_direct : initList | ':' value initializer? ;
initializer_local  : initList | ':' value | arguments ;

parameter          : specifier_this? decoration* type decoration* declarator_parameter initializer? ;
parameter_variadic : '...' ;
specifier_this     : CONSTANT ;

// ---- Templates

templateHead       : 'template' templateParameters constraint? ;
templateParameters : ANGLES ;
typeParameter      : templateHead? (CLASS_KEY | 'typename') '...'? name_simple? initializer_type? ;
initializer_type   : '=' typeId ;
templateArguments  : ANGLES ;
constraint         : 'requires' constraintOperand (('&&' | '||') constraintOperand)* ;
constraintOperand  : name_type | parentheses_constraint | literal | requires ;
parentheses_constraint : PARENS | CAST_PARENS | DECLARATOR_PARENS ;
requires           : 'requires' parameters? requirements ;
requirements       : BRACES ;
requirement        : parentheses_braced 'noexcept'? trailingReturn? | constraint | expression
                   | typeId ;
parentheses_braced : BRACES ;

// ---- Names

name          : '::'? (part | part_operator) ('::' 'template'? anyPart)* ;
name_type     : '::'? part ('::' 'template'? part)* ;
name_declared : (part '::')* anyPart ;
name_member   : 'template'? (part '::')* anyPart ;
name_simple   : part_simple ;

anyPart         : part | part_operator | part_destructor ;
part            : IDENTIFIER templateArguments? | TYPEOF parentheses ;
part_simple     : IDENTIFIER ;
part_destructor : '~' IDENTIFIER templateArguments? ;
part_operator   : 'operator' (overloadable templateArguments? | typeId_conversion) ;
typeId_conversion : specifier_pointer* (builtinType | namedType) specifier_pointer* pointer* ;
overloadable
  : ('new' | 'delete') BRACKETS? | PARENS | BRACKETS | STRING IDENTIFIER? | '>' '>'? | '<' | '<<'
  | '+' | '-' | '*' | '/' | '%' | '^' | '&' | '|' | '~' | '!' | '=' | '&&' | '||' | ',' | '->'
  | '->*' | COMPOUND_ASSIGN | COMPARISON | STEP | PREFIX
  ;

// ---- Statements

statement
  : block | ifStatement | loop | switchStatement | tryStatement | returnStatement | jump | label
  | asmStatement | directed | directive | anywhere | emptyStatement | declaration_local
  | expressionStatement
  ;
block               : BRACES ;
ifStatement         : 'if' (STORAGE? condition | '!'? STORAGE) branch ('else' branch)? ;
branch              : attribute_statement? statement ;
attribute_statement : attributeList_standard ;
loop                : ('for' | 'while') condition branch | 'do' statement 'while' condition ';' ;
switchStatement     : 'switch' condition statement ;
condition           : PARENS ;
tryStatement        : 'try' block ('catch' parameters block)+ ;
returnStatement     : 'return' (expression | initList)? ';' ;
jump                : ('break' | 'continue' | 'goto' (IDENTIFIER | '*' expression)) ';' ;
label               : ('case' value ('...' value)? | 'default' | IDENTIFIER) ':' ;
asmStatement        : ASM (QUALIFIER | STORAGE | 'goto')* asmOperands ';' ;
asmOperands         : PARENS ;
emptyStatement      : attribute* ';' ;
expressionStatement : expression ';' ;

// ---- Expressions, lowest precedence first

expression : assignable comma* ;
comma      : ',' assignable ;
value      : assignable | initList ;
assignable : either (conditional | assignment)? | unary_throw ;
unary_throw : 'throw' assignable? ;
conditional : '?' expression? ':' assignable ;
assignment  : ('=' | COMPOUND_ASSIGN) value ;

either   : both binary_or* ;            binary_or      : '||' both ;
both     : bits binary_and* ;           binary_and     : '&&' bits ;
bits     : relation binary_bits* ;      binary_bits    : ('&' | '|' | '^') relation ;
relation : shift binary_compare* ;      binary_compare : ('<' | '>' | COMPARISON) shift ;
shift    : sum binary_shift* ;          binary_shift   : ('<<' | '>' '>') sum ;
sum      : product binary_sum* ;        binary_sum     : ('+' | '-') product ;
product  : operand binary_product* ;    binary_product : ('*' | '/' | '%' | '.*' | '->*') operand ;

operand
  : unary | cast | newExpression
  | primary (call | launch | subscript | member | postfix)*
  ;
unary
  : ('+' | '-' | '*' | '&' | '!' | '~' | '&&' | STEP | PREFIX | '__extension__' | 'noexcept'
    | SIZEOF '...'? | '::'? 'delete' BRACKETS?) operand
  ;
cast          : castType (operand | initList) ;
castType      : CAST_PARENS ;
newExpression : '::'? 'new' arguments? (typeId_new | parentheses) (arguments | initList)? ;
typeId_new    : specifier_pointer* type '*'* dimension* ;

call      : arguments | initList ;
launch    : launchConfiguration arguments ;
subscript : index ;
member    : ('.' | '->') name_member ;
postfix   : STEP ;
expansion : '...' ;
arguments : PARENS | DECLARATOR_PARENS ;
index     : BRACKETS ;
launchConfiguration : CHEVRONS ;

primary
  : name | literal | parentheses | lambda | cast_named | requires | builtinType | namedType_dependent
  | literal_fold | lambda_block
  ;
literal             : CONSTANT | STRING (STRING | IDENTIFIER)* ;
literal_fold        : '...' ;
parentheses         : PARENS | DECLARATOR_PARENS ;
cast_named          : NAMED_CAST templateArguments parentheses ;
namedType_dependent : 'typename' name_type ;
initList            : BRACES ;
designated          : ('.' name_member | index)+ ('=' value | initList) ;

lambda
  : captures (templateParameters constraint?)? (specifier_lambda | attribute | parameters)* trailingReturn?
    constraint? block
  ;
lambda_block     : '^' parameters? block ;
specifier_lambda : STORAGE | 'noexcept' ;
captures         : BRACKETS ;
capture          : '=' | '&' | ('&' | '*')? '...'? (name_simple | literal) '...'? initializer? ;

// ---- OpenMP and OpenACC

directed           : directive_attached statement ;
directive          : LINE ;
directive_attached : ATTACHED_LINE ;
construct          : CONSTRUCT_WORD+ clauseArguments? ;
clause             : WORD clauseArguments? ;
clauseArguments    : PARENS ;
modifiers          : modifier (','? modifier)* ;
modifier           : WORD arguments? ;
clauseItem         : value | typeId | '*' | WORD ;
