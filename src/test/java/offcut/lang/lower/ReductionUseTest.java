package offcut.lang.lower;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import offcut.core.Text;
import offcut.toolchain.message.SourceLine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which statements misuse a reduction variable. */
class ReductionUseTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      +   ; s += a [ i ]          ; plain       ; false
      +   ; s = a [ i ] * 2 + s   ; plain       ; false
      +   ; ++ s                  ; plain       ; false
      +   ; s [ i % 4 ] ++        ; plain       ; false
      +   ; t . s = 1             ; plain       ; false
      +   ; s = 9                 ; conditional ; true
      +   ; s *= 2                ; plain       ; true
      +   ; s = s * 2 + 1         ; plain       ; true
      +   ; s += f ( s )          ; plain       ; true
      +   ; a [ i ] = s           ; plain       ; true
      +   ; a [ s ++ ] = i        ; plain       ; true
      +   ; ( s < 5 )             ; condition   ; true
      *   ; s = s * ( 1 + x )     ; plain       ; false
      max ; ( x > s )             ; condition   ; false
      max ; s = x                 ; conditional ; false
      max ; s = x                 ; plain       ; true
      max ; s = x > s ? x : s     ; plain       ; false
      """)
  void onlyCombiningIsAllowed(String operator, String tokens, String place, boolean isMisuse) {
    Directive loop = Directive.parse(false, "parallel for reduction(" + operator + " : s)");
    ReductionUse.Statement statement =
        new ReductionUse.Statement(
            Text.words(tokens),
            new SourceLine("a.c", 1),
            place.equals("condition"),
            false,
            place.equals("conditional"));
    assertEquals(isMisuse, !ReductionUse.misuses(loop, List.of(statement)).isEmpty());
  }
}
