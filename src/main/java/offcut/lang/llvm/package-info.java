/** LLVM IR, which LLVM's own reducer edits under offcut's test. */
@org.jspecify.annotations.NullMarked
package offcut.lang.llvm;
