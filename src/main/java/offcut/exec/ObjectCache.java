package offcut.exec;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Compiles the sources of a command that links several one by one, and each text only once, since
 * an edit seldom touches more than one of them.
 */
public final class ObjectCache implements Runner {
  private static final long MOST_BYTES = 64L << 20;
  private static final String OBJECT = "offcut-part.o";

  /** Gives the arguments that compile one of a link's sources, and nothing else, to a file. */
  @FunctionalInterface
  public interface Splitting {
    List<String> compileOnly(List<String> link, String source, String object);
  }

  private record Key(List<String> arguments, String text) {}

  private final Runner runner;
  private final List<String> sources;
  private final Splitting splitting;
  private final Cache<Key, Observation> compiled =
      CacheBuilder.newBuilder().maximumWeight(MOST_BYTES).weigher(ObjectCache::weigh).build();

  public ObjectCache(Runner runner, List<String> sources, Splitting splitting) {
    this.runner = runner;
    this.sources = sources;
    this.splitting = splitting;
  }

  private static int weigh(Key key, Observation made) {
    return key.text.length() + made.file().orElse("").length();
  }

  @Override
  public Observation run(Request request) throws InterruptedException {
    Step link = request.steps().get(0);
    List<String> arguments = new ArrayList<>(link.arguments());
    Map<String, String> files = new HashMap<>(request.files());
    for (String source : sources.stream().filter(arguments::contains).toList()) {
      Step compile = link.running(splitting.compileOnly(link.arguments(), source, OBJECT));
      Key key = new Key(compile.arguments(), files.getOrDefault(source, ""));
      Observation made = compiled.getIfPresent(key);
      if (made == null) {
        made = runner.run(request.running(request.files(), List.of(compile)).wanting(OBJECT));
      }
      if (!made.succeeded() || made.file().isEmpty()) {
        return made;
      }
      compiled.put(key, made);
      files.put(source + ".o", made.file().get());
      arguments.set(arguments.indexOf(source), source + ".o");
    }
    // A language that -x names would hold for the objects too.
    for (int flag = arguments.indexOf("-x");
        flag >= 0 && flag + 1 < arguments.size();
        flag = arguments.indexOf("-x")) {
      arguments.subList(flag, flag + 2).clear();
    }
    List<Step> steps = new ArrayList<>(request.steps());
    steps.set(0, link.running(arguments));
    return runner.run(request.running(files, steps));
  }
}
