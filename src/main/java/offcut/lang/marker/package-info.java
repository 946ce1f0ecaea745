/** The line markers by which a preprocessor says where its text is from. */
@org.jspecify.annotations.NullMarked
package offcut.lang.marker;
