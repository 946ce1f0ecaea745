package offcut.triage;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.IOException;

/** Where a triage looks for failures. Its paths are absolute. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({@JsonSubTypes.Type(BuildSurvey.class), @JsonSubTypes.Type(FolderSurvey.class)})
public sealed interface Survey permits BuildSurvey, FolderSurvey {
  Census take(Examiner examiner) throws IOException, InterruptedException;
}
