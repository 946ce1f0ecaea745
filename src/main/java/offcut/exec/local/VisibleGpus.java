package offcut.exec.local;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.core.Text;
import offcut.exec.Folders;

/**
 * The GPUs that a program of the user's would see, each as the variables that bind a program to it
 * alone. GPUs of several models need not fail alike, so they count as one, which nothing is bound
 * to.
 */
final class VisibleGpus {
  private static final String CUDA = "CUDA_VISIBLE_DEVICES";
  private static final String ROCR = "ROCR_VISIBLE_DEVICES";

  /**
   * HIP takes the first of these that is set, as places in the list that ROCm's runtime has left.
   */
  private static final List<String> OF_HIP = List.of("HIP_VISIBLE_DEVICES", CUDA);

  private static final Pattern AMD_MODEL = Pattern.compile("(?m)^gfx_target_version ([1-9]\\d*)");
  private static final List<Map<String, String>> UNBOUND = List.of(Map.of());

  private VisibleGpus() {}

  /** The listing has a line for each GPU, with its UUID, a comma and its model. */
  static List<Map<String, String>> ofNvidia(Map<String, String> environment, List<String> listing) {
    if (listing.stream().map(line -> line.replaceFirst(".*?,", "")).distinct().count() > 1) {
      return UNBOUND;
    }
    List<String> all = listing.stream().map(line -> line.replaceFirst(",.*", "")).toList();
    return listed(environment, CUDA, all).stream().map(gpu -> Map.of(CUDA, gpu)).toList();
  }

  static List<Map<String, String>> ofAmd(Map<String, String> environment, List<String> models) {
    if (models.isEmpty() || Set.copyOf(models).size() > 1) {
      return models.isEmpty() ? List.of() : UNBOUND;
    }
    List<String> ofRuntime = listed(environment, ROCR, indices(models.size()));
    List<String> set = OF_HIP.stream().filter(environment::containsKey).toList();
    List<Map<String, String>> gpus = new ArrayList<>();
    for (String place :
        listed(environment, (set.isEmpty() ? OF_HIP : set).get(0), indices(ofRuntime.size()))) {
      Map<String, String> binding = new TreeMap<>(Maps.toMap(set, name -> "0"));
      binding.put(ROCR, place.matches("\\d+") ? ofRuntime.get(Integer.parseInt(place)) : place);
      gpus.add(binding);
    }
    return gpus;
  }

  /** The model of each GPU among the nodes that AMD's driver lists in a folder. CPUs have none. */
  static List<String> amdModels(Path nodes) {
    List<String> models = new ArrayList<>();
    for (String node : Folders.namesIn(nodes)) {
      try {
        String properties = Files.readString(nodes.resolve(node).resolve("properties"));
        Text.find(AMD_MODEL, properties).ifPresent(found -> models.add(found.group(1)));
      } catch (IOException hidden) {
        // A scheduler has kept this GPU for another job.
      }
    }
    return models;
  }

  /** A variable's list ends before its first item that names none of the GPUs, as -1 does. */
  private static List<String> listed(
      Map<String, String> environment, String variable, List<String> all) {
    if (!environment.containsKey(variable)) {
      return all;
    }
    return Splitter.on(',')
        .trimResults()
        .splitToStream(environment.get(variable))
        .takeWhile(item -> item.matches("(GPU|MIG)-.+") || indices(all.size()).contains(item))
        .toList();
  }

  private static List<String> indices(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }
}
