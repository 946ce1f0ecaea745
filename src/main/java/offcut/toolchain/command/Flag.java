package offcut.toolchain.command;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One flag of a command line with its value, one input file, or one word for {@code env}. */
public record Flag(List<String> words, Option option) {
  public Flag {
    words = List.copyOf(words);
  }

  public static Flag input(String name) {
    return new Flag(List.of(name), Option.UNKNOWN);
  }

  /** A word for {@code env}, such as {@code A=1}, which a command puts before its program. */
  static Flag setting(String word) {
    return new Flag(List.of(Option.SETTING.spelling(), word), Option.SETTING);
  }

  /** The separate value of each flag that has this name. */
  public static Stream<String> valuesOf(List<Flag> flags, String name) {
    return flags.stream()
        .filter(flag -> flag.name().equals(name))
        .flatMap(flag -> flag.words.stream().skip(1));
  }

  /** Its first word, which for an input is the file's path. */
  public String name() {
    return words.get(0);
  }

  public String text() {
    return String.join(" ", words);
  }

  /** The {@code a} of {@code -Ia}, {@code -I a} and {@code --sysroot=a}. */
  public String value() {
    if (words.size() > 1) {
      return words.get(1);
    }
    int skipped = option.arity() == Option.Arity.EQUALS ? 1 : 0;
    return name().substring(Math.min(name().length(), option.spelling().length() + skipped));
  }

  public Flag withValue(String other) {
    String start = name().substring(0, name().length() - (words.size() > 1 ? 0 : value().length()));
    return new Flag(words.size() > 1 ? List.of(start, other) : List.of(start + other), option);
  }

  /** Whether it has any of these roles. */
  public boolean is(Role... roles) {
    for (Role role : roles) {
      if (option.roles().contains(role)) {
        return true;
      }
    }
    return false;
  }

  /** For a compiler's own folder: whether the name, or the name and the value, is of this form. */
  public boolean is(Pattern form) {
    return form.matcher(name()).matches() || form.matcher(text()).matches();
  }

  public boolean isInput() {
    return !name().startsWith("-") && !isSetting();
  }

  public boolean isSetting() {
    return option.equals(Option.SETTING);
  }

  /** Whether it is an input that is an object or a library. */
  public boolean isBinary() {
    return isInput() && SourceNames.isBinary(name());
  }

  /** The same option with a regular expression replaced in its words. */
  public Flag replacing(String regex, String replacement) {
    return new Flag(
        words.stream().map(word -> word.replaceAll(regex, replacement)).toList(), option);
  }
}
