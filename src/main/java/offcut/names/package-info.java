/** Scopes, typed views of declarations, and which declaration needs which. */
@NullMarked
package offcut.names;

import org.jspecify.annotations.NullMarked;
