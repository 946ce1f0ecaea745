/** From a build or a link back to the compiler command and the sources that make it fail. */
@org.jspecify.annotations.NullMarked
package offcut.build;
